find_library(STB_LIBRARY stb REQUIRED)

physcook_library(physcook_export .)
target_link_libraries(physcook_export
    PUBLIC physcook_cooked
    PRIVATE physcook_import physcook_text pugixml::pugixml ${STB_LIBRARY})
