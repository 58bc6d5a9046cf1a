find_package(ZLIB REQUIRED)
find_library(STB_LIBRARY stb REQUIRED)
find_library(WEBP_LIBRARY webp REQUIRED)

physcook_library(physcook_view_format .)
target_link_libraries(physcook_view_format
    PUBLIC physcook_text
    PRIVATE physcook_cooked ZLIB::ZLIB ${STB_LIBRARY} ${WEBP_LIBRARY})
