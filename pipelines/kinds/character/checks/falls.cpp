// The scenarios in which a ragdoll falls.

#include "formats/import/pose.h"
#include "formats/text/quantity.h"
#include "pipelines/kinds/character/checks/checks.h"
#include "pipelines/kinds/character/kind.h"
#include "pipelines/kinds/character/ragdoll_facts.h"

#include <fmt/core.h>

#include <algorithm>
#include <functional>

namespace pipelines::character {

using namespace physcore;
using formats::length_text;
using physcore::trig::degrees;

namespace {

/// Metres, for a character of ordinary size.
constexpr double kWidestGap = 0.01;

/// In a blow, when it lasts a frame or two; and at rest, when it stays on screen. Degrees, and shares of the size.
constexpr double kPeakOvershoot = 20;
constexpr double kRestOvershoot = 5;
constexpr double kPeakOverlap = 0.04;
constexpr double kRestOverlap = 0.01;

constexpr double kMostEnergyGain = 0.05;

class FallJudge {
public:
    FallJudge(const formats::CookedAsset& asset, std::vector<FallOutcome>& falls, ScenarioResult& result)
        : def_(asset.ragdoll->def), size_(ragdoll_size(def_)), falls_(falls), result_(result) {}

    void judge_gaps() {
        FallOutcome& fall = worst([](const FallOutcome& of) { return of.peak.gap.value; });
        const FallPeak& gap = fall.peak.gap;
        const double limit = kWidestGap * std::max(1.0, size_ / kOrdinarySize);
        result_.metrics.push_back({"joint_gap_m", gap.value});
        if (gap.value < limit) return;
        report(fall, gap,
               {.rule = "ragdoll.joint-gap",
                .message = fmt::format("the joint of \"{}\" ({}) to \"{}\" ({}) opens by {}.", name(gap.body),
                                       mass(gap.body), name(gap.other), mass(gap.other), length_text(gap.value)),
                .measured = gap.value,
                .limit = limit,
                .unit = "m",
                .fix = are_alike_in_mass(gap) ? "Raise sim.hz, and step the game as often; or check the scale." : ""});
    }

    void judge_limits() {
        const auto peak = [](const FallOutcome& of) { return degrees(of.peak.overshoot.value) / kPeakOvershoot; };
        const auto last = [](const FallOutcome& of) {
            return of.rest_seconds ? degrees(of.last.overshoot.value) / kRestOvershoot : 0;
        };
        result_.metrics.push_back({"limit_overshoot_deg", degrees(worst(peak).peak.overshoot.value)});
        const bool at_rest = last(worst(last)) > 1;
        if (!at_rest && peak(worst(peak)) <= 1) return;
        FallOutcome& fall = at_rest ? worst(last) : worst(peak);
        const FallPeak& past = at_rest ? fall.last.overshoot : fall.peak.overshoot;
        report(fall, past,
               {.rule = "ragdoll.limit",
                .message = fmt::format("the joint of \"{}\" {} {:.0f} degrees past its limit.", name(past.body),
                                       at_rest ? "comes to rest" : "is forced", degrees(past.value)),
                .measured = degrees(past.value),
                .limit = at_rest ? kRestOvershoot : kPeakOvershoot,
                .unit = "deg",
                .fix = "Bring the masses of its two bodies closer, or widen the limit in ragdoll.bones."});
    }

    void judge_overlaps() {
        const auto peak = [](const FallOutcome& of) { return of.began_apart ? of.peak.overlap.value : 0; };
        const auto last = [](const FallOutcome& of) { return of.rest_seconds ? of.last.overlap.value : 0; };
        result_.metrics.push_back({"self_overlap_m", std::max(peak(worst(peak)), last(worst(last)))});
        const bool at_rest = last(worst(last)) > kRestOverlap * size_;
        if (!at_rest && peak(worst(peak)) <= kPeakOverlap * size_) return;
        FallOutcome& fall = at_rest ? worst(last) : worst(peak);
        const FallPeak& overlap = at_rest ? fall.last.overlap : fall.peak.overlap;
        report(fall, overlap,
               {.rule = "ragdoll.self-overlap",
                .message =
                    fmt::format("\"{}\" {} {} deep in \"{}\".", name(overlap.body), at_rest ? "comes to rest" : "sinks",
                                length_text(overlap.value), name(overlap.other)),
                .measured = overlap.value,
                .limit = (at_rest ? kRestOverlap : kPeakOverlap) * size_,
                .unit = "m"});
    }

    void judge_rest() {
        FallOutcome& slowest = worst([](const FallOutcome& of) {
            return of.rest_seconds.value_or(of.allowed_seconds + 1 + of.last.speed.value);
        });
        FallOutcome& liveliest = worst([](const FallOutcome& of) { return of.energy_gain; });
        result_.metrics.push_back({"energy_gain", liveliest.energy_gain});
        if (!slowest.rest_seconds) {
            const FallPeak& speed = slowest.last.speed;
            report(slowest, speed,
                   {.rule = "ragdoll.unsettled",
                    .message = fmt::format("after {:.0f} s \"{}\" is still moving, at {} a second.",
                                           slowest.allowed_seconds, name(speed.body), length_text(speed.value)),
                    .measured = speed.value,
                    .limit = 0,
                    .unit = "m/s"});
        } else if (liveliest.energy_gain > kMostEnergyGain) {
            report(liveliest, liveliest.peak.gap,
                   {.rule = "ragdoll.unsettled",
                    .message = fmt::format("it gains {:.0f}% in energy from nowhere. The joint of \"{}\" is the most "
                                           "strained.",
                                           100 * liveliest.energy_gain, name(liveliest.peak.gap.body)),
                    .measured = 100 * liveliest.energy_gain,
                    .limit = 100 * kMostEnergyGain,
                    .unit = "%"});
        }
    }

private:
    template <class Measure>
    FallOutcome& worst(Measure measure) {
        return *std::ranges::max_element(falls_, {}, measure);
    }

    [[nodiscard]] const std::string& name(int body) const { return def_.bones[def_.bodies[body].bone].name; }

    /// If so, evening them out is no cure.
    [[nodiscard]] bool are_alike_in_mass(const FallPeak& peak) const {
        const auto [lighter, heavier] =
            std::minmax(def_.bodies[peak.body].mass.mass, def_.bodies[peak.other].mass.mass);
        return heavier < 3 * lighter;
    }

    [[nodiscard]] std::string mass(int body) const { return formats::mass_text(def_.bodies[body].mass.mass); }

    void report(FallOutcome& fall, const FallPeak& peak, formats::Finding finding) {
        const auto track = std::ranges::find(fall.replay.tracks, body_track(peak.body), &formats::ReplayTrack::name);
        fall.replay.markers.push_back({finding.rule, peak.frame, track->poses[peak.frame] * peak.position});
        finding.message = fall.replay.title + ": " + finding.message;
        finding.node = name(peak.body);
        finding.position = peak.position;
        finding.replay = fall.replay.id;
        result_.findings.push_back(raise(std::move(finding)));
    }

    const physcore::RagdollDef& def_;
    double size_;
    std::vector<FallOutcome>& falls_;
    ScenarioResult& result_;
};

/// Makes one of a scenario's falls, by its number and whether its replay is to move the skin.
using MakeFall = std::function<Result<FallOutcome>(std::size_t, bool)>;

/// Findings and metrics for a scenario's falls, with the replays of the first two and of any that a finding names.
Result<ScenarioResult> judge_falls(const formats::CookedAsset& asset, std::size_t count, const MakeFall& make_fall) {
    constexpr std::size_t kShown = 2;
    std::vector<FallOutcome> falls;
    for (std::size_t index = 0; index < count; ++index) {
        Result<FallOutcome> fall = make_fall(index, index < kShown);
        if (!fall) return fail(fall.error());
        falls.push_back(std::move(*fall));
    }
    ScenarioResult result;
    FallJudge judge(asset, falls, result);
    judge.judge_gaps();
    judge.judge_limits();
    judge.judge_overlaps();
    judge.judge_rest();
    for (std::size_t index = 0; index < count; ++index) {
        formats::Replay& replay = falls[index].replay;
        if (index >= kShown && replay.markers.empty()) continue;
        if (index >= kShown) {
            // A fall is the same each time, so the bones of the few that are named can wait until then.
            Result<FallOutcome> again = make_fall(index, true);
            if (!again) return fail(again.error());
            replay.tracks = std::move(again->replay.tracks);
        }
        result.replays.push_back(std::move(replay));
    }
    return result;
}

Result<FallOutcome> fall_as_planned(const formats::CookedAsset& asset, const ValidateDef& def, const FallPlan& plan,
                                    bool shown) {
    RagdollTrial trial(asset, def.settings.sim.hz, plan.id, plan.title, {plan.placement});
    if (shown) trial.record_bones();
    for (const auto& [size, center] : plan.boxes) trial.add_box(size, {center}, kFallSurface);
    if (plan.velocity != DVec3{}) trial.launch(plan.velocity, plan.spin);
    if (plan.ball) trial.add_projectile(*plan.ball);
    return trial.fall(plan.seconds);
}

struct MiddleOfClip {
    int clip = 0;

    /// Of the fastest body's bone, in m/s.
    double speed = 0;
};

/// Up to `most` clips, from the liveliest to the calmest.
std::vector<MiddleOfClip> choose_clips(const formats::CookedAsset& asset, const ValidateDef& def, std::size_t most) {
    const formats::Scene& scene = def.preview.scene;
    std::vector<MiddleOfClip> all;
    for (const int clip : clips_of(scene, asset.ragdoll->bones)) {
        const double middle = scene.clips[clip].duration / 2;
        const formats::ScenePose before = sample_clip(scene, scene.clips[clip], middle - 1 / def.settings.sim.hz);
        const formats::ScenePose now = sample_clip(scene, scene.clips[clip], middle);
        double speed = 0;
        for (const RagdollBody& body : asset.ragdoll->def.bodies) {
            const std::uint32_t node = asset.ragdoll->bones[body.bone].node;
            speed = std::max(speed, distance(before[node].translation, now[node].translation) * def.settings.sim.hz);
        }
        // Nothing moves its own size in a tenth of a second, but a clip that cuts from one place to another.
        if (speed < 10 * asset.bounds.diagonal()) all.push_back({clip, speed});
    }
    std::ranges::stable_sort(all, std::greater{}, &MiddleOfClip::speed);
    if (all.size() <= most) return all;
    std::vector<MiddleOfClip> chosen;
    chosen.reserve(most);
    for (std::size_t place = 0; place < most; ++place) chosen.push_back(all[place * all.size() / most]);
    return chosen;
}

/// How far the bodies' velocities are from those that the clip's own bones give their centres. The starts of chains
/// are left out, since they turn with the whole chain. m/s.
double handover_error(const formats::CookedAsset& asset, const RagdollTrial& trial, std::span<const Transform> before,
                      std::span<const Transform> now) {
    const RagdollDef& def = asset.ragdoll->def;
    double error = 0;
    for (std::size_t index = 0; index < def.bodies.size(); ++index) {
        const int bone = def.bodies[index].bone;
        const auto starts_here = [&](const RagdollChain& chain) { return chain.aims && chain.bones.front() == bone; };
        if (std::ranges::any_of(def.chains, starts_here)) continue;
        const BodyState state = trial.body_state(index);
        const DVec3 earlier = to_double(before[bone]) * (inverse(to_double(now[bone])) * state.center_of_mass);
        const DVec3 velocity = (state.center_of_mass - earlier) / double{trial.world().tick_seconds()};
        error = std::max(error, distance(velocity, to_double(state.linear_velocity)));
    }
    return error;
}

Result<FallOutcome> fall_from_clip(const formats::CookedAsset& asset, const ValidateDef& def, int index,
                                   const std::string& id, bool shown, double& error) {
    constexpr double kLeadInSeconds = 0.5;
    const formats::SceneClip& clip = def.preview.scene.clips[index];
    const double tick = 1 / def.settings.sim.hz;
    const auto pose_at = [&](int ticks_early) {
        return bone_pose(*asset.ragdoll, sample_clip(def.preview.scene, clip, clip.duration / 2 - ticks_early * tick),
                         asset.origin);
    };
    const int lead_in = static_cast<int>(std::min(kLeadInSeconds, clip.duration / 2) / tick);
    const std::string name = clip.name.empty() ? fmt::format("clip {}", index) : '"' + clip.name + '"';
    RagdollTrial trial(asset, def.settings.sim.hz, id, "Let go in " + name, {{}, pose_at(lead_in)});
    if (shown) trial.record_bones();
    for (int early = lead_in - 1; early >= 0; --early) trial.animate(pose_at(early));
    const std::vector<Transform> before = pose_at(1);
    const std::vector<Transform> now = pose_at(0);
    trial.hand_over(before, now);
    // A clip may be played in the air, or sink its feet a little.
    trial.add_floor(std::min(asset.bounds.low.y - asset.origin.y, trial.lowest_point()));
    if (trial.status()) error = std::max(error, handover_error(asset, trial, before, now));
    return trial.fall(kTumbleSeconds);
}

Result<ScenarioResult> judge_one(const formats::CookedAsset& asset, const ValidateDef& def, const FallPlan& plan) {
    return judge_falls(asset, 1, [&](std::size_t, bool shown) { return fall_as_planned(asset, def, plan, shown); });
}

}  // namespace

Result<ScenarioResult> drop_ragdoll(const formats::CookedAsset& asset, const ValidateDef& def) {
    if (!asset.ragdoll) return ScenarioResult{kNoRagdoll};
    const std::vector<FallPlan> plans = FallPlanner(asset).drops();
    double longest = 0;
    bool rested = true;
    Result<ScenarioResult> result = judge_falls(asset, plans.size(), [&](std::size_t index, bool shown) {
        Result<FallOutcome> fall = fall_as_planned(asset, def, plans[index], shown);
        rested = rested && fall && fall->rest_seconds;
        if (fall) longest = std::max(longest, fall->rest_seconds.value_or(0));
        return fall;
    });
    if (result && rested) result->metrics.push_back({"settle_s", longest});
    return result;
}

Result<ScenarioResult> tumble_ragdoll(const formats::CookedAsset& asset, const ValidateDef& def) {
    if (!asset.ragdoll) return ScenarioResult{kNoRagdoll};
    return judge_one(asset, def, FallPlanner(asset).stairs());
}

Result<ScenarioResult> hit_ragdoll(const formats::CookedAsset& asset, const ValidateDef& def) {
    if (!asset.ragdoll) return ScenarioResult{kNoRagdoll};
    return judge_one(asset, def, FallPlanner(asset).hit());
}

Result<ScenarioResult> hand_over_ragdoll(const formats::CookedAsset& asset, const ValidateDef& def) {
    constexpr std::size_t kMostClips = 4;
    if (!asset.ragdoll) return ScenarioResult{kNoRagdoll};
    const std::vector<MiddleOfClip> clips = choose_clips(asset, def, kMostClips);
    if (clips.empty()) return ScenarioResult{kNoClips};
    double error = 0;
    Result<ScenarioResult> result = judge_falls(asset, clips.size(), [&](std::size_t index, bool shown) {
        return fall_from_clip(asset, def, clips[index].clip, fmt::format("handover-{}", index + 1), shown, error);
    });
    if (result) result->metrics.push_back({"handover_error_m_s", error});
    return result;
}

}  // namespace pipelines::character
