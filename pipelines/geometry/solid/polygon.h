#pragma once

#include "pipelines/geometry/mesh.h"

#include <span>
#include <vector>

namespace pipelines {

/// The corners of a closed polygon, as indices of positions.
using Loop = std::vector<std::uint32_t>;

/// Whether `point`, seen along the unit vector `normal`, is inside the loop.
[[nodiscard]] bool surrounds(std::span<const DVec3> positions, const Loop& loop, DVec3 normal, DVec3 point);

/// Fills a polygon that runs anticlockwise about the unit vector `normal`, less holes that run the other way. Every
/// edge of the loops is used exactly once even if they cross themselves, in which case triangles overlap.
void triangulate_polygon(std::span<const DVec3> positions, Loop outline, std::vector<Loop> holes, DVec3 normal,
                         std::vector<Triangle>& triangles);

}  // namespace pipelines
