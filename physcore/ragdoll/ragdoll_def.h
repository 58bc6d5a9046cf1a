#pragma once

#include "physcore/joints.h"
#include "physcore/math/transform.h"
#include "physcore/result.h"
#include "physcore/shapes/mass_properties.h"
#include "physcore/shapes/shape.h"
#include "physcore/shapes/surface_material.h"

#include <array>
#include <cstdint>
#include <string>
#include <variant>
#include <vector>

// A pose is one transform for each bone, or for each body, in the model's frame: metres, and no scale.

namespace physcore {

inline constexpr int kMaxRagdollBodies = 256;
inline constexpr int kMaxRagdollBones = 4096;

/// Of the animation's skeleton.
struct RagdollBone {
    std::string name;

    /// An earlier bone, or -1.
    int parent = -1;

    /// In the model's frame.
    Transform bind;

    /// The body that the bone is mapped to one to one, or -1 if it follows its parent. Beside each body's own bone,
    /// this is set for a bone whose parent would take it elsewhere, such as a foot that hangs from the rig's root.
    int body = -1;
};

/// A hinge's child lies along its frame's Y axis, and a swing-twist joint's along X.
using RagdollJoint = std::variant<FixedJoint, HingeJoint, SwingTwistJoint>;

struct RagdollBody {
    /// The bone that leads it, and gives it its name.
    int bone = 0;

    /// An earlier body; -1 for the first only.
    int parent = -1;

    /// In the model's frame.
    Transform bind;

    /// A sphere, capsule, box or hull.
    Shape shape;
    MassProperties mass;
    SurfaceMaterial material;

    /// To the parent, with the joint's frame in each of the two bodies.
    RagdollJoint joint;
    Transform frame_in_parent;
    Transform frame;
};

/// Bones between the bones of a body and of its child.
struct RagdollChain {
    /// From the parent's bone to the child's, both included; each is the parent of the next.
    std::vector<int> bones;

    /// Whether the start turns to aim at the end. A body with several children cannot aim at all, so it aims at none.
    bool aims = false;
};

/// A tree of bodies, and its map to a skeleton. Any number of `Ragdoll`s can be made from one.
struct RagdollDef {
    std::vector<RagdollBone> bones;
    std::vector<RagdollBody> bodies;
    std::vector<RagdollChain> chains;

    /// Bodies that pass through each other, beside each parent and child.
    std::vector<std::array<int, 2>> ignored_pairs;

    /// Linear and angular, as in `BodyDef`. 1/s.
    float drag = 0;
};

/// Checks a definition from outside, such as a file: every index, and that every number is one a `World` takes.
[[nodiscard]] Result<> check_ragdoll(const RagdollDef& def);

/// How a joint stands against its limits. Radians.
struct JointReading {
    /// A hinge's angle, or a swing-twist joint's twist.
    float angle = 0;

    /// How far that angle is outside its range; negative when below it.
    float past_range = 0;

    /// How far the child points outside its cone, or out of a hinge's plane.
    float past_swing = 0;

    /// Between the two frames' origins. Metres.
    float gap = 0;
};

/// Of the joint between `body` and its parent, with the two at these poses.
[[nodiscard]] JointReading read_joint(const RagdollBody& body, const Transform& parent_pose, const Transform& pose);

}  // namespace physcore
