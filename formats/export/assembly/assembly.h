#pragma once

#include "formats/cooked/asset.h"
#include "formats/import/scene.h"
#include "physcore/joints.h"
#include "physcore/ragdoll/ragdoll_def.h"

#include <array>
#include <limits>
#include <optional>
#include <string>
#include <vector>

// Several bodies and their joints, in the terms that all targets share. A kind of asset that is more than one body
// describes itself so, and is listed in kinds.cpp; every target then writes it. Metres, kilograms, radians.

namespace formats::exporting {

inline constexpr double kUnbounded = std::numeric_limits<double>::infinity();

/// In `AssemblyBody::mesh`: the faces that get `Assembly::new_material`.
inline constexpr int kNewMaterial = -2;

struct AssemblyBody {
    /// Any text. Each target makes it legal and unique.
    std::string name;

    /// In the asset's frame (not from `CookedAsset::origin`), with the asset in its saved pose.
    physcore::DTransform pose;
    physcore::Motion motion = physcore::Motion::kDynamic;

    /// In the body's own frame. The shapes' materials are the asset's. Every dynamic body has a mass.
    std::vector<CookedShape> shapes;
    std::optional<CookedMass> mass;

    /// Unset, it is the asset's.
    std::optional<CookedFilter> filter;

    /// The imported nodes, meshes or bones, that move with it, each with all below it that no other body claims.
    std::vector<std::uint32_t> art_nodes;

    /// New art, in the body's frame, with the source's material indices or `kNewMaterial`. None if it has no triangles.
    SceneMesh mesh;
};

/// Pushes with `stiffness (target - position) + damping (speed - velocity)`, in N or N m, up to `max_force`.
struct Drive {
    double stiffness = 0;
    double damping = 0;
    double target = 0;
    double speed = 0;
    double max_force = kUnbounded;
};

/// How far B's frame may move along, or turn about, one axis of A's. The default is locked.
struct Freedom {
    /// Both are `kUnbounded`, with their signs, or neither is.
    double low = 0;
    double high = 0;
    std::optional<Drive> drive;

    /// The force or torque that resists the motion.
    double friction = 0;

    [[nodiscard]] bool is_locked() const { return low == 0 && high == 0; }
    [[nodiscard]] bool is_free() const { return high == kUnbounded; }
};

inline constexpr Freedom kFree{-kUnbounded, kUnbounded};

/// Fixed, unless it is given freedoms. A hinge has `angular[0]`. A wheel that is sprung, steered and spins has
/// `linear[1]`, `angular[1]` and `angular[0]`: the slides come first, then the turns about Z, Y and X.
struct AssemblyJoint {
    std::string name;

    /// In `Assembly::bodies`. A is the parent, or -1 for the world.
    int body_a = -1;
    int body_b = 0;

    /// In the asset's frame: B's frame as the bodies stand.
    physcore::DTransform frame;

    /// How A's frame is turned in the asset's, if the bodies do not stand at the joint's zero angles. It has the same
    /// origin.
    std::optional<physcore::DQuat> rotation_a;

    std::array<Freedom, 3> linear;
    std::array<Freedom, 3> angular;

    /// Whether the turns about Y and Z are bounded together, as an elliptical cone about X.
    bool cone = false;

    /// N, and N m.
    double break_force = kUnbounded;
    double break_torque = kUnbounded;

    /// Whether the two bodies still collide.
    bool collide = false;
};

/// Sets the freedoms to those of a point, hinge, swing-twist or fixed joint. `inertia` is what a motor turns, in kg
/// m^2, which makes a stiffness of its frequency.
void set_freedoms(AssemblyJoint& joint, const physcore::JointKind& kind, double inertia = 1);

/// The angles about X, Y and Z that make up a rotation, in the order of a joint's turns.
[[nodiscard]] physcore::DVec3 turns_of(physcore::DQuat rotation);

struct Assembly {
    /// At least one. Targets that need a tree root it at the first.
    std::vector<AssemblyBody> bodies;
    std::vector<AssemblyJoint> joints;

    /// Pairs of bodies that pass through each other though no joint joins them.
    std::vector<std::array<int, 2>> ignored_pairs;

    /// The body that carries the art which none claims, such as a chassis; or -1.
    int art_body = -1;

    /// Whether the bodies' meshes take the place of the source's.
    bool replaces_art = false;

    /// The source's material of this name, or else a plain one.
    std::string new_material;

    /// JSON text of an object, or empty. The targets that write a GLB put its keys in the root node's extras.
    std::string extras;

    /// What no assembly can hold, such as a gearbox. A sentence each, which every target repeats.
    std::vector<std::string> losses;
};

/// Each leaf a body, and each bond a joint that breaks. The pieces stand for the intact object too, unless the target
/// keeps the source's art to draw until the first break.
[[nodiscard]] Assembly destructible_assembly(const CookedAsset& asset, bool keeps_intact_art = false);
[[nodiscard]] Assembly vehicle_assembly(const CookedAsset& asset);

/// What each body of a ragdoll should ask of a solver that lets it, as PhysX does. At its default of 4, joints open
/// twice as far.
inline constexpr int kRagdollSolverIterations = 32;

/// In the saved pose, with the joints seated on it. The asset must have a ragdoll.
[[nodiscard]] Assembly ragdoll_assembly(const CookedAsset& asset);

/// In the body's frame.
[[nodiscard]] CookedMass ragdoll_body_mass(const physcore::RagdollBody& body);

/// Absent for an asset that is one body.
[[nodiscard]] std::optional<Assembly> assembly_of(const CookedAsset& asset);

}  // namespace formats::exporting
