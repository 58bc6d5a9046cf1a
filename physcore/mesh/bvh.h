#pragma once

#include "physcore/mesh/triangle_store.h"

namespace physcore {

inline constexpr int kBvhWidth = 16;
inline constexpr int kMaxBvhDepth = 64;

/// The bounds of sixteen children, as steps on a grid over the node, rounded outward.
struct alignas(64) BvhNode {
    /// The fourth of each means nothing.
    std::array<float, 4> origin{};
    std::array<float, 4> step{};

    /// The low X, Y and Z of each child, then the high.
    std::array<std::array<std::uint8_t, kBvhWidth>, 6> bounds{};

    /// A node's index, a `Packet`, or 0 for none.
    std::array<std::uint32_t, kBvhWidth> children{};
};
static_assert(sizeof(BvhNode) == 192);

/// The root is first.
using Bvh = std::vector<BvhNode>;

/// The shape of a BVH. Nodes are listed breadth first, and take their children and triangles in turn, so it holds no
/// link and no bound that could be wrong.
struct BvhLayout {
    static constexpr std::uint8_t kNode = 0xff;

    /// Sixteen for each node: `kNode`, or the number of triangles in a leaf, or 0.
    std::vector<std::uint8_t> slots;

    /// Source triangles.
    std::vector<std::uint32_t> order;
};

/// Splits by the binned surface area heuristic (Wald 2007), by place or by size, and merges the binary tree into the
/// wide one of least area (Ylitie, Karras and Laine 2017).
[[nodiscard]] BvhLayout plan_bvh(const MeshGeometry& geometry, Executor* executor);

/// Whether the slots make one tree, of a depth that queries can take, whose leaves hold all of `order`.
[[nodiscard]] bool is_sound(const BvhLayout& layout);

/// Gives nothing if a leaf has more vertices than a packet holds.
[[nodiscard]] std::optional<Bvh> assemble_bvh(const BvhLayout& layout, const MeshGeometry& geometry,
                                              TriangleStore& store, Executor* executor);

/// The `slots` that it was assembled from.
[[nodiscard]] std::vector<std::uint8_t> slots_of(const Bvh& bvh, const TriangleStore& store);

}  // namespace physcore
