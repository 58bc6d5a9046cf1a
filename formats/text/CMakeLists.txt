physcook_library(physcook_text .)
target_link_libraries(physcook_text PUBLIC physcore fmt::fmt nlohmann_json::nlohmann_json)
