# Builds within this project, or on its own against an installed Rosenblatt.
cmake_minimum_required(VERSION 3.22)
project(rosenblatt_example LANGUAGES C CXX)

if(NOT TARGET rosenblatt::rosenblatt)
  find_package(rosenblatt REQUIRED)
endif()

add_executable(and_gate and_gate.cpp)
target_link_libraries(and_gate PRIVATE rosenblatt::rosenblatt)
