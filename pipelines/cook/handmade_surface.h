#pragma once

#include "pipelines/geometry/mesh.h"

#include <cstdint>

namespace pipelines {

// Each is closed, centred on the origin, and lies along Y.

[[nodiscard]] Mesh box_mesh(DVec3 half_extents);
[[nodiscard]] Mesh cylinder_mesh(double radius_bottom, double radius_top, double height, std::uint32_t segments);

/// The hull of two spheres whose centres are `height` apart.
[[nodiscard]] Mesh capsule_mesh(double radius_bottom, double radius_top, double height);

}  // namespace pipelines
