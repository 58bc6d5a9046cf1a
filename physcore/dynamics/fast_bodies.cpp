#include "physcore/dynamics/fast_bodies.h"

#include "physcore/dynamics/pairs.h"
#include "physcore/dynamics/tolerances.h"

#include <algorithm>
#include <limits>

namespace physcore::dynamics {
namespace {

using collision::Manifold;

/// A body's last tick as a steady slide and a steady turn about its centre of mass, from time 0 to 1.
struct Path {
    const RigidBody& body;
    DVec3 start;
    Vec3 shift;
    Vec3 turn;

    [[nodiscard]] DVec3 center_at(float time) const { return start + to_double(shift) * time; }
    [[nodiscard]] DQuat rotation_at(float time) const {
        return axis_angle(normalize(to_double(turn)), double{length(turn)} * time) * body.previous_pose.rotation;
    }
    [[nodiscard]] DTransform pose_at(float time) const {
        const DQuat rotation = rotation_at(time);
        return {center_at(time) - rotate(rotation, to_double(body.local_center)), rotation};
    }
};

float allowed_depth(const RigidBody& body) {
    return std::max(kFastDepthOfCore * body.def.shape.inner_radius(), kFastDepthOfSize * body.size());
}

bool outran_its_contacts(const RigidBody& body, Vec3 turn) {
    const Movement& moved = body.last_movement;
    const float depth = allowed_depth(body);

    // Contact points take a turn for a straight move, which is wrong by about this much.
    const float bend = moved.turn * std::min(length(turn), 1.0f) / 2;
    return bend > depth || length(moved.shift) + moved.turn > body.guarded_distance + depth;
}

/// When the body first sinks into the obstacle beyond where it started; 1 if it never does. By conservative
/// advancement (Mirtich 1996): no manifold's gap can close faster than the slide along its normal plus the turn.
float time_of_impact(const Path& path, const RigidBody& obstacle, collision::ContactCache cache) {
    constexpr int kMaxSteps = 64;
    const RigidBody& body = path.body;
    const float turn = body.last_movement.turn;
    const float top_rate = length(path.shift) + turn;
    const float depth = allowed_depth(body);
    std::vector<Manifold> manifolds;
    float margin = kMaxSpeculation * body.size();
    float start_separation = 0;
    float safe_time = 0;
    float time = 0;
    for (int step = 0; step < kMaxSteps; ++step) {
        margin = std::min(margin, top_rate * (1 - time));
        manifolds.clear();
        collision::find_contacts(body.def.shape, path.pose_at(time), obstacle.def.shape, obstacle.pose, margin, cache,
                                 manifolds);
        const float to_margin = (margin + depth) / top_rate;
        float advance = to_margin;
        float impact = 1;
        for (const Manifold& manifold : manifolds) {
            const float rate = std::max(dot(path.shift, manifold.normal) + turn, 1e-6f * top_rate);
            for (const collision::ContactPoint& point : std::span(manifold.points.data(), manifold.point_count)) {
                if (step == 0) start_separation = std::min(start_separation, point.separation);
                const float gap = point.separation - start_separation;
                if (gap < -depth / 2) impact = std::min(impact, std::max(safe_time, time + gap / rate));
                advance = std::min(advance, (gap + depth) / rate);
            }
        }
        if (impact < 1) return impact;
        if (time + advance >= 1) return 1;
        if (advance == to_margin) margin *= 2;
        safe_time = time;
        time += advance;
    }
    return safe_time;
}

void stop_at_first_obstacle(WorldState& world, std::uint32_t index, Vec3 turn) {
    RigidBody& body = world.bodies[index];
    const Path path{body, body.previous_pose * to_double(body.local_center), body.last_movement.shift, turn};
    DAabb reach;
    reach.add(path.start);
    reach.add(body.center);
    const Aabb box = round_outward(reach.grown(body.radius));

    float first = 1;
    world.broad_phase->overlap(box, [&](ProxyId other) {
        const RigidBody& obstacle = world.bodies[other];
        if (obstacle.is_dynamic() || obstacle.is_awake() || obstacle.def.trigger) return true;
        if (!obstacle.box.overlaps(box) || !may_collide(world, index, other)) return true;
        const std::uint32_t contact = find_contact(world, index, other);
        first = std::min(first,
                         time_of_impact(path, obstacle,
                                        contact != kNone ? world.contacts[contact].cache : collision::ContactCache{}));
        return true;
    });
    if (first == 1) return;

    body.place_center(path.center_at(first), normalize(path.rotation_at(first)));
    body.last_movement = {path.shift * first, body.last_movement.turn * first};
    for (const ContactLink& link : body.contacts) world.contacts[link.contact].margin = -1;
}

}  // namespace

void stop_fast_bodies(WorldState& world) {
    for (const std::uint32_t index : world.awake) {
        const RigidBody& body = world.bodies[index];
        if (!body.is_dynamic() || body.def.trigger || !body.def.continuous) continue;
        const Vec3 turn = world.solver.motion(body).turn;
        if (outran_its_contacts(body, turn)) stop_at_first_obstacle(world, index, turn);
    }
}

}  // namespace physcore::dynamics
