// The runs down the straight.

#include "pipelines/kinds/vehicle/checks/checks.h"

#include <fmt/core.h>

#include <algorithm>
#include <deque>

namespace pipelines::vehicle {
namespace {

/// It has its top speed when it gains less than this share in that many seconds, or when time is up.
constexpr double kLeastGain = 0.001;
constexpr double kGainSeconds = 3;
constexpr double kLongestRun = 180;

/// Of the distance.
constexpr double kMostPull = 0.02;

/// Half the straight's width, in lengths of the vehicle.
constexpr double kRunOff = 30;

bool start_on_straight(VehicleTrial& trial, double road, double speed) {
    const double side = kRunOff * trial.subject().length;
    trial.add_ground(-side, side, -side, road + side);
    return trial.start({}, speed);
}

std::vector<DVec3> straight_path() { return {{0, 0, 0}, {0, 0, 1}}; }

/// At the limiter in its last gear, which it cannot pass.
double geared_speed(const physcore::VehicleDef& def) {
    double radius = 0;
    for (const physcore::WheelDef& wheel : def.wheels) radius = std::max<double>(radius, wheel.radius);
    return def.engine.max_speed * radius / (def.gearbox.ratios.back() * def.gearbox.final_drive);
}

const char* straight_failure(const VehicleTrial& trial) {
    const bool has_left =
        std::abs(trial.position().x) > (kRunOff - 1) * trial.subject().length || trial.forward().z < 0;
    return has_left ? "it spins or leaves the road" : "";
}

}  // namespace

Result<RunResult> run_acceleration(const TestVehicle& subject, const ValidateDef& /*def*/, Performance& known) {
    const double road = (subject.hitch ? Tug::kTopSpeed : std::min(geared_speed(subject.def), 200.0)) * kLongestRun;
    VehicleTrial trial(subject, "acceleration", VehicleTrial::kCalmReplayHertz);
    if (!start_on_straight(trial, road, 0)) return physcore::fail(trial.status().error());
    Driver driver(trial, straight_path());

    // The best so far, since a change of gear costs a little.
    std::deque<double> bests;
    double last = 0;
    while (trial.seconds() < kLongestRun && trial.position().z < road && *straight_failure(trial) == 0 &&
           trial.drive(driver.follow(1e9))) {
        const double speed = trial.velocity().z;
        if (!known.zero_to_100 && speed >= kHundredKmh) {
            known.zero_to_100 = trial.seconds() - (speed - kHundredKmh) / (speed - last) / subject.hertz;
            trial.recorder().mark("100 km/h", trial.position());
        }
        last = speed;
        bests.push_back(known.top_speed = std::max(known.top_speed, speed));
        if (static_cast<double>(bests.size()) < kGainSeconds * subject.hertz) continue;
        if (known.top_speed - bests.front() <= kLeastGain * known.top_speed) break;
        bests.pop_front();
    }
    RunResult run{.figures = (subject.hitch ? "Towed at " : "Top speed ") + speed_text(known.top_speed),
                  .failure = known.top_speed < subject.pace ? "it does not get going" : straight_failure(trial),
                  .metrics = {{"top_speed_m_s", known.top_speed}}};
    if (known.zero_to_100) {
        run.metrics.push_back({"zero_to_100_s", *known.zero_to_100});
        run.figures += fmt::format("; 0-100 km/h in {} s", number_text(*known.zero_to_100));
    }
    return judge_run(trial, Demand::kOrdinary, "speeding up", std::move(run));
}

Result<RunResult> run_braking(const TestVehicle& subject, const ValidateDef& /*def*/, Performance& known) {
    const double from = std::min(kHundredKmh, 0.9 * known.top_speed);
    // Room to stop at a fiftieth of a g.
    const double road = from * from / (0.04 * kGravity);
    VehicleTrial trial(subject, "braking");
    if (!start_on_straight(trial, road, from)) return physcore::fail(trial.status().error());
    Driver driver(trial, straight_path());
    const auto has_stopped = [&] {
        return length(flattened(trial.velocity())) < 0.002 * from || trial.velocity().z < 0;
    };
    while (!has_stopped() && trial.position().z < road && trial.seconds() < kLongestRun &&
           trial.drive({.steer = driver.follow(0).steer, .brake = 1})) {
    }
    known.braking_from = from;
    known.braking_distance = length(flattened(trial.position()));
    RunResult run{.figures = fmt::format("Stops from {} in {}", speed_text(from), length_text(known.braking_distance)),
                  .failure = has_stopped() ? straight_failure(trial) : "it does not stop",
                  .metrics = {{"braking_from_m_s", from}, {"braking_distance_m", known.braking_distance}}};
    // It rocks back on its springs.
    for (const double end = trial.seconds() + 0.7; trial.seconds() < end && trial.drive({.brake = 1});) {
    }
    return judge_run(trial, Demand::kOrdinary, "braking", std::move(run));
}

Result<RunResult> run_hands_off(const TestVehicle& subject, const ValidateDef& /*def*/, Performance& known) {
    const double stretch = 12 * subject.length;
    VehicleTrial trial(subject, "hands-off");
    if (!start_on_straight(trial, 10 * stretch, known.speed_for(subject, 5)))
        return physcore::fail(trial.status().error());

    // Power and brakes may pull opposite ways, so the widest that it strays counts.
    double drift = 0;
    double travelled = 0;
    const auto go = [&](const physcore::VehicleInput& input) {
        travelled += length(flattened(trial.velocity())) / subject.hertz;
        if (std::abs(trial.position().x) > std::abs(drift)) drift = trial.position().x;
        return trial.seconds() < 60 && *straight_failure(trial) == 0 && trial.drive(input);
    };
    const auto gently = static_cast<float>(0.5 * std::min(1.0, subject.grip));
    while (travelled < stretch && go({.throttle = gently})) {
    }
    while (trial.speed() > 0.5 * subject.pace && travelled < 3 * stretch && go({.brake = 0.4f})) {
    }
    const double share = std::abs(drift) / std::max(travelled, subject.length);
    const std::string figures = fmt::format("{} to the {} in {}", length_text(std::abs(drift)),
                                            drift > 0 ? "left" : "right", length_text(travelled));
    RunResult run{.figures = share < 1e-4 ? "Holds its line" : "Strays " + figures, .metrics = {{"pull", share}}};
    if (share > kMostPull) {
        formats::Finding finding{.rule = "vehicle.pulls",
                                 .message = fmt::format("With the steering straight, it strays {}.", figures),
                                 .position = subject.asset.mass->center,
                                 .measured = 100 * share,
                                 .limit = 100 * kMostPull,
                                 .unit = "%",
                                 .replay = "hands-off"};
        const auto askew = std::ranges::max_element(
            subject.def.wheels, {}, [](const physcore::WheelDef& wheel) { return std::abs(wheel.toe); });
        if (askew->toe != 0) {
            const formats::CookedWheel& wheel = subject.asset.vehicle->wheels[askew - subject.def.wheels.begin()];
            finding.message += fmt::format(" The wheel {} is {} degrees askew.", wheel.name,
                                           number_text(physcore::trig::degrees(std::abs(askew->toe))));
            finding.node = wheel.nodes.empty() ? "" : wheel.name;
            finding.position = subject.asset.origin + to_double(askew->center);
            finding.fix = "Straighten the wheel, or set vehicle.toe to 0.";
        }
        run.report(finding);
    }
    return judge_run(trial, Demand::kOrdinary, "running straight", std::move(run));
}

}  // namespace pipelines::vehicle
