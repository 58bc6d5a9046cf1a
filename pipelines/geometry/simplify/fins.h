#pragma once

#include "physcore/math/vec3.h"

#include <cstdint>
#include <vector>

namespace pipelines {

/// Cutting across a curved border leaves the border standing as a fin on the new edge, which things would catch on.
/// Turning that edge joins the fin's tip to the surface again.
/// `corners` holds three for each triangle, and `height` is that of the tallest fin.
void fold_down_fins(const std::vector<physcore::Vec3>& positions, std::vector<std::uint32_t>& corners, double height);

}  // namespace pipelines
