#include "formats/export/gltf/loose_wheels.h"

#include "formats/cooked/vehicle.h"
#include "formats/export/gltf/prune.h"
#include "formats/import/placed_mesh.h"
#include "physcore/geometry/disjoint_sets.h"
#include "physcore/geometry/weld.h"
#include "physcore/vehicle/wheel_parts.h"

#include <algorithm>
#include <map>

namespace formats::exporting {
namespace {

/// A triangle's owner is the body, a wheel's index, or for a caliper that index plus `kCarriedBy`.
constexpr int kOfTheBody = -1;
constexpr int kCarriedBy = physcore::kMaxWheels;

/// A tread or a hub cap may stand this far out of the cylinder that was fitted, as a share of its radius.
constexpr double kProudOfTread = 0.1;
constexpr double kProudOfSide = 0.3;

/// A wheel's cylinder as the art was saved, in the asset's frame.
struct SavedWheel {
    DVec3 center;
    DVec3 axle;
    double radius = 0;
    double width = 0;

    [[nodiscard]] bool surrounds(DVec3 point) const {
        return length(cross(point - center, axle)) <= (1 + kProudOfTread) * radius;
    }
    [[nodiscard]] bool spans(DVec3 point) const {
        return std::abs(dot(point - center, axle)) <= width / 2 + kProudOfSide * radius;
    }
};

SavedWheel saved_wheel(const CookedAsset& asset, std::size_t index) {
    const physcore::VehicleDef& def = asset.vehicle->def;
    const physcore::WheelDef& wheel = def.wheels[index];
    return {asset.origin + to_double(wheel.center),
            to_double(rotate(asset.vehicle->wheels[index].saved_rotation, cross(def.up, def.forward))), wheel.radius,
            wheel.width};
}

/// Changes the owner of those of a wheel's connected pieces that do not spin.
void mark_calipers(const SavedWheel& wheel, int index, std::span<const DVec3> points,
                   std::span<const SceneTriangle> triangles, std::span<const std::uint32_t> piece_of,
                   std::vector<int>& owners) {
    const physcore::DQuat to_wheel = rotation_between(wheel.axle, DVec3{1, 0, 0});
    const auto local = [&](std::uint32_t corner) {
        return rotate(to_wheel, points[corner] - wheel.center) / wheel.radius;
    };
    std::map<std::uint32_t, std::size_t> part_of;
    std::vector<physcore::vehicle::WheelPart> parts;
    for (std::size_t triangle = 0; triangle < owners.size(); ++triangle) {
        if (owners[triangle] != index) continue;
        const auto& [a, b, c] = triangles[triangle];
        const std::size_t part = part_of.try_emplace(piece_of[a], parts.size()).first->second;
        parts.resize(part_of.size());
        parts[part].add({local(a), local(b), local(c)});
    }
    const std::vector<bool> is_caliper = physcore::vehicle::find_calipers(parts);
    for (std::size_t triangle = 0; triangle < owners.size(); ++triangle) {
        if (owners[triangle] == index && is_caliper[part_of[piece_of[triangles[triangle][0]]]])
            owners[triangle] += kCarriedBy;
    }
}

/// For each triangle, its owner. It must lie in its wheel, and all that is joined to it about the same axle: a shaft
/// may join two wheels, but a mudguard does not turn.
std::vector<int> wheels_of_triangles(const CookedAsset& asset, PlacedMesh mesh) {
    const std::vector<DVec3> points = physcore::weld_by_position(std::span(mesh.triangles), mesh.positions);
    physcore::DisjointSets joined(points.size());
    for (const auto& [a, b, c] : mesh.triangles) {
        joined.join(a, b);
        joined.join(a, c);
    }
    const std::vector<std::uint32_t> piece_of = std::move(joined).names();
    std::vector<int> wheels(mesh.triangles.size(), kOfTheBody);
    for (std::size_t index = 0; index < asset.vehicle->wheels.size(); ++index) {
        if (!asset.vehicle->wheels[index].nodes.empty()) continue;
        const SavedWheel wheel = saved_wheel(asset, index);
        std::vector<bool> strays(points.size());
        for (std::size_t point = 0; point < points.size(); ++point) {
            if (!wheel.surrounds(points[point])) strays[piece_of[point]] = true;
        }
        for (std::size_t triangle = 0; triangle < wheels.size(); ++triangle) {
            const SceneTriangle& corners = mesh.triangles[triangle];
            const auto is_inside = [&](std::uint32_t corner) { return wheel.spans(points[corner]); };
            if (!strays[piece_of[corners[0]]] && std::ranges::all_of(corners, is_inside))
                wheels[triangle] = static_cast<int>(index);
        }
        mark_calipers(wheel, static_cast<int>(index), points, mesh.triangles, piece_of, wheels);
    }
    return wheels;
}

std::map<int, SceneMesh> split_among_wheels(const SceneMesh& mesh, const std::vector<int>& wheels) {
    SceneMesh bare = mesh;
    bare.triangles.clear();
    bare.triangle_materials.clear();
    std::map<int, SceneMesh> parts;
    for (std::size_t triangle = 0; triangle < wheels.size(); ++triangle) {
        SceneMesh& part = parts.try_emplace(wheels[triangle], bare).first->second;
        part.triangles.push_back(mesh.triangles[triangle]);
        part.triangle_materials.push_back(mesh.triangle_materials[triangle]);
    }
    return parts;
}

}  // namespace

std::vector<WheelNodes> cut_wheels_loose(const CookedAsset& asset, BodyFile& file) {
    const std::vector<CookedWheel>& wheels = asset.vehicle->wheels;
    const auto in_file = [&](const std::vector<std::uint32_t>& nodes) {
        std::vector<std::size_t> found;
        for (const std::uint32_t node : nodes) {
            if (node >= file.nodes.size()) continue;
            if (const std::optional<WrittenNode>& written = file.nodes[node]) found.push_back(written->self);
        }
        return found;
    };
    std::vector<WheelNodes> moved;
    moved.reserve(wheels.size());
    for (const CookedWheel& wheel : wheels) moved.push_back({in_file(wheel.nodes), in_file(wheel.carried_nodes)});
    if (std::ranges::none_of(wheels, [](const CookedWheel& wheel) { return wheel.nodes.empty(); })) return moved;

    const Scene& scene = file.art.scene;
    std::set<std::size_t> replaced;
    for (const RenderNode& shown : file.render_nodes) {
        const SceneNode& node = scene.nodes[shown.source];
        const std::optional<WrittenNode>& written = file.nodes[shown.source];
        if (!written || !file.glb.node(shown.index).contains("mesh")) continue;
        PlacedMesh placed = place_mesh(scene, node);
        for (DVec3& position : placed.positions) position = file.art.to_asset * position;
        const std::vector<int> owners = wheels_of_triangles(asset, std::move(placed));
        if (std::ranges::all_of(owners, [](int owner) { return owner == kOfTheBody; })) continue;
        replaced.insert(file.glb.node(shown.index)["mesh"].get<std::size_t>());
        for (const char* key : {"mesh", "weights"}) file.glb.node(shown.index).erase(key);
        for (const auto& [owner, part] : split_among_wheels(scene.meshes[node.mesh], owners)) {
            const std::size_t mesh = add_art_mesh(file.glb, scene, part, written->mesh_offset, std::nullopt);
            if (owner == kOfTheBody) {
                file.glb.node(shown.index)["mesh"] = mesh;
            } else {
                const bool spins = owner < kCarriedBy;
                const int wheel = owner % kCarriedBy;
                const Json child = {{"name", wheels[wheel].name + (spins ? "_art" : "_caliper")}, {"mesh", mesh}};
                (spins ? moved[wheel].turning : moved[wheel].carried).push_back(file.glb.add_child(shown.index, child));
            }
        }
    }
    remove_unused_meshes(file.glb, std::move(replaced));
    remove_unused_data(file.glb);
    return moved;
}

}  // namespace formats::exporting
