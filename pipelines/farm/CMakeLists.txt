physcook_library(physcook_farm .)
target_link_libraries(physcook_farm PUBLIC physcook_batch)
