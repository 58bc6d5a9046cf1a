#pragma once

#include "formats/import/pose.h"
#include "formats/import/scene.h"

#include <vector>

namespace formats {

/// A mesh in the world frame: metres, +Y up. Both arrays keep the order of the `SceneMesh`, so its materials, UVs and
/// weights apply.
struct PlacedMesh {
    std::vector<DVec3> positions;

    /// Wound so that mirroring turns nothing inside out.
    std::vector<SceneTriangle> triangles;
};

/// A node's mesh as a game shows it: a skinned one is in the saved pose. Empty when the node has none.
[[nodiscard]] PlacedMesh place_mesh(const Scene& scene, const SceneNode& node);

/// The same in another pose.
[[nodiscard]] PlacedMesh place_mesh(const Scene& scene, int node, const ScenePose& pose);

/// A collider's mesh. Empty when it has none.
[[nodiscard]] PlacedMesh place_mesh(const Scene& scene, const SceneCollider& collider);

}  // namespace formats
