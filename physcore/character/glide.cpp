#include "physcore/character/glide.h"

#include "physcore/collision/fixed_vector.h"
#include "physcore/simd/flatten.h"

#include <algorithm>

namespace physcore::character {
namespace {

constexpr int kMaxGlideLegs = 12;
constexpr int kMaxDescentLegs = 24;

/// A crease that falls by less than this, for each metre, holds a character whatever its sides.
constexpr double kLevelCrease = 0.09;

/// The normals of what the capsule is touching.
using Normals = collision::FixedVector<DVec3, 6>;

void remember(Normals& normals, DVec3 normal) {
    if (normals.full()) normals.clear();
    normals.push_back(normal);
}

bool clears_all(DVec3 motion, const Normals& normals) {
    if (normals.empty()) return true;
    const double allowed = -1e-8 * std::max({std::abs(motion.x), std::abs(motion.y), std::abs(motion.z)});
    return std::ranges::all_of(normals, [&](DVec3 normal) { return dot(motion, normal) >= allowed; });
}

/// The level motion nearest `wanted` that enters no wall while it rises by `dot(gradient, motion)`.
DVec3 slide_along(const Normals& walls, DVec3 wanted, DVec3 gradient) {
    const auto is_free = [&](DVec3 motion) { return clears_all(motion + kUp * dot(gradient, motion), walls); };
    if (is_free(wanted)) return wanted;
    for (const DVec3 wall : walls) {
        const DVec3 across = level_part(wall) + gradient * wall.y;
        const double into = dot(wanted, across);
        if (into >= 0) continue;
        const DVec3 along = wanted - across * (into / length_squared(across));
        if (is_free(along)) return along;
    }
    return {};
}

struct Descent {
    /// Its length is the sine of its slope.
    DVec3 way;
    bool is_wedged = true;
};

/// The part of a unit fall that the contacts leave.
Descent steepest_descent(const Build& build, const Normals& normals) {
    Descent best;
    for (const DVec3 first : normals) {
        const DVec3 down_face = first * first.y - kUp;
        if (first.y > 0 && clears_all(down_face, normals)) return {down_face, false};
        for (const DVec3 second : normals) {
            const DVec3 crease = normalize(cross(first, second));
            if (crease.y >= 0 || crease.y * crease.y <= -best.way.y || !clears_all(crease, normals)) continue;
            // A gully can be walked. The angle between a steep slope and a wall cannot, or the wall would be a way up.
            const bool is_gully = std::min(first.y, second.y) > 0.1;
            best = {crease * -crease.y, -crease.y <= (is_gully ? build.slope_sine : kLevelCrease)};
        }
    }
    return best;
}

}  // namespace

PHYSCORE_FLATTEN Glide glide(Surroundings& around, DVec3 foot, DVec3 wanted, DVec3 floor) {
    const Build& build = around.build;
    Glide result;
    result.foot = foot;
    Normals walls;
    std::size_t bumps = 0;
    double left = 1;
    double lowest = foot.y;
    for (int leg = 0; leg < kMaxGlideLegs; ++leg) {
        const DVec3 gradient = level_part(floor) * (-1 / floor.y);
        DVec3 motion = slide_along(walls, wanted, gradient) * left;
        motion.y = dot(gradient, motion);
        const double distance = length(motion);
        if (distance < 1e-3 * build.slop) break;
        const DVec3 direction = motion * (1 / distance);
        const std::optional<Touch> touch = around.sweep(result.foot, direction, distance);
        if (!touch) {
            result.foot += motion;
            break;
        }
        result.foot += direction * touch->distance;
        left *= 1 - touch->distance / distance;
        if (touch->distance > build.near) walls.clear();
        if (is_floor(build, *touch)) {
            floor = touch->normal;
            continue;
        }
        if (const double risen = result.foot.y - lowest; touch->normal.y < -0.05 && risen > build.skin) {
            // The tangent at a sill's edge leads higher than the sill, and may meet a lintel that there is room under.
            const std::optional<Touch> under = around.sweep(result.foot, -kUp, risen);
            const double sunk = under ? under->distance : risen;
            lowest = result.foot.y -= sunk;
            if (sunk > build.slop) {
                floor = kUp;
                continue;
            }
        }
        remember(walls, touch->normal);
        if (bumps < result.bumps.size()) result.bumps[bumps++] = Bump{result.foot, left, *touch};
    }
    return result;
}

Landing descend(Surroundings& around, DVec3 foot, double drop) {
    const Build& build = around.build;
    Landing landing{foot};
    Normals normals;
    DVec3 direction = -kUp;
    double longest = DAabb::kHuge;
    for (int leg = 0; leg < kMaxDescentLegs; ++leg) {
        const double whole = (landing.foot.y - (foot.y - drop)) / -direction.y;
        const double distance = std::clamp(whole, 0.0, longest);
        const std::optional<Touch> touch = around.sweep(landing.foot, direction, distance);
        landing.foot += direction * (touch ? touch->distance : distance);
        if (!touch) {
            if (whole <= longest) return landing;
            normals.clear();
            direction = -kUp;
            longest = DAabb::kHuge;
            continue;
        }
        if (is_floor(build, *touch)) return {landing.foot, Footing::kGround, *touch};
        if (touch->distance > build.near) normals.clear();
        if (normals.empty() || touch->point.y < landing.touch.point.y) landing.touch = *touch;
        landing.footing = Footing::kSteep;
        remember(normals, touch->normal);
        const Descent descent = steepest_descent(build, normals);
        if (descent.is_wedged) {
            landing.touch.normal = normalize(descent.way + kUp);
            landing.touch.on_face = false;
            return {landing.foot, Footing::kGround, landing.touch};
        }
        direction = normalize(descent.way, -kUp);
        // Short tangents follow the way round an edge.
        longest = touch->on_face ? build.radius : build.radius / 4;
    }
    // What lets it sink no farther in so many tries holds it.
    if (foot.y - landing.foot.y < build.slop) landing.footing = Footing::kGround;
    return landing;
}

std::optional<Touch> ascend(Surroundings& around, DVec3& foot, double height) {
    const double top = foot.y + height;
    DVec3 direction = kUp;
    for (int leg = 0;; ++leg) {
        const double distance = std::max(0.0, (top - foot.y) / direction.y);
        const std::optional<Touch> touch = around.sweep(foot, direction, distance);
        foot += direction * (touch ? touch->distance : distance);
        if (!touch || touch->normal.y < -0.5 || leg == 3) return touch;
        direction = normalize(direction - touch->normal * dot(direction, touch->normal));
        if (direction.y < 0.5) return touch;
    }
}

}  // namespace physcore::character
