// A row is stored as its label, its number of entries and its weight, then its values and, if it is
// sparse, their columns.

#include "encode/row_cache.hpp"

#include <algorithm>
#include <cstring>

#include "simd/row.hpp"

namespace rosenblatt {
namespace {

struct Head {
    Label label;
    std::uint32_t entries;
    double weight;
};

template <class Item>
void put(std::string& bytes, const Item* items, std::size_t count) {
    if (count != 0) bytes.append(reinterpret_cast<const char*>(items), count * sizeof(Item));
}

template <class Item>
void get(const char*& bytes, Item* items, std::size_t count) {
    if (count != 0) std::memcpy(items, bytes, count * sizeof(Item));
    bytes += count * sizeof(Item);
}

template <class T>
std::span<T> array_in(RowCache::Room* room, std::size_t place, std::size_t size, Dataset& dataset) {
    if (room == nullptr) return dataset.allocate<T>(size);
    Buffer<std::byte>& memory = room->at(place);
    if (memory.size() < size * sizeof(T)) {
        memory = {};
        memory = Buffer<std::byte>((size + size / 16) * sizeof(T));
    }
    return {reinterpret_cast<T*>(memory.data()), size};
}

}  // namespace

void RowCache::append(const Dataset& dataset, std::size_t classes) {
    rows_per_class_.resize(classes);
    std::visit([&](const auto& matrix) { append_rows(matrix, dataset); }, dataset.rows);
}

template <class Matrix>
void RowCache::append_rows(const Matrix& matrix, const Dataset& dataset) {
    kind_ = Matrix{};
    columns_ = matrix.columns;
    for (std::size_t row = 0; row < matrix.rows; ++row) {
        const auto x = row_at(matrix, row);
        const Head head = {dataset.labels[row], static_cast<std::uint32_t>(x.size),
                           dataset.weights.empty() ? 1 : dataset.weights[row]};
        if (head.weight == 0) continue;
        has_weights_ |= head.weight != 1;
        nonzeros_ += x.size - static_cast<std::size_t>(std::count(x.values, x.values + x.size, 0));
        ++rows_per_class_[static_cast<std::size_t>(head.label)];
        put(unwritten_, &head, 1);
        put(unwritten_, x.values, x.size);
        if constexpr (RowOf<Matrix>::is_sparse) put(unwritten_, x.indices, x.size);

        ++chunks_.back().rows;
        chunks_.back().entries += head.entries;
        const std::uint64_t end = file_.size() + unwritten_.size();
        if (end - chunks_.back().place >= chunk_size_) chunks_.push_back({end});
        if (unwritten_.size() >= 1U << 18U) flush();
    }
}

void RowCache::flush() {
    file_.append(unwritten_);
    unwritten_.clear();
}

void RowCache::finish() {
    flush();
    if (chunks_.back().rows != 0) chunks_.push_back({file_.size()});
}

Dataset RowCache::read(std::span<const std::size_t> chosen, Room* room) const {
    Dataset dataset;
    std::visit(
        [&]<class Matrix>(const Matrix& /*kind*/) { read_rows<Matrix>(chosen, room, dataset); },
        kind_);
    return dataset;
}

template <class Matrix>
void RowCache::read_rows(std::span<const std::size_t> chosen, Room* room, Dataset& dataset) const {
    constexpr bool sparse = RowOf<Matrix>::is_sparse;
    const bool is_scattered =
        !chosen.empty() && chosen.back() - chosen.front() >= 2 * chosen.size();
    std::size_t rows = 0;
    std::size_t entries = 0;
    for (const std::size_t chunk : chosen) {
        rows += chunks_[chunk].rows;
        entries += chunks_[chunk].entries;
        if (is_scattered) file_.expect_to_read(place_of(chunk));
    }
    dataset.labels.resize(rows);
    dataset.weights.resize(has_weights_ ? rows : 0);
    const auto fill = [&]<class Index>(Index /*type*/) {
        const auto values = array_in<typename Matrix::Value>(room, 0, entries, dataset);
        const auto indices = array_in<Index>(room, 1, sparse ? entries : 0, dataset);
        const auto offsets = array_in<Index>(room, 2, sparse ? rows + 1 : 0, dataset);
        std::vector<char> bytes;
        std::size_t row = 0;
        std::size_t entry = 0;
        for (const std::size_t chunk : chosen) {
            bytes.resize(bytes_in(chunk));
            file_.read(place_of(chunk), bytes.data());
            const char* at = bytes.data();
            for (const std::size_t last = row + chunks_[chunk].rows; row < last; ++row) {
                Head head{};
                get(at, &head, 1);
                dataset.labels[row] = head.label;
                if (has_weights_) dataset.weights[row] = head.weight;
                get(at, values.data() + entry, head.entries);
                if constexpr (sparse) get(at, indices.data() + entry, head.entries);
                entry += head.entries;
                if constexpr (sparse) offsets[row + 1] = static_cast<Index>(entry);
            }
        }
        if constexpr (sparse) {
            dataset.rows = Matrix{values, indices, offsets, rows, columns_};
        } else {
            dataset.rows = Matrix{values, rows, columns_};
        }
    };
    if constexpr (sparse) {
        fill(typename decltype(Matrix::indices)::value_type{});
    } else {
        fill(std::int32_t{});
    }
}

}  // namespace rosenblatt
