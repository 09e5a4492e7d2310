add_library(engine_support STATIC cases.cpp mixed_cases.cpp mixed_reference.cpp reference.cpp)
target_include_directories(engine_support PUBLIC ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(engine_support PUBLIC kentron hwy::hwy TBB::tbb fmt::fmt GTest::gtest_main)

add_executable(engine_tests
  bad_input_test.cpp
  choose_k_test.cpp
  exactness_test.cpp
  filter_test.cpp
  mini_batch_test.cpp
  mixed_test.cpp
  search_test.cpp
  seeding_test.cpp
  sparse_test.cpp
  sums_test.cpp
  transform_test.cpp
)
target_link_libraries(engine_tests PRIVATE engine_support)
add_test(NAME engine COMMAND engine_tests)

if(KENTRON_CUDA)
  add_executable(cuda_tests cuda_test.cpp)
  target_link_libraries(cuda_tests PRIVATE engine_support CUDA::cudart_static)
  add_test(NAME cuda COMMAND cuda_tests)
endif()
