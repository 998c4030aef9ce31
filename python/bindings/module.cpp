// rosenblatt._core: the library as the Python package needs it. Its interface is in _core.pyi.

#include "bindings.hpp"
#include "rosenblatt/error.hpp"

namespace nb = nanobind;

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
            PyErr_SetString(PyExc_ValueError, error.what());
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
