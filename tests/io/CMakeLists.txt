add_executable(io_tests)
kentron_sources(io_tests *_test.cpp)
target_link_libraries(io_tests PRIVATE
  kentron_io nlohmann_json::nlohmann_json GTest::gmock GTest::gtest_main)
# GoogleTest's macros are slow to optimize, and the code under test is in the library.
target_compile_options(io_tests PRIVATE -O0)
add_test(NAME io COMMAND io_tests)
