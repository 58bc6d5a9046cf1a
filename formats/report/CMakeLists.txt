physcook_library(physcook_report .)
target_link_libraries(physcook_report PUBLIC physcook_text PRIVATE pugixml::pugixml)
target_compile_definitions(physcook_report PRIVATE PHYSCOOK_VERSION="${PROJECT_VERSION}")
