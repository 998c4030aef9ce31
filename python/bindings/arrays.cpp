#include "arrays.hpp"

#include <cstring>

#include "model/model.hpp"

namespace rosenblatt::python {

Array::Array(nb::handle object, bool writable) {
    if (PyObject_GetBuffer(object.ptr(), &buffer_, writable ? PyBUF_RECORDS : PyBUF_RECORDS_RO) !=
        0) {
        throw nb::python_error();
    }
}

std::optional<NumberType> Array::number_type() const {
    // An array that isn't aligned says so with "=".
    const char* code = buffer_.format + std::strspn(buffer_.format, "=@");
    if (code[0] == '\0' || code[1] != '\0') return std::nullopt;
    const auto is_in = [&](const char* codes) { return std::strchr(codes, *code) != nullptr; };
    if (!is_in("fdbhilqBHILQ?")) return std::nullopt;
    return NumberType{is_in("fd"), is_in("fdbhilq"), item_size()};
}

std::span<const char> Array::bytes() const {
    if (PyBuffer_IsContiguous(&buffer_, 'C') == 0)
        throw nb::type_error("an array must be contiguous");
    return {static_cast<const char*>(buffer_.buf), static_cast<std::size_t>(buffer_.len)};
}

Strided Array::strided() const {
    const auto type = number_type();
    if (!type || dimensions() != 2)
        throw nb::type_error("expected a two-dimensional array of numbers");
    return {static_cast<const char*>(buffer_.buf),
            *type,
            shape(0),
            shape(1),
            buffer_.strides[0],
            buffer_.strides[1]};
}

Matrix::Matrix(nb::handle object) {
    const bool sparse = nb::isinstance<nb::tuple>(object);
    const Array& values = sparse ? values_.emplace(object[0]) : values_.emplace(object);
    const auto view_as = [&]<class T>(T /*type*/) -> Rows {
        if (!sparse) return Dense<T>{values.span<const T>(), values.shape(0), values.shape(1)};
        const Array& indices = indices_.emplace(object[1]);
        const Array& offsets = offsets_.emplace(object[2]);
        const auto with_index = [&]<class Index>(Index /*type*/) -> Rows {
            const auto starts = offsets.span<const Index>();
            return Csr<T, Index>{values.span<const T>(), indices.span<const Index>(), starts,
                                 starts.size() - 1, nb::cast<std::size_t>(object[3])};
        };
        return indices.holds<std::int32_t>() ? with_index(std::int32_t{})
                                             : with_index(std::int64_t{});
    };
    if (!sparse &&
        (values.dimensions() != 2 || !(values.holds<float>() || values.holds<double>()))) {
        strided_ = values.strided();
    } else {
        rows_ = values.holds<float>() ? view_as(float{}) : view_as(double{});
    }
}

const Rows& Matrix::rows(unsigned threads) {
    if (strided_ && !copy_) rows_ = copy_.emplace(*strided_, threads).view();
    return rows_;
}

PlanesArgument::PlanesArgument(nb::handle weights, nb::handle bias)
    : weights_(weights), bias_(bias) {
    view_.bias = bias_.span<const double>();
    if (weights_.holds<float>()) {
        view_.weights = weights_.span<const float>();
    } else {
        view_.weights = weights_.span<const double>();
    }
}

LinearModel PlanesArgument::copy() const { return copy_of(view_); }

bool PlanesArgument::equals(const LinearModel& planes) const {
    return are_identical(view_, planes.view()) ||
           (std::ranges::equal(view_.bias, planes.bias) &&
            std::visit(std::ranges::equal, view_.weights, planes.weights));
}

nb::tuple to_numpy(LinearModel model) {
    const std::size_t planes = model.planes();
    const nb::object weights = std::visit(
        [&](auto& values) { return to_numpy(std::move(values), planes); }, model.weights);
    return nb::make_tuple(weights, to_numpy(std::move(model.bias)));
}

}  // namespace rosenblatt::python
