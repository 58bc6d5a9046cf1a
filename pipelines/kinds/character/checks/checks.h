#pragma once

#include "formats/cooked/ragdoll.h"
#include "physcore/ragdoll/ragdoll.h"
#include "pipelines/core/trial/test_rig.h"
#include "pipelines/core/validate/godot_proof.h"
#include "pipelines/core/validate/validate.h"
#include "pipelines/kinds/character/checks/fall_plans.h"

#include <deque>
#include <string>
#include <vector>

namespace pipelines::character {

/// Lets it fall from several poses.
Scenario drop_ragdoll;

/// Shoves it down a flight of stairs.
Scenario tumble_ragdoll;

/// Shoots a heavy ball at it.
Scenario hit_ragdoll;

/// Plays some of its clips, and lets go in the middle of each.
Scenario hand_over_ragdoll;

/// Takes poses to the bodies and back, and looks for skin that the bodies would tear or leave behind.
Scenario check_ragdoll_map;

/// Compares every clip with the joints' limits.
Scenario check_ragdoll_clips;

/// Repeats the falls in Godot, and lets go of a clip there.
GodotCheck check_ragdoll_in_godot;

inline constexpr const char* kNoRagdoll = "It has no ragdoll.";
inline constexpr const char* kNoClips = "It has no clips.";

/// The worst of one measurement during a fall.
struct FallPeak {
    double value = 0;

    /// The body, or the child of the joint; and for an overlap, the other body.
    int body = 0;
    int other = 0;
    std::size_t frame = 0;
    physcore::DVec3 position;
};

struct FallMeasures {
    /// Metres, radians and metres.
    FallPeak gap;
    FallPeak overshoot;
    FallPeak overlap;

    /// Of the fastest point, in m/s.
    FallPeak speed;
};

struct FallOutcome {
    formats::Replay replay;
    FallMeasures peak;
    FallMeasures last;

    /// The greatest rise in energy, as a share of what it would take to lift the ragdoll by its size, or of what it
    /// began with if that is more.
    double energy_gain = 0;

    /// Since it went limp. Unset when it did not come to rest in time.
    std::optional<double> rest_seconds;
    double allowed_seconds = 0;

    /// Whether its bodies began apart. A clip's pose can put an arm in the chest.
    bool began_apart = true;
};

/// The lesser of two frictions and restitutions counts, so with these it is the ragdoll's own.
inline constexpr physcore::SurfaceMaterial kFallSurface{1, 1};

/// One ragdoll, which only friction can bring to rest. The world's origin is the model's.
class RagdollTrial : public TestRig {
public:
    /// The ragdoll starts limp in `pose`. `asset` must outlive it.
    RagdollTrial(const formats::CookedAsset& asset, double rate, const std::string& id, const std::string& title,
                 const physcore::AnimatedPose& pose = {});

    /// Has the replay move the skin too, which only one that is shown needs. Call it before the first tick.
    void record_bones();

    /// Of the ragdoll's shapes as they are now.
    [[nodiscard]] double lowest_point() const;
    [[nodiscard]] physcore::DVec3 center_of_mass() const;
    [[nodiscard]] double mass() const { return asset_.mass->mass; }
    [[nodiscard]] double size() const { return size_; }

    /// How much longer it takes to fall than something of ordinary size; at least 1.
    [[nodiscard]] double slowness() const;

    /// Wide enough that nothing slides off.
    void add_floor(double height);

    void add_projectile(const FallBall& ball);

    /// Gives it one velocity and spin as a whole.
    void launch(physcore::DVec3 velocity, physcore::DVec3 spin);

    /// One tick in which animation drives it, which is recorded and not judged.
    void animate(std::span<const physcore::Transform> bones);

    /// Lets go of it, with the velocities that took it between these two poses in a tick.
    void hand_over(std::span<const physcore::Transform> before, std::span<const physcore::Transform> now);

    /// Runs until it is at rest, or `limit` seconds have not been enough.
    [[nodiscard]] physcore::Result<FallOutcome> fall(double limit);

    [[nodiscard]] physcore::BodyState body_state(std::size_t body) const { return state_of(ragdoll_->bodies()[body]); }

private:
    physcore::Result<> advance() override;
    void observe();
    void observe_overlaps();
    [[nodiscard]] double energy() const;
    [[nodiscard]] bool has_been_still();
    void start_recording();
    void drop_needless_tracks(formats::Replay& shown) const;

    const formats::CookedAsset& asset_;
    const physcore::RagdollDef& model_;

    /// Unset when the core refused it.
    std::optional<physcore::Ragdoll> ragdoll_;
    double size_ = 0;

    physcore::BodyId projectile_;
    double projectile_mass_ = 0;
    double projectile_seconds_ = 0;

    /// The pairs of bodies that collide.
    std::vector<std::array<int, 2>> pairs_;
    std::vector<physcore::BodyState> states_;

    /// Empty unless they are recorded.
    std::vector<physcore::Transform> bones_;
    std::deque<std::vector<physcore::BodyState>> recent_;
    FallMeasures now_;
};

/// Tolerances are those for a person up to this size, and grow in proportion beyond it. Metres.
inline constexpr double kOrdinarySize = 3;

}  // namespace pipelines::character
