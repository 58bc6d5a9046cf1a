#include "physcore/dynamics/islands.h"

#include "physcore/dynamics/tolerances.h"
#include "physcore/geometry/disjoint_sets.h"

#include <algorithm>
#include <vector>

namespace physcore::dynamics {
namespace {

void for_each_neighbour(const WorldState& world, std::uint32_t body, FunctionRef<void(std::uint32_t)> visit) {
    for (const ContactLink& link : world.bodies[body].contacts) {
        if (!world.contacts[link.contact].patches.empty()) visit(link.other_body);
    }
    for (const std::uint32_t joint : world.bodies[body].joints) {
        if (const std::uint32_t other = world.joints[joint].other_body(body); other != kNone) visit(other);
    }
}

bool is_driven(const JointKind& kind) {
    const Motor* motor = nullptr;
    if (const auto* hinge = std::get_if<HingeJoint>(&kind)) motor = &hinge->motor;
    if (const auto* rod = std::get_if<DistanceJoint>(&kind)) motor = &rod->motor;
    return motor != nullptr && motor->max_force > 0 && !motor->target && motor->speed != 0;
}

/// Updates how long the body has been still, and says whether that is long enough.
bool note_stillness(WorldState& world, RigidBody& body) {
    if (!body.is_dynamic()) {
        return body.linear_velocity == Vec3{} && body.angular_velocity == Vec3{} &&
               body.last_movement.shift == Vec3{} && body.last_movement.turn == 0;
    }
    if (!world.def.sleep || !body.def.can_sleep) return false;

    // Being pushed out of an overlap moves a body and leaves it no velocity.
    const float pushed = (length(body.last_movement.shift) + body.last_movement.turn) / world.times.tick;
    const float speed = length(body.linear_velocity) + length(body.angular_velocity) * body.radius;
    if (body.seconds_at_rest == 0) body.shift_at_rest = body.turn_at_rest = {};
    body.shift_at_rest += body.last_movement.shift;
    body.turn_at_rest += body.last_turn;

    // Contact points that come and go can leave a body trembling where it lies.
    const float pace = std::max(speed, pushed) / sleep_speed(body.size());
    const float strayed = length(body.shift_at_rest) + length(body.turn_at_rest) * body.radius;
    const bool still = pace < 1 || (pace < kTrembleSpeed && strayed < tremble_distance(body.size()));
    body.seconds_at_rest = still ? body.seconds_at_rest + world.times.tick : 0;
    return body.seconds_at_rest >= sleep_delay(body.size()) &&
           std::ranges::none_of(body.joints, [&](std::uint32_t joint) { return is_driven(world.joints[joint].kind); });
}

/// Sets of the solver's rows, each of which knows whether all its members are sleepy.
class SleepySets {
public:
    explicit SleepySets(std::vector<char> sleepy) : sleepy_(std::move(sleepy)), sets_(sleepy_.size()) {}

    void join(const Edge& edge) {
        const std::uint32_t a = sets_.find(edge.row_a);
        const std::uint32_t b = sets_.find(edge.row_b);
        const char both = sleepy_[a] & sleepy_[b];
        if (edge.dynamic_a) sleepy_[a] = both;
        if (edge.dynamic_b) sleepy_[b] = both;
        if (edge.dynamic_a && edge.dynamic_b) sets_.join(a, b);
    }

    bool is_sleepy(std::uint32_t row) { return sleepy_[sets_.find(row)] != 0; }

private:
    std::vector<char> sleepy_;
    DisjointSets sets_;
};

}  // namespace

void set_awake(WorldState& world, std::uint32_t body, bool awake) {
    RigidBody& changed = world.bodies[body];
    if (awake == changed.is_awake()) return;
    if (awake) {
        changed.awake_index = static_cast<std::uint32_t>(world.awake.size());
        changed.seconds_at_rest = 0;
        changed.previous_pose = changed.pose;
        world.awake.push_back(body);
        return;
    }
    world.bodies[world.awake.back()].awake_index = changed.awake_index;
    world.awake[changed.awake_index] = world.awake.back();
    world.awake.pop_back();
    changed.awake_index = kNone;
    changed.expected_movement = changed.last_movement = {};
    changed.last_turn = {};
}

void wake_island(WorldState& world, std::uint32_t body) {
    if (body == kNone || !world.bodies[body].is_dynamic()) return;
    world.bodies[body].seconds_at_rest = 0;
    std::size_t next = world.awake.size();
    set_awake(world, body, true);
    for (; next < world.awake.size(); ++next) {
        for_each_neighbour(world, world.awake[next], [&](std::uint32_t other) {
            if (world.bodies[other].is_dynamic()) set_awake(world, other, true);
        });
    }
}

void wake_neighbours(WorldState& world, std::uint32_t body) {
    for_each_neighbour(world, body, [&](std::uint32_t other) { wake_island(world, other); });
}

void update_sleep(WorldState& world) {
    std::vector<char> sleepy;
    for (const std::uint32_t body : world.awake) {
        if (!note_stillness(world, world.bodies[body])) continue;
        sleepy.resize(world.awake.size() + 1);
        sleepy[0] = sleepy[Solver::row_of(world.bodies[body])] = 1;
    }
    if (sleepy.empty()) return;

    SleepySets sets(std::move(sleepy));
    for (const Edge& edge : world.solver.connections().contact_edges) sets.join(edge);
    for (const Edge& edge : world.solver.connections().joint_edges) sets.join(edge);

    // Backward, since taking a body off the list moves the last into its place.
    for (auto index = static_cast<std::uint32_t>(world.awake.size()); index-- > 0;) {
        if (!sets.is_sleepy(index + 1)) continue;
        world.bodies[world.awake[index]].set_velocity({}, {});
        set_awake(world, world.awake[index], false);
    }
}

}  // namespace physcore::dynamics
