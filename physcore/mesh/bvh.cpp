#include "physcore/mesh/bvh.h"

#include "physcore/mesh/simd_box.h"

#include <algorithm>

namespace physcore {
namespace {

using simd::Float4;

SimdBox bounds_of(PacketView packet) {
    SimdBox box;
    for (unsigned vertex = 0; vertex < packet.vertex_count(); ++vertex) box.add(to_lanes(packet.vertex(vertex)));
    return box;
}

/// Sets the node's grid and its children's places on it, and gives its own bounds.
SimdBox quantise(BvhNode& node, const std::array<SimdBox, kBvhWidth>& children) {
    SimdBox whole;
    for (const SimdBox& child : children) whole.add(child);
    whole.low.store(node.origin.data());
    const Float4 step = max((whole.high - whole.low) / 254.9f, 1e-20f);
    step.store(node.step.data());

    // The factors outweigh the rounding of the three operations that lead to each bound.
    const Float4 down = (1 - 0x1p-21f) / step;
    const Float4 up = (1 + 0x1p-21f) / step;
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

std::optional<Bvh> assemble_bvh(const BvhLayout& layout, const MeshGeometry& geometry, TriangleStore& store,
                                Executor* executor) {
    std::vector<std::uint8_t> sizes = layout.slots;
    std::ranges::replace(sizes, BvhLayout::kNode, std::uint8_t{0});
    const std::optional<std::vector<Packet>> filled = store.fill(geometry, layout.order, sizes, executor);
    if (!filled) return std::nullopt;
    const std::vector<Packet>& packets = *filled;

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

std::vector<std::uint8_t> slots_of(const Bvh& bvh, const TriangleStore& store) {
    std::vector<std::uint8_t> slots;
    for (const BvhNode& node : bvh) {
        for (const std::uint32_t child : node.children) {
            slots.push_back(child == 0 ? 0 : child < Packet::kMark ? BvhLayout::kNode : store[Packet{child}].size());
        }
    }
    return slots;
}

}  // namespace physcore
