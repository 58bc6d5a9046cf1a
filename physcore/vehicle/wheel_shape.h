#pragma once

#include "physcore/shapes/shape.h"

namespace physcore::vehicle {

/// A prism about X, with a corner at the bottom.
[[nodiscard]] Result<Shape> make_wheel_shape(float radius, float width, int sides);

}  // namespace physcore::vehicle
