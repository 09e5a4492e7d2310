add_library(kentron_group STATIC)
kentron_sources(kentron_group *.cpp)
target_link_libraries(kentron_group PUBLIC kentron_io PRIVATE cereal::cereal)
# Messages take no time beside the passes that they ask for, but optimizing cereal takes long.
set_source_files_properties(wire.cpp PROPERTIES COMPILE_OPTIONS -O1)
