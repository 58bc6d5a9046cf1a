physcook_library(physcook_ci .)
target_link_libraries(physcook_ci PUBLIC physcook_report)
