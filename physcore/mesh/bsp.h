#pragma once

#include "physcore/geometry/plane.h"
#include "physcore/mesh/triangle_store.h"

namespace physcore {

inline constexpr int kMaxBspDepth = 96;

/// A node's index, `kLeaf` plus a leaf's index, or one of the three kinds of cell that hold no triangle.
struct BspLink {
    static constexpr std::uint32_t kLeaf = 0x80000000U;
    static constexpr std::uint32_t kUnknownCell = 0xfffffffdU;
    static constexpr std::uint32_t kOutsideCell = 0xfffffffeU;
    static constexpr std::uint32_t kSolidCell = 0xffffffffU;

    std::uint32_t bits = kUnknownCell;

    [[nodiscard]] bool is_node() const { return bits < kLeaf; }
    [[nodiscard]] bool is_empty() const { return bits >= kUnknownCell; }
    [[nodiscard]] std::uint32_t leaf() const { return bits - kLeaf; }
};

struct BspNode {
    Plane plane;

    /// Behind the plane, and in front of it.
    std::array<BspLink, 2> children;
};
static_assert(sizeof(BspNode) == 24);

/// How far a triangle may reach through a plane without being listed on that side.
inline float bsp_thickness(const Aabb& bounds) {
    return 0x1p-19f * max_component(max(abs(bounds.low), abs(bounds.high))) + 1e-30f;
}

/// Planes that cut space into convex cells. A triangle is listed, whole, in each cell that it passes through.
struct BspLayout {
    /// The root is first, and children follow their parents.
    std::vector<BspNode> nodes;

    /// How many of `order` each leaf takes in turn.
    std::vector<std::uint32_t> leaf_sizes;
    std::vector<std::uint32_t> order;
};

struct Bsp {
    std::vector<BspNode> nodes;

    /// Where each leaf begins in `packets`, and then where the last ends.
    std::vector<std::uint32_t> leaf_starts;
    std::vector<Packet> packets;
};

struct BspPlan {
    BspLayout layout;

    /// For each empty cell, a point that is likely to be in it.
    std::vector<Vec3> witnesses;
};

/// Lists each triangle at most three times on average; where that does not suffice, leaves grow instead.
[[nodiscard]] BspPlan plan_bsp(const MeshGeometry& geometry, const Aabb& bounds);

/// Whether the nodes make one tree of unit planes, of a depth that queries can take, whose leaves hold all of `order`.
[[nodiscard]] bool is_sound(const BspLayout& layout);

[[nodiscard]] Bsp assemble_bsp(const BspLayout& layout, const MeshGeometry& geometry, TriangleStore& store,
                               Executor* executor);

/// The `leaf_sizes` that it was assembled from.
[[nodiscard]] std::vector<std::uint32_t> leaf_sizes_of(const Bsp& bsp, const TriangleStore& store);

/// A child of a node.
struct BspPlace {
    std::uint32_t node = 0;
    int side = 0;
};

/// The empty cell that holds the point, if there is one and the point is well clear of its walls.
[[nodiscard]] std::optional<BspPlace> find_empty_cell(const Bsp& bsp, const Aabb& bounds, Vec3 point);

}  // namespace physcore
