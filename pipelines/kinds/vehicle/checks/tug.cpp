#include "pipelines/kinds/vehicle/checks/tug.h"

#include "pipelines/kinds/vehicle/checks/vehicle_trial.h"
#include "pipelines/kinds/vehicle/kind.h"

#include <algorithm>

namespace pipelines::vehicle {
namespace {

/// Its mass over the trailer's. The hitch's pull is felt a tick late, which is stable only if it is the heavier.
constexpr double kTugMassRatio = 3;

/// In g, on tyres that grip at 1: those of a laden lorry that is driven hard.
constexpr double kTugPull = 0.3;
constexpr double kTugBraking = 0.6;
constexpr double kTugCornering = 0.6;
constexpr double kTugRollingResistance = 0.015;

/// Its engine fades over this share of the top speed.
constexpr double kTugFade = 0.04;

constexpr double kTugRideHertz = 1.5;
constexpr double kTugDampingRatio = 0.7;

}  // namespace

Tug::Tug(TestRig& rig, const TestVehicle& subject, physcore::BodyId trailer, const DTransform& place, double speed)
    : rig_(rig), subject_(subject), trailer_(trailer), up_(rotate(place.rotation, DVec3{0, 1, 0})) {
    const DVec3 forward = rotate(place.rotation, DVec3{0, 0, 1});
    helm_ = {place * (subject.stance * subject.hitch.value_or(DVec3{})), forward * speed, forward, speed};
    const auto radius = static_cast<float>(subject.radius);
    body_ = rig.add_body({.shape = rig.take(make_shape(physcore::Sphere{0.1f * radius})),
                          .motion = physcore::Motion::kKinematic,
                          .pose = {helm_.position, place.rotation},
                          .owner = trailer});
    hitch_ = rig.take(rig.world().add_joint(
        {.body_a = body_, .body_b = trailer, .kind = physcore::PointJoint{}, .frame = {helm_.position}}));

    // It is drawn as a chassis with no cab, which fits under a semi-trailer's nose.
    const physcore::Vec3 half{static_cast<float>(0.3 * subject.width), 0.2f * radius, 3 * radius};
    rig.recorder().track("tug", body_);
    rig.draw(rig.take(make_shape(physcore::Box{half})), {{0, -half.y, half.z}}, "tug");
}

void Tug::change_speed(const physcore::VehicleInput& input, double dt) {
    const double grip = std::min(1.0, subject_.grip) * kGravity;
    const double top = kTopSpeed * subject_.pace;
    const physcore::Vec3 given = rig_.take(rig_.world().state(hitch_)).impulse;
    helm_.speed -= dot(to_double(given), helm_.forward) / (kTugMassRatio * subject_.asset.mass->mass);
    helm_.speed += input.throttle * kTugPull * grip * dt * std::clamp((top - helm_.speed) / (kTugFade * top), 0.0, 1.0);

    // It has no handbrake, so that a parked trailer must hold itself.
    const double slowing = (input.brake * kTugBraking + kTugRollingResistance) * grip * dt;
    helm_.speed -= std::clamp(helm_.speed, -slowing, slowing);
}

void Tug::ride_road(double dt) {
    double road_height = 0;
    int hits = 0;
    // Two axles, so that it spans a slot.
    for (const double ahead : {-0.75, 0.75}) {
        const physcore::RayQuery ray{helm_.position + helm_.forward * (ahead * subject_.radius),
                                     to_float(-up_),
                                     static_cast<float>(subject_.hitch_height + 2 * subject_.radius),
                                     {.ignore = trailer_}};
        if (const auto hit = rig_.take(rig_.world().raycast(ray))) {
            road_height += dot(hit->position, up_);
            ++hits;
        }
    }
    double support = 0;
    if (hits > 0) {
        road_height /= hits;
        const double rate = 2 * physcore::trig::kPi * kTugRideHertz / subject_.pace;
        const double squeeze = road_height + subject_.hitch_height - dot(helm_.position, up_);
        const double closing = (road_height - last_road_height_.value_or(road_height)) / dt - climb_;
        // Implicit, so that a toy's quick spring is stable too.
        const double lift = (rate * rate * (squeeze + closing * dt) + 2 * kTugDampingRatio * rate * closing) /
                            (1 + rate * dt * (2 * kTugDampingRatio + rate * dt));
        if (squeeze > -2 * kGravity / (rate * rate)) support = std::max(0.0, kGravity + lift);
    }
    last_road_height_ = hits > 0 ? std::optional(road_height) : std::nullopt;
    climb_ += (support - kGravity) * dt;
}

void Tug::drive(const physcore::VehicleInput& input) {
    const double dt = 1 / subject_.hertz;
    change_speed(input, dt);
    ride_road(dt);
    const double most = kTugCornering * std::min(1.0, subject_.grip) * kGravity / std::max(std::abs(helm_.speed), 1e-9);
    helm_.yaw_rate = std::clamp(input.steer * subject_.lock_curvature * helm_.speed, -most, most);
    helm_.forward = normalize(rotate(physcore::axis_angle(up_, helm_.yaw_rate * dt), helm_.forward));
    helm_.velocity = helm_.forward * helm_.speed + up_ * climb_;
    helm_.position += helm_.velocity * dt;
    const physcore::DMat3 axes{cross(up_, helm_.forward), up_, helm_.forward};
    rig_.require(rig_.world().move_kinematic(body_, {helm_.position, normalize(to_quaternion(axes))}));
}

}  // namespace pipelines::vehicle
