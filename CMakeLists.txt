cmake_minimum_required(VERSION 3.24)
project(kentron VERSION 0.1.0 LANGUAGES CXX)

option(KENTRON_COMMAND "Build the kentron command" ON)
option(KENTRON_PYTHON "Build the Python extension" OFF)
option(KENTRON_TESTS "Build the tests" OFF)
option(KENTRON_CUDA "Build the GPU shard" OFF)

if(NOT CMAKE_BUILD_TYPE AND PROJECT_IS_TOP_LEVEL)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# A fused multiply-add rounds once where other machines round twice, which would change the bits.
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=off;-fno-math-errno;-Wall;-Wextra>")

include(cmake/dependencies.cmake)

add_subdirectory(src)
