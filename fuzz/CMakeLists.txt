# libFuzzer harnesses for the readers. It needs clang; scripts/fuzz builds and runs it.
cmake_minimum_required(VERSION 3.24)
project(kentron_fuzz LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
# The sanitizers keep loops from being vectorized, which clang would warn of.
add_compile_options(-O1 -gline-tables-only -D_GLIBCXX_ASSERTIONS -Wno-pass-failed
  -fsanitize=address,undefined -fno-sanitize-recover=all)
add_link_options(-fsanitize=address,undefined,fuzzer)
# The kernels are not what is fuzzed, and one instruction set compiles sooner than five.
add_compile_definitions(HWY_COMPILE_ONLY_STATIC)
add_subdirectory(.. kentron EXCLUDE_FROM_ALL)

# Coverage steers the search, so it is taken only where bytes get their meaning.
target_compile_options(kentron_io PRIVATE -fsanitize=fuzzer-no-link)
file(GLOB table_sources ../src/data/*.cpp)
set_property(SOURCE ${table_sources} TARGET_DIRECTORY kentron
  APPEND PROPERTY COMPILE_OPTIONS -fsanitize=fuzzer-no-link)

add_library(exercise STATIC exercise.cpp)
target_link_libraries(exercise PUBLIC kentron_io)
foreach(reader arff csv model npy)
  add_executable(fuzz_${reader} ${reader}.cpp)
  target_link_libraries(fuzz_${reader} PRIVATE exercise)
endforeach()
