add_library(kentron_io STATIC
  arff.cpp
  arff_header.cpp
  arff_tokens.cpp
  arff_source.cpp
  array_source.cpp
  centers_file.cpp
  csv_cells.cpp
  csv_columns.cpp
  csv_decimal.cpp
  csv_layout.cpp
  csv_number.cpp
  csv_source.cpp
  csv_text.cpp
  csv_words.cpp
  csv_write.cpp
  fvecs.cpp
  input.cpp
  model_file.cpp
  npy.cpp
  output.cpp
  source.cpp
  text.cpp)
target_include_directories(kentron_io PUBLIC ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(kentron_io
  PUBLIC kentron::kentron fmt::fmt TBB::tbb
  PRIVATE FastFloat::fast_float Iconv::Iconv nlohmann_json::nlohmann_json ZLIB::ZLIB)
