#include "formats/cooked/fracture.h"
#include "formats/export/assembly/parts.h"
#include "formats/export/common/names.h"

#include <fmt/core.h>

#include <algorithm>

namespace formats::exporting {
namespace {

static_assert(kInteriorMaterial == kNewMaterial && kNoArtMaterial == -1);

/// `shift` takes it from the asset's origin to the body's.
SceneMesh piece_art(const PieceMesh& mesh, DVec3 shift) {
    SceneMesh art{.normals = mesh.normals,
                  .colors = mesh.colors,
                  .tangents = mesh.tangents,
                  .triangles = mesh.triangles,
                  .triangle_materials = {mesh.materials.begin(), mesh.materials.end()}};
    for (const physcore::Vec3 position : mesh.positions) art.positions.push_back(to_double(position) + shift);
    if (!mesh.uvs.empty()) art.uv_sets.push_back(mesh.uvs);
    art.uv_sets.insert(art.uv_sets.end(), mesh.more_uvs.begin(), mesh.more_uvs.end());
    return art;
}

/// About its centre of mass, which is where engines and artists want a piece's pivot.
AssemblyBody piece_body(const CookedAsset& asset, std::uint32_t index, PieceLook look) {
    const CookedPiece& piece = asset.fracture->pieces[index];
    const DVec3 shift = asset.origin - piece.mass.center;
    AssemblyBody body{.name = fmt::format("{}_piece{}", short_name(asset), index),
                      .pose = {piece.mass.center},
                      .shapes = piece.shapes.empty() ? asset.shapes : piece.shapes,
                      .mass = placed_mass(piece.mass, {-piece.mass.center}),
                      .mesh = piece_art(drawn_mesh(piece.mesh, look), shift)};
    body.mesh.name = body.name;
    for (CookedShape& shape : body.shapes)
        shape.transform.position = to_float(to_double(shape.transform.position) + shift);
    return body;
}

}  // namespace

Assembly destructible_assembly(const CookedAsset& asset, bool keeps_intact_art) {
    const CookedFracture& fracture = *asset.fracture;
    Assembly assembly{.replaces_art = !keeps_intact_art, .new_material = fracture.interior_material};
    std::vector<int> bodies(fracture.pieces.size(), -1);
    for (const std::uint32_t leaf : leaf_pieces(fracture)) {
        bodies[leaf] = static_cast<int>(assembly.bodies.size());
        assembly.bodies.push_back(piece_body(asset, leaf, keeps_intact_art ? PieceLook::kBroken : PieceLook::kIntact));
    }
    for (const CookedBond& bond : fracture.bonds) {
        const bool is_anchor = bond.b < 0;
        assembly.joints.push_back({
            .name = fmt::format("{}_{}", is_anchor ? "anchor" : "bond", assembly.joints.size()),
            .body_a = is_anchor ? -1 : bodies[bond.a],
            .body_b = bodies[is_anchor ? bond.a : bond.b],
            .frame = physcore::joint_frame(asset.origin + to_double(bond.center), to_double(bond.normal)),
            .break_force = bond.strength,
            .break_torque = bending_strength(bond),
        });
    }
    if (fracture.pieces.size() > assembly.bodies.size() + 1) {
        assembly.losses.emplace_back(
            "Only the finest pieces are written: the whole object and the coarser levels are "
            "in the json export.");
    }
    const auto has_faces_in_sight = [](const CookedPiece& piece) {
        return std::ranges::count(piece.mesh.faces, PieceFace::kInSight) > 0;
    };
    if (!keeps_intact_art && std::ranges::any_of(fracture.pieces, has_faces_in_sight)) {
        assembly.losses.emplace_back(
            "The pieces lack the faces that would show while the object is intact, such as cracks in glass: the json "
            "export has them.");
    }
    return assembly;
}

}  // namespace formats::exporting
