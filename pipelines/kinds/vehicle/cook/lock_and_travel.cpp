// Suits the steering lock and the suspension's travel to the wheel arches.

#include "formats/text/quantity.h"
#include "pipelines/kinds/vehicle/cook/vehicle_work.h"
#include "pipelines/kinds/vehicle/cook/wheel_arch.h"
#include "pipelines/kinds/vehicle/kind.h"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>
#include <utility>

namespace pipelines::vehicle {
namespace {

/// A lock or a travel: what is wanted where the arches leave room, how far it is cut to keep the tyre out of the body,
/// and how far to keep a clip out of sight. The last still drives well.
struct Allowance {
    double wanted = 0;
    double modest = 0;
    double least = 0;
};

/// Degrees; and radii.
constexpr Allowance kRoadLock{32, 20, 14};
constexpr Allowance kForkliftLock{50, 32, 20};
constexpr Allowance kTravel{0.4, 0.16, 0.12};
constexpr int kFittingSteps = 6;

/// In radii, beyond how it was modelled. A tyre cuts the body when it sinks in by the first. A player sees that when it
/// comes out on the other side by the second, or when the wheel's face loses the third.
constexpr double kClipTolerance = 0.08;
constexpr double kSeenPoking = 0.05;
constexpr double kSeenSwallowed = 0.3;

enum class Sight : std::uint8_t { kHidden, kSwallowed, kPokesOut };

struct Clip {
    Cut cut;
    Sight sight = Sight::kHidden;
    std::size_t wheel = 0;
    const char* when = "";
};

bool shows(const std::optional<Clip>& clip) { return clip && clip->sight != Sight::kHidden; }

std::optional<Clip> worse_of(const std::optional<Clip>& a, const std::optional<Clip>& b) {
    return a && (!b || std::tie(a->sight, a->cut.depth) >= std::tie(b->sight, b->cut.depth)) ? a : b;
}

/// What stays still as the wheels move. A shadow drawn on the road is no arch.
Mesh still_art(const VehicleWork& job) {
    const WheelSet& set = job.stance.set;
    Mesh body{job.drawn.positions};
    const auto is_at_road = [&](std::uint32_t corner) { return set.wheels[0].is_at_road(body.positions[corner]); };
    for (std::size_t triangle = 0; triangle < job.drawn.triangles.size(); ++triangle) {
        if (set.wheel_of[triangle] != kNoWheel || job.carried_by[triangle] != kNoWheel ||
            std::ranges::all_of(job.drawn.triangles[triangle], is_at_road))
            continue;
        body.triangles.push_back(job.drawn.triangles[triangle]);
        body.tags.push_back(job.drawn.tags[triangle]);
    }
    return body;
}

/// Tries the wheels in their arches. Each answer is the worst of the wheels that cut the body.
class Arches {
public:
    explicit Arches(const VehicleWork& job) : job_(job), body_(still_art(job)), tree_(body_) {
        const formats::VehicleSettings& settings = job.work.settings.vehicle;
        const WheelSet& set = job.stance.set;
        std::vector<std::vector<Corners>> tires(set.wheels.size());
        for (std::size_t triangle = 0; triangle < set.wheel_of.size(); ++triangle) {
            if (set.wheel_of[triangle] != kNoWheel)
                tires[set.wheel_of[triangle]].push_back(corners_of(job.drawn.positions, job.drawn.triangles[triangle]));
        }
        for (std::size_t wheel = 0; wheel < tires.size(); ++wheel) {
            const double reach =
                std::max({kTravel.wanted * radius(wheel), settings.bump_m.value_or(0), settings.droop_m.value_or(0)});
            arches_.emplace_back(body_, tree_, set.wheels[wheel], tires[wheel], reach);
            const WheelPose straight{0, -job.stance.saved_turn(wheel)};
            rests_.push_back(
                {arches_.back().intrusion(straight), arches_.back().swallowed(straight, outward(wheel)).depth});
        }
    }

    /// Its arches point into it.
    Arches(const Arches&) = delete;
    Arches& operator=(const Arches&) = delete;

    [[nodiscard]] std::optional<Clip> at_lock() const {
        std::optional<Clip> worst;
        for (std::size_t wheel = 0; wheel < arches_.size(); ++wheel) {
            // A wheel alone on its axle is held by a fork, which in life turns with it.
            if (def(wheel).steer == 0 || job_.stance.is_alone(wheel)) continue;
            for (const float input : {-1.0f, 1.0f})
                worst = worse_of(
                    worst, try_pose(wheel, {0, steering_angle(job_.vehicle.def, def(wheel), input)}, "At full lock"));
        }
        return worst;
    }

    [[nodiscard]] std::optional<Clip> at_bump() const {
        std::optional<Clip> worst;
        for (std::size_t wheel = 0; wheel < arches_.size(); ++wheel)
            worst = worse_of(worst, try_pose(wheel, {def(wheel).bump, 0}, "At full travel"));
        return worst;
    }

    /// Whether a tyre comes out through the body at full lock and full bump at once.
    [[nodiscard]] bool pokes_out_turned() const {
        for (std::size_t wheel = 0; wheel < arches_.size(); ++wheel) {
            if (def(wheel).steer == 0 || job_.stance.is_alone(wheel)) continue;
            for (const float input : {-1.0f, 1.0f}) {
                const double turn = steering_angle(job_.vehicle.def, def(wheel), input) - job_.stance.saved_turn(wheel);
                if (arches_[wheel].poking_out({def(wheel).bump, turn}).deepest > kSeenPoking * radius(wheel))
                    return true;
            }
        }
        return false;
    }

    [[nodiscard]] std::optional<Clip> at_droop() const {
        std::optional<Clip> worst;
        for (std::size_t wheel = 0; wheel < arches_.size(); ++wheel)
            worst = worse_of(worst, try_pose(wheel, {-def(wheel).droop, 0}, "At full droop"));
        return worst;
    }

    [[nodiscard]] std::optional<Clip> at_rest() const {
        std::optional<Clip> worst;
        for (std::size_t wheel = 0; wheel < arches_.size(); ++wheel) {
            if (rests_[wheel].cut.depth > kClipTolerance * radius(wheel))
                worst = worse_of(worst, Clip{rests_[wheel].cut, Sight::kHidden, wheel, "As modelled"});
        }
        return worst;
    }

private:
    struct Rest {
        Cut cut;
        double swallowed = 0;
    };

    [[nodiscard]] const physcore::WheelDef& def(std::size_t wheel) const { return job_.vehicle.def.wheels[wheel]; }
    [[nodiscard]] double radius(std::size_t wheel) const { return job_.stance.set.wheels[wheel].radius; }
    [[nodiscard]] double outward(std::size_t wheel) const {
        return job_.stance.local(job_.stance.set.wheels[wheel].center).x < job_.stance.footprint.center().x ? -1 : 1;
    }

    [[nodiscard]] std::optional<Clip> try_pose(std::size_t wheel, WheelPose pose, const char* when) const {
        const WheelArch& arch = arches_[wheel];
        pose.turn -= job_.stance.saved_turn(wheel);
        const Cut out = arch.poking_out(pose);
        if (out.depth > kSeenPoking * radius(wheel)) return Clip{out, Sight::kPokesOut, wheel, when};
        if (const Cut lost = arch.swallowed(pose, outward(wheel));
            lost.depth - rests_[wheel].swallowed > kSeenSwallowed * radius(wheel))
            return Clip{lost, Sight::kSwallowed, wheel, when};
        const Cut cut = arch.intrusion(pose);
        // A speck of tyre on the bonnet is no cause for a warning, but is worth a shorter travel.
        const bool has_speck = pose.rise > 0 && out.deepest > 0 && cut.depth > 0;
        if (!has_speck && cut.depth - rests_[wheel].cut.depth <= kClipTolerance * radius(wheel)) return {};
        return Clip{cut, Sight::kHidden, wheel, when};
    }

    const VehicleWork& job_;
    Mesh body_;
    TriangleTree tree_;
    std::vector<WheelArch> arches_;
    std::vector<Rest> rests_;
};

/// Takes the most that cuts nothing; or else the modest amount, or the most below it that hides the clip. What cannot
/// be hidden is not worth a vehicle that hardly turns. `try_with` sets an amount and gives what it does.
std::optional<Clip> choose_amount(const Allowance& allowance,
                                  physcore::FunctionRef<std::optional<Clip>(double)> try_with) {
    if (!try_with(allowance.wanted)) return {};
    std::optional<Clip> clip = try_with(allowance.modest);
    for (int step = 1; !clip && step <= kFittingSteps; ++step) {
        if (!try_with(allowance.wanted + (allowance.modest - allowance.wanted) * step / kFittingSteps)) break;
    }
    if (!shows(clip)) return clip;
    for (const double amount : {(allowance.modest + allowance.least) / 2, allowance.least}) {
        if (clip = try_with(amount); !shows(clip)) return clip;
    }
    return try_with(allowance.modest);
}

/// The front axle, and any close behind it, which then aim at the same centre. A forklift steers with its rear axle.
void set_lock(VehicleWork& job, double degrees) {
    const Stance& stance = job.stance;
    for (std::size_t index = 0; index < stance.axle_of.size(); ++index) {
        const double behind = stance.footprint.high.z - stance.local(stance.set.wheels[index].center).z;
        double share = 0;
        if (stance.purpose == Purpose::kForklift) {
            share = stance.axle_of[index] + 1 == stance.axle_count() ? -1 : 0;
        } else if (stance.axle_of[index] == 0) {
            share = 1;
        } else if (behind < 0.36 * stance.wheelbase() && stance.axle_count() > 3) {
            share = 1 - 1.15 * behind / stance.wheelbase();
        }
        job.vehicle.def.wheels[index].steer = static_cast<float>(physcore::trig::radians(degrees) * share);
    }
}

std::optional<Clip> fit_steering(VehicleWork& job, const Arches& arches) {
    const Stance& stance = job.stance;
    std::vector<double> angles = job.work.settings.vehicle.steer;
    if (angles.size() == 1) {
        angles.resize(stance.axle_count(), 0);
        if (stance.purpose == Purpose::kForklift) angles.back() = -std::abs(std::exchange(angles.front(), 0));
    }
    angles = job.by_axle("vehicle.steer", angles);
    for (std::size_t index = 0; index < angles.size(); ++index)
        job.vehicle.def.wheels[index].steer = static_cast<float>(physcore::trig::radians(angles[index]));
    if (!angles.empty() || stance.axle_count() == 1 || stance.leans_on_hitch) return arches.at_lock();
    return choose_amount(stance.purpose == Purpose::kForklift ? kForkliftLock : kRoadLock, [&](double degrees) {
        set_lock(job, degrees);
        return arches.at_lock();
    });
}

std::optional<Clip> fit_travel(VehicleWork& job, const Arches& arches) {
    const formats::VehicleSettings& settings = job.work.settings.vehicle;
    const double radius =
        std::min(std::ranges::min(job.stance.set.wheels, {}, &Disc::radius).radius, 0.2 * job.stance.outline.size().z);
    const auto set_all = [&](float physcore::WheelDef::* field, double metres) {
        for (physcore::WheelDef& wheel : job.vehicle.def.wheels) wheel.*field = static_cast<float>(metres);
    };
    const auto try_bump = [&](double metres) {
        set_all(&physcore::WheelDef::bump, metres);
        return arches.at_bump();
    };
    std::optional<Clip> bump = settings.bump_m
                                   ? try_bump(*settings.bump_m)
                                   : choose_amount(kTravel, [&](double radii) { return try_bump(radii * radius); });

    // Both extremes at once are too rare for a warning, but are worth a shorter travel.
    const double step = (kTravel.wanted - kTravel.modest) / kFittingSteps * radius;
    const float& chosen = job.vehicle.def.wheels[0].bump;
    while (!settings.bump_m && chosen > kTravel.modest * radius + step / 2 && arches.pokes_out_turned())
        bump = try_bump(chosen - step);

    // A short droop lifts wheels off the road, so it is cut only for a clip that shows.
    set_all(&physcore::WheelDef::droop, settings.droop_m.value_or(kTravel.wanted * radius));
    if (!settings.droop_m && shows(arches.at_droop()))
        set_all(&physcore::WheelDef::droop, (kTravel.wanted + kTravel.modest) / 2 * radius);
    return worse_of(bump, arches.at_droop());
}

formats::Finding describe_clip(const VehicleWork& job, const Clip& clip, const char* fix) {
    constexpr double kLimits[] = {kClipTolerance, kSeenSwallowed, kSeenPoking};
    constexpr const char* kVerbs[][2] = {{"cuts", "into"}, {"is seen to sink", "into"}, {"comes", "out through"}};
    const auto sight = static_cast<std::size_t>(clip.sight);
    const std::string& body = job.work.scene.nodes[clip.cut.tag].name;
    const int tire = job.tire_nodes[clip.wheel];
    return raise({.rule = "vehicle.wheel-clips",
                  .message = fmt::format(
                      "{}, the wheel {} {} {} {} {}.", clip.when, job.vehicle.wheels[clip.wheel].name, kVerbs[sight][0],
                      formats::length_text(clip.cut.depth), kVerbs[sight][1], body.empty() ? "the body" : body),
                  .node = tire < 0 ? "" : job.work.scene.nodes[tire].name,
                  .position = clip.cut.position + job.work.asset.origin,
                  .measured = clip.cut.depth,
                  .limit = kLimits[sight] * job.stance.set.wheels[clip.wheel].radius,
                  .unit = "m",
                  .fix = fix},
                 shows(clip) ? formats::Severity::kWarning : formats::Severity::kInfo);
}

}  // namespace

Findings fit_wheels_to_arches(VehicleWork& job) {
    constexpr const char* kHidden = "Nothing: a player does not see it.";
    const Arches arches(job);
    Findings findings;
    if (const auto clip = fit_steering(job, arches))
        findings.push_back(
            describe_clip(job, *clip, shows(clip) ? "Widen the wheel arch, or lower vehicle.steer." : kHidden));
    if (const auto clip = fit_travel(job, arches)) {
        findings.push_back(describe_clip(
            job, *clip, shows(clip) ? "Raise the wheel arch, or lower vehicle.bump_m or vehicle.droop_m." : kHidden));
    }
    if (const auto clip = arches.at_rest(); clip && findings.empty())
        findings.push_back(describe_clip(job, *clip, "Nothing, if that is the style. Otherwise cut an arch for it."));
    return findings;
}

}  // namespace pipelines::vehicle
