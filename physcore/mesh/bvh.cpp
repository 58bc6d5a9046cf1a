#include "physcore/mesh/bvh.h"

#include "physcore/mesh/simd_box.h"

#include <algorithm>

namespace physcore {
namespace {

using simd::Float4;

SimdBox bounds_of(std::span<const StoredTriangle> triangles) {
    SimdBox box;
    for (const StoredTriangle& triangle : triangles) {
        for (int corner = 0; corner < 3; ++corner) box.add(Float4::load(triangle.corner_address(corner)));
    }
    return {to_lanes(first_three(box.low)), to_lanes(first_three(box.high))};
}

/// Sets the node's grid and its children's places on it, and gives its own bounds.
SimdBox quantise(BvhNode& node, const std::array<SimdBox, kBvhWidth>& children) {
    SimdBox whole;
    for (const SimdBox& child : children) whole.add(child);
    node.origin = first_three(whole.low);
    node.step = std::max(max_component(first_three(whole.high - whole.low)) / 254.9f, 1e-20f);

    // The factors outweigh the rounding of the three operations that lead to each bound.
    const float down = (1 - 0x1p-21f) / node.step;
    const float up = (1 + 0x1p-21f) / node.step;
    for (int slot = 0; slot < kBvhWidth; ++slot) {
        std::array low{255, 255, 255, 0};
        std::array high{-1, -1, -1, 0};
        if (node.children[slot] != 0) {
            truncate((children[slot].low - whole.low) * down, low.data());
            truncate((children[slot].high - whole.low) * up, high.data());
        }
        for (int axis = 0; axis < 3; ++axis) {
            node.bounds[axis][slot] = static_cast<std::uint8_t>(low[axis]);
            node.bounds[3 + axis][slot] = static_cast<std::uint8_t>(high[axis] + 1);
        }
    }
    return whole;
}

}  // namespace

bool is_sound(const BvhLayout& layout) {
    std::vector<std::uint8_t> depths{1};
    std::size_t triangle_count = 0;
    std::size_t node = 0;
    for (; node < depths.size(); ++node) {
        if ((node + 1) * kBvhWidth > layout.slots.size() || depths[node] > kMaxBvhDepth) return false;
        const auto slots = std::span(layout.slots).subspan(node * kBvhWidth, kBvhWidth);
        if (slots[0] == 0) return false;
        for (const std::uint8_t slot : slots) {
            if (slot == BvhLayout::kNode) {
                depths.push_back(depths[node] + 1);
            } else if (slot <= Packet::kCapacity) {
                triangle_count += slot;
            } else {
                return false;
            }
        }
    }
    return node * kBvhWidth == layout.slots.size() && triangle_count == layout.order.size();
}

Bvh assemble_bvh(const BvhLayout& layout, const MeshGeometry& geometry, TriangleStore& store, Executor* executor) {
    std::vector<std::uint8_t> sizes = layout.slots;
    std::ranges::replace(sizes, BvhLayout::kNode, std::uint8_t{0});
    const std::vector<Packet> packets = store.fill(geometry, layout.order, sizes, executor);

    // Backward, so that children come before their parents.
    Bvh bvh(layout.slots.size() / kBvhWidth);
    std::vector<SimdBox> boxes(bvh.size());
    auto last_child = static_cast<std::uint32_t>(bvh.size());
    for (std::size_t index = bvh.size(); index-- > 0;) {
        std::array<SimdBox, kBvhWidth> children;
        for (int slot = kBvhWidth; slot-- > 0;) {
            const std::size_t at = index * kBvhWidth + slot;
            if (layout.slots[at] == BvhLayout::kNode) {
                bvh[index].children[slot] = --last_child;
                children[slot] = boxes[last_child];
            } else if (layout.slots[at] > 0) {
                bvh[index].children[slot] = packets[at].bits;
                children[slot] = bounds_of(store[packets[at]]);
            }
        }
        boxes[index] = quantise(bvh[index], children);
    }
    return bvh;
}

std::vector<std::uint8_t> slots_of(const Bvh& bvh) {
    std::vector<std::uint8_t> slots;
    for (const BvhNode& node : bvh) {
        for (const std::uint32_t child : node.children) {
            slots.push_back(child == 0 ? 0 : child < Packet::kMark ? BvhLayout::kNode : Packet{child}.count());
        }
    }
    return slots;
}

}  // namespace physcore
