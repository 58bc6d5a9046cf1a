#include "formats/cooked/cloth.h"

#include <algorithm>

namespace formats {

using physcore::Transform;
using physcore::Vec3;

std::vector<Transform> rest_pose(const CookedCloth& cloth, const Transform& placement) {
    std::vector<Transform> pose(cloth.bones.size());
    std::ranges::transform(cloth.bones, pose.begin(), [&](const ClothBone& bone) { return placement * bone.rest; });
    return pose;
}

std::vector<Vec3> cloth_targets(const CookedCloth& cloth, std::span<const Transform> bones) {
    if (bones.size() != cloth.bones.size()) return {};
    std::vector<Transform> motions(bones.size());
    for (std::size_t bone = 0; bone < bones.size(); ++bone)
        motions[bone] = bones[bone] * inverse(cloth.bones[bone].rest);
    std::vector<Vec3> targets = rest_positions(cloth.model);
    for (std::size_t particle = 0; particle < targets.size(); ++particle) {
        const ClothSkin& skin = cloth.skins[particle];
        const Vec3 rest = targets[particle];
        for (std::size_t k = 0; k < skin.bones.size(); ++k) {
            if (skin.weights[k] > 0) targets[particle] += (motions[skin.bones[k]] * rest - rest) * skin.weights[k];
        }
    }
    return targets;
}

std::vector<physcore::ClothCollider> cloth_colliders(const CookedCloth& cloth, std::span<const Transform> bones) {
    std::vector<physcore::ClothCollider> colliders;
    if (bones.size() != cloth.bones.size()) return colliders;
    for (const auto& [bone, collider] : cloth.colliders)
        colliders.push_back({collider.shape, bones[bone] * collider.pose, collider.friction});
    return colliders;
}

std::vector<Vec3> drawn_positions(const ClothMesh& mesh, std::span<const Vec3> particles) {
    std::vector<Vec3> positions(mesh.bindings.size());
    std::ranges::transform(mesh.bindings, positions.begin(),
                           [&](const physcore::ClothBinding& binding) { return bound_position(binding, particles); });
    return positions;
}

std::vector<Vec3> rest_positions(const physcore::ClothModel& model) {
    std::vector<Vec3> positions(model.particles.size());
    std::ranges::transform(model.particles, positions.begin(), &physcore::ClothParticle::position);
    return positions;
}

}  // namespace formats
