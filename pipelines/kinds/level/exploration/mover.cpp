#include "pipelines/kinds/level/exploration/mover.h"

#include "physcore/character/movement.h"
#include "physcore/character/recovery.h"
#include "physcore/collision/queries.h"

namespace pipelines::level::exploration {

using namespace physcore;

namespace {

/// No fall or slide takes longer. Seconds.
constexpr double kLongestTrip = 60;

/// Sliding down a face whose normal has less `y` than this, at 70 degrees or more, is as good as falling.
constexpr float kCliff = 0.34f;

/// Turns a move into the input of each tick.
class Stick {
public:
    Stick(const PlayerMetrics& player, const Move& move, DVec3 start)
        : player_(player), move_(move), home_(player.cell_of(start)), stride_(player.speed * player.tick) {
        const double detour = move.jump ? player.jump_length(0) : 3 * player.cell;
        ticks_left_ = static_cast<int>((plan_distance(start, move.target) + detour) / stride_) + 1;
    }

    [[nodiscard]] bool is_released() const { return ticks_left_ <= 0; }

    [[nodiscard]] Vec3 velocity(DVec3 foot) const {
        if (is_released()) return {};
        if (pushing_) return move_.push * static_cast<float>(player_.speed);
        const DVec3 rest = in_plan(move_.target - foot);
        return to_float(rest * (std::min(1.0, stride_ / std::max(length(rest), 1e-9)) / player_.tick));
    }

    void after_tick(DVec3 before, const CharacterState& now, bool blocked) {
        --ticks_left_;
        const bool stalled = plan_distance(before, now.foot) < 0.05 * stride_;
        const bool aloft = now.footing == Footing::kAir;
        const bool was_pushing = std::exchange(pushing_, (pushing_ || blocked) && move_.push != Vec3{});
        if (pushing_ ? player_.cell_of(now.foot) != home_ || (stalled && was_pushing) || is_head_on(before, now.foot)
                     : plan_distance(now.foot, move_.target) < 0.02 * stride_ || (stalled && !aloft))
            ticks_left_ = 0;
    }

private:
    [[nodiscard]] bool is_head_on(DVec3 before, DVec3 after) const {
        const DVec3 heading = normalize(in_plan(move_.target - before));
        return plan_distance(before, after) < 0.01 * stride_ && dot(heading, to_double(move_.push)) > 0.99;
    }

    const PlayerMetrics& player_;
    const Move& move_;
    Cell home_;
    double stride_;
    int ticks_left_ = 0;
    bool pushing_ = false;
};

bool is_on_face(const CharacterState& state) {
    return state.footing == Footing::kGround && dot(state.ground.normal, state.ground.surface_normal) > 0.995f;
}

Shape capsule_of(const CharacterDef& def) {
    return make_shape(Capsule{.radius = def.radius, .half_height = std::max(0.0f, def.height / 2 - def.radius)})
        .value();
}

Touch touch_of(const CharacterContact& contact) {
    return {contact.position, to_double(contact.normal), contact.part.sub_shape};
}

}  // namespace

DVec3 ground_of(const CharacterState& state) {
    return {state.foot.x, state.footing == Footing::kGround ? state.ground.position.y : state.foot.y, state.foot.z};
}

Mover::Mover(const Course& course, const CharacterDef& def)
    : course_(course), around_(def), capsule_(course.kill ? capsule_of(def) : Shape{}) {}

std::optional<CharacterState> Mover::place(DVec3 foot) {
    return character::settle(around_, course_.world.data(), foot);
}

std::optional<Touch> Mover::overlap(DVec3 foot) {
    around_.enter(course_.world.data());
    const std::optional<character::Touch> touch = character::deepest_overlap(around_, foot, false);
    return touch ? std::optional(touch_of(character::to_contact(*touch))) : std::nullopt;
}

CharacterMove Mover::tick_once(CharacterState& state, const CharacterInput& input, bool is_free) {
    return character::advance(around_, course_.world.data(), state, input, static_cast<float>(course_.player.tick),
                              is_free);
}

bool Mover::meets_kill_volume(DVec3 from, DVec3 to) const {
    if (!course_.kill) return false;
    const DTransform pose{from + kUp * (around_.def.height / 2.0)};
    return !collision::sweep(capsule_, pose, to_float(normalize(to - from, -kUp)),
                             static_cast<float>(distance(from, to)), course_.kill, {},
                             [](const collision::Hit&) { return collision::Search::kStop; });
}

bool Mover::is_over_nothing(DVec3 foot) const {
    const double radius = around_.def.radius;
    const DAabb shaft{{foot.x - radius, course_.bottom - 1, foot.z - radius}, foot + DVec3{radius, radius, radius}};
    const auto is_in_reach = [&](std::uint32_t triangle) {
        Corners corners = course_.collision.corners(triangle);
        for (DVec3& corner : corners) corner.y = foot.y;
        return distance(closest_on_triangle(foot, corners), foot) < 0.99 * radius;
    };
    return !course_.collision.any_in(shaft, is_in_reach) &&
           std::ranges::none_of(course_.kill_boxes, [&](const DAabb& box) { return box.overlaps(shaft); });
}

void Mover::trace_fall(CharacterState state, std::vector<DVec3>& trace) {
    for (int tick = 0; tick * course_.player.tick < 1; ++tick) {
        tick_once(state, {}, false);
        trace.push_back(state.foot);
    }
}

Trip Mover::go(const CharacterState& start, const Move& move, std::vector<DVec3>* trace) {
    const PlayerMetrics& player = course_.player;
    Trip trip{.end = start, .ending = Ending::kWedged, .is_smooth = is_on_face(start), .brink = {start.foot, kUp}};
    CharacterState& state = trip.end;
    Stick stick(player, move, start.foot);
    double highest_bump = kLeastLip * player.radius;
    bool has_left_ground = false;
    bool is_free = false;
    int still_ticks = 0;
    int falling_ticks = 0;
    double fall_top = start.foot.y;
    for (int tick = 0; tick * player.tick < kLongestTrip && still_ticks < 4; ++tick) {
        if (state.footing == Footing::kGround && !has_left_ground) trip.brink = touch_of(state.ground);
        const DVec3 before = state.foot;
        const CharacterInput input{stick.velocity(before), move.jump && tick == 0};
        const CharacterMove moved = tick_once(state, input, is_free);
        is_free = !moved.stuck;
        if (trace != nullptr) trace->push_back(state.foot);
        if (moved.blocker && !has_left_ground) trip.blocker = touch_of(*moved.blocker);
        stick.after_tick(before, state, moved.blocker.has_value());
        trip.is_smooth = trip.is_smooth && !moved.blocker && !moved.stepped && is_on_face(state);

        if (meets_kill_volume(before, state.foot)) {
            trip.ending = Ending::kKilled;
            break;
        }
        // A kill volume ends a fall of any length, so the length counts only on landing.
        if (state.footing == Footing::kGround || (state.footing == Footing::kSteep && state.ground.normal.y > kCliff)) {
            if (fall_top - state.foot.y > player.max_fall) break;
            fall_top = state.foot.y;
        }
        if (state.footing == Footing::kGround) {
            const double bump =
                dot(state.ground.position - start.ground.position, to_double(start.ground.surface_normal));
            if (!has_left_ground && bump > highest_bump) {
                highest_bump = bump;
                trip.bump = touch_of(state.ground);
            }
            if (!stick.is_released()) continue;
            trip.ending = Ending::kStands;
            break;
        }
        has_left_ground = true;
        still_ticks = distance(before, state.foot) < 0.05 * player.tick ? still_ticks + 1 : 0;
        const bool drops_straight = stick.is_released() && state.footing == Footing::kAir && state.velocity.y <= 0;
        if (state.foot.y < course_.bottom - player.height ||
            (drops_straight && falling_ticks++ % 4 == 0 && is_over_nothing(state.foot))) {
            trip.ending = Ending::kOutOfWorld;
            if (trace != nullptr) trace_fall(state, *trace);
            break;
        }
    }
    if (trip.survived() && fall_top - state.foot.y > player.max_fall) trip.ending = Ending::kFellTooFar;
    trip.fell = has_left_ground && (!trip.survived() || ground_of(state).y < trip.brink.position.y - player.step);
    return trip;
}

void MoverPool::lend(FunctionRef<void(Mover&)> task) {
    std::unique_lock lock(mutex_);
    if (idle_.empty()) idle_.push_back(std::make_unique<Mover>(course_, def_));
    std::unique_ptr<Mover> mover = std::move(idle_.back());
    idle_.pop_back();
    lock.unlock();
    task(*mover);
    lock.lock();
    idle_.push_back(std::move(mover));
}

}  // namespace pipelines::level::exploration
