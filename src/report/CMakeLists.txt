add_library(kentron_report STATIC summary_json.cpp summary_text.cpp)
target_link_libraries(kentron_report PUBLIC kentron_io PRIVATE nlohmann_json::nlohmann_json)
