include(GoogleTest)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(rosenblatt_tests ${sources})
rosenblatt_configure(rosenblatt_tests)
# More optimisation costs more time to compile than it saves the tests.
target_compile_options(rosenblatt_tests PRIVATE -O1)
target_link_libraries(rosenblatt_tests PRIVATE rosenblatt_internals ${ROSENBLATT_LINKED_LIBRARIES}
  GTest::gtest_main)
gtest_discover_tests(rosenblatt_tests DISCOVERY_MODE PRE_TEST)

add_test(NAME Example.LearnsAnd COMMAND and_gate)
set_tests_properties(Example.LearnsAnd PROPERTIES
  PASS_REGULAR_EXPRESSION "separated after 18 updates: w = \\(3, 2\\), b = -4")
