#pragma once

#include "physcore/ragdoll/ragdoll_def.h"
#include "physcore/world.h"

#include <cstdint>
#include <span>
#include <vector>

namespace physcore {

/// A character as its animation has it.
struct AnimatedPose {
    /// Of the model's frame, in the world.
    DTransform placement;

    /// In the model's frame. Empty means the bind pose.
    std::span<const Transform> bones;
};

/// How hard the joints pull toward an animated pose.
struct RagdollMotors {
    /// Each joint's greatest torque, in multiples of what holds its limb out level against Earth's gravity. Above 0.
    float strength = 4;

    /// Of the spring that a free limb would follow.
    float hertz = 8;
    float damping_ratio = 1;

    /// Whether the first body follows the animation exactly. If not, the character moves its limbs, but falls.
    bool pin_root = true;
};

/// One ragdoll in a world, which every call must be given. It starts limp, and can change its mode at any tick.
/// A call fails when the pose is unsound or one of the bodies has been removed.
class Ragdoll {
public:
    /// Every body gets `filter` and `user_data`. Neighbours and the ignored pairs pass through each other regardless.
    [[nodiscard]] static Result<Ragdoll> create(World& world, RagdollDef def, const AnimatedPose& pose = {},
                                                FilterWord filter = 0, std::uint64_t user_data = 0);

    /// Takes the bodies and joints out of the world.
    Result<> remove(World& world);

    /// Before each tick: the bodies reach the pose in that tick, push what is in their way, and yield to nothing.
    Result<> drive_kinematic(World& world, const AnimatedPose& target);

    /// Before each tick: motors pull the joints toward the pose, within their limits, and the limbs yield to blows.
    Result<> drive_motors(World& world, const AnimatedPose& target, const RagdollMotors& motors = {});

    /// Goes limp at `current`. Each body takes the velocity that brought it from `previous`, `seconds` earlier.
    /// Nothing jumps: joints are seated where the pose has them, and a limit that the pose breaks widens to hold it.
    Result<> hand_over(World& world, const AnimatedPose& previous, const AnimatedPose& current, float seconds);

    /// Goes limp in the same way, with the places and velocities that the bodies have.
    Result<> go_limp(World& world);

    /// The skeleton as the bodies have it, in a model frame that lies at `placement`. Bones without a body stay as the
    /// animation last had them. `fraction` is that of `World::interpolated_pose`.
    Result<> read_pose(const World& world, const DTransform& placement, std::span<Transform> bones,
                       float fraction = 1) const;

    /// With the joints as they are now seated.
    [[nodiscard]] const RagdollDef& def() const { return def_; }

    /// In the order of the definition's bodies. The first body's joint names nothing.
    [[nodiscard]] std::span<const BodyId> bodies() const { return bodies_; }
    [[nodiscard]] std::span<const JointId> joints() const { return joints_; }

private:
    enum class Mode : std::uint8_t { kLimp, kKinematic, kMotors, kPinnedMotors };

    Ragdoll() = default;

    [[nodiscard]] Result<std::vector<DTransform>> body_poses(const AnimatedPose& pose) const;
    [[nodiscard]] Result<std::vector<DTransform>> present_poses(const World& world) const;
    void remember(const AnimatedPose& pose);
    Result<> set_mode(World& world, Mode mode);
    Result<> seat_joints(World& world, std::span<const DTransform> poses);

    RagdollDef def_;

    /// The bodies as they were given, from which each seating starts.
    std::vector<RagdollBody> cooked_;
    std::vector<BodyId> bodies_;
    std::vector<JointId> joints_;
    std::vector<Transform> last_animated_;
    Mode mode_ = Mode::kLimp;
};

}  // namespace physcore
