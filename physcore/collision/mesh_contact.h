#pragma once

#include "physcore/collision/frame.h"
#include "physcore/collision/patch.h"
#include "physcore/function_ref.h"
#include "physcore/shapes/shape_data.h"

namespace physcore::collision {

/// A patch, with the source triangle and material index under its deepest point.
using MeshPatchCallback = FunctionRef<void(const Patch&, std::uint32_t triangle, std::uint16_t material)>;

/// Reports the patches of a convex shape, which is A, on a mesh: one for each direction and material.
void mesh_patches(const ShapeData& convex, const ShapeData& mesh, const DFrame& mesh_in_convex, float margin,
                  PairMemory& memory, MeshPatchCallback report);

}  // namespace physcore::collision
