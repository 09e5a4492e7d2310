add_executable(data_tests)
kentron_sources(data_tests *_test.cpp ../uses/*_test.cpp)
target_link_libraries(data_tests PRIVATE kentron GTest::gmock GTest::gtest_main)
# GoogleTest's macros are slow to optimize, and the code under test is in the library.
target_compile_options(data_tests PRIVATE -O0)
add_test(NAME data COMMAND data_tests)
