add_library(kentron_image STATIC)
target_link_libraries(kentron_image PUBLIC kentron_io)
if(codecs_FOUND)
  target_sources(kentron_image PRIVATE
    codecs.cpp jpeg_reader.cpp orientation.cpp png_reader.cpp png_writer.cpp read_image.cpp)
  target_link_libraries(kentron_image PRIVATE PkgConfig::codecs)
else()
  target_sources(kentron_image PRIVATE no_codecs.cpp)
endif()
