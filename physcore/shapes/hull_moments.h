#pragma once

#include "physcore/math/mat3.h"
#include "physcore/shapes/convex_hull.h"

namespace physcore {

struct Moments {
    double volume = 0;
    DVec3 center;

    /// The integral of `r r^T` over the volume, with `r` from the centre.
    DMat3 spread;
};

[[nodiscard]] Moments hull_moments(const ConvexHull& hull);

}  // namespace physcore
