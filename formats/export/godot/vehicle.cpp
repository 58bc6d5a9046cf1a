#include "formats/cooked/vehicle.h"

#include "formats/export/assembly/parts.h"
#include "formats/export/gltf/loose_wheels.h"
#include "formats/export/godot/art.h"
#include "formats/export/godot/bodies.h"
#include "formats/export/godot/kinds.h"

#include <fmt/core.h>

#include <algorithm>

namespace formats::exporting {
namespace {

using physcore::DTransform;
using physcore::VehicleDef;
using physcore::WheelDef;

/// Godot's default, in m/s2.
constexpr double kGodotGravity = 9.8;

/// In each tick, each of Godot's tyres takes up to a fifth of the whole vehicle's sideways speed away. With many wheels
/// that would overshoot, so together they are held to this share.
constexpr double kMostSidewaysShare = 0.8;

/// Godot's tick, in seconds.
constexpr double kGodotTick = 1.0 / 60;

/// Godot drives along +Z, and measures the wheels' speeds as if the body turned about its origin. So that lies on the
/// ground below the centre of mass. In the asset's frame.
DTransform driving_frame(const CookedAsset& asset) {
    const VehicleDef& def = asset.vehicle->def;
    const DVec3 up = to_double(def.up);
    double height = 0;
    for (const WheelDef& wheel : def.wheels)
        height = std::max(height, dot(asset.mass->center - asset.origin - to_double(wheel.center), up) + wheel.radius);
    return {asset.mass->center - up * height,
            normalize(to_quaternion(to_double(physcore::Mat3{cross(def.up, def.forward), def.up, def.forward})))};
}

void set_godot_drivetrain(GodotScene& scene, const VehicleDef& def) {
    std::vector<float> speeds;
    std::vector<float> torques;
    for (const auto [speed, torque] : def.engine.torque) {
        speeds.push_back(speed);
        torques.push_back(torque);
    }
    std::vector<float> ratios = def.gearbox.ratios;
    for (float& ratio : ratios) ratio *= def.gearbox.final_drive;
    scene.set(GodotScene::kRoot, "torque_speeds", tscn::floats(speeds));
    scene.set(GodotScene::kRoot, "torques", tscn::floats(torques));
    scene.set(GodotScene::kRoot, "ratios", tscn::floats(ratios));
    scene.set(GodotScene::kRoot, "balance", def.balance ? "true" : "false");
    const std::pair<const char*, float> numbers[] = {
        {"idle_speed", def.engine.idle_speed},
        {"max_speed", def.engine.max_speed},
        {"engine_inertia", def.engine.inertia},
        {"drag_torque", def.engine.drag_torque},
        {"reverse_ratio", def.gearbox.reverse_ratio * def.gearbox.final_drive},
        {"clutch_strength", def.gearbox.clutch_strength},
        {"shift_up_speed", def.gearbox.shift_up_speed},
        {"shift_down_speed", def.gearbox.shift_down_speed},
        {"shift_seconds", def.gearbox.shift_seconds},
        {"drag_area", def.drag_area},
        {"rolling_resistance", def.tire.rolling_resistance},
        {"max_lean", def.max_lean}};
    for (const auto& [key, number] : numbers) scene.set(GodotScene::kRoot, key, tscn::number(number));
}

/// Godot's spring pushes with `mass * stiffness * (rest_length - length)`, from the top of the travel. It measures
/// along a ray that starts a radius higher, and shortens every distance by `shortening`.
GodotProperties wheel_suspension(const CookedAsset& asset, const WheelDef& wheel) {
    const double mass = asset.mass->mass;
    const double sag = wheel.stiffness > 0 ? wheel.sprung_mass * kGodotGravity / wheel.stiffness : wheel.droop;
    const double rest_length = wheel.bump + sag;
    const double shortening = (rest_length + wheel.radius) / (rest_length + 2 * wheel.radius);
    // At the ground, where the origin is, this moves no force. It only limits the share to the tick over itself.
    const double roll_influence = kGodotTick * static_cast<double>(asset.vehicle->wheels.size()) / kMostSidewaysShare;
    return {{"wheel_roll_influence", tscn::number(roll_influence)},
            {"wheel_radius", tscn::number(wheel.radius)},
            {"wheel_rest_length", tscn::number(rest_length)},
            {"wheel_friction_slip", tscn::number(wheel.friction)},
            {"suspension_travel", tscn::number(rest_length + wheel.radius)},
            {"suspension_stiffness", tscn::number(wheel.stiffness / (mass * shortening))},
            {"suspension_max_force", tscn::number(100 * mass * kGodotGravity)},
            {"damping_compression", tscn::number(wheel.damping / mass)},
            {"damping_relaxation", tscn::number(wheel.damping / mass)}};
}

int add_godot_wheel(GodotScene& scene, const CookedAsset& asset, std::size_t index, const DTransform& frame) {
    const VehicleDef& def = asset.vehicle->def;
    const WheelDef& wheel = def.wheels[index];
    const CookedWheel& cooked = asset.vehicle->wheels[index];
    const DTransform saved = inverse(frame) * DTransform{asset.origin + to_double(wheel.center),
                                                         to_double(cooked.saved_rotation) * frame.rotation};
    double shares = 0;
    for (const WheelDef& other : def.wheels) shares += other.drive_share;

    const int node = scene.add_node(GodotScene::kRoot, "VehicleWheel3D", cooked.name, wheel_suspension(asset, wheel));
    scene.set(node, "transform", tscn::transform(DTransform{saved.position + DVec3{0, wheel.bump, 0}}));
    scene.set(node, "use_as_traction", wheel.drive_share > 0 ? "true" : "false");
    scene.set(node, "use_as_steering", wheel.steer != 0 ? "true" : "false");
    scene.set(node, "script", scene.add_script("vehicle_wheel.gd"));
    const std::pair<const char*, double> numbers[] = {{"bump", wheel.bump},
                                                      {"sprung_mass", wheel.sprung_mass},
                                                      {"inertia", wheel.inertia},
                                                      {"drive_share", shares > 0 ? wheel.drive_share / shares : 0},
                                                      {"brake_torque", wheel.brake_torque},
                                                      {"handbrake_torque", wheel.handbrake_torque},
                                                      {"tire_friction", wheel.friction}};
    for (const auto& [key, number] : numbers) scene.set(node, key, tscn::number(number));
    scene.set(
        node, "steering_angles",
        tscn::vector({steering_angle(def, wheel, -1), steering_angle(def, wheel, 0), steering_angle(def, wheel, 1)}));
    scene.set(node, "saved_pose", tscn::transform(saved));
    return node;
}

/// Sets the wheel's properties `<list>_nodes` and `<list>_bones`.
void tie_wheel_art(GodotScene& scene, int wheel, const GodotArt& art, const std::string& list,
                   std::span<const std::size_t> nodes) {
    if (nodes.empty()) return;
    std::vector<std::string> paths;
    std::vector<std::string> bones;
    for (const std::size_t index : nodes) {
        const GodotNode& node = art.plain.godot_nodes[index];
        paths.push_back(scene.path_between(wheel, scene.reach_into(art.node, node.path)));
        bones.push_back(node.is_bone ? node.name : "");
    }
    scene.set(wheel, list + "_nodes", tscn::array("NodePath", paths));
    scene.set(wheel, list + "_bones", tscn::texts(bones));
}

/// A trailer whose front wheels do not steer has all its axles together, and needs a leg while it is not hitched.
void add_godot_hitch(GodotScene& scene, const CookedAsset& asset, const DTransform& frame, DVec3 hitch) {
    // Of the way from the centre of mass to the hitch, which leaves room for a lorry to back under it.
    constexpr double kStandPlace = 0.6;
    const DVec3 place = inverse(frame) * (asset.origin + hitch);
    scene.set_node(
        GodotScene::kRoot, "hitch",
        scene.add_node(GodotScene::kRoot, "Marker3D", "Hitch", {{"transform", tscn::transform(DTransform{place})}}));
    const WheelDef& wheel = asset.vehicle->def.wheels.front();
    const auto leg = physcore::make_shape(physcore::Box{physcore::Vec3{0.3f, 0.5f, 0.3f} * wheel.radius});
    if (wheel.steer != 0 || !leg) return;
    const DTransform foot{{0, wheel.radius / 2.0, kStandPlace * place.z}};
    scene.set_node(GodotScene::kRoot, "stand",
                   scene.add_node(GodotScene::kRoot, "CollisionShape3D", "Stand",
                                  {{"transform", tscn::transform(foot)}, {"shape", add_godot_shape(scene, *leg)}}));
}

}  // namespace

physcore::Result<> build_godot_vehicle(const CookedAsset& asset, const ExportDef& def, GodotScene& scene) {
    const DTransform frame = driving_frame(asset);
    const AssemblyBody whole{
        .pose = {asset.origin}, .shapes = asset.shapes, .mass = placed_mass(*asset.mass, {-asset.origin})};
    CookedAsset chassis = as_prop(asset, whole, frame);
    chassis.name = asset.name;
    chassis.source = asset.source;
    chassis.continuous = asset.continuous;
    add_godot_rigid_root(scene, chassis, "VehicleBody3D");
    scene.set(GodotScene::kRoot, "transform", tscn::transform(frame));
    // The project's own damping would act as a brake.
    scene.set(GodotScene::kRoot, "linear_damp_mode", "1");
    scene.set(GodotScene::kRoot, "angular_damp_mode", "1");
    // A trailer's script extends the vehicle's.
    const std::string script = scene.add_script("vehicle.gd");
    const std::optional<physcore::Vec3>& hitch = asset.vehicle->hitch;
    scene.set(GodotScene::kRoot, "script", hitch ? scene.add_script("trailer.gd") : script);
    set_godot_drivetrain(scene, asset.vehicle->def);
    if (hitch) add_godot_hitch(scene, asset, frame, to_double(*hitch));

    std::vector<int> wheels(asset.vehicle->wheels.size());
    for (std::size_t index = 0; index < wheels.size(); ++index)
        wheels[index] = add_godot_wheel(scene, asset, index, frame);
    for (const physcore::AntiRollBar& bar : asset.vehicle->def.anti_roll_bars) {
        for (const auto& [own, mate] : {std::pair{bar.wheel_a, bar.wheel_b}, std::pair{bar.wheel_b, bar.wheel_a}}) {
            scene.set_node(wheels[own], "bar_mate", wheels[mate]);
            scene.set(wheels[own], "bar_stiffness", tscn::number(bar.stiffness));
        }
    }

    std::vector<WheelNodes> moved;
    const physcore::Result<GodotArt> art =
        add_godot_art(scene, GodotScene::kRoot, asset, def,
                      {.frame = frame, .edit = [&](BodyFile& file) { moved = cut_wheels_loose(asset, file); }});
    if (!art) return physcore::fail(art.error());
    std::vector<std::string> welded;
    for (std::size_t index = 0; index < wheels.size(); ++index) {
        tie_wheel_art(scene, wheels[index], *art, "art", moved[index].turning);
        tie_wheel_art(scene, wheels[index], *art, "carried", moved[index].carried);
        if (moved[index].turning.empty()) welded.push_back(asset.vehicle->wheels[index].name);
    }
    if (!welded.empty()) {
        scene.losses.push_back(
            fmt::format("The art of {} is joined to the body, and is not seen to turn.", quoted_list(welded)));
    }
    scene.losses.emplace_back(
        "Godot's wheels are rays, with tyres of its own. They never spin or lock, and other things pass through them.");
    return {};
}

}  // namespace formats::exporting
