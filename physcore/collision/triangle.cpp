#include "physcore/collision/triangle.h"

namespace physcore::collision {
namespace {

using Corners = std::array<DVec3, 3>;

/// A triangle with an edge longer than this many radii is trimmed.
constexpr double kTrimAbove = 16;

constexpr std::array<PolytopeEdge, 3> kEdges{{{0, 1, 0, 1}, {1, 2, 0, 1}, {2, 0, 0, 1}}};
constexpr std::array<std::uint16_t, 6> kCorners{0, 1, 2, 0, 2, 1};
constexpr std::array<std::uint16_t, 3> kFaceStarts{0, 3, 6};
constexpr std::array<std::uint16_t, 6> kFans{0, 1, 0, 1, 0, 1};
constexpr std::array<std::uint16_t, 6> kFanEdges{0, 2, 0, 1, 1, 2};
constexpr std::array<std::uint16_t, 4> kFanStarts{0, 2, 4, 6};

/// Slides each edge that is far from the ball toward it, which leaves a similar triangle. `area` is the cross product
/// of two edges.
Corners trimmed(const Corners& corners, DVec3 area, DVec3 center, double radius) {
    const double size = length(area);
    DVec3 shift;
    double scale = 1;
    for (int i = 0; i < 3; ++i) {
        const DVec3 tail = corners[(i + 1) % 3];
        const DVec3 edge = corners[(i + 2) % 3] - tail;
        const double weight = (dot(cross(edge, center - tail), area) / size - radius * length(edge)) / size;
        if (weight <= 0) continue;
        shift += corners[i] * weight;
        scale -= weight;
    }
    if (scale <= 0) return corners;
    return {shift + corners[0] * scale, shift + corners[1] * scale, shift + corners[2] * scale};
}

}  // namespace

Triangle place_triangle(const MeshTriangle& triangle, const DFrame& frame, Vec3 center, float radius) {
    Corners corners;
    for (int i = 0; i < 3; ++i) corners[i] = frame * to_double(triangle.corners[i]);
    const DVec3 ab = corners[1] - corners[0], ac = corners[2] - corners[0];
    const DVec3 area = cross(ab, ac);
    const double size = length(area);
    if (size == 0) return {};
    const DVec3 normal = area * (1 / size);
    const double offset = dot(normal, corners[0]);
    if (std::max(length_squared(ab), length_squared(ac)) > kTrimAbove * kTrimAbove * radius * radius) {
        // With room to spare, so that no contact falls on an edge that was moved.
        corners = trimmed(corners, area, to_double(center), 2.0 * radius);
    }
    return {.corners = {to_float(corners[0]), to_float(corners[1]), to_float(corners[2])},
            .normal = to_float(normal),
            .offset = static_cast<float>(offset),
            .active_edges = {triangle.front_edges, triangle.back_edges},
            .material = triangle.material,
            .source = triangle.source};
}

TrianglePolytope::TrianglePolytope(const Triangle& triangle)
    : planes_{{{triangle.normal, triangle.offset}, {-triangle.normal, -triangle.offset}}},
      packed_vertices_(Vec3x4::of(triangle.corners[0], triangle.corners[1], triangle.corners[2], triangle.corners[0])),
      packed_normals_(Vec3x4::of(triangle.normal, -triangle.normal, triangle.normal, triangle.normal)),
      packed_offsets_(triangle.offset, -triangle.offset, triangle.offset, triangle.offset),
      view_{.vertices = triangle.corners,
            .planes = planes_,
            .edges = kEdges,
            .corners = kCorners.data(),
            .face_starts = kFaceStarts.data(),
            .fans = kFans.data(),
            .fan_starts = kFanStarts.data(),
            .fan_edges = kFanEdges.data(),
            .packed_vertices = {&packed_vertices_, 1},
            .packed_normals = {&packed_normals_, 1},
            .packed_offsets = &packed_offsets_,
            .center = (triangle.corners[0] + triangle.corners[1] + triangle.corners[2]) * (1.0f / 3)} {
    float farthest = 0;
    for (const Vec3 corner : triangle.corners) farthest = std::max(farthest, length_squared(corner - view_.center));
    view_.radius = std::sqrt(farthest);
}

}  // namespace physcore::collision
