#pragma once

#include "physcore/mesh/triangle_mesh.h"

namespace physcore {

/// A binary tree over a mesh's triangles, with at most a packet in each leaf.
struct SahTree {
    struct Node {
        /// Its triangles, in `order`.
        std::uint32_t first = 0;
        std::uint32_t count = 0;

        /// The right child follows it, and both follow their parent. 0 for a leaf.
        std::uint32_t left = 0;

        /// Half the surface of its bounds. Not set for a leaf.
        float area = 0;
    };

    std::vector<Node> nodes;
    std::vector<std::uint32_t> order;
};

[[nodiscard]] SahTree build_sah_tree(const MeshGeometry& geometry, Executor* executor);

}  // namespace physcore
