#pragma once

#include "physcore/collision/gjk.h"
#include "physcore/collision/patch.h"
#include "physcore/shapes/shape_data.h"

namespace physcore::collision {

/// A capsule, or with no half axis a sphere, in the frame of the shape that it meets.
struct Round {
    DVec3 center;
    DVec3 half_axis;
    double radius = 0;

    [[nodiscard]] DVec3 from() const { return center - half_axis; }
    [[nodiscard]] DVec3 to() const { return center + half_axis; }
    [[nodiscard]] bool is_sphere() const { return half_axis == DVec3{}; }
};

/// The gap between two points; a distance below `noise` has no direction, and counts as none.
inline Gap gap_between(const PointPair<double>& closest, double noise) {
    const double size = std::sqrt(closest.distance_squared());
    return size > noise ? Gap{closest, (closest.b - closest.a) * (1 / size), size} : Gap{closest};
}

// In each patch the round shape is A. Points are about its centre, but along B's axes.

/// The one closest or deepest point.
Patch closest_patch(const Round& round, const Polytope& polytope, float margin);
Patch closest_patch(const Round& round, const ShapeData& convex, float margin);

/// That point, or for a capsule that lies on a face or along an edge or another capsule, the ends of that stretch.
Patch round_patch(const Round& round, const Polytope& polytope, float margin);
Patch round_patch(const Round& round, const Capsule& other, float margin);

/// The same for a box or a hull. `features` are tried first, and then renewed.
Patch round_patch(const Round& round, const ShapeData& convex, float margin, Features& features);

/// The part of the round shape that is over a face, however deep.
Patch round_face_patch(const Round& round, const Polytope& polytope, int face, float margin);

}  // namespace physcore::collision
