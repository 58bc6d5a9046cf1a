#pragma once

#include "physcore/character/obstacle.h"
#include "physcore/character/obstacle_filter.h"
#include "physcore/collision/frame.h"

#include <unordered_map>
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

    /// Promises that the world never changes, so that what is gathered in up to `count` places can be kept. That pays
    /// when moves are made here and there, and often come back to the same places.
    void keep_regions(std::size_t count) { most_regions_ = count; }

    /// Moves the capsule from `foot` along the unit `direction`. What it touches at the start is hit only if it moves
    /// into it.
    [[nodiscard]] std::optional<Touch> sweep(DVec3 foot, DVec3 direction, double distance);

    /// What a sweep down from `foot` meets, if that is at once the face of the mesh's triangle that `ground` touched.
    /// Mostly it is, and finding that takes no search.
    [[nodiscard]] std::optional<Touch> rest_on(const Touch& ground, DVec3 foot);

    /// Whether a triangle passes through a point that a capsule at `foot` touches.
    [[nodiscard]] bool has_surface_at(DVec3 foot, DVec3 point);

    /// Visits the obstacles that a capsule may enter anywhere between two foot positions.
    template <class Visit>
    void for_obstacles(DVec3 from, DVec3 to, Visit visit) {
        for (const std::uint32_t index : find_obstacles(from, to)) visit(obstacle(index));
    }

    /// Holds at least those near the last search.
    [[nodiscard]] std::span<const Solid> solids() const {
        return std::span(solids_).subspan(region_.first_solid, region_.solid_count);
    }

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
        std::uint32_t index;
        double from;
    };

    /// A box, and where the lists hold all that lies in it.
    struct Region {
        DAabb box;
        std::size_t first_obstacle = 0;
        std::size_t first_block = 0;
        std::size_t block_count = 0;
        std::size_t first_solid = 0;
        std::size_t solid_count = 0;
    };

    /// Of a region on a grid.
    using Place = std::array<std::int64_t, 3>;
    struct PlaceHash {
        std::size_t operator()(const Place& place) const noexcept {
            return static_cast<std::size_t>(place[0]) + 4099 * static_cast<std::size_t>(place[2]) +
                   16'777'259 * static_cast<std::size_t>(place[1]);
        }
    };

    /// Indices count within the present region, and hold until the next search.
    [[nodiscard]] std::span<const std::uint32_t> find_obstacles(DVec3 from, DVec3 to, double outer_margin = 0);
    [[nodiscard]] const Obstacle& obstacle(std::uint32_t index) const {
        return obstacles_[region_.first_obstacle + index];
    }

    [[nodiscard]] bool is_shielded(std::uint32_t index, DVec3 base, DVec3 motion) const;
    [[nodiscard]] bool is_parted_along(DVec3 normal, std::uint32_t index, DVec3 base, DVec3 motion) const;
    void set_shield(std::uint32_t index, DVec3 normal);
    [[nodiscard]] std::optional<Touch> advance_to(std::uint32_t index, DVec3 base, DVec3 direction, double from,
                                                  double limit);

    void find_bodies();
    void cover(const DAabb& box);
    void gather(const DAabb& box);
    void add_leaf(const ShapeData& shape, const DTransform& pose, Obstacle identity);
    void add_triangle(Obstacle& obstacle);
    void add(const Obstacle& obstacle, const DAabb& bounds);

    const dynamics::WorldState* world_ = nullptr;
    bool use_avx2_ = false;
    Region region_;

    /// The rounding of floats in the region, and the slop of a sweep, stay well within this. Metres.
    double margin_ = 0;

    /// The triangle that `rest_on` last found, while the world is known to be unchanged there.
    Obstacle ground_;

    /// Of what a sweep last met, other than a floor.
    DVec3 wall_normal_{1, 0, 0};

    std::size_t most_regions_ = 0;
    std::unordered_map<Place, Region, PlaceHash> kept_regions_;

    /// The region's box, for the broad phase.
    Aabb rounded_box_;
    std::vector<std::uint32_t> bodies_;
    std::vector<Source> sources_;
    std::vector<Obstacle> obstacles_;
    std::vector<ObstacleBlock> blocks_;
    std::vector<Solid> solids_;
    std::vector<std::uint32_t> found_;
    std::vector<Suspect> suspects_;
};

}  // namespace physcore::character
