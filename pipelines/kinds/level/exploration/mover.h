#pragma once

#include "physcore/character/surroundings.h"
#include "pipelines/kinds/level/exploration/course.h"

#include <mutex>

namespace pipelines::level::exploration {

using physcore::CharacterState;

/// What the player does with the stick.
struct Move {
    /// Runs until it is over or under this place, or makes no more headway.
    DVec3 target;
    bool jump = false;

    /// Once something is in the way, it pushes on in this direction until it has slid out of its cell. That is how it
    /// finds its way along a passage that is barely wider than itself. Zero keeps it heading for the target.
    physcore::Vec3 push;
};

enum class Ending : std::uint8_t {
    kStands,
    /// It is at rest, but on nothing that it can stand on.
    kWedged,
    kOutOfWorld,
    /// It landed, but after a fall that is too long to be a way down.
    kFellTooFar,
    kKilled,
};

constexpr bool is_leak(Ending ending) { return ending == Ending::kOutOfWorld || ending == Ending::kFellTooFar; }

/// A place on the collision.
struct Touch {
    DVec3 position;
    DVec3 normal;
    std::uint32_t shape = 0;
};

/// What came of a move.
struct Trip {
    CharacterState end;
    Ending ending = Ending::kStands;

    /// Whether it dropped by more than a step.
    bool fell = false;

    /// Whether it met nothing, and never left the faces of walkable ground.
    bool is_smooth = true;

    /// What it last stood on before it left the ground, if it did.
    Touch brink;

    /// The last thing in its way before it left the ground.
    std::optional<Touch> blocker;

    /// The ground that stood highest over the plane of the ground where it began, if any did by much.
    std::optional<Touch> bump;

    [[nodiscard]] bool survived() const { return ending == Ending::kStands || ending == Ending::kWedged; }
};

/// The least lip that the exploration notices, in radii.
inline constexpr double kLeastLip = 0.05;

/// Under the foot, at the height of what carries the character. On an edge, the foot itself hangs lower.
[[nodiscard]] DVec3 ground_of(const CharacterState& state);

/// Drives a real character controller. Each thread needs its own.
class Mover {
public:
    Mover(const Course& course, const physcore::CharacterDef& def);
    explicit Mover(const Course& course) : Mover(course, course.level.controller) {}

    /// For one that makes many moves. See `Surroundings::keep_regions`.
    void keep_regions(std::size_t count) { around_.keep_regions(count); }

    /// Nothing when there is no free place near.
    [[nodiscard]] std::optional<CharacterState> place(DVec3 foot);

    /// What a capsule there would be in.
    [[nodiscard]] std::optional<Touch> overlap(DVec3 foot);

    /// Goes on until the character is at rest or lost. `trace`, if given, gets the foot after each tick.
    [[nodiscard]] Trip go(const CharacterState& start, const Move& move, std::vector<DVec3>* trace = nullptr);

private:
    [[nodiscard]] bool meets_kill_volume(DVec3 from, DVec3 to) const;
    [[nodiscard]] bool is_over_nothing(DVec3 foot) const;
    physcore::CharacterMove tick_once(CharacterState& state, const physcore::CharacterInput& input, bool is_free);
    void trace_fall(CharacterState state, std::vector<DVec3>& trace);

    const Course& course_;
    physcore::character::Surroundings around_;
    physcore::Shape capsule_;
};

/// Lends movers to tasks, so that what one task has gathered serves the next.
class MoverPool {
public:
    MoverPool(const Course& course, const physcore::CharacterDef& def) : course_(course), def_(def) {}

    void lend(physcore::FunctionRef<void(Mover&)> task);

private:
    const Course& course_;
    physcore::CharacterDef def_;
    std::mutex mutex_;
    std::vector<std::unique_ptr<Mover>> idle_;
};

}  // namespace pipelines::level::exploration
