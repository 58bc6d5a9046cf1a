#pragma once

#include "physcore/cloth/cloth_model.h"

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

    /// Finds the pairs that may touch in this round, on a hashed grid, in time linear in the particles.
    void find_pairs(const ClothState& state);

    void solve(ClothState& state);

    /// Particles in the grid's order, as the search reads them.
    struct Sorted {
        /// Halfway through the round, and half the travel in it.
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

        /// From `a` to `b` when the round starts.
        Vec3 span;
    };

private:
    void sort_into_grid(const ClothState& state);

    std::vector<float> radii_;
    std::vector<std::uint32_t> keys_;
    Sorted sorted_;
    std::vector<Pair> pairs_;

    /// How far balls have pushed each particle in this substep, friction aside.
    std::vector<Vec3> pushed_;
};

}  // namespace physcore::cloth
