#pragma once

#include "physcore/collision/frame.h"
#include "physcore/mesh/triangle_mesh.h"
#include "physcore/shapes/polytope.h"

#include <array>

namespace physcore::collision {

/// A mesh's triangle, brought into the frame of a convex shape.
struct Triangle {
    std::array<Vec3, 3> corners;

    /// Out of the front. Zero when there is no area.
    Vec3 normal;
    float offset = 0;

    /// As in `MeshTriangle`: the front's, then the back's.
    std::array<std::uint8_t, 2> active_edges{};
    std::uint16_t material = 0;
    std::uint32_t source = 0;

    [[nodiscard]] float height_of(Vec3 point) const { return dot(normal, point) - offset; }
};

/// Only the part within `radius` of `center`, which is in the new frame, is sure to be kept. A far larger triangle is
/// trimmed, so that its distant corners cost no precision.
Triangle place_triangle(const MeshTriangle& triangle, const DFrame& frame, Vec3 center, float radius);

/// Presents a triangle, which must outlive it, as a polytope whose face 0 is the front and face 1 the back.
class TrianglePolytope {
public:
    explicit TrianglePolytope(const Triangle& triangle);
    TrianglePolytope(const TrianglePolytope&) = delete;
    TrianglePolytope& operator=(const TrianglePolytope&) = delete;

    [[nodiscard]] const Polytope& view() const { return view_; }

private:
    std::array<Plane, 2> planes_;
    Vec3x4 packed_vertices_;
    Vec3x4 packed_normals_;
    simd::Float4 packed_offsets_;
    Polytope view_;
};

}  // namespace physcore::collision
