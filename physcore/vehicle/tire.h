#pragma once

#include "physcore/vehicle/vehicle_def.h"

#include <algorithm>
#include <cmath>

// A tyre's impulses over one tick, found at the slip that they themselves leave (backward Euler). A tyre is far too
// stiff for anything else: it stops a wheel's slip in a millisecond or two.

namespace physcore::vehicle {

/// One direction of a contact patch.
struct Slide {
    /// How fast the tread would move over the ground at the end of the tick with no impulse, in the sense of the
    /// impulse that this calls for. m/s.
    float speed = 0;

    /// How much of that speed a unit of impulse takes away.
    float yield = 0;
};

struct SlideImpulse {
    float impulse = 0;

    /// Its derivative by `Slide::speed`.
    float slope = 0;
};

/// A slip curve by the ratio of sliding to rolling speed.
struct SlipCurve {
    std::vector<CurvePoint> points;

    /// Its first highest point.
    CurvePoint peak;

    /// `grip` is `f N dt`, and `reference` the speed that slip is a share of. Where the curve falls there can be
    /// several answers, and this gives the one of least slip.
    [[nodiscard]] SlideImpulse solve(Slide slide, float grip, float reference, bool sticks) const {
        const float size = std::abs(slide.speed);
        const float relief = slide.yield * grip;
        if (sticks && size < relief * peak.y) return {slide.speed / slide.yield, 1 / slide.yield};
        float from = 0;
        for (std::size_t index = 1; index < points.size(); ++index) {
            const float to = reference * points[index].x + relief * points[index].y;
            if (size < to) {
                const float slope = grip * (points[index].y - points[index - 1].y) / (to - from);
                return {std::copysign(grip * points[index - 1].y + slope * (size - from), slide.speed), slope};
            }
            from = to;
        }
        return {std::copysign(grip * points.back().y, slide.speed), 0};
    }
};

/// Brings two impulses within the circle of radius `grip`. They share it by the direction in which the patch slides,
/// so a locked wheel holds little sideways; what one does not need goes to the other.
inline void share_grip(Slide along, Slide across, float grip, SlideImpulse& forward, float& sideways) {
    if (forward.impulse * forward.impulse + sideways * sideways <= grip * grip) return;

    // Coulomb's impulse is `speed / (yield + rate)` each way, for the rate that puts it on the circle. Newton's method
    // on the reciprocal of its length, which is nearly straight, climbs to that from below.
    float rate = std::max({std::abs(along.speed) / grip - along.yield, std::abs(across.speed) / grip - across.yield,
                           1e-3f * across.yield});
    float x = 0;
    float y = 0;
    for (int round = 0; round < 3; ++round) {
        const float ease_x = 1 / (along.yield + rate);
        const float ease_y = 1 / (across.yield + rate);
        x = std::abs(along.speed) * ease_x / grip;
        y = std::abs(across.speed) * ease_y / grip;
        const float square = x * x + y * y;
        const float size = std::sqrt(square);
        rate += std::max(0.0f, (size - 1) * square / (x * x * ease_x + y * y * ease_y));
        x /= size;
        y /= size;
        if (size < 1.01f) break;
    }
    const auto rest = [&](float taken) { return std::sqrt(std::max(0.0f, grip * grip - taken * taken)); };
    if (x * grip >= std::abs(forward.impulse)) {
        sideways = std::copysign(rest(forward.impulse), sideways);
    } else if (y * grip >= std::abs(sideways)) {
        forward = {std::copysign(rest(sideways), forward.impulse), 0};
    } else {
        forward = {std::copysign(x * grip, forward.impulse), y * y / (along.yield + rate)};
        sideways = std::copysign(y * grip, sideways);
    }
}

}  // namespace physcore::vehicle
