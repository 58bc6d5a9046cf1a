#pragma once

#include "formats/cooked/asset.h"
#include "physcore/ragdoll/ragdoll_def.h"

#include <cstdint>
#include <vector>

namespace formats {

/// What ties one of a ragdoll's bones to the source.
struct CookedBone {
    /// The imported node.
    std::uint32_t node = 0;

    /// The bone as the source was saved, which need not be its bind pose.
    physcore::Transform saved;

    /// The scale and shear that were baked out: the source's bone is `bind` times this.
    physcore::Mat3 stretch = physcore::Mat3::identity();
};

/// A character's ragdoll. Its model frame lies at `CookedAsset::origin`.
struct CookedRagdoll {
    /// For `physcore::Ragdoll::create`.
    physcore::RagdollDef def;

    /// One for each of the definition's bones.
    std::vector<CookedBone> bones;

    /// One for each body, in `CookedAsset::materials`.
    std::vector<std::uint32_t> materials;

    /// Whether its limits are a person's.
    bool humanoid = false;
};

/// Bakes the scale out of a bone's matrix, as the cook does: Y keeps its direction, Z is made square to it, and a
/// mirror goes into X.
[[nodiscard]] physcore::DTransform without_scale(const physcore::DMat3& linear, physcore::DVec3 translation);

/// The bones as the source was saved.
[[nodiscard]] std::vector<physcore::Transform> saved_pose(const CookedRagdoll& ragdoll);

}  // namespace formats
