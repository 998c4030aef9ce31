#pragma once

// NumPy and SciPy arrays as the library's views, and the library's vectors as NumPy arrays.

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include <optional>
#include <span>
#include <vector>

#include "model/strided.hpp"
#include "rosenblatt/linear_model.hpp"

namespace rosenblatt::python {

namespace nb = nanobind;

/// Holds an array's memory in place. The buffer protocol never copies, and is the quickest way in.
class Array {
public:
    explicit Array(nb::handle object, bool writable = false);
    Array(const Array&) = delete;
    Array& operator=(const Array&) = delete;
    ~Array() { PyBuffer_Release(&buffer_); }

    [[nodiscard]] std::size_t dimensions() const { return static_cast<std::size_t>(buffer_.ndim); }
    [[nodiscard]] std::size_t shape(std::size_t axis) const {
        return static_cast<std::size_t>(buffer_.shape[axis]);
    }
    [[nodiscard]] std::size_t item_size() const {
        return static_cast<std::size_t>(buffer_.itemsize);
    }
    [[nodiscard]] std::span<const char> bytes() const;
    [[nodiscard]] Strided strided() const;

    /// Whether it is C-ordered, aligned and of this type.
    template <class T>
    [[nodiscard]] bool holds() const {
        return number_type() == number_type_of<T> && PyBuffer_IsContiguous(&buffer_, 'C') != 0 &&
               reinterpret_cast<std::uintptr_t>(buffer_.buf) % alignof(T) == 0;
    }

    template <class T>
    [[nodiscard]] std::span<T> span() const {
        if (!holds<std::remove_const_t<T>>())
            throw nb::type_error("an array has the wrong type or layout");
        return {static_cast<T*>(buffer_.buf), static_cast<std::size_t>(buffer_.len) / sizeof(T)};
    }

private:
    [[nodiscard]] std::optional<NumberType> number_type() const;

    Py_buffer buffer_{};
};

/// The values of an array of type T, or none for None.
template <class T>
class OptionalArray {
public:
    explicit OptionalArray(nb::handle object) {
        if (!object.is_none())
            values = array_.emplace(object, !std::is_const_v<T>).template span<T>();
    }

private:
    std::optional<Array> array_;

public:
    std::span<T> values;
};

/// A two-dimensional array of any numbers, or a CSR matrix as (data, indices, indptr, columns).
class Matrix {
public:
    explicit Matrix(nb::handle object);

    /// Set if the library can't view it as it is.
    [[nodiscard]] const std::optional<Strided>& strided() const { return strided_; }

    /// Converts the values first if it must. Needs no GIL.
    const Rows& rows(unsigned threads);

private:
    std::optional<Array> values_;
    std::optional<Array> indices_;
    std::optional<Array> offsets_;
    std::optional<Strided> strided_;
    std::optional<DenseCopy> copy_;
    Rows rows_;
};

/// An estimator's coef_ and intercept_.
class PlanesArgument {
public:
    PlanesArgument(nb::handle weights, nb::handle bias);

    [[nodiscard]] const LinearView& view() const { return view_; }
    [[nodiscard]] LinearModel copy() const;
    [[nodiscard]] bool equals(const LinearModel& planes) const;

private:
    Array weights_;
    Array bias_;
    LinearView view_;
};

/// Hands a vector to NumPy without a copy: as a matrix of so many rows, or for 0 as a vector.
template <class T>
nb::object to_numpy(std::vector<T> values, std::size_t rows = 0) {
    auto* owned = new std::vector<T>(std::move(values));
    const nb::capsule owner(
        owned, [](void* vector) noexcept { delete static_cast<std::vector<T>*>(vector); });
    using Result = nb::ndarray<nb::numpy, T>;
    return rows == 0 ? Result(owned->data(), {owned->size()}, owner).cast()
                     : Result(owned->data(), {rows, owned->size() / rows}, owner).cast();
}

/// As (weights, bias).
nb::tuple to_numpy(LinearModel model);

}  // namespace rosenblatt::python
