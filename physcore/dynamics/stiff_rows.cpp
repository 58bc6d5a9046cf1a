// The part of `StiffIsland` that turns contacts and joints into constraints, and their impulses back.

#include "physcore/dynamics/stiff_island.h"
#include "physcore/dynamics/tolerances.h"
#include "physcore/dynamics/world_state.h"

#include <algorithm>

namespace physcore::dynamics {
namespace {

/// The share of an error of position that one push mends.
constexpr double kPushShare = 0.8;

/// Errors are mended once a tick, unless they are this many times what is left alone.
constexpr double kUrgentError = 50;

/// An error of angle that is left alone. Radians.
constexpr double kAngularSlop = 2e-4;

Jacobian row_at(Vec3 anchor_a, Vec3 anchor_b, DVec3 direction) {
    return {direction, cross(to_double(anchor_a), direction), cross(to_double(anchor_b), direction)};
}

}  // namespace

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
        add_rows(std::array{row_at(point.anchor_a, point.anchor_b, normal)})
            .start_one_sided(point.impulse, point.impulse > 0 || (patch.load == 0 && point.separation < patch.slop));
        point.start_separation = point.separation;
        point.approach_speed = static_cast<float>(-speed_of(sources_.back(), 1).x);
        moment += point.impulse * point.lever;
    }
    const DVec3 first = perpendicular(normal);
    const DVec3 second = cross(normal, first);
    const DVec3 friction = to_double(patch.friction_impulse);
    add_rows(std::array{row_at(patch.center_a, patch.center_b, first), row_at(patch.center_a, patch.center_b, second)})
        .start_within(patch.friction * patch.load, {dot(friction, first), dot(friction, second), 0});
    add_rows(std::array{Jacobian{{}, normal, normal}})
        .start_within(patch.friction * moment, {patch.twist_impulse, 0, 0});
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
        add_rows(1, true).start_within(kUnbounded, {kept.lock_impulses[row], 0, 0});
    for (int row = 0; row < rows.bounded_count;) {
        const BoundedRow& bounded = rows.bounded[row];
        const int count = bounded.starts_triple ? 3 : 1;
        DVec3 impulse;
        for (int axis = 0; axis < count; ++axis) impulse[axis] = kept.bounded_impulses[row++];
        Constraint& constraint = add_rows(count, bounded.kind == RowKind::kLimit || bounded.kind == RowKind::kSpeed);
        if (bounded.kind == RowKind::kLimit) {
            constraint.start_one_sided(impulse.x, impulse.x > 0);
        } else {
            constraint.start_within(bounded.max_force * substep_, impulse);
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
