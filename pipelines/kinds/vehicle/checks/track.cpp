
#include "pipelines/kinds/vehicle/checks/checks.h"
#include "pipelines/kinds/vehicle/kind.h"

#include <fmt/core.h>

#include <algorithm>

namespace pipelines::vehicle {

using formats::Severity;

namespace {

void judge_touches(const TestVehicle& subject, const Incidents& seen, Demand demand, const std::string& doing,
                   RunResult& run) {
    const formats::CookedAsset& asset = subject.asset;
    if (seen.scraped && demand != Demand::kStunt) {
        run.report({.rule = "vehicle.bottoms-out",
                    .message = fmt::format("While {}, the body touches the ground.", doing),
                    .node = asset.shapes[std::min(seen.scraped->part, asset.shapes.size() - 1)].node,
                    .position = seen.scraped->on_vehicle,
                    .replay = run.replay->id},
                   demand <= Demand::kOrdinary ? Severity::kWarning : Severity::kInfo);
    }
    if (seen.bottomed && demand <= Demand::kOrdinary) {
        const formats::CookedWheel& wheel = asset.vehicle->wheels[seen.bottomed->part];
        const physcore::WheelDef& def = subject.def.wheels[seen.bottomed->part];
        run.report({.rule = "vehicle.bottoms-out",
                    .message = fmt::format("While {}, the wheel {} uses up its {} of travel.", doing, wheel.name,
                                           formats::length_text(def.bump)),
                    .node = wheel.nodes.empty() ? "" : wheel.name,
                    .position = asset.origin + to_double(def.center),
                    .measured = def.bump,
                    .limit = def.bump,
                    .unit = "m",
                    .replay = run.replay->id});
    }
}

void judge_tipping(const TestVehicle& subject, const Incidents& seen, const std::string& doing, RunResult& run) {
    formats::Finding finding{.rule = "vehicle.rollover",
                             .message = fmt::format("While {}, it {}.", doing,
                                                    seen.overturned ? "overturns" : "lifts all the wheels of one side"),
                             .position = subject.asset.mass->center,
                             .replay = run.replay->id};
    if (const double tips_at = subject.track / (2 * subject.center_height);
        !subject.def.balance && tips_at < 1.25 * subject.grip) {
        finding.message +=
            fmt::format(" With a track of {} and its centre of mass {} up, it tips at about {} g; its tyres hold {} g.",
                        formats::length_text(subject.track), formats::length_text(subject.center_height),
                        number_text(tips_at), number_text(subject.grip));
        finding.measured = tips_at;
        finding.limit = subject.grip;
        finding.unit = "g";
    }
    run.report(finding, seen.overturned ? Severity::kError : Severity::kWarning);
}

void check_targets(const formats::Settings& settings, const Performance& known, ScenarioResult& result) {
    const auto check = [&](const char* key, std::optional<double> target, std::optional<double> measured, bool is_most,
                           const char* what, const char* unit, const char* replay, const char* fix) {
        if (!target || (measured && (is_most ? *measured <= *target : *measured >= *target))) return;
        const std::string figure = measured ? fmt::format("is {} {}", number_text(*measured), unit) : "was not reached";
        result.findings.push_back(
            raise({.rule = "vehicle.target",
                   .message = fmt::format("{} {}; vehicle.target.{} is {}.", what, figure, key, number_text(*target)),
                   .measured = measured,
                   .limit = target,
                   .unit = unit,
                   .fix = fix,
                   .replay = known.stands ? replay : ""}));
    };
    check("zero_to_100_s", settings.vehicle.target.zero_to_100_s, known.zero_to_100, true, "0-100 km/h", "s",
          "acceleration", "Raise vehicle.power_kw or vehicle.tire_friction, or lower mass.kg.");
    check("top_speed_kmh", settings.vehicle.target.top_speed_kmh, known.top_speed * 3.6, false, "The top speed", "km/h",
          "acceleration", "Raise vehicle.power_kw, or lower vehicle.drag_area_m2.");
    std::optional<double> from_100;
    // A vehicle that is slower stopped from less, and the distance goes with the square.
    if (known.braking_from > 0)
        from_100 = known.braking_distance * (kHundredKmh / known.braking_from) * (kHundredKmh / known.braking_from);
    check("braking_100_m", settings.vehicle.target.braking_100_m, from_100, true, "The stop from 100 km/h", "m",
          "braking", "Raise vehicle.tire_friction or vehicle.brake_torque.");
    check("lateral_g", settings.vehicle.target.lateral_g, known.lateral_g, false, "The cornering limit", "g",
          known.lateral_g ? "skid-pad" : "", "Raise vehicle.tire_friction, and lower mass.center to match.");
}

/// What the earlier runs must have shown. Each includes those before it.
enum class Needs : std::uint8_t { kNothing, kStanding, kSpeed, kSteering };

struct TrackRun {
    const char* title;
    VehicleRun* run;
    Needs needs;
};

constexpr TrackRun kTrackRuns[] = {
    {"Settling", run_settle, Needs::kNothing},
    {"Acceleration", run_acceleration, Needs::kStanding},
    {"Braking", run_braking, Needs::kSpeed},
    {"Hands off", run_hands_off, Needs::kSpeed},
    {"Skid pad", run_skid_pad, Needs::kSteering},
    {"Slalom", run_slalom, Needs::kSteering},
    {"Slope", run_slope, Needs::kStanding},
    {"Kerb", run_kerb, Needs::kSpeed},
    {"Slot", run_slot, Needs::kSpeed},
    {"Washboard", run_washboard, Needs::kSpeed},
    {"Jump", run_jump, Needs::kSpeed},
    // Its settings are checked even for a vehicle that cannot drive it.
    {"Route", run_route, Needs::kNothing},
};

std::string unmet_need(Needs needs, const TestVehicle& subject, const Performance& known) {
    if (needs >= Needs::kStanding && !known.stands) return "it does not stand on its wheels";
    if (needs >= Needs::kSpeed && known.top_speed < subject.pace) return "it does not get going";
    if (needs >= Needs::kSteering && subject.lock_curvature == 0) return "it cannot steer";
    return {};
}

/// Keeps the first finding of each rule, or a later one that is worse: they have one cause. Each seam has its own.
void merge_finding(formats::Finding finding, std::vector<formats::Finding>& findings) {
    const auto same = std::ranges::find(findings, finding.rule, &formats::Finding::rule);
    if (same == findings.end() || finding.rule == "vehicle.seam") {
        findings.push_back(std::move(finding));
    } else if (finding.severity > same->severity) {
        *same = std::move(finding);
    }
}

}  // namespace

std::string speed_text(double metres_a_second) { return number_text(metres_a_second * 3.6) + " km/h"; }

Result<RunResult> judge_run(VehicleTrial& trial, Demand demand, const std::string& doing, RunResult run) {
    const TestVehicle& subject = trial.subject();
    // A fall is worth seeing to its end, but what it touches on the way does not count.
    const Incidents seen = trial.incidents();
    for (const double end = trial.seconds() + 1.5 * subject.pace;
         seen.overturned && trial.status() && trial.seconds() < end;)
        trial.drive({.brake = 1});
    Result<formats::Replay> replay = trial.finish();
    if (!replay) return physcore::fail(replay.error());
    run.replay = std::move(*replay);
    if (seen.jackknifed) run.failure = "it jackknifes";

    if (seen.overturned || (seen.lifted && demand <= Demand::kOrdinary)) {
        if (demand != Demand::kStanding) judge_tipping(subject, seen, doing, run);
    } else {
        const bool is_stopped = !run.failure.empty() && seen.scraped;
        judge_touches(subject, seen, is_stopped ? Demand::kOrdinary : demand, doing, run);
        if (!run.failure.empty() && !is_stopped && demand != Demand::kStanding)
            run.report({.rule = "vehicle.stuck",
                        .message = fmt::format("While {}, {}.", doing, run.failure),
                        .replay = run.replay->id});
    }
    if (seen.overturned) run.failure = "it overturns";
    return run;
}

Result<ScenarioResult> prove_vehicle(const formats::CookedAsset& asset, const ValidateDef& def) {
    if (!asset.vehicle) return ScenarioResult{"It has no wheels to drive on."};
    TestVehicle subject(asset, def.settings.sim.hz);
    Performance known;
    ScenarioResult result;
    formats::Sheet runs{"Runs", {"Run", "Outcome", "Measured"}};
    std::int64_t completed = 0;
    for (const TrackRun& entry : kTrackRuns) {
        const std::string unmet = unmet_need(entry.needs, subject, known);
        Result<RunResult> run = unmet.empty() ? entry.run(subject, def, known) : RunResult{.skipped = unmet};
        if (!run) return physcore::fail(run.error());
        for (formats::Finding& finding : run->findings) merge_finding(std::move(finding), result.findings);
        if (!run->skipped.empty()) runs.rows.push_back({entry.title, "Skipped: " + run->skipped, ""});
        if (!run->replay) continue;

        runs.rows.push_back(
            {entry.title, run->failure.empty() ? "Completed" : "Failed: " + run->failure, run->figures});
        completed += run->failure.empty() ? 1 : 0;
        std::ranges::move(run->metrics, std::back_inserter(result.metrics));
        std::ranges::move(run->plots, std::back_inserter(result.visuals.plots));
        result.replays.emplace_back(std::move(*run->replay)).title = entry.title;
        if (known.rest) {
            subject.stance = known.rest->stance;
            subject.center_height = known.rest->center_height;
        }
    }
    // Targets that are set for a whole fleet are not for what has no engine.
    if (!subject.hitch) check_targets(def.settings, known, result);
    result.metrics.push_back({"runs", static_cast<std::int64_t>(runs.rows.size())});
    result.metrics.push_back({"runs_completed", completed});
    describe_vehicle(subject, known, std::move(runs), result);
    return result;
}

}  // namespace pipelines::vehicle
