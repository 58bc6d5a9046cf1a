#pragma once

#include "physcore/vehicle/vehicle.h"

namespace physcore::vehicle {

/// What an input comes to once the gearbox has had its say. Each is from 0 to 1.
struct Pedals {
    float throttle = 0;
    float brake = 0;
    float handbrake = 0;
};

/// The engine, the clutch and the gearbox. `shaft` is the driven wheels' spin, weighted by their shares.
class Drivetrain {
public:
    /// Picks the gear and the engine speed for wheels that roll at `shaft`.
    void match(const VehicleDef& def, float shaft);

    /// Changes gear. It goes by the shaft's speed if no wheel slipped, so wheelspin does not shift up.
    [[nodiscard]] Pedals shift(const VehicleDef& def, const VehicleInput& input, float speed, float rolling_shaft,
                               float dt);

    // A tick: begin, then refine in turn with the wheels, then end.

    void begin(const VehicleDef& def, float throttle, float dt);

    /// The angular impulse that the wheels share.
    [[nodiscard]] float shaft_impulse() const { return ratio_ * impulse_; }

    /// A step of Newton's method on the clutch's impulse, given the shaft's speed under the present one and how that
    /// yields to `shaft_impulse`. Returns the change in `shaft_impulse`.
    float refine(const VehicleDef& def, float shaft, float shaft_yield);

    void end(const VehicleDef& def, float shaft);

    [[nodiscard]] int gear() const { return gear_; }
    [[nodiscard]] float engine_speed() const { return engine_speed_; }

private:
    [[nodiscard]] int choose_gear(const VehicleDef& def, float rolling_shaft) const;

    int gear_ = 1;
    float engine_speed_ = 0;
    float shift_seconds_left_ = 0;

    /// Through the clutch in one tick. N m s.
    float impulse_ = 0;

    // Of this tick.
    float dt_ = 0;

    /// Signed; 0 while the clutch is open.
    float ratio_ = 0;

    /// The engine's speed at the end of the tick if the clutch passed nothing: with its torque, and without.
    float free_speed_ = 0;
    float cut_speed_ = 0;
    float last_change_ = 0;
};

}  // namespace physcore::vehicle
