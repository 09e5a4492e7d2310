find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

if(NOT KENTRON_COMMAND)
  message(FATAL_ERROR "The Python package holds the command, so it needs KENTRON_COMMAND")
endif()

nanobind_add_module(_core NB_SUPPRESS_WARNINGS
  cells.cpp command.cpp core.cpp group.cpp models.cpp quantizer.cpp rows.cpp tables.cpp)
target_link_libraries(_core PRIVATE kentron_cli kentron_group)

# An importable package in the build tree, for the tests and benchmarks.
set(package ${PROJECT_BINARY_DIR}/python/kentron)
set_target_properties(_core PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${package})
file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/kentron kentron/*.py*)
foreach(source IN LISTS sources)
  configure_file(kentron/${source} ${package}/${source} COPYONLY)
endforeach()

if(SKBUILD)
  install(TARGETS _core LIBRARY DESTINATION kentron COMPONENT python)
endif()
