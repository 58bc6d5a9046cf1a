#include "formats/cooked/ragdoll.h"

namespace formats {

physcore::DTransform without_scale(const physcore::DMat3& linear, physcore::DVec3 translation) {
    const physcore::DVec3 y = normalize(linear.y, {0, 1, 0});
    const physcore::DVec3 x = normalize(cross(y, linear.z), perpendicular(y));
    return {translation, to_quaternion(physcore::DMat3{x, y, cross(x, y)})};
}

std::vector<physcore::Transform> saved_pose(const CookedRagdoll& ragdoll) {
    std::vector<physcore::Transform> pose;
    pose.reserve(ragdoll.bones.size());
    for (const CookedBone& bone : ragdoll.bones) pose.push_back(bone.saved);
    return pose;
}

}  // namespace formats
