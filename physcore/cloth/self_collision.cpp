#include "physcore/cloth/self_collision.h"

#include "physcore/cloth/cloth_state.h"
#include "physcore/simd/float8.h"

#include <algorithm>
#include <bit>
#include <numeric>

namespace physcore::cloth {
namespace {

/// A ball's radius, as a share of the springs around it. The hole in a square lets through balls under 0.35.
constexpr float kBallShare = 0.48f;

/// Particles that are close at rest keep this share of that distance.
constexpr float kRestShare = 0.75f;

/// Pairs are kept within this multiple of the distance at which they touch, plus their travel.
constexpr float kSearchFactor = 1.2f;

/// Bounds the work when cloth is crushed to a point.
constexpr std::size_t kMostPairsEach = 32;

/// Balls are springs of this angular frequency, in rad/s, and are damped critically. Hard ones would wedge between the
/// particles of another layer and force it apart.
constexpr float kBallFrequency = 300;

#define PHYSCORE_KERNEL "physcore/cloth/self_collision.inl"
#include "physcore/simd/compile_kernel.inl"

}  // namespace

void SelfCollision::prepare(const ClothModel& model) {
    const std::size_t count = model.particles.size();
    radii_.assign(count, 0);
    std::vector<float> springs(count);
    for (const ClothSpring& spring : model.springs) {
        if (spring.type != SpringType::kStructural) continue;
        for (const std::uint32_t end : {spring.a, spring.b}) {
            radii_[end] += kBallShare * spring.length;
            springs[end] += 1;
        }
    }
    for (std::size_t index = 0; index < count; ++index) radii_[index] /= std::max(springs[index], 1.0f);
    // A few long springs must not coarsen the grid for all.
    std::vector<float> ranked = radii_;
    std::ranges::sort(ranked);
    const float widest = std::max(ranked[count * 9 / 10], 1e-5f);
    for (float& radius : radii_) radius = std::min(radius, widest);

    // Beyond touching, a cell leaves room for most of a ball's width of travel.
    sorted_.cell = 3.5f * widest;
    const std::size_t keys = std::bit_ceil(std::max<std::size_t>(4 * count, 1024));
    sorted_.starts.resize(keys + 1);
    // Irrational shares of the table keep the rows of any slab of cells apart.
    sorted_.row = static_cast<std::uint32_t>(static_cast<double>(keys) * 0.7548776662) | 1U;
    sorted_.layer = static_cast<std::uint32_t>(static_cast<double>(keys) * 0.5698402910) | 1U;
    Sorted& s = sorted_;
    for (std::vector<float>* column :
         {&s.x, &s.y, &s.z, &s.travel_x, &s.travel_y, &s.travel_z, &s.rest_x, &s.rest_y, &s.rest_z, &s.radius})
        column->resize(count + kLanes);
    s.particle.resize(count);
    s.key.resize(count);
    keys_.resize(count);
    pushed_.resize(count);
}

void SelfCollision::sort_into_grid(const ClothState& state) {
    Sorted& s = sorted_;
    const float half_round = state.round_seconds / 2;
    const auto mask = static_cast<std::uint32_t>(s.starts.size() - 2);
    const auto cell_of = [scale = 1 / static_cast<double>(s.cell)](float coordinate) {
        // Made positive, so that the cast rounds down.
        return static_cast<std::uint32_t>(static_cast<std::int64_t>(coordinate * scale + 0x1p40));
    };
    std::ranges::fill(s.starts, 0);
    for (std::size_t index = 0; index < keys_.size(); ++index) {
        const Vec3 middle = state.positions[index] + state.velocities[index] * half_round;
        keys_[index] = (cell_of(middle.x) + cell_of(middle.y) * s.row + cell_of(middle.z) * s.layer) & mask;
        ++s.starts[keys_[index]];
    }
    std::partial_sum(s.starts.begin(), s.starts.end(), s.starts.begin());
    for (auto index = static_cast<std::uint32_t>(keys_.size()); index-- > 0;) {
        const std::uint32_t slot = --s.starts[keys_[index]];
        const Vec3 travel = state.velocities[index] * half_round;
        const Vec3 middle = state.positions[index] + travel;
        const Vec3 rest = state.model.particles[index].position;
        s.x[slot] = middle.x;
        s.y[slot] = middle.y;
        s.z[slot] = middle.z;
        s.travel_x[slot] = travel.x;
        s.travel_y[slot] = travel.y;
        s.travel_z[slot] = travel.z;
        s.rest_x[slot] = rest.x;
        s.rest_y[slot] = rest.y;
        s.rest_z[slot] = rest.z;
        s.radius[slot] = radii_[index];
        s.particle[slot] = index;
        s.key[slot] = keys_[index];
    }
}

void SelfCollision::find_pairs(const ClothState& state) {
    sort_into_grid(state);
    pairs_.clear();
    const auto count = static_cast<std::uint32_t>(keys_.size());
    PHYSCORE_DISPATCH(state.use_avx2, search_grid(sorted_, count, kMostPairsEach * count, pairs_));
    std::erase_if(pairs_, [&](const Pair& pair) {
        return state.movers[pair.a].inverse_mass + state.movers[pair.b].inverse_mass == 0;
    });
    for (Pair& pair : pairs_) pair.span = state.positions[pair.b] - state.positions[pair.a];
}

void SelfCollision::solve(ClothState& state) {
    const float swing = kBallFrequency * state.substep_seconds;
    const float give = 1 / (1 + 2 * swing + swing * swing);
    const float friction = state.model.friction;
    for (const Pair& pair : pairs_) pushed_[pair.a] = pushed_[pair.b] = {};
    for (const Pair& pair : pairs_) {
        Mover& a = state.movers[pair.a];
        Mover& b = state.movers[pair.b];
        const Vec3 span = pair.span + (b.offset - a.offset);
        const float squared = length_squared(span);
        if (squared >= pair.distance * pair.distance || squared < 1e-16f) continue;
        const float size = std::sqrt(squared);
        const Vec3 normal = span * (1 / size);
        const Vec3 motion = state.motion(pair.b) - state.motion(pair.a);
        const float leaving = dot(motion, normal);
        const float depth = give * swing * (swing * (pair.distance - size) - 2 * leaving);
        if (depth <= 0) continue;
        // The springs undo most of what other balls have pushed. Friction against that would drive the cloth.
        const Vec3 own_motion = motion - (pushed_[pair.b] - pushed_[pair.a]);
        const Vec3 slip = own_motion - normal * dot(own_motion, normal);
        const Vec3 push = normal * depth - slip * std::min(1.0f, friction * depth / (length(slip) + 1e-12f));
        const float share = a.inverse_mass / (a.inverse_mass + b.inverse_mass);
        a.offset -= push * share;
        b.offset += push * (1 - share);
        pushed_[pair.a] -= normal * (depth * share);
        pushed_[pair.b] += normal * (depth * (1 - share));
    }
}

}  // namespace physcore::cloth
