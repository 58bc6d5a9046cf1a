#include "pipelines/kinds/character/cook/plan.h"

#include "formats/text/encoding.h"
#include "formats/text/matching.h"
#include "pipelines/kinds/character/cook/rig.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace pipelines::character {
namespace {

using formats::BoneRule;
using physcore::fail;

/// What the settings and the source say of one bone.
struct BoneWishes {
    formats::BoneRule rule;

    /// The bones whose bodies it passes through.
    std::vector<int> ignored;
    std::optional<HandmadeBody> handmade;
};

std::string near_names(const Rig& rig, const std::string& glob) {
    constexpr std::size_t kListed = 4;
    const std::string typed = formats::to_lower(glob.substr(0, 100));
    std::vector<std::pair<std::size_t, int>> ranked;
    for (int bone = 0; bone < rig.bone_count(); ++bone) {
        const std::string name = formats::to_lower(rig.name(bone).substr(0, 100));
        // People leave out a prefix such as "mixamorig:".
        const std::string_view ending =
            std::string_view(name).substr(name.size() - std::min(name.size(), typed.size()));
        const std::size_t cost =
            name.find(typed) != std::string::npos
                ? 0
                : std::min(2 * formats::edit_distance(typed, name), 2 * formats::edit_distance(typed, ending) + 1);
        ranked.emplace_back(cost, bone);
    }
    std::ranges::sort(ranked);
    std::vector<std::string> names;
    for (std::size_t place = 0; place < std::min(kListed, ranked.size()); ++place) {
        names.push_back('"' + rig.name(ranked[place].second) + '"');
    }
    return fmt::format("{}", fmt::join(names, ", "));
}

physcore::Result<std::vector<int>> bones_matching(const Rig& rig, const std::string& glob) {
    std::vector<int> exact;
    std::vector<int> matching;
    for (int bone = 0; bone < rig.bone_count(); ++bone) {
        if (rig.name(bone) == glob) exact.push_back(bone);
        if (formats::matches_name(glob, rig.name(bone))) matching.push_back(bone);
    }
    if (!exact.empty() || !matching.empty()) return exact.empty() ? matching : exact;
    return physcore::fail(
        fmt::format("ragdoll.bones: \"{}\" matches no bone; the nearest are {}", glob, near_names(rig, glob)));
}

void merge_rule(const BoneRule& from, BoneRule& into) {
    const auto take = [&](auto... fields) { ((into.*fields = from.*fields ? from.*fields : into.*fields), ...); };
    take(&BoneRule::body, &BoneRule::shape, &BoneRule::radius, &BoneRule::length, &BoneRule::center, &BoneRule::mass_kg,
         &BoneRule::joint, &BoneRule::axis, &BoneRule::range, &BoneRule::swing, &BoneRule::twist, &BoneRule::friction);
}

/// One for each bone; a later rule wins. Fails when a name matches no bone, and lists near ones.
physcore::Result<std::vector<BoneWishes>> match_bone_rules(const Rig& rig, const std::vector<BoneRule>& rules) {
    std::vector<BoneWishes> wishes(rig.bone_count());
    for (const BoneRule& rule : rules) {
        const physcore::Result<std::vector<int>> bones = bones_matching(rig, rule.glob);
        if (!bones) return physcore::fail(bones.error());
        std::vector<int> ignored;
        for (const std::string& glob : rule.ignore) {
            const physcore::Result<std::vector<int>> others = bones_matching(rig, glob);
            if (!others) return physcore::fail(others.error());
            ignored.insert(ignored.end(), others->begin(), others->end());
        }
        for (const int bone : *bones) {
            BoneWishes& wish = wishes[bone];
            // Values for a bone that is named in full would be lost if it had no body. A glob takes what it finds.
            if (!wish.rule.body && rule.glob.find_first_of("*?") == std::string::npos) wish.rule.body = true;
            merge_rule(rule, wish.rule);
            wish.ignored.insert(wish.ignored.end(), ignored.begin(), ignored.end());
        }
    }
    return wishes;
}

constexpr std::size_t kMostHumanoidBodies = 20;

/// A body with less of the skin than this is not worth having.
constexpr double kNegligibleSkin = 0.002;

/// Each tail and wing gets a body at its root before any gets a second, if there is room for them all.
void add_appendages(const Rig& rig, const Anatomy& anatomy, const std::vector<Branch>& branches, std::size_t most,
                    Plan& plan) {
    std::vector<PlannedBody> roots;
    for (const int bone : anatomy.order) {
        if (branches[bone] == Branch::kAppendage && branches[anatomy[bone].parent] != Branch::kAppendage)
            roots.push_back({bone});
    }
    if (plan.bodies.size() + roots.size() <= most) plan.bodies.insert(plan.bodies.end(), roots.begin(), roots.end());
    std::vector<char> allowed(rig.bone_count());
    for (const int bone : anatomy.order) allowed[bone] = static_cast<char>(branches[bone] == Branch::kAppendage);
    std::vector<int> chosen;
    chosen.reserve(plan.bodies.size());
    for (const PlannedBody& body : plan.bodies) chosen.push_back(body.bone);
    split_into_bodies(rig, anatomy, allowed, most, chosen);
    while (plan.bodies.size() < chosen.size()) plan.bodies.push_back({chosen[plan.bodies.size()]});
}

/// What a bone that the artist gave a shape is to a humanoid.
PlannedBody as_human_part(const Anatomy& anatomy, const Humanoid& person, int bone) {
    if (const auto known = std::ranges::find(person.bodies, bone, &PlannedBody::bone); known != person.bodies.end())
        return *known;
    const auto leads_to = [&](BodyPart part) {
        return std::ranges::count_if(person.bodies, [&](const PlannedBody& body) {
            return body.part == part && anatomy.is_within(body.bone, bone);
        });
    };
    if (leads_to(BodyPart::kUpperArm) > 1) return {bone, BodyPart::kSpine};
    return {bone, leads_to(BodyPart::kHead) > 0 ? BodyPart::kNeck : BodyPart::kLimb};
}

/// The artist's shapes get bodies, unless the settings refuse them. If they are a whole ragdoll, nothing else does.
void take_handmade(const Anatomy& anatomy, const HandmadeRagdoll& handmade, const std::optional<Humanoid>& person,
                   const formats::Settings& settings, std::vector<BoneWishes>& wishes, Plan& plan) {
    if (handmade.is_whole) plan.bodies.clear();
    for (const int bone : anatomy.order) {
        const auto body = std::ranges::find(handmade.bodies, bone, &HandmadeBody::bone);
        if (body == handmade.bodies.end()) continue;
        wishes[bone].handmade = *body;
        if (!wishes[bone].rule.mass_kg && !settings.mass.kg) wishes[bone].rule.mass_kg = body->mass_kg;
        if (std::ranges::count(plan.bodies, bone, &PlannedBody::bone) == 0)
            plan.bodies.push_back(person ? as_human_part(anatomy, *person, bone) : PlannedBody{bone});
    }
    if (!handmade.is_whole) return;
    // Where no one body lies above the others, the one nearest the top that carries most is the root.
    const auto root = std::ranges::max_element(
        plan.bodies, {}, [&](const PlannedBody& body) { return std::pair{body.side == 0, anatomy[body.bone].share}; });
    std::iter_swap(plan.bodies.begin(), root);
    if (person) plan.bodies[0].part = BodyPart::kPelvis;
}

/// A budget that the user states wins over the artist's shapes too. The bodies that carry least go first.
void trim_handmade(const Anatomy& anatomy, std::size_t most, const std::vector<BoneWishes>& wishes, Plan& plan) {
    while (plan.bodies.size() > most) {
        plan.bodies.erase(
            std::ranges::min_element(plan.bodies.begin() + 1, plan.bodies.end(), {}, [&](const PlannedBody& body) {
                return std::pair{wishes[body.bone].handmade.has_value(), anatomy[body.bone].share};
            }));
    }
}

/// Gives the bodies their order, parents and skin, and each bone its owner. The first body stays first, unless
/// another lies above it.
void link_bodies(const Rig& rig, const Anatomy& anatomy, const std::vector<Branch>& branches, Plan& plan) {
    std::vector<PlannedBody> bodies;
    const auto place = [&](int bone) {
        const auto found = std::ranges::find(plan.bodies, bone, &PlannedBody::bone);
        if (found == plan.bodies.end()) return false;
        bodies.push_back({bone, found->part, found->side});
        return true;
    };
    const int root = *std::ranges::find_if(
        anatomy.order, [&](int bone) { return anatomy.is_within(plan.bodies[0].bone, bone) && place(bone); });
    plan.owners.assign(rig.bone_count(), -1);
    for (const int bone : anatomy.order) {
        int& owner = plan.owners[bone];
        owner = anatomy[bone].parent < 0 ? 0 : plan.owners[anatomy[bone].parent];
        if (bone != root && place(bone)) {
            bodies.back().parent = owner;
            bodies[owner].children.push_back(static_cast<int>(bodies.size()) - 1);
            owner = static_cast<int>(bodies.size()) - 1;
        }
        if (branches[bone] == Branch::kDrape && branches[bodies[owner].bone] != Branch::kDrape) continue;
        bodies[owner].skin.insert(bodies[owner].skin.end(), anatomy[bone].skin.begin(), anatomy[bone].skin.end());
    }
    plan.bodies = std::move(bodies);
}

/// Whether the skin ties a body to others more than to its parent, as it does a belly that hangs from the hips and
/// meets the shoulders. If it swung, that skin would tear.
bool is_tied_down(const Rig& rig, const Plan& plan, int index) {
    double to_parent = 0;
    double to_others = 0;
    for (const auto& [bones, area] : rig.shared_skin) {
        const int a = plan.owners[bones.first];
        const int b = plan.owners[bones.second];
        if ((a == index) != (b == index)) (a + b - index == plan.bodies[index].parent ? to_parent : to_others) += area;
    }
    return to_others > to_parent;
}

/// The bone of a body that is better folded into its parent, or -1.
int find_needless_body(const Rig& rig, const Plan& plan, const std::vector<BoneWishes>& wishes) {
    const auto is_bare = [&](const PlannedBody& body) {
        return static_cast<double>(body.skin.size()) < kNegligibleSkin * static_cast<double>(rig.samples.size());
    };
    for (int index = 1; index < std::ssize(plan.bodies); ++index) {
        const PlannedBody& body = plan.bodies[index];
        if (wishes[body.bone].rule.body || wishes[body.bone].handmade) continue;
        const bool ends_limb = body.part == BodyPart::kHand || body.part == BodyPart::kFoot;
        if (is_bare(body) && (body.side == 0 || ends_limb)) return body.bone;
        if (body.part == BodyPart::kSpine && body.parent == 0 && is_bare(plan.bodies[0])) return body.bone;
        if (body.part == BodyPart::kLimb && body.children.empty() && plan.bodies[body.parent].children.size() > 1 &&
            is_tied_down(rig, plan, index)) {
            return body.bone;
        }
    }
    return -1;
}

physcore::Result<> obey_wishes(const Rig& rig, const Anatomy& anatomy, const std::vector<BoneWishes>& wishes,
                               Plan& plan) {
    for (int bone = 0; bone < rig.bone_count(); ++bone) {
        if (wishes[bone].rule.body != true || std::ranges::count(plan.bodies, bone, &PlannedBody::bone) > 0) continue;
        if (!anatomy[bone].present) {
            return fail(fmt::format("ragdoll.bones: \"{}\" moves no skin, so it cannot have a body", rig.name(bone)));
        }
        plan.bodies.push_back({bone});
    }
    std::erase_if(plan.bodies, [&](const PlannedBody& body) { return wishes[body.bone].rule.body == false; });
    if (plan.bodies.empty()) return fail("ragdoll.bones leaves no bone with a body");
    if (plan.bodies.size() > physcore::kMaxRagdollBodies) {
        return fail(fmt::format("ragdoll.bones asks for {} bodies, and the most is {}", plan.bodies.size(),
                                physcore::kMaxRagdollBodies));
    }
    return {};
}

/// Under a tight budget, a humanoid loses its hands first, and its thighs last.
void trim_humanoid(std::vector<PlannedBody>& bodies, std::size_t most) {
    using enum BodyPart;
    for (const BodyPart part : {kNeck, kHand, kFoot, kSpine, kForearm, kShin, kHead, kUpperArm, kThigh}) {
        while (bodies.size() > most) {
            const auto found = std::ranges::find(bodies, part, &PlannedBody::part);
            if (found == bodies.end()) break;
            if (found->side == 0) {
                bodies.erase(found);
            } else {
                std::erase_if(bodies, [&](const PlannedBody& body) { return body.part == part; });
            }
        }
    }
}

void finish_bodies(const Rig& rig, const std::vector<BoneWishes>& wishes, Plan& plan) {
    for (auto body = plan.bodies.rbegin(); body != plan.bodies.rend(); ++body) {
        body->rule = wishes[body->bone].rule;
        body->ignored = wishes[body->bone].ignored;
        body->handmade = wishes[body->bone].handmade;
        const DVec3 origin = rig.position(body->bone);
        DVec3 toward = std::accumulate(body->skin.begin(), body->skin.end(), DVec3{},
                                       [&](DVec3 sum, DVec3 point) { return sum + (point - origin); });
        if (body->children.size() == 1) {
            const DVec3 next = rig.position(plan.bodies[body->children[0]].bone) - origin;
            if (length(next) > 0.02 * rig.size) toward = next;
        }
        body->direction = normalize(toward, {0, 1, 0});
        const auto is_trunk = [&](int child) { return plan.bodies[child].part == BodyPart::kTrunk; };
        if (body->part == BodyPart::kLimb &&
            (body->children.size() > 1 || std::ranges::any_of(body->children, is_trunk))) {
            body->part = BodyPart::kTrunk;
        }
    }
}

}  // namespace

std::string_view part_word(BodyPart part) {
    constexpr std::string_view kWords[] = {"pelvis", "spine", "neck", "head", "upper arm", "forearm",
                                           "hand",   "thigh", "shin", "foot", "trunk",     "limb"};
    return kWords[static_cast<int>(part)];
}

physcore::Result<Plan> plan_bodies(const Rig& rig, const Anatomy& anatomy, const HandmadeRagdoll& handmade,
                                   const formats::Settings& settings) {
    physcore::Result<std::vector<BoneWishes>> wishes = match_bone_rules(rig, settings.ragdoll.bones);
    if (!wishes) return fail(wishes.error());
    std::optional<Humanoid> person;
    if (settings.ragdoll.type != formats::RagdollType::kCreature) person = find_humanoid(rig, anatomy, settings);
    if (!person && settings.ragdoll.type == formats::RagdollType::kHumanoid)
        return fail("ragdoll.type is humanoid, but the rig does not have two legs and two arms");

    std::optional<std::size_t> most;
    if (settings.stated.contains("ragdoll.max_bodies")) most = settings.ragdoll.max_bodies;
    Plan plan;
    std::vector<Branch> branches;
    if (person) {
        branches = classify_branches(rig, anatomy, *person);
        plan = {person->bearing, person->bodies};
        trim_humanoid(plan.bodies, most.value_or(kMostHumanoidBodies));
        add_appendages(rig, anatomy, branches, most.value_or(kMostHumanoidBodies), plan);
    } else {
        Creature creature = plan_creature(rig, anatomy, most);
        branches = std::move(creature.branches);
        for (const int bone : creature.bones) plan.bodies.push_back({bone});
    }
    take_handmade(anatomy, handmade, person, settings, *wishes, plan);
    if (most) trim_handmade(anatomy, *most, *wishes, plan);
    if (auto obeyed = obey_wishes(rig, anatomy, *wishes, plan); !obeyed) return fail(obeyed.error());
    link_bodies(rig, anatomy, branches, plan);
    for (int bare; (bare = find_needless_body(rig, plan, *wishes)) >= 0;) {
        std::erase_if(plan.bodies, [&](const PlannedBody& body) { return body.bone == bare; });
        link_bodies(rig, anatomy, branches, plan);
    }
    finish_bodies(rig, *wishes, plan);
    return plan;
}

}  // namespace pipelines::character
