#include "physcore/cloth/obstacle.h"

#include "physcore/cloth/cloth_state.h"
#include "physcore/cloth/limits.h"

#include <algorithm>

namespace physcore::cloth {
namespace {

/// Allows for the speed that cloth gains within a round. Metres.
constexpr float kSearchSlack = 0.02f;

/// A round shape is left to the particles while edges can sag into it by no more than this share of their radius.
constexpr float kHarmlessSag = 0.4f;

/// The sine of the least angle to an edge or a triangle at which a collider's normal pushes it.
constexpr float kLeastAcross = 0.3f;

Transform pose_between(const Transform& from, const Transform& to, float share) {
    return {lerp(from.position, to.position, share), nlerp(from.rotation, to.rotation, share)};
}

Vec3 in_obstacle(const ClothState& state, const Obstacle& obstacle, std::uint32_t particle) {
    return transpose_times(obstacle.axes,
                           (state.positions[particle] - obstacle.center) + state.movers[particle].offset);
}

/// Whether a ball reaches past two pairs of the box's faces. Elsewhere the box is flat, and particles suffice.
bool reaches_an_edge(const RoundedBox& box, Vec3 center, float radius) {
    const Vec3 beyond = abs(center) - box.half;
    return int{beyond.x > -radius} + int{beyond.y > -radius} + int{beyond.z > -radius} >= 2;
}

/// The middle of an even triangle lies side^2 / (6 radius) below its corners.
bool may_sag(const ClothState& state, const RoundedBox& box, float side) {
    return side * side > 6 * box.radius * kHarmlessSag * state.least_radius;
}

void find_pokes(const ClothState& state, const std::array<std::uint32_t, 3>& triangle, float reach,
                Obstacle& obstacle) {
    const Vec3 first = in_obstacle(state, obstacle, triangle[0]);
    const Vec3 half = obstacle.box.half;
    for (int index = 0; index < 8; ++index) {
        const Vec3 sign{index & 1 ? -1.0f : 1.0f, index & 2 ? -1.0f : 1.0f, index & 4 ? -1.0f : 1.0f};
        const bool repeated = (sign.x < 0 && half.x == 0) || (sign.y < 0 && half.y == 0) || (sign.z < 0 && half.z == 0);
        const Vec3 corner = multiply(sign, half);
        if (!repeated && is_within(corner - first, obstacle.box.radius + reach))
            obstacle.pokes.push_back({triangle, corner});
    }
}

/// `state.clearances` must hold how near each particle can come to touching in this round.
void find_near_surface(const ClothState& state, float travel, Obstacle& obstacle) {
    const RoundedBox& box = obstacle.box;
    const auto stray = [&](std::uint32_t particle) {
        return travel + length(state.velocities[particle]) * state.round_seconds +
               state.model.particles[particle].radius;
    };
    for (const auto& [a, b] : state.loose_edges) {
        if (std::max(state.clearances[a], state.clearances[b]) > state.longest_edge) continue;
        const Vec3 from = in_obstacle(state, obstacle, a);
        const Vec3 to = in_obstacle(state, obstacle, b);
        const float size = distance(from, to);
        const float reach = std::max(stray(a), stray(b)) + 0.1f * size;
        if (!may_sag(state, box, size) || !reaches_an_edge(box, (from + to) * 0.5f, 0.5f * size + reach)) continue;
        const float share = box.nearest_along(from, to);
        const float nearest = share >= 0 ? box.distance_to(lerp(from, to, share)).distance
                                         : std::min(box.distance_to(from).distance, box.distance_to(to).distance);
        if (nearest < reach) obstacle.edges.push_back({a, b});
    }
    for (const auto& triangle : state.loose_triangles) {
        const auto& [a, b, c] = triangle;
        if (state.clearances[a] > state.longest_edge) continue;
        const Vec3 first = state.positions[a];
        const float size =
            std::sqrt(std::max(length_squared(state.positions[b] - first), length_squared(state.positions[c] - first)));
        if (state.clearances[a] < size && may_sag(state, box, size))
            find_pokes(state, triangle, size + stray(a), obstacle);
    }
}

void find_near_cloth(ClothState& state, Obstacle& obstacle) {
    const RoundedBox& box = obstacle.box;
    const Quat turn = obstacle.to.rotation * conjugate(obstacle.from.rotation);
    const float travel = distance(obstacle.from.position, obstacle.to.position) +
                         2 * length(turn.xyz()) * length(box.half) + state.target_travel;
    float least = kFarthest;
    for (std::uint32_t particle = 0; particle < state.positions.size(); ++particle) {
        const Vec3 beyond = max(abs(in_obstacle(state, obstacle, particle)) - box.half, Vec3{});
        const float clearance = length(beyond) - box.radius - state.model.particles[particle].radius - travel -
                                2 * length(state.velocities[particle]) * state.round_seconds;
        state.clearances[particle] = clearance;
        least = std::min(least, clearance);
        const std::uint32_t block = particle / kLanes;
        if (clearance < kSearchSlack && (obstacle.blocks.empty() || obstacle.blocks.back() != block))
            obstacle.blocks.push_back(block);
    }
    if (may_sag(state, box, state.longest_edge) && least < state.longest_edge)
        find_near_surface(state, travel, obstacle);
}

/// Returns whether the particle is slippery. `push_particles_out` in solver.inl does the same for eight.
bool note_push(ParticleBlock& block, std::uint32_t lane, const Obstacle& obstacle, Vec3 normal) {
    const bool by_another = block.last_pusher[lane] > 0 && block.last_pusher[lane] != obstacle.number;
    if (by_another && dot(normal, block.last_push.get(lane)) < kCreaseCosine) block.slippery[lane] = kSlipperySeconds;
    block.last_push.set(lane, normal);
    block.last_pusher[lane] = obstacle.number;
    return block.slippery[lane] > 0;
}

/// Pushes out the point that these shares of the particles make, with Coulomb friction. `across` gives the part of a
/// direction that is square to their edge or triangle: a push along it would only bring another point in, for ever.
template <std::size_t N, class Across>
void push_point_out(ClothState& state, const Obstacle& obstacle, const std::array<std::uint32_t, N>& particles,
                    const std::array<float, N>& shares, Vec3 point, Across across) {
    const SurfaceDistance surface = obstacle.box.distance_to(point);
    float depth = -surface.distance;
    for (std::size_t i = 0; i < N; ++i) depth += shares[i] * state.model.particles[particles[i]].radius;
    if (depth <= 0) return;
    const Vec3 way_out = across(surface.normal);
    if (!(length(way_out) > kLeastAcross)) return;

    Vec3 motion = -(obstacle.move + cross(obstacle.turn, obstacle.axes * point));
    float inverse_mass = 0;
    for (std::size_t i = 0; i < N; ++i) {
        motion += state.motion(particles[i]) * shares[i];
        inverse_mass += shares[i] * shares[i] * state.movers[particles[i]].inverse_mass;
    }
    const Vec3 normal = obstacle.axes * normalize(way_out);
    const float leaving = dot(motion, normal);
    depth = std::min(depth, kEscapeSpeed * state.substep_seconds - leaving);
    if (depth <= 0) return;
    const Vec3 slip = motion - normal * leaving;
    float friction = obstacle.friction;
    for (const std::uint32_t particle : particles) {
        if (note_push(state.blocks[particle / kLanes], particle % kLanes, obstacle, normal)) friction = 0;
    }
    const Vec3 push = normal * depth - slip * std::min(1.0f, friction * depth / (length(slip) + 1e-12f));
    for (std::size_t i = 0; i < N; ++i) {
        Mover& mover = state.movers[particles[i]];
        mover.offset += push * (shares[i] * mover.inverse_mass / inverse_mass);
    }
}

}  // namespace

SurfaceDistance RoundedBox::distance_to(Vec3 point) const {
    const Vec3 outside = point - max(min(point, half), -half);
    if (const float size = length(outside); size > 1e-9f) return {size - radius, outside * (1 / size)};
    const Vec3 beyond = abs(point) - half;
    const int axis = largest_axis(beyond);
    Vec3 normal;
    normal[axis] = point[axis] < 0 ? -1 : 1;
    return {beyond[axis] - radius, normal};
}

float RoundedBox::nearest_along(Vec3 from, Vec3 to) const {
    struct Sample {
        float share;
        float distance;
        float slope;
    };
    const auto sample = [&](float share) {
        const SurfaceDistance surface = distance_to(lerp(from, to, share));
        return Sample{share, surface.distance, dot(surface.normal, to - from)};
    };
    Sample low = sample(0);
    if (low.slope >= 0) return -1;
    Sample high = sample(1);
    if (high.slope <= 0) return -1;
    // The distance is convex along the segment. Where its tangents meet is exact at a crease, and halves a smooth dip.
    constexpr int kRefinements = 3;
    for (int refinement = 0;; ++refinement) {
        const float meeting =
            (high.distance - low.distance + low.slope * low.share - high.slope * high.share) / (low.slope - high.slope);
        const float share = std::clamp(meeting, low.share, high.share);
        if (refinement == kRefinements) return share;
        const Sample middle = sample(share);
        (middle.slope < 0 ? low : high) = middle;
    }
}

RoundedBox rounded_box(const ClothShape& shape) {
    if (const auto* sphere = std::get_if<Sphere>(&shape)) return {{}, sphere->radius};
    if (const auto* capsule = std::get_if<Capsule>(&shape)) return {{0, capsule->half_height, 0}, capsule->radius};
    return {std::get<Box>(shape).half_extents, 0};
}

bool is_sound(const ClothCollider& collider) {
    const RoundedBox box = rounded_box(collider.shape);
    const Quat rotation = collider.pose.rotation;
    return is_place(box.half) && min_component(box.half) >= 0 && is_within(box.radius, 0, kFarthest) &&
           is_place(collider.pose.position) && is_within(dot(rotation, rotation), 0.99f, 1.01f) &&
           is_within(collider.friction, 0, 10);
}

void Obstacle::advance(float before, float after) {
    const Transform start = pose_between(from, to, before);
    const Transform end = pose_between(from, to, after);
    center = end.position;
    axes = to_matrix(end.rotation);
    move = (to.position - from.position) * (after - before);
    turn = from.rotation == to.rotation ? Vec3{} : (end.rotation * conjugate(start.rotation)).xyz() * 2.0f;
}

void find_obstacles(ClothState& state, float before, float after) {
    state.obstacles.resize(state.colliders.size());
    for (std::size_t index = 0; index < state.colliders.size(); ++index) {
        const ClothCollider& collider = state.colliders[index];
        Obstacle& obstacle = state.obstacles[index];
        obstacle.number = static_cast<float>(index + 1);
        obstacle.box = rounded_box(collider.shape);
        obstacle.friction = std::min(collider.friction, state.model.friction);
        obstacle.from = pose_between(state.last_poses[index], collider.pose, before);
        obstacle.to = state.last_poses[index] == collider.pose
                          ? obstacle.from
                          : pose_between(state.last_poses[index], collider.pose, after);
        obstacle.advance(0, 0);
        obstacle.blocks.clear();
        obstacle.edges.clear();
        obstacle.pokes.clear();
        find_near_cloth(state, obstacle);
    }
}

void push_surface_out(ClothState& state, const Obstacle& obstacle) {
    for (const auto& edge : obstacle.edges) {
        const Vec3 from = in_obstacle(state, obstacle, edge[0]);
        const Vec3 to = in_obstacle(state, obstacle, edge[1]);
        const Vec3 span = to - from;
        const auto across = [span](Vec3 way) { return way - span * (dot(way, span) / length_squared(span)); };
        if (const float share = obstacle.box.nearest_along(from, to); share >= 0)
            push_point_out(state, obstacle, edge, {1 - share, share}, lerp(from, to, share), across);
    }
    for (const auto& [triangle, corner] : obstacle.pokes) {
        const Vec3 a = in_obstacle(state, obstacle, triangle[0]);
        const Vec3 ab = in_obstacle(state, obstacle, triangle[1]) - a;
        const Vec3 ac = in_obstacle(state, obstacle, triangle[2]) - a;
        const Vec3 normal = cross(ab, ac);
        const float size = length_squared(normal);
        if (size < 1e-24f) continue;
        const float u = dot(cross(corner - a, ac), normal) / size;
        const float v = dot(cross(ab, corner - a), normal) / size;
        const auto across = [normal, size](Vec3 way) { return normal * (dot(way, normal) / size); };
        if (u >= 0 && v >= 0 && u + v <= 1)
            push_point_out(state, obstacle, triangle, {1 - u - v, u, v}, a + ab * u + ac * v, across);
    }
}

}  // namespace physcore::cloth
