add_executable(bench_driver driver.cpp)
target_link_libraries(bench_driver PRIVATE kentron_io)
set_target_properties(bench_driver PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
