#pragma once

#include "physcore/cloth/cloth.h"
#include "physcore/math/mat3.h"

#include <array>
#include <cstdint>
#include <vector>

namespace physcore::cloth {

struct ClothState;

struct SurfaceDistance {
    /// Negative inside.
    float distance = 0;
    Vec3 normal;
};

/// A box with a skin of `radius`: a sphere's box is a point, and a capsule's a line.
struct RoundedBox {
    Vec3 half;
    float radius = 0;

    /// In its own frame.
    [[nodiscard]] SurfaceDistance distance_to(Vec3 point) const;

    /// The share of the way along a segment at which it comes nearest, or -1 when that is at an end.
    [[nodiscard]] float nearest_along(Vec3 from, Vec3 to) const;
};

[[nodiscard]] RoundedBox rounded_box(const ClothShape& shape);

[[nodiscard]] bool is_sound(const ClothCollider& collider);

/// A collider through one round, and the cloth that it may touch.
struct Obstacle {
    /// From 1, and a float so that it compares in lanes.
    float number = 0;
    RoundedBox box;
    float friction = 0;
    Transform from;
    Transform to;

    /// After this substep, and the move and the turn (as a rotation vector) that the substep made.
    Vec3 center;
    Mat3 axes;
    Vec3 move;
    Vec3 turn;

    /// A corner of the box, which may come up through a triangle.
    struct Poke {
        std::array<std::uint32_t, 3> triangle;
        Vec3 corner;
    };

    std::vector<std::uint32_t> blocks;
    std::vector<std::array<std::uint32_t, 2>> edges;
    std::vector<Poke> pokes;

    /// Shares of the round.
    void advance(float before, float after);
};

/// Makes the obstacles for the round that spans these shares of the step.
void find_obstacles(ClothState& state, float before, float after);

/// Keeps the obstacle from coming between the particles: through edges, and with its corners through triangles.
void push_surface_out(ClothState& state, const Obstacle& obstacle);

}  // namespace physcore::cloth
