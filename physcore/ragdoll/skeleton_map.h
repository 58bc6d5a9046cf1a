#pragma once

#include "physcore/ragdoll/ragdoll_def.h"

#include <span>
#include <vector>

// The maps between a skeleton and its ragdoll. The definition must pass `check_ragdoll`. Each fails when a pose has the
// wrong number of transforms, or one that is not finite or whose rotation is not of unit length.

namespace physcore {

/// The bones in the bind pose.
[[nodiscard]] std::vector<Transform> bind_pose(const RagdollDef& def);

/// Each body follows its bone, through the offset between their bind poses. At the start of a chain it then turns, so
/// that it points to where the chain ends.
Result<> bones_to_bodies(const RagdollDef& def, std::span<const Transform> bones, std::span<Transform> bodies);

/// The way back. Bones without a body, in chains or not, keep their place in their parent, so nothing stretches: the
/// place that they have in the pose `keep`, or without one in the bind pose. `keep` must not be `bones` itself.
Result<> bodies_to_bones(const RagdollDef& def, std::span<const Transform> bodies, std::span<Transform> bones,
                         std::span<const Transform> keep = {});

}  // namespace physcore
