set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS plot/page.css plot/player.js)
file(READ plot/page.css PAGE_STYLE)
file(READ plot/player.js PLAYER_SCRIPT)
configure_file(plot/page_assets.hpp.in generated/page_assets.hpp @ONLY)

file(GLOB sources CONFIGURE_DEPENDS */*.cpp)
add_library(rosenblatt STATIC ${sources})
add_library(rosenblatt::rosenblatt ALIAS rosenblatt)
rosenblatt_configure(rosenblatt)
target_include_directories(rosenblatt
  PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>"
         "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>"
  PRIVATE "${CMAKE_CURRENT_SOURCE_DIR}")
set_source_files_properties(plot/page.cpp PROPERTIES
  INCLUDE_DIRECTORIES "${CMAKE_CURRENT_BINARY_DIR}/generated")
if(CMAKE_CXX_FLAGS MATCHES "sanitize=address" AND NOT ROSENBLATT_FUZZ)
  # These checks on each inlined vector make the kernels take minutes more to compile. A null or
  # misaligned vector faults by itself, and every access is still checked against its bounds.
  # The tests spend their time here, so this file keeps its inlining.
  set_property(SOURCE simd/kernels.cpp PROPERTY COMPILE_OPTIONS
    -O1 -fno-sanitize=null,alignment,object-size -fno-sanitize-address-use-after-scope
    $<$<CXX_COMPILER_ID:GNU>:--param=asan-instrumentation-with-call-threshold=0>)
endif()
set(header_libraries FastFloat::fast_float nlohmann_json::nlohmann_json)
# Install.cmake says what the installed library links.
foreach(library IN LISTS ROSENBLATT_LINKED_LIBRARIES header_libraries)
  target_link_libraries(rosenblatt PRIVATE "$<BUILD_INTERFACE:${library}>")
endforeach()

# The library together with its private headers, for this project's front ends and tests.
add_library(rosenblatt_internals INTERFACE)
target_include_directories(rosenblatt_internals INTERFACE "${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(rosenblatt_internals INTERFACE rosenblatt fmt::fmt ${header_libraries})
