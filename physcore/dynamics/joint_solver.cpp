#include "physcore/dynamics/joint_solver.h"

#include "physcore/geometry/axes.h"
#include "physcore/simd/target.h"

#include <algorithm>

namespace physcore::dynamics {
namespace {

/// A row left with less than this share of a free response only repeats other rows, or a locked axis.
constexpr double kRedundant = 1e-11;

/// Radians a substep.
constexpr double kMaxChordTurn = 0.3;

JointEnd start_end(const RigidBody* body, const DTransform& frame) {
    if (body == nullptr) return {.frame = frame.rotation};
    return {rotate(body->pose.rotation, frame.position - to_double(body->local_center)),
            body->pose.rotation * frame.rotation};
}

JointEnd moved_end(const JointEnd& start, const BodyMotion& motion, const BodyInertia& inertia) {
    const DQuat turned = to_double(inertia.rotation);
    return {rotate(turned, start.anchor), turned * start.frame, to_double(motion.linear), to_double(motion.angular)};
}

}  // namespace

PHYSCORE_INLINE double JointSolver::Velocities::along(const Jacobian& row) const {
    return row.speed(linear_b - linear_a, angular_a, angular_b);
}

PHYSCORE_INLINE void JointSolver::Velocities::add(const Velocities& response, double impulse) {
    linear_a += response.linear_a * impulse;
    angular_a += response.angular_a * impulse;
    linear_b += response.linear_b * impulse;
    angular_b += response.angular_b * impulse;
}

void JointSolver::attach(Joint& joint, const RigidBody* body_a, const RigidBody* body_b, std::uint32_t row_a,
                         std::uint32_t row_b) {
    joint_ = &joint;
    row_a_ = row_a;
    row_b_ = row_b;
    start_a_ = start_end(body_a, joint.frame_a);
    start_b_ = start_end(body_b, joint.frame_b);
    const DVec3 center_a = body_a != nullptr ? body_a->center : joint.frame_a.position;
    const DVec3 center_b = body_b != nullptr ? body_b->center : joint.frame_b.position;
    start_gap_ = center_b - center_a;
    joint.total_impulse = joint.total_angular_impulse = {};
}

void JointSolver::run_pass(Pass pass, const JointContext& context) {
    if (pass == Pass::kPrepare || pass == Pass::kRelax) update_rows(context);
    if (pass != Pass::kWarmStart && pass != Pass::kSolve && pass != Pass::kRelax) return;

    BodyMotion& a = context.motions[row_a_];
    BodyMotion& b = context.motions[row_b_];
    Velocities velocities{to_double(a.linear), to_double(a.angular), to_double(b.linear), to_double(b.angular)};
    if (pass == Pass::kWarmStart) {
        warm_start(velocities);
    } else {
        solve_locks(velocities, pass == Pass::kSolve, context);
        solve_bounded(velocities, pass == Pass::kSolve, context);
    }
    if (pass == Pass::kRelax) add_totals();
    if (context.inertias[row_a_].dynamic) {
        a.linear = to_float(velocities.linear_a);
        a.angular = to_float(velocities.angular_a);
    }
    if (context.inertias[row_b_].dynamic) {
        b.linear = to_float(velocities.linear_b);
        b.angular = to_float(velocities.angular_b);
    }
}

void JointSolver::update_rows(const JointContext& context) {
    const BodyInertia& a = context.inertias[row_a_];
    const BodyInertia& b = context.inertias[row_b_];
    const JointEnd end_a = moved_end(start_a_, context.motions[row_a_], a);
    const JointEnd end_b = moved_end(start_b_, context.motions[row_b_], b);
    const DVec3 shift = to_double(context.motions[row_b_].shift) - to_double(context.motions[row_a_].shift);
    reach_ = {end_a.anchor, end_b.anchor, start_gap_ + shift + end_b.anchor - end_a.anchor};
    build_joint_rows(joint_->kind, end_a, end_b, reach_.gap, rows_);

    // The curvature is an explicit guess, which would feed a link that whips round within a few substeps.
    const double fastest = std::max(length_squared(end_a.angular_velocity), length_squared(end_b.angular_velocity));
    const double trust =
        std::max(0.0, 1 - fastest * context.substep * context.substep / (kMaxChordTurn * kMaxChordTurn));
    chord_time_ = trust * context.substep / 2;

    const DMat3 inverse_a = present_inverse_inertia(a);
    const DMat3 inverse_b = present_inverse_inertia(b);
    const auto response = [&](const Jacobian& row) {
        return Velocities{-multiply(to_double(a.inverse_mass), row.linear), -(inverse_a * row.arm_a),
                          multiply(to_double(b.inverse_mass), row.linear), inverse_b * row.arm_b};
    };
    const double linear_scale = max_component(a.inverse_mass + b.inverse_mass);
    const auto noise = [&](const Jacobian& row) {
        return kRedundant * (length_squared(row.linear) * linear_scale + length_squared(row.arm_a) * trace(inverse_a) +
                             length_squared(row.arm_b) * trace(inverse_b));
    };
    for (int index = 0; index < rows_.lock_count; ++index) {
        const Jacobian& row = rows_.locks[index].jacobian;
        lock_responses_[index] = response(row);
        factor_lock(index, noise(row));
    }
    for (int index = 0; index < rows_.bounded_count; ++index) {
        const Jacobian& row = rows_.bounded[index].jacobian;
        couplings_[index] = couple(row, response(row), noise(row));
    }
}

/// Adds the next row to the factors. A response no greater than `noise` is taken for none.
void JointSolver::factor_lock(int row, double noise) {
    double pivot = lock_responses_[row].along(rows_.locks[row].jacobian);
    LockValues scaled{};
    for (int column = 0; column < row; ++column) {
        scaled[column] = lock_responses_[row].along(rows_.locks[column].jacobian);
        for (int k = 0; k < column; ++k) scaled[column] -= scaled[k] * factors_[column][k];
        factors_[row][column] = scaled[column] * factors_[column][column];
        pivot -= scaled[column] * factors_[row][column];
    }
    factors_[row][row] = pivot > noise ? 1 / pivot : 0;
}

/// The impulses that would give the locked rows these speeds.
PHYSCORE_INLINE JointSolver::LockValues JointSolver::lock_impulses_for(LockValues speeds) const {
    if (rows_.lock_count == 3) {
        // A ball joint, as most of a ragdoll's are, is worth doing without the loops.
        const double y = speeds[1] - factors_[1][0] * speeds[0];
        speeds[2] = (speeds[2] - factors_[2][0] * speeds[0] - factors_[2][1] * y) * factors_[2][2];
        speeds[1] = y * factors_[1][1] - factors_[2][1] * speeds[2];
        speeds[0] = speeds[0] * factors_[0][0] - factors_[1][0] * speeds[1] - factors_[2][0] * speeds[2];
        return speeds;
    }
    for (int row = 0; row < rows_.lock_count; ++row) {
        for (int column = 0; column < row; ++column) speeds[row] -= factors_[row][column] * speeds[column];
    }
    for (int row = rows_.lock_count - 1; row >= 0; --row) {
        speeds[row] *= factors_[row][row];
        for (int below = row + 1; below < rows_.lock_count; ++below)
            speeds[row] -= factors_[below][row] * speeds[below];
    }
    return speeds;
}

JointSolver::Coupling JointSolver::couple(const Jacobian& row, const Velocities& free_response, double noise) const {
    LockValues opening{};
    for (int lock = 0; lock < rows_.lock_count; ++lock) {
        opening[lock] = -free_response.along(rows_.locks[lock].jacobian);
    }
    Coupling coupling{free_response, lock_impulses_for(opening)};
    for (int lock = 0; lock < rows_.lock_count; ++lock) {
        coupling.response.add(lock_responses_[lock], coupling.lock_impulses[lock]);
    }
    const double speed = coupling.response.along(row);
    coupling.mass = speed > noise ? 1 / speed : 0;
    return coupling;
}

void JointSolver::warm_start(Velocities& velocities) const {
    for (int index = 0; index < rows_.lock_count; ++index) {
        velocities.add(lock_responses_[index], joint_->lock_impulses[index]);
    }
    for (int index = 0; index < rows_.bounded_count; ++index) {
        velocities.add(couplings_[index].response, joint_->bounded_impulses[index]);
    }
}

void JointSolver::solve_locks(Velocities& velocities, bool push, const JointContext& context) {
    const Softness softness = push ? context.softness : Softness{};
    LockValues speeds{};
    for (int index = 0; index < rows_.lock_count; ++index) {
        const LockRow& row = rows_.locks[index];
        speeds[index] = velocities.along(row.jacobian) + softness.bias_rate * row.error;

        // Aiming along the chord of the path and not its tangent keeps a pendulum's energy, as in RATTLE.
        if (push) speeds[index] += row.curvature * chord_time_;
    }
    const LockValues rigid = lock_impulses_for(speeds);
    for (int index = 0; index < rows_.lock_count; ++index) {
        double& impulse = joint_->lock_impulses[index];
        const double change = -softness.mass_scale * rigid[index] - softness.impulse_scale * impulse;
        impulse += change;
        velocities.add(lock_responses_[index], change);
    }
}

/// What the row's accumulated impulse should be, before its bounds.
PHYSCORE_INLINE double JointSolver::wanted_impulse(int index, const Velocities& velocities, bool push,
                                                   const JointContext& context) const {
    const BoundedRow& row = rows_.bounded[index];
    const double mass = couplings_[index].mass;
    const double impulse = joint_->bounded_impulses[index];
    const double speed = velocities.along(row.jacobian);
    const double h = context.substep;
    if (mass == 0) return 0;
    if (row.kind == RowKind::kSpeed) return impulse - mass * (speed - row.speed);
    if (row.kind == RowKind::kLimit) {
        const double chord_speed = push ? speed + row.curvature * chord_time_ : speed;
        if (row.error > 0) return impulse - mass * (chord_speed + row.error / h);
        const Softness softness = push ? context.softness : Softness{};
        return impulse * (1 - softness.impulse_scale) -
               mass * softness.mass_scale * (chord_speed + softness.bias_rate * row.error);
    }

    // A spring's push is real, so there is nothing to take back.
    if (!push) return impulse;
    const auto [pull, resistance] = spring(index, h);
    return impulse - (resistance * speed - pull + impulse) / (1 + resistance / mass);
}

JointSolver::Spring JointSolver::spring(int index, double substep) const {
    const BoundedRow& row = rows_.bounded[index];
    const double mass = couplings_[index].mass;
    if (mass == 0) return {};
    const double scale = row.kind == RowKind::kServo ? mass : 1;
    const double stiffness = row.stiffness * scale;

    // An explicit spring keeps its energy, and an implicit one is always stable: be as implicit as it is stiff.
    const double stiffness_ratio = stiffness * substep * substep / mass;
    const double implicit_share = row.kind == RowKind::kServo ? 1 : stiffness_ratio / (1 + stiffness_ratio);
    return {-substep * stiffness * row.error, substep * (row.damping * scale + implicit_share * substep * stiffness)};
}

PHYSCORE_INLINE void JointSolver::set_bounded_impulse(int index, double impulse, Velocities& velocities) {
    const double change = impulse - joint_->bounded_impulses[index];
    if (change == 0) return;
    joint_->bounded_impulses[index] = impulse;
    velocities.add(couplings_[index].response, change);
}

void JointSolver::solve_bounded(Velocities& velocities, bool push, const JointContext& context) {
    for (int index = 0; index < rows_.bounded_count;) {
        const BoundedRow& row = rows_.bounded[index];
        const double limit = row.max_force * context.substep;
        if (!row.starts_triple) {
            const double wanted = wanted_impulse(index, velocities, push, context);
            const double allowed =
                row.kind == RowKind::kLimit ? std::max(wanted, 0.0) : std::clamp(wanted, -limit, limit);
            set_bounded_impulse(index++, allowed, velocities);
            continue;
        }
        DVec3 wanted;
        for (int axis = 0; axis < 3; ++axis) {
            wanted[axis] = wanted_impulse(index + axis, velocities, push, context);
            set_bounded_impulse(index + axis, wanted[axis], velocities);
        }
        if (const double size = length(wanted); size > limit) wanted *= limit / size;
        for (int axis = 0; axis < 3; ++axis) set_bounded_impulse(index++, wanted[axis], velocities);
    }
}

void JointSolver::add_to_totals(const Jacobian& row, double impulse) const {
    joint_->total_impulse += row.linear * impulse;
    if (row.linear == DVec3{}) joint_->total_angular_impulse += row.arm_b * impulse;
}

void JointSolver::add_totals() {
    LockValues locks = joint_->lock_impulses;
    for (int index = 0; index < rows_.bounded_count; ++index) {
        const double impulse = joint_->bounded_impulses[index];
        add_to_totals(rows_.bounded[index].jacobian, impulse);
        for (int lock = 0; lock < rows_.lock_count; ++lock)
            locks[lock] += couplings_[index].lock_impulses[lock] * impulse;
    }
    for (int lock = 0; lock < rows_.lock_count; ++lock) add_to_totals(rows_.locks[lock].jacobian, locks[lock]);
}

}  // namespace physcore::dynamics
