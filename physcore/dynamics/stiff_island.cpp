#include "physcore/dynamics/stiff_island.h"

#include "physcore/dynamics/tolerances.h"
#include "physcore/dynamics/world_state.h"

#include <algorithm>
#include <limits>

namespace physcore::dynamics {
namespace {

constexpr double kUnbounded = std::numeric_limits<double>::infinity();

/// Beyond this, the rounding of a penalty would swamp the inertia beside it.
constexpr double kMaxRigidity = 1e11;

/// Products of blocks that one factorisation may take: about what the soft step costs with a few times the substeps.
constexpr std::size_t kBudgetPerBody = 16;
constexpr std::size_t kLeastBudget = 3000;

/// Newton steps that a tick may take, for each of its substeps. Rest takes one.
constexpr int kStepsPerSubstep = 20;

/// Solves in a substep. Each takes the friction's bounds, the links' dampers and its starting impulses from the last.
constexpr int kMaxRounds = 4;

/// The share of an error of position that one push mends.
constexpr double kPushShare = 0.8;

/// Errors are mended once a tick, unless they are this many times what is left alone.
constexpr double kUrgentError = 50;

/// Radians.
constexpr double kAngularSlop = 2e-4;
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

Jacobian row_at(Vec3 anchor_a, Vec3 anchor_b, DVec3 direction) {
    return {direction, cross(to_double(anchor_a), direction), cross(to_double(anchor_b), direction)};
}

DVec3 linear_part(const Vector6& v) { return {v[0], v[1], v[2]}; }
DVec3 angular_part(const Vector6& v) { return {v[3], v[4], v[5]}; }

/// The greatest speed that a unit impulse along one of its rows gives that row.
double response_of(const Constraint& constraint) {
    double response = 0;
    for (int row = 0; row < constraint.row_count; ++row) {
        response = std::max(response, inner(constraint.of_a[row], constraint.of_a[row]) +
                                          inner(constraint.of_b[row], constraint.of_b[row]));
    }
    return response;
}

/// Sets the bound of friction or a motor, and guesses from the last impulse whether it is reached.
void start_within(Constraint& constraint, double bound, DVec3 impulse) {
    constraint.low = -bound;
    constraint.high = bound;
    constraint.impulse = impulse;
    if (length(impulse) >= 0.999 * bound) constraint.saturation = normalize(impulse, {1, 0, 0});
}

void start_one_sided(Constraint& constraint, double impulse, bool pressed) {
    constraint.high = kUnbounded;
    constraint.impulse.x = impulse;
    constraint.saturation.x = pressed ? 0 : -1;
}

void switch_off(Constraint& constraint) {
    constraint.low = constraint.high = constraint.sideways = 0;
    constraint.saturation = {-1, 0, 0};
}

/// Makes a damper for a spring of stiffness `stiffness / substep^2`, which is as implicit as it is stiff. Says whether
/// that is so much more than before that the last solve cannot be trusted.
bool set_damper(Constraint& damper, double stiffness) {
    const double response = response_of(damper);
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

    checked_ = 0;
    steps_left_ = kStepsPerSubstep * world.times.substeps;
    for (int substep = 1; substep <= world.times.substeps; ++substep) {
        if (!run_substep(group, substep == world.times.substeps)) return false;
    }
    if (!bounce(world.def.restitution_threshold)) return false;
    store();
    return true;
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

Constraint& StiffIsland::add(std::uint32_t row_a, std::uint32_t row_b, std::span<const Jacobian> rows,
                             double rigidity) {
    Source& source = sources_.emplace_back(Source{.row_a = row_a, .row_b = row_b, .rigidity = rigidity});
    std::ranges::copy(rows, source.rows.begin());
    const auto member_at = [&](std::uint32_t row) {
        return inertias_[row].dynamic ? member_of_row_[row] : static_cast<std::uint32_t>(members_.size());
    };
    Constraint& constraint = newton_.constraints.emplace_back();
    constraint.body_a = member_at(row_a);
    constraint.body_b = member_at(row_b);
    constraint.row_count = static_cast<int>(rows.size());
    return constraint;
}

/// Far more than the whole island's mass, so that one solve leaves little error; and more again for many bodies, since
/// a column buckles more easily the taller it is.
double StiffIsland::rigidity_between(const RigidBody* a, const RigidBody* b) const {
    const auto mass_of = [](const RigidBody* body) {
        return body != nullptr && body->is_dynamic() ? double{body->mass()} : kUnbounded;
    };
    const double margin = 100 + 30 * static_cast<double>(members_.size());
    return std::min(margin * total_mass_ / std::min(mass_of(a), mass_of(b)), kMaxRigidity);
}

void StiffIsland::add_patch(const WorldState& world, const Contact& contact, Patch& patch) {
    const RigidBody& a = world.bodies[contact.body_a];
    const RigidBody& b = world.bodies[contact.body_b];
    const auto add_rows = [&](std::span<const Jacobian> rows) -> Constraint& {
        return add(Solver::row_of(a), Solver::row_of(b), rows, rigidity_between(&a, &b));
    };
    patches_.push_back({&patch, sources_.size()});
    const DVec3 normal = to_double(patch.normal);
    double moment = 0;
    for (PatchPoint& point : std::span(patch.points.data(), patch.point_count)) {
        // A new stack is guessed to bear weight throughout. Finding that out would take a step for each storey.
        start_one_sided(add_rows(std::array{row_at(point.anchor_a, point.anchor_b, normal)}), point.impulse,
                        point.impulse > 0 || (patch.load == 0 && point.separation < patch.slop));
        point.start_separation = point.separation;
        point.approach_speed = static_cast<float>(-speed_of(sources_.back(), 1).x);
        moment += point.impulse * point.lever;
    }
    const DVec3 first = perpendicular(normal);
    const DVec3 second = cross(normal, first);
    const DVec3 friction = to_double(patch.friction_impulse);
    start_within(add_rows(std::array{row_at(patch.center_a, patch.center_b, first),
                                     row_at(patch.center_a, patch.center_b, second)}),
                 patch.friction * patch.load, {dot(friction, first), dot(friction, second), 0});
    start_within(add_rows(std::array{Jacobian{{}, normal, normal}}), patch.friction * moment,
                 {patch.twist_impulse, 0, 0});
}

void StiffIsland::add_joint(WorldState& world, std::uint32_t index, JointConstraints& joint) {
    Joint& kept = world.joints[index];
    const RigidBody* a = world.find_body(kept.body_a);
    const RigidBody* b = world.find_body(kept.body_b);
    const Edge edge = edge_between(a, b);
    joint.joint = &kept;
    joint.rows.attach(kept, a, b, edge.row_a, edge.row_b);
    joint.rows.run_pass(Pass::kPrepare, {motions_.data(), inertias_.data(), substep_});
    joint.slop = kSlop * std::min(edge.dynamic_a ? a->size() : kUnbounded, edge.dynamic_b ? b->size() : kUnbounded);
    joint.first = sources_.size();

    const std::array<Jacobian, 3> unset{};
    const auto add_rows = [&](std::size_t count, bool rigid) -> Constraint& {
        return add(edge.row_a, edge.row_b, std::span(unset).first(count), rigid ? rigidity_between(a, b) : 0);
    };
    const JointRows& rows = joint.rows.rows();
    for (int row = 0; row < rows.lock_count; ++row)
        start_within(add_rows(1, true), kUnbounded, {kept.lock_impulses[row], 0, 0});
    for (int row = 0; row < rows.bounded_count;) {
        const BoundedRow& bounded = rows.bounded[row];
        const int count = bounded.starts_triple ? 3 : 1;
        DVec3 impulse;
        for (int axis = 0; axis < count; ++axis) impulse[axis] = kept.bounded_impulses[row++];
        Constraint& constraint = add_rows(count, bounded.kind == RowKind::kLimit || bounded.kind == RowKind::kSpeed);
        if (bounded.kind == RowKind::kLimit) {
            start_one_sided(constraint, impulse.x, impulse.x > 0);
        } else {
            start_within(constraint, bounded.max_force * substep_, impulse);
        }
    }
    joint.end = sources_.size();
    if (std::holds_alternative<DistanceJoint>(kept.kind)) add_rows(2, false).high = kUnbounded;
    follow_joint(joint);
}

/// Takes the joint's rows as they were last prepared.
void StiffIsland::follow_joint(JointConstraints& joint) {
    const JointRows& rows = joint.rows.rows();
    std::size_t index = joint.first;
    for (int row = 0; row < rows.lock_count; ++row) sources_[index++].rows[0] = rows.locks[row].jacobian;
    for (int row = 0; row < rows.bounded_count; ++index) {
        for (int axis = 0; axis < newton_.constraints[index].row_count; ++axis)
            sources_[index].rows[axis] = rows.bounded[row++].jacobian;
    }
    if (!std::holds_alternative<DistanceJoint>(joint.joint->kind)) return;
    const JointSolver::Reach& reach = joint.rows.reach();
    const DVec3 line = normalize(reach.gap, {1, 0, 0});
    const DVec3 side = perpendicular(line);
    sources_[index].rows = {row_at(to_float(reach.anchor_a), to_float(reach.anchor_b), side),
                            row_at(to_float(reach.anchor_a), to_float(reach.anchor_b), cross(line, side))};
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
        const double response = response_of(constraint);
        constraint.penalty = response > 0 ? source.rigidity / response : 0;
    }
    newton_.forget_factors();
}

DVec3 StiffIsland::speed_of(const Source& source, int row_count) const {
    const BodyMotion& a = motions_[source.row_a];
    const BodyMotion& b = motions_[source.row_b];
    DVec3 speed;
    for (int row = 0; row < row_count; ++row) {
        speed[row] = source.rows[row].speed(to_double(b.linear) - to_double(a.linear), to_double(a.angular),
                                            to_double(b.angular));
    }
    return speed;
}

double StiffIsland::separation_of(const PatchRows& rows, int point) const {
    const Source& source = sources_[rows.first + point];
    const BodyMotion& a = motions_[source.row_a];
    const BodyMotion& b = motions_[source.row_b];
    return rows.patch->points[point].start_separation +
           source.rows[0].speed(to_double(b.shift) - to_double(a.shift), to_double(a.turn), to_double(b.turn));
}

void StiffIsland::aim_patch(const PatchRows& rows, bool last) {
    const double slop = rows.patch->slop / 2;
    for (int point = 0; point < rows.patch->point_count; ++point) {
        Constraint& constraint = newton_.constraints[rows.first + point];
        const double separation = separation_of(rows, point);

        // Points that bear load agree to be touching. If each followed its own rounding, they would take it in turns.
        if (separation > (constraint.impulse.x > 0 ? slop : 0)) constraint.free_speed.x += separation / substep_;
        if (separation < -slop * (last ? 1 : kUrgentError)) {
            sources_[rows.first + point].push =
                std::max<double>(kPushShare * separation / substep_, -rows.patch->max_push_speed);
        }
    }
}

void StiffIsland::aim_joint(const JointConstraints& joint, bool last) {
    const JointRows& rows = joint.rows.rows();
    const auto push_out = [&](Source& source, double error) {
        const double slop = source.rows[0].linear == DVec3{} ? kAngularSlop : joint.slop;
        if (std::abs(error) > slop * (last ? 1 : kUrgentError)) source.push = kPushShare * error / substep_;
    };
    std::size_t index = joint.first;
    for (const LockRow& row : std::span(rows.locks.data(), rows.lock_count)) {
        newton_.constraints[index].free_speed.x += row.curvature * joint.rows.chord_time();
        push_out(sources_[index++], row.error);
    }
    for (int row = 0; row < rows.bounded_count; row += newton_.constraints[index++].row_count) {
        aim_bounded(joint, row, index);
        if (rows.bounded[row].kind == RowKind::kLimit)
            push_out(sources_[index], std::min(rows.bounded[row].error, 0.0));
    }
}

/// `row` is the first of those that make the constraint `index`.
void StiffIsland::aim_bounded(const JointConstraints& joint, int row, std::size_t index) {
    Constraint& constraint = newton_.constraints[index];
    if (sources_[index].rigidity == 0) constraint.penalty = 0;
    for (int axis = 0; axis < constraint.row_count; ++axis) {
        const BoundedRow& bounded = joint.rows.rows().bounded[row + axis];
        if (bounded.kind == RowKind::kLimit) {
            constraint.free_speed.x +=
                bounded.curvature * joint.rows.chord_time() + std::max(bounded.error, 0.0) / substep_;
        } else if (bounded.kind == RowKind::kSpeed) {
            constraint.free_speed[axis] -= bounded.speed;
        } else {
            // The rows of a triple share one penalty, so all are damped as the heaviest is.
            const JointSolver::Spring spring = joint.rows.spring(row + axis, substep_);
            constraint.start[axis] = spring.impulse;
            constraint.penalty = std::max(constraint.penalty, spring.resistance);
        }
    }
}

/// Says whether some friction that is at its bound has got a markedly different one.
bool StiffIsland::limit_friction() {
    bool changed = false;
    const auto limit = [&](Constraint& friction, double bound) {
        const bool saturated = friction.saturation != DVec3{};
        const double error = saturated ? std::abs(bound - friction.high) : length(friction.impulse) - bound;
        changed |= error > 0.02 * bound && error * error * response_of(friction) > 100 * tolerance_;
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
    double energy = 0;
    for (const Vector6& change : changes_) energy += inner(change, change);
    checked_ += std::sqrt(energy);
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
    for (const std::uint32_t body : group.bodies) integrate_position(motions_[body + 1], inertias_[body + 1], h);
    for (std::size_t index = 0; index < pushes_.size(); ++index) {
        const Member& member = members_[index];
        displace(motions_[member.row], inertias_[member.row],
                 to_float(multiply(member.linear_root, linear_part(pushes_[index]))),
                 to_float(member.angular_root * angular_part(pushes_[index])));
    }
    return true;
}

/// One more solve, in which the points that came in fast must part at their share of that speed.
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
        if (sources_[index].rigidity == 0 || constraint.high < kUnbounded || is_slack) switch_off(constraint);
    }
    for (const PatchRows& rows : patches_) {
        for (int index = 0; index < rows.patch->point_count; ++index) {
            const PatchPoint& point = rows.patch->points[index];
            Constraint& constraint = newton_.constraints[rows.first + index];
            const double separation = separation_of(rows, index);
            const double fallen = point.start_separation - separation;
            const double square = point.approach_speed * point.approach_speed + 2 * rows.patch->pull * fallen;
            const double speed = speed_of(sources_[rows.first + index], 1).x;
            start_one_sided(constraint, 0, separation < rows.patch->slop);
            constraint.free_speed.x = is_struck(rows, index)
                                          ? speed - rows.patch->restitution * std::sqrt(std::max(square, 0.0))
                                          : std::max(speed + std::max(separation, 0.0) / substep_, 0.0);
        }
    }
    newton_.forget_factors();
    if (!newton_.solve(tolerance_, steps_left_)) return false;

    // A body between two others cannot part from both. No bounce is more than its share of the blow (Poisson).
    double energy = 0;
    for (const Vector6& change : newton_.changes()) energy += inner(change, change);
    const double share = energy > 0 ? std::min(1.0, restitution * checked_ / std::sqrt(energy)) : 0;
    std::ranges::fill(changes_, Vector6{});
    for (std::size_t index = 0; index < members_.size(); ++index)
        add_scaled(changes_[index], newton_.changes()[index], share);
    apply(changes_);
    for (std::size_t index = 0; index < sources_.size(); ++index)
        sources_[index].total_impulse += newton_.constraints[index].impulse * share;
    newton_.constraints.swap(saved_);
    return true;
}

void StiffIsland::store() {
    for (const PatchRows& rows : patches_) {
        Patch& patch = *rows.patch;
        patch.load = 0;
        for (int index = 0; index < patch.point_count; ++index) {
            PatchPoint& point = patch.points[index];
            point.separation = static_cast<float>(separation_of(rows, index));
            point.impulse = static_cast<float>(newton_.constraints[rows.first + index].impulse.x);
            point.total_impulse = static_cast<float>(sources_[rows.first + index].total_impulse.x);
            patch.load += point.impulse;
        }
        const std::size_t slide = rows.first + patch.point_count;
        const auto along_tangents = [&](DVec3 impulse) {
            return to_float(sources_[slide].rows[0].linear * impulse.x + sources_[slide].rows[1].linear * impulse.y);
        };
        const bool pressed = patch.load > 0;
        patch.friction_impulse = pressed ? along_tangents(newton_.constraints[slide].impulse) : Vec3{};
        patch.twist_impulse = pressed ? static_cast<float>(newton_.constraints[slide + 1].impulse.x) : 0;
        patch.total_friction_impulse = along_tangents(sources_[slide].total_impulse);
    }
    for (const JointConstraints& joint : joints_) {
        std::size_t index = joint.first;
        for (int row = 0; row < joint.rows.rows().lock_count; ++row)
            joint.joint->lock_impulses[row] = newton_.constraints[index++].impulse.x;
        for (int row = 0; index < joint.end; ++index) {
            const Constraint& constraint = newton_.constraints[index];
            for (int axis = 0; axis < constraint.row_count; ++axis)
                joint.joint->bounded_impulses[row++] = constraint.impulse[axis];
        }
    }
}

}  // namespace physcore::dynamics
