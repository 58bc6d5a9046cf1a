#pragma once

#include "physcore/character/glide.h"

namespace physcore::character {

/// Keeps the obstacle that a move met most squarely.
class BlockerChoice {
public:
    /// `motion` is what was wanted.
    void offer(const Touch& touch, DVec3 motion) {
        const double squareness = -dot(touch.normal, normalize(motion));
        if (best_ && squareness <= squareness_) return;
        best_ = touch;
        squareness_ = squareness;
    }

    void offer(const Glide& glide, DVec3 motion) {
        for (const std::optional<Bump>& bump : glide.bumps) {
            if (bump) offer(bump->touch, motion);
        }
    }

    [[nodiscard]] const std::optional<Touch>& best() const { return best_; }

private:
    std::optional<Touch> best_;
    double squareness_ = 0;
};

/// Walks by the level vector `wanted`, which is no longer than half the radius, from the ground of `stance`: along,
/// or up, along and down where there is a step. Gives whether it stepped.
bool stride(Surroundings& around, Landing& stance, DVec3 wanted, BlockerChoice& blockers);

/// Sets the capsule on the ground within `reach` below. It stays in the air if there is none.
[[nodiscard]] Landing stick_to_ground(Surroundings& around, DVec3 foot, double reach, double most_shift);

}  // namespace physcore::character
