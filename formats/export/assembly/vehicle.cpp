#include "formats/cooked/vehicle.h"

#include "formats/export/assembly/assembly.h"
#include "formats/export/json_sections.h"
#include "physcore/vehicle/wheel_shape.h"

#include <algorithm>

namespace formats::exporting {
namespace {

using physcore::WheelDef;

/// Engines take at most 64 vertices in a hull.
constexpr int kExportedSides = 32;

/// X along the axle to the left, Y up, Z forward.
DQuat wheel_axes(const physcore::VehicleDef& def) {
    return to_quaternion(to_double(physcore::Mat3{cross(def.up, def.forward), def.up, def.forward}));
}

/// The whole less its wheels, so that the bodies together weigh and balance as the vehicle does. It keeps the whole's
/// inertia for each kilogram, which the wheels' could leave impossible.
CookedMass chassis_mass(const CookedAsset& asset) {
    CookedMass mass = *asset.mass;
    DVec3 moment = mass.center * mass.mass;
    for (std::size_t index = 0; index < asset.vehicle->wheels.size(); ++index) {
        const double wheel = asset.vehicle->wheels[index].mass;
        mass.mass -= wheel;
        moment -= (asset.origin + to_double(asset.vehicle->def.wheels[index].center)) * wheel;
    }
    mass.center = moment / mass.mass - asset.origin;
    mass.inertia = mass.inertia * (mass.mass / asset.mass->mass);
    mass.principal_moments *= mass.mass / asset.mass->mass;
    return mass;
}

AssemblyBody wheel_body(const CookedAsset& asset, const WheelDef& def, const CookedWheel& wheel) {
    // Never less across than half of what it has about the axle, as no solid has.
    const double across = def.inertia / 2.0 + wheel.mass * (def.width * def.width / 12.0);
    const DVec3 moments{def.inertia, across, across};
    AssemblyBody body{.name = wheel.name,
                      .pose = {asset.origin + to_double(def.center),
                               normalize(to_double(wheel.saved_rotation) * wheel_axes(asset.vehicle->def))},
                      .motion = asset.motion,
                      .mass = CookedMass{wheel.mass,
                                         physcore::trig::kPi * def.radius * def.radius * def.width,
                                         {},
                                         DMat3::diagonal(moments),
                                         moments},
                      .art_nodes = wheel.nodes};
    if (const auto shape = physcore::vehicle::make_wheel_shape(def.radius, def.width, kExportedSides))
        body.shapes.push_back({*shape, {}, wheel.material, wheel.name});
    return body;
}

AssemblyJoint wheel_joint(const CookedAsset& asset, const WheelDef& def, const AssemblyBody& body, int index,
                          int body_index) {
    constexpr double kGravity = 9.81;
    const physcore::VehicleDef& vehicle = asset.vehicle->def;
    AssemblyJoint joint{.name = body.name + "_suspension", .body_a = 0, .body_b = body_index, .frame = body.pose};
    if (asset.vehicle->wheels[index].saved_rotation != physcore::Quat{}) joint.rotation_a = wheel_axes(vehicle);

    // The spring's rest lies below ride height by what the chassis' weight compresses it.
    const double borne = std::max(0.0, static_cast<double>(def.sprung_mass) - body.mass->mass) * kGravity;
    joint.linear[1] = {-def.droop, def.bump,
                       Drive{def.stiffness, def.damping, def.stiffness > 0 ? -borne / def.stiffness : 0}};
    joint.angular[0] = kFree;
    if (def.steer == 0) return joint;

    // A servo holds it straight: the wheel's whole grip, at an arm of its radius, turns it by a tenth of a radian.
    const double stiffness = 10 * def.sprung_mass * kGravity * def.radius;
    const auto [low, high] = std::minmax({steering_angle(vehicle, def, -1), steering_angle(vehicle, def, 1)});
    joint.angular[1] = {low, high,
                        Drive{stiffness, 2 * std::sqrt(stiffness * body.mass->principal_moments.y), def.toe}};
    return joint;
}

/// Puts a body between the chassis and the last wheel, for the art that steers and rises but does not spin.
void insert_carrier(Assembly& assembly, const CookedWheel& cooked) {
    constexpr double kCarrierShare = 0.2;
    const auto share_of = [](CookedMass mass, double share) {
        mass.mass *= share;
        mass.inertia = mass.inertia * share;
        mass.principal_moments *= share;
        return mass;
    };
    AssemblyBody wheel = std::move(assembly.bodies.back());
    const CookedMass whole = wheel.mass.value_or(CookedMass{});
    assembly.bodies.back() = {.name = wheel.name + "_carrier",
                              .pose = wheel.pose,
                              .motion = wheel.motion,
                              .mass = share_of(whole, kCarrierShare),
                              .art_nodes = cooked.carried_nodes};
    wheel.mass = share_of(whole, 1 - kCarrierShare);

    const auto index = static_cast<int>(assembly.bodies.size());
    AssemblyJoint bearing{.name = wheel.name + "_bearing", .body_a = index - 1, .body_b = index, .frame = wheel.pose};
    std::swap(bearing.angular[0], assembly.joints.back().angular[0]);
    assembly.joints.push_back(std::move(bearing));
    assembly.bodies.push_back(std::move(wheel));
    assembly.ignored_pairs.push_back({0, index});
}

}  // namespace

Assembly vehicle_assembly(const CookedAsset& asset) {
    const CookedVehicle& vehicle = *asset.vehicle;
    Assembly assembly{.bodies = {{"chassis", {asset.origin}, asset.motion, asset.shapes, chassis_mass(asset)}},
                      .art_body = 0,
                      .extras = Json{{"physcook_vehicle", vehicle_json(asset)}}.dump(),
                      .losses = {"The engine, gearbox, brakes, tyre curves and anti-roll bars are not simulated: the "
                                 "json export has them."}};
    std::vector<int> wheel_bodies;
    for (int index = 0; index < std::ssize(vehicle.wheels); ++index) {
        const auto first = static_cast<int>(assembly.bodies.size());
        assembly.bodies.push_back(wheel_body(asset, vehicle.def.wheels[index], vehicle.wheels[index]));
        assembly.joints.push_back(wheel_joint(asset, vehicle.def.wheels[index], assembly.bodies.back(), index, first));
        if (!vehicle.wheels[index].carried_nodes.empty()) insert_carrier(assembly, vehicle.wheels[index]);
        wheel_bodies.push_back(static_cast<int>(assembly.bodies.size()) - 1);
        for (int other = 0; other < index; ++other) {
            const WheelDef& a = vehicle.def.wheels[index];
            const WheelDef& b = vehicle.def.wheels[other];
            if (distance(a.center, b.center) < a.radius + b.radius + std::max(a.width, b.width))
                assembly.ignored_pairs.push_back({wheel_bodies[other], wheel_bodies[index]});
        }
    }
    if (std::ranges::any_of(vehicle.wheels, [](const CookedWheel& wheel) { return wheel.nodes.empty(); }))
        assembly.losses.emplace_back(
            "A wheel that shares its mesh is drawn with the chassis, and is not seen to turn: give each an object of "
            "its own.");
    if (vehicle.def.balance) assembly.losses.emplace_back("Nothing balances it, so it will fall over.");
    if (vehicle.hitch) assembly.losses.emplace_back("Nothing holds its hitch: join that point to what tows it.");
    return assembly;
}

}  // namespace formats::exporting
