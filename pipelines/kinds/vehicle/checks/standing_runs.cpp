// The runs in which the vehicle should not move.

#include "pipelines/geometry/reach.h"
#include "pipelines/kinds/vehicle/checks/checks.h"

#include <fmt/core.h>

#include <memory>

namespace pipelines::vehicle {
namespace {

/// It is at rest when no point has been faster than this, in m/s, for half a second; both for a car.
constexpr double kRestSpeed = 0.002;
constexpr double kSettleLimit = 6;

constexpr double kParkedSeconds = 10;
constexpr double kMostCreep = 0.001;

/// When it came to rest, if it did.
std::optional<double> wait_for_rest(VehicleTrial& trial, const physcore::VehicleInput& input) {
    const TestVehicle& subject = trial.subject();
    // What is larger than a car is slower.
    const double limit = kSettleLimit * std::max(1.0, std::sqrt(subject.length / 4));
    double moved_at = 0;
    while (trial.drive(input) && moved_at < limit) {
        if (trial.unrest() > kRestSpeed * subject.pace) moved_at = trial.seconds();
        if (trial.seconds() - moved_at > 0.5) return moved_at;
    }
    return {};
}

/// A body that is level with the bottom of its tyres bears no weight at rest, but drags as soon as it moves.
std::optional<Incident> find_grazing_shape(const VehicleTrial& trial) {
    constexpr double kLeastClearance = 0.01;
    const formats::CookedAsset& asset = trial.subject().asset;
    for (std::size_t index = 0; index < asset.shapes.size(); ++index) {
        const formats::CookedShape& part = asset.shapes[index];
        const DTransform pose = trial.state().pose * to_double(part.transform);
        const double height = pose.position.y - reach_below(part.shape, pose.rotation);
        if (height >= kLeastClearance * trial.subject().radius) continue;
        const DVec3 below = flattened(trial.state().pose * to_double(part.shape.bounds(part.transform).center()));
        return Incident{inverse(trial.state().pose) * below + asset.origin, below, index};
    }
    return {};
}

/// Parks it on a slope, at a heading from uphill. Angles are in degrees. Returns how far it creeps.
double park(VehicleTrial& trial, double slope, double heading) {
    const TestVehicle& subject = trial.subject();
    const physcore::DQuat tilt = physcore::axis_angle(DVec3{-1, 0, 0}, physcore::trig::radians(slope));
    trial.add_box(DVec3{24, 1, 24} * subject.length, {rotate(tilt, DVec3{0, -subject.length / 2, 0}), tilt},
                  kRoadSurface);
    if (!trial.start({{}, tilt * physcore::axis_angle(DVec3{0, 1, 0}, physcore::trig::radians(heading))}, 0)) return 0;

    // The body first leans over on its springs, which is no creep.
    const physcore::VehicleInput parked{.handbrake = 1};
    const auto has_run_away = [&] { return length(trial.position()) > 3 * subject.length + subject.center_height; };
    for (double calm = 0; calm < 0.5 && trial.seconds() < kSettleLimit && !has_run_away() && trial.drive(parked);)
        calm = trial.unrest() < 0.1 * kRestSpeed * subject.pace ? calm + 1 / subject.hertz : 0;
    const DVec3 from = has_run_away() ? DVec3{} : trial.position();
    const double end = trial.seconds() + kParkedSeconds;
    while (trial.seconds() < end && !has_run_away() && trial.drive(parked)) {
    }
    return distance(from, trial.position());
}

}  // namespace

Result<RunResult> run_settle(const TestVehicle& subject, const ValidateDef& /*def*/, Performance& known) {
    VehicleTrial trial(subject, "settle");
    trial.add_ground(-4 * subject.length, 4 * subject.length, -4 * subject.length, 4 * subject.length);
    // A slight tilt, or what is balanced on a line would stay so.
    const physcore::DQuat tilt = physcore::axis_angle(normalize(DVec3{1, 0, 1}), 0.002);
    if (!trial.start({{0, 0.2 * subject.radius, 0}, tilt}, 0)) return physcore::fail(trial.status().error());

    const physcore::VehicleInput braked{.brake = 1};
    const std::optional<double> settled = wait_for_rest(trial, braked);
    const double unrest = trial.unrest();
    // What it touched on landing does not count: what it touches now does.
    trial.forget_incidents();
    trial.drive(braked);
    Incidents seen = trial.incidents();
    if (settled && !seen.scraped) seen.scraped = find_grazing_shape(trial);
    const double tilted = physcore::trig::degrees(physcore::trig::acos(trial.up().y));
    const bool has_fallen = seen.overturned || (seen.scraped && tilted > 10);
    known.stands = !has_fallen && !seen.scraped;
    RunResult run{.figures = settled ? fmt::format("At rest after {} s", number_text(*settled)) : "",
                  .failure = !known.stands ? "it does not stand on its wheels"
                             : settled     ? ""
                                           : "it does not come to rest"};
    if (has_fallen) {
        run.report({.rule = "vehicle.unsettled",
                    .message = "Set down on level ground, it falls over.",
                    .position = subject.asset.mass->center,
                    .fix = subject.wheelbase <= subject.radius
                               ? "It has one axle, and cannot stand alone. If it is towed, set vehicle.hitch. "
                                 "Otherwise set kind to prop, or add a wheel with vehicle.wheel_positions."
                               : "Bring mass.center back between the wheels, or turn vehicle.balance on.",
                    .replay = "settle"},
                   formats::Severity::kError);
        trial.forget_incidents();
    } else if (seen.scraped) {
        run.report({.rule = "vehicle.bottoms-out",
                    .message = "At rest it stands on its body, and not on its wheels alone.",
                    .node = subject.asset.shapes[seen.scraped->part].node,
                    .position = seen.scraped->on_vehicle,
                    .replay = "settle"},
                   formats::Severity::kError);
    } else if (!settled) {
        run.report({.rule = "vehicle.unsettled",
                    .message = fmt::format("{:.0f} s after it is set down, it still moves at {}/s.", trial.seconds(),
                                           length_text(unrest)),
                    .position = subject.asset.mass->center,
                    .measured = unrest,
                    .limit = kRestSpeed * subject.pace,
                    .unit = "m/s",
                    .replay = "settle"});
    } else {
        run.metrics = {{"settle_s", *settled}};
        // Later runs start from here, facing as before.
        const DVec3 heading = normalize(flattened(trial.forward()));
        const physcore::DQuat back = physcore::axis_angle(DVec3{0, 1, 0}, -physcore::trig::atan2(heading.x, heading.z));
        known.rest = RestPose{DTransform{{}, back} * DTransform{-flattened(trial.position())} * trial.state().pose,
                              trial.position().y};
    }
    return judge_run(trial, Demand::kStanding, "standing", std::move(run));
}

Result<RunResult> run_slope(const TestVehicle& subject, const ValidateDef& def, Performance& known) {
    const double degrees = def.settings.vehicle.test_slope;
    std::unique_ptr<VehicleTrial> worst;
    const char* worst_facing = "";
    double creep = 0;
    for (const auto& [heading, facing] :
         {std::pair(0.0, "uphill"), std::pair(180.0, "downhill"), std::pair(90.0, "across it")}) {
        auto trial = std::make_unique<VehicleTrial>(subject, "slope", VehicleTrial::kCalmReplayHertz);
        const double moved = park(*trial, degrees, heading);
        if (!trial->status()) return physcore::fail(trial->status().error());
        if (!worst || moved > creep) std::tie(worst, worst_facing, creep) = std::tuple(std::move(trial), facing, moved);
    }

    RunResult run{.figures = fmt::format("Moves {} in 10 s on {:g} degrees",
                                         creep < 1e-5 ? "under 0.01 mm" : length_text(creep), degrees),
                  .metrics = {{"slope_creep_m", creep}}};
    // What never stops bouncing has been told so.
    if (creep >= kMostCreep && known.rest && !worst->incidents().overturned) {
        run.report({.rule = "vehicle.creeps",
                    .message = fmt::format("Parked on a slope of {:g} degrees, facing {}, it moves {} within 10 s.",
                                           degrees, worst_facing, length_text(creep)),
                    .measured = creep,
                    .limit = kMostCreep,
                    .unit = "m",
                    .replay = "slope"});
    }
    return judge_run(*worst, Demand::kObstacle, fmt::format("parked on a slope of {:g} degrees", degrees),
                     std::move(run));
}

}  // namespace pipelines::vehicle
