#pragma once

#include "physcore/vehicle/vehicle_data.h"

namespace physcore::vehicle {

/// One wheel's spin, brakes and tyre over a tick, solved together for a given load and drive.
class WheelSolve {
public:
    struct Answer {
        float forward = 0;
        float sideways = 0;
        float spin = 0;

        /// The change in `spin` for a unit of drive.
        float spin_yield = 0;
    };

    /// `free_spin` is what the drive alone would leave. The two speeds are the patch's over the ground if the tyre did
    /// nothing.
    WheelSolve(const VehicleData& vehicle, const WheelDef& def, const WheelData& wheel, float free_spin,
               float forward_speed, float sideways_speed)
        : vehicle_(vehicle),
          def_(def),
          wheel_(wheel),
          free_spin_(free_spin),
          forward_speed_(forward_speed),
          ease_(1 / def.inertia),
          grip_(def.friction * wheel.hit.friction * wheel.normal.impulse),
          across_{-sideways_speed, wheel.sideways.yield},
          sideways_(
              vehicle.lateral.solve(across_, grip_, wheel.reference_speed / def.cornering, wheel.sticks).impulse) {}

    [[nodiscard]] Answer run(float dt) const {
        const float resistance = vehicle_.def.tire.rolling_resistance * wheel_.normal.impulse * def_.radius;
        const float brake = wheel_.brake_impulse + wheel_.handbrake_impulse + resistance;
        const bool eases = vehicle_.def.anti_lock && wheel_.brake_impulse > 0 && wheel_.handbrake_impulse == 0 &&
                           grip_ > 0 && std::abs(wheel_.ground_speed) > vehicle_.def.tire.min_speed;

        // The brake opposes spin and never reverses it: it holds the wheel if it can, and else does its most.
        float sense = std::copysign(1.0f, eases ? wheel_.ground_speed : free_spin_);
        if (!eases && std::abs(free_spin_) * def_.inertia <= brake + grip_ * def_.radius) {
            const Answer locked = held({-forward_speed_, wheel_.forward.yield}, 0, wheel_.sticks);
            const float needed = braking_for(locked);
            if (std::abs(needed) <= brake) return locked;
            sense = std::copysign(1.0f, needed);
        }
        Answer answer = rolling(sense * brake);
        const float slide =
            sense * (answer.spin * def_.radius - forward_speed_ - wheel_.forward.yield * answer.forward);
        const float best = kBeyondPeak * vehicle_.longitudinal.peak.x * wheel_.reference_speed;
        if (eases && slide < -best) {
            answer = at_slide(-sense * best);
            if (sense * braking_for(answer) < resistance) answer = rolling(sense * resistance);
        } else if (slide > best && vehicle_.def.traction_control && def_.drive_share > 0) {
            const float most = def_.brake_torque * dt + wheel_.handbrake_impulse + resistance;
            answer = at_slide(sense * best);
            if (sense * braking_for(answer) > most) answer = rolling(sense * most);
        }
        if (sense * answer.spin < 0) answer.spin = 0;
        return answer;
    }

private:
    /// The aids aim a little past the curve's peak, so as never to fall short of it.
    static constexpr float kBeyondPeak = 1.1f;

    /// The brake's angular impulse, against forward spin, that an answer takes.
    [[nodiscard]] float braking_for(const Answer& answer) const {
        return (free_spin_ - answer.spin) * def_.inertia - answer.forward * def_.radius;
    }

    [[nodiscard]] SlideImpulse tire(Slide along, bool sticks, float& sideways) const {
        if (grip_ == 0) return {};
        SlideImpulse forward = vehicle_.longitudinal.solve(along, grip_, wheel_.reference_speed, sticks);
        sideways = sideways_;
        share_grip(along, across_, grip_, forward, sideways);
        return forward;
    }

    [[nodiscard]] Answer held(Slide along, float spin, bool sticks) const {
        Answer answer{.spin = spin};
        answer.forward = tire(along, sticks, answer.sideways).impulse;
        return answer;
    }

    /// With the brake keeping the tread `slide` faster than the ground.
    [[nodiscard]] Answer at_slide(float slide) const {
        Answer answer = held({slide, 0}, 0, false);
        answer.spin = (forward_speed_ + wheel_.forward.yield * answer.forward + slide) / def_.radius;
        return answer;
    }

    [[nodiscard]] Answer rolling(float braking) const {
        const float spin = free_spin_ - braking * ease_;
        const float tread_yield = def_.radius * def_.radius * ease_;
        Answer answer;
        const SlideImpulse forward = tire({spin * def_.radius - forward_speed_, wheel_.forward.yield + tread_yield},
                                          wheel_.sticks, answer.sideways);
        answer.forward = forward.impulse;
        answer.spin = spin - forward.impulse * def_.radius * ease_;
        answer.spin_yield = ease_ * (1 - tread_yield * std::max(forward.slope, 0.0f));
        return answer;
    }

    const VehicleData& vehicle_;
    const WheelDef& def_;
    const WheelData& wheel_;
    float free_spin_;
    float forward_speed_;
    float ease_;
    float grip_;
    Slide across_;

    /// What the lateral curve alone asks for.
    float sideways_;
};

}  // namespace physcore::vehicle
