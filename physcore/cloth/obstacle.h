#pragma once

#include "physcore/cloth/lanes.h"
#include "physcore/cloth/rounded_box.h"
#include "physcore/math/mat3.h"

#include <array>
#include <cstdint>
#include <vector>

namespace physcore::cloth {

struct ClothState;

/// Eight of the cloth's edges or triangles, which may share particles.
template <std::size_t N>
struct SurfaceBatch {
    std::array<Lanes<std::uint32_t>, N> particles{};

    /// The least among each one's particles.
    Lanes<float> radius{};

    /// A bit for each lane that holds one.
    unsigned used = 0;
};

template <std::size_t N>
struct Surface {
    std::vector<SurfaceBatch<N>> batches;

    /// For each block of particles, the range of batches in which its edges or triangles begin.
    std::vector<std::array<std::uint32_t, 2>> of_blocks;
};

/// An edge of the box at a collider's core, in its frame, which may come up between two particles. With no length it
/// is a corner, which may come up through a triangle.
struct Ridge {
    Vec3 from;
    Vec3 along;
};

/// A batch that may touch a ridge in this round.
template <std::size_t N>
struct NearSurface {
    const SurfaceBatch<N>* batch = nullptr;
    Ridge ridge;

    /// When the round starts: the first particle, and the way from it to each other one.
    VectorLanes start;
    std::array<VectorLanes, N - 1> spans;
};

/// Particles in an obstacle's frame, and how near to a ridge each must be for its edges and triangles to touch it.
struct NearBlock {
    VectorLanes places;
    Lanes<float> reach{};
    std::uint32_t block = 0;
};

/// A collider through one round, and the cloth that it may touch.
struct Obstacle {
    /// From 1, and a float so that it compares in lanes.
    float number = 0;
    RoundedBox box;
    float friction = 0;

    /// How much nearer than particles the edges and triangles between them may come.
    float sag = 0;

    Transform from;
    Transform to;

    /// How far it, and the pins with it, can move in the round.
    float travel = 0;

    /// After this substep, and the move and the turn (as a rotation vector) that the substep made.
    Vec3 center;
    Quat rotation;
    Mat3 axes;
    Vec3 move;
    Vec3 turn;

    /// Empty when it is so round that particles suffice.
    std::vector<Ridge> ridges;
    std::vector<Ridge> corners;

    std::vector<std::uint32_t> blocks;
    std::vector<NearSurface<2>> edges;
    std::vector<NearSurface<3>> triangles;

    /// Shares of the round, whose substeps must come in order.
    void advance(float before, float after);
};

/// Makes the obstacles for the round that spans these shares of the step, as yet with no cloth near them.
void place_obstacles(ClothState& state, float before, float after);

/// Each pushes out one point: this share of the way along an edge, or with these shares of a triangle's two sides.
void push_edge_out(ClothState& state, const Obstacle& obstacle, const std::array<std::uint32_t, 2>& edge, float share);
void push_triangle_out(ClothState& state, const Obstacle& obstacle, const std::array<std::uint32_t, 3>& triangle,
                       float u, float v);

}  // namespace physcore::cloth
