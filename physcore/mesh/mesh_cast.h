#pragma once

#include "physcore/mesh/mesh_data.h"

#include <algorithm>

namespace physcore {

/// A moving box, as the trees see it. A ray is one too: its `slack` outweighs the rounding of every test on the way
/// down, and of the triangle test itself, so a tree never culls a triangle that the ray would hit.
struct MeshCast {
    Vec3 center;
    Vec3 direction;

    /// Finite, so that no product with it is NaN.
    Vec3 inverse;

    /// With the slack.
    Vec3 half_extents;
    float slack;

    MeshCast(const Aabb& bounds, Vec3 start, Vec3 half_size, Vec3 heading)
        : center(start), direction(heading), inverse{invert(heading.x), invert(heading.y), invert(heading.z)} {
        const Vec3 reach = max(-bounds.low, bounds.high) + abs(start) + half_size;
        slack = 0x1p-20f * std::max(std::max(reach.x, reach.y), std::max(reach.z, 1e-10f));
        half_extents = half_size + Vec3{slack, slack, slack};
    }

private:
    static float invert(float value) { return std::abs(value) > 1e-20f ? 1 / value : 1e20f; }
};

/// As long as twice the triangle's area.
inline DVec3 area_normal(const StoredTriangle& triangle) {
    const DVec3 first = to_double(triangle.corner(0));
    return cross(to_double(triangle.corner(1)) - first, to_double(triangle.corner(2)) - first);
}

/// Where a ray meets a triangle.
struct RayCrossing {
    const StoredTriangle* triangle = nullptr;
    float distance = 0;

    /// The corners as seen along the ray, which passes through (0, 0).
    std::array<double, 3> x{};
    std::array<double, 3> y{};

    /// Twice the signed area between the ray and the edge opposite a corner. Products of floats are exact in double, so
    /// the sign is exact, and the two triangles at an edge agree on it.
    [[nodiscard]] double weight(int corner) const {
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
