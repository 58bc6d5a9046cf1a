#include "physcore/ragdoll/skeleton_map.h"

#include "physcore/dynamics/checks.h"

namespace physcore {
namespace {

Result<> check_count(std::size_t count, std::size_t wanted, const std::string& what) {
    if (count == wanted) return {};
    return fail("the pose has " + std::to_string(count) + " transforms for " + std::to_string(wanted) + " " + what);
}

Result<> check_transforms(std::span<const Transform> pose, std::size_t wanted, const std::string& what) {
    for (const Transform& transform : pose) {
        if (auto sound = dynamics::check_pose("a position of the pose", to_double(transform)); !sound) return sound;
    }
    return check_count(pose.size(), wanted, what);
}

DTransform exact(const Transform& transform) { return dynamics::normalized(to_double(transform)); }

/// Turns `pose` about the point `start`, so that what lay toward `from` lies toward `to`.
DTransform aimed(const DTransform& pose, DVec3 start, DVec3 from, DVec3 to) {
    if (from == start || to == start) return pose;
    const DQuat turn = rotation_between(normalize(from - start), normalize(to - start));
    return {start + rotate(turn, pose.position - start), turn * pose.rotation};
}

}  // namespace

std::vector<Transform> bind_pose(const RagdollDef& def) {
    std::vector<Transform> pose;
    pose.reserve(def.bones.size());
    for (const RagdollBone& bone : def.bones) pose.push_back(bone.bind);
    return pose;
}

Result<> bones_to_bodies(const RagdollDef& def, std::span<const Transform> bones, std::span<Transform> bodies) {
    Result<> sound = dynamics::all_of(
        {check_transforms(bones, def.bones.size(), "bones"), check_count(bodies.size(), def.bodies.size(), "bodies")});
    if (!sound) return sound;
    const auto moved = [&](int bone) { return exact(bones[bone]) * inverse(exact(def.bones[bone].bind)); };
    for (std::size_t body = 0; body < bodies.size(); ++body) {
        bodies[body] = to_float(moved(def.bodies[body].bone) * exact(def.bodies[body].bind));
    }
    for (const RagdollChain& chain : def.chains) {
        if (!chain.aims) continue;
        const int start = chain.bones.front();
        const int end = chain.bones.back();
        Transform& body = bodies[def.bones[start].body];
        body = to_float(aimed(exact(body), to_double(bones[start].position),
                              moved(start) * to_double(def.bones[end].bind.position), to_double(bones[end].position)));
    }
    return {};
}

Result<> bodies_to_bones(const RagdollDef& def, std::span<const Transform> bodies, std::span<Transform> bones,
                         std::span<const Transform> keep) {
    Result<> sound = dynamics::all_of({check_transforms(bodies, def.bodies.size(), "bodies"),
                                       check_count(bones.size(), def.bones.size(), "bones"),
                                       keep.empty() ? Result<>{} : check_transforms(keep, def.bones.size(), "bones")});
    if (!sound) return sound;
    if (keep.data() == bones.data()) return fail("the pose to keep must not be the one that is written");

    const auto kept = [&](int bone) { return exact(keep.empty() ? def.bones[bone].bind : keep[bone]); };
    const auto follow = [&](int bone, int leader) {
        bones[bone] = to_float(exact(bones[leader]) * inverse(kept(leader)) * kept(bone));
    };
    for (std::size_t index = 0; index < bodies.size(); ++index) {
        const RagdollBody& body = def.bodies[index];
        bones[body.bone] =
            to_float(exact(bodies[index]) * inverse(exact(body.bind)) * exact(def.bones[body.bone].bind));
    }
    for (const RagdollChain& chain : def.chains) {
        if (!chain.aims) continue;
        const int start = chain.bones.front();
        const int end = chain.bones.back();
        const DTransform pose = exact(bones[start]);
        bones[start] = to_float(aimed(pose, pose.position, pose * (inverse(kept(start)) * kept(end).position),
                                      to_double(bones[end].position)));
    }
    for (int index = 0; index < std::ssize(bones); ++index) {
        const RagdollBone& bone = def.bones[index];
        if (bone.body >= 0) {
            if (const int leader = def.bodies[bone.body].bone; leader != index) follow(index, leader);
        } else if (bone.parent >= 0) {
            follow(index, bone.parent);
        } else {
            bones[index] = to_float(kept(index));
        }
    }
    return {};
}

}  // namespace physcore
