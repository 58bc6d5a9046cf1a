#pragma once

#include "pipelines/geometry/decomposition/solid_field.h"

namespace pipelines::game {

using decomposition::Patch;

/// The art, simplified, and turned about Y into a frame of its own, so that it is judged alike however it was saved.
/// All of the game fit works in that frame.
struct Sketch {
    explicit Sketch(const Solid& solid);

    /// From that frame to the art's. Its X is the longest side of the tightest upright box.
    physcore::DMat3 turn;

    /// Every vertex of the solid, and their hull.
    std::vector<DVec3> points;
    Polytope hull;

    /// The diagonal of that box, which all lengths are shares of. Metres.
    double size = 0;

    /// If it is, there is no air in its hull to look for.
    bool is_convex = false;

    /// Its tags are all 0.
    Mesh mesh;
    TriangleTree tree;

    [[nodiscard]] double floor() const { return hull.bounds.low.y; }

    /// `Polytope::wrap`, with a trace that suits the art.
    [[nodiscard]] Polytope wrap(std::span<const DVec3> cloud) const;

    /// `mesh`, made coarser if it is still too dense to cut many times. Wires remain, as triangles without area.
    [[nodiscard]] Patch coarse() const;

private:
    mutable physcore::ConvexHullBuilder builder_;
};

/// The hull's nearest point, where a point that lies on it but for rounding is its own answer. `closest_point` may take
/// such a point for outside a distant triangle in the same plane.
[[nodiscard]] SurfacePoint nearest_on(const Polytope& hull, DVec3 point);

}  // namespace pipelines::game
