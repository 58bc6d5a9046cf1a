#pragma once

#include <limits>

namespace tests {

/// In m/s^2.
inline constexpr double kGravity = 9.81;

inline constexpr float kNan = std::numeric_limits<float>::quiet_NaN();
inline constexpr float kInfinity = std::numeric_limits<float>::infinity();

}  // namespace tests
