#pragma once

#include "formats/cooked/asset.h"
#include "physcore/cloth/cloth.h"
#include "physcore/cloth/cloth_binding.h"

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

// What a cloth has. Positions are from `CookedAsset::origin`, and show it as the source was saved.

namespace formats {

/// A node of the source that carries cloth or a collider: a joint of a skin, or the node of a mesh without one.
struct ClothBone {
    std::string name;
    std::uint32_t node = 0;

    /// Without its scale.
    physcore::Transform rest;
};

/// The bones that give a particle its target. The weights sum to 1.
struct ClothSkin {
    std::array<std::uint32_t, 4> bones{};
    std::array<float, 4> weights{1, 0, 0, 0};
};

struct ClothBoneCollider {
    std::uint32_t bone = 0;

    /// Its pose is in the bone's frame.
    physcore::ClothCollider collider;
};

enum class ClothMeshRole : std::uint8_t {
    kFabric,
    kRiding,  ///< Rigid, and carried by the cloth: a button, a weighted hem.
    kFixed,   ///< Rigid, and no part of the simulation: a rod, a nail.
};

/// A vertex that was added so that a coarse mesh can fold. Its UVs and the like are `a + u (b - a) + v (c - a)`.
struct ClothBlend {
    /// Earlier vertices of the same mesh.
    std::array<std::uint32_t, 3> vertices{};
    float u = 0;
    float v = 0;
};

/// Triangles to draw, all of one node and one material.
struct ClothMesh {
    std::uint32_t node = 0;
    std::string node_name;

    /// Among the source's materials, or -1.
    std::int32_t material = -1;
    std::string material_name;
    ClothMeshRole role = ClothMeshRole::kFabric;

    /// Its vertices are these of the node's mesh as imported, and then the blends.
    std::vector<std::uint32_t> source_vertices;
    std::vector<ClothBlend> blends;

    /// One for each vertex.
    std::vector<physcore::ClothBinding> bindings;
    std::vector<std::array<std::uint32_t, 3>> triangles;
};

struct CookedCloth {
    /// For `physcore::Cloth::create`.
    physcore::ClothModel model;

    /// At least one bone, and a skin for each particle.
    std::vector<ClothBone> bones;
    std::vector<ClothSkin> skins;
    std::vector<ClothBoneCollider> colliders;

    std::vector<ClothMesh> meshes;
};

/// The pose of each bone when the whole asset is put at `placement`.
[[nodiscard]] std::vector<physcore::Transform> rest_pose(const CookedCloth& cloth,
                                                         const physcore::Transform& placement = {});

/// For `Cloth::set_targets` or `reset`, and for `set_colliders`. Both are empty unless there is a pose for each bone.
[[nodiscard]] std::vector<physcore::Vec3> cloth_targets(const CookedCloth& cloth,
                                                        std::span<const physcore::Transform> bones);
[[nodiscard]] std::vector<physcore::ClothCollider> cloth_colliders(const CookedCloth& cloth,
                                                                   std::span<const physcore::Transform> bones);

/// The positions of the mesh's vertices, given those of the particles.
[[nodiscard]] std::vector<physcore::Vec3> drawn_positions(const ClothMesh& mesh,
                                                          std::span<const physcore::Vec3> particles);

/// Those of the particles at rest.
[[nodiscard]] std::vector<physcore::Vec3> rest_positions(const physcore::ClothModel& model);

}  // namespace formats
