#pragma once

#include "formats/cooked/cloth.h"
#include "formats/cooked/ragdoll.h"
#include "formats/import/pose.h"

#include <vector>

namespace pipelines::cloth {

/// No more of a clip than this is looked at. Seconds.
inline constexpr double kLongestClip = 6;

/// The poses of a cloth's bones at a moment of a clip, from `origin` in the scene, which must have their nodes.
[[nodiscard]] inline std::vector<physcore::Transform> pose_in_clip(const formats::CookedCloth& cloth,
                                                                   physcore::DVec3 origin, const formats::Scene& scene,
                                                                   const formats::SceneClip& clip, double seconds) {
    const formats::ScenePose pose = sample_clip(scene, clip, seconds);
    std::vector<physcore::Transform> bones;
    bones.reserve(cloth.bones.size());
    for (const formats::ClothBone& bone : cloth.bones) {
        const formats::Affine& world = pose[bone.node];
        bones.push_back(to_float(formats::without_scale(world.linear, world.translation - origin)));
    }
    return bones;
}

}  // namespace pipelines::cloth
