#include "physcore/world.h"

#include "physcore/dynamics/checks.h"
#include "physcore/dynamics/islands.h"
#include "physcore/dynamics/step.h"
#include "physcore/dynamics/tolerances.h"
#include "physcore/dynamics/world_state.h"

#include <bit>

namespace physcore {

using namespace dynamics;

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
    return check_idle(*state_).map([&] { dynamics::step(*state_); });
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
