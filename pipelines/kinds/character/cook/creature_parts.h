#pragma once

#include "pipelines/kinds/character/cook/anatomy.h"

#include <array>
#include <vector>

namespace pipelines::character {

/// A neck with its head, a tail, or any other row of bones that has no twin. It ends at the bone of its last body.
using Run = std::vector<int>;

/// What a creature is made of.
struct CreatureParts {
    /// For each bone: whether it is on the way from the top to a limb.
    std::vector<char> in_trunk;

    /// The bones of each two legs, wings or fins, from the hip or the shoulder on. The largest come first.
    std::vector<std::array<std::vector<int>, 2>> limbs;

    /// The largest come first. In a creature without limbs, the first starts at the top bone.
    std::vector<Run> runs;

    /// The first bones of feelers, hair and cloth.
    std::vector<int> drapes;
};

/// By its plane of symmetry. Only the choice of what is a drape takes +Y for up.
[[nodiscard]] CreatureParts find_creature_parts(const Rig& rig, const Anatomy& anatomy);

}  // namespace pipelines::character
