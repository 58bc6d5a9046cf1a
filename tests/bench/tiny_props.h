#pragma once

#include "testdata/models/model.h"
#include "tests/support/folders.h"

#include <fmt/core.h>

namespace bench {

/// Crates and wedges below `art/`, a hundred to a folder. No two of the first 42,000 are alike. Every fourth is an OBJ
/// with a material library.
inline void write_tiny_props(const tests::TempDir& project, int count) {
    for (int index = 0; index < count; ++index) {
        const physcore::DVec3 size{0.4 + 0.01 * (index % 47), 0.3 + 0.01 * (index % 29), 0.4 + 0.01 * (index % 31)};
        const testdata::Mesh mesh = index % 3 == 0 ? testdata::extrude({{0, 0}, {size.x, 0}, {0, size.y}}, size.z)
                                                   : testdata::box(size, {0, size.y / 2, 0});
        const testdata::Model model = {{"Body", mesh, {"Paint"}}};
        const std::string name = fmt::format("art/set{}/prop{}", index / 100, index);
        if (index % 4 == 0) {
            project.write(name + ".obj", fmt::format("mtllib prop{}.mtl\n{}", index, testdata::to_obj(model)));
            project.write(name + ".mtl", testdata::to_mtl(model));
        } else {
            project.write(name + ".glb", testdata::to_glb(model));
        }
    }
}

}  // namespace bench
