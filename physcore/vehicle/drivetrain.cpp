#include "physcore/vehicle/drivetrain.h"

#include <algorithm>
#include <utility>

namespace physcore::vehicle {
namespace {

/// A lower gear is taken only if it stays this far below the speed that would shift up again.
constexpr float kShiftMargin = 0.9f;

float overall_ratio(const GearboxDef& box, int gear) {
    return box.final_drive * (gear > 0 ? box.ratios[gear - 1] : gear < 0 ? -box.reverse_ratio : 0);
}

}  // namespace

int Drivetrain::choose_gear(const VehicleDef& def, float rolling_shaft) const {
    const GearboxDef& box = def.gearbox;
    const auto speed_in = [&](int gear) { return overall_ratio(box, gear) * rolling_shaft; };
    if (gear_ < std::ssize(box.ratios) && speed_in(gear_) > box.shift_up_speed) return gear_ + 1;
    int gear = gear_;
    while (gear > 1 && speed_in(gear) < box.shift_down_speed && speed_in(gear - 1) < kShiftMargin * box.shift_up_speed)
        --gear;
    return gear;
}

void Drivetrain::match(const VehicleDef& def, float shaft) {
    *this = {};
    for (int next = choose_gear(def, shaft); next > gear_; next = choose_gear(def, shaft)) gear_ = next;
    engine_speed_ = std::clamp(overall_ratio(def.gearbox, gear_) * shaft, def.engine.idle_speed, def.engine.max_speed);
}

Pedals Drivetrain::shift(const VehicleDef& def, const VehicleInput& input, float speed, float rolling_shaft, float dt) {
    Pedals pedals{std::abs(input.throttle), input.brake, input.handbrake};
    const bool is_slow = std::abs(speed) < def.tire.min_speed;
    int gear = gear_;
    if (input.gear) {
        gear = *input.gear;
    } else if (input.throttle * speed < 0 && !is_slow) {
        pedals.brake = std::max(pedals.brake, std::exchange(pedals.throttle, 0.0f));
        if (gear_ > 0 && shift_seconds_left_ == 0) gear = std::min(gear_, choose_gear(def, rolling_shaft));
    } else if (input.throttle < 0) {
        gear = -1;
    } else if (gear_ > 0) {
        if (shift_seconds_left_ == 0) gear = choose_gear(def, rolling_shaft);
    } else if (input.throttle > 0) {
        gear = 1;
    }
    if (std::exchange(gear_, gear) != gear) shift_seconds_left_ = def.gearbox.shift_seconds;
    // At rest the clutch is open anyway.
    if (is_slow || shift_seconds_left_ < dt / 2) shift_seconds_left_ = 0;
    return pedals;
}

void Drivetrain::begin(const VehicleDef& def, float throttle, float dt) {
    const EngineDef& engine = def.engine;
    const float ratio = shift_seconds_left_ > 0 ? 0 : overall_ratio(def.gearbox, gear_);
    if (std::exchange(ratio_, ratio) != ratio) impulse_ = 0;
    dt_ = dt;
    last_change_ = 0;
    cut_speed_ = engine_speed_ / (1 + (1 - throttle) * engine.drag_torque * dt / (engine.max_speed * engine.inertia));
    free_speed_ = cut_speed_ + throttle * curve_at(engine.torque, engine_speed_) * dt / engine.inertia;
}

float Drivetrain::refine(const VehicleDef& def, float shaft, float shaft_yield) {
    if (ratio_ == 0) return 0;
    const EngineDef& engine = def.engine;
    const float plate = ratio_ * shaft;

    // `K dt (engine - plate)`, with the engine slowed by that same impulse.
    const float strength = def.gearbox.clutch_strength * dt_;
    float slope = strength / (1 + strength / engine.inertia);
    float wanted = slope * (free_speed_ - plate);
    if (free_speed_ - wanted / engine.inertia > engine.max_speed) {
        // The limiter takes torque away: as much as holds the most speed, or all there is.
        const float limited = strength * (engine.max_speed - plate);
        wanted = std::max(limited, slope * (cut_speed_ - plate));
        if (wanted == limited) slope = strength;
    }
    const float before_stall = engine.inertia * std::max(0.0f, free_speed_ - engine.idle_speed);
    if (wanted > before_stall) {
        wanted = before_stall;
        slope = 0;
    }

    float change = (wanted - impulse_) / (1 + slope * ratio_ * ratio_ * shaft_yield);
    // Between a tyre that grips and one that spins, full steps could go to and fro for ever.
    if (change * last_change_ < 0)
        change = std::copysign(std::min(std::abs(change), std::abs(last_change_) / 2), change);
    last_change_ = change;
    impulse_ += change;
    return ratio_ * change;
}

void Drivetrain::end(const VehicleDef& def, float shaft) {
    if (shift_seconds_left_ > 0) {
        // It meets the new gear's speed as the clutch closes.
        const float share = std::min(1.0f, dt_ / shift_seconds_left_);
        engine_speed_ += (overall_ratio(def.gearbox, gear_) * shaft - engine_speed_) * share;
        shift_seconds_left_ = std::max(0.0f, shift_seconds_left_ - dt_);
    } else {
        engine_speed_ = free_speed_ - impulse_ / def.engine.inertia;
    }
    engine_speed_ = std::clamp(engine_speed_, def.engine.idle_speed, def.engine.max_speed);
}

}  // namespace physcore::vehicle
