#pragma once

#include "physcore/mesh/mesh_data.h"

namespace physcore {

/// `TriangleMesh::overlap`, for a mesh that is still being built.
bool overlap_mesh(const MeshData& mesh, const Aabb& box, FunctionRef<bool(const MeshTriangle&)> visit);

/// Whether a point is inside a closed mesh with a BSP, by the triangles that a ray from it crosses.
[[nodiscard]] bool is_enclosed(const MeshData& mesh, Vec3 point);

}  // namespace physcore
