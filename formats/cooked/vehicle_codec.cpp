#include "formats/cooked/codec.h"
#include "formats/cooked/vehicle.h"

#include <vehicle_generated.h>

namespace formats::cooked {
namespace {

using physcore::CurvePoint;
using physcore::WheelDef;

Offset<phys::Wheel> write_wheel(FlatBufferBuilder& builder, const CookedWheel& wheel, const WheelDef& def) {
    const auto name = builder.CreateString(wheel.name);
    const auto nodes = builder.CreateVector(wheel.nodes);
    const auto carried = wheel.carried_nodes.empty() ? 0 : builder.CreateVector(wheel.carried_nodes);
    const auto rotation = stored<phys::Quat>(wheel.saved_rotation);
    const auto center = stored<phys::Vec3>(def.center);
    return phys::CreateWheel(builder, name, nodes, wheel.axle, &rotation, wheel.mass, wheel.material, &center,
                             def.radius, def.width, def.inertia, def.bump, def.droop, def.sprung_mass, def.stiffness,
                             def.damping, def.steer, def.toe, def.drive_share, def.brake_torque, def.handbrake_torque,
                             def.friction, def.cornering, carried);
}

WheelDef read_wheel(const phys::Wheel& wheel) {
    return {.center = loaded<physcore::Vec3>(wheel.center()),
            .radius = wheel.radius(),
            .width = wheel.width(),
            .inertia = wheel.inertia(),
            .bump = wheel.bump(),
            .droop = wheel.droop(),
            .sprung_mass = wheel.sprung_mass(),
            .stiffness = wheel.stiffness(),
            .damping = wheel.damping(),
            .steer = wheel.steer(),
            .toe = wheel.toe(),
            .drive_share = wheel.drive_share(),
            .brake_torque = wheel.brake_torque(),
            .handbrake_torque = wheel.handbrake_torque(),
            .friction = wheel.friction(),
            .cornering = wheel.cornering()};
}

physcore::VehicleDef read_all_but_wheels(const phys::Vehicle& vehicle) {
    const phys::Tire& tire = *vehicle.tire();
    const phys::Engine& engine = *vehicle.engine();
    const phys::Gearbox& box = *vehicle.gearbox();
    return {.forward = loaded<physcore::Vec3>(vehicle.forward()),
            .up = loaded<physcore::Vec3>(vehicle.up()),
            .anti_roll_bars = read_vector<physcore::AntiRollBar>(vehicle.anti_roll_bars()),
            .tire = {read_vector<CurvePoint>(tire.longitudinal()), read_vector<CurvePoint>(tire.lateral()),
                     tire.min_speed(), tire.rolling_resistance()},
            .engine = {read_vector<CurvePoint>(engine.torque()), engine.idle_speed(), engine.max_speed(),
                       engine.inertia(), engine.drag_torque()},
            .gearbox = {read_vector<float>(box.ratios()), box.reverse_ratio(), box.final_drive(), box.clutch_strength(),
                        box.shift_up_speed(), box.shift_down_speed(), box.shift_seconds()},
            .cast = static_cast<physcore::WheelCast>(vehicle.cast()),
            .ackermann = vehicle.ackermann(),
            .force_height = vehicle.force_height(),
            .drag_area = vehicle.drag_area(),
            .anti_lock = vehicle.anti_lock(),
            .traction_control = vehicle.traction_control(),
            .balance = vehicle.balance(),
            .max_lean = vehicle.max_lean(),
            .blockers = vehicle.blockers()};
}

}  // namespace

Result<Offset<phys::Vehicle>> write_vehicle(FlatBufferBuilder& builder, const CookedVehicle& vehicle) {
    const physcore::VehicleDef& def = vehicle.def;
    if (vehicle.wheels.size() != def.wheels.size()) return fail("the vehicle's two lists of wheels differ in length");
    std::vector<Offset<phys::Wheel>> each;
    each.reserve(def.wheels.size());
    for (std::size_t index = 0; index < def.wheels.size(); ++index)
        each.push_back(write_wheel(builder, vehicle.wheels[index], def.wheels[index]));
    const auto wheels = builder.CreateVector(each);
    const auto bars = write_structs<phys::AntiRollBar>(builder, def.anti_roll_bars);

    const auto longitudinal = write_structs<phys::CurvePoint>(builder, def.tire.longitudinal);
    const auto lateral = write_structs<phys::CurvePoint>(builder, def.tire.lateral);
    const auto tire = phys::CreateTire(builder, longitudinal, lateral, def.tire.min_speed, def.tire.rolling_resistance);
    const auto torque = write_structs<phys::CurvePoint>(builder, def.engine.torque);
    const auto engine = phys::CreateEngine(builder, torque, def.engine.idle_speed, def.engine.max_speed,
                                           def.engine.inertia, def.engine.drag_torque);
    const physcore::GearboxDef& box = def.gearbox;
    const auto ratios = builder.CreateVector(box.ratios);
    const auto gearbox = phys::CreateGearbox(builder, ratios, box.reverse_ratio, box.final_drive, box.clutch_strength,
                                             box.shift_up_speed, box.shift_down_speed, box.shift_seconds);
    const auto forward = stored<phys::Vec3>(def.forward);
    const auto up = stored<phys::Vec3>(def.up);
    const auto hitch = stored<phys::Vec3>(vehicle.hitch.value_or(physcore::Vec3{}));
    return phys::CreateVehicle(builder, &forward, &up, wheels, bars, tire, engine, gearbox,
                               static_cast<phys::WheelCast>(def.cast), def.ackermann, def.force_height, def.drag_area,
                               def.anti_lock, def.traction_control, def.balance, def.max_lean, def.blockers,
                               vehicle.hitch ? &hitch : nullptr);
}

Result<> read_vehicle(const phys::Vehicle& stored, CookedAsset& asset) {
    if (stored.wheels()->size() > physcore::kMaxWheels) return fail("the vehicle has over 64 wheels");
    if (!asset.mass || asset.shapes.empty()) return fail("the vehicle has no chassis");
    CookedVehicle vehicle{read_all_but_wheels(stored)};
    double chassis_mass = asset.mass->mass;
    for (const phys::Wheel* wheel : *stored.wheels()) {
        vehicle.def.wheels.push_back(read_wheel(*wheel));
        const CookedWheel& added = vehicle.wheels.emplace_back(
            CookedWheel{GetString(wheel->name()), read_vector<std::uint32_t>(wheel->nodes()), wheel->axle(),
                        loaded<physcore::Quat>(wheel->saved_rotation()), wheel->mass(), wheel->material(),
                        read_vector<std::uint32_t>(wheel->carried_nodes())});
        chassis_mass -= added.mass;
        if (!is_rotation(added.saved_rotation) || added.axle >= stored.wheels()->size() ||
            added.material >= asset.materials.size() || !(added.mass > 0 && chassis_mass > 0)) {
            return fail("a wheel's rotation, axle, material or mass makes no sense");
        }
    }
    if (stored.hitch() != nullptr) {
        vehicle.hitch = loaded<physcore::Vec3>(stored.hitch());
        if (!is_finite(*vehicle.hitch)) return fail("the hitch has no place");
    }
    if (Result<> valid = check_vehicle(vehicle.def); !valid) return valid;
    asset.vehicle = std::make_shared<CookedVehicle>(std::move(vehicle));
    return {};
}

}  // namespace formats::cooked
