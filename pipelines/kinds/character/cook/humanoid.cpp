#include "pipelines/kinds/character/cook/plan.h"
#include "pipelines/kinds/character/cook/rig.h"

#include <algorithm>

namespace pipelines::character {
namespace {

// Telling a person from other creatures.

/// A spine whose direction rises by more than this is upright: within 45 degrees of it.
constexpr double kUpright = 0.7;

/// The cosine between the legs and the spine's line. Standing upright is itself a sign, so less is asked then.
constexpr double kInLine = 0.88;
constexpr double kInLineUpright = 0.6;

/// The cosine between the line of the hips and that of the shoulders. A pose twists them by less than its 37 degrees.
constexpr double kLeastSquare = 0.8;

/// Of the legs' length; pairs that are closer have no trunk between them. Only a share of that is asked when the user
/// says that it is a humanoid.
constexpr double kShortestTrunk = 0.28;
constexpr double kTrunkShareIfInsisted = 0.1;

/// A person's arms over their legs, each measured from the spine.
constexpr double kArmsOverLegs = 0.85;

/// The base keeps a score above 0 however the legs point. Head up is a slight gain: it parts legs from arms where the
/// rest is even, and lets a character that was exported lying down still be found.
constexpr double kBaseScore = 2;
constexpr double kUprightScore = 0.2;

/// A limb with a hand or a foot is likelier than one without, and one named as a wing or as clothing far less so.
constexpr double kGainForEnd = 1.3;
constexpr double kLossForName = 3;

/// So is one of a single piece, which may be an ear or a shoulder pad, and a flat one, which may be a coat's tail.
constexpr double kLossForShape = 3;

/// The sine of the steepest that an arm of one piece rises. What rises more is an ear or a horn.
constexpr double kHighestStiffArm = 0.5;

// The parts of a person.

/// Of the way from the hips to the shoulders: where one spine body is best placed, and where two are.
constexpr double kOnlySpine = 0.4;
constexpr double kLowerSpine = 0.28;
constexpr double kUpperSpine = 0.62;

/// A bone higher than this, or this close to the one below, would make a sliver of a body.
constexpr double kHighestSpine = 0.92;
constexpr double kShortestSpine = 0.12;

/// Of the character's size. A head is on the middle line, unlike a shoulder pad or a weapon on the back.
constexpr double kHeadOffCenter = 0.06;

/// Of the character's size. A bone that is less above its parent starts at the same place.
constexpr double kLeastRise = 0.002;

/// The head is farther on while a child has clearly over half of the skin, which a jaw or a hat has not.
constexpr double kHeadSkinShare = 0.55;

/// Of the character's size. A shorter neck is no body of its own.
constexpr double kLongNeck = 0.11;

/// A sign of which way a character faces: the most that it counts, and the gain that takes a clear measure to 1.
struct FacingSign {
    double weight;
    double gain;

    [[nodiscard]] double vote(double scaled) const { return weight * std::clamp(scaled, -1.0, 1.0); }
};

/// Feet are the surest sign, and are clear when the toes outreach the heel by a twelfth of the leg. Then come knees
/// that bend in clips, by 0.2 radians on average; and knees that are bound a thirtieth of the leg forward.
constexpr FacingSign kToes{3, 12};
constexpr FacingSign kKneeInClips{2, 5};
constexpr FacingSign kKneeAsBound{1, 30};

/// Left and right may be named the wrong way round, so a name counts for less than any clear sign. That glTF's
/// characters face +Z only breaks a tie.
constexpr double kSideNameVote = 0.7;
constexpr double kConventionVote = 0.2;

/// The foot is the skin beyond this share of the way from the knee down to the sole.
constexpr double kFootFrom = 0.8;

struct TwinLimbs {
    LimbPair pair;
    std::array<LimbJoints, 2> joints;

    /// Between the two hips or shoulders, and from the second to the first.
    DVec3 middle;
    DVec3 sideways;
};

TwinLimbs as_limbs(const Rig& rig, const Anatomy& anatomy, const LimbPair& pair, bool legs) {
    const std::array<LimbJoints, 2> joints = find_limb_joints(rig, anatomy, pair, legs);
    const DVec3 first = rig.position(joints[0].upper);
    const DVec3 second = rig.position(joints[1].upper);
    // Decides only where both limbs start at one point.
    constexpr double kLowerJointsShare = 0.01;
    const DVec3 lower_apart = rig.position(joints[0].lower) - rig.position(joints[1].lower);
    return TwinLimbs{pair, joints, (first + second) / 2.0, normalize(first - second + lower_apart * kLowerJointsShare)};
}

bool is_in_limbs(const Anatomy& anatomy, int bone, const LimbPair& pair) {
    return anatomy.is_within(bone, pair.roots[0]) || anatomy.is_within(bone, pair.roots[1]);
}

bool are_apart(const Anatomy& anatomy, const LimbPair& a, const LimbPair& b) {
    return !is_in_limbs(anatomy, a.roots[0], b) && !is_in_limbs(anatomy, a.roots[1], b) &&
           !is_in_limbs(anatomy, b.roots[0], a) && !is_in_limbs(anatomy, b.roots[1], a);
}

/// Above zero when these could be a person's legs and arms; the higher, the likelier.
double score_as_person(const Rig& rig, const Anatomy& anatomy, const TwinLimbs& legs, const TwinLimbs& arms,
                       bool insist) {
    const DVec3 spine = arms.middle - legs.middle;
    const double shortest = (insist ? kTrunkShareIfInsisted : 1) * kShortestTrunk * legs.pair.length;
    if (!are_apart(anatomy, legs.pair, arms.pair) || length(spine) <= shortest) return 0;
    const DVec3 up = normalize(spine);
    double in_line = 1;
    for (const LimbJoints& leg : legs.joints) {
        in_line = std::min(in_line, dot(normalize(rig.position(leg.upper) - leg.end_point), up));
    }
    const double square = std::abs(dot(legs.sideways, arms.sideways));
    if (!insist && (in_line < (up.y > kUpright ? kInLineUpright : kInLine) || square < kLeastSquare)) return 0;
    const LimbJoints& arm = arms.joints[0];
    if (arm.lower == arm.upper && dot(normalize(arm.end_point - rig.position(arm.upper)), up) > kHighestStiffArm)
        return 0;

    // Wings are longer than legs, and have no hands.
    const double ratio = arms.pair.length / (kArmsOverLegs * legs.pair.length);
    double score = (kBaseScore + in_line + kUprightScore * up.y) * square * legs.pair.likeness * arms.pair.likeness *
                   legs.pair.length * std::min(ratio, 1 / ratio);
    for (const LimbJoints* limb : {&legs.joints[0], &arms.joints[0]}) {
        if (limb->end >= 0) score *= kGainForEnd;
        if (limb->lower == limb->upper) score /= kLossForShape;
        if (anatomy[limb->upper].is_flat()) score /= kLossForShape;
        if (suggests(rig.name(limb->upper), Hint::kWing) || suggests(rig.name(limb->upper), Hint::kDrape))
            score /= kLossForName;
    }
    return score;
}

/// A centaur's front half is a person, but it stands on more than two legs.
bool has_other_legs(const Rig& rig, const Anatomy& anatomy, const std::vector<LimbPair>& pairs, const TwinLimbs& legs,
                    const TwinLimbs& arms) {
    // Of the hips' height. Another leg reaches the ground, starts no higher than about the hips, and stands well away
    // from them, as the strands of a skirt do not.
    constexpr double kLeastReach = 0.9;
    constexpr double kMostAboveHips = 0.2;
    constexpr double kLeastAway = 0.4;
    const DVec3 down = normalize(legs.middle - arms.middle);
    const double ground = dot(anatomy[legs.pair.roots[0]].tip - legs.middle, down);
    return std::ranges::any_of(pairs, [&](const LimbPair& pair) {
        const int root = pair.roots[0];
        return are_apart(anatomy, pair, legs.pair) && are_apart(anatomy, pair, arms.pair) && !anatomy[root].is_flat() &&
               dot(anatomy[root].tip - legs.middle, down) > kLeastReach * ground &&
               dot(rig.position(root) - legs.middle, down) > -kMostAboveHips * ground &&
               length(across(rig.position(root) - legs.middle, down)) > kLeastAway * ground;
    });
}

/// An insect's hind legs or its feelers lie in line with its body too, but it is not upright, and has more limbs on its
/// trunk.
bool is_crawler(const Anatomy& anatomy, const std::vector<LimbPair>& pairs, const TwinLimbs& legs,
                const TwinLimbs& arms) {
    // Close twins, of a limb's length and form, unlike most other paired branches.
    constexpr double kLeastTwinLikeness = 0.8;
    constexpr double kLeastLength = 0.5;
    const auto is_further_limb = [&](const LimbPair& pair) {
        const AnatomyBone& root = anatomy[pair.roots[0]];
        const bool is_on_trunk =
            anatomy.is_within(legs.pair.hub, pair.hub) || anatomy.is_within(arms.pair.hub, pair.hub);
        const double length = pair.length / legs.pair.length;
        return are_apart(anatomy, pair, legs.pair) && are_apart(anatomy, pair, arms.pair) &&
               pair.likeness > kLeastTwinLikeness && !root.is_flat() && !root.children.empty() &&
               (is_on_trunk ? length > kLeastLength : std::abs(length - 1) < 0.15);
    };
    return normalize(arms.middle - legs.middle).y < kUpright && std::ranges::any_of(pairs, is_further_limb);
}

/// A bird may stand as upright as a person. No one sign is enough, since sleeves are flat, an ape's arms are long, and
/// a rucksack makes a trunk deep.
bool is_bird(const Rig& rig, const Anatomy& anatomy, const TwinLimbs& legs, const TwinLimbs& arms) {
    constexpr double kLongWings = 1.8;
    constexpr double kDeepTrunk = 1.25;
    constexpr double kThinLegs = 0.04;
    const DVec3 ahead = normalize(cross(legs.sideways, arms.middle - legs.middle));
    std::vector<DVec3> trunk;
    for (const int bone : anatomy.order) {
        if (is_in_limbs(anatomy, bone, legs.pair) || is_in_limbs(anatomy, bone, arms.pair)) continue;
        if (!anatomy[bone].is_flat()) trunk.insert(trunk.end(), anatomy[bone].skin.begin(), anatomy[bone].skin.end());
    }
    const auto spread_along = [&](DVec3 way) {
        double squares = 0;
        for (const DVec3 point : trunk) squares += dot(point - legs.middle, way) * dot(point - legs.middle, way);
        return std::sqrt(squares);
    };
    const AnatomyBone& leg = anatomy[legs.joints[0].upper];
    const AnatomyBone& arm = anatomy[arms.joints[0].upper];
    const int signs = (arm.is_flat() && !leg.is_flat() ? 2 : 0) + int{arm.reach > kLongWings * leg.reach} +
                      int{spread_along(ahead) > kDeepTrunk * spread_along(legs.sideways)} + int{leg.share < kThinLegs} +
                      int{suggests(rig.name(arms.joints[0].upper), Hint::kWing)};
    return signs >= 3;
}

/// Above zero when a leg says that the character faces along `ahead`.
double vote_on_facing(const Rig& rig, const Anatomy& anatomy, const LimbJoints& leg, const Bearing& guess) {
    const DVec3 hip = rig.position(leg.upper);
    const DVec3 knee = rig.position(leg.lower);
    const double reach = distance(hip, leg.end_point);

    // Toes reach further from the shin than heels do.
    const std::vector<DVec3> skin = anatomy.skin_within(leg.lower);
    const double sole = dot(anatomy[leg.lower].tip - knee, guess.up);
    const double shin = dot(leg.end >= 0 ? leg.end_point : anatomy[leg.lower].centroid, guess.forward);
    double toes = 0;
    double heel = 0;
    for (const DVec3 point : skin) {
        if (dot(point - knee, guess.up) > kFootFrom * sole) continue;
        toes = std::max(toes, dot(point, guess.forward) - shin);
        heel = std::min(heel, dot(point, guess.forward) - shin);
    }
    double vote = kToes.vote(kToes.gain * (toes + heel) / reach);

    // Knees bend backward: a little in the bind pose, to guide IK, and much in clips.
    if (leg.end >= 0)
        vote += kKneeAsBound.vote(kKneeAsBound.gain *
                                  dot(across(knee - hip, (leg.end_point - hip) / reach), guess.forward) / reach);
    const DVec3 along = normalize(anatomy[leg.lower].centroid - knee);
    double bend = 0;
    for (const auto& pose : rig.clip_poses) {
        const DVec3 moved = unrotate(rig.turn(pose, leg.upper), rotate(rig.turn(pose, leg.lower), along));
        bend -= dot(moved - along, guess.forward) / static_cast<double>(rig.clip_poses.size());
    }
    return vote + kKneeInClips.vote(kKneeInClips.gain * bend);
}

Bearing find_bearing(const Rig& rig, const Anatomy& anatomy, const TwinLimbs& legs, const TwinLimbs& arms,
                     const formats::Settings& settings) {
    const DVec3 feet = (legs.joints[0].end_point + legs.joints[1].end_point) / 2.0;
    const DVec3 up = normalize(arms.middle - feet, {0, 1, 0});
    const DVec3 left = normalize(across(legs.sideways, up), perpendicular(up));
    const Bearing guess{left, up, cross(left, up)};

    double vote = kConventionVote * guess.forward.z;
    for (int side = 0; side < 2; ++side) {
        const std::string& name = rig.name(legs.joints[side].upper);
        vote += vote_on_facing(rig, anatomy, legs.joints[side], guess) +
                (side == 0 ? kSideNameVote : -kSideNameVote) *
                    (int{suggests(name, Hint::kLeft)} - int{suggests(name, Hint::kRight)});
    }
    if (settings.ragdoll.forward) vote = dot(*settings.ragdoll.forward, guess.forward);
    return vote >= 0 ? guess : Bearing{-left, up, -guess.forward};
}

/// Up to two bones between the pelvis and the shoulders, which part the trunk about evenly.
void add_spine(const Rig& rig, const Anatomy& anatomy, const TwinLimbs& legs, const TwinLimbs& arms, Humanoid& person) {
    const DVec3 spine = arms.middle - legs.middle;
    const auto height = [&](int bone) { return dot(rig.position(bone) - legs.middle, spine) / length_squared(spine); };
    std::vector<int> bones;
    for (int bone = arms.pair.hub; bone != person.bodies[0].bone; bone = anatomy[bone].parent) {
        if (height(bone) < kHighestSpine) bones.insert(bones.begin(), bone);
    }
    std::vector<int> best;
    double least = 0;
    const auto consider = [&](std::vector<int> choice, double cost) {
        if (!best.empty() && cost >= least) return;
        best = std::move(choice);
        least = cost;
    };
    for (auto lower = bones.begin(); lower != bones.end(); ++lower) {
        // The 1 makes any fair pair better than one bone.
        consider({*lower}, 1 + std::abs(height(*lower) - kOnlySpine));
        for (auto upper = lower + 1; upper != bones.end(); ++upper) {
            if (height(*upper) - height(*lower) < kShortestSpine) continue;
            consider({*lower, *upper}, std::abs(height(*lower) - kLowerSpine) + std::abs(height(*upper) - kUpperSpine));
        }
    }
    for (const int bone : best) person.bodies.push_back({bone, BodyPart::kSpine});
}

/// The part of a branch's skin that lies above the shoulders, so that long hair does not weigh a head down.
struct UpperSkin {
    double count = 0;
    DVec3 sum;

    [[nodiscard]] DVec3 centroid() const { return sum / count; }
};

/// The heaviest branch above the shoulders, followed up through the neck while most of its skin lies further on.
void add_head(const Rig& rig, const Anatomy& anatomy, const TwinLimbs& legs, const TwinLimbs& arms, Humanoid& person) {
    const auto height = [&](DVec3 point) { return dot(point - arms.middle, person.bearing.up); };
    std::vector<UpperSkin> upper(rig.bone_count());
    for (auto bone = anatomy.order.rbegin(); bone != anatomy.order.rend(); ++bone) {
        UpperSkin& own = upper[*bone];
        for (const DVec3 point : anatomy[*bone].skin) {
            if (height(point) > 0) own = {own.count + 1, own.sum + point};
        }
        if (const int parent = anatomy[*bone].parent; parent >= 0)
            upper[parent] = {upper[parent].count + own.count, upper[parent].sum + own.sum};
    }
    const auto is_central = [&](int bone) {
        return upper[bone].count > 0 &&
               std::abs(dot(upper[bone].centroid() - arms.middle, person.bearing.left)) < kHeadOffCenter * rig.size &&
               !anatomy.is_within(arms.pair.hub, bone) && !is_in_limbs(anatomy, bone, arms.pair) &&
               !is_in_limbs(anatomy, bone, legs.pair);
    };
    int neck = -1;
    for (const int bone : anatomy.order) {
        if (is_central(bone) && (neck < 0 || upper[bone].count > upper[neck].count)) neck = bone;
    }
    if (neck < 0) return;
    int head = neck;
    const auto carries_on = [&](int child) {
        const double at = height(rig.position(child));
        // A face rig starts where the skull's bone does, and must not leave the skull behind.
        const bool rises = anatomy[head].skin.empty() || at > height(rig.position(head)) + kLeastRise * rig.size;
        return rises && upper[child].count > kHeadSkinShare * upper[head].count &&
               at < height(upper[child].centroid()) && !suggests(rig.name(child), Hint::kDrape);
    };
    for (auto next = anatomy[head].children.begin(); next != anatomy[head].children.end();) {
        if (!carries_on(*next++)) continue;
        head = *(next - 1);
        next = anatomy[head].children.begin();
    }
    if (distance(rig.position(neck), rig.position(head)) > kLongNeck * rig.size) {
        person.bodies.push_back({neck, BodyPart::kNeck});
    }
    person.bodies.push_back({head, BodyPart::kHead});
}

void add_limbs(const TwinLimbs& limbs, std::array<BodyPart, 3> parts, Humanoid& person) {
    int side = dot(limbs.sideways, person.bearing.left) > 0 ? 1 : -1;
    for (const LimbJoints& limb : limbs.joints) {
        person.bodies.push_back({limb.upper, parts[0], side});
        if (limb.lower != limb.upper) person.bodies.push_back({limb.lower, parts[1], side});
        if (limb.end >= 0) person.bodies.push_back({limb.end, parts[2], side});
        side = -side;
    }
}

}  // namespace

std::optional<Humanoid> find_humanoid(const Rig& rig, const Anatomy& anatomy, const formats::Settings& settings) {
    const bool insist = settings.ragdoll.type == formats::RagdollType::kHumanoid;
    const std::vector<LimbPair> pairs = find_limb_pairs(rig, anatomy);
    std::vector<TwinLimbs> as_legs;
    std::vector<TwinLimbs> as_arms;
    for (const LimbPair& pair : pairs) {
        as_legs.push_back(as_limbs(rig, anatomy, pair, true));
        as_arms.push_back(as_limbs(rig, anatomy, pair, false));
    }
    const TwinLimbs* legs = nullptr;
    const TwinLimbs* arms = nullptr;
    double best = 0;
    for (const TwinLimbs& lower : as_legs) {
        for (const TwinLimbs& upper : as_arms) {
            const double score = score_as_person(rig, anatomy, lower, upper, insist);
            if (score <= best) continue;
            best = score;
            legs = &lower;
            arms = &upper;
        }
    }
    if (legs == nullptr) return {};
    if (!insist && (has_other_legs(rig, anatomy, pairs, *legs, *arms) || is_crawler(anatomy, pairs, *legs, *arms) ||
                    is_bird(rig, anatomy, *legs, *arms)))
        return {};

    Humanoid person{find_bearing(rig, anatomy, *legs, *arms, settings)};
    person.bodies.push_back({anatomy.common_ancestor(legs->pair.hub, arms->pair.hub), BodyPart::kPelvis});
    // The legs of a figure of parts may hang beside its trunk, from a node that holds nothing else.
    if (const AnatomyBone& hub = anatomy[person.bodies[0].bone]; rig.is_of_parts && hub.skin.empty()) {
        const auto trunk =
            std::ranges::find_if(hub.children, [&](int bone) { return anatomy.is_within(arms->pair.hub, bone); });
        if (trunk != hub.children.end() && hub.children.size() == 3) person.bodies[0].bone = *trunk;
    }
    add_spine(rig, anatomy, *legs, *arms, person);
    add_head(rig, anatomy, *legs, *arms, person);
    add_limbs(*legs, {BodyPart::kThigh, BodyPart::kShin, BodyPart::kFoot}, person);
    add_limbs(*arms, {BodyPart::kUpperArm, BodyPart::kForearm, BodyPart::kHand}, person);
    return person;
}

}  // namespace pipelines::character
