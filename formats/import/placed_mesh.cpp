#include "formats/import/placed_mesh.h"

#include <utility>

namespace formats {
namespace {

bool mirrors(const Affine& transform) { return determinant(transform.linear) < 0; }

PlacedMesh place_rigid(const SceneMesh& mesh, const Affine& world) {
    PlacedMesh placed{mesh.positions, mesh.triangles};
    for (DVec3& position : placed.positions) position = world * position;
    if (mirrors(world)) {
        for (SceneTriangle& triangle : placed.triangles) std::swap(triangle[1], triangle[2]);
    }
    return placed;
}

/// Linear blend skinning. A vertex without weights stays with the node.
PlacedMesh place_skinned(const Scene& scene, const SceneNode& node, const Affine& world, const ScenePose& pose) {
    const SceneMesh& mesh = scene.meshes[node.mesh];
    const SceneSkin& skin = scene.skins[node.skin];
    std::vector<Affine> poses(skin.joints.size());
    for (std::size_t k = 0; k < poses.size(); ++k) poses[k] = pose[skin.joints[k]] * skin.inverse_binds[k];

    PlacedMesh placed{mesh.positions, mesh.triangles};
    std::vector<bool> mirrored(mesh.positions.size());
    for (std::size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
        const JointWeight* weights = &mesh.weights[vertex * mesh.weights_per_vertex];
        DVec3 sum;
        double total = 0;
        for (std::uint32_t k = 0; k < mesh.weights_per_vertex && weights[k].weight > 0; ++k) {
            sum += poses[weights[k].joint] * mesh.positions[vertex] * double{weights[k].weight};
            total += weights[k].weight;
        }
        // The weights sum to 1 only within float rounding, which would show far from the origin.
        placed.positions[vertex] = total > 0 ? sum / total : world * mesh.positions[vertex];
        mirrored[vertex] = mirrors(total > 0 ? poses[weights[0].joint] : world);
    }
    for (SceneTriangle& t : placed.triangles) {
        if (int{mirrored[t[0]]} + int{mirrored[t[1]]} + int{mirrored[t[2]]} >= 2) std::swap(t[1], t[2]);
    }
    return placed;
}

}  // namespace

PlacedMesh place_mesh(const Scene& scene, const SceneNode& node) {
    if (node.mesh < 0) return {};
    return node.skin >= 0 ? place_skinned(scene, node, node.world, saved_pose(scene))
                          : place_rigid(scene.meshes[node.mesh], node.world);
}

PlacedMesh place_mesh(const Scene& scene, int node, const ScenePose& pose) {
    const SceneNode& shown = scene.nodes[node];
    if (shown.mesh < 0) return {};
    return shown.skin >= 0 ? place_skinned(scene, shown, pose[node], pose)
                           : place_rigid(scene.meshes[shown.mesh], pose[node]);
}

PlacedMesh place_mesh(const Scene& scene, const SceneCollider& collider) {
    const SceneNode& node = scene.nodes[collider.node];
    if (collider.mesh < 0) return {};
    return collider.mesh == node.mesh ? place_mesh(scene, node) : place_rigid(scene.meshes[collider.mesh], node.world);
}

}  // namespace formats
