#pragma once

#include "physcore/vehicle/vehicle.h"

#include <memory>
#include <vector>

namespace tests {

struct FleetDef {
    /// A box or a mesh, static.
    physcore::BodyDef ground;

    /// Each is a compound of one box, with its mass stated.
    std::vector<physcore::BodyDef> chassis;

    /// Its wheels come in pairs, left then right.
    physcore::VehicleDef vehicle;
};

/// Like cars in a world of ours or of Jolt's, at 60 Hz on one thread, never asleep.
class Fleet {
public:
    virtual ~Fleet() = default;

    /// One input for each car.
    virtual void step(std::span<const physcore::VehicleInput> inputs) = 0;

    [[nodiscard]] virtual physcore::Vec3 position(std::size_t car) const = 0;
    [[nodiscard]] virtual physcore::Vec3 velocity(std::size_t car) const = 0;

    /// How many of its wheels stop a ray that is aimed at their hubs from the side.
    [[nodiscard]] virtual int solid_wheels(std::size_t /*car*/) const { return 0; }
};

[[nodiscard]] std::unique_ptr<Fleet> make_our_fleet(const FleetDef& def);

/// Jolt has no drag, rolling resistance, anti-lock brakes, traction control or blockers, and ignores them.
[[nodiscard]] std::unique_ptr<Fleet> make_jolt_fleet(const FleetDef& def);

}  // namespace tests
