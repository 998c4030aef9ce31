cmake_minimum_required(VERSION 3.22)
project(rosenblatt VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "The perceptron: exact, accurate and fast")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

option(ROSENBLATT_TESTS "Build the tests and the example" OFF)
option(ROSENBLATT_FUZZ "Link the fuzzers among the tests, with clang's libFuzzer" OFF)
option(ROSENBLATT_BENCH "Build the benchmark's door to the C++ API" OFF)
option(ROSENBLATT_UNITY "Compile each folder as one source, which halves a first build" ON)
option(ROSENBLATT_WERROR "Make compiler warnings errors" OFF)

set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

include(GNUInstallDirs)
include(cmake/Dependencies.cmake)

# The settings for all of this project's own code.
function(rosenblatt_configure target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_compile_options(${target} PRIVATE
    # A fused multiply-add rounds once where the rule rounds twice, which would change the model.
    -ffp-contract=off
    -fno-math-errno
    -fno-semantic-interposition
    -Wall -Wextra -Wshadow -Wconversion -Wsign-conversion
    $<$<BOOL:${ROSENBLATT_WERROR}>:-Werror>)
  if(ROSENBLATT_UNITY)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
    get_target_property(sources ${target} SOURCES)
    # Highway has its source include itself, once for each instruction set.
    list(FILTER sources EXCLUDE REGEX "/simd/[^/]*$")
    foreach(source IN LISTS sources)
      if(source MATCHES "([^/]+)/[^/]+$")
        set_source_files_properties("${source}" PROPERTIES UNITY_GROUP ${CMAKE_MATCH_1})
      endif()
    endforeach()
  endif()
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    # GCC 12 reports overlaps in std::string's own operators.
    target_compile_options(${target} PRIVATE -Wno-restrict)
  endif()
endfunction()

add_subdirectory(src)
add_subdirectory(cli)
if(ROSENBLATT_TESTS)
  enable_testing()
  add_subdirectory(examples)
  add_subdirectory(tests/cpp)
  if(CMAKE_SYSTEM_NAME STREQUAL Linux)
    add_subdirectory(tests/fuzz)
  endif()
endif()
if(ROSENBLATT_BENCH)
  add_subdirectory(bench)
endif()
if(SKBUILD)
  add_subdirectory(python)
else()
  include(cmake/Install.cmake)
endif()
