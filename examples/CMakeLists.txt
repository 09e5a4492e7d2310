# Builds as part of kentron, or on its own against an installed kentron.
cmake_minimum_required(VERSION 3.24)
project(kentron_example LANGUAGES CXX)

if(NOT TARGET kentron::kentron)
  find_package(kentron REQUIRED)
endif()
add_executable(two_clusters two_clusters.cpp)
target_link_libraries(two_clusters PRIVATE kentron::kentron)
