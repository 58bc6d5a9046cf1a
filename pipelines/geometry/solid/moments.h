#pragma once

#include "physcore/math/mat3.h"
#include "pipelines/geometry/triangle_tree.h"

namespace pipelines {

using physcore::DMat3;

/// The integrals of 1, `p` and `p p^T` over a region. Regions add and subtract.
struct Moments {
    /// Volume, or mass once multiplied by a density.
    double amount = 0;
    DVec3 first;
    DMat3 second;

    Moments& operator+=(const Moments& b) { return *this = {amount + b.amount, first + b.first, second + b.second}; }
    Moments& operator-=(const Moments& b) { return *this += b * -1; }
    friend Moments operator*(const Moments& m, double s) { return {m.amount * s, m.first * s, m.second * s}; }
};

/// Moments are taken about a point near the mesh, or distance would cancel their digits away.
[[nodiscard]] inline Corners corners_about(const Mesh& mesh, std::size_t triangle, DVec3 origin) {
    const Corners c = corners_of(mesh.positions, mesh.triangles[triangle]);
    return {c[0] - origin, c[1] - origin, c[2] - origin};
}

/// Of the tetrahedron between the origin and a triangle; negative when the triangle faces the origin. Over a closed
/// surface these add up to the moments of what it encloses (Tonon 2004).
[[nodiscard]] inline Moments cone_moments(const Corners& c) {
    const double volume = dot(c[0], area_vector(c)) / 3;
    const DVec3 sum = c[0] + c[1] + c[2];
    const DMat3 products = outer(c[0], c[0]) + outer(c[1], c[1]) + outer(c[2], c[2]) + outer(sum, sum);
    return {volume, sum * (volume / 4), products * (volume / 20)};
}

/// Of a triangle thickened equally to both sides.
[[nodiscard]] inline Moments plate_moments(const Corners& c, double thickness) {
    const DVec3 area = area_vector(c);
    const double volume = length(area) * thickness;
    const DVec3 sum = c[0] + c[1] + c[2];
    const DVec3 across = normalize(area) * thickness;
    const DMat3 products = outer(c[0], c[0]) + outer(c[1], c[1]) + outer(c[2], c[2]) + outer(sum, sum);
    return {volume, sum * (volume / 3), (products + outer(across, across)) * (volume / 12)};
}

}  // namespace pipelines
