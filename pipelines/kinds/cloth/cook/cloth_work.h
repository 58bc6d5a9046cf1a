#pragma once

#include "formats/cooked/cloth.h"
#include "formats/import/scene.h"
#include "pipelines/core/cook/cook_context.h"
#include "pipelines/geometry/mesh.h"
#include "pipelines/kinds/cloth/sheet/sheet.h"

#include <algorithm>
#include <map>
#include <span>
#include <string>
#include <vector>

namespace pipelines::cloth {

/// A cloth's triangles as drawn, and the way back to the source.
struct ClothArt {
    struct Vertex {
        int node = 0;

        /// In that node's mesh.
        std::uint32_t index = 0;
    };

    /// Not welded. The two halves of a source's quad have one tag, and other faces are tagged in their order.
    Mesh mesh;
    std::vector<Vertex> vertices;

    /// For each triangle: in the scene, or -1.
    std::vector<int> materials;

    [[nodiscard]] int node_of(std::uint32_t triangle) const { return vertices[mesh.triangles[triangle][0]].node; }
};

/// The solid meshes among the nodes, as saved, moved by `offset`.
[[nodiscard]] ClothArt gather_cloth_art(const formats::Scene& scene, std::span<const int> nodes, DVec3 offset);

/// A point of the art, as shares of three of its vertices.
struct ArtSample {
    Triangle vertices{};
    std::array<double, 3> shares{};
};

/// The nodes that move a vertex, with weights that sum to 1: its joints, or else its own node.
[[nodiscard]] std::map<int, double> movers_of(const formats::Scene& scene, const ClothArt::Vertex& vertex);

/// A cloth on its way through the cook. Everything lies about `asset.origin`.
struct ClothWork {
    CookContext& work;
    ClothArt art;
    std::vector<ClothPiece> pieces;
    ClothSheet sheet;
    std::vector<Fitting> fittings;

    /// For each of the art's triangles: its piece, the triangle of that piece's surface, and one of the sheet near it.
    std::vector<std::uint32_t> triangle_pieces;
    std::vector<std::uint32_t> surface_triangles;
    std::vector<std::uint32_t> near_triangles;

    /// For each particle, the art under it.
    std::vector<ArtSample> samples;

    /// When layers were eased apart: how many triangles crossed, and the longest move and its place.
    std::size_t eased_triangles = 0;
    double eased_by = 0;
    DVec3 eased_at;

    /// For people: "its top edge".
    std::string pinned_by;

    formats::CookedCloth cooked;

    /// The node of the source file for one of the asset's, which may have been made for a material.
    [[nodiscard]] int source_node(int node) const {
        const bool made = work.group.of_material && std::ranges::count(work.group.nodes, node) > 0;
        return made ? work.scene.nodes[node].parent : node;
    }
    [[nodiscard]] const std::string& node_name_at(std::uint32_t particle) const {
        return work.scene.nodes[source_node(art.vertices[samples[particle].vertices[0]].node)].name;
    }
};

// ease_layers.cpp

/// The sheets of the pieces that are cloth, as one mesh.
[[nodiscard]] Mesh join_fabric(const std::vector<ClothPiece>& pieces);

/// Moves the pieces' sheets, and the art with them, so that they cross no more.
void ease_layers_apart(ClothWork& cloth);

// cloth_pins.cpp

/// For each particle: 1 where it is pinned, and what paint or the skin gives elsewhere. Sets `pinned_by`.
[[nodiscard]] std::vector<float> choose_weights(ClothWork& cloth);

// cloth_meshes.cpp

/// Finds `triangle_pieces` and `surface_triangles`.
void match_art_to_pieces(ClothWork& cloth);

/// Finds `near_triangles` and `samples`.
void match_art_to_sheet(ClothWork& cloth);

/// Makes the drawn meshes, and widens particles so that those meshes stay out of colliders too.
void bind_meshes(ClothWork& cloth);

// cloth_rig.cpp

/// Makes the bones and skins, and colliders from the host's ragdoll or from hand-made collision.
void rig_cloth(ClothWork& cloth, std::vector<formats::Finding>& findings);

// cloth_findings.cpp

[[nodiscard]] std::vector<formats::Finding> describe_cloth(const ClothWork& cloth);
void add_cloth_metrics(const ClothWork& cloth);

}  // namespace pipelines::cloth
