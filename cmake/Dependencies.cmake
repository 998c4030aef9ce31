# Each library comes from the system if it is there, and is otherwise fetched at a pinned release.

include(FetchContent)
list(APPEND CMAKE_MODULE_PATH "${CMAKE_CURRENT_LIST_DIR}")

# rosenblatt_require(<package> <oldest version> <GitHub repository> <tag> [<option>=<value>...])
macro(rosenblatt_require package oldest repository tag)
  # Some packages refuse a request for an older major version, so the comparison is made here.
  find_package(${package} QUIET)
  if(NOT ${package}_FOUND)
    rosenblatt_fetch(${package} ${repository} ${tag} ${ARGN})
  elseif(${package}_VERSION VERSION_LESS ${oldest})
    message(FATAL_ERROR "${package} ${${package}_VERSION} is older than ${oldest}. To fetch a "
                        "newer one, pass -DCMAKE_DISABLE_FIND_PACKAGE_${package}=ON.")
  endif()
endmacro()

function(rosenblatt_fetch package repository tag)
  message(STATUS "${package} is not installed; fetching ${repository} ${tag}")
  set(CMAKE_POLICY_DEFAULT_CMP0077 NEW)
  set(CMAKE_POLICY_DEFAULT_CMP0126 NEW)
  set(CMAKE_POLICY_VERSION_MINIMUM 3.5)
  set(BUILD_SHARED_LIBS OFF)
  set(BUILD_TESTING OFF)
  foreach(setting IN LISTS ARGN)
    string(REPLACE "=" ";" setting "${setting}")
    set(${setting})
  endforeach()
  FetchContent_Declare(${package}
    GIT_REPOSITORY "https://github.com/${repository}.git" GIT_TAG ${tag})
  FetchContent_MakeAvailable(${package})
endfunction()

find_package(Threads REQUIRED)
find_package(Iconv REQUIRED)
find_package(ZLIB REQUIRED)
find_package(BZip2 REQUIRED)
find_package(LibLZMA REQUIRED)

rosenblatt_require(hwy 1.0.3 google/highway 1.2.0
  HWY_ENABLE_CONTRIB=OFF HWY_ENABLE_EXAMPLES=OFF HWY_ENABLE_INSTALL=OFF HWY_ENABLE_TESTS=OFF)
rosenblatt_require(fmt 8.1 fmtlib/fmt 10.2.1 FMT_INSTALL=OFF)
rosenblatt_require(Utf8proc 2.5 JuliaStrings/utf8proc v2.10.0 UTF8PROC_INSTALL=OFF)
rosenblatt_require(FastFloat 3.4 fastfloat/fast_float v6.1.6 FASTFLOAT_INSTALL=OFF)
rosenblatt_require(nlohmann_json 3.10 nlohmann/json v3.11.3 JSON_SystemInclude=ON)
rosenblatt_require(CLI11 2.1 CLIUtils/CLI11 v2.4.2)
if(ROSENBLATT_TESTS)
  rosenblatt_require(GTest 1.11 google/googletest v1.14.0 INSTALL_GTEST=OFF)
endif()

if(NOT TARGET hwy::hwy)
  add_library(hwy::hwy ALIAS hwy)
endif()
if(NOT TARGET utf8proc::utf8proc)
  add_library(utf8proc::utf8proc ALIAS utf8proc)
endif()

# What the library links: each package, and its target.
set(ROSENBLATT_LINKED_PACKAGES hwy fmt Utf8proc ZLIB BZip2 LibLZMA Iconv Threads)
set(ROSENBLATT_LINKED_LIBRARIES
  hwy::hwy fmt::fmt utf8proc::utf8proc ZLIB::ZLIB BZip2::BZip2 LibLZMA::LibLZMA Iconv::Iconv
  Threads::Threads)

# A fetched library's headers get no more warnings than an installed one's.
foreach(library IN ITEMS hwy fmt utf8proc fast_float CLI11)
  if(TARGET ${library})
    set_property(TARGET ${library} PROPERTY INTERFACE_SYSTEM_INCLUDE_DIRECTORIES
                 "$<TARGET_PROPERTY:${library},INTERFACE_INCLUDE_DIRECTORIES>")
  endif()
endforeach()
