#pragma once

#include "physcore/collision/frame.h"
#include "physcore/collision/round_contact.h"
#include "physcore/mesh/triangle_mesh.h"
#include "physcore/shapes/shape_data.h"

#include <optional>

namespace physcore::collision {

struct Impact {
    double distance = 0;

    /// On the target, and out of it.
    DVec3 position;
    DVec3 normal;

    /// They overlap or touch from the start; the other members are then unset.
    bool at_start = false;
};

/// A convex shape that moves in a line through the frame of a target. Impacts are found by conservative advancement:
/// the gap is a convex function of the distance travelled, so Newton's steps on it never overshoot (van den Bergen
/// 2004).
class ConvexSweep {
public:
    /// `start` places the shape in the frame of `target`, which is convex or a mesh.
    ConvexSweep(const ShapeData& shape, const DFrame& start, DVec3 direction, const ShapeData& target);

    /// An overlap less deep than this is only a touch.
    [[nodiscard]] double graze() const { return graze_; }

    [[nodiscard]] std::optional<Impact> against(const ShapeData& convex, double limit) const;
    [[nodiscard]] std::optional<Impact> against(const MeshTriangle& triangle, double limit);

    /// Whether the path of the shape's centre passes through the triangle.
    [[nodiscard]] bool heads_for(const MeshTriangle& triangle) const;

private:
    /// Whether the shape slides along a face of the polytope, without ever going deeper than a graze.
    [[nodiscard]] bool skims(const Polytope& polytope, double limit) const;

    /// Whether it passes over an edge of the triangle in the same way.
    [[nodiscard]] bool skims(const std::array<DVec3, 3>& corners) const;

    /// The impact, in the common case that the shape's leading corner lands inside one face. Else there may still be
    /// one.
    [[nodiscard]] std::optional<Impact> land_on_face(const Polytope& polytope) const;

    template <class GapAt>
    std::optional<Impact> advance(GapAt gap_at, double radii, double from, double limit) const;

    /// The farthest point of the shape at its start, less any radius.
    [[nodiscard]] DVec3 support(DVec3 direction) const;

    /// The least `dot(normal, point)` over the shape at its start.
    [[nodiscard]] double lowest(DVec3 normal) const { return dot(normal, support(-normal)) - round_.radius; }

    const ShapeData& shape_;
    DFrame start_;
    DVec3 direction_;
    Round round_;
    double precision_;
    double graze_;

    /// The normal of the last impact on a triangle, and `lowest` along it.
    DVec3 last_normal_;
    double last_lowest_ = 0;
};

}  // namespace physcore::collision
