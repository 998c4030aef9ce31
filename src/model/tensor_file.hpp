#pragma once

// The safetensors format: the length of a JSON header in 8 little-endian bytes, the header, and the
// tensors' bytes. The metadata here always has a "checksum": the CRC-64 of the whole file, taken
// with the checksum's own 16 digits as zeros.

#include <cstdint>
#include <cstring>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "rosenblatt/error.hpp"
#include "support/memory.hpp"

namespace rosenblatt {

/// Views the tensors' bytes, and owns only those that it is told to keep.
struct TensorFile {
    struct Tensor {
        std::string type;
        std::vector<std::size_t> shape;
        std::string_view bytes;
        std::shared_ptr<const void> owner = {};
    };

    std::map<std::string, std::string> metadata;
    std::map<std::string, Tensor> tensors;

    /// Throws an InputError unless the bytes are such a file, whole and unchanged.
    static TensorFile parse(std::string_view bytes);

    /// Hands the file's bytes to `write`, a part at a time.
    void write(const std::function<void(std::string_view)>& write) const;

    /// Fills in the length and the checksum. `front` is the file up to the end of its header.
    static void seal(std::string& front, std::vector<std::string_view> data);

    /// Adds a matrix of so many rows, or for 0 rows a vector. An empty one is left out.
    template <class T>
    void add(const std::string& name, const std::vector<T>& values, std::size_t rows = 0) {
        if (values.empty()) return;
        tensors[name] = {
            type_name<T>(),
            rows == 0 ? std::vector{values.size()} : std::vector{rows, values.size() / rows},
            {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)}};
    }

    /// The same, for values that would not otherwise last.
    template <class T>
    void keep(const std::string& name, std::vector<T> values, std::size_t rows = 0) {
        if (values.empty()) return;
        const auto kept = std::make_shared<const std::vector<T>>(std::move(values));
        add(name, *kept, rows);
        tensors[name].owner = kept;
    }

    template <class T>
    [[nodiscard]] bool has(const std::string& name) const {
        return tensors.contains(name) && tensors.at(name).type == type_name<T>();
    }

    /// Empty if there is no such tensor.
    template <class T>
    [[nodiscard]] std::vector<T> get(const std::string& name) const {
        if (!tensors.contains(name)) return {};
        const std::string_view bytes = tensors.at(name).bytes;
        if (!has<T>(name) || bytes.empty() || bytes.size() % sizeof(T) != 0) {
            throw InputError("the tensor " + name + " has the wrong type");
        }
        // A piece at a time, so that the zeros that a vector starts with never leave the cache.
        constexpr std::size_t piece_size = std::size_t{1} << 14U;
        auto values = with_room_for<T>(bytes.size() / sizeof(T));
        for (std::size_t at = 0; at < bytes.size(); at += piece_size) {
            const std::string_view piece = bytes.substr(at, piece_size);
            values.resize((at + piece.size()) / sizeof(T));
            std::memcpy(&values[at / sizeof(T)], piece.data(), piece.size());
        }
        return values;
    }

private:
    template <class T>
    static std::string type_name() {
        const char* kind = std::is_floating_point_v<T> ? "F" : std::is_signed_v<T> ? "I" : "U";
        return kind + std::to_string(8 * sizeof(T));
    }
};

}  // namespace rosenblatt
