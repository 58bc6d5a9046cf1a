#pragma once

#include "formats/cooked/vehicle.h"
#include "formats/import/scene.h"
#include "formats/settings/settings.h"
#include "pipelines/core/cook/findings.h"
#include "pipelines/kinds/vehicle/body_plan.h"

#include <algorithm>
#include <optional>
#include <span>
#include <string>

namespace pipelines::vehicle {

/// All that is drawn, node after node, moved by `offset`. Each tag is a node.
[[nodiscard]] Mesh gather_drawn(const formats::Scene& scene, std::span<const int> nodes, DVec3 offset);

/// From the nodes' names, and from `vehicle.wheels` and `vehicle.not_wheels`. A node takes after those above it.
[[nodiscard]] std::vector<WheelHint> wheel_hints(const formats::Scene& scene, const formats::Settings& settings);

/// From the asset's name, the names of its nodes and `vehicle.hitch`. `drawn` is from `gather_drawn` with this
/// `offset`.
[[nodiscard]] PlanHints plan_hints(const CookContext& work, const Mesh& drawn, DVec3 offset);

/// The node that moves each triangle of `drawn`: its own or, in a skinned mesh, the bone that weighs most.
[[nodiscard]] std::vector<int> find_movers(const formats::Scene& scene, const Mesh& drawn);

/// A vehicle's wheels, put in order, and the frame that they give it.
struct Stance {
    /// Axle by axle from the front, and from left to right. Each axis points left.
    WheelSet set;
    std::vector<std::uint32_t> axle_of;

    /// `up` is +Y, but for a two-wheeler that was saved leaning, and a cart that was saved tipped onto its shafts.
    DVec3 left;
    DVec3 up;
    DVec3 forward;
    std::string forward_reason;

    Purpose purpose = Purpose::kRoad;

    /// A trailer's.
    std::optional<DVec3> hitch;

    /// Whether a trailer's axles are all together, so that its hitch bears a part of it and none of them steers.
    bool leans_on_hitch = false;

    /// Of the wheels' lowest points, and of all the art, in `local` terms.
    DAabb footprint;
    DAabb outline;

    /// To the left, up and forward.
    [[nodiscard]] DVec3 local(DVec3 point) const { return {dot(point, left), dot(point, up), dot(point, forward)}; }
    [[nodiscard]] DVec3 placed(DVec3 local) const { return left * local.x + up * local.y + forward * local.z; }

    [[nodiscard]] std::uint32_t axle_count() const { return axle_of.back() + 1; }
    [[nodiscard]] double wheelbase() const { return footprint.size().z; }
    [[nodiscard]] double track() const { return footprint.size().x; }
    [[nodiscard]] bool is_in_line() const { return track() < 0.05 * wheelbase(); }

    [[nodiscard]] bool is_alone(std::size_t wheel) const { return std::ranges::count(axle_of, axle_of[wheel]) == 1; }

    /// How far to the left a wheel was saved turned. Radians.
    [[nodiscard]] double saved_turn(std::size_t wheel) const;
};

/// The direction of `vehicle.forward`, unless that is `auto`.
[[nodiscard]] std::optional<DVec3> stated_forward(const formats::Settings& settings);

/// `mesh` is from `gather_drawn` with this `offset`, and `set` has wheels.
[[nodiscard]] Stance make_stance(const formats::Scene& scene, const Mesh& mesh, DVec3 offset, WheelSet set,
                                 const BodyPlan& plan, const formats::Settings& settings);

/// A vehicle on its way through the cook. Places are from `asset.origin`.
struct VehicleWork {
    CookContext& work;

    /// From `gather_drawn`.
    const Mesh& drawn;
    Stance stance;

    /// For each triangle: from `find_movers`; and the wheel that it steers and rises with, if it does not spin.
    std::vector<int> movers;
    std::vector<int> carried_by;

    /// The carried nodes that reach up into the body, as a motorcycle's fork does, and so collide with it.
    std::vector<int> fork_nodes;

    /// For each wheel, the node that draws most of it.
    std::vector<int> tire_nodes;

    /// In order: the nodes that lie on the road, and are no part of the chassis.
    std::vector<int> road_nodes;

    formats::CookedVehicle vehicle;

    /// Settings that contradict each other or the art. Any one stops the cook.
    Findings refusals;

    /// What `vehicle.layout` says beside the wheels and the front. Whole sentences.
    std::vector<std::string> remarks;

    [[nodiscard]] double mass() const { return work.asset.mass->mass; }
    [[nodiscard]] DVec3 center_of_mass() const { return work.asset.mass->center - work.asset.origin; }
    [[nodiscard]] double center_height() const { return stance.local(center_of_mass()).y - stance.footprint.low.y; }

    /// Times and speeds of like motions go with the root of the size (Froude). 1 for a car and for anything larger.
    [[nodiscard]] double pace() const { return std::sqrt(std::min(1.0, stance.outline.size().z / 4)); }

    /// The tyres' mean friction.
    [[nodiscard]] double grip() const;

    /// Each wheel's share of the weight while the vehicle gains speed at this many g.
    [[nodiscard]] std::vector<double> loads_at(double acceleration) const;

    /// Hands each wheel its axle's entry of a setting. Empty when that is unset, or of the wrong length and so refused.
    [[nodiscard]] std::vector<double> by_axle(std::string_view key, std::vector<double> values);

    /// The same for shares, which the wheels of an axle divide, and which come to sum to 1.
    [[nodiscard]] std::vector<double> shares_by_axle(std::string_view key, const std::vector<double>& values);

    void refuse(const std::string& message);
};

// The steps of `cook_vehicle`, in order.

/// Finds the calipers, mudguards and forks, and takes them out of the wheels. `offset` is that of `drawn`.
void find_carried_art(VehicleWork& job, DVec3 offset);

/// Names the wheels, and ties them to their nodes.
void tie_wheels_to_art(VehicleWork& job);

/// Takes the wheels out of the art that collides, and out of hand-made collision. False when nothing is left.
[[nodiscard]] bool strip_wheels(VehicleWork& job);

[[nodiscard]] physcore::Result<> weigh_vehicle(VehicleWork& job);

/// Sizes, tyres, steering and springs. Returns `vehicle.wheel-clips`.
[[nodiscard]] Findings tune_running_gear(VehicleWork& job);

/// The part of that which suits the lock and the travel to the arches.
[[nodiscard]] Findings fit_wheels_to_arches(VehicleWork& job);

void tune_brakes(VehicleWork& job);
void tune_drivetrain(VehicleWork& job);

/// The wheels as they are simulated; and the art taken apart, where a wheel shares its mesh.
void show_wheels(VehicleWork& job);

}  // namespace pipelines::vehicle
