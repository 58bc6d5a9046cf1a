// Writes the large levels that docs/performance.md times.

#include "tests/bench/large_levels.h"

#include <charconv>
#include <cstdio>
#include <exception>
#include <string_view>

int main(int count, char** arguments) {
    const std::string_view sort = count == 4 ? arguments[1] : "";
    const std::string_view digits = count == 4 ? arguments[2] : "";
    int size = 0;
    const bool is_number = std::from_chars(digits.begin(), digits.end(), size).ptr == digits.end();
    if ((sort != "instances" && sort != "terrain") || !is_number || size <= 0) {
        std::fputs("usage: make_level instances COUNT FILE.glb\n       make_level terrain TRIANGLES FILE.glb\n",
                   stderr);
        return 2;
    }
    try {
        (sort == "instances" ? bench::write_instanced_level : bench::write_terrain_level)(arguments[3], size);
    } catch (const std::exception& error) {
        std::fprintf(stderr, "make_level: %s\n", error.what());
        return 1;
    }
    return 0;
}
