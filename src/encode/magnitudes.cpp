#include "encode/magnitudes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <numeric>

#include "encode/indexed_rows.hpp"
#include "support/text.hpp"

namespace rosenblatt {
namespace {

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

}  // namespace rosenblatt
