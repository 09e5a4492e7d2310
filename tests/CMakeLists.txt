add_subdirectory(engine)
add_subdirectory(data)
if(KENTRON_COMMAND)
  add_subdirectory(io)
endif()

add_test(NAME example COMMAND two_clusters)
set_tests_properties(example PROPERTIES
  PASS_REGULAR_EXPRESSION "^(0 0 0 1 1|1 1 1 0 0) error 1\\.83333\n$")
