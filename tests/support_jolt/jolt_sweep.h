#pragma once

#include "physcore/math/transform.h"
#include "tests/support_jolt/jolt.h"

#include <Jolt/Physics/Collision/CollisionCollectorImpl.h>
#include <Jolt/Physics/Collision/CollisionDispatch.h>
#include <Jolt/Physics/Collision/ShapeCast.h>

#include <optional>

namespace tests {

/// How far `shape` travels before Jolt finds it touching `target`, which stands at the origin.
inline std::optional<float> jolt_sweep(const JPH::Shape& shape, const physcore::Transform& pose,
                                       physcore::Vec3 direction, float max_distance, const JPH::Shape& target,
                                       const JPH::ShapeCastSettings& settings) {
    // Jolt works about each shape's centre of mass.
    const JPH::Mat44 start =
        JPH::Mat44::sRotationTranslation(to_jolt(pose.rotation), to_jolt(pose.position) - target.GetCenterOfMass());
    const auto cast =
        JPH::ShapeCast::sFromWorldTransform(&shape, JPH::Vec3::sOne(), start, to_jolt(direction * max_distance));
    JPH::ClosestHitCollisionCollector<JPH::CastShapeCollector> closest;
    JPH::CollisionDispatch::sCastShapeVsShapeLocalSpace(cast, settings, &target, JPH::Vec3::sOne(), {},
                                                        JPH::Mat44::sIdentity(), {}, {}, closest);
    if (!closest.HadHit()) return {};
    return closest.mHit.mFraction * max_distance;
}

}  // namespace tests
