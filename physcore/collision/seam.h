#pragma once

#include "physcore/collision/frame.h"
#include "physcore/collision/patch.h"
#include "physcore/shapes/shape_data.h"

namespace physcore::collision {

/// Judges one patch of a convex shape, the mover, by another that is at least as deep, the floor. While the floor holds
/// the mover above its plane, nothing below that plane can be hit, and a patch there is only the ghost of a seam.
/// In both patches the mover is A.
class Seam {
public:
    Seam(const Patch& floor, const ShapeData& mover, float tolerance)
        : floor_(floor), radius_(mover.capsule.radius), tolerance_(tolerance) {}

    /// How far apart two surfaces may be and still count as flush.
    static float tolerance_for(const ShapeData& mover, const ShapeData& ground) {
        return std::min(1e-3f, 0.02f * mover.size()) + 1e-5f * mover.size() + 2e-7f * ground.bounding_radius;
    }

    /// The quick test: whether the patch has another normal, and its deepest points are not above the floor.
    [[nodiscard]] bool may_be_ghost(const Patch& patch) const;

    /// For a patch that may be a ghost, against the polytope `ground`, which `frame` places. If that lies wholly
    /// below the floor, the patch takes the floor's normal or loses its points. If it rises from there like a ramp,
    /// the patch takes the ramp's normal.
    void smooth(Patch& patch, const Polytope& ground, const Frame& frame) const;

private:
    [[nodiscard]] Vec3 floor_point_near(Vec3 point) const;
    [[nodiscard]] bool is_below(Vec3 point, Vec3 on_floor) const;
    [[nodiscard]] Patch turned(const Patch& patch, Vec3 normal) const;

    const Patch& floor_;
    float radius_;
    float tolerance_;
};

}  // namespace physcore::collision
