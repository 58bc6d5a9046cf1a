#include "tests/support_jolt/fleet.h"

#include "tests/support_jolt/jolt.h"

#include <Jolt/Core/JobSystemSingleThreaded.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseLayerInterfaceTable.h>
#include <Jolt/Physics/Collision/BroadPhase/ObjectVsBroadPhaseLayerFilterTable.h>
#include <Jolt/Physics/Collision/ObjectLayerPairFilterTable.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/OffsetCenterOfMassShape.h>
#include <Jolt/Physics/Collision/Shape/RotatedTranslatedShape.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/Physics/Vehicle/WheeledVehicleController.h>

#include <algorithm>
#include <cfloat>
#include <optional>
#include <stdexcept>

namespace tests {
namespace {

constexpr JPH::ObjectLayer kRoadLayer = 0;
constexpr JPH::ObjectLayer kCarLayer = 1;
constexpr float kRpm = 30 / JPH::JPH_PI;

class OurFleet final : public Fleet {
public:
    explicit OurFleet(const FleetDef& def) : world_(physcore::World::create({.sleep = false}).value()) {
        world_.add_body(def.ground).value();
        for (const physcore::BodyDef& chassis : def.chassis)
            cars_.push_back(physcore::Vehicle::create(world_, world_.add_body(chassis).value(), def.vehicle).value());
    }

    void step(std::span<const physcore::VehicleInput> inputs) override {
        for (std::size_t car = 0; car < cars_.size(); ++car) {
            if (const auto done = cars_[car].drive(world_, inputs[car]); !done)
                throw std::runtime_error(done.error().message);
        }
        world_.step();
    }

    [[nodiscard]] physcore::Vec3 position(std::size_t car) const override {
        return to_float(world_.state(cars_[car].chassis())->center_of_mass);
    }
    [[nodiscard]] physcore::Vec3 velocity(std::size_t car) const override {
        return world_.state(cars_[car].chassis())->linear_velocity;
    }

    [[nodiscard]] int solid_wheels(std::size_t car) const override {
        const physcore::Vehicle& vehicle = cars_[car];
        int solid = 0;
        for (std::size_t wheel = 0; wheel < vehicle.wheels().size(); ++wheel) {
            const physcore::DTransform hub =
                world_.state(vehicle.chassis())->pose * to_double(vehicle.wheel_pose(wheel));
            const float width = vehicle.definition().wheels[wheel].width;
            const physcore::Vec3 inward =
                to_float(rotate(hub.rotation, physcore::DVec3{wheel % 2 == 0 ? -1.0 : 1.0, 0, 0}));
            const auto hit = world_.raycast({hub.position - to_double(inward * width), inward, width}).value();
            if (hit && hit->body == vehicle.wheels()[wheel].blocker && std::abs(hit->distance - width / 2) < 0.01f)
                ++solid;
        }
        return solid;
    }

private:
    physcore::World world_;
    std::vector<physcore::Vehicle> cars_;
};

JPH::LinearCurve jolt_curve(std::span<const physcore::CurvePoint> points, float x_scale, float y_scale) {
    JPH::LinearCurve curve;
    for (const physcore::CurvePoint point : points) curve.AddPoint(point.x * x_scale, point.y * y_scale);
    return curve;
}

JPH::Ref<JPH::WheelSettings> jolt_wheel(const physcore::VehicleDef& def, const physcore::WheelDef& wheel) {
    auto* made = new JPH::WheelSettingsWV;
    made->mPosition = to_jolt(wheel.center + def.up * wheel.bump);
    made->mSuspensionMinLength = 0;
    made->mSuspensionMaxLength = wheel.bump + wheel.droop;
    made->mSuspensionPreloadLength = std::max(0.0f, wheel.sprung_mass * 9.81f / wheel.stiffness - wheel.droop);
    made->mSuspensionSpring = {JPH::ESpringMode::StiffnessAndDamping, wheel.stiffness, wheel.damping};
    made->mRadius = wheel.radius;
    made->mWidth = wheel.width;
    made->mInertia = wheel.inertia;
    made->mAngularDamping = 0;
    made->mMaxSteerAngle = wheel.steer;
    made->mMaxBrakeTorque = wheel.brake_torque;
    made->mMaxHandBrakeTorque = wheel.handbrake_torque;
    made->mLongitudinalFriction = jolt_curve(def.tire.longitudinal, 1, wheel.friction);
    made->mLateralFriction = jolt_curve(def.tire.lateral, JPH::RadiansToDegrees(1) / wheel.cornering, wheel.friction);
    return made;
}

JPH::VehicleConstraintSettings jolt_vehicle(const physcore::VehicleDef& def) {
    JPH::VehicleConstraintSettings vehicle;
    auto* controller = new JPH::WheeledVehicleControllerSettings;
    vehicle.mController = controller;
    JPH::VehicleEngineSettings& engine = controller->mEngine;
    engine.mMaxTorque = std::ranges::max(def.engine.torque, {}, &physcore::CurvePoint::y).y;
    engine.mNormalizedTorque = jolt_curve(def.engine.torque, 1 / def.engine.max_speed, 1 / engine.mMaxTorque);
    engine.mMinRPM = def.engine.idle_speed * kRpm;
    engine.mMaxRPM = def.engine.max_speed * kRpm;
    engine.mInertia = def.engine.inertia;
    engine.mAngularDamping = 0;
    JPH::VehicleTransmissionSettings& box = controller->mTransmission;
    box.mGearRatios.assign(def.gearbox.ratios.begin(), def.gearbox.ratios.end());
    box.mShiftUpRPM = def.gearbox.shift_up_speed * kRpm;
    box.mShiftDownRPM = def.gearbox.shift_down_speed * kRpm;
    box.mSwitchTime = def.gearbox.shift_seconds;
    box.mClutchReleaseTime = 0.01f;
    box.mClutchStrength = def.gearbox.clutch_strength;
    controller->mDifferentialLimitedSlipRatio = FLT_MAX;

    float shares = 0;
    for (const physcore::WheelDef& wheel : def.wheels) {
        vehicle.mWheels.push_back(jolt_wheel(def, wheel));
        shares += wheel.drive_share;
    }
    for (int left = 0; left < std::ssize(def.wheels); left += 2) {
        JPH::VehicleDifferentialSettings& axle = controller->mDifferentials.emplace_back();
        axle.mLeftWheel = left;
        axle.mRightWheel = left + 1;
        axle.mDifferentialRatio = def.gearbox.final_drive;
        axle.mLimitedSlipRatio = FLT_MAX;
        axle.mEngineTorqueRatio = 2 * def.wheels[left].drive_share / shares;
    }
    for (const physcore::AntiRollBar& bar : def.anti_roll_bars) {
        JPH::VehicleAntiRollBar& added = vehicle.mAntiRollBars.emplace_back();
        added.mLeftWheel = static_cast<int>(bar.wheel_a);
        added.mRightWheel = static_cast<int>(bar.wheel_b);
        added.mStiffness = bar.stiffness;
    }
    return vehicle;
}

class JoltFleet final : public Fleet {
public:
    explicit JoltFleet(const FleetDef& def) {
        pairs_.EnableCollision(kCarLayer, kCarLayer);
        pairs_.EnableCollision(kCarLayer, kRoadLayer);
        for (const JPH::ObjectLayer layer : {kRoadLayer, kCarLayer})
            trees_.MapObjectToBroadPhaseLayer(layer, JPH::BroadPhaseLayer(static_cast<JPH::uint8>(layer)));
        const auto count = static_cast<JPH::uint>(def.chassis.size() + 1);
        system_.Init(count, 0, 32 * count, 16 * count, trees_, tree_filter_.emplace(trees_, 2, pairs_, 2), pairs_);

        const physcore::Shape& road = def.ground.shape;
        JPH::BodyCreationSettings ground(
            road.mesh() != nullptr ? make_jolt_shape(*jolt_mesh_settings(road.mesh()->geometry()))
                                   : make_jolt_shape(JPH::BoxShapeSettings(to_jolt(road.box()->half_extents))),
            to_jolt(to_float(def.ground.pose.position)), JPH::Quat::sIdentity(), JPH::EMotionType::Static, kRoadLayer);
        ground.mFriction = def.ground.material.friction;
        system_.GetBodyInterface().CreateAndAddBody(ground, JPH::EActivation::DontActivate);
        for (const physcore::BodyDef& chassis : def.chassis) add_car(chassis, def.vehicle);
        system_.OptimizeBroadPhase();
    }

    void step(std::span<const physcore::VehicleInput> inputs) override {
        for (std::size_t car = 0; car < cars_.size(); ++car) {
            static_cast<JPH::WheeledVehicleController*>(cars_[car]->GetController())
                ->SetDriverInput(inputs[car].throttle, -inputs[car].steer, inputs[car].brake, inputs[car].handbrake);
        }
        system_.Update(1.0f / 60, 1, &memory_, &jobs_);
    }

    [[nodiscard]] physcore::Vec3 position(std::size_t car) const override {
        return from_jolt(cars_[car]->GetVehicleBody()->GetCenterOfMassPosition());
    }
    [[nodiscard]] physcore::Vec3 velocity(std::size_t car) const override {
        return from_jolt(cars_[car]->GetVehicleBody()->GetLinearVelocity());
    }

private:
    void add_car(const physcore::BodyDef& chassis, const physcore::VehicleDef& def) {
        const physcore::CompoundChild& box = chassis.shape.children()[0];
        const JPH::Ref<JPH::Shape> placed =
            new JPH::RotatedTranslatedShape(to_jolt(box.transform.position), JPH::Quat::sIdentity(),
                                            new JPH::BoxShape(to_jolt(box.shape.box()->half_extents)));
        JPH::BodyCreationSettings settings(
            new JPH::OffsetCenterOfMassShape(placed, to_jolt(chassis.mass->center - box.transform.position)),
            to_jolt(to_float(chassis.pose.position)), JPH::Quat::sIdentity(), JPH::EMotionType::Dynamic, kCarLayer);
        const physcore::Mat3& inertia = chassis.mass->inertia;
        settings.mOverrideMassProperties = JPH::EOverrideMassProperties::MassAndInertiaProvided;
        settings.mMassPropertiesOverride = {chassis.mass->mass,
                                            JPH::Mat44::sScale(JPH::Vec3(inertia.x.x, inertia.y.y, inertia.z.z))};
        settings.mLinearDamping = settings.mAngularDamping = 0;
        settings.mAllowSleeping = false;
        JPH::Body& body = *system_.GetBodyInterface().CreateBody(settings);
        system_.GetBodyInterface().AddBody(body.GetID(), JPH::EActivation::Activate);

        const JPH::Ref<JPH::VehicleConstraint>& car =
            cars_.emplace_back(new JPH::VehicleConstraint(body, jolt_vehicle(def)));
        if (def.cast == physcore::WheelCast::kRay) {
            car->SetVehicleCollisionTester(new JPH::VehicleCollisionTesterRay(kCarLayer));
        } else {
            car->SetVehicleCollisionTester(new JPH::VehicleCollisionTesterCastCylinder(kCarLayer));
        }
        car->SetCombineFriction(
            [](JPH::uint, float& forward, float& sideways, const JPH::Body& ground, const JPH::SubShapeID&) {
                forward *= ground.GetFriction();
                sideways *= ground.GetFriction();
            });
        system_.AddConstraint(car);
        system_.AddStepListener(car);
    }

    JPH::ObjectLayerPairFilterTable pairs_{2};
    JPH::BroadPhaseLayerInterfaceTable trees_{2, 2};
    std::optional<JPH::ObjectVsBroadPhaseLayerFilterTable> tree_filter_;
    JPH::TempAllocatorImpl memory_{std::size_t{32} << 20};
    JPH::JobSystemSingleThreaded jobs_{JPH::cMaxPhysicsJobs};
    JPH::PhysicsSystem system_;
    std::vector<JPH::Ref<JPH::VehicleConstraint>> cars_;
};

}  // namespace

std::unique_ptr<Fleet> make_our_fleet(const FleetDef& def) { return std::make_unique<OurFleet>(def); }

std::unique_ptr<Fleet> make_jolt_fleet(const FleetDef& def) {
    start_jolt();
    return std::make_unique<JoltFleet>(def);
}

}  // namespace tests
