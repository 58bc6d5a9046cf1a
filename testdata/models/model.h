#pragma once

#include "testdata/models/shapes.h"

#include <array>
#include <string>
#include <vector>

namespace testdata {

struct Material {
    /// Empty means no material.
    std::string name;

    /// Linear red, green and blue.
    std::array<double, 3> colour{0.8, 0.8, 0.8};
};

/// A top-level node with one mesh.
struct Node {
    std::string name;
    Mesh mesh;
    Material material;

    /// The node's place. Formats without nodes add it to the vertices.
    DVec3 translation;

    /// A JSON object for glTF's `extras`, such as `{"physcook": {"mass.kg": 3}}`; or empty.
    std::string extras;
};

using Model = std::vector<Node>;

/// The bytes of a file in each format.
[[nodiscard]] std::string to_glb(const Model& model);
[[nodiscard]] std::string to_obj(const Model& model);
[[nodiscard]] std::string to_ply(const Model& model);

/// The colours of its materials, for an OBJ file that begins with an `mtllib` line.
[[nodiscard]] std::string to_mtl(const Model& model);

}  // namespace testdata
