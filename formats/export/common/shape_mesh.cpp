#include "formats/export/common/shape_mesh.h"

#include <map>

namespace formats::exporting {
namespace {

using physcore::MeshGeometry;
namespace trig = physcore::trig;

MeshGeometry box_mesh(physcore::Vec3 half) {
    MeshGeometry mesh;
    for (int corner = 0; corner < 8; ++corner) {
        const auto side = [&](int axis) { return (corner >> axis & 1) != 0 ? half[axis] : -half[axis]; };
        mesh.vertices.push_back({side(0), side(1), side(2)});
    }
    mesh.triangles = {{0, 4, 6}, {0, 6, 2}, {1, 3, 7}, {1, 7, 5}, {0, 1, 5}, {0, 5, 4},
                      {2, 6, 7}, {2, 7, 3}, {0, 2, 3}, {0, 3, 1}, {4, 5, 7}, {4, 7, 6}};
    return mesh;
}

/// Rings about Y from the top pole to the bottom. A sphere is a capsule without height.
MeshGeometry round_mesh(double radius, double half_height, std::uint32_t segments) {
    MeshGeometry mesh;
    const auto add = [&](physcore::DVec3 point) { mesh.vertices.push_back(to_float(point)); };
    const double step = 2 * trig::kPi / segments;
    const auto add_ring = [&](std::uint32_t steps_from_top, double lift) {
        const double spread = radius * trig::sin(step * steps_from_top);
        const double y = lift + radius * trig::cos(step * steps_from_top);
        for (std::uint32_t i = 0; i < segments; ++i)
            add({spread * trig::sin(step * i), y, spread * trig::cos(step * i)});
    };
    add({0, half_height + radius, 0});
    for (std::uint32_t ring = 1; ring <= segments / 4; ++ring) add_ring(ring, half_height);
    for (std::uint32_t ring = segments / 4 + (half_height > 0 ? 0 : 1); ring < segments / 2; ++ring) {
        add_ring(ring, -half_height);
    }
    const auto bottom = static_cast<std::uint32_t>(mesh.vertices.size());
    add({0, -half_height - radius, 0});

    for (std::uint32_t i = 0; i < segments; ++i) {
        const std::uint32_t next = (i + 1) % segments;
        mesh.triangles.push_back({0, 1 + i, 1 + next});
        for (std::uint32_t upper = 1, lower = 1 + segments; lower < bottom; upper = lower, lower += segments) {
            mesh.triangles.push_back({upper + i, lower + i, lower + next});
            mesh.triangles.push_back({upper + i, lower + next, upper + next});
        }
        mesh.triangles.push_back({bottom, bottom - segments + next, bottom - segments + i});
    }
    return mesh;
}

MeshGeometry hull_mesh(const physcore::ConvexHull& hull) {
    MeshGeometry mesh{.vertices = hull.vertices};
    for (std::size_t index = 0; index < hull.planes.size(); ++index) {
        const auto face = hull.face(index);
        for (std::size_t i = 2; i < face.size(); ++i) mesh.triangles.push_back({face[0], face[i - 1], face[i]});
    }
    return mesh;
}

}  // namespace

MeshGeometry shape_mesh(const physcore::Shape& shape, int segments) {
    const auto count = static_cast<std::uint32_t>(segments);
    if (const auto* sphere = shape.sphere()) return round_mesh(sphere->radius, 0, count);
    if (const auto* capsule = shape.capsule()) return round_mesh(capsule->radius, capsule->half_height, count);
    if (const auto* box = shape.box()) return box_mesh(box->half_extents);
    if (const auto* hull = shape.hull()) return hull_mesh(*hull);
    return shape.mesh()->geometry();
}

std::string_view shape_word(const physcore::Shape& shape) {
    if (shape.sphere() != nullptr) return "sphere";
    if (shape.capsule() != nullptr) return "capsule";
    if (shape.box() != nullptr) return "box";
    return shape.hull() != nullptr ? "hull" : "mesh";
}

std::string shape_name(const CookedAsset& asset, std::size_t index) {
    return std::string(shape_word(asset.shapes[index].shape)) + '_' + std::to_string(index);
}

std::vector<MaterialPatch> material_patches(const CookedAsset& asset, const CookedShape& shape) {
    MeshGeometry whole = shape_mesh(shape.shape);
    if (shape.shape.mesh() == nullptr) return {{shape.material, std::move(whole)}};

    std::map<std::uint32_t, MeshGeometry> by_material;
    for (std::size_t i = 0; i < whole.triangles.size(); ++i) {
        const std::uint32_t own = whole.materials.empty() ? 0 : whole.materials[i];
        by_material[own < asset.materials.size() ? own : shape.material].triangles.push_back(whole.triangles[i]);
    }
    std::vector<MaterialPatch> patches;
    // For each vertex: one more than the last patch that used it, and its index there.
    std::vector<std::pair<std::size_t, std::uint32_t>> copies(whole.vertices.size());
    for (auto& [material, mesh] : by_material) {
        for (auto& triangle : mesh.triangles) {
            for (std::uint32_t& corner : triangle) {
                if (copies[corner].first != patches.size() + 1) {
                    copies[corner] = {patches.size() + 1, static_cast<std::uint32_t>(mesh.vertices.size())};
                    mesh.vertices.push_back(whole.vertices[corner]);
                }
                corner = copies[corner].second;
            }
        }
        patches.push_back({material, std::move(mesh)});
    }
    return patches;
}

std::string patch_name(const CookedAsset& asset, std::size_t shape, const MaterialPatch& patch) {
    const bool is_mesh = asset.shapes[shape].shape.mesh() != nullptr;
    return shape_name(asset, shape) + (is_mesh ? '_' + std::to_string(patch.material) : "");
}

physcore::DTransform body_pose(const CookedShape& shape) {
    return {to_double(shape.transform.position), normalize(to_double(shape.transform.rotation))};
}

physcore::DTransform asset_pose(const CookedAsset& asset, const CookedShape& shape) {
    return physcore::DTransform{.position = asset.origin} * body_pose(shape);
}

}  // namespace formats::exporting
