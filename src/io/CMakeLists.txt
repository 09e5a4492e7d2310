add_library(kentron_io STATIC
  arff.cpp
  arff_header.cpp
  arff_tokens.cpp
  array_table.cpp
  csv_cells.cpp
  csv_layout.cpp
  csv_number.cpp
  csv_table.cpp
  csv_text.cpp
  csv_write.cpp
  fvecs.cpp
  input.cpp
  model_file.cpp
  npy.cpp
  output.cpp
  table.cpp
  text.cpp)
target_link_libraries(kentron_io
  PUBLIC kentron_data
  PRIVATE FastFloat::fast_float Iconv::Iconv nlohmann_json::nlohmann_json ZLIB::ZLIB)
