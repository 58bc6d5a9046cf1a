#pragma once

#include "physcore/mesh/bsp.h"
#include "physcore/mesh/bvh.h"
#include "physcore/mesh/edge_flags.h"

namespace physcore {

/// What a `TriangleMesh` holds. Only the tree of its midphase is filled.
struct MeshData {
    Aabb bounds;

    /// How far the bounds reach from the origin, along the axis where that is farthest. Never 0.
    float reach = 0;
    Midphase midphase = Midphase::kBvh;
    Closure closure = Closure::kOpen;
    bool use_avx2 = false;

    /// Whether it is so large that queries gain by asking for memory ahead of time.
    bool outgrows_cache = false;
    std::uint32_t triangle_count = 0;
    TriangleStore triangles;
    Bvh bvh;
    Bsp bsp;

    /// By source triangle. Empty when all are 0.
    std::vector<std::uint16_t> materials;

    [[nodiscard]] std::uint16_t material(std::uint32_t source) const {
        return materials.empty() ? 0 : materials[source];
    }
};

}  // namespace physcore
