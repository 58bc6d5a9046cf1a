#include "formats/cooked/cloth.h"

#include "formats/export/cloth/drawn_cloth.h"
#include "formats/export/gltf/prune.h"
#include "formats/export/godot/art.h"
#include "formats/export/godot/bodies.h"
#include "formats/export/godot/kinds.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>

namespace formats::exporting {
namespace {

using physcore::ClothBinding;
using physcore::ClothModel;

/// Each point is a bone of the drawn mesh, whose joints are numbered in 16 bits. One more is for the fixed parts.
constexpr std::size_t kMostGodotPoints = 65'535;

/// The cloth's own colliders are on the last layer alone, to be out of the way of the game's queries.
constexpr const char* kClothColliderLayer = "2147483648";

/// Whether it is the cape or the skirt of a character, whose scene has the rest of the art.
bool is_worn(const CookedAsset& asset, const Scene& source) {
    const auto is_split_off = [&](const ClothMesh& part) { return part.node >= source.nodes.size(); };
    return (asset.source.nodes.empty() && asset.name != asset.source.path) ||
           std::ranges::any_of(asset.cloth->meshes, is_split_off);
}

void add_point_weights(const CookedCloth& cloth, const ClothBinding& binding, SceneMesh& mesh) {
    std::array<JointWeight, 3> weights{JointWeight{static_cast<std::uint32_t>(cloth.model.particles.size()), 1}};
    if (binding.particles[0] != ClothBinding::kFixed) {
        // glTF has no negative weights, and names no joint twice.
        const std::array shares{std::max(1 - binding.u - binding.v, 0.0f), std::max(binding.u, 0.0f),
                                std::max(binding.v, 0.0f)};
        weights = {};
        for (std::size_t corner = 0; corner < 3; ++corner) {
            JointWeight& first =
                weights[std::ranges::find(binding.particles, binding.particles[corner]) - binding.particles.begin()];
            first = {binding.particles[corner], first.weight + shares[corner] / (shares[0] + shares[1] + shares[2])};
        }
        std::ranges::stable_sort(weights, std::greater{}, &JointWeight::weight);
    }
    mesh.weights.insert(mesh.weights.end(), weights.begin(), weights.end());
}

/// How `cloth.gd` finds the rig, in this art or in the character's.
struct ClothRigNames {
    std::vector<std::string> bones;
    std::vector<std::string> bone_rests;
    std::vector<std::string> replaced_nodes;
    std::vector<std::string> replaced_materials;
};

ClothRigNames name_cloth_rig(const CookedAsset& asset, BodyFile& file) {
    const std::vector<GodotNode> nodes = name_nodes_for_godot(file);
    ClothRigNames names;
    for (const ClothBone& bone : asset.cloth->bones) {
        const std::optional<std::uint32_t> source = cloth_source_node(asset, file.art, bone.node);
        const std::optional<WrittenNode> node = source ? file.nodes[*source] : std::nullopt;
        names.bones.push_back(node ? nodes[node->self].name : "");
        const Affine rest = source ? file.art.to_asset * file.art.scene.nodes[*source].world : Affine{};
        names.bone_rests.push_back(tscn::scaled_transform(Affine{.translation = -asset.origin} * rest));
    }
    for (const ClothMesh& part : asset.cloth->meshes) {
        const std::optional<std::uint32_t> source = cloth_source_node(asset, file.art, part.node);
        const std::optional<WrittenNode> node = source ? file.nodes[*source] : std::nullopt;
        if (!node) continue;
        names.replaced_nodes.push_back(nodes[node->shown].name);
        names.replaced_materials.push_back(part.material_name);
    }
    return names;
}

/// Puts a mesh that is skinned to the sheet's points in the place of the source's. Returns its node.
physcore::Result<std::size_t> replace_cloth_art(const CookedAsset& asset, BodyFile& file) {
    const CookedCloth& cloth = *asset.cloth;
    Glb& glb = file.glb;
    SceneMesh mesh{.name = "Cloth", .weights_per_vertex = 3};
    const bool worn = is_worn(asset, file.art.scene);
    std::set<std::size_t> replaced;
    for (const ClothMesh& part : cloth.meshes) {
        if (const auto added = add_drawn_cloth(asset, part, file.art, mesh); !added)
            return physcore::fail(added.error());
        for (const ClothBinding& binding : part.bindings) add_point_weights(cloth, binding, mesh);
        const std::optional<WrittenNode> written = worn ? std::nullopt : file.nodes[part.node];
        if (!written || !glb.node(written->shown).contains("mesh")) continue;
        replaced.insert(glb.node(written->shown)["mesh"].get<std::size_t>());
        for (const char* key : {"mesh", "skin", "weights"}) glb.node(written->shown).erase(key);
    }
    if (worn) glb.node(file.body).erase("children");
    const std::size_t skinned = add_art_mesh(glb, file.art.scene, mesh, {}, 0);
    const std::size_t node = glb.add_child(file.body, {{"name", "physcook_cloth"}, {"mesh", skinned}});
    if (!worn) {
        remove_unused_meshes(glb, std::move(replaced));
        remove_unused_data(glb);
        return node;
    }
    const Renumbering kept = keep_only(glb, file.body);
    file.body = kept[file.body].value_or(0);
    file.nodes.clear();
    return kept[node].value_or(0);
}

template <class Number>
void append_little_endian(std::vector<int>& bytes, Number number) {
    for (const unsigned char byte : std::bit_cast<std::array<unsigned char, sizeof(Number)>>(number))
        bytes.push_back(byte);
}

/// Godot makes a spring of each edge. The sheet is not drawn, so a triangle can also stand for a hinge's spring.
std::string add_sheet_mesh(GodotScene& scene, const ClothModel& model) {
    // Positions, normals and indices, in the layout of Godot 4.2 and later.
    constexpr std::uint64_t kFormat = 1 | 2 | 4096 | std::uint64_t{1} << 35;
    physcore::Aabb bounds;
    std::vector<int> vertices;
    for (const physcore::ClothParticle& particle : model.particles) {
        bounds.add(particle.position);
        for (int axis = 0; axis < 3; ++axis) append_little_endian(vertices, particle.position[axis]);
    }
    // Room for the normals, which Godot writes.
    vertices.resize(vertices.size() + 4 * model.particles.size());
    std::vector<std::array<std::uint32_t, 3>> triangles = model.triangles;
    for (const physcore::ClothHinge& hinge : model.hinges)
        triangles.push_back({hinge.particles[0], hinge.particles[2], hinge.particles[3]});
    std::vector<int> indices;
    for (const auto& [a, b, c] : triangles) {
        for (const std::uint32_t corner : {a, c, b}) append_little_endian(indices, static_cast<std::uint16_t>(corner));
    }
    const physcore::Vec3 size = bounds.size();
    return scene.add_resource(
        "ArrayMesh",
        {{"_surfaces",
          fmt::format(R"([{{"aabb": AABB({}, {}, {}, {}, {}, {}), "format": {}, "primitive": 3, "vertex_count": {}, )"
                      R"("index_count": {}, "vertex_data": PackedByteArray({}), "index_data": PackedByteArray({})}}])",
                      bounds.low.x, bounds.low.y, bounds.low.z, size.x, size.y, size.z, kFormat, model.particles.size(),
                      3 * triangles.size(), fmt::join(vertices, ", "), fmt::join(indices, ", "))}});
}

int add_soft_body(GodotScene& scene, const ClothModel& model) {
    double mass = 0;
    std::vector<int> pins;
    for (int point = 0; point < std::ssize(model.particles); ++point) {
        mass += model.particles[point].mass;
        if (model.particles[point].weight == 1) pins.push_back(point);
    }
    // Jolt takes a substep for each unit of precision. It makes one plain pass over the edges in each, so it needs
    // about twice as many as we do, as far as a game can afford them.
    const int ours = static_cast<int>(std::ceil(model.substeps_per_second / 60));
    const int substeps = std::max(ours, std::min(2 * ours, 32));
    return scene.add_node(GodotScene::kRoot, "SoftBody3D", "Sheet",
                          {{"visible", "false"},
                           {"mesh", add_sheet_mesh(scene, model)},
                           {"collision_layer", "0"},
                           {"collision_mask", kEveryGodotLayer},
                           {"simulation_precision", std::to_string(substeps)},
                           {"total_mass", tscn::number(mass)},
                           {"linear_stiffness", "1.0"},
                           {"damping_coefficient", tscn::number(model.drag)},
                           {"ray_pickable", "false"},
                           {"pinned_points", fmt::format("[{}]", fmt::join(pins, ", "))}});
}

/// In Godot only the cloth's points collide, and a triangle between them cuts into a round shape. It grows by as much,
/// up to a quarter.
void grow_for_coarse_cloth(physcore::ClothCollider& collider, const ClothModel& model) {
    double edge_squared = 0;
    for (const auto& [a, b, c] : model.triangles) {
        const auto between = [&](std::uint32_t from, std::uint32_t to) {
            return length_squared(model.particles[from].position - model.particles[to].position);
        };
        edge_squared +=
            std::max({between(a, b), between(b, c), between(c, a)}) / static_cast<double>(model.triangles.size());
    }
    const auto grow = [&](float& radius) {
        radius = static_cast<float>(std::min(std::sqrt(radius * radius + edge_squared / 3), 1.25 * radius));
    };
    if (auto* sphere = std::get_if<physcore::Sphere>(&collider.shape)) grow(sphere->radius);
    if (auto* capsule = std::get_if<physcore::Capsule>(&collider.shape)) grow(capsule->radius);
}

void add_cloth_colliders(GodotScene& scene, const CookedCloth& cloth) {
    const int holder = scene.add_node(GodotScene::kRoot, "Node3D", "Colliders");
    std::vector<int> bones;
    for (auto [bone, collider] : cloth.colliders) {
        grow_for_coarse_cloth(collider, cloth.model);
        const auto shape = std::visit([](const auto& primitive) { return make_shape(primitive); }, collider.shape);
        if (!shape) continue;
        const int body =
            scene.add_node(holder, "AnimatableBody3D", cloth.bones[bone].name,
                           {{"transform", tscn::transform(to_double(cloth.bones[bone].rest * collider.pose))},
                            {"collision_layer", kClothColliderLayer},
                            {"collision_mask", "0"},
                            {"sync_to_physics", "false"}});
        add_godot_colliders(scene, body, std::array{CookedShape{*shape}});
        bones.push_back(static_cast<int>(bone));
    }
    scene.set_node(GodotScene::kRoot, "colliders", holder);
    scene.set(GodotScene::kRoot, "collider_bones", tscn::integers(bones));
}

void set_cloth_skin(GodotScene& scene, const CookedCloth& cloth) {
    std::vector<int> bones;
    std::vector<float> weights;
    std::vector<double> pin_weights(cloth.bones.size());
    for (std::size_t point = 0; point < cloth.skins.size(); ++point) {
        const ClothSkin& skin = cloth.skins[point];
        bones.insert(bones.end(), skin.bones.begin(), skin.bones.end());
        weights.insert(weights.end(), skin.weights.begin(), skin.weights.end());
        for (std::size_t slot = 0; slot < skin.bones.size(); ++slot)
            pin_weights[skin.bones[slot]] += skin.weights[slot] * cloth.model.particles[point].weight;
    }
    scene.set(GodotScene::kRoot, "main_bone",
              std::to_string(std::ranges::max_element(pin_weights) - pin_weights.begin()));
    scene.set(GodotScene::kRoot, "point_bones", tscn::integers(bones));
    scene.set(GodotScene::kRoot, "point_weights", tscn::floats(weights));
}

}  // namespace

physcore::Result<> build_godot_cloth(const CookedAsset& asset, const ExportDef& def, GodotScene& scene) {
    const CookedCloth& cloth = *asset.cloth;
    if (cloth.model.particles.size() > kMostGodotPoints) {
        return physcore::fail(
            fmt::format("a cloth in Godot can have {} particles: lower cloth.max_particles", kMostGodotPoints));
    }
    const int root = add_godot_root(scene, "Node3D", asset);
    ClothRigNames names;
    physcore::Result<std::size_t> drawn = 0;
    const auto edit = [&](BodyFile& file) {
        names = name_cloth_rig(asset, file);
        drawn = replace_cloth_art(asset, file);
    };
    const physcore::Result<GodotArt> art = add_godot_art(scene, root, asset, def, {.edit = edit});
    if (!art) return physcore::fail(art.error());
    if (!drawn) return physcore::fail(drawn.error());

    scene.set(root, "script", scene.add_script("cloth.gd"));
    scene.set_node(root, "sheet", add_soft_body(scene, cloth.model));
    scene.set_node(root, "drawn", scene.reach_into(art->node, art->plain.godot_nodes[*drawn].path));
    add_cloth_colliders(scene, cloth);
    set_cloth_skin(scene, cloth);
    scene.set(root, "bone_names", tscn::texts(names.bones));
    scene.set(root, "bone_rests", tscn::array("Transform3D", names.bone_rests));
    if (is_worn(asset, art->plain.file.art.scene)) {
        scene.set(root, "replaced_nodes", tscn::texts(names.replaced_nodes));
        scene.set(root, "replaced_materials", tscn::texts(names.replaced_materials));
    } else {
        scene.set_node(root, "rig", art->node);
    }
    scene.losses.emplace_back(
        "Godot's cloth has one stiffness and even masses. It has no tethers, soft pins, wind or collision with "
        "itself.");
    return {};
}

}  // namespace formats::exporting
