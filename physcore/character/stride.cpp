#include "physcore/character/stride.h"

#include <algorithm>

namespace physcore::character {
namespace {

constexpr int kMaxLifts = 8;
constexpr int kMaxStepsInStride = 3;

/// How far below the foot real ground may be, while the capsule rests on the edge of a step.
double perch_height(const Build& build) { return build.step + 0.3 * build.radius; }

/// Judges a bump by a trial that is the same at any speed and tick rate. Heights are those of the points touched: the
/// foot's own would not do, as a round foot rolls onto a ledge a little at a time.
class StepTrial {
public:
    StepTrial(Surroundings& around, const Touch& ground) : around_(around), build_(around.build), ground_(ground) {}

    /// The greatest height that is within a step, at `point`. A ramp is taken to go on up to it.
    [[nodiscard]] double limit_at(DVec3 point) const {
        const double ramp = -dot(level_part(ground_.normal), point - ground_.point) / ground_.normal.y;
        const double rise = ground_.on_face ? std::max(0.0, std::min(ramp, ground_.top - ground_.point.y)) : 0;
        return ground_.point.y + rise + build_.step + build_.skin;
    }

    [[nodiscard]] bool is_low(const Touch& touch) const { return touch.point.y <= limit_at(touch.point); }

    /// The height of the foot at which it clears the bump and comes to a floor, if that is a step. It is lifted no more
    /// than it must be, so that it passes under the lintel above a sill.
    [[nodiscard]] std::optional<double> clearing_height(const Bump& bump) const {
        const DVec3 toward = normalize(-level_part(bump.touch.normal));
        // An edge this near the axis can be stood on.
        const double foothold = 0.9 * build_.radius * std::sqrt(1 - build_.edge_limit * build_.edge_limit);
        DVec3 foot = bump.foot;
        Touch touch = bump.touch;
        for (int lift = 0; lift < kMaxLifts && is_low(touch); ++lift) {
            const double height = std::max(touch.point.y + build_.skin, foot.y + build_.step / 6);
            raise(foot, std::min(height, limit_at(touch.point)));
            const double ahead = std::max(dot(touch.point - foot, toward) - foothold, build_.radius / 8);
            const Glide trial = glide(around_, foot, toward * ahead, kUp);
            const auto* const low =
                std::ranges::find_if(trial.bumps, [&](const auto& next) { return next && is_low(next->touch); });
            if (low != trial.bumps.end()) {
                foot = (*low)->foot;
                touch = (*low)->touch;
                continue;
            }
            if (dot(trial.foot - foot, toward) < build_.near) return {};
            const std::optional<Touch> under = around_.sweep(trial.foot, -kUp, trial.foot.y - bump.foot.y);
            if (!under) return {};
            if (is_floor(build_, *under)) return is_low(*under) ? std::optional(foot.y) : std::nullopt;
            if (trial.bumps[0]) return {};
            foot = trial.foot;
            touch = *under;
        }
        return {};
    }

    /// As far as a ceiling lets it.
    void raise(DVec3& foot, double height) const {
        if (height <= foot.y) return;
        const std::optional<Touch> ceiling = around_.sweep(foot, kUp, height - foot.y);
        foot.y = ceiling ? foot.y + ceiling->distance : height;
    }

private:
    Surroundings& around_;
    const Build& build_;
    const Touch& ground_;
};

struct Step {
    Landing landing;

    /// The share of the stride that is still to go.
    double left = 0;
};

std::optional<Step> step_over(Surroundings& around, const Bump& bump, DVec3 wanted, BlockerChoice& blockers) {
    const Build& build = around.build;
    const double too_high = bump.foot.y + build.step + build.near + build.radius * build.slope_tangent;
    if (bump.touch.point.y > too_high) return {};

    // An upright wall is touched at its lowest. One that also stands at that height needs no trial.
    const DVec3 above{bump.touch.point.x, too_high, bump.touch.point.z};
    if (std::abs(bump.touch.normal.y) < 1e-3 && too_high <= bump.foot.y + build.radius + build.axis &&
        around.has_surface_at(bump.foot, above))
        return {};

    const Landing base = descend(around, bump.foot, perch_height(build));
    if (base.footing != Footing::kGround) return {};
    const StepTrial trial(around, base.touch);
    const std::optional<double> height = trial.clearing_height(bump);
    if (!height) return {};

    DVec3 foot = bump.foot;
    trial.raise(foot, *height);
    Glide along = glide(around, foot, wanted * bump.left, kUp);
    double left = 0;
    for (std::optional<Bump>& next : along.bumps) {
        // What it meets farther on may be the next step, which is measured from the top of this one.
        if (next && left == 0 && next->left < 0.99) {
            along.foot = next->foot;
            left = bump.left * next->left;
        }
        if (left > 0) next.reset();
    }
    const Landing landing = stick_to_ground(around, along.foot, along.foot.y - bump.foot.y + build.step, 0);
    // A step that ends on too steep a slope is undone.
    if (landing.footing == Footing::kGround && !is_floor(build, landing.touch) && !trial.is_low(landing.touch))
        return {};
    blockers.offer(along, wanted);
    return Step{landing, left};
}

}  // namespace

Landing stick_to_ground(Surroundings& around, DVec3 foot, double reach, double most_shift) {
    const Build& build = around.build;
    // The ground is nearly always just below, and a short sweep has far fewer triangles to try.
    std::optional<Touch> under = around.sweep(foot, -kUp, std::min(reach + build.near, build.radius / 16));
    if (!under) under = around.sweep(foot, -kUp, reach + build.near);
    if (!under) return {foot};
    const Landing perch{foot - kUp * under->distance, Footing::kGround, *under};
    if (is_floor(build, *under)) return perch;

    // Something steep holds it only on the way up or down a step, with real ground close below.
    const Landing rest = descend(around, perch.foot, perch_height(build));
    if (rest.footing != Footing::kGround) return {foot};
    const double shift = length(level_part(rest.foot - foot));
    return shift <= (under->on_face ? most_shift : 0) + build.slop ? rest : perch;
}

bool stride(Surroundings& around, Landing& stance, DVec3 wanted, BlockerChoice& blockers) {
    const Build& build = around.build;
    for (int steps = 0;; ++steps) {
        const DVec3 floor = stance.touch.normal.y >= build.face_limit ? stance.touch.normal : kUp;
        const Glide along = glide(around, stance.foot, wanted, floor);
        std::optional<Step> step;
        for (const std::optional<Bump>& bump : along.bumps) {
            if (!bump || step) break;
            if (steps < kMaxStepsInStride) step = step_over(around, *bump, wanted, blockers);
            if (!step) blockers.offer(bump->touch, wanted);
        }
        if (!step) {
            if (const std::optional<Touch> same = around.rest_on(stance.touch, along.foot)) {
                stance.foot = {along.foot.x, along.foot.y - same->distance, along.foot.z};
                stance.touch = *same;
                return steps > 0;
            }
            const double distance = length(wanted);
            const double risen = std::max(0.0, along.foot.y - stance.foot.y);
            const double reach = risen + std::max(build.step, distance * build.slope_tangent);
            stance = stick_to_ground(around, along.foot, reach, distance);
            return steps > 0;
        }
        stance = step->landing;
        wanted *= step->left;
        if (step->left == 0 || stance.footing != Footing::kGround) return true;
    }
}

}  // namespace physcore::character
