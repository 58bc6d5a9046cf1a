#pragma once

#include "formats/settings/settings.h"
#include "pipelines/kinds/character/cook/anatomy.h"

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace pipelines::character {

enum class BodyPart : std::uint8_t {
    kPelvis,
    kSpine,
    kNeck,
    kHead,
    kUpperArm,
    kForearm,
    kHand,
    kThigh,
    kShin,
    kFoot,
    /// A creature's, or a humanoid's tail or wing.
    kTrunk,
    kLimb,
};

[[nodiscard]] std::string_view part_word(BodyPart part);

/// What the source's own collision says of one bone's body.
struct HandmadeBody {
    int bone = 0;
    physcore::Shape shape;

    /// Of the shape, in the bind pose.
    physcore::Transform bind;
    std::optional<double> mass_kg;
};

struct HandmadeRagdoll {
    std::vector<HandmadeBody> bodies;

    /// Whether they are a whole ragdoll, so that no other bone is to have a body.
    bool is_whole = false;
    std::vector<formats::Finding> findings;
};

/// Gives each shape to the bone that it is named for, or hangs from, or else whose skin it covers.
[[nodiscard]] HandmadeRagdoll find_handmade_bodies(const formats::Scene& scene, const Rig& rig, const Anatomy& anatomy,
                                                   std::span<const ConvexShape> shapes);

struct PlannedBody {
    int bone = 0;
    BodyPart part = BodyPart::kLimb;

    /// Of a humanoid's limb: 1 on its left, and -1 on its right.
    int side = 0;

    /// From the bone toward the next joint, or toward the middle of its skin.
    DVec3 direction;

    int parent = -1;
    std::vector<int> children;
    std::vector<DVec3> skin;

    /// All that the settings say of it, and the bones whose bodies they have it pass through.
    formats::BoneRule rule;
    std::vector<int> ignored;
    std::optional<HandmadeBody> handmade;
};

/// A humanoid's axes in its bind pose.
struct Bearing {
    DVec3 left;
    DVec3 up;
    DVec3 forward;
};

struct Humanoid {
    Bearing bearing;

    /// With their bones, parts and sides, the pelvis first.
    std::vector<PlannedBody> bodies;
};

/// By structure and symmetry: two legs, and two arms at the far end of a spine that carries on from them.
[[nodiscard]] std::optional<Humanoid> find_humanoid(const Rig& rig, const Anatomy& anatomy,
                                                    const formats::Settings& settings);

/// Gives a stand-in skin to the bones of limbs whose own was hidden or deleted, as it is under a long dress.
void flesh_out_hidden_limbs(Rig& rig, const formats::Settings& settings);

/// What becomes of a bone that is no part of a trunk or a limb.
enum class Branch : std::uint8_t {
    kFolded,     ///< Its skin is part of the body above it.
    kAppendage,  ///< A tail or a wing, which may have bodies.
    kDrape,      ///< Hair, clothing or a feeler. It has no body, and no shape covers it.
};

/// For each bone of a humanoid.
[[nodiscard]] std::vector<Branch> classify_branches(const Rig& rig, const Anatomy& anatomy, const Humanoid& person);

/// Whether a branch is a sheet that hangs, or one strand of a wider one.
[[nodiscard]] bool is_hanging_sheet(const Rig& rig, const Anatomy& anatomy, int top, DVec3 up);

struct Creature {
    /// The bones of its bodies, the top one first.
    std::vector<int> bones;

    /// For each bone.
    std::vector<Branch> branches;
};

/// Finds the trunk, the limbs, the neck and the tail of what is no humanoid, and gives them as few bodies as will do.
/// `most` is set when the user has a budget.
[[nodiscard]] Creature plan_creature(const Rig& rig, const Anatomy& anatomy, std::optional<std::size_t> most);

struct Plan {
    std::optional<Bearing> bearing;

    /// Each after its parent.
    std::vector<PlannedBody> bodies;

    /// For each bone, the body that its skin should move with, or -1.
    std::vector<int> owners;
};

/// Chooses the bodies. Fails when the settings name no bone, or ask for what the rig cannot give.
[[nodiscard]] physcore::Result<Plan> plan_bodies(const Rig& rig, const Anatomy& anatomy,
                                                 const HandmadeRagdoll& handmade, const formats::Settings& settings);

/// Adds to `chosen` the bones that best split what is left into bodies, up to `most` in all. Only bones that are
/// `allowed` are tried.
void split_into_bodies(const Rig& rig, const Anatomy& anatomy, const std::vector<char>& allowed, std::size_t most,
                       std::vector<int>& chosen);

// From a plan to a ragdoll. Each step adds its part to the definition.

/// Skin this near to a shape, as a share of the character's size, is covered by it.
inline constexpr double kCoverReach = 0.02;

/// Makes the bodies, each with its shape and bind pose. Settings give positions from `pivot`, in the model's frame.
[[nodiscard]] physcore::Result<> fit_shapes(const Rig& rig, const Plan& plan, bool round_only, DVec3 pivot,
                                            physcore::RagdollDef& def);

/// Returns the volume.
[[nodiscard]] physcore::Result<double> share_mass(const Rig& rig, const Plan& plan, const formats::Settings& settings,
                                                  physcore::RagdollDef& def);

[[nodiscard]] physcore::Result<> set_joints(const Rig& rig, const Plan& plan, const formats::Settings& settings,
                                            physcore::RagdollDef& def);

/// From a body's shape in the bind pose; negative inside. Near a hull's edges it is less than the true distance.
[[nodiscard]] double distance_outside(const physcore::RagdollBody& body, DVec3 point);

}  // namespace pipelines::character
