# Distributions ship utf8proc without CMake's package files.
find_library(UTF8PROC_LIBRARY utf8proc)
find_path(UTF8PROC_INCLUDE_DIR utf8proc.h)
if(UTF8PROC_LIBRARY AND UTF8PROC_INCLUDE_DIR)
  add_library(utf8proc UNKNOWN IMPORTED)
  set_target_properties(utf8proc PROPERTIES
    IMPORTED_LOCATION ${UTF8PROC_LIBRARY} INTERFACE_INCLUDE_DIRECTORIES ${UTF8PROC_INCLUDE_DIR})
else()
  kentron_require(utf8proc JuliaStrings/utf8proc v2.9.0 UTF8PROC_INSTALL)
endif()

add_library(kentron_io STATIC)
kentron_sources(kentron_io *.cpp)
target_include_directories(kentron_io PUBLIC ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(kentron_io
  PUBLIC kentron::kentron fmt::fmt TBB::tbb
  PRIVATE FastFloat::fast_float Iconv::Iconv nlohmann_json::nlohmann_json utf8proc ZLIB::ZLIB)
