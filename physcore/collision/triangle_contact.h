#pragma once

#include "physcore/collision/patch.h"
#include "physcore/collision/triangle.h"
#include "physcore/shapes/shape_data.h"

namespace physcore::collision {

/// The patch of a convex shape, which is A, on a triangle in its frame. It pushes the shortest way out.
Patch triangle_patch(const ShapeData& convex, const Triangle& triangle, float margin);

/// Whether such a patch may be pushing against an edge where the surface ends or bends.
bool leads_with_active_edge(const Patch& patch, const Triangle& triangle);

/// Whether it pushes against an edge where the mesh goes on flat, and so may not be a real contact.
bool is_on_flat_edge(const Patch& patch, const Triangle& triangle);

/// The patch on the front (`side` 0) or back (1) alone, however far through the shape is.
Patch triangle_face_patch(const ShapeData& convex, const Triangle& triangle, int side, float margin);

}  // namespace physcore::collision
