#pragma once

#include "formats/cooked/asset.h"
#include "physcore/vehicle/vehicle.h"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace formats {

/// What ties a wheel to its art.
struct CookedWheel {
    /// Its node's, or its place if it has no node of its own: "front_left".
    std::string name;

    /// The imported nodes or bones that move with it, each with all below it. Empty when it shares its mesh.
    std::vector<std::uint32_t> nodes;

    /// From the front.
    std::uint32_t axle = 0;

    /// How its art was saved turned about its centre, from standing straight.
    physcore::Quat saved_rotation;

    /// For engines in which a wheel is a body: its part of the asset's mass, in kilograms; and its surface, in
    /// `CookedAsset::materials`.
    float mass = 0;
    std::uint32_t material = 0;

    /// The imported nodes or bones that steer and rise with it but do not spin, such as a brake caliper.
    std::vector<std::uint32_t> carried_nodes;
};

/// The asset's shapes are the chassis, and its mass is that of the whole vehicle.
struct CookedVehicle {
    /// Its wheels' centres are from `CookedAsset::origin`.
    physcore::VehicleDef def;

    /// One for each of `def.wheels`: axle by axle, left before right.
    std::vector<CookedWheel> wheels;

    /// Where a trailer is towed from, from `CookedAsset::origin`. Absent for a vehicle that drives itself.
    std::optional<physcore::Vec3> hitch;
};

/// Adds the chassis with the asset's frame at `placement`, and puts the wheels on it.
[[nodiscard]] physcore::Result<physcore::Vehicle> add_vehicle(physcore::World& world, const CookedAsset& asset,
                                                              const physcore::DTransform& placement = {});

/// Takes a wheel's art from where it was saved to where it is now. Both are in the asset's frame.
[[nodiscard]] physcore::DTransform wheel_motion(const CookedAsset& asset, const physcore::Vehicle& vehicle,
                                                std::size_t wheel);

/// The same for its `carried_nodes`: without the spin.
[[nodiscard]] physcore::DTransform carried_motion(const CookedAsset& asset, const physcore::Vehicle& vehicle,
                                                  std::size_t wheel);

/// For a trailer whose front axle turns with its drawbar: the steering input that points those wheels the way they are
/// being pulled. 0 for one that does not steer.
[[nodiscard]] float trailing_steer(const physcore::World& world, const physcore::Vehicle& trailer);

}  // namespace formats
