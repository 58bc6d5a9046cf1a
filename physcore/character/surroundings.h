#pragma once

#include "physcore/character/obstacle.h"
#include "physcore/collision/frame.h"
#include "physcore/simd/float4.h"

#include <bit>
#include <vector>

namespace physcore {
struct Polytope;
}

namespace physcore::character {

/// The triangles round a character, gathered once and used for many sweeps, over many moves. They are kept in doubles,
/// in the world's frame and order, so that no answer depends on where or when they were gathered.
class Surroundings {
public:
    /// A box or a hull, whose inside counts too.
    struct Solid {
        const Polytope* polytope = nullptr;
        collision::DFrame frame;
        Obstacle identity;
    };

    explicit Surroundings(const CharacterDef& character) : def(character), build(character) {}

    const CharacterDef def;
    const Build build;

    /// The follower, which is never met.
    BodyId self;

    /// Sweeps pass through it, while it carries the character.
    BodyId carrier;

    /// Call before the rest, and again whenever the world may have changed.
    void enter(const dynamics::WorldState& world);

    /// Moves the capsule from `foot` along the unit `direction`. What it touches at the start is hit only if it moves
    /// into it.
    [[nodiscard]] std::optional<Touch> sweep(DVec3 foot, DVec3 direction, double distance);

    /// Visits the obstacles that may touch a capsule anywhere between two foot positions.
    template <class Visit>
    void for_obstacles(DVec3 from, DVec3 to, Visit visit) {
        const double reach = build.radius + 2 * build.skin;
        const DAabb axis{min(from, to) + kUp * build.radius, max(from, to) + kUp * (build.radius + build.axis)};
        if (!region_.contains(axis.grown(reach))) gather(axis.grown(reach));
        const Vec3 low = to_float(axis.low - region_.low);
        const Vec3 high = to_float(axis.high - region_.low);
        const auto reach_squared = static_cast<float>(reach * reach);
        for (std::size_t block = 0; block < blocks_.size(); ++block) {
            // By the distance between the boxes, which leaves out the ground under the rim of the round foot.
            const auto apart = [&](int row, float own_low, float own_high) {
                const auto lanes = [&](int k) { return simd::Float4::load(blocks_[block][k].data()); };
                const simd::Float4 gap = max(max(lanes(row) - own_high, own_low - lanes(row + 3)), 0.0f);
                return gap * gap;
            };
            unsigned meets =
                bits(apart(0, low.x, high.x) + apart(1, low.y, high.y) + apart(2, low.z, high.z) <= reach_squared);
            for (; meets != 0; meets &= meets - 1) visit(obstacles_[4 * block + std::countr_zero(meets)]);
        }
    }

    /// Holds at least those near the last search.
    [[nodiscard]] const std::vector<Solid>& solids() const { return solids_; }

private:
    /// A body as it was when its obstacles were gathered. The shape is held so that no other can take its address.
    struct Source {
        BodyId body;
        DTransform pose;
        Shape shape;
        Motion motion = Motion::kStatic;
    };

    /// An obstacle that a sweep may meet at an edge, no sooner than `from`.
    struct Suspect {
        const Obstacle* obstacle;
        double from;
    };

    /// The low X, Y and Z of four obstacles, then the high, from the region's low corner.
    using BoxBlock = std::array<std::array<float, 4>, 6>;

    void find_bodies();
    void gather(const DAabb& box);
    void add_leaf(const ShapeData& shape, const DTransform& pose, Obstacle identity);
    void add_triangle(Obstacle& obstacle);
    void add(const Obstacle& obstacle, const DAabb& bounds);

    const dynamics::WorldState* world_ = nullptr;
    DAabb region_;
    std::vector<std::uint32_t> bodies_;
    std::vector<Source> sources_;
    std::vector<Obstacle> obstacles_;
    std::vector<BoxBlock> blocks_;
    std::vector<Solid> solids_;
    std::vector<Suspect> suspects_;
};

}  // namespace physcore::character
