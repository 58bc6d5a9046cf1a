#include "formats/preview/parts.h"
#include "physcore/math/quat.h"
#include "pipelines/kinds/vehicle/cook/vehicle_work.h"
#include "pipelines/kinds/vehicle/kind.h"

#include <algorithm>
#include <array>

namespace pipelines::vehicle {
namespace {

using formats::Settings;
using physcore::WheelDef;
using physcore::trig::degrees;
using physcore::trig::radians;

/// The wheels' share of the mass, and a wheel's inertia over `m r^2`.
constexpr double kWheelsMassShare = 0.06;
constexpr double kWheelGyration = 0.55;

/// Of a family car, and the most that is chosen to spare a short travel.
constexpr double kUsualRideHertz = 1.5;
constexpr double kMostRideHertz = 3.5;

/// Stiffer tyres behind than in front make it run wide at the limit, and not spin.
constexpr double kRearCornering = 1.5;

/// A wheel saved turned by more than the second was posed; one alone and by less is askew. Degrees.
constexpr double kLeastToe = 0.5;
constexpr double kMostToe = 10;

/// The settings of each wheel. Extras on one wheel's node count for the whole asset too, and must not reach the others.
class WheelSettings {
public:
    explicit WheelSettings(const VehicleWork& job) : asset_(job.work.settings) {
        for (const int node : job.tire_nodes)
            each_.push_back(node < 0 ? asset_ : job.work.source_settings.for_node(node));
    }

    [[nodiscard]] const Settings& of(std::size_t wheel, std::string_view key) const {
        const auto states = [&](const Settings& settings) { return settings.stated.contains(key); };
        return std::ranges::any_of(each_, states) ? each_[wheel] : asset_;
    }

private:
    const Settings& asset_;
    std::vector<Settings> each_;
};

/// A wheel that is askew on its own stays so, and the test track shows what that does.
double saved_toe(const Stance& stance, std::size_t wheel) {
    const double own = degrees(stance.saved_turn(wheel));
    if (stance.is_in_line() || std::abs(own) < kLeastToe || std::abs(own) > kMostToe) return 0;
    int straight = 0;
    for (std::size_t other = 0; other < stance.axle_of.size(); ++other) {
        if (stance.axle_of[other] == stance.axle_of[wheel] &&
            std::abs(degrees(stance.saved_turn(other))) < kLeastToe / 2)
            ++straight;
    }
    return straight > 0 ? own : 0;
}

void size_wheels(VehicleWork& job) {
    const Stance& stance = job.stance;
    const WheelSettings settings(job);
    double bulk = 0;
    for (const Disc& disc : stance.set.wheels) bulk += disc.radius * disc.radius;
    double total_mass = 0;
    for (std::size_t index = 0; index < stance.set.wheels.size(); ++index) {
        const Disc& disc = stance.set.wheels[index];
        const double radius = settings.of(index, "vehicle.wheel_radius_m").vehicle.wheel_radius_m.value_or(disc.radius);
        const double mass =
            settings.of(index, "vehicle.wheel_mass_kg")
                .vehicle.wheel_mass_kg.value_or(kWheelsMassShare * job.mass() * disc.radius * disc.radius / bulk);
        total_mass += mass;
        job.vehicle.wheels[index].mass = static_cast<float>(mass);
        job.vehicle.def.wheels.push_back(
            {.center = to_float(disc.center),
             .radius = static_cast<float>(radius),
             .width = static_cast<float>(
                 settings.of(index, "vehicle.wheel_width_m").vehicle.wheel_width_m.value_or(disc.width)),
             .inertia = static_cast<float>(kWheelGyration * mass * radius * radius),
             .toe = static_cast<float>(
                 radians(settings.of(index, "vehicle.toe").vehicle.toe.value_or(saved_toe(stance, index)))),
             .friction = static_cast<float>(settings.of(index, "vehicle.tire_friction").vehicle.tire_friction)});
    }
    if (total_mass > job.mass() / 2) job.refuse("vehicle.wheel_mass_kg makes the wheels over half of the whole mass.");
}

void set_slip_curve(const std::vector<std::array<double, 2>>& stated, double unit,
                    std::vector<physcore::CurvePoint>& curve) {
    if (stated.empty()) return;
    curve.assign(stated[0][0] > 0 ? 1 : 0, {});
    for (const auto& [slip, share] : stated)
        curve.push_back({static_cast<float>(slip * unit), static_cast<float>(share)});
}

void set_tires(VehicleWork& job) {
    const Settings& settings = job.work.settings;
    physcore::VehicleDef& def = job.vehicle.def;
    set_slip_curve(settings.vehicle.slip_long, 1, def.tire.longitudinal);
    set_slip_curve(settings.vehicle.slip_lat, radians(1), def.tire.lateral);
    def.tire.min_speed = static_cast<float>(job.pace());
    def.tire.rolling_resistance = static_cast<float>(settings.vehicle.rolling_resistance);
    const std::vector<double> stated = job.by_axle("vehicle.cornering", settings.vehicle.cornering);
    for (std::size_t index = 0; index < def.wheels.size(); ++index) {
        job.vehicle.wheels[index].material =
            job.work.material_index({"tire", {def.wheels[index].friction, 0.1f, physcore::Combine::kProduct}});
        const bool is_rear = dot(to_double(def.wheels[index].center) - job.center_of_mass(), job.stance.forward) < 0;
        def.wheels[index].cornering = static_cast<float>(!stated.empty() ? stated[index]
                                                         : is_rear       ? kRearCornering
                                                                         : 1);
    }
}

/// The corners of the chassis' collision: to the left, up and forward from the ground amid the wheels.
std::vector<DVec3> chassis_corners(const VehicleWork& job) {
    const DAabb& footprint = job.stance.footprint;
    const DVec3 middle{footprint.center().x, footprint.low.y, footprint.center().z};
    std::vector<DVec3> corners;
    for (const formats::CookedShape& shape : job.work.asset.shapes) {
        const formats::Part part = shape_part(shape.shape, to_double(shape.transform), formats::Paint::kCollision);
        for (const physcore::Vec3 corner : part.positions)
            corners.push_back(job.stance.local(part.pose * to_double(corner)) - middle);
    }
    return corners;
}

/// Hard driving doubles a wheel's load, which compresses its spring by `g / w^2`: that must fit in the travel, and
/// under the body, whose ends dip farther than its wheels.
double choose_ride_hertz(const VehicleWork& job) {
    const double half_wheelbase = std::max(job.stance.wheelbase(), 0.1 * job.stance.outline.size().z) / 2;
    const Stance& stance = job.stance;
    const auto dip_at = [&](double ahead) {
        if (!stance.hitch || !stance.leans_on_hitch) return std::abs(ahead) / half_wheelbase;
        return 1 - ahead / (stance.local(*stance.hitch).z - stance.footprint.center().z);
    };
    double room = job.vehicle.def.wheels[0].bump;
    for (const DVec3 corner : chassis_corners(job)) {
        if (corner.y > 0) room = std::min(room, corner.y / (1.3 * std::max(1.0, dip_at(corner.z))));
    }
    const double needed = std::sqrt(kGravity / (0.8 * room)) / (2 * physcore::trig::kPi);
    return std::clamp(needed, kUsualRideHertz / job.pace(), kMostRideHertz / job.pace());
}

/// Unless it is set, a two-wheeler leans no farther than leaves its pegs clear, with its springs pressed by the turn.
double choose_max_lean(const VehicleWork& job) {
    double lean = radians(job.work.settings.vehicle.max_lean);
    if (!job.vehicle.def.balance || job.work.settings.stated.contains("vehicle.max_lean")) return lean;
    for (const DVec3 corner : chassis_corners(job))
        lean =
            std::min(lean, physcore::trig::atan2(corner.y - 0.6 * job.vehicle.def.wheels[0].bump, std::abs(corner.x)));
    return std::max(lean, 0.0);
}

void set_springs(VehicleWork& job) {
    const Settings& settings = job.work.settings;
    physcore::VehicleDef& def = job.vehicle.def;
    const double hertz = settings.vehicle.ride_hz.value_or(choose_ride_hertz(job));
    // The hitch takes its share of the weight as a wheel would.
    if (job.stance.hitch && job.stance.leans_on_hitch) def.wheels.push_back({.center = to_float(*job.stance.hitch)});
    tune_springs(def, static_cast<float>(job.mass()), to_float(job.center_of_mass()), static_cast<float>(hertz),
                 static_cast<float>(settings.vehicle.damping_ratio));
    def.wheels.resize(job.vehicle.wheels.size());
    const std::vector<double> stated = job.by_axle("vehicle.anti_roll", settings.vehicle.anti_roll);
    for (std::uint32_t first = 0, last = 0; first < def.wheels.size(); first = last + 1) {
        const std::uint32_t axle = job.stance.axle_of[first];
        last = first + static_cast<std::uint32_t>(std::ranges::count(job.stance.axle_of, axle)) - 1;
        const double share = !stated.empty() ? stated[first] : axle == 0 ? 0.4 : 0.3;
        if (last > first && share > 0)
            def.anti_roll_bars.push_back(
                {first, last,
                 static_cast<float>(share * (def.wheels[first].stiffness + def.wheels[last].stiffness) / 2)});
    }
}

}  // namespace

Findings tune_running_gear(VehicleWork& job) {
    const Settings& settings = job.work.settings;
    physcore::VehicleDef& def = job.vehicle.def;
    def.forward = to_float(job.stance.forward);
    def.up = to_float(job.stance.up);
    def.cast =
        settings.vehicle.cast == formats::WheelCast::kRay ? physcore::WheelCast::kRay : physcore::WheelCast::kSweep;
    def.ackermann = static_cast<float>(settings.vehicle.ackermann);
    def.force_height = static_cast<float>(settings.vehicle.force_height);
    def.balance = settings.vehicle.balance.value_or(job.stance.is_in_line());
    size_wheels(job);
    set_tires(job);
    Findings findings = fit_wheels_to_arches(job);
    set_springs(job);
    def.max_lean = static_cast<float>(choose_max_lean(job));
    return findings;
}

}  // namespace pipelines::vehicle
