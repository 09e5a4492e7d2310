add_library(kentron_io STATIC)
kentron_sources(kentron_io *.cpp)
target_include_directories(kentron_io PUBLIC ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(kentron_io
  PUBLIC kentron::kentron fmt::fmt TBB::tbb
  PRIVATE FastFloat::fast_float Iconv::Iconv nlohmann_json::nlohmann_json ZLIB::ZLIB)
