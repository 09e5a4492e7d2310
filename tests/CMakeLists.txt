if(NOT KENTRON_COMMAND)
  message(FATAL_ERROR "The tests use the command's libraries, so they need KENTRON_COMMAND")
endif()

add_subdirectory(engine)
add_subdirectory(data)
add_subdirectory(io)

add_test(NAME example COMMAND two_clusters)
set_tests_properties(example PROPERTIES
  PASS_REGULAR_EXPRESSION "^(0 0 0 1 1|1 1 1 0 0) error 1\\.83333\n$")
