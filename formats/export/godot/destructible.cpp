#include "formats/cooked/fracture.h"
#include "formats/export/common/shape_mesh.h"
#include "formats/export/godot/art.h"
#include "formats/export/godot/bodies.h"
#include "formats/export/godot/kinds.h"
#include "physcore/fracture/tree_data.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace formats::exporting {
namespace {

/// Puts the source's own art below one node, and the leaves' meshes in their order below another. Returns the two.
std::array<std::size_t, 2> group_piece_nodes(BodyFile& file) {
    Glb& glb = file.glb;
    const std::set<std::size_t> pieces(file.bodies.begin(), file.bodies.end());
    Json intact = {{"name", "Intact"}};
    for (const Json& child : items_of(glb.node(file.body), "children")) {
        if (!pieces.contains(child.get<std::size_t>())) intact["children"].push_back(child);
    }
    glb.node(file.body).erase("children");
    return {glb.add_child(file.body, std::move(intact)),
            glb.add_child(file.body, {{"name", "Pieces"}, {"children", file.bodies}})};
}

/// What `breakable.gd` declares for the pieces.
void set_godot_pieces(GodotScene& scene, const CookedAsset& asset, const physcore::fracture::TreeData& tree) {
    std::vector<int> parents;
    std::vector<float> masses;
    std::vector<physcore::Vec3> centers;
    std::vector<physcore::Vec3> corners;
    std::vector<int> first_shapes{0};
    std::vector<std::string> shapes;
    std::vector<std::string> poses;
    for (std::size_t index = 0; index < tree.pieces.size(); ++index) {
        const CookedPiece& piece = asset.fracture->pieces[index];
        parents.push_back(piece.parent);
        masses.push_back(tree.pieces[index].mass.mass);
        centers.push_back(tree.pieces[index].mass.center);
        corners.insert(corners.end(), {tree.nodes[index].bounds.low, tree.nodes[index].bounds.high});
        for (const CookedShape& shape : index == 0 && piece.shapes.empty() ? asset.shapes : piece.shapes) {
            shapes.push_back(add_godot_shape(scene, shape.shape));
            poses.push_back(tscn::transform(body_pose(shape)));
        }
        first_shapes.push_back(static_cast<int>(shapes.size()));
    }
    scene.set(GodotScene::kRoot, "piece_parents", tscn::integers(parents));
    scene.set(GodotScene::kRoot, "piece_masses", tscn::floats(masses));
    scene.set(GodotScene::kRoot, "piece_centers", tscn::vectors(centers));
    scene.set(GodotScene::kRoot, "piece_corners", tscn::vectors(corners));
    scene.set(GodotScene::kRoot, "piece_first_shapes", tscn::integers(first_shapes));
    scene.set(GodotScene::kRoot, "shapes", tscn::array("Shape3D", shapes));
    scene.set(GodotScene::kRoot, "shape_poses", tscn::array("Transform3D", poses));
}

void set_godot_bonds(GodotScene& scene, const physcore::fracture::TreeData& tree) {
    std::vector<int> ends;
    std::vector<float> areas;
    std::vector<float> strengths;
    std::vector<physcore::Vec3> centers;
    std::vector<int> cracks;
    // `kNoPiece` becomes -1.
    for (std::size_t index = 0; index < tree.bonds.size(); ++index) {
        const physcore::FractureBond& bond = tree.bonds[index];
        ends.insert(ends.end(), {static_cast<int>(bond.a), static_cast<int>(bond.b)});
        areas.push_back(bond.area);
        strengths.push_back(bond.strength);
        centers.push_back(bond.center);
        cracks.push_back(static_cast<int>(tree.cracks[index]));
    }
    scene.set(GodotScene::kRoot, "bond_ends", tscn::integers(ends));
    scene.set(GodotScene::kRoot, "bond_areas", tscn::floats(areas));
    scene.set(GodotScene::kRoot, "bond_strengths", tscn::floats(strengths));
    scene.set(GodotScene::kRoot, "bond_centers", tscn::vectors(centers));
    scene.set(GodotScene::kRoot, "bond_cracks", tscn::integers(cracks));
    scene.set(GodotScene::kRoot, "crack_reaches", tscn::floats(tree.crack_reaches));
    scene.set(GodotScene::kRoot, "leaf_size", tscn::number(tree.leaf_size));
    scene.set(GodotScene::kRoot, "leaf_bond_area", tscn::number(tree.leaf_bond_area));
}

}  // namespace

physcore::Result<> build_godot_destructible(const CookedAsset& asset, const ExportDef& def, GodotScene& scene) {
    const physcore::Result<physcore::FractureTree> tree = make_fracture_tree(asset);
    if (!tree) return physcore::fail(tree.error());

    CookedAsset whole = asset;
    whole.mass = asset.fracture->pieces[0].mass;
    // Debris is small and fast whatever the whole is like.
    whole.continuous = true;
    if (!asset.fracture->pieces[0].shapes.empty()) whole.shapes = asset.fracture->pieces[0].shapes;
    add_godot_rigid_root(scene, whole);
    const bool is_anchored =
        std::ranges::any_of(asset.fracture->bonds, [](const CookedBond& bond) { return bond.b < 0; });
    if (is_anchored || asset.motion != physcore::Motion::kDynamic) {
        scene.set(GodotScene::kRoot, "freeze", "true");
        // As a kinematic body, since Jolt never clears the contacts of a static one.
        scene.set(GodotScene::kRoot, "freeze_mode", "1");
    }
    scene.set(GodotScene::kRoot, "script", scene.add_script("breakable.gd"));
    set_godot_pieces(scene, asset, *tree->data());
    set_godot_bonds(scene, *tree->data());
    scene.losses.emplace_back(
        "In Godot only blows break it. No bond gives way under a steady load, such as the weight of an overhang.");

    Assembly pieces = destructible_assembly(asset, /*keeps_intact_art=*/true);
    std::array<std::size_t, 2> groups{};
    const auto edit = [&](BodyFile& file) { groups = group_piece_nodes(file); };
    return add_godot_art(scene, GodotScene::kRoot, asset, def, {.assembly = std::move(pieces), .edit = edit})
        .map([&](const GodotArt& art) {
            const int intact = scene.reach_into(art.node, art.plain.godot_nodes[groups[0]].path);
            const int leaves = scene.reach_into(art.node, art.plain.godot_nodes[groups[1]].path);
            scene.set(leaves, "visible", "false");
            scene.set(GodotScene::kRoot, "intact_art", scene.path_between(GodotScene::kRoot, intact));
            scene.set(GodotScene::kRoot, "piece_art", scene.path_between(GodotScene::kRoot, leaves));
        });
}

}  // namespace formats::exporting
