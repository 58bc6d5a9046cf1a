#pragma once

#include "physcore/mesh/triangle_mesh.h"

namespace physcore {

/// The same triangles, with equal vertices merged and numbered in order of first use, and with no materials if all are
/// 0. Fails on what `TriangleMesh::build` refuses.
[[nodiscard]] Result<MeshGeometry> weld_exactly(const MeshGeometry& geometry);

}  // namespace physcore
