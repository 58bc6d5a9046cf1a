#include "physcore/character/movement.h"

#include "physcore/character/recovery.h"
#include "physcore/character/stride.h"
#include "physcore/dynamics/world_state.h"

#include <algorithm>

namespace physcore::character {
namespace {

/// m/s. Ground that moved faster than this was teleported, and leaves its rider behind.
constexpr double kFastestGround = 200;
constexpr double kFastestFall = 100;

void store(const dynamics::WorldState& world, const Landing& stance, CharacterState& state) {
    state.foot = stance.foot;
    state.footing = stance.footing;
    const bool touches = stance.footing != Footing::kAir;
    state.ground = touches ? to_contact(stance.touch) : CharacterContact{};
    state.ground_pose = touches ? world.bodies[stance.touch.body.index].pose : DTransform{};
}

/// Moves the character as its ground has moved since the last time. Gives the turn about +Y.
float ride(Surroundings& around, const dynamics::WorldState& world, CharacterState& state, double seconds) {
    state.ground_velocity = {};
    if (!world.bodies.contains(state.ground.body)) return 0;
    const DTransform& pose = world.bodies[state.ground.body.index].pose;
    if (pose == state.ground_pose) return 0;
    // The centre of the lower cap keeps its distance from ground that tilts.
    const DVec3 base = state.foot + kUp * around.build.radius;
    const DVec3 shift = pose * unrotate(state.ground_pose.rotation, base - state.ground_pose.position) - base;
    if (!(length(shift) <= kFastestGround * seconds)) return 0;
    state.ground_velocity = to_float(shift / seconds);

    around.carrier = state.ground.body;
    if (shift.y > 0) ascend(around, state.foot, shift.y);
    state.foot = glide(around, state.foot, level_part(shift), kUp).foot;
    if (shift.y < 0) state.foot = descend(around, state.foot, -shift.y).foot;
    around.carrier = {};

    const DVec3 ahead = rotate(pose.rotation * conjugate(state.ground_pose.rotation), DVec3{0, 0, 1});
    return static_cast<float>(trig::atan2(ahead.x, ahead.z));
}

/// One stride off the ground. The fall is the exact parabola, so a jump is as high at any tick rate.
void fly(Surroundings& around, Landing& stance, DVec3 wanted, double gravity, double seconds, double& rising,
         BlockerChoice& blockers) {
    if (stance.footing == Footing::kSteep) gravity *= 1 - stance.touch.normal.y * stance.touch.normal.y;
    const double rise = (rising - gravity * seconds / 2) * seconds;
    rising = std::max(rising - gravity * seconds, -kFastestFall);
    if (rise > 0) {
        if (const std::optional<Touch> ceiling = ascend(around, stance.foot, rise)) {
            blockers.offer(*ceiling, kUp);
            rising = std::min(rising, 0.0);
        }
    }
    const Glide along = glide(around, stance.foot, wanted, kUp);
    blockers.offer(along, wanted);
    stance = rise < 0 ? descend(around, along.foot, -rise) : Landing{along.foot};
}

}  // namespace

CharacterMove advance(Surroundings& around, const dynamics::WorldState& world, CharacterState& state,
                      const CharacterInput& input, double seconds, bool is_free) {
    around.enter(world);
    CharacterMove move;
    const bool was_grounded = state.footing == Footing::kGround;
    const DVec3 before = state.foot;
    if (was_grounded) move.turn = ride(around, world, state, seconds);
    const std::optional<DVec3> start = is_free ? state.foot : find_free_place(around, state.foot);
    if (!start) {
        state.foot = before;
        state.velocity = {};
        return {.stuck = true};
    }
    move.recovered = *start != state.foot;

    const double gravity = std::max(0.0f, -world.def.gravity.y);
    Landing stance{*start,
                   state.footing,
                   {.normal = normalize(to_double(state.ground.normal), kUp),
                    .body = state.ground.body,
                    .part = state.ground.part}};
    double rising = was_grounded ? state.ground_velocity.y : state.velocity.y;
    if (was_grounded && input.jump && around.def.jump > 0 && gravity > 0) {
        rising = std::max(rising, 0.0) + std::sqrt(2 * gravity * around.def.jump);
        stance.footing = Footing::kAir;
    }

    // In the air it keeps the speed of the ground that it left. Riding has already covered this move.
    const DVec3 drift = was_grounded ? DVec3{} : level_part(to_double(state.ground_velocity)) * seconds;
    const DVec3 wanted = level_part(to_double(input.velocity)) * seconds + drift;
    const int strides = 1 + static_cast<int>(length(wanted) / (kLongestStride * around.build.radius));
    const DVec3 each = wanted * (1.0 / strides);
    BlockerChoice blockers;
    for (int k = 0; k < strides; ++k) {
        if (stance.footing == Footing::kGround) {
            const std::pair last(stance.foot, stance.touch.normal);
            move.stepped |= stride(around, stance, each, blockers);
            // A stride that changes nothing would only be repeated.
            if (stance.footing == Footing::kGround && std::pair(stance.foot, stance.touch.normal) == last) break;
        } else {
            fly(around, stance, each, gravity, seconds / strides, rising, blockers);
            if (stance.footing == Footing::kGround) rising = 0;
        }
    }

    store(world, stance, state);
    state.velocity = to_float((stance.foot - *start - drift) * (1 / seconds));
    if (stance.footing != Footing::kGround) state.velocity.y = static_cast<float>(rising);
    if (blockers.best()) move.blocker = to_contact(*blockers.best());
    return move;
}

std::optional<CharacterState> settle(Surroundings& around, const dynamics::WorldState& world, DVec3 foot) {
    around.enter(world);
    const std::optional<DVec3> place = find_free_place(around, foot);
    if (!place) return {};
    CharacterState state;
    store(world, stick_to_ground(around, *place, around.build.step, 0), state);
    return state;
}

}  // namespace physcore::character
