#include "physcore/mesh/sah_tree.h"

#include "physcore/mesh/bvh.h"
#include "physcore/mesh/simd_box.h"

#include <algorithm>
#include <bit>

namespace physcore {
namespace {

using simd::Float4;

/// Below this depth ranges are halved, which reaches the leaves within `kMaxBvhDepth` whatever the geometry.
constexpr int kMaxSahDepth = kMaxBvhDepth - std::bit_width(kMaxMeshTriangles);

/// A range this small is finished by one task.
constexpr std::uint32_t kTaskSize = 8192;

/// A triangle's bounds. Its index rides in the fourth low lane, marked so that it reads as an ordinary float.
struct Item {
    static constexpr std::uint32_t kMark = 0x40000000U;

    Float4 low;
    Float4 high;

    [[nodiscard]] Float4 doubled_center() const { return low + high; }
    [[nodiscard]] std::uint32_t source() const { return std::bit_cast<std::array<std::uint32_t, 4>>(low)[3] & ~kMark; }
};

Item make_item(const MeshGeometry& geometry, std::uint32_t source) {
    const float mark = std::bit_cast<float>(source | Item::kMark);
    SimdBox box;
    for (const std::uint32_t index : geometry.triangles[source]) {
        const Vec3& point = geometry.vertices[index];
        box.add(Float4(point.x, point.y, point.z, mark));
    }
    return {box.low, box.high};
}

/// Half the surface of three boxes, one in each lane.
PHYSCORE_INLINE Float4 half_areas(const std::array<SimdBox, 3>& boxes) {
    Float4 x = boxes[0].high - boxes[0].low;
    Float4 y = boxes[1].high - boxes[1].low;
    Float4 z = boxes[2].high - boxes[2].low;
    Float4 unused = 0.0f;
    transpose(x, y, z, unused);
    return x * y + (x + y) * z;
}

/// Sorts items by their centres into slices along each axis.
template <int kBins>
class Bins {
public:
    explicit Bins(std::span<const Item> items) {
        SimdBox centers;
        for (const Item& item : items) centers.add(item.doubled_center());
        origin_ = centers.low;
        scale_ = Float4(kBins - 0.01f) / max(centers.high - centers.low, Float4(1e-30f));
        for (const Item& item : items) {
            std::array<std::int32_t, 4> bins;
            truncate(position(item), bins.data());
            const SimdBox box{item.low, item.high};
            add(0, bins[0], box);
            add(1, bins[1], box);
            add(2, bins[2], box);
        }
    }

    /// Moves the items of the cheapest cut's low side to the front, and counts them: 0 when all centres are one point.
    std::uint32_t partition(std::span<Item> items, float& area) const {
        std::array<Float4, kBins> high_costs;
        Side high;
        for (int bin = kBins - 1; bin > 0; --bin) high_costs[bin] = extend(high, bin);
        Side low;
        Float4 best_costs = Aabb::kHuge;
        Float4 best_bins = 0.0f;
        for (int bin = 1; bin < kBins; ++bin) {
            const Float4 costs = extend(low, bin - 1) + high_costs[bin];
            best_bins = select(costs < best_costs, static_cast<float>(bin), best_bins);
            best_costs = min(costs, best_costs);
        }
        extend(high, 0);
        area = first_three(half_areas(high.boxes)).x;

        const int axis = largest_axis(-first_three(best_costs));
        std::uint32_t count = 0;
        for (Item& place : items) {
            // Swapping every item costs less than a branch that cannot be predicted.
            const Item item = place;
            place = items[count];
            items[count] = item;
            count += bits(position(item) < best_bins) >> axis & 1;
        }
        return count;
    }

private:
    struct Side {
        std::array<SimdBox, 3> boxes;
        std::array<std::int32_t, 4> counts{};
    };

    [[nodiscard]] Float4 position(const Item& item) const { return (item.doubled_center() - origin_) * scale_; }

    void add(int axis, int bin, const SimdBox& box) {
        boxes_[axis][bin].add(box);
        ++counts_[bin][axis];
    }

    /// Adds a bin on each axis, and gives the side's cost: a packet costs the same however full it is. An empty side's
    /// area is infinite, so its cost is NaN, which never wins.
    PHYSCORE_INLINE Float4 extend(Side& side, int bin) const {
        constexpr std::int32_t kCapacity = Packet::kCapacity;
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; ++axis) side.boxes[axis].add(boxes_[axis][bin]);
        std::array<float, 4> packets;
        for (int lane = 0; lane < 4; ++lane) {
            side.counts[lane] += counts_[bin][lane];
            packets[lane] =
                static_cast<float>((side.counts[lane] + kCapacity - 1) >> std::countr_zero(Packet::kCapacity));
        }
        return half_areas(side.boxes) * Float4::load(packets.data());
    }

    Float4 origin_;
    Float4 scale_;
    std::array<std::array<SimdBox, kBins>, 3> boxes_;
    std::array<std::array<std::int32_t, 4>, kBins> counts_{};
};

/// Splits the node, and goes on below it if `finish` is set.
void split(std::vector<SahTree::Node>& nodes, std::uint32_t index, int depth, std::span<Item> all, bool finish) {
    const std::uint32_t first = nodes[index].first;
    const std::uint32_t count = nodes[index].count;
    if (count <= Packet::kCapacity) return;
    const std::span<Item> items = all.subspan(first, count);
    float& area = nodes[index].area;
    std::uint32_t low_count =
        count <= 128 ? Bins<16>(items).partition(items, area) : Bins<32>(items).partition(items, area);
    if (low_count == 0 || depth >= kMaxSahDepth) low_count = count / 2;

    const auto left = static_cast<std::uint32_t>(nodes.size());
    nodes[index].left = left;
    nodes.push_back({first, low_count});
    nodes.push_back({first + low_count, count - low_count});
    if (!finish) return;
    split(nodes, left, depth + 1, all, true);
    split(nodes, left + 1, depth + 1, all, true);
}

/// Puts a subtree in the place of the node that it grew from.
void graft(std::vector<SahTree::Node>& nodes, std::uint32_t index, std::vector<SahTree::Node> subtree) {
    for (SahTree::Node& node : subtree) {
        if (node.left != 0) node.left += static_cast<std::uint32_t>(nodes.size() - 1);
    }
    nodes[index] = subtree.front();
    nodes.insert(nodes.end(), subtree.begin() + 1, subtree.end());
}

}  // namespace

SahTree build_sah_tree(const MeshGeometry& geometry, Executor* executor) {
    const auto count = static_cast<std::uint32_t>(geometry.triangles.size());
    const auto storage = std::make_unique_for_overwrite<Item[]>(count);
    const std::span items(storage.get(), count);
    run_tasks(executor, (count + kTaskSize - 1) / kTaskSize, [&](std::size_t task) {
        const auto first = static_cast<std::uint32_t>(task) * kTaskSize;
        for (std::uint32_t index = first; index < std::min(count, first + kTaskSize); ++index)
            items[index] = make_item(geometry, index);
    });

    // A level at a time. Each task depends on its own range alone, so threads cannot change the result.
    SahTree tree{.nodes = {{0, count}}};
    tree.nodes.reserve(count / 3);
    std::vector<std::uint32_t> open{0};
    for (int depth = 0; !open.empty(); ++depth) {
        std::vector<std::vector<SahTree::Node>> subtrees(open.size());
        run_tasks(executor, open.size(), [&](std::size_t task) {
            subtrees[task] = {tree.nodes[open[task]]};
            split(subtrees[task], 0, depth, items, subtrees[task][0].count <= kTaskSize);
        });
        std::vector<std::uint32_t> next;
        for (std::size_t task = 0; task < open.size(); ++task) {
            graft(tree.nodes, open[task], std::move(subtrees[task]));
            const SahTree::Node& node = tree.nodes[open[task]];
            if (node.count > kTaskSize) next.insert(next.end(), {node.left, node.left + 1});
        }
        open = std::move(next);
    }
    tree.order.resize(count);
    std::ranges::transform(items, tree.order.begin(), &Item::source);
    return tree;
}

}  // namespace physcore
