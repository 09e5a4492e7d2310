file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
add_library(kentron_cli STATIC ${sources})
target_include_directories(kentron_cli INTERFACE ${PROJECT_SOURCE_DIR})
target_link_libraries(kentron_cli
  PUBLIC kentron_report PRIVATE kentron_group kentron_image kentron_weka CLI11::CLI11)

add_executable(kentron_command main.cpp)
target_link_libraries(kentron_command PRIVATE kentron_cli)
set_target_properties(kentron_command PROPERTIES
  OUTPUT_NAME kentron
  RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
# Parsing arguments takes no time to run, but optimizing CLI11 takes long to compile. At -O0
# the linker would take this file's slow copies of std::string's functions for the whole command.
set_source_files_properties(arguments.cpp PROPERTIES COMPILE_OPTIONS -O1)

install(TARGETS kentron_command)
