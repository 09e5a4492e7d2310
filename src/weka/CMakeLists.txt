add_library(kentron_weka STATIC
  canopy.cpp
  centroid_table.cpp
  class_matching.cpp
  clustering.cpp
  column_list.cpp
  command.cpp
  dataset.cpp
  distance.cpp
  engine.cpp
  filling.cpp
  flags.cpp
  layout.cpp
  report.cpp
  starts.cpp)
target_link_libraries(kentron_weka PUBLIC kentron_io)
target_link_libraries(kentron_command PRIVATE kentron_weka)
