#include "physcore/ragdoll/joint_angles.h"
#include "physcore/ragdoll/skeleton_map.h"
#include "pipelines/geometry/linear_algebra.h"
#include "pipelines/kinds/character/cook/plan.h"

#include <fmt/core.h>

#include <algorithm>

namespace pipelines::character {

using namespace physcore;
using physcore::trig::degrees;

namespace {

/// A joint in the bind pose, with its two frames along the model's axes.
struct JointDesign {
    physcore::RagdollJoint joint;
    DQuat parent_frame;
    DQuat frame;
};

/// One body's joint, and how the clips use it.
struct JointSite {
    const Plan& plan;
    const PlannedBody& body;
    const PlannedBody& parent;

    /// At each moment of the clips: the body's turn from the bind pose, as its parent sees it.
    std::vector<DQuat> turns;
};

/// Degrees.
struct DegreeRange {
    double low = 0;
    double high = 0;
};

/// A cone must have some width. Degrees.
constexpr double kNarrowestCone = 0.5;

float to_angle(double degrees) { return static_cast<float>(trig::radians(std::clamp(degrees, -180.0, 180.0))); }

AngleRange to_range(DegreeRange range) { return {to_angle(range.low), to_angle(range.high)}; }

/// A positive angle takes `along` toward `bend`. Both frames are the same, so the bind pose is at zero.
JointDesign make_hinge(DVec3 along, DVec3 bend, DegreeRange range) {
    const DVec3 z = normalize(across(bend, along), perpendicular(along));
    const DQuat frame = to_quaternion(DMat3{cross(along, z), along, z});
    return {HingeJoint{to_range(range)}, frame, frame};
}

/// The cone's middle is `along`, tilted by the middle of each range: toward `ahead`, and toward `along` x `ahead`.
JointDesign make_cone(DVec3 along, DVec3 ahead, DegreeRange forward, DegreeRange sideways, DegreeRange twist) {
    const DVec3 y = normalize(across(ahead, along), perpendicular(along));
    const DQuat frame = to_quaternion(DMat3{along, y, cross(along, y)});
    const DVec3 tilt{0, -(sideways.low + sideways.high) / 2, (forward.low + forward.high) / 2};
    const auto half_of = [](DegreeRange range) {
        return to_angle(std::max((range.high - range.low) / 2, kNarrowestCone));
    };
    return {SwingTwistJoint{half_of(sideways), half_of(forward), to_range(twist)},
            frame * axis_angle(normalize(tilt), trig::radians(length(tilt))), frame};
}

/// Widens the limits to hold a turn from the bind pose.
void hold_turn(JointDesign& design, DQuat turn) {
    widen_limits(design.joint, conjugate(design.parent_frame) * turn * design.frame);
}

// A human's ranges are near the clinical ones for an adult, and are measured from the body's own axes, not from the
// bind pose, so that a T pose and an A pose give the same joint.

constexpr double kGreatestBend = 145;

/// A cone about a limb's neutral direction, for a limb that the bind pose has pointing `along`.
JointDesign from_neutral(JointDesign design, DVec3 neutral, DVec3 along) {
    design.frame = rotation_between(neutral, along) * design.frame;
    return design;
}

/// `usual` is the way that the lower bone folds. The bind pose or the clips may turn that a little, but never reverse
/// it.
JointDesign fold(const JointSite& site, DVec3 usual, double least_agreement) {
    const DVec3 upper = site.parent.direction;
    const DVec3 lower = site.body.direction;
    DVec3 way = normalize(across(usual, upper), perpendicular(upper));
    DVec3 animated;
    for (const DQuat turn : site.turns) {
        animated += across(rotate(turn, lower) - lower, upper) / static_cast<double>(site.turns.size());
    }
    const DVec3 modelled = across(lower, upper);
    const DVec3 shown = length(modelled) > 0.4 ? modelled : length(animated) > 0.15 ? animated : way;
    if (dot(normalize(shown), way) > least_agreement) way = normalize(shown);

    const double bent = physcore::trig::degrees(physcore::trig::atan2(dot(lower, way), dot(lower, upper)));
    return make_hinge(lower, cross(cross(upper, way), lower),
                      {std::min(-bent, 0.0), std::clamp(kGreatestBend - bent, 0.0, 170.0)});
}

/// For a body of a known human part.
JointDesign design_human_joint(const JointSite& site) {
    const auto [left, up, forward] = *site.plan.bearing;
    const double side = site.body.side;
    const DVec3 along = site.body.direction;
    // A range given for the left side, whose sign the right side reverses.
    const auto mirrored = [&](double low, double high) {
        return side > 0 ? DegreeRange{low, high} : DegreeRange{-high, -low};
    };
    const auto count_of = [&](BodyPart part) { return std::ranges::count(site.plan.bodies, part, &PlannedBody::part); };
    // A limb passes through the trunk that it is joined to, and one of a single piece has no lower half to stop it.
    const bool is_stiff = site.body.children.empty();
    switch (site.body.part) {
        case BodyPart::kThigh:
            return from_neutral(make_cone(-up, forward, {-30, is_stiff ? 90.0 : 120.0}, mirrored(-55, 32), {-40, 40}),
                                -up, along);
        case BodyPart::kShin:
            return fold(site, -forward, 0.8);
        case BodyPart::kFoot:
            return make_cone(site.parent.direction, forward, {-50, 30}, {-25, 25}, {-25, 25});
        case BodyPart::kUpperArm:
            return from_neutral(
                make_cone(left * side, forward, {-70, 120}, mirrored(-85, is_stiff ? 95 : 125), {-80, 80}), left * side,
                along);
        case BodyPart::kForearm:
            return fold(site, forward, -0.2);
        case BodyPart::kHand:
            // The wrist takes the forearm's roll, which a hinged elbow cannot.
            return make_cone(site.parent.direction, forward, {-45, 45}, {-65, 65}, {-80, 80});
        case BodyPart::kHead:
        case BodyPart::kNeck: {
            const double share = count_of(BodyPart::kNeck) > 0 ? 0.6 : 1;
            return make_cone(up, forward, {-50 * share, 55 * share}, {-40 * share, 40 * share},
                             {-70 * share, 70 * share});
        }
        default: {
            // The spine's joints share its range.
            const double share =
                std::min(0.9, 1.1 / static_cast<double>(std::max<std::ptrdiff_t>(count_of(BodyPart::kSpine), 1)));
            return make_cone(up, forward, {-35 * share, 70 * share}, {-38 * share, 38 * share},
                             {-45 * share, 45 * share});
        }
    }
}

// For creatures. Degrees.
constexpr double kClipMargin = 3;
constexpr double kPlainlyBent = 12;
constexpr double kFurtherBend = 55;

/// A knee whose clips lean or roll it more than this is no hinge.
constexpr double kHingePlay = 8;

/// The first body of the unbranched run that a body is in.
const PlannedBody& start_of_run(const Plan& plan, const PlannedBody& body) {
    const PlannedBody* first = &body;
    while (first->parent >= 0 && plan.bodies[first->parent].part == BodyPart::kLimb)
        first = &plan.bodies[first->parent];
    return *first;
}

/// Legs and wings come in pairs, and necks and tails do not.
bool is_paired(const Rig& rig, const Plan& plan, const PlannedBody& body) {
    const auto measures = [&](const PlannedBody& first) {
        const PlannedBody* last = &first;
        while (!last->children.empty()) last = &plan.bodies[last->children[0]];
        const DVec3 root = rig.position(plan.bodies[0].bone);
        return DVec3{distance(root, rig.position(first.bone)), distance(root, rig.position(last->bone)),
                     distance(rig.position(first.bone), rig.position(last->bone))};
    };
    const PlannedBody& own = start_of_run(plan, body);
    return std::ranges::any_of(plan.bodies, [&](const PlannedBody& other) {
        return &other != &own && other.part == BodyPart::kLimb && &start_of_run(plan, other) == &other &&
               distance(measures(other), measures(own)) < 0.04 * rig.size;
    });
}

/// The way that the clips most swing a direction, or zero. It points to the side that they favour.
DVec3 main_swing(const JointSite& site) {
    const DVec3 along = site.body.direction;
    std::vector<DVec3> offsets;
    DVec3 sum;
    for (const DQuat turn : site.turns) {
        const DVec3 offset = across(rotate(turn, along), along);
        offsets.insert(offsets.end(), {offset, -offset});
        sum += offset;
    }
    if (offsets.empty()) return {};
    const Spread spread = spread_of(offsets);
    if (spread.deviations.x < 0.05) return {};
    return dot(sum, spread.axes.x) < 0 ? -spread.axes.x : spread.axes.x;
}

void widen(DegreeRange& range, double radians) {
    range = {std::min(range.low, degrees(radians) - kClipMargin), std::max(range.high, degrees(radians) + kClipMargin)};
}

/// A cone's ranges make a box, whose corners its ellipse leaves out. Grows whichever half angles cost least.
void fit_cone(JointDesign& design, const std::vector<DQuat>& turns) {
    auto& ball = std::get<physcore::SwingTwistJoint>(design.joint);
    std::vector<physcore::BallAngles> used;
    used.reserve(turns.size());
    for (const DQuat turn : turns)
        used.push_back(ball_angles(ball, conjugate(design.parent_frame) * turn * design.frame));
    const physcore::SwingTwistJoint least = ball;
    double best = 2 * physcore::trig::kPi;
    for (double y = least.max_swing_y; y < std::min(best, physcore::trig::kPi);) {
        double z = least.max_swing_z;
        for (const physcore::BallAngles& angles : used) {
            z = std::max(
                z, std::abs(angles.swing_z) / std::sqrt(std::max(1 - angles.swing_y * angles.swing_y / (y * y), 1e-9)));
        }
        if (y + z < best && z < physcore::trig::kPi) {
            best = y + z;
            ball.max_swing_y = static_cast<float>(y);
            ball.max_swing_z = static_cast<float>(z);
        }
        y *= 1.05;
    }
}

/// For any other: modest limits, widened to what the clips use.
JointDesign design_creature_joint(const Rig& rig, const JointSite& site) {
    const DVec3 along = site.body.direction;
    const bool is_trunk = site.body.part == BodyPart::kTrunk;
    const bool is_leg = !is_trunk && is_paired(rig, site.plan, site.body);
    const bool is_knee = is_leg && site.parent.part == BodyPart::kLimb;
    const double swing = is_trunk ? 18 : is_leg && !is_knee ? 40 : 30;
    DegreeRange forward{-swing, swing};
    DegreeRange sideways = forward;

    const DVec3 animated = main_swing(site);
    DVec3 ahead = length(animated) > 0 ? animated : perpendicular(along);
    bool folds = false;
    if (is_knee) {
        // A knee folds further the way that it is bent, or else the way that the clips fold it, and stops at straight.
        const DVec3 further = -across(site.parent.direction, along);
        if (length(animated) == 0) ahead = normalize(further, ahead);
        const auto bend_toward = [&](DVec3 way) {
            return degrees(physcore::trig::atan2(dot(further, way), dot(site.parent.direction, along)));
        };
        if (bend_toward(ahead) < -kPlainlyBent) ahead = -ahead;
        folds = length(animated) > 0 || bend_toward(ahead) > kPlainlyBent;
        if (folds) forward = {-std::clamp(bend_toward(ahead), 0.0, 45.0), kFurtherBend};
        sideways = {-swing / 2, swing / 2};
    }

    const JointDesign level = make_cone(along, ahead, {-1, 1}, {-1, 1}, {-1, 1});
    double play = 0;
    for (const DQuat turn : site.turns) {
        const physcore::BallAngles angles = physcore::ball_angles({}, conjugate(level.frame) * turn * level.frame);
        widen(forward, angles.swing_z);
        widen(sideways, -angles.swing_y);
        play = std::max({play, std::abs(degrees(angles.swing_y)), std::abs(degrees(angles.twist))});
    }
    JointDesign design = folds && play < kHingePlay
                             ? make_hinge(along, ahead, forward)
                             : make_cone(along, ahead, forward, sideways, {-swing / 2, swing / 2});
    if (std::holds_alternative<physcore::SwingTwistJoint>(design.joint)) fit_cone(design, site.turns);
    for (const DQuat turn : site.turns) hold_turn(design, turn);
    return design;
}

// What the settings and the clips say.

DegreeRange stated_or(const std::optional<std::array<double, 2>>& stated, DegreeRange usual) {
    return stated ? DegreeRange{(*stated)[0], (*stated)[1]} : usual;
}

/// The way that a positive turn about the joint's main axis takes the bone.
DVec3 main_way(const JointDesign& design) {
    return rotate(design.frame, std::holds_alternative<HingeJoint>(design.joint) ? DVec3{0, 0, 1} : DVec3{0, 1, 0});
}

Result<> obey_joint_rule(const PlannedBody& body, JointDesign& design) {
    const formats::BoneRule& rule = body.rule;
    const bool was_hinge = std::holds_alternative<HingeJoint>(design.joint);
    const bool as_ball = rule.swing || rule.twist;
    const std::string type = rule.joint.value_or(rule.range || (was_hinge && !as_ball) ? "hinge" : "swing-twist");
    if (type != "hinge" && rule.range) return fail("range is for a hinge");
    if (type != "swing-twist" && as_ball) return fail("swing and twist are for a swing-twist joint");
    DVec3 along = rotate(design.frame, was_hinge ? DVec3{0, 1, 0} : DVec3{1, 0, 0});
    DVec3 way = main_way(design);
    if (rule.axis) {
        const DVec3 axis = normalize(*rule.axis);
        if (type == "hinge") along = normalize(across(along, axis), perpendicular(axis));
        way = cross(axis, along);
    }
    if (type == "fixed") {
        design = {FixedJoint{}};
    } else if (type == "hinge") {
        const RagdollJoint usual = design.joint;
        design = make_hinge(along, way, stated_or(rule.range, {-45, 45}));
        if (was_hinge && !rule.range) design.joint = usual;
    } else {
        std::optional<AngleRange> twist =
            was_hinge ? to_range({-15, 15}) : std::get<SwingTwistJoint>(design.joint).twist_limit;
        if (rule.twist) twist = to_range(stated_or(rule.twist, {}));
        if (was_hinge || rule.swing || rule.axis) {
            const auto [first, second] = rule.swing.value_or(std::array{45.0, 45.0});
            design = make_cone(along, way, {-first, first}, {-second, second}, {});
        }
        // A stated twist counts from the bind pose.
        const double at_rest = ball_angles({}, conjugate(design.parent_frame) * design.frame).twist;
        if (rule.twist) design.frame = design.frame * axis_angle(DVec3{1, 0, 0}, -at_rest);
        std::get<SwingTwistJoint>(design.joint).twist_limit = twist;
    }
    return {};
}

/// For each body, its turn from the bind pose at each moment of the clips.
std::vector<std::vector<DQuat>> body_turns(const Rig& rig, const RagdollDef& def) {
    std::vector<std::vector<DQuat>> turns(def.bodies.size());
    std::vector<Transform> bodies(def.bodies.size());
    for (const std::vector<Transform>& pose : rig.clip_poses) {
        if (!bones_to_bodies(def, pose, bodies)) continue;
        for (std::size_t body = 0; body < bodies.size(); ++body) {
            turns[body].push_back(to_double(bodies[body].rotation * conjugate(def.bodies[body].bind.rotation)));
        }
    }
    return turns;
}

}  // namespace

Result<> set_joints(const Rig& rig, const Plan& plan, const formats::Settings& settings, RagdollDef& def) {
    const std::vector<std::vector<DQuat>> turns = body_turns(rig, def);
    for (std::size_t index = 1; index < def.bodies.size(); ++index) {
        RagdollBody& body = def.bodies[index];
        const PlannedBody& planned = plan.bodies[index];
        JointSite site{plan, planned, plan.bodies[body.parent]};
        for (std::size_t moment = 0; moment < turns[index].size(); ++moment) {
            site.turns.push_back(normalize(conjugate(turns[body.parent][moment]) * turns[index][moment]));
        }
        JointDesign design =
            planned.part < BodyPart::kTrunk ? design_human_joint(site) : design_creature_joint(rig, site);
        hold_turn(design, {});
        if (const Result<> obeyed = obey_joint_rule(planned, design); !obeyed) {
            return fail(fmt::format("ragdoll.bones: \"{}\": {}", rig.name(body.bone), obeyed.error().message));
        }
        const DVec3 pivot = rig.position(body.bone);
        body.joint = design.joint;
        body.frame = to_float(inverse(to_double(body.bind)) * DTransform{pivot, design.frame});
        body.frame_in_parent =
            to_float(inverse(to_double(def.bodies[body.parent].bind)) * DTransform{pivot, design.parent_frame});
    }
    const std::vector<LimbLoad> loads = limb_loads(def);
    for (std::size_t index = 1; index < def.bodies.size(); ++index) {
        const auto friction = static_cast<float>(
            plan.bodies[index].rule.friction.value_or(settings.ragdoll.joint_friction * loads[index].torque));
        if (auto* hinge = std::get_if<HingeJoint>(&def.bodies[index].joint)) hinge->friction = friction;
        if (auto* ball = std::get_if<SwingTwistJoint>(&def.bodies[index].joint)) ball->friction = friction;
    }
    return {};
}

}  // namespace pipelines::character
