#pragma once

#include "formats/import/scene.h"

#include <span>
#include <vector>

namespace formats::importing {

/// Appends exactly n - 2 triangles for a polygon of n >= 3 corners, wound as it is. The polygon may be concave, bent,
/// or joined to its holes by doubled edges. One that crosses itself is covered somehow. Ear clipping (Meisters 1975).
void triangulate(std::span<const DVec3> positions, std::span<const std::uint32_t> corners,
                 std::vector<SceneTriangle>& triangles);

}  // namespace formats::importing
