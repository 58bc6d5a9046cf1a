#pragma once

#include "physcore/math/transform.h"
#include "physcore/shapes/convex_hull.h"
#include "physcore/shapes/primitives.h"

#include <cstdint>
#include <variant>

namespace pipelines {

/// One child of a compound, in the frame of the art.
struct ConvexShape {
    std::variant<physcore::Sphere, physcore::Box, physcore::Capsule, physcore::ConvexHull> geometry;
    physcore::Transform transform;

    /// The `Mesh::tags` value of most of the art that it stands for.
    std::uint32_t tag = 0;
};

}  // namespace pipelines
