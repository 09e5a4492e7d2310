add_library(kentron_report STATIC)
kentron_sources(kentron_report *.cpp)
target_link_libraries(kentron_report PUBLIC kentron_io PRIVATE nlohmann_json::nlohmann_json)
