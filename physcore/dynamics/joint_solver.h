#pragma once

#include "physcore/dynamics/contact_solver.h"
#include "physcore/dynamics/joint_rows.h"
#include "physcore/dynamics/solver_body.h"

#include <array>
#include <cstdint>

namespace physcore::dynamics {

struct JointContext {
    BodyMotion* motions = nullptr;
    const BodyInertia* inertias = nullptr;
    double substep = 0;
    Softness softness;
};

/// One joint during a tick, in double precision, with rows that follow the bodies from substep to substep.
///
/// The locked rows are solved together, exactly. Each bounded row then acts through the joint: its impulse comes with
/// the locked impulses that keep the joint closed. So a limit holds a small body on a long arm in one pass.
class JointSolver {
public:
    /// Either body is null for the world. The rows are those of the solver's bodies.
    void attach(Joint& joint, const RigidBody* body_a, const RigidBody* body_b, std::uint32_t row_a,
                std::uint32_t row_b);

    void run_pass(Pass pass, const JointContext& context);

    /// From each centre of mass to its frame's origin, and from A's origin to B's.
    struct Reach {
        DVec3 anchor_a;
        DVec3 anchor_b;
        DVec3 gap;
    };

    /// A spring or servo gives `impulse - resistance * speed` in a substep.
    struct Spring {
        double impulse = 0;
        double resistance = 0;
    };

    // As of the last `kPrepare` or `kRelax`.
    [[nodiscard]] const JointRows& rows() const { return rows_; }
    [[nodiscard]] const Reach& reach() const { return reach_; }
    [[nodiscard]] Spring spring(int index, double substep) const;

    /// Turns a row's curvature into the speed that follows the chord of its path.
    [[nodiscard]] double chord_time() const { return chord_time_; }

    /// Counts an impulse along one of its rows toward what the joint has passed in this tick.
    void add_to_totals(const Jacobian& row, double impulse) const;

private:
    using LockValues = std::array<double, kMaxLockRows>;

    /// Velocities of the two bodies, or what a unit impulse adds to them.
    struct Velocities {
        DVec3 linear_a;
        DVec3 angular_a;
        DVec3 linear_b;
        DVec3 angular_b;

        [[nodiscard]] double along(const Jacobian& row) const;
        void add(const Velocities& response, double impulse);
    };

    /// How a bounded row acts with the joint held closed.
    struct Coupling {
        Velocities response;
        LockValues lock_impulses{};

        /// 0 when the row cannot move.
        double mass = 0;
    };

    void update_rows(const JointContext& context);
    void factor_lock(int row, double noise);
    [[nodiscard]] LockValues lock_impulses_for(LockValues speeds) const;
    [[nodiscard]] Coupling couple(const Jacobian& row, const Velocities& free_response, double noise) const;

    void warm_start(Velocities& velocities) const;
    void solve_locks(Velocities& velocities, bool push, const JointContext& context);
    void solve_bounded(Velocities& velocities, bool push, const JointContext& context);
    [[nodiscard]] double wanted_impulse(int index, const Velocities& velocities, bool push,
                                        const JointContext& context) const;
    void set_bounded_impulse(int index, double impulse, Velocities& velocities);
    void add_totals();

    Joint* joint_ = nullptr;
    std::uint32_t row_a_ = 0;
    std::uint32_t row_b_ = 0;

    /// As the tick began.
    JointEnd start_a_;
    JointEnd start_b_;
    DVec3 start_gap_;

    Reach reach_;
    double chord_time_ = 0;
    JointRows rows_;
    std::array<Velocities, kMaxLockRows> lock_responses_;
    std::array<Coupling, kMaxBoundedRows> couplings_;

    /// The locked rows' response matrix as L D L^T: L below the diagonal, and 1 / D on it.
    std::array<LockValues, kMaxLockRows> factors_{};
};

}  // namespace physcore::dynamics
