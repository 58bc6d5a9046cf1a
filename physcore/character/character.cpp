#include "physcore/character/character.h"

#include "physcore/character/surroundings.h"
#include "physcore/dynamics/checks.h"

#include <algorithm>

namespace physcore {
namespace {

/// A light thing underfoot bears no more than this many times its own weight, or it would be shot through the floor.
constexpr float kMostLoad = 10;

DTransform follower_pose(const CharacterDef& def, DVec3 foot) { return {foot + DVec3{0, def.height / 2.0, 0}}; }

/// Brings the touched point of a dynamic body up to the character's own speed against friction, as far as its
/// strength goes.
Result<> push(World& world, const CharacterContact& contact, Vec3 velocity, float strength) {
    const dynamics::RigidBody& body = world.data().bodies[contact.body.index];
    if (!body.is_dynamic()) return {};
    const Vec3 away = normalize(Vec3{-contact.normal.x, 0, -contact.normal.z});
    const Vec3 arm = to_float(contact.position - body.center);
    const float lag = dot(velocity - body.linear_velocity - cross(body.angular_velocity, arm), away);
    const Vec3 lever = cross(arm, away);
    const float mobility = dot(away, multiply(body.inverse_mass, away)) + dot(lever, body.inverse_inertia() * lever);
    if (lag <= 0 || mobility <= 0) return {};
    const float drag = body.def.material.friction * length(world.definition().gravity) / mobility;
    const float force = std::min(strength, lag / (mobility * world.tick_seconds()) + drag);
    return world.apply_force(contact.body, away * force, contact.position);
}

Result<> weigh_on(World& world, const CharacterContact& ground, float mass) {
    const dynamics::RigidBody& body = world.data().bodies[ground.body.index];
    if (!body.is_dynamic() || !body.def.mass || mass == 0) return {};
    const float borne = std::min(mass, kMostLoad * body.def.mass->mass);
    return world.apply_force(ground.body, {0, world.data().def.gravity.y * borne, 0}, ground.position);
}

}  // namespace

Character::Character(CharacterController controller, const CharacterState& state, BodyId body)
    : controller_(std::move(controller)), state_(state), body_(body) {
    controller_.surroundings_->self = body;
}

Result<Character> Character::create(World& world, const CharacterDef& def, DVec3 foot) {
    Result<CharacterController> controller = CharacterController::create(def);
    if (!controller) return fail(controller.error());
    const Result<CharacterState> state = controller->place(world, foot);
    if (!state) return fail(state.error());
    const auto radius = static_cast<float>(def.radius * (1 - character::Build::kFollowerMargin));
    return make_shape(Capsule{radius, def.height / 2 - def.radius})
        .and_then([&](const Shape& shape) {
            return world.add_body({.shape = shape,
                                   .motion = Motion::kKinematic,
                                   .pose = follower_pose(def, state->foot),
                                   .filter = def.filter.word.value_or(0)});
        })
        .map([&](BodyId body) { return Character(std::move(*controller), *state, body); });
}

Result<CharacterMove> Character::update(World& world, const CharacterInput& input) {
    if (const Result<> valid = dynamics::check_changeable(world.data(), body_); !valid) return fail(valid.error());
    const CharacterDef& def = controller_.definition();
    const DVec3 before = state_.foot;
    Result<CharacterMove> move = controller_.move(world, state_, input, world.tick_seconds());
    if (!move) return move;

    Result<> done;
    // A long way out of something is no movement, and must not fling what lies along it.
    if (move->recovered && distance(before, state_.foot) > 2 * def.radius)
        done = world.set_pose(body_, follower_pose(def, state_.foot));
    if (done) done = world.move_kinematic(body_, follower_pose(def, state_.foot));
    if (done && move->blocker) done = push(world, *move->blocker, input.velocity, def.strength);
    if (done && state_.footing == Footing::kGround && !move->stuck) done = weigh_on(world, state_.ground, def.mass);
    return done ? move : fail(done.error());
}

Result<> Character::teleport(World& world, DVec3 foot) {
    if (Result<> valid = dynamics::check_changeable(world.data(), body_); !valid) return valid;
    return controller_.place(world, foot).and_then([&](const CharacterState& state) {
        return world.set_pose(body_, follower_pose(controller_.definition(), state.foot)).and_then([&] {
            state_ = state;
            return world.set_velocity(body_, {});
        });
    });
}

}  // namespace physcore
