#include "physcore/cloth/cloth.h"

#include "physcore/cloth/limits.h"
#include "physcore/cloth/solver.h"

#include <algorithm>

namespace physcore {
namespace {

Result<> check_places(const char* name, std::span<const Vec3> places, std::size_t count) {
    if (places.size() != count) {
        return fail(std::string("the cloth has ") + std::to_string(count) + " particles, but was given " +
                    std::to_string(places.size()) + " " + name);
    }
    if (std::ranges::all_of(places, cloth::is_place)) return {};
    return fail(std::string("a cloth's ") + name + " must be finite, and within 1,000 km of its origin");
}

}  // namespace

Cloth::Cloth(std::unique_ptr<cloth::ClothState> state) : state_(std::move(state)) {}
Cloth::Cloth(Cloth&&) noexcept = default;
Cloth& Cloth::operator=(Cloth&&) noexcept = default;
Cloth::~Cloth() = default;

Result<Cloth> Cloth::create(const ClothModel& model, const ClothDef& def) {
    if (Result<> sound = check_cloth_model(model); !sound) return fail(sound.error());

    if (!cloth::is_within(def.air_density, 0, 1e4f)) return fail("the air's density must be from 0 to 10,000 kg/m3");
    auto state = std::make_unique<cloth::ClothState>();
    state->def = def;
    state->use_avx2 = uses_avx2(def.simd);
    state->model = model;
    cloth::build_state(*state);
    Cloth made(std::move(state));
    return made.set_gravity(def.gravity).map([&] { return std::move(made); });
}

Result<> Cloth::set_targets(std::span<const Vec3> targets) {
    if (Result<> sound = check_places("targets", targets, state_->positions.size()); !sound) return sound;
    state_->next_targets.assign(targets.begin(), targets.end());
    return {};
}

Result<> Cloth::set_colliders(std::span<const ClothCollider> colliders) {
    if (const auto bad = std::ranges::find_if_not(colliders, cloth::is_sound); bad != colliders.end()) {
        return fail("cloth collider " + std::to_string(bad - colliders.begin()) +
                    " must have sizes from 0 to 1,000 km, a position within that, a unit rotation and a friction "
                    "from 0 to 10");
    }
    state_->colliders.assign(colliders.begin(), colliders.end());
    if (state_->last_poses.size() != colliders.size()) {
        state_->last_poses.clear();
        for (const ClothCollider& collider : colliders) state_->last_poses.push_back(collider.pose);
    }
    return {};
}

Result<> Cloth::set_gravity(Vec3 gravity) {
    if (!cloth::is_within(gravity, 1e4f)) return fail("a cloth's gravity must be at most 10,000 m/s2");
    state_->def.gravity = gravity;
    return {};
}

Result<> Cloth::set_wind(Vec3 velocity) {
    if (!cloth::is_within(velocity, cloth::kTopSpeed)) return fail("the wind must be at most 500 m/s");
    state_->wind = velocity;
    return {};
}

Result<> Cloth::add_force(std::uint32_t particle, Vec3 force) {
    if (particle >= state_->positions.size()) return fail("the cloth has no particle " + std::to_string(particle));
    if (!cloth::is_within(force / state_->model.particles[particle].mass, 1e7f))
        return fail("a force on cloth must be finite, and give its particle at most 1e7 m/s2");
    state_->forces.resize(state_->positions.size());
    state_->forces[particle] += force;
    return {};
}

Result<> Cloth::reset(std::span<const Vec3> positions) {
    if (Result<> sound = check_places("positions", positions, state_->positions.size()); !sound) return sound;
    // They may be this cloth's own.
    state_->next_targets = std::vector(positions.begin(), positions.end());
    state_->positions = state_->last_targets = state_->next_targets;
    std::ranges::fill(state_->velocities, Vec3{});
    for (cloth::Mover& mover : state_->movers) mover.offset = {};
    for (cloth::ParticleBlock& block : state_->blocks) block.slippery = {};
    for (std::vector<cloth::SpringBatch>* batches : {&state_->threads, &state_->soft_springs}) {
        for (cloth::SpringBatch& batch : *batches) {
            batch.lead = {};
            batch.yielded = {};
        }
    }
    state_->self.forget_pairs();
    state_->layers.reset();
    state_->taut.clear();
    for (cloth::HingeBatch& batch : state_->hinges) batch.lead = batch.yielded = {};
    state_->colliders.clear();
    state_->last_poses.clear();
    state_->forces.clear();
    return {};
}

Result<> Cloth::shift(Vec3 offset) {
    if (!cloth::is_place(state_->positions[0] + offset))
        return fail("a shift must be finite, and leave the cloth within 1,000 km of its origin");
    for (std::vector<Vec3>* places : {&state_->positions, &state_->last_targets, &state_->next_targets}) {
        for (Vec3& place : *places) place += offset;
    }
    state_->self.forget_pairs();
    for (ClothCollider& collider : state_->colliders) collider.pose.position += offset;
    for (Transform& pose : state_->last_poses) pose.position += offset;
    return {};
}

Result<> Cloth::step(float seconds) {
    if (!cloth::is_within(seconds, 1e-6f, 1)) return fail("a cloth's step must take from a microsecond to a second");
    cloth::step_cloth(*state_, seconds);
    return {};
}

std::span<const Vec3> Cloth::positions() const { return state_->positions; }
std::span<const Vec3> Cloth::velocities() const { return state_->velocities; }

}  // namespace physcore
