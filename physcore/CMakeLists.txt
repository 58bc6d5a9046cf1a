find_package(tl-expected REQUIRED)

physcook_library(physcore .)
add_library(physcook::physcore ALIAS physcore)
target_link_libraries(physcore PUBLIC tl::expected)
target_compile_options(physcore PRIVATE ${PHYSCOOK_HOT_CODE_FLAGS})
