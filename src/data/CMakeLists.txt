add_library(kentron_data STATIC rows.cpp scaling.cpp schema.cpp)
target_include_directories(kentron_data PUBLIC ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(kentron_data PUBLIC kentron::kentron fmt::fmt TBB::tbb)
