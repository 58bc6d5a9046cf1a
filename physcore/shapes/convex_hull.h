#pragma once

#include "physcore/math/vec3.h"
#include "physcore/result.h"

#include <cstdint>
#include <span>
#include <vector>

namespace physcore {

/// The points `p` with `dot(normal, p) == offset`. The normal has unit length.
struct Plane {
    Vec3 normal;
    float offset = 0;
};

/// A closed convex polyhedron with volume. Coplanar triangles are merged into polygons.
struct ConvexHull {
    std::vector<Vec3> vertices;

    /// One per face, facing out.
    std::vector<Plane> planes;

    /// The corners of all faces, each face anticlockwise seen from outside.
    std::vector<std::uint16_t> corners;

    /// Face `f` has the corners from `face_starts[f]` up to `face_starts[f + 1]`.
    std::vector<std::uint16_t> face_starts;

    [[nodiscard]] std::span<const std::uint16_t> face(std::size_t index) const {
        return {corners.data() + face_starts[index], corners.data() + face_starts[index + 1]};
    }
};

inline constexpr int kMaxHullVertices = 255;

struct HullDef {
    /// Fewer vertices collide faster but fit more loosely. From 4 to `kMaxHullVertices`.
    int max_vertices = kMaxHullVertices;
};

/// Wraps points in a hull. Fails when a point is not finite or the points span no volume.
[[nodiscard]] Result<ConvexHull> build_convex_hull(std::span<const Vec3> points, const HullDef& def = {});

/// Checks a hull from outside, such as a file: indices in range, finite, closed, convex, and with volume.
[[nodiscard]] Result<> check_convex_hull(const ConvexHull& hull);

}  // namespace physcore
