#pragma once

#include <nanobind/nanobind.h>

namespace rosenblatt::python {

void bind_labels(nanobind::module_& module);
void bind_mixing(nanobind::module_& module);
void bind_model(nanobind::module_& module);
void bind_options(nanobind::module_& module);
void bind_pictures(nanobind::module_& module);
void bind_separability(nanobind::module_& module);
void bind_tables(nanobind::module_& module);
void bind_trainer(nanobind::module_& module);

}  // namespace rosenblatt::python
