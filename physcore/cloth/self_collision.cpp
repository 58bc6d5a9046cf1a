#include "physcore/cloth/self_collision.h"

#include "physcore/cloth/cloth_state.h"
#include "physcore/cloth/limits.h"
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

/// A search serves for up to this many rounds. In that time no particle goes farther than the first share of its
/// ball's radius, or strays from the way that was expected by more than the second.
constexpr float kMostRoundsASearch = 6;
constexpr float kMostTravel = 2;
constexpr float kMostStray = 0.5f;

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
}

void SelfCollision::sort_into_grid(const ClothState& state) {
    Sorted& s = sorted_;
    const float half_time = seconds_ / 2;
    const auto mask = static_cast<std::uint32_t>(s.starts.size() - 2);
    const auto cell_of = [scale = 1 / static_cast<double>(s.cell)](float coordinate) {
        // Made positive, so that the cast rounds down.
        return static_cast<std::uint32_t>(static_cast<std::int64_t>(coordinate * scale + 0x1p40));
    };
    std::ranges::fill(s.starts, 0);
    for (std::size_t index = 0; index < keys_.size(); ++index) {
        const Vec3 middle = state.positions[index] + state.velocities[index] * half_time;
        keys_[index] = (cell_of(middle.x) + cell_of(middle.y) * s.row + cell_of(middle.z) * s.layer) & mask;
        ++s.starts[keys_[index]];
    }
    std::partial_sum(s.starts.begin(), s.starts.end(), s.starts.begin());
    for (auto index = static_cast<std::uint32_t>(keys_.size()); index-- > 0;) {
        const std::uint32_t slot = --s.starts[keys_[index]];
        const Vec3 travel = state.velocities[index] * half_time;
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

bool SelfCollision::has_strayed(const ClothState& state) const {
    const float seconds = seconds_ - seconds_left_ + state.round_seconds;
    for (std::size_t index = 0; index < radii_.size(); ++index) {
        const Vec3 coming = state.positions[index] + state.velocities[index] * state.round_seconds;
        if (!is_within(coming - (positions_[index] + velocities_[index] * seconds), kMostStray * radii_[index]))
            return true;
    }
    return false;
}

/// By greedy colouring. What finds all the colours taken is in a crush, and is left to its neighbours.
void SelfCollision::pack_pairs(const ClothState& state) {
    taken_.assign(radii_.size(), 0);
    for (const Pair& pair : found_) {
        const auto run = static_cast<std::size_t>(std::countr_one(taken_[pair.a] | taken_[pair.b]));
        if (run == runs_.size() || state.movers[pair.a].inverse_mass + state.movers[pair.b].inverse_mass == 0) continue;
        taken_[pair.a] |= std::uint64_t{1} << run;
        taken_[pair.b] |= std::uint64_t{1} << run;
        runs_[run].push_back(pair);
    }
    PairBatch spare;
    for (Lanes<std::uint32_t>& lanes : spare.particles)
        std::iota(lanes.begin(), lanes.end(), static_cast<std::uint32_t>(state.movers.size() - kLanes));
    pairs.clear();
    for (std::vector<Pair>& run : runs_) {
        for (std::size_t index = 0; index < run.size(); ++index) {
            const std::size_t lane = index % kLanes;
            if (lane == 0) pairs.push_back(spare);
            pairs.back().particles[0][lane] = run[index].a;
            pairs.back().particles[1][lane] = run[index].b;
            pairs.back().distance[lane] = run[index].distance;
        }
        run.clear();
    }
}

void SelfCollision::find_pairs(const ClothState& state) {
    if (seconds_left_ < state.round_seconds / 2 || has_strayed(state)) {
        // In radii a second, squared.
        float fastest = 1e-20f;
        for (std::size_t index = 0; index < radii_.size(); ++index)
            fastest =
                std::max(fastest, length_squared(state.velocities[index]) / (radii_[index] * radii_[index] + 1e-20f));
        const float rounds = std::floor(kMostTravel / (std::sqrt(fastest) * state.round_seconds));
        seconds_left_ = seconds_ = std::clamp(rounds, 1.0f, kMostRoundsASearch) * state.round_seconds;
        positions_ = state.positions;
        velocities_ = state.velocities;
        sort_into_grid(state);
        found_.clear();
        const auto count = static_cast<std::uint32_t>(keys_.size());
        PHYSCORE_DISPATCH(state.use_avx2, search_grid(sorted_, count, kMostPairsEach * count, found_));
        pack_pairs(state);
    }
    seconds_left_ -= state.round_seconds;
}

}  // namespace physcore::cloth
