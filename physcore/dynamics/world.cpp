#include "physcore/world.h"

#include "physcore/dynamics/checks.h"
#include "physcore/dynamics/fast_bodies.h"
#include "physcore/dynamics/islands.h"
#include "physcore/dynamics/narrow_phase.h"
#include "physcore/dynamics/pairs.h"
#include "physcore/dynamics/tolerances.h"
#include "physcore/dynamics/world_state.h"

#include <bit>

namespace physcore {

using namespace dynamics;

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
        if (!active.has_news) continue;
        Contact& contact = world.contacts[active.contact];
        if (contact.reported) world.events.record(world, contact);
        if (contact.parted) remove_contact(world, active.contact);
    }
}

void break_joints(WorldState& world) {
    const auto id_of = [&](std::uint32_t body) { return body != kNone ? world.bodies.id(body) : BodyId{}; };
    for (const std::uint32_t index : world.solver.connections().joints) {
        const Joint& joint = world.joints[index];
        const auto impulse = static_cast<float>(length(joint.total_impulse));
        const auto angular_impulse = static_cast<float>(length(joint.total_angular_impulse));
        if (impulse <= joint.break_impulse && angular_impulse <= joint.break_angular_impulse) continue;
        world.events.record(
            {world.joints.id(index), id_of(joint.body_a), id_of(joint.body_b), impulse, angular_impulse});
        remove_joint(world, index);
    }
}

void run_tick(WorldState& world) {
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

}  // namespace

World::World(std::unique_ptr<WorldState> state) : state_(std::move(state)) {}
World::World(World&&) noexcept = default;
World& World::operator=(World&&) noexcept = default;
World::~World() = default;

Result<World> World::create(const WorldDef& def) {
    if (const Result<> valid = check_world_def(def); !valid) return fail(valid.error());
    auto state = std::make_unique<WorldState>();
    state->def = def;
    state->times = {1 / def.hertz, 1 / (def.hertz * static_cast<float>(def.substeps)), def.substeps};
    state->use_avx2 = uses_avx2(def.simd);
    state->broad_phase = make_broad_phase(def.broad_phase);
    return World(std::move(state));
}

Result<> World::step() {
    return check_idle(*state_).map([&] { run_tick(*state_); });
}

Events World::events() const { return state_->events.events(); }

Result<> World::set_gravity(Vec3 gravity) {
    return all_of({check_idle(*state_), check_length("gravity", gravity, kMaxGravity)}).map([&] {
        if (gravity == state_->def.gravity) return;
        state_->def.gravity = gravity;
        for (std::uint32_t body = 0; body < state_->bodies.capacity(); ++body) wake_island(*state_, body);
    });
}

const WorldDef& World::definition() const { return state_->def; }

std::uint64_t World::state_hash() const {
    std::uint64_t hash = 0;
    const auto add = [&](double value) {
        hash = (hash ^ std::bit_cast<std::uint64_t>(value)) * 0x9e3779b97f4a7c15U;
        hash ^= hash >> 29;
    };
    for (std::uint32_t index = 0; index < state_->bodies.capacity(); ++index) {
        if (!state_->bodies.is_live(index)) continue;
        const RigidBody& body = state_->bodies[index];
        add(index);
        add(body.pose.rotation.w);
        for (const DVec3 v : {body.pose.position, body.pose.rotation.xyz(), to_double(body.linear_velocity),
                              to_double(body.angular_velocity)}) {
            for (int axis = 0; axis < 3; ++axis) add(v[axis]);
        }
    }
    return hash;
}

}  // namespace physcore
