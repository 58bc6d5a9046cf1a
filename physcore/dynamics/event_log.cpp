#include "physcore/dynamics/event_log.h"

#include "physcore/dynamics/world_state.h"

#include <utility>

namespace physcore::dynamics {
namespace {

bool is_mesh_part(const Shape& shape, std::uint32_t sub_shape) {
    return (shape.children().empty() ? shape : shape.children()[sub_shape].shape).has_mesh();
}

}  // namespace

void EventLog::add(const WorldState& world, const Contact& contact, Phase phase, std::size_t point_count) {
    const BodyId a = world.bodies.id(contact.body_a);
    const BodyId b = world.bodies.id(contact.body_b);
    if (contact.trigger) {
        next_.triggers.push_back({phase, b, a});
        return;
    }
    next_.contacts.push_back({phase, a, b, {}});
    next_.point_counts.push_back(point_count);
}

void EventLog::add_points(const WorldState& world, const Contact& contact) {
    const RigidBody& b = world.bodies[contact.body_b];
    const DVec3 center = b.moved_tick == world.tick ? b.previous_pose * to_double(b.local_center) : b.center;
    for (const Patch& patch : contact.patches) {
        const std::span points(patch.points.data(), patch.point_count);
        const std::uint32_t triangle = is_mesh_part(b.def.shape, patch.sub_shape_b) ? patch.triangle : kNoTriangle;
        float load = 0;
        for (const PatchPoint& point : points) load += point.total_impulse;
        for (const PatchPoint& point : points) {
            if (point.total_impulse == 0 && point.separation > patch.slop) continue;
            next_.points.push_back({
                .position = center + to_double(point.anchor_b),
                .normal = patch.normal,
                .separation = point.start_separation,
                .approach_speed = point.approach_speed,
                .normal_impulse = point.total_impulse,
                .friction_impulse = load > 0 ? patch.total_friction_impulse * (point.total_impulse / load) : Vec3{},
                .part_a = {patch.sub_shape_a, kNoTriangle},
                .part_b = {patch.sub_shape_b, triangle},
                .capped = contact.capped && patch.reached_cap(),
            });
        }
    }
}

void EventLog::record(const WorldState& world, Contact& contact) {
    if (contact.trigger) {
        if (contact.overlapping != contact.touching)
            add(world, contact, contact.touching ? Phase::kEnd : Phase::kBegin, 0);
        contact.touching = contact.overlapping;
        return;
    }
    if (!contact.patches.empty() && !world.bodies[contact.body_a].is_awake()) return;

    const std::size_t before = next_.points.size();
    add_points(world, contact);
    const std::size_t count = next_.points.size() - before;
    if (count > 0) {
        add(world, contact, contact.touching ? Phase::kPersist : Phase::kBegin, count);
    } else {
        record_end(world, contact);
    }
    contact.touching = count > 0;
}

void EventLog::record_end(const WorldState& world, const Contact& contact) {
    if (contact.touching) add(world, contact, Phase::kEnd, 0);
}

void EventLog::publish() {
    std::swap(last_, next_);
    const ContactEventPoint* points = last_.points.data();
    for (std::size_t index = 0; index < last_.contacts.size(); ++index) {
        last_.contacts[index].points = {points, last_.point_counts[index]};
        points += last_.point_counts[index];
    }
    next_.contacts.clear();
    next_.triggers.clear();
    next_.broken_joints.clear();
    next_.points.clear();
    next_.point_counts.clear();
}

}  // namespace physcore::dynamics
