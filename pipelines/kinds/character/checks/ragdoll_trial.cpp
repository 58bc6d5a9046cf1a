#include "physcore/collision/queries.h"
#include "physcore/dynamics/joint.h"
#include "physcore/dynamics/soft_only.h"
#include "pipelines/geometry/reach.h"
#include "pipelines/kinds/character/checks/checks.h"
#include "pipelines/kinds/character/ragdoll_facts.h"

#include <algorithm>
#include <limits>

namespace pipelines::character {

using namespace physcore;

namespace {

/// At rest means that for this long no point moves by more than this share of the ragdoll's size.
constexpr double kStillSeconds = 0.5;
constexpr double kStillMovement = 0.002;

constexpr double kFallGravity = 9.81;

void raise_peak(FallPeak& peak, const FallPeak& seen) {
    if (seen.value > peak.value) peak = seen;
}

/// The most that any point of a shape lies apart in two poses.
double farthest_move(const DTransform& from, const DTransform& to, double radius) {
    return distance(from.position, to.position) +
           radius * length(dynamics::rotation_vector(to.rotation * conjugate(from.rotation)));
}

/// What a replay holds of a pose in the model's frame: the move from its place at rest, in the asset's.
class MovedFromRest {
public:
    MovedFromRest(DVec3 origin, const Transform& rest)
        : origin_(origin), undo_(inverse(DTransform{origin} * to_double(rest))) {}

    DTransform operator()(const DTransform& now) const {
        return DTransform{origin_ + now.position, now.rotation} * undo_;
    }

private:
    DVec3 origin_;
    DTransform undo_;
};

}  // namespace

RagdollTrial::RagdollTrial(const formats::CookedAsset& asset, double rate, const std::string& id,
                           const std::string& title, const AnimatedPose& pose)
    : TestRig({.id = id, .title = title, .hertz = static_cast<float>(rate), .origin = asset.origin}),
      asset_(asset),
      model_(asset.ragdoll->def),
      size_(ragdoll_size(model_)) {
    physcore::dynamics::keep_to_soft_step(world());
    Result<Ragdoll> made = Ragdoll::create(world(), model_, pose);
    if (!require(made)) return;
    ragdoll_ = std::move(*made);
    for (int b = 1; b < std::ssize(model_.bodies); ++b) {
        for (int a = 0; a < b; ++a) {
            if (model_.bodies[b].parent != a && std::ranges::count(model_.ignored_pairs, std::array{a, b}) == 0) {
                pairs_.push_back({a, b});
            }
        }
    }
    observe();
    start_recording();
}

void RagdollTrial::record_bones() {
    if (!ragdoll_) return;
    bones_.resize(model_.bones.size());
    (void)ragdoll_->read_pose(world(), {}, bones_);
    for (std::size_t bone = 0; bone < bones_.size(); ++bone) {
        const formats::CookedBone& cooked = asset_.ragdoll->bones[bone];
        recorder()
            .track("bone " + std::to_string(bone),
                   [this, bone, moved = MovedFromRest(asset_.origin, cooked.saved)] {
                       return moved(to_double(bones_[bone]));
                   })
            .nodes = {static_cast<int>(cooked.node)};
    }
}

void RagdollTrial::start_recording() {
    for (int body = 0; body < std::ssize(states_); ++body) {
        recorder().track(body_track(body),
                         [this, body, moved = MovedFromRest(asset_.origin, asset_.shapes[body].transform)] {
                             return moved(states_[body].pose);
                         });
    }
    recorder().measure("Joint gap", "m", [this] { return now_.gap.value; }, "Gap and overlap");
    recorder().measure("Self-overlap", "m", [this] { return now_.overlap.value; }, "Gap and overlap");
    recorder().measure("Past a limit", "deg", [this] { return trig::degrees(now_.overshoot.value); });
    recorder().measure("Fastest point", "m/s", [this] { return now_.speed.value; });
    replay().follow = body_track(0);
}

/// Most bones only follow their parents, which the report does by itself.
void RagdollTrial::drop_needless_tracks(formats::Replay& shown) const {
    const std::vector<RagdollBone>& bones = model_.bones;
    const std::vector<int> followed = bodies_followed(model_);
    const auto track_of = [&](std::size_t bone) -> formats::ReplayTrack& {
        return shown.tracks[states_.size() + bone];
    };
    const auto is_same = [&](const DTransform& a, const DTransform& b) {
        const DVec3 at = asset_.origin + to_double(bones[0].bind.position);
        return farthest_move(a * DTransform{at}, b * DTransform{at}, size_) < 1e-4 * size_;
    };
    for (std::size_t bone = bones_.size(); bone-- > 0;) {
        const int parent = bones[bone].parent;
        if (followed[bone] < 0 || (parent >= 0 && followed[parent] >= 0 &&
                                   std::ranges::equal(track_of(bone).poses, track_of(parent).poses, is_same))) {
            track_of(bone).poses.clear();
        }
    }
    std::erase_if(shown.tracks, [](const formats::ReplayTrack& track) { return track.poses.empty(); });
}

double RagdollTrial::lowest_point() const {
    double lowest = std::numeric_limits<double>::infinity();
    for (std::size_t body = 0; body < states_.size(); ++body) {
        const DTransform& pose = states_[body].pose;
        lowest = std::min(lowest, pose.position.y - reach_below(model_.bodies[body].shape, pose.rotation));
    }
    return lowest;
}

DVec3 RagdollTrial::center_of_mass() const {
    DVec3 center;
    for (std::size_t body = 0; body < states_.size(); ++body) {
        center += states_[body].center_of_mass * (model_.bodies[body].mass.mass / mass());
    }
    return center;
}

double RagdollTrial::slowness() const { return std::sqrt(std::max(1.0, size_ / kOrdinarySize)); }

void RagdollTrial::add_floor(double height) {
    const DVec3 center = center_of_mass();
    const FallBox floor = floor_box(size_, {center.x, height, center.z});
    add_box(floor.size, {floor.center}, kFallSurface);
}

void RagdollTrial::add_projectile(const FallBall& ball) {
    BodyDef body{.shape = take(make_shape(Sphere{static_cast<float>(ball.radius)})),
                 .pose = {ball.position},
                 .linear_velocity = to_float(ball.velocity),
                 .gravity_scale = 0};
    if (!status()) return;
    body.density = static_cast<float>(ball.mass / take(compute_mass_properties(body.shape, 1.0f)).mass);
    projectile_ = add_body(body);
    if (!status()) return;
    projectile_mass_ = world().definition(projectile_)->mass->mass;
    projectile_seconds_ = ball.seconds;
    draw(body.shape, {}, "ball");
    recorder().track("ball", [this]() -> std::optional<DTransform> {
        if (!world().contains(projectile_)) return {};
        return DTransform{asset_.origin} * state_of(projectile_).pose;
    });
}

void RagdollTrial::launch(DVec3 velocity, DVec3 spin) {
    const DVec3 center = center_of_mass();
    for (std::size_t body = 0; body < states_.size(); ++body) {
        const DVec3 linear = velocity + cross(spin, states_[body].center_of_mass - center);
        require(world().set_velocity(ragdoll_->bodies()[body], to_float(linear), to_float(spin)));
    }
}

void RagdollTrial::animate(std::span<const Transform> bones) {
    if (status() && require(ragdoll_->drive_kinematic(world(), {{}, bones}))) step();
}

void RagdollTrial::hand_over(std::span<const Transform> before, std::span<const Transform> now) {
    if (status()) require(ragdoll_->hand_over(world(), {{}, before}, {{}, now}, world().tick_seconds()));
}

void RagdollTrial::observe() {
    states_.clear();
    for (const BodyId body : ragdoll_->bodies()) states_.push_back(state_of(body));
    if (!bones_.empty()) (void)ragdoll_->read_pose(world(), {}, bones_);
    now_ = {};
    for (int index = 0; index < std::ssize(states_); ++index) {
        // Not the cooked joint: the ragdoll fits its own to the pose in which it is let go.
        const RagdollBody& body = ragdoll_->def().bodies[index];
        const BodyState& state = states_[index];
        const DVec3 at = asset_.origin + to_double(asset_.ragdoll->bones[body.bone].saved.position);
        const double speed =
            length(state.linear_velocity) + length(state.angular_velocity) * body.shape.bounding_radius();
        raise_peak(now_.speed, {speed, index, 0, ticks(), at});
        if (index == 0) continue;
        const JointReading joint = read_joint(body, {}, to_float(inverse(states_[body.parent].pose) * state.pose));
        raise_peak(now_.gap, {joint.gap, index, body.parent, ticks(), at});
        raise_peak(now_.overshoot,
                   {std::max(std::abs(joint.past_range), joint.past_swing), index, body.parent, ticks(), at});
    }
    observe_overlaps();
}

void RagdollTrial::observe_overlaps() {
    for (const auto& [a, b] : pairs_) {
        const Shape& first = model_.bodies[a].shape;
        const Shape& second = model_.bodies[b].shape;
        if (distance(states_[a].pose.position, states_[b].pose.position) >
            first.bounding_radius() + second.bounding_radius()) {
            continue;
        }
        FallPeak seen{0, b, a, ticks(), asset_.origin + to_double(asset_.shapes[b].transform.position)};
        collision::overlap(first, states_[a].pose, second, states_[b].pose, [&](const collision::Hit& hit) {
            seen.value = hit.depth;
            return collision::Search::kStop;
        });
        raise_peak(now_.overlap, seen);
    }
}

double RagdollTrial::energy() const {
    double total = 0;
    for (std::size_t body = 0; body < states_.size(); ++body) {
        const physcore::MassProperties& mass = model_.bodies[body].mass;
        const BodyState& state = states_[body];
        const DVec3 spin = unrotate(state.pose.rotation, to_double(state.angular_velocity));
        total +=
            mass.mass * (length_squared(to_double(state.linear_velocity)) / 2 + kFallGravity * state.center_of_mass.y) +
            dot(spin, to_double(mass.inertia) * spin) / 2;
    }
    if (!world().contains(projectile_)) return total;
    const BodyState ball = state_of(projectile_);
    return total + projectile_mass_ * length_squared(to_double(ball.linear_velocity)) / 2;
}

bool RagdollTrial::has_been_still() {
    recent_.push_back(states_);
    if (static_cast<double>(recent_.size() - 1) * world().tick_seconds() < kStillSeconds * slowness()) return false;
    const bool still = std::ranges::all_of(recent_, [&](const std::vector<BodyState>& then) {
        for (std::size_t body = 0; body < states_.size(); ++body) {
            const double radius = model_.bodies[body].shape.bounding_radius();
            if (farthest_move(then[body].pose, states_[body].pose, radius) > kStillMovement * size_) return false;
        }
        return true;
    });
    recent_.pop_front();
    return still;
}

Result<> RagdollTrial::advance() {
    return world().step().map([&] { observe(); });
}

Result<FallOutcome> RagdollTrial::fall(double limit) {
    if (!status()) return fail(status().error());
    observe();
    FallOutcome outcome{.allowed_seconds = limit * slowness(), .began_apart = now_.overlap.value == 0};
    const double start = seconds();
    const double window = kStillSeconds * slowness();
    double least_energy = energy();
    const double scale =
        std::max(mass() * kFallGravity * size_, least_energy - mass() * kFallGravity * center_of_mass().y);
    for (double elapsed = 0; !outcome.rest_seconds && elapsed < outcome.allowed_seconds + window;) {
        if (world().contains(projectile_) && elapsed >= projectile_seconds_) (void)world().remove_body(projectile_);
        if (!step()) return fail(status().error());
        elapsed = seconds() - start;
        raise_peak(outcome.peak.gap, now_.gap);
        raise_peak(outcome.peak.overshoot, now_.overshoot);
        raise_peak(outcome.peak.overlap, now_.overlap);
        const double present = energy();
        least_energy = std::min(least_energy, present);
        outcome.energy_gain = std::max(outcome.energy_gain, (present - least_energy) / scale);
        if (has_been_still()) outcome.rest_seconds = std::min(elapsed - window, outcome.allowed_seconds);
    }
    outcome.last = now_;
    outcome.replay = std::move(replay());
    drop_needless_tracks(outcome.replay);
    return outcome;
}

}  // namespace pipelines::character
