#include "physcore/character/character.h"
#include "physcore/character/movement.h"
#include "physcore/character/recovery.h"
#include "physcore/dynamics/checks.h"
#include "physcore/dynamics/tolerances.h"

namespace physcore {
namespace {

/// In one move. Radii.
constexpr double kLongestMove = 10'000;

Result<> check_character_def(const CharacterDef& def) {
    using dynamics::check_range;
    Result<> ranges = dynamics::all_of(
        {check_range("the radius", def.radius, 1e-3, 1e3), check_range("the height", def.height, 2e-3, 1e4),
         check_range("the step", def.step, 0, 1e4), check_range("the slope", def.slope, 0, 1.5),
         check_range("the jump", def.jump, 0, 1e4), check_range("the mass", def.mass, 0, 1e9),
         check_range("the strength", def.strength, 0, 1e12)});
    if (!ranges) return ranges;
    if (def.height < 2 * def.radius) return fail("the height must be at least twice the radius");
    if (def.step >= def.height) return fail("the step must be less than the height");
    return {};
}

}  // namespace

CharacterController::CharacterController(std::unique_ptr<character::Surroundings> surroundings)
    : surroundings_(std::move(surroundings)) {}

CharacterController::CharacterController(CharacterController&&) noexcept = default;
CharacterController& CharacterController::operator=(CharacterController&&) noexcept = default;
CharacterController::~CharacterController() = default;

Result<CharacterController> CharacterController::create(const CharacterDef& def) {
    return check_character_def(def).map(
        [&] { return CharacterController(std::make_unique<character::Surroundings>(def)); });
}

const CharacterDef& CharacterController::definition() const { return surroundings_->def; }

Result<CharacterState> CharacterController::place(const World& world, DVec3 foot) {
    if (const Result<> valid = dynamics::check_point("the foot", foot); !valid) return fail(valid.error());
    const std::optional<CharacterState> state = settle(*surroundings_, world.data(), foot);
    if (!state) return fail("the character is inside something, with no free place near");
    return *state;
}

Result<std::optional<CharacterContact>> CharacterController::overlap(const World& world, DVec3 foot) {
    if (const Result<> valid = dynamics::check_point("the foot", foot); !valid) return fail(valid.error());
    surroundings_->enter(world.data());
    const std::optional<character::Touch> touch = deepest_overlap(*surroundings_, foot, false);
    return touch ? std::optional(to_contact(*touch)) : std::nullopt;
}

Result<CharacterMove> CharacterController::move(const World& world, CharacterState& state, const CharacterInput& input,
                                                float seconds) {
    if (!(seconds >= 1e-6f && seconds <= 1)) return fail("a move must take from a microsecond to a second");
    if (!(length_squared(state.foot) <= 3 * dynamics::kMaxCoordinate * dynamics::kMaxCoordinate))
        return fail("the foot must be finite, and within a million kilometres of the origin");
    if (!is_finite(state.velocity + state.ground.normal)) return fail("the character's state must be finite");
    const double speed = length(to_double(input.velocity)) + length(to_double(state.ground_velocity));
    if (!(speed * seconds <= kLongestMove * surroundings_->build.radius) || std::abs(state.velocity.y) > 1e7f)
        return fail("the velocity must be finite, and take the character no more than 10,000 radii in one move");
    return advance(*surroundings_, world.data(), state, input, seconds);
}

}  // namespace physcore
