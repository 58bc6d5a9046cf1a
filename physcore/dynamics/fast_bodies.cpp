#include "physcore/dynamics/fast_bodies.h"

#include "physcore/collision/queries.h"
#include "physcore/dynamics/islands.h"
#include "physcore/dynamics/pairs.h"
#include "physcore/dynamics/tolerances.h"

#include <algorithm>
#include <limits>
#include <set>

namespace physcore::dynamics {
namespace {

using collision::Manifold;

/// A body's last tick as a steady slide and a steady turn about its centre of mass, from time 0 to 1.
struct Path {
    const RigidBody& body;
    DTransform start_pose;
    DVec3 start;
    Vec3 shift;
    Vec3 turn;

    /// The most that the turn moves its surface.
    float swept = 0;

    [[nodiscard]] DVec3 center_at(float time) const { return start + to_double(shift) * time; }
    [[nodiscard]] DQuat rotation_at(float time) const {
        return axis_angle(normalize(to_double(turn)), double{length(turn)} * time) * start_pose.rotation;
    }
    [[nodiscard]] DTransform pose_at(float time) const {
        if (!body.is_awake()) return start_pose;
        const DQuat rotation = rotation_at(time);
        return {center_at(time) - rotate(rotation, to_double(body.local_center)), rotation};
    }
};

Path last_path(const RigidBody& body) {
    if (!body.is_awake()) return {body, body.pose, body.center};

    // A body that tumbles does not end where the sum of its turns would take it. The poses say how it did turn, unless
    // that was by half a turn or more.
    const Vec3 turn = length(body.last_turn) < 3
                          ? to_float(rotation_vector(body.pose.rotation * conjugate(body.previous_pose.rotation)))
                          : body.last_turn;
    return {body, body.previous_pose,      body.previous_pose * to_double(body.local_center), body.last_movement.shift,
            turn, body.surface_shift(turn)};
}

/// Holds all of the body on its path.
Aabb box_along(const Path& path) {
    DAabb reach;
    reach.add(path.start);
    reach.add(path.body.center);
    return round_outward(reach.grown(path.body.radius));
}

float allowed_depth(const RigidBody& body) {
    return std::max(kFastDepthOfCore * body.def.shape.inner_radius(), kFastDepthOfSize * body.size());
}

/// Contact points take a turn for a straight move, which is wrong by about this much.
float bend_of(const RigidBody& body) { return body.last_movement.turn * std::min(length(body.last_turn), 1.0f) / 2; }

bool outran_its_contacts(const RigidBody& body) {
    const Movement& moved = body.last_movement;
    const float depth = allowed_depth(body);
    return bend_of(body) > depth || length(moved.shift) + moved.turn > body.guarded_distance + depth;
}

/// When the body first sinks into the obstacle beyond where it started; 1 if it never does. By conservative
/// advancement (Mirtich 1996): no manifold's gap can close faster than the slide along its normal plus the turn.
float time_of_impact(const WorldState& world, std::uint32_t index, std::uint32_t other, float depth) {
    constexpr int kMaxSteps = 64;
    const RigidBody& body = world.bodies[index];
    const Path path = last_path(body);
    const Path obstacle = last_path(world.bodies[other]);
    const std::uint32_t contact = find_contact(world, index, other);
    collision::ContactCache cache;
    if (contact != kNone && world.contacts[contact].body_a == index) cache = world.contacts[contact].cache;
    const Vec3 shift = path.shift - obstacle.shift;
    const float turn = path.swept + obstacle.swept;
    const float top_rate = length(shift) + turn;
    std::vector<Manifold> manifolds;
    float margin = kMaxSpeculation * body.size();
    float start_separation = 0;
    float safe_time = 0;
    float time = 0;
    for (int step = 0; step < kMaxSteps; ++step) {
        margin = std::min(margin, top_rate * (1 - time));
        manifolds.clear();
        collision::find_contacts(body.def.shape, path.pose_at(time), obstacle.body.def.shape, obstacle.pose_at(time),
                                 margin, cache, manifolds);
        const float to_margin = (margin + depth) / top_rate;
        float advance = to_margin;
        float impact = 1;
        for (const Manifold& manifold : manifolds) {
            const float rate = std::max(dot(shift, manifold.normal) + turn, 1e-6f * top_rate);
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

void forget_patches(WorldState& world, const RigidBody& body) {
    for (const ContactLink& link : body.contacts) world.contacts[link.contact].margin = -1;
}

/// Takes a body back along its path, and leaves it its velocity.
void rewind(WorldState& world, std::uint32_t index, float time) {
    RigidBody& body = world.bodies[index];
    if (!body.is_awake()) return;
    const Path path = last_path(body);
    body.place_center(path.center_at(time), normalize(path.rotation_at(time)));
    body.last_movement = {path.shift * time, path.swept * time};
    body.last_turn = path.turn * time;
    forget_patches(world, body);
}

/// Rewinds a body that a sweep has stopped. It gives back the speed that it got from the part of its fall that is
/// undone.
void stop_at(WorldState& world, std::uint32_t index, float time) {
    RigidBody& body = world.bodies[index];
    const Vec3 gravity = world.def.gravity * body.def.gravity_scale;
    const float undone = (1 - time) * dot(body.last_movement.shift, gravity);
    rewind(world, index, time);
    const Vec3 down = normalize(gravity);
    const float falling = dot(body.linear_velocity, down);
    if (undone <= 0 || falling <= 0) return;
    const float slower = falling - std::sqrt(std::max(falling * falling - 2 * undone, 0.0f));
    body.set_velocity(body.linear_velocity - down * slower, body.angular_velocity);
}

/// Puts a body where it would be if it had stuck to `carrier` from `time` on, and leaves it its velocity.
void carry(WorldState& world, std::uint32_t index, const RigidBody& carrier, float time) {
    RigidBody& body = world.bodies[index];
    const Path path = last_path(body);
    DTransform pose = carrier.pose * inverse(last_path(carrier).pose_at(time)) * path.pose_at(time);
    pose.rotation = normalize(pose.rotation);
    body.previous_pose = path.start_pose;
    body.place(pose);
    body.last_turn = to_float(rotation_vector(pose.rotation * conjugate(path.start_pose.rotation)));
    body.last_movement = {to_float(body.center - path.start), body.surface_shift(body.last_turn)};
    body.guarded_distance = 0;
    forget_patches(world, body);
    wake_island(world, index);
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
float first_impact(const WorldState& world, std::uint32_t index) {
    const RigidBody& body = world.bodies[index];
    const Path path = last_path(body);
    const Aabb box = box_along(path);
    float first = 1;
    world.broad_phase->overlap(box, [&](ProxyId other) {
        const RigidBody& obstacle = world.bodies[other];
        if (obstacle.is_dynamic() || obstacle.is_awake() || obstacle.def.trigger) return true;
        if (!obstacle.box.overlaps(box) || !may_collide(world, index, other)) return true;
        if (!body.joints.empty() && !takes_center_into(path, obstacle)) return true;
        first = std::min(first, time_of_impact(world, index, other, allowed_depth(body)));
        return true;
    });
    return first;
}

/// Whether it can be moved by itself, with no joint to tear.
bool is_free(const RigidBody& body) { return body.is_dynamic() && body.joints.empty(); }

/// The bodies that can move, and that the spinning body's surface may have gone through unseen. Sorted.
std::vector<std::uint32_t> find_outspun(const WorldState& world, std::uint32_t index) {
    const RigidBody& body = world.bodies[index];
    const float swept = body.last_movement.turn;
    const float bend = bend_of(body);
    std::vector<std::uint32_t> found;
    const auto consider = [&](std::uint32_t candidate) {
        const RigidBody& other = world.bodies[candidate];
        const float size = std::min(body.size(), other.size());
        if (swept <= kMaxSpeculation * size && bend <= kFastDepthOfSize * size) return true;
        if (candidate == index || other.def.trigger || (!other.is_dynamic() && !other.is_awake())) return true;

        // Neither is through the other before it is past the middle of both.
        const float thickness =
            std::max(body.def.shape.inner_radius() + other.def.shape.inner_radius(), kFastDepthOfSize * size);
        const bool looks_ahead = (is_free(body) && body.def.continuous) || (is_free(other) && other.def.continuous);
        if (looks_ahead && std::max(bend, swept - kMaxSpeculation * size) > thickness / 2 &&
            may_collide(world, index, candidate))
            found.push_back(candidate);
        return true;
    };
    if (swept > kMaxSpeculation * body.size()) {
        world.broad_phase->overlap(box_along(last_path(body)), consider);
    } else {
        for (const ContactLink& link : body.contacts) consider(link.other_body);
    }
    std::ranges::sort(found);
    return found;
}

/// Leaves a spinning body touching the moving ones that it strikes, for the next tick's contacts to part. Two free
/// bodies go back to where they met. One that is driven or jointed cannot, and takes the other along.
void sweep_spin(WorldState& world, std::uint32_t index) {
    const RigidBody& body = world.bodies[index];
    if (body.def.trigger || body.last_movement.turn <= kContactMargin * body.size()) return;
    for (const std::uint32_t candidate : find_outspun(world, index)) {
        const RigidBody& other = world.bodies[candidate];
        const float depth = std::min(body.def.shape.inner_radius(), other.def.shape.inner_radius());
        const float time = time_of_impact(world, index, candidate,
                                          std::max(depth, kFastDepthOfSize * std::min(body.size(), other.size())));
        if (time == 1) continue;
        if (!is_free(body)) {
            carry(world, candidate, body, time);
        } else if (!is_free(other) && other.is_awake()) {
            carry(world, index, other, time);
        } else {
            stop_at(world, index, time);
            stop_at(world, candidate, time);
        }
    }
}

}  // namespace

void stop_fast_bodies(WorldState& world) {
    for (const auto& [index, time] : find_held_bodies(world)) rewind(world, index, time);

    // Carrying a sleeper wakes it, which lengthens the list.
    for (std::size_t place = 0, count = world.awake.size(); place < count; ++place)
        sweep_spin(world, world.awake[place]);
    for (const std::uint32_t index : world.awake) {
        const RigidBody& body = world.bodies[index];
        if (!body.is_dynamic() || body.def.trigger || !body.def.continuous || !outran_its_contacts(body)) continue;
        if (const float time = first_impact(world, index); time < 1) {
            for (const std::uint32_t joined : joined_bodies(world, index)) stop_at(world, joined, time);
        }
    }
}

}  // namespace physcore::dynamics
