#include "formats/cooked/vehicle.h"

namespace formats {

using namespace physcore;

Result<Vehicle> add_vehicle(World& world, const CookedAsset& asset, const DTransform& placement) {
    if (!asset.vehicle) return fail("the asset has no wheels");
    const Result<BodyId> chassis =
        make_body(asset, placement).and_then([&](const BodyDef& def) { return world.add_body(def); });
    if (!chassis) return fail(chassis.error());
    Result<Vehicle> made = Vehicle::create(world, *chassis, asset.vehicle->def);
    if (!made) world.remove_body(*chassis);
    return made;
}

DTransform wheel_motion(const CookedAsset& asset, const Vehicle& vehicle, std::size_t wheel) {
    if (!asset.vehicle || wheel >= asset.vehicle->wheels.size()) return {};
    const DTransform saved{asset.origin + to_double(asset.vehicle->def.wheels[wheel].center),
                           to_double(asset.vehicle->wheels[wheel].saved_rotation)};
    return DTransform{asset.origin} * to_double(vehicle.wheel_pose(wheel)) * inverse(saved);
}

}  // namespace formats
