#pragma once

#include "physcore/math/vec3.h"

namespace physcore::cloth {

/// Metres from the origin. Within it, no product of lengths in the solver overflows.
inline constexpr float kFarthest = 1e6f;

/// No particle moves faster, whatever pulls on it. m/s.
inline constexpr float kTopSpeed = 500;

/// What starts inside a collider comes out no faster. m/s.
inline constexpr float kEscapeSpeed = 2;

/// Cloth is in a crease when two colliders push it with a cosine below this, and then has no friction for a while.
/// Otherwise an arm that closes on a body would hold it fast and drag it in, where real cloth slips out.
inline constexpr float kCreaseCosine = 0.5f;
inline constexpr float kSlipperySeconds = 0.025f;

/// Cloth meets itself through springs of this angular frequency, in rad/s, which are damped critically. Hard contacts
/// would wedge between the particles of another layer and force it apart.
inline constexpr float kContactFrequency = 300;

/// False for a NaN.
inline bool is_within(float value, float low, float high) { return value >= low && value <= high; }

inline bool is_within(Vec3 vector, float longest) { return length_squared(vector) <= longest * longest; }

inline bool is_place(Vec3 point) { return is_within(point, kFarthest); }

}  // namespace physcore::cloth
