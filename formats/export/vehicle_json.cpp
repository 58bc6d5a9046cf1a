#include "formats/cooked/vehicle.h"
#include "formats/export/json_sections.h"

namespace formats::exporting {
namespace {

Json curve_json(std::span<const physcore::CurvePoint> curve) {
    Json json = Json::array();
    for (const physcore::CurvePoint point : curve) json.push_back({{"x", shortest(point.x)}, {"y", shortest(point.y)}});
    return json;
}

Json wheel_json(const CookedWheel& wheel, const physcore::WheelDef& def, physcore::Vec3 up) {
    Json json = {{"name", wheel.name},
                 {"nodes", wheel.nodes},
                 {"axle", wheel.axle},
                 {"center", json_of(def.center)},
                 {"hard_point", json_of(def.center + up * def.bump)},
                 {"saved_rotation", json_of(normalize(to_double(wheel.saved_rotation)))}};
    const std::pair<const char*, float> numbers[] = {{"mass", wheel.mass},
                                                     {"radius", def.radius},
                                                     {"width", def.width},
                                                     {"inertia", def.inertia},
                                                     {"bump", def.bump},
                                                     {"droop", def.droop},
                                                     {"sprung_mass", def.sprung_mass},
                                                     {"stiffness", def.stiffness},
                                                     {"damping", def.damping},
                                                     {"steer", def.steer},
                                                     {"toe", def.toe},
                                                     {"drive_share", def.drive_share},
                                                     {"brake_torque", def.brake_torque},
                                                     {"handbrake_torque", def.handbrake_torque},
                                                     {"friction", def.friction},
                                                     {"cornering", def.cornering}};
    for (const auto& [key, number] : numbers) json[key] = shortest(number);
    return json;
}

}  // namespace

Json vehicle_json(const CookedAsset& asset) {
    const physcore::VehicleDef& def = asset.vehicle->def;
    Json wheels = Json::array();
    for (std::size_t index = 0; index < def.wheels.size(); ++index)
        wheels.push_back(wheel_json(asset.vehicle->wheels[index], def.wheels[index], def.up));
    Json bars = Json::array();
    for (const physcore::AntiRollBar& bar : def.anti_roll_bars)
        bars.push_back({{"wheel_a", bar.wheel_a}, {"wheel_b", bar.wheel_b}, {"stiffness", shortest(bar.stiffness)}});
    Json ratios = Json::array();
    for (const float ratio : def.gearbox.ratios) ratios.push_back(shortest(ratio));

    return {{"forward", json_of(def.forward)},
            {"up", json_of(def.up)},
            {"wheels", std::move(wheels)},
            {"anti_roll_bars", std::move(bars)},
            {"tire",
             {{"longitudinal", curve_json(def.tire.longitudinal)},
              {"lateral", curve_json(def.tire.lateral)},
              {"min_speed", shortest(def.tire.min_speed)},
              {"rolling_resistance", shortest(def.tire.rolling_resistance)}}},
            {"engine",
             {{"torque", curve_json(def.engine.torque)},
              {"idle_speed", shortest(def.engine.idle_speed)},
              {"max_speed", shortest(def.engine.max_speed)},
              {"inertia", shortest(def.engine.inertia)},
              {"drag_torque", shortest(def.engine.drag_torque)}}},
            {"gearbox",
             {{"ratios", std::move(ratios)},
              {"reverse_ratio", shortest(def.gearbox.reverse_ratio)},
              {"final_drive", shortest(def.gearbox.final_drive)},
              {"clutch_strength", shortest(def.gearbox.clutch_strength)},
              {"shift_up_speed", shortest(def.gearbox.shift_up_speed)},
              {"shift_down_speed", shortest(def.gearbox.shift_down_speed)},
              {"shift_seconds", shortest(def.gearbox.shift_seconds)}}},
            {"cast", def.cast == physcore::WheelCast::kRay ? "ray" : "sweep"},
            {"ackermann", shortest(def.ackermann)},
            {"force_height", shortest(def.force_height)},
            {"drag_area", shortest(def.drag_area)},
            {"anti_lock", def.anti_lock},
            {"traction_control", def.traction_control},
            {"balance", def.balance},
            {"max_lean", shortest(def.max_lean)},
            {"blockers", def.blockers}};
}

}  // namespace formats::exporting
