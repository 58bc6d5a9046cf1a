#pragma once

#include "physcore/cloth/cloth_model.h"
#include "physcore/cloth/lanes.h"

#include <cstdint>
#include <vector>

namespace physcore::cloth {

struct ClothState;

/// Keeps cloth out of itself by giving each particle a ball wide enough that others cannot slip between it and its
/// neighbours. Two particles that are nearer than that at rest keep most of their distance at rest instead, so cloth
/// that was modelled in close layers, or through itself, lies calm.
class SelfCollision {
public:
    /// Sizes the balls by the structural springs.
    void prepare(const ClothModel& model);

    /// Finds the pairs that may touch in this round, on a hashed grid, in time linear in the particles. While the cloth
    /// moves slowly, one search serves for several rounds.
    void find_pairs(const ClothState& state);
    void forget_pairs() { seconds_left_ = 0; }

    [[nodiscard]] const std::vector<float>& radii() const { return radii_; }

    /// Particles in the grid's order, as the search reads them.
    struct Sorted {
        /// Halfway through the time that the search is for, and half the travel in it.
        std::vector<float> x, y, z;
        std::vector<float> travel_x, travel_y, travel_z;
        std::vector<float> rest_x, rest_y, rest_z;
        std::vector<float> radius;
        std::vector<std::uint32_t> particle;
        std::vector<std::uint32_t> key;

        /// Where each key's particles begin. Keys rise by 1 along X, and by these along Y and Z.
        std::vector<std::uint32_t> starts;
        std::uint32_t row = 0;
        std::uint32_t layer = 0;
        float cell = 0;
    };

    struct Pair {
        std::uint32_t a = 0;
        std::uint32_t b = 0;
        float distance = 0;
    };

    /// Eight pairs that share no particle. Spare lanes use particles past the real ones.
    struct PairBatch {
        /// From the first to the second when the round starts.
        VectorLanes span;
        std::array<Lanes<std::uint32_t>, 2> particles{};
        Lanes<float> distance{};
    };

    std::vector<PairBatch> pairs;

    /// The movers before this substep, and the same plus how far balls have pushed each, friction aside.
    std::vector<Mover> before;
    std::vector<Mover> pushed_from;

private:
    [[nodiscard]] bool has_strayed(const ClothState& state) const;
    void sort_into_grid(const ClothState& state);
    void pack_pairs(const ClothState& state);

    std::vector<float> radii_;
    std::vector<std::uint32_t> keys_;
    Sorted sorted_;
    std::vector<Pair> found_;

    /// Of the last search: how long it was for, what is left of that, and the motion that it expected.
    float seconds_ = 0;
    float seconds_left_ = 0;
    std::vector<Vec3> positions_;
    std::vector<Vec3> velocities_;

    /// For each particle, a bit for each run of pairs that has it; and those runs.
    std::vector<std::uint64_t> taken_;
    std::array<std::vector<Pair>, 64> runs_;
};

}  // namespace physcore::cloth
