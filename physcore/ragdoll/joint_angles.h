#pragma once

#include "physcore/ragdoll/ragdoll_def.h"

namespace physcore {

/// How far a hinge's child has turned about X, and how far it leans out of the YZ plane. Its roll about its own length
/// counts for neither. Radians.
struct HingeAngles {
    double angle = 0;
    double lean = 0;
};

/// `relative` is the child's frame in the parent's. The angle is given as near as can be to the middle of the limit.
[[nodiscard]] HingeAngles hinge_angles(const HingeJoint& hinge, DQuat relative);

/// A twist, as near as can be to the middle of the limit, and a swing as its parts about Y and Z. Radians.
struct BallAngles {
    double twist = 0;
    double swing_y = 0;
    double swing_z = 0;

    /// The swing over the cone's limit in the same direction: at most 1 inside the cone.
    double cone_share = 0;
};

[[nodiscard]] BallAngles ball_angles(const SwingTwistJoint& ball, DQuat relative);

/// The child's frame in the parent's.
[[nodiscard]] DTransform relative_frame(const RagdollBody& body, const DTransform& parent_pose, const DTransform& pose);

/// Widens the limits to hold the child's frame at this rotation in the parent's.
void widen_limits(RagdollJoint& joint, DQuat relative);

/// Changes the joint so that these two poses satisfy it exactly.
void seat_joint(RagdollBody& body, const DTransform& parent_pose, const DTransform& pose);

[[nodiscard]] JointKind to_kind(const RagdollJoint& joint);

/// What a joint carries: its body and all below it, as if each were held out level.
struct LimbLoad {
    /// Against Earth's gravity. N m.
    double torque = 0;

    /// About the joint. kg m^2.
    double inertia = 0;
};

/// One for each body; the first is zero.
[[nodiscard]] std::vector<LimbLoad> limb_loads(const RagdollDef& def);

/// A body's moment of inertia about a point of its own frame, for the mean axis across the lever. kg m^2.
[[nodiscard]] double inertia_about(const MassProperties& mass, Vec3 point);

}  // namespace physcore
