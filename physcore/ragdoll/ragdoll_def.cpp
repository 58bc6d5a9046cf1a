#include "physcore/ragdoll/ragdoll_def.h"

#include "physcore/dynamics/checks.h"
#include "physcore/ragdoll/joint_angles.h"

#include <algorithm>

namespace physcore {
namespace {

Result<> check_ragdoll_body(const RagdollDef& def, int index) {
    const RagdollBody& body = def.bodies[index];
    if (body.bone < 0 || body.bone >= std::ssize(def.bones) || def.bones[body.bone].body != index) {
        return fail("its bone must be one that is mapped to it");
    }
    if (index == 0 ? body.parent != -1 : body.parent < 0 || body.parent >= index) {
        return fail("its parent must be an earlier body, or -1 for the first");
    }
    if (!body.shape || body.shape.type() > ShapeType::kHull) return fail("its shape must be convex");
    const BodyDef as_body{.shape = body.shape,
                          .pose = to_double(body.bind),
                          .mass = body.mass,
                          .material = body.material,
                          .linear_drag = def.drag};
    return dynamics::all_of({dynamics::complete_body_def(as_body).map([](const BodyDef& /*complete*/) {}),
                             dynamics::check_pose("the joint's frame", to_double(body.frame)),
                             dynamics::check_pose("the joint's frame", to_double(body.frame_in_parent)),
                             dynamics::check_joint_kind(to_kind(body.joint))});
}

Result<> check_ragdoll_bone(const RagdollDef& def, int index) {
    const RagdollBone& bone = def.bones[index];
    if (bone.parent < -1 || bone.parent >= index) return fail("its parent must be an earlier bone, or -1");
    if (bone.body < -1 || bone.body >= std::ssize(def.bodies)) return fail("it names no body");
    return dynamics::check_pose("the bind pose", to_double(bone.bind));
}

bool is_sound_chain(const RagdollDef& def, const std::vector<int>& bones) {
    const auto in_range = [&](int bone) { return bone >= 0 && bone < std::ssize(def.bones); };
    if (bones.size() < 3 || !std::ranges::all_of(bones, in_range)) return false;
    for (std::size_t link = 0; link < bones.size(); ++link) {
        const RagdollBone& bone = def.bones[bones[link]];
        const bool is_end = link == 0 || link + 1 == bones.size();
        if (link > 0 && bone.parent != bones[link - 1]) return false;
        if (is_end ? bone.body < 0 || def.bodies[bone.body].bone != bones[link] : bone.body >= 0) return false;
    }
    return true;
}

}  // namespace

Result<> check_ragdoll(const RagdollDef& def) {
    Result<> counted = dynamics::all_of(
        {dynamics::check_range("the number of bodies", static_cast<double>(def.bodies.size()), 1, kMaxRagdollBodies),
         dynamics::check_range("the number of bones", static_cast<double>(def.bones.size()), 1, kMaxRagdollBones)});
    if (!counted) return counted;
    for (int bone = 0; bone < std::ssize(def.bones); ++bone) {
        if (const Result<> sound = check_ragdoll_bone(def, bone); !sound) {
            return fail("bone " + std::to_string(bone) + " of the ragdoll: " + sound.error().message);
        }
    }
    for (int body = 0; body < std::ssize(def.bodies); ++body) {
        if (const Result<> sound = check_ragdoll_body(def, body); !sound) {
            return fail("body " + std::to_string(body) + " of the ragdoll: " + sound.error().message);
        }
    }
    std::vector<char> aimed(def.bones.size());
    for (const RagdollChain& chain : def.chains) {
        if (!is_sound_chain(def, chain.bones)) {
            return fail("a chain must run from one body's bone, through unmapped bones, to another's");
        }
        if (chain.aims && aimed[chain.bones.front()]++ > 0) return fail("a bone can aim along one chain only");
    }
    for (const auto& [a, b] : def.ignored_pairs) {
        if (a == b || std::min(a, b) < 0 || std::max(a, b) >= std::ssize(def.bodies)) {
            return fail("an ignored pair must name two of the ragdoll's bodies");
        }
    }
    return {};
}

}  // namespace physcore
