#pragma once

#include "formats/export/gltf/glb.h"
#include "formats/import/affine.h"

#include <optional>

namespace formats::exporting {

/// What one glTF node can hold: scale, then turn, then move.
struct Trs {
    DVec3 translation;
    DQuat rotation;
    DVec3 scale{1, 1, 1};
};

/// A transform with shear takes two nodes.
struct NodeTransform {
    std::optional<Trs> outer;
    Trs own;
};

[[nodiscard]] NodeTransform split_transform(const Affine& transform);

/// Replaces a node's transform.
void set_transform(Json& node, const Trs& trs);

/// Gives a node its transform, and returns the node to hang in its parent: itself, or a new one above it.
[[nodiscard]] std::size_t place_node(Glb& glb, std::size_t node, const Affine& transform);

}  // namespace formats::exporting
