// The kerb, the slot, the washboard and the jump. Each is sized to the vehicle's smallest wheel.

#include "physcore/mesh/triangle_mesh.h"
#include "pipelines/kinds/vehicle/checks/checks.h"

#include <fmt/core.h>

#include <algorithm>
#include <memory>

namespace pipelines::vehicle {
namespace {

// In radii of the smallest wheel, or of a car's if that is larger.
constexpr double kKerbHeight = 0.3;
constexpr double kSlotWidth = 0.5;
constexpr double kRippleHeight = 0.06;
constexpr double kRippleLength = 2.5;
constexpr double kCarRadius = 0.35;

constexpr double kRampDegrees = 8;

/// A body within this many kerbs of the road is low. The kerb for it is the second share of its clearance.
constexpr double kLowBody = 1.5;
constexpr double kLowKerb = 0.6;

/// Half the lane's width, in lengths of the vehicle.
constexpr double kLaneSide = 4;

/// What a drive down a lane measured.
struct Passage {
    /// The hardest that the wheels pushed, over the weight.
    double peak_g = 0;
    double most_bump = 0;
    double most_droop = 0;
    double air_seconds = 0;
    const char* failure = "";
};

double obstacle_radius(const TestVehicle& subject) {
    return std::min(subject.radius, kCarRadius * std::max(subject.scale, subject.length / 8));
}

/// The obstacle begins at z = 0, and the lane ends at `end`.
Passage drive_lane(VehicleTrial& trial, double speed, double end) {
    const TestVehicle& subject = trial.subject();
    const double start = -subject.length - 0.5 * speed * subject.pace;
    if (!trial.start({{0, 0, start}}, speed)) return {};
    Driver driver(trial, {{0, 0, start}, {0, 0, end}});
    Passage passage;
    const double limit = 3 * (end - start) / speed + 3;
    const auto has_left = [&] { return std::abs(trial.position().x) > (kLaneSide - 1) * subject.length; };
    while (trial.position().z < end && trial.seconds() < limit && !has_left() && trial.drive(driver.follow(speed))) {
        double load = 0;
        for (const physcore::WheelState& wheel : trial.vehicle().wheels()) {
            load += wheel.load;
            passage.most_bump = std::max<double>(passage.most_bump, wheel.travel);
            passage.most_droop = std::max<double>(passage.most_droop, -wheel.travel);
        }
        passage.peak_g = std::max(passage.peak_g, load / (subject.asset.mass->mass * kGravity));
        if (trial.is_airborne()) passage.air_seconds += 1 / subject.hertz;
    }
    passage.failure = has_left() ? "it leaves the road" : trial.position().z < end ? "it is stopped" : "";
    return passage;
}

void lay_lane(VehicleTrial& trial, double from, double to) {
    const double side = kLaneSide * trial.subject().length;
    trial.add_ground(-side, side, from, to);
}

/// Far enough back for any start.
double lane_start(const TestVehicle& subject) { return -3 * subject.length - 8 * subject.scale; }

/// A strip across the lane whose side view has these (0, height, forward) corners.
void add_strip(VehicleTrial& trial, const std::vector<DVec3>& profile, double half_width) {
    physcore::MeshGeometry geometry;
    for (const DVec3 corner : profile) {
        const auto next = static_cast<std::uint32_t>(geometry.vertices.size());
        for (const double side : {-half_width, half_width})
            geometry.vertices.push_back(to_float(corner + DVec3{side, 0, 0}));
        if (next > 0)
            geometry.triangles.insert(geometry.triangles.end(),
                                      {{next - 2, next, next - 1}, {next - 1, next, next + 1}});
    }
    const Result<physcore::Shape> shape = physcore::TriangleMesh::build(geometry).and_then(
        [](physcore::TriangleMesh mesh) { return make_shape(std::move(mesh)); });
    trial.add_scenery({.shape = trial.take(shape), .material = kRoadSurface});
}

Passage cross_kerb(VehicleTrial& trial, double height, double speed) {
    const double length = trial.subject().length;
    lay_lane(trial, lane_start(trial.subject()), 6 * length);
    trial.add_box({2 * kLaneSide * length, 2 * height, 1.5 * length}, {{0, 0, 0.75 * length}}, kRoadSurface);
    return drive_lane(trial, speed, 3 * length);
}

}  // namespace

Result<RunResult> run_kerb(const TestVehicle& subject, const ValidateDef& /*def*/, Performance& known) {
    const double usual = kKerbHeight * obstacle_radius(subject);
    const double speed = known.speed_for(subject, 3);
    const double clearance = subject.clearance();
    double height = usual;
    auto trial = std::make_unique<VehicleTrial>(subject, "kerb");
    Passage passage = cross_kerb(*trial, height, speed);

    // A low car is not built for kerbs, and its driver knows it. Its springs are tried on one that it clears.
    RunResult run;
    if (const auto hit = trial->incidents().scraped;
        hit && (clearance < usual || (*passage.failure != 0 && clearance < kLowBody * usual))) {
        height = kLowKerb * std::min(clearance, usual);
        run.report({.rule = "vehicle.bottoms-out",
                    .message = fmt::format(
                        "Its body clears the road by {}, and strikes a kerb of {}. It was driven over one of {}.",
                        length_text(clearance), length_text(usual), length_text(height)),
                    .position = hit->on_vehicle,
                    .measured = clearance,
                    .limit = usual,
                    .unit = "m",
                    .fix = "Nothing, if it is meant to be this low. Keep the kerbs on its roads lower, or slope them.",
                    .replay = "kerb"},
                   formats::Severity::kInfo);
        trial = std::make_unique<VehicleTrial>(subject, "kerb");
        passage = cross_kerb(*trial, height, speed);
    }
    run.figures = fmt::format("{} high: {} g at most", length_text(height), number_text(passage.peak_g));
    run.failure = passage.failure;
    run.metrics = {{"kerb_peak_g", passage.peak_g}, {"kerb_height_m", height}};
    return judge_run(*trial, Demand::kObstacle, fmt::format("crossing a kerb of {}", length_text(height)),
                     std::move(run));
}

Result<RunResult> run_slot(const TestVehicle& subject, const ValidateDef& /*def*/, Performance& known) {
    VehicleTrial trial(subject, "slot");
    const double width = kSlotWidth * obstacle_radius(subject);
    lay_lane(trial, lane_start(subject), 0);
    lay_lane(trial, width, 4 * subject.length);
    const Passage passage = drive_lane(trial, known.speed_for(subject, 2), subject.length);
    return judge_run(
        trial, Demand::kObstacle, fmt::format("crossing a slot of {}", length_text(width)),
        {.figures = fmt::format("{} wide: a wheel drops {}", length_text(width), length_text(passage.most_droop)),
         .failure = passage.failure,
         .metrics = {{"slot_drop_m", passage.most_droop}}});
}

Result<RunResult> run_washboard(const TestVehicle& subject, const ValidateDef& /*def*/, Performance& known) {
    constexpr int kRipples = 24;
    constexpr int kFacets = 8;
    VehicleTrial trial(subject, "washboard");
    const double height = kRippleHeight * obstacle_radius(subject);
    const double pitch = kRippleLength * obstacle_radius(subject);
    std::vector<DVec3> profile;
    for (int facet = 0; facet <= kRipples * kFacets; ++facet) {
        const double ripples = static_cast<double>(facet) / kFacets;
        profile.push_back(
            {0, height * (1 - physcore::trig::cos(2 * physcore::trig::kPi * ripples)) / 2, ripples * pitch});
    }
    lay_lane(trial, lane_start(subject), kRipples * pitch + 4 * subject.length);
    add_strip(trial, profile, kLaneSide * subject.length);
    const Passage passage = drive_lane(trial, known.speed_for(subject, 8), kRipples * pitch + subject.length);
    return judge_run(trial, Demand::kOrdinary, fmt::format("crossing ripples of {}", length_text(height)),
                     {.figures = fmt::format("Ripples of {}: {} g and {} of travel at most", length_text(height),
                                             number_text(passage.peak_g), length_text(passage.most_bump)),
                      .failure = passage.failure,
                      .metrics = {{"washboard_peak_g", passage.peak_g}}});
}

Result<RunResult> run_jump(const TestVehicle& subject, const ValidateDef& /*def*/, Performance& known) {
    VehicleTrial trial(subject, "jump");
    const double slope = physcore::trig::radians(kRampDegrees);
    const double height = 0.5 * subject.scale;
    const double run = height * physcore::trig::cos(slope) / physcore::trig::sin(slope);
    const double speed = known.speed_for(subject, 15);
    const double end = run + 2.5 * speed * subject.pace + subject.length;
    lay_lane(trial, lane_start(subject), end + 2 * speed + 3 * subject.length);
    add_strip(trial, {{0, 0, 0}, {0, height, run}, {0, 0, run}}, 2 * subject.width);
    const Passage passage = drive_lane(trial, speed, end);
    return judge_run(trial, Demand::kStunt, "jumping at " + speed_text(speed),
                     {.figures = fmt::format("{} off a ramp of {}: {} s in the air{}", speed_text(speed),
                                             length_text(height), number_text(passage.air_seconds),
                                             trial.incidents().scraped    ? ", and the body touches"
                                             : trial.incidents().bottomed ? ", onto the bump stops"
                                                                          : ""),
                      .failure = passage.failure,
                      .metrics = {{"jump_air_s", passage.air_seconds}}});
}

}  // namespace pipelines::vehicle
