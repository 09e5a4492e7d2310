add_library(kentron_weka STATIC)
kentron_sources(kentron_weka *.cpp)
target_link_libraries(kentron_weka PUBLIC kentron_io)
