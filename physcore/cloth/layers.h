#pragma once

#include "physcore/cloth/cloth_model.h"

#include <array>
#include <cstdint>
#include <vector>

namespace physcore::cloth {

struct ClothState;

/// Keeps layers in order that were modelled too close for the balls of `SelfCollision`, as in a tiered skirt or a
/// pleat. Each of their particles follows the triangle under it as it slides, and stays on its own side of that.
class Layers {
public:
    /// `radii` are those of the particles' balls.
    void prepare(const ClothModel& model, const std::vector<float>& radii);

    /// Goes back to the triangles and sides at rest.
    void reset() { followers_ = at_rest_; }

    /// Finds the contacts for this round.
    void follow(const ClothState& state);

    void solve(ClothState& state) const;

    [[nodiscard]] bool is_empty() const { return at_rest_.empty(); }

private:
    struct Follower {
        std::uint32_t particle = 0;
        std::uint32_t triangle = 0;

        /// 1 in front of the triangle and -1 behind it. 0 while it is not over the layer, and free to take either.
        float side = 0;

        /// The width of its ball.
        float reach = 0;
    };

    /// Linear in the offsets, for one round.
    struct Contact {
        /// The follower, then the triangle.
        std::array<std::uint32_t, 4> particles{};
        std::array<float, 4> shares{};

        /// How far each moves for a unit of depth.
        std::array<float, 4> moves{};
        Vec3 normal;

        /// When all offsets are 0.
        float depth = 0;
    };

    /// What lies across the side that faces a corner.
    struct Neighbour {
        std::uint32_t triangle = 0;

        /// -1 when it is wound the other way, and 0 at a border.
        float winding = 0;
    };

    void find_neighbours(const ClothModel& model);
    void follow(const ClothState& state, Follower& follower);

    std::vector<Follower> at_rest_;
    std::vector<Follower> followers_;
    std::vector<std::array<Neighbour, 3>> neighbours_;
    std::vector<Contact> contacts_;
};

}  // namespace physcore::cloth
