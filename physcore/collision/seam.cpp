#include "physcore/collision/seam.h"

namespace physcore::collision {
namespace {

/// The floor's normal may be the mover's own, which wobbles a little as it slides. Radians.
constexpr float kWobble = 0.004f;

/// A patch within about 8 degrees of the floor's normal may be bearing weight, so it is turned but never dropped.
constexpr float kBearing = 0.99f;

}  // namespace

Vec3 Seam::floor_point_near(Vec3 point) const {
    const auto apart = [&](const PatchPoint& own) { return length_squared(floor_.on_b(own, radius_) - point); };
    return floor_.on_b(std::ranges::min(floor_.points(), {}, apart), radius_);
}

bool Seam::is_below(Vec3 point, Vec3 on_floor) const {
    const float height = dot(on_floor - point, floor_.normal) - tolerance_;
    return height <= 0 || height * height <= kWobble * kWobble * length_squared(on_floor - point);
}

Patch Seam::turned(const Patch& patch, Vec3 normal) const {
    Patch result = patch;
    result.normal = normal;
    const float cosine = dot(patch.normal, normal);
    for (PatchPoint& point : result.points()) point.separation = (point.separation + radius_) * cosine - radius_;
    return result;
}

bool Seam::may_be_ghost(const Patch& patch) const {
    if (length_squared(patch.normal - floor_.normal) < 1e-10f) return false;
    const float deepest = patch.separation();
    return std::ranges::all_of(patch.points(), [&](const PatchPoint& point) {
        const Vec3 on_ground = patch.on_b(point, radius_);
        return point.separation > deepest + tolerance_ || is_below(on_ground, floor_point_near(on_ground));
    });
}

void Seam::smooth(Patch& patch, const Polytope& ground, const Frame& frame) const {
    const Vec3 touch = patch.on_b(std::ranges::min(patch.points(), {}, &PatchPoint::separation), radius_);
    const Vec3 on_floor = floor_point_near(touch);
    const float cosine = dot(patch.normal, floor_.normal);
    if (std::ranges::all_of(ground.vertices, [&](Vec3 vertex) { return is_below(frame * vertex, on_floor); })) {
        const bool touches = radius_ == 0 && cosine > 0.1f && patch.separation() <= tolerance_;
        patch = cosine > kBearing || touches ? turned(patch, floor_.normal) : Patch{};
        return;
    }

    const Vec3 local_touch = frame.unplace(touch);
    const Vec3 up = frame.unturn(-floor_.normal);
    const Plane* ramp = nullptr;
    float flattest = std::max(cosine + 1e-6f, 0.1f);
    for (const Plane& plane : ground.planes) {
        if (dot(plane.normal, up) <= flattest || dot(plane.normal, local_touch) < plane.offset - tolerance_) continue;
        ramp = &plane;
        flattest = dot(plane.normal, up);
    }
    if (ramp == nullptr) return;
    const Patch on_ramp = turned(patch, frame.rotation * -ramp->normal);
    if (on_ramp.separation() >= floor_.separation() - tolerance_) patch = on_ramp;
}

}  // namespace physcore::collision
