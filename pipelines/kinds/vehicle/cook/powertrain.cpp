#include "pipelines/kinds/vehicle/cook/vehicle_work.h"
#include "pipelines/kinds/vehicle/kind.h"

#include <algorithm>

namespace pipelines::vehicle {
namespace {

using formats::Settings;
using physcore::WheelDef;

constexpr double kRadiansPerRpm = physcore::trig::kPi / 30;

/// A petrol car's limiter; and its idle, near 1000 rpm, as a share of that.
constexpr double kUsualMaxRpm = 6500;
constexpr double kIdleShare = 0.15;

/// Unloaded, an engine takes about this long to reach its most speed.
constexpr double kRevUpSeconds = 0.6;

/// A lively family car's, in W/kg. Above the mass given, in kg, it falls with the cube root.
constexpr double kPowerPerKg = 75;
constexpr double kHeavyFrom = 1800;

/// A petrol engine: the share of its peak torque, by the share of its most speed.
constexpr physcore::CurvePoint kTorqueShape[] = {{0.15f, 0.75f}, {0.35f, 0.93f}, {0.6f, 1}, {0.85f, 0.92f}, {1, 0.76f}};

/// A drag coefficient of 0.4, on the 85% of its box that a vehicle's front fills.
constexpr double kDragPerFrontalBox = 0.34;

/// Half the density of air, in kg/m3.
constexpr double kHalfAirDensity = 0.6;

/// Gearing is chosen for no more than this, which is beyond any road car. m/s.
constexpr double kMostTopSpeed = 150;

/// A forklift, which would spin at any speed on its steered rear axle: W/kg, and m/s.
constexpr double kForkliftPowerPerKg = 12;
constexpr double kForkliftTopSpeed = 6;

/// The share of its tyres' grip that a trailer brakes with, which is what a vehicle that tows does.
constexpr double kTrailerBraking = 0.6;

/// A usual manual gearbox, whose last gear is an overdrive.
constexpr int kGearCount = 5;
constexpr double kLastGear = 0.85;

/// First gear over last. With less the gears hardly differ; with more, a change loses over 46% of the engine's speed.
constexpr double kLeastGearSpread = 2.2;
constexpr double kMostGearSpread = 12;

/// At peak torque the clutch slips by this share of the engine's most speed.
constexpr double kClutchSlip = 0.02;

/// It changes up a little past peak power, so that the next gear starts nearer that peak, but short of the limiter.
constexpr double kShiftPastPeak = 1.07;
constexpr double kShiftBelowLimiter = 0.95;

/// The most that first gear pulls with, in g; and the share of the grip, or of a wheelie, that it stays within.
constexpr double kMostGripForPull = 0.65;
constexpr double kPullMargin = 0.8;

/// Speeding up moves weight rearward. In g: four-wheel drive is split for the loads of everyday driving, and first gear
/// is chosen for those of a brisk start.
constexpr double kEverydayAcceleration = 0.2;
constexpr double kBriskAcceleration = 0.3;

/// However badly it is balanced, it pulls and brakes with at least this, in g.
constexpr double kLeastForce = 0.1;

/// Of the weight, so that an axle that bears nothing still has a share of the torque.
constexpr double kLeastLoad = 1e-3;

/// The brakes could ask for this much more than the tyres give.
constexpr double kBrakeReserve = 1.4;

/// They are held instead to the first share of what would tip it forward, if that is below the second of its grip.
constexpr double kTippingMargin = 0.8;
constexpr double kTipsBeforeSliding = 0.9;

/// Over what its wheels grip with at rest, so that the handbrake locks them when a slope adds to their load.
constexpr double kHandbrakeReserve = 2.5;

struct PowerPeak {
    double power = 0;
    double speed = 0;
};

PowerPeak find_power_peak(const physcore::EngineDef& engine) {
    constexpr int kSamples = 200;
    PowerPeak peak{0, engine.max_speed};
    for (int sample = 1; sample <= kSamples; ++sample) {
        const double speed = static_cast<double>(engine.max_speed) * sample / kSamples;
        const double power = speed * curve_at(engine.torque, static_cast<float>(speed));
        if (power > peak.power) peak = {power, speed};
    }
    return peak;
}

double peak_torque(const physcore::EngineDef& engine) {
    return std::ranges::max(engine.torque, {}, &physcore::CurvePoint::y).y;
}

void set_engine(VehicleWork& job) {
    const Settings& settings = job.work.settings;
    physcore::EngineDef& engine = job.vehicle.def.engine;
    const auto& stated = settings.vehicle.torque_curve;
    const double max_rpm = settings.vehicle.max_rpm.value_or(stated.size() > 1 ? stated.back()[0] : kUsualMaxRpm);
    engine.max_speed = static_cast<float>(max_rpm * kRadiansPerRpm);
    engine.idle_speed = static_cast<float>(settings.vehicle.idle_rpm.value_or(kIdleShare * max_rpm) * kRadiansPerRpm);
    engine.torque.clear();
    for (const auto& [rpm, torque] : stated)
        engine.torque.push_back({static_cast<float>(rpm * kRadiansPerRpm), static_cast<float>(torque)});
    if (stated.empty()) {
        for (const physcore::CurvePoint point : kTorqueShape)
            engine.torque.push_back({point.x * engine.max_speed, point.y});
        const double per_kg = job.stance.purpose == Purpose::kForklift ? kForkliftPowerPerKg : kPowerPerKg;
        const double usual =
            per_kg * job.mass() * job.pace() * physcore::trig::cbrt(std::min(1.0, kHeavyFrom / job.mass()));
        const double factor =
            (settings.vehicle.power_kw ? *settings.vehicle.power_kw * 1000 : usual) / find_power_peak(engine).power;
        for (physcore::CurvePoint& point : engine.torque) point.y *= static_cast<float>(factor);
    } else if (peak_torque(engine) == 0) {
        job.refuse("vehicle.torque_curve gives no torque.");
        engine.torque[0].y = 1;
    }
    engine.inertia = static_cast<float>(
        settings.vehicle.engine_inertia.value_or(kRevUpSeconds * job.pace() * peak_torque(engine) / engine.max_speed));
    engine.drag_torque = static_cast<float>(settings.vehicle.engine_braking * peak_torque(engine));
}

void set_drive_shares(VehicleWork& job) {
    const Settings& settings = job.work.settings;
    std::vector<double> axles = settings.vehicle.torque_split;
    if (axles.empty()) {
        using enum formats::Drive;
        const formats::Drive drive = settings.vehicle.drive != kAuto ? settings.vehicle.drive
                                     : job.stance.is_in_line()       ? kRear
                                                                     : kAll;
        const std::vector<double> loads = job.loads_at(drive == kAll ? kEverydayAcceleration : 0);
        axles.resize(job.stance.axle_count());
        for (std::size_t wheel = 0; wheel < loads.size(); ++wheel) {
            const std::uint32_t axle = job.stance.axle_of[wheel];
            const bool is_front = axle == 0 || job.vehicle.def.wheels[wheel].steer > 0;
            const bool is_rear = !is_front || axle + 1 == axles.size();
            if (drive == kAll || (drive == kFront ? is_front : is_rear))
                axles[axle] += std::max(loads[wheel], kLeastLoad);
        }
    }
    const std::vector<double> shares = job.shares_by_axle("vehicle.torque_split", axles);
    for (std::size_t wheel = 0; wheel < shares.size(); ++wheel)
        job.vehicle.def.wheels[wheel].drive_share = static_cast<float>(shares[wheel]);
}

/// Where power meets drag and rolling resistance.
double find_top_speed(const VehicleWork& job, double power) {
    const physcore::VehicleDef& def = job.vehicle.def;
    double low = 0;
    double high = (job.stance.purpose == Purpose::kForklift ? kForkliftTopSpeed : kMostTopSpeed) * job.pace();
    for (int halving = 0; halving < 40; ++halving) {
        const double speed = (low + high) / 2;
        const double resistance =
            kHalfAirDensity * def.drag_area * speed * speed + def.tire.rolling_resistance * job.mass() * kGravity;
        (resistance * speed < power ? low : high) = speed;
    }
    return high;
}

/// In g: what the driven wheels can pass to the ground, short of lifting the front.
double first_gear_pull(const VehicleWork& job) {
    const std::vector<WheelDef>& wheels = job.vehicle.def.wheels;
    const double ahead_of_rear = job.stance.local(job.center_of_mass()).z - job.stance.footprint.low.z;
    double pull = std::min(kMostGripForPull, kPullMargin * ahead_of_rear / std::max(job.center_height(), 1e-9));
    const std::vector<double> loads = job.loads_at(kBriskAcceleration);
    for (std::size_t wheel = 0; wheel < wheels.size(); ++wheel) {
        if (wheels[wheel].drive_share > 0)
            pull = std::min(pull, kPullMargin * wheels[wheel].friction * loads[wheel] / wheels[wheel].drive_share);
    }
    return std::max(pull, kLeastForce);
}

/// Ratios that fall by one factor. Our own roots keep the bytes the same on every machine.
std::vector<float> spaced_gears(double spread) {
    static_assert(kGearCount == 5);
    const double step = std::sqrt(std::sqrt(spread));
    std::vector<float> ratios(kGearCount);
    double ratio = kLastGear;
    for (int gear = kGearCount; gear-- > 0; ratio *= step) ratios[gear] = static_cast<float>(ratio);
    return ratios;
}

void set_gearbox(VehicleWork& job) {
    const Settings& settings = job.work.settings;
    const physcore::EngineDef& engine = job.vehicle.def.engine;
    physcore::GearboxDef& box = job.vehicle.def.gearbox;

    // The shaft's spin for each m/s, which is also the pull for each N m.
    double per_metre = 0;
    for (const WheelDef& wheel : job.vehicle.def.wheels) per_metre += wheel.drive_share / wheel.radius;
    if (per_metre == 0) return;
    const PowerPeak peak = find_power_peak(engine);
    const double top = peak.speed / (find_top_speed(job, peak.power) * per_metre);
    const double first = first_gear_pull(job) * job.mass() * kGravity / (peak_torque(engine) * per_metre);

    box.ratios.assign(settings.vehicle.gears.begin(), settings.vehicle.gears.end());
    if (box.ratios.empty()) box.ratios = spaced_gears(std::clamp(first / top, kLeastGearSpread, kMostGearSpread));
    box.final_drive = static_cast<float>(settings.vehicle.final_drive.value_or(top / box.ratios.back()));
    box.reverse_ratio = static_cast<float>(settings.vehicle.reverse_gear.value_or(box.ratios[0]));

    box.clutch_strength = static_cast<float>(
        settings.vehicle.clutch_strength.value_or(peak_torque(engine) / (kClutchSlip * engine.max_speed)));
    const double usual_up = std::min(kShiftPastPeak * peak.speed, kShiftBelowLimiter * engine.max_speed);
    box.shift_up_speed =
        static_cast<float>(settings.vehicle.shift_up_rpm ? *settings.vehicle.shift_up_rpm * kRadiansPerRpm : usual_up);
    box.shift_down_speed = static_cast<float>(
        settings.vehicle.shift_down_rpm ? *settings.vehicle.shift_down_rpm * kRadiansPerRpm : box.shift_up_speed / 2);
    box.shift_seconds =
        static_cast<float>(settings.vehicle.shift_s * (settings.stated.contains("vehicle.shift_s") ? 1 : job.pace()));
}

/// Divides a torque so that the wheels' forces have these shares. Unset, the forces come to `usual_force`.
void share_torque(VehicleWork& job, float WheelDef::* field, const std::vector<double>& shares,
                  std::optional<double> torque, double usual_force) {
    std::vector<WheelDef>& wheels = job.vehicle.def.wheels;
    double lever = 0;
    for (std::size_t wheel = 0; wheel < shares.size(); ++wheel) lever += shares[wheel] * wheels[wheel].radius;
    for (std::size_t wheel = 0; wheel < shares.size(); ++wheel)
        wheels[wheel].*field =
            static_cast<float>((torque ? *torque / lever : usual_force) * shares[wheel] * wheels[wheel].radius);
}

/// Every wheel brakes, and holds it when it is parked, by the load that it bears.
void tune_trailer_brakes(VehicleWork& job) {
    const formats::VehicleSettings& settings = job.work.settings.vehicle;
    std::vector<double> loads(job.stance.axle_count());
    double grip = 0;
    for (std::size_t index = 0; index < job.vehicle.def.wheels.size(); ++index) {
        const WheelDef& wheel = job.vehicle.def.wheels[index];
        loads[job.stance.axle_of[index]] += std::max<double>(wheel.sprung_mass, kLeastLoad * job.mass());
        grip += wheel.friction * wheel.sprung_mass * kGravity;
    }
    share_torque(job, &WheelDef::brake_torque,
                 job.shares_by_axle("vehicle.brake_split", settings.brake_split.empty() ? loads : settings.brake_split),
                 settings.brake_torque, kTrailerBraking * grip);
    share_torque(job, &WheelDef::handbrake_torque, job.shares_by_axle("the handbrake", loads),
                 settings.handbrake_torque, kHandbrakeReserve * grip);
}

}  // namespace

void tune_brakes(VehicleWork& job) {
    const Settings& settings = job.work.settings;
    const Stance& stance = job.stance;
    const double weight = job.mass() * kGravity;
    job.vehicle.def.anti_lock = settings.vehicle.anti_lock;
    if (stance.hitch) return tune_trailer_brakes(job);

    // A short or tall vehicle would go over its front wheels before its tyres slid.
    const double behind_front = stance.footprint.high.z - stance.local(job.center_of_mass()).z;
    const double tipping = std::max(kLeastForce, kTippingMargin * behind_front / std::max(job.center_height(), 1e-9));
    const double strength = tipping < kTipsBeforeSliding * job.grip() ? tipping : kBrakeReserve * job.grip();
    std::vector<double> axles = settings.vehicle.brake_split;
    std::vector<double> parked(stance.axle_count());
    const std::vector<double> loads = job.loads_at(-std::min(tipping, job.grip()));
    const std::vector<double> rest = job.loads_at(0);
    double held = 0;
    for (std::size_t wheel = 0; wheel < loads.size(); ++wheel) {
        const std::uint32_t axle = stance.axle_of[wheel];
        if (settings.vehicle.brake_split.empty()) {
            axles.resize(stance.axle_count());
            axles[axle] += loads[wheel];
        }
        // A forklift's rear axle bears too little to hold it.
        const bool is_front = axle + 1 < stance.axle_count() && (axle == 0 || job.vehicle.def.wheels[wheel].steer > 0);
        if (is_front && stance.purpose != Purpose::kForklift) continue;
        parked[axle] += std::max(rest[wheel], kLeastLoad);
        held += rest[wheel];
    }
    share_torque(job, &WheelDef::brake_torque, job.shares_by_axle("vehicle.brake_split", axles),
                 settings.vehicle.brake_torque, strength * weight);
    share_torque(job, &WheelDef::handbrake_torque, job.shares_by_axle("the handbrake", parked),
                 settings.vehicle.handbrake_torque, kHandbrakeReserve * held * job.grip() * weight);
}

void tune_drivetrain(VehicleWork& job) {
    const Settings& settings = job.work.settings;
    const DVec3 size = job.stance.outline.size();
    job.vehicle.def.drag_area =
        static_cast<float>(settings.vehicle.drag_area_m2.value_or(kDragPerFrontalBox * size.x * size.y));
    job.vehicle.def.traction_control = settings.vehicle.traction_control;
    if (job.stance.hitch) {
        job.vehicle.def.engine.torque = {{0, 0}};
        job.vehicle.def.engine.drag_torque = 0;
        return;
    }
    set_engine(job);
    set_drive_shares(job);
    set_gearbox(job);
}

}  // namespace pipelines::vehicle
