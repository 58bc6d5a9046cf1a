#pragma once

#include "pipelines/kinds/character/cook/rig.h"

#include <array>
#include <vector>

namespace pipelines::character {

struct AnatomyBone {
    /// False for a bone that moves no skin and leads to none, such as an IK target; and for another character's.
    bool present = false;
    int parent = -1;
    std::vector<int> children;

    /// The samples that it moves most.
    std::vector<DVec3> skin;

    // Of it and all below it.

    /// Of the character's samples.
    double share = 0;
    DVec3 centroid;

    /// Its skin's thickness over its width, bone by bone: 0 for a sheet, and 1 for a round limb.
    double roundness = 1;

    /// The longest way from it, along bones, to the skin; the child that this goes through, or -1; and where it ends.
    double reach = 0;
    int main_child = -1;
    DVec3 tip;

    /// As cloth, cards of hair, fins and wings are.
    [[nodiscard]] bool is_flat() const { return roundness < 0.33; }
};

/// The bones as the skin joins them. That is the rig's own tree, except where a bone hangs from something far from it,
/// as IK feet and the limbs of a flattened rig do.
struct Anatomy {
    /// Indexed as the rig's are.
    std::vector<AnatomyBone> bones;

    /// Those present, each after its parent.
    std::vector<int> order;

    [[nodiscard]] const AnatomyBone& operator[](int bone) const { return bones[bone]; }
    [[nodiscard]] bool is_within(int bone, int top) const;
    [[nodiscard]] int common_ancestor(int a, int b) const;

    /// The bone, its main child, and so on.
    [[nodiscard]] std::vector<int> main_path(int bone) const;
    [[nodiscard]] std::vector<DVec3> skin_within(int top) const;
};

/// Where a row of bones runs backward, toward the body, this moves the rig's pivots to the bones' inner ends.
[[nodiscard]] Anatomy find_anatomy(Rig& rig);

/// Whether a branch is one strand of a sheet, which its skin joins to other strands on both sides, as in a skirt.
[[nodiscard]] bool is_strand(const Rig& rig, const Anatomy& anatomy, int top);

/// The main path of a limb, as far as the bone from which its fingers or toes spread.
[[nodiscard]] std::vector<int> limb_path(const Anatomy& anatomy, int root);

/// From a point to the nearest of about one in `stride` of some points. Infinite when there are none.
[[nodiscard]] double distance_to(DVec3 point, const std::vector<DVec3>& points, std::size_t stride = 1);

/// Two branches of one bone that are alike in length and skin.
struct LimbPair {
    int hub = 0;
    std::array<int, 2> roots{};

    /// From the hub to a tip, along the bones.
    double length = 0;

    /// 1 for perfect twins.
    double likeness = 0;
};

/// Those long enough to be arms or legs. One branch may be in several.
[[nodiscard]] std::vector<LimbPair> find_limb_pairs(const Rig& rig, const Anatomy& anatomy);

/// The bones at the hip, knee and ankle, or at the shoulder, elbow and wrist.
struct LimbJoints {
    int upper = 0;

    /// The same as `upper` in a limb of one piece.
    int lower = 0;

    /// -1 when the rig has no hand or foot.
    int end = -1;

    /// The ankle or wrist, or else the tip.
    DVec3 end_point;
};

/// Picks them by proportion from among collar, twist and finger bones.
[[nodiscard]] std::array<LimbJoints, 2> find_limb_joints(const Rig& rig, const Anatomy& anatomy, const LimbPair& pair,
                                                         bool legs);

}  // namespace pipelines::character
