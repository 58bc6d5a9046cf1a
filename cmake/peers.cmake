# Other engines, for benchmarks and as test oracles. Never linked into the product.
# Defines peer::jolt when `./dev` has installed Jolt below PHYSCOOK_PEERS_DIR.

set(PHYSCOOK_PEERS_DIR "" CACHE PATH "Holds one conda environment per peer")

set(jolt_dir ${PHYSCOOK_PEERS_DIR}/jolt)
if(EXISTS ${jolt_dir}/include/Jolt/Jolt.h)
    add_library(peer::jolt SHARED IMPORTED GLOBAL)
    # The flags must match the package's own build, or Jolt aborts at start-up; its CMake target adds others.
    set_target_properties(peer::jolt PROPERTIES
        IMPORTED_LOCATION ${jolt_dir}/lib/libJolt.so
        INTERFACE_INCLUDE_DIRECTORIES ${jolt_dir}/include
        INTERFACE_COMPILE_DEFINITIONS "NDEBUG;JPH_SHARED_LIBRARY;JPH_CROSS_PLATFORM_DETERMINISTIC;JPH_OBJECT_STREAM"
        INTERFACE_COMPILE_OPTIONS "-mavx2;-mbmi;-mpopcnt;-mlzcnt;-mf16c;-ffp-contract=off")
endif()
