add_executable(rosenblatt_cli
  arguments.cpp console.cpp json_views.cpp layout.cpp main.cpp text_views.cpp)
rosenblatt_configure(rosenblatt_cli)
set_target_properties(rosenblatt_cli PROPERTIES
  OUTPUT_NAME rosenblatt
  RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
target_compile_definitions(rosenblatt_cli PRIVATE ROSENBLATT_VERSION="${PROJECT_VERSION}")
target_link_libraries(rosenblatt_cli PRIVATE rosenblatt_internals CLI11::CLI11)
