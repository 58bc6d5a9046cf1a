#pragma once

#include "physcore/dynamics/block_cholesky.h"
#include "physcore/math/vec3.h"

#include <array>
#include <cstdint>
#include <limits>
#include <vector>

namespace physcore::dynamics {

inline constexpr double kUnbounded = std::numeric_limits<double>::infinity();

/// The most that a penalty may be, over its constraint's own mass. Its rounding would swamp the inertia beside it.
inline constexpr double kMaxRigidity = 1e11;

/// One to three directions between two bodies that share a bound. Directions that it lacks are zero throughout.
///
/// Its impulse is `start - penalty * speed`, brought within the bound. With the last impulse as `start`, that is one
/// step of the augmented Lagrangian method, and the constraint is rigid. With another, it is a spring or a damper.
struct Constraint {
    /// The body count stands for anything that cannot be pushed.
    std::uint32_t body_a = 0;
    std::uint32_t body_b = 0;
    int row_count = 1;

    /// The speed that each row gains from a change in each body's scaled velocity.
    std::array<Vector6, 3> of_a{};
    std::array<Vector6, 3> of_b{};

    /// The speed at which its rows would move if no constraint acted.
    DVec3 free_speed;

    DVec3 start;
    double penalty = 0;

    /// One row's impulse lies between these. That of several is no longer than `high`.
    double low = 0;
    double high = 0;

    /// The result.
    DVec3 impulse;

    /// Zero while the impulse is within its bounds, and else the unit vector toward the bound that it is at. It is
    /// read as a first guess, and kept from one solve to the next.
    DVec3 saturation;

    /// For several rows at their bound: how firmly they resist a change of direction, as a share of `penalty`.
    double sideways = 0;

    /// The greatest speed that a unit impulse along one of its rows gives that row.
    [[nodiscard]] double response() const;

    /// As a lock, friction or a motor. Whether the bound is reached is guessed from the last impulse.
    void start_within(double bound, DVec3 last_impulse);

    /// As a contact or a limit.
    void start_one_sided(double last_impulse, bool pressed);

    void switch_off();
};

/// Finds all the impulses of an island at once, by Newton's method on the convex energy that the constraints and the
/// bodies' inertia define (Todorov 2014; Castro, Permenter and Han 2022). Each step is a direct solve, so neither the
/// height of a stack nor a ratio of masses slows it.
///
/// Velocities are scaled by the root of the mass matrix, which makes that the identity.
class NewtonSolver {
public:
    std::vector<Constraint> constraints;

    /// Call it once the constraints have their bodies. See `BlockCholesky::connect`.
    [[nodiscard]] bool connect(std::uint32_t body_count, std::span<const BlockCholesky::Pair> pairs,
                               std::size_t budget);

    /// Call it after changing a row, a penalty or a saturation.
    void forget_factors() { factored_ = false; }

    /// Stops once the error's kinetic energy is about `tolerance` joules. Each step comes out of `steps_left`. When
    /// that runs out it returns false, and its results are of no use.
    [[nodiscard]] bool solve(double tolerance, int& steps_left);

    /// What the impulses add to each body's scaled velocity.
    [[nodiscard]] std::span<const Vector6> changes() const { return std::span(changes_).first(changes_.size() - 1); }

private:
    /// A constraint's speed now, and what a whole step adds to it.
    struct Progress {
        DVec3 speed;
        DVec3 step;
    };

    void factor();
    void find_step();
    [[nodiscard]] double search_step() const;
    [[nodiscard]] double take_step(double share);
    void update_saturations(bool guessing);

    BlockCholesky matrix_;
    bool factored_ = false;

    /// One for each body, and a last that stays zero.
    std::vector<Vector6> changes_;
    std::vector<Vector6> steps_;
    std::vector<Progress> progress_;
};

}  // namespace physcore::dynamics
