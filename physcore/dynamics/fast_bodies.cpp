#include "physcore/dynamics/fast_bodies.h"

#include "physcore/collision/queries.h"
#include "physcore/dynamics/pairs.h"
#include "physcore/dynamics/tolerances.h"

#include <algorithm>
#include <limits>
#include <map>
#include <set>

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

Path last_path(const RigidBody& body, Vec3 turn) {
    return {body, body.previous_pose * to_double(body.local_center), body.last_movement.shift, turn};
}

/// Takes a body back along its path, and leaves it its velocity.
void rewind(WorldState& world, RigidBody& body, const Path& path, float time) {
    body.place_center(path.center_at(time), normalize(path.rotation_at(time)));
    body.last_movement = {path.shift * time, body.last_movement.turn * time};
    for (const ContactLink& link : body.contacts) world.contacts[link.contact].margin = -1;
}

/// The share of the tick after which a patch that gave way was as deep as it may be.
float time_of_giving_way(const Patch& patch) {
    float time = 1;
    for (const PatchPoint& point : std::span(patch.points.data(), patch.point_count)) {
        const float gap = std::max(point.start_separation, 0.0f);
        const float closed = point.start_separation - point.separation;
        if (closed > gap + patch.slop) time = std::min(time, gap / closed);
    }
    return time;
}

/// Of the bodies in contacts that reached their cap: the index, and the earliest time at which one did. Sorted.
std::vector<std::pair<std::uint32_t, float>> find_held_bodies(const WorldState& world) {
    std::vector<std::pair<std::uint32_t, float>> held;
    for (const Contact* contact : world.solver.capped_contacts()) {
        for (const Patch& patch : contact->patches) {
            const float time = patch.reached_cap() ? time_of_giving_way(patch) : 1;
            if (time == 1) continue;
            held.emplace_back(contact->body_a, time);
            if (world.bodies[contact->body_b].is_dynamic()) held.emplace_back(contact->body_b, time);
        }
    }
    std::ranges::sort(held);
    const auto repeats = std::ranges::unique(held, {}, &std::pair<std::uint32_t, float>::first);
    held.erase(repeats.begin(), repeats.end());
    return held;
}

bool takes_center_into(const Path& path, const RigidBody& obstacle) {
    const auto on_hit = [](const collision::Hit& hit) {
        return hit.distance > 0 ? collision::Search::kStop : collision::Search::kContinue;
    };
    return path.shift != Vec3{} && !collision::raycast(path.start, normalize(path.shift), length(path.shift),
                                                       obstacle.def.shape, obstacle.pose, on_hit);
}

/// The body, and the moving dynamic ones that joints lead to from it.
std::set<std::uint32_t> joined_bodies(const WorldState& world, std::uint32_t first) {
    std::set<std::uint32_t> joined{first};
    for (std::vector<std::uint32_t> pending{first}; !pending.empty();) {
        const std::uint32_t body = pending.back();
        pending.pop_back();
        for (const std::uint32_t joint : world.bodies[body].joints) {
            const std::uint32_t other = world.joints[joint].other_body(body);
            if (other == kNone || !world.bodies[other].is_dynamic() || !world.bodies[other].is_awake()) continue;
            if (joined.insert(other).second) pending.push_back(other);
        }
    }
    return joined;
}

/// When the body meets its first obstacle; 1 if it meets none. Holding one limb back would tear its joints, and holding
/// back a whole ragdoll shows, so a jointed body is left to its contacts unless it could come out on the other side.
float first_impact(const WorldState& world, std::uint32_t index, const Path& path) {
    const RigidBody& body = path.body;
    DAabb reach;
    reach.add(path.start);
    reach.add(body.center);
    const Aabb box = round_outward(reach.grown(body.radius));

    float first = 1;
    world.broad_phase->overlap(box, [&](ProxyId other) {
        const RigidBody& obstacle = world.bodies[other];
        if (obstacle.is_dynamic() || obstacle.is_awake() || obstacle.def.trigger) return true;
        if (!obstacle.box.overlaps(box) || !may_collide(world, index, other)) return true;
        if (!body.joints.empty() && !takes_center_into(path, obstacle)) return true;
        const std::uint32_t contact = find_contact(world, index, other);
        first = std::min(first,
                         time_of_impact(path, obstacle,
                                        contact != kNone ? world.contacts[contact].cache : collision::ContactCache{}));
        return true;
    });
    return first;
}

}  // namespace

void stop_fast_bodies(WorldState& world) {
    // The share of its tick that is left to each body that has been taken back.
    std::map<std::uint32_t, float> shares;
    const auto turn_of = [&](std::uint32_t index) {
        const auto found = shares.find(index);
        return world.solver.motion(world.bodies[index]).turn * (found != shares.end() ? found->second : 1);
    };
    const auto take_back = [&](std::uint32_t index, float time) {
        rewind(world, world.bodies[index], last_path(world.bodies[index], turn_of(index)), time);
        shares.try_emplace(index, 1).first->second *= time;
    };
    for (const auto& [index, time] : find_held_bodies(world)) take_back(index, time);
    for (const std::uint32_t index : world.awake) {
        const RigidBody& body = world.bodies[index];
        if (!body.is_dynamic() || body.def.trigger || !body.def.continuous) continue;
        const Vec3 turn = turn_of(index);
        if (!outran_its_contacts(body, turn)) continue;
        if (const float time = first_impact(world, index, last_path(body, turn)); time < 1) {
            for (const std::uint32_t joined : joined_bodies(world, index)) take_back(joined, time);
        }
    }
}

}  // namespace physcore::dynamics
