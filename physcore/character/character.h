#pragma once

#include "physcore/world.h"

#include <memory>
#include <optional>

namespace physcore {

/// An upright capsule, and what it can climb. Up is +Y.
struct CharacterDef {
    /// Metres. The height is from foot to crown, and at least twice the radius.
    float radius = 0.3f;
    float height = 1.8f;

    /// The highest ledge that it walks onto, and the deepest that it steps off without falling. Metres.
    float step = 0.35f;

    /// The steepest ground that it stands on. Radians, from 0 to 1.5.
    float slope = 0.78539816f;

    /// How far a jump lifts it under the world's gravity. Metres; 0 turns jumping off.
    float jump = 1;

    /// Which bodies it meets.
    QueryFilter filter;

    /// For a `Character`: the weight that it puts on dynamic ground, in kg, and the hardest it pushes, in N.
    float mass = 70;
    float strength = 500;
};

enum class Footing : std::uint8_t {
    kAir,
    /// It stands, and can walk and jump.
    kGround,
    /// It slides down something too steep to stand on.
    kSteep,
};

/// Where a character touches a body.
struct CharacterContact {
    BodyId body;
    ShapePart part;

    /// On the body, in the world.
    DVec3 position;

    /// Out of the body, toward the capsule's axis. At an edge it differs from the surface's own normal.
    Vec3 normal;
    Vec3 surface_normal;
};

/// All that a character carries from one move to the next. Copy it to save or branch a walk.
struct CharacterState {
    /// The lowest point of the capsule.
    DVec3 foot;

    /// Over the last move, leaving out what the ground carried it. In the air, `y` is its present vertical speed. m/s.
    Vec3 velocity;

    Footing footing = Footing::kAir;

    /// What it stands on or slides down, and where that body was. Unset in the air.
    CharacterContact ground;
    DTransform ground_pose;

    /// Of the ground under it, or the ground that it last left. m/s.
    Vec3 ground_velocity;
};

struct CharacterInput {
    /// Wanted, on the ground and in the air alike. `y` is not used. m/s.
    Vec3 velocity;

    /// Heeded only on the ground.
    bool jump = false;
};

/// What happened in one move.
struct CharacterMove {
    /// Of the walls, ceilings and steep slopes in its way, the one that it met most squarely.
    std::optional<CharacterContact> blocker;

    /// It was lifted onto a step.
    bool stepped = false;

    /// It began inside something, and was moved out.
    bool recovered = false;

    /// It is inside something, with no free place near, and did not move.
    bool stuck = false;

    /// How far the ground turned it about +Y, for turning the model and the camera too. Radians.
    float turn = 0;
};

namespace character {
class Surroundings;
}

/// Moves characters of one size through a world, which it only reads. It remembers the triangles near its last move,
/// which saves time and never changes a result, so each thread needs its own.
class CharacterController {
public:
    [[nodiscard]] static Result<CharacterController> create(const CharacterDef& def = {});

    CharacterController(CharacterController&&) noexcept;
    CharacterController& operator=(CharacterController&&) noexcept;
    ~CharacterController();

    [[nodiscard]] const CharacterDef& definition() const;

    /// A character at rest at `foot`: moved out of anything that it is in, and down to ground that is within a step.
    /// Fails when there is no free place near.
    [[nodiscard]] Result<CharacterState> place(const World& world, DVec3 foot);

    /// What a capsule at `foot` would be deepest in, if anything.
    [[nodiscard]] Result<std::optional<CharacterContact>> overlap(const World& world, DVec3 foot);

    /// Advances `state` by `seconds`, which is at most 1. How the time is divided does not change what it can climb.
    Result<CharacterMove> move(const World& world, CharacterState& state, const CharacterInput& input, float seconds);

private:
    friend class Character;
    explicit CharacterController(std::unique_ptr<character::Surroundings> surroundings);

    std::unique_ptr<character::Surroundings> surroundings_;
};

/// A character that other things can feel. A slightly smaller kinematic capsule follows it, which blocks and pushes
/// dynamic bodies and other characters, and sets off triggers.
class Character {
public:
    /// Adds that body to the world. It stays until you remove it.
    [[nodiscard]] static Result<Character> create(World& world, const CharacterDef& def, DVec3 foot);

    /// Moves by one of the world's ticks. Call it once after each `World::step`.
    Result<CharacterMove> update(World& world, const CharacterInput& input);

    /// As `CharacterController::place`.
    Result<> teleport(World& world, DVec3 foot);

    [[nodiscard]] const CharacterState& state() const { return state_; }
    [[nodiscard]] BodyId body() const { return body_; }

private:
    Character(CharacterController controller, const CharacterState& state, BodyId body);

    CharacterController controller_;
    CharacterState state_;
    BodyId body_;
};

}  // namespace physcore
