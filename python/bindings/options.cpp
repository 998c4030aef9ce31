#include "rosenblatt/options.hpp"

#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "bindings.hpp"
#include "model/model_json.hpp"

namespace nb = nanobind;

namespace rosenblatt::python {

// Options cross over as the JSON of the model file, so their fields are listed in one place. The
// few that change from call to call have a quicker way.
void bind_options(nb::module_& module) {
    nb::class_<Options>(module, "Options")
        .def("__init__",
             [](Options* self, const std::string& json) {
                 new (self) Options(resolve(options_from_json(json)));
             })
        .def_ro("seed", &Options::seed)
        .def("to_json", [](const Options& self) { return to_json(self); })
        .def("for_call", [](Options self, std::uint64_t seed, unsigned threads,
                            std::vector<double> class_weights, bool balance, bool trace) {
            self.seed = seed;
            self.trace = trace;
            self.threads = threads;
            self.class_weights = std::move(class_weights);
            self.balance_classes = balance;
            return self;
        });
}

}  // namespace rosenblatt::python
