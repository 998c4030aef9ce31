set(bundled "${PROJECT_SOURCE_DIR}/data/iris.csv" "${PROJECT_SOURCE_DIR}/data/german-credit.csv")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${bundled})
file(READ "${PROJECT_SOURCE_DIR}/data/iris.csv" IRIS)
file(READ "${PROJECT_SOURCE_DIR}/data/german-credit.csv" GERMAN_CREDIT)
configure_file(bundled_data.hpp.in generated/bundled_data.hpp @ONLY)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(rosenblatt_cli ${sources})
target_include_directories(rosenblatt_cli SYSTEM PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/generated")
rosenblatt_configure(rosenblatt_cli)
set_target_properties(rosenblatt_cli PROPERTIES
  OUTPUT_NAME rosenblatt
  RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
# CLI11 is slow to optimise, and runs once.
set_source_files_properties(arguments.cpp PROPERTIES COMPILE_OPTIONS -O1)
target_compile_definitions(rosenblatt_cli PRIVATE ROSENBLATT_VERSION="${PROJECT_VERSION}")
target_link_libraries(rosenblatt_cli PRIVATE rosenblatt_internals CLI11::CLI11)
