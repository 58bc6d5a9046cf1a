#include "physcore/dynamics/stiff_island.h"

#include "physcore/dynamics/tolerances.h"
#include "physcore/dynamics/world_state.h"

#include <algorithm>

namespace physcore::dynamics {
namespace {

/// Products of blocks that one factorisation may take: about what the soft step costs with a few times the substeps.
constexpr std::size_t kBudgetPerBody = 16;
constexpr std::size_t kLeastBudget = 3000;

/// Newton steps that a tick may take, for each of its substeps. Rest takes one. A small island may take more, up to
/// this many over its count of constraints.
constexpr int kStepsPerSubstep = 20;
constexpr int kWorkPerSubstep = 8000;

/// Solves in a substep. Each takes the friction's bounds, the links' dampers and its starting impulses from the last.
constexpr int kMaxRounds = 4;

/// Radians.
constexpr double kMaxPushTurn = 0.2;
constexpr float kStaleTurn = 0.01f;

/// `root root^T = tensor`. A locked axis leaves a column of zeros.
DMat3 cholesky_root(DMat3 tensor) {
    DMat3 root;
    for (int axis = 0; axis < 3; ++axis) {
        if (tensor[axis][axis] <= 0) continue;
        root[axis] = tensor[axis] / std::sqrt(tensor[axis][axis]);
        tensor = tensor - outer(root[axis], root[axis]);
    }
    return root;
}

DVec3 linear_part(const Vector6& v) { return {v[0], v[1], v[2]}; }
DVec3 angular_part(const Vector6& v) { return {v[3], v[4], v[5]}; }

double length_of(std::span<const Vector6> values) {
    double square = 0;
    for (const Vector6& value : values) square += inner(value, value);
    return std::sqrt(square);
}

/// Makes a damper for a spring of stiffness `stiffness / substep^2`, which is as implicit as it is stiff. Says whether
/// that is so much more than before that the last solve cannot be trusted.
bool set_damper(Constraint& damper, double stiffness) {
    const double response = damper.response();
    const double ratio = std::min(stiffness * response, kMaxRigidity);
    const double before = damper.penalty * response;
    damper.penalty = ratio > 0 ? ratio * ratio / ((1 + ratio) * response) : 0;
    return ratio > 1 + 2 * before;
}

}  // namespace

bool StiffIsland::solve(WorldState& world, const BodyGroup& group, std::span<BodyMotion> motions,
                        std::span<BodyInertia> inertias) {
    motions_ = motions;
    inertias_ = inertias;
    substep_ = world.times.substep;
    use_avx2_ = world.use_avx2;
    if (!connect(world, group)) return false;

    newton_.constraints.clear();
    sources_.clear();
    patches_.clear();
    for (Contact* contact : group.contacts) {
        for (Patch& patch : contact->patches) add_patch(world, *contact, patch);
    }
    joints_.resize(group.joints.size());
    for (std::size_t index = 0; index < joints_.size(); ++index) add_joint(world, group.joints[index], joints_[index]);
    first_damper_ = sources_.size();
    for (const Member& member : members_) {
        // Here the inertia follows the body as it turns.
        inertias_[member.row].contacts_only = false;
        if (joints_.empty()) continue;
        constexpr std::array kTurns{Jacobian{.arm_b = {1, 0, 0}}, Jacobian{.arm_b = {0, 1, 0}},
                                    Jacobian{.arm_b = {0, 0, 1}}};
        add(0, member.row, kTurns, 0).high = kUnbounded;
    }
    scale_rows();

    blows_ = 0;
    steps_left_ =
        std::clamp(kWorkPerSubstep / static_cast<int>(sources_.size()), kStepsPerSubstep, 5 * kStepsPerSubstep) *
        world.times.substeps;
    for (int substep = 1; substep <= world.times.substeps; ++substep) {
        if (!run_substep(group, substep == world.times.substeps)) return false;
    }
    if (!bounce(world.def.restitution_threshold) || reaches_cap()) return false;
    store();
    return true;
}

/// A cap is on a patch's whole impulse in the tick, which is not a bound that the direct solve can take.
bool StiffIsland::reaches_cap() const {
    return std::ranges::any_of(patches_, [&](const PatchRows& rows) {
        double total = 0;
        for (int point = 0; point < rows.patch->point_count; ++point)
            total += sources_[rows.first + point].total_impulse.x;
        return total > 0.999 * rows.patch->max_impulse;
    });
}

bool StiffIsland::connect(const WorldState& world, const BodyGroup& group) {
    member_of_row_.resize(motions_.size());
    members_.clear();
    total_mass_ = 0;
    double lightest = kUnbounded;
    double smallest = kUnbounded;
    for (const std::uint32_t index : group.own_bodies()) {
        const RigidBody& body = world.bodies[world.awake[index]];
        member_of_row_[index + 1] = static_cast<std::uint32_t>(members_.size());
        members_.push_back({.row = index + 1});
        total_mass_ += body.mass();
        lightest = std::min<double>(lightest, body.mass());
        smallest = std::min<double>(smallest, body.size());
    }
    speed_tolerance_ = 1e-4 * std::sqrt(smallest);
    tolerance_ = lightest * speed_tolerance_ * speed_tolerance_;

    pairs_.clear();
    const auto join = [&](const RigidBody* a, const RigidBody* b) {
        if (a == nullptr || b == nullptr || !a->is_dynamic() || !b->is_dynamic()) return;
        pairs_.emplace_back(member_of_row_[Solver::row_of(*a)], member_of_row_[Solver::row_of(*b)]);
    };
    for (const Contact* contact : group.contacts) join(&world.bodies[contact->body_a], &world.bodies[contact->body_b]);
    for (const std::uint32_t index : group.joints)
        join(world.find_body(world.joints[index].body_a), world.find_body(world.joints[index].body_b));
    return newton_.connect(static_cast<std::uint32_t>(members_.size()), pairs_,
                           kLeastBudget + kBudgetPerBody * members_.size());
}

void StiffIsland::scale_rows() {
    for (Member& member : members_) {
        const BodyInertia& inertia = inertias_[member.row];
        for (int axis = 0; axis < 3; ++axis) member.linear_root[axis] = std::sqrt(double{inertia.inverse_mass[axis]});
        member.angular_root = cholesky_root(present_inverse_inertia(inertia));
        member.turn = motions_[member.row].turn;
    }
    const auto scaled = [&](std::uint32_t member, DVec3 linear, DVec3 arm) {
        if (member == members_.size()) return Vector6{};
        const DVec3 slide = multiply(members_[member].linear_root, linear);
        const DVec3 turn = transpose_times(members_[member].angular_root, arm);
        return Vector6{slide.x, slide.y, slide.z, turn.x, turn.y, turn.z};
    };
    for (std::size_t index = 0; index < sources_.size(); ++index) {
        Constraint& constraint = newton_.constraints[index];
        const Source& source = sources_[index];
        for (int row = 0; row < constraint.row_count; ++row) {
            constraint.of_a[row] = scaled(constraint.body_a, -source.rows[row].linear, -source.rows[row].arm_a);
            constraint.of_b[row] = scaled(constraint.body_b, source.rows[row].linear, source.rows[row].arm_b);
        }
        if (source.rigidity == 0) continue;
        const double response = constraint.response();
        constraint.penalty = response > 0 ? source.rigidity / response : 0;
    }
    newton_.forget_factors();
}

/// Says whether some friction that is at its bound has got a markedly different one.
bool StiffIsland::limit_friction() {
    bool changed = false;
    const auto limit = [&](Constraint& friction, double bound) {
        const bool saturated = friction.saturation != DVec3{};
        const double error = saturated ? std::abs(bound - friction.high) : length(friction.impulse) - bound;
        changed |= error > 0.02 * bound && error * error * friction.response() > 100 * tolerance_;
        if (saturated && friction.high == 0 && bound > 0) {
            friction.saturation = {};
            newton_.forget_factors();
        }
        friction.low = -bound;
        friction.high = bound;
    };
    for (const auto& [patch, first] : patches_) {
        double load = 0;
        double moment = 0;
        for (int point = 0; point < patch->point_count; ++point) {
            load += newton_.constraints[first + point].impulse.x;
            moment += newton_.constraints[first + point].impulse.x * patch->points[point].lever;
        }
        limit(newton_.constraints[first + patch->point_count], patch->friction * load);
        limit(newton_.constraints[first + patch->point_count + 1], patch->friction * moment);
    }
    return changed;
}

/// Tension turns a link back into line as a stiff spring would, and the rows do not see that coming. Left explicit, it
/// shakes a light chain with a heavy end to pieces. So it is made implicit, as a damper (Tournier et al. 2015; Andrews,
/// Teichmann and Kry 2017). Says whether the last solve lacked much of it.
bool StiffIsland::steady_links() {
    if (joints_.empty()) return false;
    bool changed = false;
    for (Member& member : members_) member.pull = 0;
    for (const JointConstraints& joint : joints_) {
        DVec3 impulse;
        for (std::size_t index = joint.first; index < joint.end; ++index)
            impulse += sources_[index].rows[0].linear * newton_.constraints[index].impulse.x;
        const double tension = length(impulse);
        const JointSolver::Reach& reach = joint.rows.reach();
        const Constraint& any = newton_.constraints[joint.first];
        if (any.body_a < members_.size()) members_[any.body_a].pull += tension * length(reach.anchor_a);
        if (any.body_b < members_.size()) members_[any.body_b].pull += tension * length(reach.anchor_b);
        if (std::holds_alternative<DistanceJoint>(joint.joint->kind)) {
            changed |= set_damper(newton_.constraints[joint.end],
                                  substep_ * tension / std::max(length(reach.gap), joint.slop));
        }
    }
    for (std::size_t member = 0; member < members_.size(); ++member)
        changed |= set_damper(newton_.constraints[first_damper_ + member], substep_ * members_[member].pull);
    newton_.forget_factors();
    return changed;
}

bool StiffIsland::solve_rigidly() {
    for (int round = 0; round < kMaxRounds; ++round) {
        if (!newton_.solve(tolerance_, steps_left_)) return false;
        bool again = limit_friction();
        again |= steady_links();
        for (std::size_t index = 0; index < sources_.size(); ++index) {
            Constraint& constraint = newton_.constraints[index];
            if (sources_[index].rigidity == 0) continue;

            // The change of impulse over the penalty is the speed at which the constraint still gives way.
            const double allowed = 30 * speed_tolerance_ * constraint.penalty;
            again |= length_squared(constraint.impulse - constraint.start) > allowed * allowed;
            constraint.start = constraint.impulse;
        }
        if (!again) break;
    }
    return true;
}

/// Solves the substep again, with the errors of position mended too. The difference moves the bodies but is not kept
/// as velocity, and its impulses are forgotten, so a body that cannot get free builds up no force.
bool StiffIsland::find_push() {
    pushes_.clear();
    double total = 0;
    for (const Source& source : sources_) total += std::abs(source.push);
    if (total == 0) return true;

    saved_ = newton_.constraints;
    for (std::size_t index = 0; index < sources_.size(); ++index)
        newton_.constraints[index].free_speed.x += sources_[index].push;
    for (int round = 0; round < kMaxRounds; ++round) {
        if (!newton_.solve(tolerance_, steps_left_)) return false;
        if (!steady_links()) break;
    }
    pushes_.assign(newton_.changes().begin(), newton_.changes().end());
    newton_.constraints.swap(saved_);
    newton_.forget_factors();

    // A wedge would squirt out by far more than its overlap.
    double excess = 1;
    for (std::size_t index = 0; index < members_.size(); ++index) {
        add_scaled(pushes_[index], changes_[index], -1);
        const Member& member = members_[index];
        excess = std::max({excess, length(multiply(member.linear_root, linear_part(pushes_[index]))) / total,
                           length(member.angular_root * angular_part(pushes_[index])) * substep_ / kMaxPushTurn});
    }
    for (Vector6& push : pushes_) {
        for (double& value : push) value *= substep_ / excess;
    }
    return true;
}

void StiffIsland::apply(std::span<const Vector6> changes) {
    for (std::size_t index = 0; index < members_.size(); ++index) {
        const Member& member = members_[index];
        BodyMotion& motion = motions_[member.row];
        motion.linear = to_float(to_double(motion.linear) + multiply(member.linear_root, linear_part(changes[index])));
        motion.angular = to_float(to_double(motion.angular) + member.angular_root * angular_part(changes[index]));
    }
}

bool StiffIsland::run_substep(const BodyGroup& group, bool last) {
    const auto h = static_cast<float>(substep_);
    for (const Member& member : members_) integrate_velocity(motions_[member.row], inertias_[member.row], h);
    for (JointConstraints& joint : joints_) {
        joint.rows.run_pass(Pass::kPrepare, {motions_.data(), inertias_.data(), substep_});
        follow_joint(joint);
    }
    const auto has_turned = [&](const Member& member) {
        return inertias_[member.row].gyroscopic && distance(motions_[member.row].turn, member.turn) > kStaleTurn;
    };
    if (!joints_.empty() || std::ranges::any_of(members_, has_turned)) scale_rows();
    steady_links();

    for (std::size_t index = 0; index < sources_.size(); ++index) {
        Constraint& constraint = newton_.constraints[index];
        constraint.free_speed = speed_of(sources_[index], constraint.row_count);
        if (sources_[index].rigidity > 0) constraint.start = constraint.impulse;
        sources_[index].push = 0;
    }
    for (const PatchRows& rows : patches_) aim_patch(rows, last);
    for (const JointConstraints& joint : joints_) aim_joint(joint, last);
    if (!solve_rigidly()) return false;
    changes_.assign(newton_.changes().begin(), newton_.changes().end());
    blows_ += length_of(changes_);
    for (std::size_t index = 0; index < sources_.size(); ++index)
        sources_[index].total_impulse += newton_.constraints[index].impulse;
    for (const JointConstraints& joint : joints_) {
        for (std::size_t index = joint.first; index < joint.end; ++index) {
            for (int row = 0; row < newton_.constraints[index].row_count; ++row)
                joint.rows.add_to_totals(sources_[index].rows[row], newton_.constraints[index].impulse[row]);
        }
    }

    if (!find_push()) return false;
    apply(changes_);
    integrate_positions(group.bodies, motions_.data(), inertias_.data(), h, use_avx2_);
    for (std::size_t index = 0; index < pushes_.size(); ++index) {
        const Member& member = members_[index];
        displace(motions_[member.row], inertias_[member.row],
                 to_float(multiply(member.linear_root, linear_part(pushes_[index]))),
                 to_float(member.angular_root * angular_part(pushes_[index])));
    }
    return true;
}

/// Two more solves: the points that came in fast are stopped, and then part at their share of that speed.
bool StiffIsland::bounce(float threshold) {
    const auto is_struck = [&](const PatchRows& rows, int point) {
        return rows.patch->restitution > 0 && rows.patch->points[point].approach_speed > threshold &&
               sources_[rows.first + point].total_impulse.x > 0;
    };
    double restitution = 0;
    for (const PatchRows& rows : patches_) {
        for (int point = 0; point < rows.patch->point_count; ++point) {
            if (is_struck(rows, point)) restitution = std::max<double>(restitution, rows.patch->restitution);
        }
    }
    if (restitution == 0) return true;

    saved_ = newton_.constraints;
    for (std::size_t index = 0; index < sources_.size(); ++index) {
        Constraint& constraint = newton_.constraints[index];
        constraint.free_speed = constraint.start = {};
        const bool is_slack = constraint.low == 0 && constraint.impulse.x == 0;
        if (sources_[index].rigidity == 0 || constraint.high < kUnbounded || is_slack) constraint.switch_off();
    }
    for (const bool parting : {false, true}) {
        for (const PatchRows& rows : patches_) {
            for (int index = 0; index < rows.patch->point_count; ++index) {
                const PatchPoint& point = rows.patch->points[index];
                Constraint& constraint = newton_.constraints[rows.first + index];
                const double separation = separation_of(rows, index);
                const double fallen = point.start_separation - separation;
                const double square = point.approach_speed * point.approach_speed + 2 * rows.patch->pull * fallen;
                const double target = parting ? rows.patch->restitution * std::sqrt(std::max(square, 0.0)) : 0;
                const double speed = speed_of(sources_[rows.first + index], 1).x;
                constraint.start_one_sided(0, separation < rows.patch->slop);
                constraint.free_speed.x = is_struck(rows, index)
                                              ? speed - target
                                              : std::max(speed + std::max(separation, 0.0) / substep_, 0.0);
            }
        }
        newton_.forget_factors();
        if (!newton_.solve(tolerance_, steps_left_)) return false;

        // A body between two others cannot part from both. No bounce is more than its share of the blow (Poisson).
        const double size = length_of(newton_.changes());
        const double share = parting && size > restitution * blows_ ? restitution * blows_ / size : 1;
        blows_ += size;
        std::ranges::fill(changes_, Vector6{});
        for (std::size_t index = 0; index < members_.size(); ++index)
            add_scaled(changes_[index], newton_.changes()[index], share);
        apply(changes_);
        for (std::size_t index = 0; index < sources_.size(); ++index)
            sources_[index].total_impulse += newton_.constraints[index].impulse * share;
    }
    newton_.constraints.swap(saved_);
    return true;
}

}  // namespace physcore::dynamics
