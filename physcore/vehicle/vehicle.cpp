#include "physcore/vehicle/vehicle.h"

#include "physcore/dynamics/checks.h"
#include "physcore/dynamics/islands.h"
#include "physcore/vehicle/vehicle_data.h"

namespace physcore {

using namespace vehicle;

namespace {

/// With fewer, a wheel is jolted from facet to facet as it climbs a kerb.
constexpr int kSweptSides = 24;

/// A sleeping vehicle wakes when the ground under a wheel has moved by this share of its radius.
constexpr float kWakingTravel = 0.005f;

SlipCurve make_slip_curve(std::vector<CurvePoint> points) {
    const CurvePoint peak = *std::ranges::max_element(points, {}, &CurvePoint::y);
    return {std::move(points), peak};
}

/// By the tangent of the angle, which spares each tick an arctangent.
std::vector<CurvePoint> by_tangent(std::vector<CurvePoint> points) {
    for (CurvePoint& point : points)
        point.x = static_cast<float>(trig::sin(point.x) / std::max(trig::cos(point.x), 1e-3));
    return points;
}

void normalize_def(VehicleDef& def) {
    def.up = normalize(def.up);
    def.forward = normalize(def.forward - def.up * dot(def.forward, def.up));
    float total = 0;
    for (const WheelDef& wheel : def.wheels) total += wheel.drive_share;
    for (WheelDef& wheel : def.wheels) wheel.drive_share = total > 0 ? wheel.drive_share / total : 0;
}

Result<> fit_wheels(VehicleData& data) {
    const VehicleDef& def = data.def;
    data.wheels.resize(def.wheels.size());
    data.states.resize(def.wheels.size());
    for (std::uint32_t index = 0; index < def.wheels.size(); ++index) {
        data.wheels[index].mate = index;
        if (def.cast != WheelCast::kSweep) continue;
        // Building a hull takes as long as many ticks, and most wheels are alike.
        if (index > 0 && def.wheels[index].radius == def.wheels[index - 1].radius &&
            def.wheels[index].width == def.wheels[index - 1].width) {
            data.wheels[index].shape = data.wheels[index - 1].shape;
            continue;
        }
        const Result<Shape> shape = make_wheel_shape(def.wheels[index].radius, def.wheels[index].width, kSweptSides);
        if (!shape) return fail(shape.error());
        data.wheels[index].shape = *shape;
    }
    for (const AntiRollBar& bar : def.anti_roll_bars) {
        data.wheels[bar.wheel_a].mate = bar.wheel_b;
        data.wheels[bar.wheel_b].mate = bar.wheel_a;
        data.wheels[bar.wheel_a].bar_stiffness = data.wheels[bar.wheel_b].bar_stiffness = bar.stiffness;
    }
    plan_steering(data);
    steer(data, 0);
    return {};
}

Result<> check_chassis(const World& world, BodyId chassis) {
    if (!world.contains(chassis)) return fail("the chassis is not in this world");
    if (!world.data().bodies[chassis.index].is_dynamic()) return fail("the chassis must be a dynamic body");
    return {};
}

Result<> check_input(const VehicleDef& def, const VehicleInput& input) {
    const auto within = [](float value, float low) { return value >= low && value <= 1; };
    if (!within(input.throttle, -1) || !within(input.steer, -1))
        return fail("the throttle and the steering must be from -1 to 1");
    if (!within(input.brake, 0) || !within(input.handbrake, 0))
        return fail("the brake and the handbrake must be from 0 to 1");
    if (!input.gear) return {};
    return dynamics::check_range("the gear", *input.gear, -1, static_cast<double>(def.gearbox.ratios.size()));
}

/// How fast the driven wheels would spin if they did not slip.
float rolling_shaft(const VehicleData& data) {
    float shaft = 0;
    for (const WheelDef& wheel : data.def.wheels) shaft += wheel.drive_share * data.speed / wheel.radius;
    return shaft;
}

/// Whether the ground under a sleeping vehicle has moved, come or gone.
bool is_disturbed(const VehicleData& data, const dynamics::WorldState& world) {
    for (std::size_t index = 0; index < data.wheels.size(); ++index) {
        const WheelDef& def = data.def.wheels[index];
        const GroundHit& hit = data.wheels[index].hit;
        const float travel = hit ? std::clamp(hit.travel, -def.droop, def.bump) : -def.droop;
        if (std::abs(travel - data.wheels[index].end_travel) > kWakingTravel * def.radius) return true;
        if (hit && world.bodies[hit.body].is_awake()) return true;
    }
    return false;
}

}  // namespace

Vehicle::Vehicle(std::unique_ptr<VehicleData> data) : data_(std::move(data)) {}
Vehicle::Vehicle(Vehicle&&) noexcept = default;
Vehicle& Vehicle::operator=(Vehicle&&) noexcept = default;
Vehicle::~Vehicle() = default;

Result<Vehicle> Vehicle::create(World& world, BodyId chassis, VehicleDef def) {
    const Result<> valid =
        dynamics::all_of({dynamics::check_idle(world.data()), check_chassis(world, chassis), check_vehicle(def)});
    if (!valid) return fail(valid.error());
    normalize_def(def);

    Vehicle made(std::make_unique<VehicleData>());
    VehicleData& data = *made.data_;
    data.chassis = chassis;
    data.left = cross(def.up, def.forward);
    data.longitudinal = make_slip_curve(def.tire.longitudinal);
    data.lateral = make_slip_curve(by_tangent(def.tire.lateral));
    data.def = std::move(def);
    Result<> done = fit_wheels(data).and_then([&] { return made.match_speed(world); });
    if (done && data.def.blockers) done = add_blockers(data, world);
    if (done) return made;
    made.remove_blockers(world);
    return fail(done.error());
}

Result<> Vehicle::drive(World& world, const VehicleInput& input) {
    VehicleData& data = *data_;
    dynamics::WorldState& state = world.data();
    if (Result<> idle = dynamics::check_idle(state); !idle) return idle;
    if (Result<> valid = check_chassis(world, data.chassis); !valid) return valid;
    if (Result<> valid = check_input(data.def, input); !valid) return valid;

    if (input.steer != data.input.steer) steer(data, input.steer);
    cast_wheels(data, state);
    const dynamics::RigidBody& chassis = state.bodies[data.chassis.index];
    const bool is_worked = input.throttle != 0 || input != data.input;
    if (is_worked || (!chassis.is_awake() && is_disturbed(data, state)))
        dynamics::wake_island(state, data.chassis.index);
    data.input = input;
    if (chassis.is_awake()) {
        apply_forces(data, state,
                     data.drivetrain.shift(data.def, input, data.speed, rolling_shaft(data), state.times.tick));
    } else {
        data.speed = 0;
        data.drivetrain.match(data.def, 0);
        for (WheelState& wheel : data.states) wheel.spin = 0;
    }
    return data.def.blockers ? move_blockers(data, world) : Result<>{};
}

Result<> Vehicle::match_speed(const World& world) {
    VehicleData& data = *data_;
    return check_chassis(world, data.chassis).map([&] {
        const dynamics::RigidBody& chassis = world.data().bodies[data.chassis.index];
        data.speed = dot(chassis.linear_velocity, rotate(to_float(chassis.pose.rotation), data.def.forward));
        for (std::size_t index = 0; index < data.states.size(); ++index)
            data.states[index].spin = data.speed / data.def.wheels[index].radius;
        data.drivetrain.match(data.def, rolling_shaft(data));
    });
}

Result<> Vehicle::remove_blockers(World& world) {
    for (WheelState& wheel : data_->states) {
        if (world.contains(wheel.blocker)) {
            if (Result<> removed = world.remove_body(wheel.blocker); !removed) return removed;
        }
        wheel.blocker = {};
    }
    return {};
}

BodyId Vehicle::chassis() const { return data_->chassis; }
const VehicleDef& Vehicle::definition() const { return data_->def; }
std::span<const WheelState> Vehicle::wheels() const { return data_->states; }
float Vehicle::speed() const { return data_->speed; }
float Vehicle::engine_speed() const { return data_->drivetrain.engine_speed(); }
int Vehicle::gear() const { return data_->drivetrain.gear(); }

Transform Vehicle::wheel_pose(std::size_t wheel) const {
    if (wheel >= data_->states.size()) return {};
    const WheelState& state = data_->states[wheel];
    return {data_->def.wheels[wheel].center + data_->def.up * state.travel,
            data_->wheels[wheel].steering * axis_angle(data_->left, state.angle)};
}

}  // namespace physcore
