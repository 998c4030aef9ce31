#include "encode/indexed.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <numeric>
#include <utility>

#include "io/lines.hpp"
#include "support/text.hpp"

namespace rosenblatt {
namespace {

constexpr std::size_t idx_block_rows = 1024;

/// Finds an index among a rising list of them, in a few steps however they are spread.
class IndexFinder {
public:
    explicit IndexFinder(std::span<const std::uint32_t> indices) : indices_(indices) {
        if (indices.back() - indices.front() == indices.size() - 1) return;
        shift_ = static_cast<unsigned>(std::bit_width(indices.back() / indices.size()));
        bucket_starts_.resize((std::size_t{indices.back()} >> shift_) + 2);
        for (const std::size_t index : indices) ++bucket_starts_[(index >> shift_) + 1];
        std::partial_sum(bucket_starts_.begin(), bucket_starts_.end(), bucket_starts_.begin());
    }

    [[nodiscard]] std::optional<std::size_t> find(std::size_t index) const {
        if (index < indices_.front() || index > indices_.back()) return std::nullopt;
        if (bucket_starts_.empty()) return index - indices_.front();
        const std::uint32_t* bucket = &bucket_starts_[index >> shift_];
        const auto* found =
            std::lower_bound(&indices_[0] + bucket[0], &indices_[0] + bucket[1], index);
        if (*found != index) return std::nullopt;
        return found - indices_.data();
    }

private:
    std::span<const std::uint32_t> indices_;
    unsigned shift_ = 0;
    std::vector<std::uint32_t> bucket_starts_;
};

bool is_used(const Dataset& dataset, std::size_t row) {
    return dataset.weights.empty() || dataset.weights[row] != 0;
}

/// Calls visit(index, value) for each entry of the piece's rows that are used.
template <class Visit>
void for_each_entry(const LibsvmData::Piece& piece, const Dataset& dataset, Visit visit) {
    for (std::size_t row = 0, entry = 0; row < piece.ends.size(); entry = piece.ends[row++]) {
        if (!is_used(dataset, piece.first_row + row)) continue;
        for (; entry < piece.ends[row]; ++entry) visit(piece.indices[entry], piece.values[entry]);
    }
}

/// The indices that might occur, in no more memory than the entries take.
std::vector<std::uint32_t> candidate_indices(const LibsvmData& data) {
    std::size_t largest = 0;
    std::size_t entries = 0;
    for (const auto& piece : data.pieces) {
        largest = std::max<std::size_t>(largest, piece.largest_index);
        entries += piece.indices.size();
    }
    std::vector<std::uint32_t> indices;
    if (largest < entries + 4096 || entries == 0) {
        indices.resize(largest + 1);
        std::iota(indices.begin(), indices.end(), 0U);
        return indices;
    }
    for (const auto& piece : data.pieces) {
        indices.insert(indices.end(), piece.indices.data(), piece.indices.data() + piece.entries());
    }
    std::sort(indices.begin(), indices.end());
    indices.erase(std::unique(indices.begin(), indices.end()), indices.end());
    return indices;
}

std::vector<std::uint32_t> parse_indices(const std::vector<std::string>& texts) {
    std::vector<std::uint32_t> indices;
    for (const std::string& text : texts) {
        const char* end = text.data() + text.size();
        const auto [stop, error] = std::from_chars(text.data(), end, indices.emplace_back());
        if (error != std::errc() || stop != end) {
            throw OptionError(fmt::format("this file's features have numbers, not names like {}",
                                          in_quotes(text)));
        }
    }
    std::sort(indices.begin(), indices.end());
    return indices;
}

/// Keeps a place for the indices that happen not to occur, if they are few, so that the nth weight
/// belongs to index n.
void fill_gaps(IndexedSchema& schema) {
    const std::uint32_t first = std::min(1U, schema.indices.front());
    const std::size_t count = std::size_t{schema.indices.back()} + 1 - first;
    if (count > 2 * schema.indices.size() + 1024) return;
    std::vector<double> divisors(count);
    for (std::size_t i = 0; i < schema.indices.size(); ++i)
        divisors[schema.indices[i] - first] = schema.divisors[i];
    schema.divisors = std::move(divisors);
    schema.indices.resize(count);
    std::iota(schema.indices.begin(), schema.indices.end(), first);
}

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

/// Calls visit(row, values, worker) for each row that is used.
template <class Visit>
void for_each_row(const IdxArray& data, const Dataset& dataset, std::string_view stage,
                  unsigned threads, const Workers& workers, Visit visit) {
    workers.run(stage, divide_up(data.rows(), idx_block_rows), threads,
                [&](std::size_t block, unsigned worker) {
                    std::vector<double> values(data.columns());
                    const std::size_t last = std::min(data.rows(), (block + 1) * idx_block_rows);
                    for (std::size_t row = block * idx_block_rows; row < last; ++row) {
                        if (!is_used(dataset, row)) continue;
                        data.read_row(row, values);
                        visit(row, values, worker);
                    }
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
        dataset.notes.push_back(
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

void Magnitudes::add(const Source& piece, const Dataset& dataset, const Workers& workers) {
    const auto* data = std::get_if<LibsvmData>(&piece);
    data != nullptr ? add(*data, dataset, workers)
                    : add(std::get<IdxData>(piece).values, dataset, workers);
}

void Magnitudes::add(const LibsvmData& data, const Dataset& dataset, const Workers& workers) {
    name_ = data.file.name;
    const std::vector<std::uint32_t> indices = candidate_indices(data);
    const IndexFinder finder(indices);
    const unsigned threads = std::min(4U, workers.threads_for_bytes(data.bytes));
    std::vector largest(threads, std::vector<double>(indices.size(), -1));
    parallel_for(data.pieces.size(), threads, [&](std::size_t i, unsigned worker) {
        for_each_entry(data.pieces[i], dataset, [&](std::uint32_t index, double value) {
            double& magnitude = largest[worker][finder.find(index).value()];
            magnitude = std::max(magnitude, std::abs(value));
        });
    });
    merge(indices, largest);
}

void Magnitudes::add(const IdxArray& data, const Dataset& dataset, const Workers& workers) {
    name_ = data.name();
    width_ = data.columns();
    std::vector<std::uint32_t> indices(data.columns());
    std::iota(indices.begin(), indices.end(), 1U);
    const unsigned threads = workers.threads_for_bytes(data.rows() * data.columns());
    std::vector largest(threads, std::vector<double>(indices.size()));
    for_each_row(data, dataset, "reading", threads, workers,
                 [&](std::size_t /*row*/, const std::vector<double>& values, unsigned worker) {
                     std::transform(values.begin(), values.end(), largest[worker].begin(),
                                    largest[worker].begin(), [](double value, double most) {
                                        return std::max(most, std::abs(value));
                                    });
                 });
    merge(indices, largest);
}

/// `largest` holds each thread's largest magnitude for each index, or −1 where it met none.
void Magnitudes::merge(const std::vector<std::uint32_t>& indices,
                       const std::vector<std::vector<double>>& largest) {
    highest_index_ = std::max<std::size_t>(highest_index_, indices.back());
    const std::size_t known = found_.size();
    for (std::size_t i = 0, place = 0; i < indices.size(); ++i) {
        double magnitude = -1;
        for (const auto& part : largest) magnitude = std::max(magnitude, part[i]);
        if (magnitude < 0) continue;
        while (place < known && found_[place].first < indices[i]) ++place;
        if (place < known && found_[place].first == indices[i]) {
            found_[place].second = std::max(found_[place].second, magnitude);
        } else {
            found_.emplace_back(indices[i], magnitude);
        }
    }
    std::inplace_merge(found_.begin(), found_.begin() + static_cast<std::ptrdiff_t>(known),
                       found_.end());
}

IndexedSchema Magnitudes::schema(const DataOptions& options, Scale scale) const {
    const auto wanted = parse_indices(options.features);
    const auto ignored = parse_indices(options.ignore);
    IndexedSchema schema = {{}, {}, width_};
    for (const auto& [index, magnitude] : found_) {
        if (std::ranges::binary_search(ignored, index) ||
            (!wanted.empty() && !std::ranges::binary_search(wanted, index)))
            continue;
        schema.indices.push_back(index);
        schema.divisors.push_back(scale == Scale::none ? 1 : std::max(1.0, magnitude));
    }
    for (const std::uint32_t index : wanted) {
        if (index > highest_index_)
            throw InputError(fmt::format("{} has no feature {}", name_, index));
    }
    if (schema.indices.empty())
        throw InputError(fmt::format("{}: no feature is left to learn from", name_));
    if (width_ == 0 && wanted.empty() && ignored.empty()) fill_gaps(schema);
    return schema;
}

IndexedEncoder indexed_encoder(IndexedSchema schema, Precision precision) {
    return std::bind_front(&ValueEncoder::encode,
                           std::make_shared<ValueEncoder>(std::move(schema), precision));
}

}  // namespace rosenblatt
