#pragma once

#include "physcore/collision/frame.h"
#include "physcore/collision/gjk.h"
#include "physcore/shapes/polytope.h"

#include <optional>

namespace physcore::collision {

/// Two polytopes. A should be the smaller: the work is done in its frame, where it is exact.
struct PolytopePair {
    const Polytope& a;
    const Polytope& b;
    Frame b_in_a;

    [[nodiscard]] float size() const { return std::min(a.radius, b.radius); }

    /// Separations closer than this count as equal, so that rounding cannot flip the choice of feature.
    [[nodiscard]] float tolerance() const {
        const Vec3 away = abs(b_in_a.position);
        const float offset = std::max(std::max(away.x, away.y), away.z);
        return std::min(5e-4f * size(), 5e-4f) + 5e-7f * (a.radius + b.radius + offset);
    }

    /// The gap along a unit `normal` from A to B.
    [[nodiscard]] PHYSCORE_INLINE float separation_along(Vec3 normal) const {
        return dot(b_in_a.position, normal) - b.reach(b_in_a.unturn(-normal)) - a.reach(normal);
    }
};

inline constexpr int kUnknownVertex = -1;

struct FaceAxis {
    int face = 0;
    float separation = 0;

    /// The other polytope's lowest vertex over the face.
    int vertex = kUnknownVertex;
};

/// A direction that parts two shapes, in A's frame.
struct Axis {
    Vec3 normal;
    float separation = 0;

    /// Where A comes closest to B, or deepest into it.
    Vec3 on_a;
};

/// How far `other` lies outside one face of `owner`.
FaceAxis face_axis(const Polytope& owner, int face, const Polytope& other, const Frame& other_in_owner);

/// The face of `owner` that `other` lies farthest outside, or the first found that is beyond `enough`.
FaceAxis best_face(const Polytope& owner, const Polytope& other, const Frame& other_in_owner, float enough);

struct EdgeAxis {
    Axis axis;
    int edge_a = 0;
    int edge_b = 0;

    /// Whether the closest points lie between the ends of both edges.
    bool crossing = false;

    /// If so, how far either edge can slide across the axis before they stop crossing.
    float room = 0;
};

/// The axis between an edge of each, which ignores the rest of the shapes. Nothing when it has no reliable direction.
std::optional<EdgeAxis> edge_axis(const PolytopePair& pair, int edge_a, int edge_b);

/// For polytopes that overlap: the best axis across an edge of each, if it beats `to_beat`; else one with that
/// separation and no normal. The faces are those from `best_face`.
EdgeAxis best_edges(const PolytopePair& pair, int face_a, int face_b, float to_beat);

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
