#pragma once

#include "physcore/math/aabb.h"

#include <array>
#include <limits>
#include <span>
#include <vector>

namespace physcore::vehicle {

/// Some of the art in or about a wheel, measured in that wheel's radii from its centre, with X along the axle.
struct WheelPart {
    DAabb box;
    double area = 0;

    /// The least and the greatest distance of a corner from the axle.
    double inner = std::numeric_limits<double>::infinity();
    double outer = 0;

    void add(const std::array<DVec3, 3>& triangle);
};

/// Which of a wheel's parts do not spin with it. What spins is balanced, alone or in a ring of its like, as spokes and
/// nuts are, or else is as slight as a valve. A brake caliper is a lump on one side, inside the rim.
[[nodiscard]] std::vector<bool> find_calipers(std::span<const WheelPart> parts);

}  // namespace physcore::vehicle
