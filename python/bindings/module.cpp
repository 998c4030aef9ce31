// rosenblatt._core: the library as the Python package needs it. Its interface is in _core.pyi.

#include <string>

#include "bindings.hpp"
#include "rosenblatt/error.hpp"

namespace nb = nanobind;

namespace rosenblatt::python {
namespace {

/// An item of one of TableClassifier's lists of columns.
std::string column_item(const Advice& advice) {
    if (advice.column_name.empty()) return std::to_string(advice.column);
    const nb::str name(advice.column_name.data(), advice.column_name.size());
    return nb::str(
               nb::module_::import_("json").attr("dumps")(name, nb::arg("ensure_ascii") = false))
        .c_str();
}

/// Empty for the remedies that only a file could use.
std::string in_pythons_terms(const Advice& advice) {
    switch (advice.remedy) {
        case Remedy::decimal_mark:
            return "convert the column to numbers first";
        case Remedy::label:
            return "y must hold the classes";
        case Remedy::categorical:
            return "to treat the column as categories, pass categorical=[" + column_item(advice) +
                   "]";
        case Remedy::date_order:
            return "give the order of the dates with day_first=True or day_first=False";
        case Remedy::fewer_classes:
            return "ask about the rows of some of them, or about one against the rest";
        default:
            return "";
    }
}

std::string message_of(const Error& error) {
    const std::string advice = in_pythons_terms(error.advice());
    return error.what() + (advice.empty() ? "" : "\n  (" + advice + ")");
}

}  // namespace
}  // namespace rosenblatt::python

NB_MODULE(_core, module) {  // NOLINT(performance-unnecessary-value-param)
    using namespace rosenblatt;
    module.attr("version") = ROSENBLATT_VERSION;
    nb::register_exception_translator([](const std::exception_ptr& thrown, void* /*payload*/) {
        try {
            std::rethrow_exception(thrown);
        } catch (const FileError& error) {
            // Given errno, OSError becomes FileNotFoundError and the like.
            PyErr_SetObject(PyExc_OSError, nb::make_tuple(error.code(), error.what()).ptr());
        } catch (const Error& error) {
            PyErr_SetString(PyExc_ValueError, python::message_of(error).c_str());
        }
    });
    python::bind_labels(module);
    python::bind_options(module);
    python::bind_trainer(module);
    python::bind_mixing(module);
    python::bind_model(module);
    python::bind_tables(module);
    python::bind_separability(module);
    python::bind_pictures(module);
}
