#include "formats/preview/parts.h"
#include "physcore/vehicle/wheel_shape.h"
#include "pipelines/kinds/vehicle/carried_track.h"
#include "pipelines/kinds/vehicle/cook/vehicle_work.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace pipelines::vehicle {
namespace {

/// Beside a wheel's index and `kNoWheel`: a node that moves no art, and one that moves the art of several.
constexpr int kMovesNothing = -2;
constexpr int kMovesSeveral = -3;

/// Calls `visit(node, triangle of its mesh, triangle of the drawn mesh)`.
template <class Visit>
void for_each_drawn(const Mesh& drawn, Visit visit) {
    for (std::size_t triangle = 0, first = 0; triangle < drawn.triangles.size(); ++triangle) {
        if (drawn.tags[triangle] != drawn.tags[first]) first = triangle;
        visit(static_cast<int>(drawn.tags[triangle]), triangle - first, triangle);
    }
}

/// For each node, the wheel that carries all the art that it moves by itself, or else `kNoWheel`.
std::vector<int> what_carries_nodes(const VehicleWork& job) {
    std::vector<int> carriers(job.work.scene.nodes.size(), kMovesNothing);
    for (std::size_t triangle = 0; triangle < job.movers.size(); ++triangle) {
        int& carrier = carriers[job.movers[triangle]];
        carrier = carrier == kMovesNothing || carrier == job.carried_by[triangle] ? job.carried_by[triangle] : kNoWheel;
    }
    std::ranges::replace(carriers, kMovesNothing, kNoWheel);
    return carriers;
}

/// For each node, what it and all below it move. A carried node is moved apart, and so is nothing to those above it.
std::vector<int> what_nodes_move(const VehicleWork& job, const std::vector<int>& carriers) {
    const formats::Scene& scene = job.work.scene;
    std::vector<int> moves(scene.nodes.size(), kMovesNothing);
    const auto add = [&](int node, int what) {
        if (what != kMovesNothing)
            moves[node] = moves[node] == kMovesNothing || moves[node] == what ? what : kMovesSeveral;
    };
    for (std::size_t triangle = 0; triangle < job.movers.size(); ++triangle) {
        if (carriers[job.movers[triangle]] == kNoWheel) add(job.movers[triangle], job.stance.set.wheel_of[triangle]);
    }
    for (auto node = static_cast<int>(scene.nodes.size()); node-- > 0;) {
        // A fork does not spin with the wheel below it.
        if (carriers[node] != kNoWheel && moves[node] >= 0) moves[node] = kMovesSeveral;
        if (scene.nodes[node].parent >= 0) add(scene.nodes[node].parent, moves[node]);
    }
    return moves;
}

std::string name_by_place(const Stance& stance, std::size_t wheel) {
    const std::uint32_t axle = stance.axle_of[wheel];
    std::string row = axle == 0                         ? "front"
                      : axle + 1 == stance.axle_count() ? "rear"
                      : stance.axle_count() == 3        ? "middle"
                                                        : fmt::format("axle{}", axle + 1);
    const auto mates = std::ranges::equal_range(stance.axle_of, axle);
    const auto seat = static_cast<std::ptrdiff_t>(wheel) - (mates.begin() - stance.axle_of.begin());
    if (mates.size() == 1) return row;
    if (mates.size() == 2 && stance.axle_count() == 1) return seat == 0 ? "left" : "right";
    return mates.size() == 2 ? row + (seat == 0 ? "_left" : "_right") : fmt::format("{}_{}", row, seat + 1);
}

/// The art as a part for each node and wheel, so that a replay can turn wheels that share a mesh.
formats::Layer art_apart(const VehicleWork& job) {
    const formats::Scene& scene = job.work.scene;
    formats::Layer layer{.id = "wheels-apart", .title = "Art with its wheels cut loose", .replaces_art = true};
    std::map<std::array<int, 3>, std::size_t> parts;
    std::map<std::pair<std::size_t, std::uint32_t>, std::uint32_t> vertices;
    std::uint32_t first_vertex = 0;
    for_each_drawn(job.drawn, [&](int node, std::size_t own, std::size_t triangle) {
        const formats::SceneMesh& mesh = scene.meshes[scene.nodes[node].mesh];
        if (own == 0)
            first_vertex = std::ranges::min(job.drawn.triangles[triangle]) - std::ranges::min(mesh.triangles[0]);
        const int wheel = job.stance.set.wheel_of[triangle];
        int carrier = job.carried_by[triangle];
        if (carrier != kNoWheel && !has_carried_track(job.vehicle.wheels[carrier])) carrier = kNoWheel;
        const auto [entry, is_new] = parts.try_emplace({node, wheel, carrier}, layer.parts.size());
        if (is_new) {
            layer.parts.push_back({.name = scene.nodes[node].name,
                                   .paint = formats::Paint::kArt,
                                   .pose = {job.work.asset.origin},
                                   .track = wheel != kNoWheel     ? job.vehicle.wheels[wheel].name
                                            : carrier != kNoWheel ? carried_track(job.vehicle.wheels[carrier])
                                                                  : ""});
        }
        formats::Part& part = layer.parts[entry->second];
        Triangle corners = job.drawn.triangles[triangle];
        for (std::uint32_t& corner : corners) {
            const auto [vertex, is_first] = vertices.try_emplace({entry->second, corner}, part.positions.size());
            if (is_first) part.positions.push_back(to_float(job.drawn.positions[corner]));
            if (is_first && !mesh.uv_sets.empty() && !mesh.uv_sets[0].empty())
                part.uvs.push_back(mesh.uv_sets[0][corner - first_vertex]);
            corner = vertex->second;
        }
        part.triangles.push_back(corners);
        part.materials.push_back(mesh.triangle_materials[own]);
    });
    return layer;
}

}  // namespace

void tie_wheels_to_art(VehicleWork& job) {
    const formats::Scene& scene = job.work.scene;
    const std::size_t count = job.stance.set.wheels.size();
    const std::vector<int> carriers = what_carries_nodes(job);
    const std::vector<int> moves = what_nodes_move(job, carriers);
    std::vector<formats::CookedWheel>& wheels = job.vehicle.wheels;
    wheels.resize(count);
    for (std::uint32_t node = 0; node < moves.size(); ++node) {
        const int parent = scene.nodes[node].parent;
        if (moves[node] >= 0 && (parent < 0 || moves[parent] != moves[node])) wheels[moves[node]].nodes.push_back(node);
        if (carriers[node] != kNoWheel) wheels[carriers[node]].carried_nodes.push_back(node);
    }

    job.tire_nodes.assign(count, -1);
    std::vector<double> reach(count, -1);
    std::vector<bool> is_shared(count);
    std::vector<int> tire_movers(count, -1);
    for_each_drawn(job.drawn, [&](int node, std::size_t /*own*/, std::size_t triangle) {
        const int wheel = job.stance.set.wheel_of[triangle];
        if (wheel == kNoWheel) return;
        const int mover = job.movers[triangle];
        if (moves[mover] != wheel) is_shared[wheel] = true;
        const double out =
            job.stance.set.wheels[wheel].from_axis(job.drawn.positions[job.drawn.triangles[triangle][0]]);
        if (out <= reach[wheel]) return;
        reach[wheel] = out;
        job.tire_nodes[wheel] = node;
        tire_movers[wheel] = mover;
    });

    for (std::size_t index = 0; index < count; ++index) {
        formats::CookedWheel& wheel = wheels[index];
        wheel.axle = job.stance.axle_of[index];
        wheel.saved_rotation = to_float(rotation_between(job.stance.left, job.stance.set.wheels[index].axis));
        if (is_shared[index]) wheel.nodes.clear();
        if (!wheel.nodes.empty())
            wheel.name =
                scene.nodes[wheel.nodes.size() == 1 ? static_cast<int>(wheel.nodes[0]) : tire_movers[index]].name;
    }
    // Replays tell the wheels from each other, and from the chassis and the tug, by name.
    const auto is_unfit = [&](const formats::CookedWheel& wheel) {
        return wheel.name == "chassis" || wheel.name == "tug" ||
               (!wheel.name.empty() && std::ranges::count(wheels, wheel.name, &formats::CookedWheel::name) > 1);
    };
    for (int pass = 0; pass < 2; ++pass) {
        const bool rename_all = std::ranges::any_of(wheels, is_unfit);
        for (std::size_t index = 0; index < count; ++index) {
            if (rename_all || wheels[index].name.empty()) wheels[index].name = name_by_place(job.stance, index);
        }
    }
}

void show_wheels(VehicleWork& job) {
    constexpr int kSides = 24;
    const physcore::DQuat facing = to_quaternion(physcore::DMat3{job.stance.left, job.stance.up, job.stance.forward});
    formats::Layer layer{.id = "wheels", .title = "Wheels", .visible = true};
    bool shares_a_mesh = false;
    for (std::size_t index = 0; index < job.vehicle.wheels.size(); ++index) {
        const physcore::WheelDef& def = job.vehicle.def.wheels[index];
        const formats::CookedWheel& wheel = job.vehicle.wheels[index];
        shares_a_mesh = shares_a_mesh || (wheel.nodes.empty() && job.tire_nodes[index] >= 0);
        const auto shape = physcore::vehicle::make_wheel_shape(def.radius, def.width, kSides);
        if (!shape) continue;
        const physcore::DTransform pose{job.work.asset.origin + to_double(def.center),
                                        to_double(wheel.saved_rotation) * facing};
        layer.parts.push_back(shape_part(*shape, pose, formats::Paint::kCollision, wheel.name));
        layer.parts.back().name = wheel.name;
    }
    job.work.visuals.layers.push_back(std::move(layer));
    if (shares_a_mesh) job.work.visuals.layers.push_back(art_apart(job));
}

}  // namespace pipelines::vehicle
