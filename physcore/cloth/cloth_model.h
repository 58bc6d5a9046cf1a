#pragma once

#include "physcore/math/vec3.h"
#include "physcore/result.h"

#include <array>
#include <cstdint>
#include <vector>

// What a cloth is made of, as plain data. Metres, kilograms, seconds, radians.

namespace physcore {

inline constexpr std::size_t kMaxClothParticles = 1 << 20;

struct ClothParticle {
    /// At rest.
    Vec3 position;
    float mass = 0;

    /// How firmly it follows its target: 1 is pinned to it, 0 is free. At 0.5, gravity draws it 2.5 cm away.
    float weight = 0;

    /// How far it stays from colliders.
    float radius = 0.005f;
};

enum class SpringType : std::uint32_t {
    kStructural,  ///< Between neighbours.
    kShear,       ///< Across a quad. Shortened by over 2%, it buckles and pushes no harder.
    kBend,        ///< One particle apart.
};

struct ClothSpring {
    std::uint32_t a = 0;
    std::uint32_t b = 0;
    float length = 0;

    /// One over the stiffness, in m/N. 0 does not stretch.
    float compliance = 0;
    SpringType type = SpringType::kStructural;
};

/// Resists folding along the edge between two triangles.
struct ClothHinge {
    /// The ends of the edge, then the far corner of each triangle.
    std::array<std::uint32_t, 4> particles{};

    /// At rest, as `hinge_angle` gives it.
    float angle = 0;

    /// In rad/(N m).
    float compliance = 0;
};

/// Keeps a particle within `length` of a pinned one. A particle has at most one.
struct ClothTether {
    std::uint32_t particle = 0;
    std::uint32_t pin = 0;
    float length = 0;
};

struct ClothModel {
    std::vector<ClothParticle> particles;

    /// They catch the wind and keep the corners of colliders out. A rope has none.
    std::vector<std::array<std::uint32_t, 3>> triangles;

    std::vector<ClothSpring> springs;
    std::vector<ClothHinge> hinges;
    std::vector<ClothTether> tethers;

    /// Each spring's damping coefficient over its stiffness. Seconds.
    float damping = 0.001f;

    /// Motion dies away at this rate, per second.
    float drag = 2;

    /// Against itself, and against a collider whose own is higher.
    float friction = 0.6f;

    bool self_collision = false;

    /// A step is cut into substeps at least this frequent. Finer and longer cloth needs more.
    float substeps_per_second = 960;
};

/// Checks every index and number.
[[nodiscard]] Result<> check_cloth_model(const ClothModel& model);

/// Reorders the springs and hinges of a sound model into long runs that share no particle, which solve in SIMD lanes.
/// Cooked cloth is already in this order.
void order_in_batches(ClothModel& model);

/// The fold along the edge from `a` to `b` between the triangles (a, b, c) and (b, a, d): 0 when flat, and positive
/// on a ridge seen from their front.
[[nodiscard]] double hinge_angle(DVec3 a, DVec3 b, DVec3 c, DVec3 d);

}  // namespace physcore
