#pragma once

#include "physcore/mesh/mesh_data.h"

namespace physcore {

/// Raise it whenever the bytes change their meaning, or the builders improve enough to be worth running again.
inline constexpr std::uint32_t kAccelerationVersion = 2;

/// A block as read. Only the layout of its midphase is filled.
struct AccelerationBlock {
    Closure closure = Closure::kOpen;
    EdgeFlags edges;
    BvhLayout bvh;
    BspLayout bsp;
};

[[nodiscard]] MeshAcceleration write_acceleration(const MeshData& mesh);

/// For a mesh on which no contact is made, and which so can do without the search for inactive edges. With it,
/// `TriangleMesh::restore` gives a BVH that counts as open and has no edge flag set. The geometry must be welded.
[[nodiscard]] MeshAcceleration plan_without_edges(const MeshGeometry& geometry, Executor* executor);

/// What it gives is safe to assemble over a mesh of `triangle_count` triangles, and lists each of them.
[[nodiscard]] Result<AccelerationBlock> read_acceleration(const MeshAcceleration& acceleration,
                                                          std::size_t triangle_count);

}  // namespace physcore
