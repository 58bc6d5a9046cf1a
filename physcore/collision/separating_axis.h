#pragma once

#include "physcore/collision/frame.h"
#include "physcore/collision/gjk.h"
#include "physcore/shapes/polytope.h"

namespace physcore::collision {

/// Two polytopes. A should be the smaller: the work is done in its frame, where it is exact.
struct PolytopePair {
    const Polytope& a;
    const Polytope& b;
    Frame b_in_a;

    [[nodiscard]] float size() const { return std::min(a.radius, b.radius); }

    /// Separations closer than this count as equal, so that rounding cannot flip the choice of feature.
    [[nodiscard]] float tolerance() const {
        return std::min(5e-4f * size(), 5e-4f) + 5e-7f * (a.radius + b.radius + max_component(abs(b_in_a.position)));
    }

    /// The gap along a unit `normal` from A to B.
    [[nodiscard]] float separation_along(Vec3 normal) const {
        return dot(b_in_a.position, normal) - b.reach(b_in_a.unturn(-normal)) - a.reach(normal);
    }
};

struct FaceAxis {
    int face = 0;
    float separation = 0;
};

/// A direction that parts two shapes, in A's frame.
struct Axis {
    Vec3 normal;
    float separation = 0;

    /// Where A comes closest to B, or deepest into it.
    Vec3 on_a;
};

/// The face of `owner` that `other` lies farthest outside, or the first found that is beyond `enough`.
FaceAxis best_face(const Polytope& owner, const Polytope& other, const Frame& other_in_owner, float enough);

/// For polytopes that overlap: the best axis across an edge of each, if it beats `to_beat`; else one with that
/// separation and no normal. The faces are those from `best_face`.
Axis best_edges(const PolytopePair& pair, int face_a, int face_b, float to_beat);

/// The exact gap, by GJK.
Gap polytope_gap(const PolytopePair& pair, Vec3 guess, float enough);

/// The fifteen axes of two boxes. Stops early, with the rest unset, at a face that is beyond `enough`.
struct BoxAxes {
    FaceAxis of_a;
    FaceAxis of_b;
    float edge_separation = 0;
};
BoxAxes box_axes(Vec3 half_a, Vec3 half_b, const Frame& b_in_a, float enough);

}  // namespace physcore::collision
