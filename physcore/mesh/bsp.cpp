#include "physcore/mesh/bsp.h"

#include <algorithm>
#include <numeric>

namespace physcore {

bool is_sound(const BspLayout& layout) {
    if (layout.nodes.empty() || layout.order.size() > TriangleStore::kCapacity) return false;
    std::vector<std::uint8_t> depths(layout.nodes.size());
    depths[0] = 1;
    for (std::size_t index = 0; index < layout.nodes.size(); ++index) {
        const BspNode& node = layout.nodes[index];
        if (depths[index] == 0 || depths[index] > kMaxBspDepth) return false;
        if (!(std::abs(length_squared(node.plane.normal) - 1) < 1e-3f) || !std::isfinite(node.plane.offset))
            return false;
        for (const BspLink child : node.children) {
            if (child.is_node()) {
                if (child.bits >= depths.size() || depths[child.bits] != 0) return false;
                depths[child.bits] = depths[index] + 1;
            } else if (!child.is_empty() && child.leaf() >= layout.leaf_sizes.size()) {
                return false;
            }
        }
    }
    return std::accumulate(layout.leaf_sizes.begin(), layout.leaf_sizes.end(), std::uint64_t{0}) == layout.order.size();
}

Bsp assemble_bsp(const BspLayout& layout, const MeshGeometry& geometry, TriangleStore& store, Executor* executor) {
    Bsp bsp{.nodes = layout.nodes, .leaf_starts = std::vector<std::uint32_t>(layout.leaf_sizes.size() + 1)};
    std::vector<std::uint8_t> sizes;
    std::span<const std::uint32_t> rest = layout.order;
    for (std::size_t leaf = 0; leaf < layout.leaf_sizes.size(); ++leaf) {
        for (std::uint32_t left = layout.leaf_sizes[leaf]; left > 0; left -= sizes.back()) {
            sizes.push_back(static_cast<std::uint8_t>(fitting_count(geometry, rest.first(left))));
            rest = rest.subspan(sizes.back());
        }
        bsp.leaf_starts[leaf + 1] = static_cast<std::uint32_t>(sizes.size());
    }
    bsp.packets = store.fill(geometry, layout.order, sizes, executor).value();
    return bsp;
}

std::vector<std::uint32_t> leaf_sizes_of(const Bsp& bsp, const TriangleStore& store) {
    std::vector<std::uint32_t> sizes(bsp.leaf_starts.size() - 1);
    for (std::size_t leaf = 0; leaf < sizes.size(); ++leaf) {
        for (std::uint32_t at = bsp.leaf_starts[leaf]; at < bsp.leaf_starts[leaf + 1]; ++at)
            sizes[leaf] += static_cast<std::uint32_t>(store[bsp.packets[at]].size());
    }
    return sizes;
}

std::optional<BspPlace> find_empty_cell(const Bsp& bsp, const Aabb& bounds, Vec3 point) {
    const float clearance = 2 * bsp_thickness(bounds);
    for (std::uint32_t index = 0;;) {
        const double height = to_double(bsp.nodes[index].plane).height(to_double(point));
        if (std::abs(height) <= clearance) return std::nullopt;
        const int side = height > 0 ? 1 : 0;
        const BspLink child = bsp.nodes[index].children[side];
        if (child.is_empty()) return BspPlace{index, side};
        if (!child.is_node()) return std::nullopt;
        index = child.bits;
    }
}

}  // namespace physcore
