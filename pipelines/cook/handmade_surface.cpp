#include "pipelines/cook/handmade_surface.h"

#include "physcore/math/trig.h"
#include "pipelines/cook/handmade.h"
#include "pipelines/geometry/solid/topology.h"

#include <vector>

namespace pipelines {
namespace {

namespace trig = physcore::trig;

/// Leaves a sphere 0.4% short of its volume.
constexpr std::uint32_t kRoundSegments = 64;

struct Ring {
    double radius;
    double y;
};

/// Joins rings from the bottom up. The first and last have no radius.
Mesh revolve(std::span<const Ring> rings, std::uint32_t segments) {
    Mesh mesh;
    for (std::uint32_t ring = 0; ring < rings.size(); ++ring) {
        for (std::uint32_t i = 0; i < segments; ++i) {
            const double angle = 2 * trig::kPi * i / segments;
            mesh.positions.push_back(
                {rings[ring].radius * trig::sin(angle), rings[ring].y, rings[ring].radius * trig::cos(angle)});
            if (ring == 0) continue;
            const std::uint32_t a = (ring - 1) * segments + i, b = (ring - 1) * segments + (i + 1) % segments;
            if (rings[ring - 1].radius > 0) mesh.triangles.push_back({a, b, b + segments});
            if (rings[ring].radius > 0) mesh.triangles.push_back({a, b + segments, a + segments});
        }
    }
    return mesh;
}

Mesh mesh_of(const physcore::Sphere& sphere) { return capsule_mesh(sphere.radius, sphere.radius, 0); }
Mesh mesh_of(const physcore::Box& box) { return box_mesh(to_double(box.half_extents)); }
Mesh mesh_of(const physcore::Capsule& capsule) {
    return capsule_mesh(capsule.radius, capsule.radius, 2.0 * capsule.half_height);
}

Mesh mesh_of(const physcore::ConvexHull& hull) {
    Mesh mesh;
    for (const physcore::Vec3 vertex : hull.vertices) mesh.positions.push_back(to_double(vertex));
    for (std::size_t face = 0; face < hull.planes.size(); ++face) {
        const auto corners = hull.face(face);
        for (std::size_t i = 2; i < corners.size(); ++i)
            mesh.triangles.push_back({corners[0], corners[i - 1], corners[i]});
    }
    return mesh;
}

}  // namespace

Mesh box_mesh(DVec3 half_extents) {
    Mesh mesh;
    for (const double z : {-1.0, 1.0}) {
        for (const double y : {-1.0, 1.0}) {
            for (const double x : {-1.0, 1.0}) mesh.positions.push_back(multiply(half_extents, {x, y, z}));
        }
    }
    mesh.triangles = {{0, 4, 6}, {0, 6, 2}, {1, 3, 7}, {1, 7, 5}, {0, 1, 5}, {0, 5, 4},
                      {2, 6, 7}, {2, 7, 3}, {0, 2, 3}, {0, 3, 1}, {4, 5, 7}, {4, 7, 6}};
    return mesh;
}

Mesh cylinder_mesh(double radius_bottom, double radius_top, double height, std::uint32_t segments) {
    const Ring rings[] = {{0, -height / 2}, {radius_bottom, -height / 2}, {radius_top, height / 2}, {0, height / 2}};
    return revolve(rings, segments);
}

Mesh capsule_mesh(double radius_bottom, double radius_top, double height) {
    // Each latitude belongs to the sphere that reaches farther in its direction.
    constexpr int kSteps = kRoundSegments / 2;
    std::vector<Ring> rings;
    for (int step = 0; step <= kSteps; ++step) {
        const double up = 2 * step == kSteps ? 0 : -trig::cos(trig::kPi * step / kSteps);
        const double across = step % kSteps == 0 ? 0 : trig::sin(trig::kPi * step / kSteps);
        const double lead = radius_top - radius_bottom + up * height;
        if (lead <= 0) rings.push_back({radius_bottom * across, radius_bottom * up - height / 2});
        if (lead > 0 || (lead == 0 && height > 0)) rings.push_back({radius_top * across, radius_top * up + height / 2});
    }
    return revolve(rings, kRoundSegments);
}

Mesh surface_of(const HandmadeCollision& collision) {
    Mesh surface = collision.triangles;
    for (const ConvexShape& shape : collision.shapes) {
        Mesh mesh = std::visit([](const auto& geometry) { return mesh_of(geometry); }, shape.geometry);
        for (DVec3& position : mesh.positions) position = to_double(shape.transform) * position;
        append(surface, mesh.positions, mesh.triangles);
        surface.tags.resize(surface.triangles.size(), shape.tag);
    }
    return surface;
}

}  // namespace pipelines
