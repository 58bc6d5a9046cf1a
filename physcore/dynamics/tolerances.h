#pragma once

#include <algorithm>
#include <cmath>

/// Lengths are shares of a body's size, the diameter of its bounding sphere, so that a ring and a tower behave alike.
/// A pair of bodies takes the smaller size. Speeds and times go with the root of the size, as a fall's do.
namespace physcore::dynamics {

/// Overlap that is left alone, so that rounding does not part resting shapes.
inline constexpr float kSlop = 5e-5f;

/// Shapes at rest get contact points when this close.
inline constexpr float kContactMargin = 0.01f;

/// Motion widens that margin by no more than this. What goes farther in a tick is swept.
inline constexpr float kMaxSpeculation = 0.25f;

/// Contact points are kept until the shapes have moved this far against each other.
inline constexpr float kReuseDistance = 0.004f;

/// A sweep for a body that slides on something starts this far above it.
inline constexpr float kSweepLift = 0.004f;

/// Room in a moving body's broad-phase box.
inline constexpr float kBoxMargin = 0.025f;

/// How deep a fast body may go into a static one before it is stopped: a share of the radius of its thinnest part,
/// but not less than a share of its size.
inline constexpr float kFastDepthOfCore = 0.25f;
inline constexpr float kFastDepthOfSize = 0.004f;

/// The stiffness of a contact between two dynamic bodies, as a share of the substep rate. When it bears far more than
/// its effective mass, as in a deep stack or under a body that rocks on a narrow face, one solve and one relax a
/// substep are stable only below about 0.2, and less with heavy damping.
inline constexpr float kContactRate = 0.14f;

/// The limits of what is simulated: m, m/s, rad/s, m/s2 and kg.
inline constexpr double kMaxCoordinate = 1e9;
inline constexpr float kMaxSpeed = 1e5f;
inline constexpr float kMaxSpin = 1e5f;
inline constexpr float kMaxGravity = 1e5f;
inline constexpr float kMinMass = 1e-12f;
inline constexpr float kMaxMass = 1e15f;

/// Only a ball may turn farther in a substep. Radians.
inline constexpr float kMaxSubstepTurn = 1;

/// m/s.
inline float max_push_speed(float size) { return 3 * std::sqrt(size); }

/// A body may sleep once no point of it has been faster than this, in m/s, for this many seconds.
inline float sleep_speed(float size) { return 0.015f * std::min(std::sqrt(size), 4.0f); }
inline float sleep_delay(float size) { return 0.5f * std::clamp(std::sqrt(size), 0.5f, 4.0f); }

/// It may be up to this many times as fast, so long as it stays within this many metres of where it came to rest. The
/// fixed part is the sag of a contact.
inline constexpr float kTrembleSpeed = 4;
inline float tremble_distance(float size) { return 1e-4f + 0.002f * size; }

}  // namespace physcore::dynamics
