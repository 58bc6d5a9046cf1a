#include "physcore/dynamics/step.h"

#include "physcore/dynamics/fast_bodies.h"
#include "physcore/dynamics/islands.h"
#include "physcore/dynamics/narrow_phase.h"
#include "physcore/dynamics/pairs.h"

namespace physcore::dynamics {
namespace {

void wake_what_kinematics_drag(WorldState& world) {
    // Waking lengthens the list, with dynamic bodies only.
    for (std::size_t index = 0, count = world.awake.size(); index < count; ++index) {
        const std::uint32_t body = world.awake[index];
        if (world.bodies[body].is_dynamic()) continue;
        for (const std::uint32_t joint : world.bodies[body].joints) {
            wake_island(world, world.joints[joint].other_body(body));
        }
    }
}

void report_and_prune_contacts(WorldState& world) {
    for (const ActiveContact& active : world.active_contacts) {
        Contact& contact = world.contacts[active.contact];
        if (contact.reported) world.events.record(world, contact);
        if (contact.parted) remove_contact(world, active.contact);
    }
}

void break_joints(WorldState& world) {
    const auto id_of = [&](std::uint32_t body) { return body != kNone ? world.bodies.id(body) : BodyId{}; };
    for (const std::uint32_t index : world.solver.joints()) {
        const Joint& joint = world.joints[index];
        const auto impulse = static_cast<float>(length(joint.total_impulse));
        const auto angular_impulse = static_cast<float>(length(joint.total_angular_impulse));
        if (impulse <= joint.break_impulse && angular_impulse <= joint.break_angular_impulse) continue;
        world.events.record(
            {world.joints.id(index), id_of(joint.body_a), id_of(joint.body_b), impulse, angular_impulse});
        remove_joint(world, index);
    }
}

}  // namespace

void step(WorldState& world) {
    const CallScope scope(world);
    ++world.tick;
    wake_what_kinematics_drag(world);
    update_pairs(world);
    update_contacts(world);
    world.solver.solve(world);
    stop_fast_bodies(world);
    for (const std::uint32_t index : world.awake) {
        RigidBody& body = world.bodies[index];
        body.moved_tick = world.tick;

        // Queries before the next tick must find it.
        if (!body.fat_box.contains(body.box)) fit_box(world, index, body.box);
    }
    report_and_prune_contacts(world);
    break_joints(world);
    update_sleep(world);
    world.events.publish();
}

}  // namespace physcore::dynamics
