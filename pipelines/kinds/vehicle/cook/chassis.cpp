#include "formats/text/quantity.h"
#include "physcore/shapes/mass_properties.h"
#include "pipelines/kinds/vehicle/cook/vehicle_work.h"
#include "pipelines/kinds/vehicle/kind.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace pipelines::vehicle {
namespace {

/// Over the convex hull of the whole. A family car, a motorcycle and a bus all come near it. kg/m3.
constexpr double kVehicleDensity = 170;

/// A trailer has no engine and is mostly room for its load; a forklift is mostly counterweight.
constexpr double kTrailerDensity = 75;
constexpr double kForkliftDensity = 500;

/// The least and the most of a trailer's weight that its hitch bears. With less it would snake.
constexpr double kLeastHitchShare = 0.08;
constexpr double kMostHitchShare = 0.45;

/// How far above the road a trailer's legs are drawn up, and a forklift's forks are carried. Radii.
constexpr double kLegClearance = 0.7;
constexpr double kForkClearance = 0.45;

/// The engine and the floor lie low. The centre of mass is put at the first share of the hull's own, and lower, as far
/// as the second, until half the track is `kWantedStability` times its height.
constexpr double kUsualHeight = 0.7;
constexpr double kLeastHeight = 0.4;
constexpr double kWantedStability = 1.3;

/// Of the wheelbase, how far from its middle the centre may lie; and of the track, how lopsided art can be and still be
/// taken for even.
constexpr double kMostFromMiddle = 0.12;
constexpr double kEvenEnough = 0.1;

/// Of the inertia of the evenly filled hull. Real cars have radii of gyration about a tenth less.
constexpr double kInertiaShare = 0.85;

/// Whether hand-made collision stands for a wheel, and would hold the chassis off its springs.
bool is_wheel_proxy(const ConvexShape& convex, const Stance& stance) {
    const auto shape = std::visit([](const auto& geometry) { return physcore::make_shape(geometry); }, convex.geometry);
    if (!shape) return false;
    const physcore::Aabb box = shape->bounds(convex.transform);
    return std::ranges::any_of(stance.set.wheels, [&](const Disc& wheel) {
        return distance(to_double(box.center()), wheel.center) < 0.3 * wheel.radius + wheel.width / 2 &&
               box.low.y < wheel.bottom() + 0.3 * wheel.radius && box.size().y < 2.6 * wheel.radius;
    });
}

/// The solid nodes that lie flat on the road and reach from axle to axle: a painted shadow, or a turntable.
std::vector<int> find_road_nodes(const VehicleWork& job) {
    std::map<int, DAabb> boxes;
    for (std::size_t triangle = 0; triangle < job.drawn.triangles.size(); ++triangle) {
        for (const std::uint32_t corner : job.drawn.triangles[triangle])
            boxes[static_cast<int>(job.drawn.tags[triangle])].add(job.drawn.positions[corner]);
    }
    std::vector<int> nodes;
    for (const auto& [node, box] : boxes) {
        const bool is_flat = job.stance.set.wheels[0].is_at_road(box.high);
        if (is_flat && box.diagonal() > job.stance.wheelbase() &&
            job.work.scene.nodes[node].role == formats::NodeRole::kSolid &&
            job.work.source_settings.for_node_alone(node).role != formats::Role::kSolid)
            nodes.push_back(node);
    }
    return nodes;
}

physcore::Result<physcore::MassProperties> weigh_hull(const VehicleWork& job) {
    std::vector<physcore::Vec3> points;
    for (const DVec3 position : job.work.solid->surface.positions) points.push_back(to_float(position));
    for (const Disc& wheel : job.stance.set.wheels) {
        for (int corner = 0; corner < 8; ++corner) {
            const DVec3 spoke = (corner % 2 == 0 ? job.stance.up : job.stance.forward) * wheel.radius;
            points.push_back(to_float(wheel.center + (corner % 4 < 2 ? spoke : -spoke) +
                                      wheel.axis * (wheel.width * (corner < 4 ? 0.5 : -0.5))));
        }
    }
    const Purpose purpose = job.stance.purpose;
    const double density = purpose == Purpose::kTrailer    ? kTrailerDensity
                           : purpose == Purpose::kForklift ? kForkliftDensity
                                                           : kVehicleDensity;
    return physcore::build_convex_hull(points)
        .and_then([](physcore::ConvexHull hull) { return make_shape(std::move(hull)); })
        .and_then([&](const physcore::Shape& shape) {
            return physcore::compute_mass_properties(shape, static_cast<float>(density));
        });
}

DVec3 believable_center(const Stance& stance, DVec3 hull_center) {
    DVec3 center = stance.local(hull_center);
    const DVec3 middle = stance.footprint.center();
    const bool is_even = stance.is_in_line() || std::abs(center.x - middle.x) < kEvenEnough * stance.track();
    if (is_even) center.x = middle.x;

    // A tricycle tips about the line from its single wheel to one of the pair, so it wants its weight near the pair.
    const auto count = static_cast<double>(stance.set.wheels.size());
    double among_wheels = 0;
    for (const Disc& wheel : stance.set.wheels) among_wheels += stance.local(wheel.center).z / count;
    const bool is_tricycle = count == 3 && stance.axle_count() == 2;
    const double room = kMostFromMiddle * stance.wheelbase();
    double base = stance.is_in_line() ? 0.8 * stance.wheelbase() : stance.track() * (is_tricycle ? 2.0 / 3 : 1);
    if (stance.hitch && stance.leans_on_hitch) {
        // It tips as a tricycle does, with the hitch for its single wheel.
        const double reach = stance.local(*stance.hitch).z - among_wheels;
        const double share = std::clamp((center.z - among_wheels) / reach, kLeastHitchShare, kMostHitchShare);
        center.z = among_wheels + share * reach;
        base = stance.track() * (1 - share);
    } else {
        center.z = is_tricycle ? among_wheels : std::clamp(center.z, middle.z - room, middle.z + room);
    }

    const double height = center.y - stance.footprint.low.y;
    center.y =
        stance.footprint.low.y + std::clamp(base / 2 / kWantedStability, kLeastHeight * height, kUsualHeight * height);
    return stance.placed(center);
}

/// A trailer is modelled on its legs, and a forklift with its forks down, and neither travels so. Lifts what is low
/// ahead of the wheels, and keeps its thickness in proportion.
void lift_for_travel(VehicleWork& job, Mesh& body) {
    const Stance& stance = job.stance;
    if (stance.purpose == Purpose::kRoad) return;
    const double radius = stance.set.wheels[0].radius;
    const double clearance = (stance.purpose == Purpose::kTrailer ? kLegClearance : kForkClearance) * radius;
    const auto height_of = [&](DVec3 point) { return stance.local(point).y - stance.footprint.low.y; };
    const auto is_clear_of_axles = [&](DVec3 point) {
        const double place = stance.local(point).z;
        return place > stance.footprint.high.z + radius || (stance.hitch && place < stance.footprint.low.z - radius);
    };
    double lowest = clearance;
    for (const Triangle& triangle : body.triangles) {
        for (const std::uint32_t corner : triangle) {
            if (is_clear_of_axles(body.positions[corner])) lowest = std::min(lowest, height_of(body.positions[corner]));
        }
    }
    if (lowest > 0.6 * clearance) return;
    for (DVec3& point : body.positions) {
        const double below = 2 * clearance - height_of(point);
        if (below > 0 && is_clear_of_axles(point))
            point += stance.up * (below * (clearance - lowest) / (2 * clearance - lowest));
    }
    job.remarks.push_back(fmt::format(
        "Its {} down to the road, and its collision has them raised by {}, as they are when it travels.",
        stance.purpose == Purpose::kTrailer ? "legs reach" : "forks reach", formats::length_text(clearance - lowest)));
}

Findings check_center(const VehicleWork& job) {
    const DAabb& outline = job.stance.outline;
    if (outline.grown(0.01 * outline.diagonal()).contains(job.stance.local(job.center_of_mass()))) return {};
    return {raise({.rule = "mass.implausible",
                   .message = "The centre of mass lies outside the vehicle.",
                   .position = job.work.asset.mass->center,
                   .fix = "Correct mass.center. It is in metres from the source's origin, after import.scale."})};
}

}  // namespace

bool strip_wheels(VehicleWork& job) {
    CookContext& work = job.work;
    // The art that collides is the drawn art, less its visual nodes, in the same order.
    Mesh body{work.art.mesh.positions};
    job.road_nodes = find_road_nodes(job);
    const auto is_road = [&](std::size_t triangle) {
        return std::ranges::binary_search(job.road_nodes, static_cast<int>(job.drawn.tags[triangle]));
    };
    job.stance.outline = {};
    for (std::size_t triangle = 0; triangle < job.drawn.triangles.size(); ++triangle) {
        if (is_road(triangle)) continue;
        for (const std::uint32_t corner : job.drawn.triangles[triangle])
            job.stance.outline.add(job.stance.local(job.drawn.positions[corner]));
    }
    // A raised axle would roll on what it met, and not drag as the chassis does.
    const WheelSet& set = job.stance.set;
    const std::vector<int> raised =
        set.raised.empty() ? std::vector<int>() : claim_wheels(job.drawn, set.raised, set.across).wheel_of;
    const auto is_chassis = [&](std::size_t triangle) {
        const bool is_carried =
            job.carried_by[triangle] != kNoWheel && std::ranges::count(job.fork_nodes, job.movers[triangle]) == 0;
        return set.wheel_of[triangle] == kNoWheel && !is_carried && (raised.empty() || raised[triangle] == kNoWheel);
    };
    std::size_t next = 0;
    for (std::size_t triangle = 0; triangle < job.drawn.triangles.size(); ++triangle) {
        if (work.scene.nodes[job.drawn.tags[triangle]].role != formats::NodeRole::kSolid) continue;
        if (is_chassis(triangle) && !is_road(triangle)) {
            body.triangles.push_back(work.art.mesh.triangles[next]);
            body.tags.push_back(work.art.mesh.tags[next]);
        }
        ++next;
    }
    // With no solid art, that mesh is the hand-made collision.
    if (next > 0) {
        if (work.handmade.shapes.empty()) lift_for_travel(job, body);
        physcore::Result<Solid> solid =
            build_solid(body, {.sheet_thickness = work.settings.mass.thickness_m.value_or(0)});
        if (!solid) return false;
        work.art.mesh = std::move(body);
        work.solid = std::move(*solid);
    }
    std::erase_if(work.handmade.shapes, [&](const ConvexShape& shape) { return is_wheel_proxy(shape, job.stance); });
    if (work.handmade.shapes.empty() && work.handmade.triangles.triangles.empty()) work.asset.handmade = false;
    return true;
}

physcore::Result<> weigh_vehicle(VehicleWork& job) {
    CookContext& work = job.work;
    const formats::Settings& settings = work.settings;
    const physcore::Result<physcore::MassProperties> hull = weigh_hull(job);
    if (!hull) return physcore::fail(hull.error());
    MassProperties body{.volume = work.solid->volume(),
                        .mass = hull->mass,
                        .center = believable_center(job.stance, to_double(hull->center))};
    body = with_authored(with_inertia(body, to_double(hull->inertia) * kInertiaShare), work.authored);
    if (settings.stated.contains("mass.density")) body = with_mass(body, settings.mass.density * body.volume);
    if (settings.mass.kg) body = with_mass(body, *settings.mass.kg);
    work.report.mass_reason =
        settings.mass.kg                           ? "mass.kg gives it."
        : settings.stated.contains("mass.density") ? "Its body is weighed as a solid, at the density that is set."
        : work.authored.mass                       ? "The file states it."
                             : "It is weighed by the room that it takes up, as real vehicles nearly are.";
    body.center = settings.mass.center.value_or(body.center + work.asset.origin);

    work.asset.mass = {body.mass, body.volume, body.center, body.inertia, body.principal_moments, body.principal_axes};
    work.report.metrics.insert(
        work.report.metrics.end(),
        {{"mass_kg", body.mass}, {"center_of_mass_m", body.center}, {"inertia_kg_m2", body.inertia}});
    work.report.add_check("mass", check_center(job));
    return {};
}

}  // namespace pipelines::vehicle
