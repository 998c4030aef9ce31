#include "encode/indexed.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <utility>

#include "encode/indexed_rows.hpp"
#include "io/lines.hpp"
#include "support/text.hpp"

namespace rosenblatt {
namespace {

/// Replaces each index by its feature, divides the values, and drops the entries that have no
/// feature. Returns how many of those were in rows that are used.
template <class T>
std::size_t apply_schema(LibsvmData::Piece& piece, const LibsvmData& data,
                         const IndexedSchema& schema, const IndexFinder& finder, std::size_t shift,
                         const Dataset& dataset) {
    std::size_t kept = 0;
    std::size_t dropped = 0;
    for (std::size_t row = 0, entry = 0; row < piece.ends.size();
         entry = std::exchange(piece.ends[row++], kept)) {
        if (!is_used(dataset, piece.first_row + row)) continue;
        for (; entry < piece.ends[row]; ++entry) {
            const auto feature = finder.find(piece.indices[entry] + shift);
            if (!feature || schema.divisors[*feature] == 0) {
                ++dropped;
                continue;
            }
            const double value = piece.values[entry] / schema.divisors[*feature];
            if (!fits_in<T>(value)) {
                throw InputError(
                    fmt::format("{}, feature {}: {} is too large for the model's arithmetic",
                                locate_line(data.file, data.labels[piece.first_row + row].data()),
                                piece.indices[entry], piece.values[entry]));
            }
            piece.indices[kept] = static_cast<std::uint32_t>(*feature);
            piece.values[kept++] = value;
        }
    }
    return dropped;
}

template <class T, class Index>
void join_pieces(LibsvmData& data, const std::vector<std::size_t>& starts, std::size_t features,
                 unsigned threads, Dataset& dataset) {
    const auto values = dataset.allocate<T>(starts.back());
    const auto indices = dataset.allocate<Index>(starts.back());
    const auto offsets = dataset.allocate<Index>(data.labels.size() + 1);
    parallel_for(data.pieces.size(), threads, [&](std::size_t i, unsigned /*worker*/) {
        const LibsvmData::Piece piece = std::move(data.pieces[i]);
        for (std::size_t entry = 0; entry < piece.entries(); ++entry) {
            values[starts[i] + entry] = static_cast<T>(piece.values[entry]);
            indices[starts[i] + entry] = static_cast<Index>(piece.indices[entry]);
        }
        for (std::size_t row = 0; row < piece.ends.size(); ++row) {
            offsets[piece.first_row + row + 1] = static_cast<Index>(starts[i] + piece.ends[row]);
        }
    });
    dataset.rows = Csr<T, Index>{values, indices, offsets, data.labels.size(), features};
}

bool has_index_zero(const LibsvmData& data) {
    return std::any_of(data.pieces.begin(), data.pieces.end(), [](const auto& piece) {
        return std::count(piece.indices.data(), piece.indices.data() + piece.entries(), 0U) != 0;
    });
}

/// Returns how many values had no feature.
std::size_t encode_libsvm(LibsvmData& data, const IndexedSchema& schema, const IndexFinder& finder,
                          std::size_t shift, Precision precision, const Workers& workers,
                          Dataset& dataset) {
    dataset.format = "LIBSVM";
    const unsigned threads = workers.threads_for_bytes(data.bytes);
    std::atomic<std::size_t> dropped = 0;
    with_value_type(precision, [&]<class T>(T /*type*/) {
        workers.run(
            "encoding", data.pieces.size(), threads, [&](std::size_t i, unsigned /*worker*/) {
                dropped += apply_schema<T>(data.pieces[i], data, schema, finder, shift, dataset);
            });
        std::vector<std::size_t> starts = {0};
        for (const auto& piece : data.pieces) starts.push_back(starts.back() + piece.entries());
        with_index_type(
            std::max(starts.back(), schema.indices.size()), [&]<class Index>(Index /*type*/) {
                join_pieces<T, Index>(data, starts, schema.indices.size(), threads, dataset);
            });
    });
    return dropped;
}

void encode_idx(const IdxArray& data, const IndexedSchema& schema, Precision precision,
                const Workers& workers, Dataset& dataset) {
    dataset.format = "IDX";
    if (data.columns() != schema.width) {
        throw InputError(
            schema.width == 0
                ? fmt::format("{} is an IDX file, but the model is for LIBSVM files", data.name())
                : fmt::format("{} has {} in a row, but the model expects {}", data.name(),
                              counted(data.columns(), "value"), grouped(schema.width)));
    }
    const std::size_t features = schema.indices.size();
    with_value_type(precision, [&]<class T>(T /*type*/) {
        const auto encoded = dataset.allocate<T>(data.rows() * features);
        const auto encode_row = [&](std::size_t row, std::vector<double>& values,
                                    unsigned /*worker*/) {
            for (std::size_t j = 0; features < values.size() && j < features; ++j) {
                values[j] = values[schema.indices[j] - 1];
            }
            T* out = &encoded[row * features];
            for (std::size_t j = 0; j < features; ++j)
                out[j] = static_cast<T>(values[j] / schema.divisors[j]);
        };
        for_each_row(data, dataset, "encoding", workers.threads_for_bytes(encoded.size()), workers,
                     encode_row);
        dataset.rows = Dense<T>{encoded, data.rows(), features};
    });
}

class ValueEncoder {
public:
    ValueEncoder(IndexedSchema schema, Precision precision)
        : schema_(std::move(schema)), finder_(schema_.indices), precision_(precision) {}

    void encode(Source& piece, const Workers& workers, Dataset& dataset) {
        auto* data = std::get_if<LibsvmData>(&piece);
        if (data == nullptr)
            return encode_idx(std::get<IdxData>(piece).values, schema_, precision_, workers,
                              dataset);
        // A matrix's columns have no indices of their own, so it is the file that says where they
        // start.
        const bool from_zero = schema_.width != 0 && has_index_zero(*data);
        if (from_zero && shift_ == 0U) {
            throw InputError(
                fmt::format("{} has an index 0 only after line {}, and its first lines were taken "
                            "to count from 1\n  (write 0:0 in its first line)",
                            data->file.name, grouped(data->file.lines_before)));
        }
        shift_ = shift_.value_or(from_zero ? 1 : 0);
        dropped_ += encode_libsvm(*data, schema_, finder_, *shift_, precision_, workers, dataset);
        if (dropped_ == 0) return;
        dataset.note_unseen(
            fmt::format("ignored {} of features unseen in training", counted(dropped_, "value")));
    }

private:
    IndexedSchema schema_;
    IndexFinder finder_;
    Precision precision_;
    std::optional<std::size_t> shift_;
    std::size_t dropped_ = 0;
};

}  // namespace

IndexedEncoder indexed_encoder(IndexedSchema schema, Precision precision) {
    return std::bind_front(&ValueEncoder::encode,
                           std::make_shared<ValueEncoder>(std::move(schema), precision));
}

}  // namespace rosenblatt
