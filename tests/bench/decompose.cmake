physcook_bench(decompose physcook_geometry physcook_import)
target_sources(bench_decompose PRIVATE ../pipelines/decompose/art.cpp)
