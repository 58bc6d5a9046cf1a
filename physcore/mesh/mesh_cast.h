#pragma once

#include "physcore/mesh/mesh_data.h"
#include "physcore/mesh/simd_box.h"

#include <algorithm>

namespace physcore {

/// A moving box, as the trees see it. A ray is one too: its `slack` outweighs the rounding of every test on the way
/// down, and of the triangle test itself, so a tree never culls a triangle that the ray would hit.
struct MeshCast {
    /// The fourth lanes mean nothing.
    using Row = std::array<float, 4>;

    Row center;
    Row direction;

    /// Finite, so that no product with it is NaN.
    Row inverse;

    /// With the slack.
    Row half_extents;
    float slack;

    PHYSCORE_INLINE MeshCast(const MeshData& mesh, Vec3 start, Vec3 half_size, Vec3 heading) {
        const Vec3 reach = abs(start) + half_size;
        slack = 0x1p-20f * (mesh.reach + std::max(std::max(reach.x, reach.y), reach.z));
        const simd::Float4 along = to_lanes(heading);
        to_lanes(start).store(center.data());
        along.store(direction.data());
        (1.0f / select(abs(along) > 1e-20f, along, 1e-20f)).store(inverse.data());
        (to_lanes(half_size) + slack).store(half_extents.data());
    }
};

PHYSCORE_INLINE Vec3 to_vector(const MeshCast::Row& row) { return {row[0], row[1], row[2]}; }

/// As long as twice the triangle's area.
PHYSCORE_INLINE DVec3 area_normal(const std::array<Vec3, 3>& corners) {
    const DVec3 first = to_double(corners[0]);
    return cross(to_double(corners[1]) - first, to_double(corners[2]) - first);
}

/// Where a ray meets a triangle.
struct RayCrossing {
    StoredTriangle triangle;
    float distance = 0;

    /// As `area_normal` gives it.
    DVec3 normal;

    /// The corners as seen along the ray, which passes through (0, 0).
    std::array<double, 3> x{};
    std::array<double, 3> y{};

    /// Twice the signed area between the ray and the edge opposite a corner. Products of floats are exact in double, so
    /// the sign is exact, and the two triangles at an edge agree on it.
    [[nodiscard]] PHYSCORE_INLINE double weight(int corner) const {
        const int from = (corner + 1) % 3;
        const int to = (corner + 2) % 3;
        return x[from] * y[to] - y[from] * x[to];
    }

    /// 1 or -1 by the side that the ray enters. A ray through an edge or a vertex is taken to pass just beside it
    /// (Edelsbrunner and Muecke 1990), which gives 0 for the triangles that it would then miss.
    [[nodiscard]] int winding() const {
        int sum = 0;
        for (int corner = 0; corner < 3; ++corner) {
            const int from = (corner + 1) % 3;
            const int to = (corner + 2) % 3;
            const double lean = weight(corner) != 0 ? weight(corner)
                                : y[from] != y[to]  ? y[from] - y[to]
                                                    : x[to] - x[from];
            sum += lean > 0 ? 1 : lean < 0 ? -1 : 0;
        }
        return sum / 3;
    }
};

}  // namespace physcore
