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

/// A triangle's bounds. Its index rides in the fourth low lane, marked so that it reads as an ordinary float, and its
/// size in the fourth high lane.
struct Item {
    static constexpr std::uint32_t kMark = 0x40000000U;

    Float4 low;
    Float4 high;

    /// Twice its centre, and its size. A cut by size takes a floor or a wall out of the clutter on it, whose boxes it
    /// would swell all the way down the tree.
    [[nodiscard]] Float4 key() const { return low * Float4(1, 1, 1, 0) + high; }
    [[nodiscard]] std::uint32_t source() const { return std::bit_cast<std::array<std::uint32_t, 4>>(low)[3] & ~kMark; }
};

Item make_item(const MeshGeometry& geometry, std::uint32_t source) {
    const float mark = std::bit_cast<float>(source | Item::kMark);
    SimdBox box;
    for (const std::uint32_t index : geometry.triangles[source]) {
        const Vec3& point = geometry.vertices[index];
        box.add(Float4(point.x, point.y, point.z, mark));
    }
    const Vec3 high = first_three(box.high);
    const Vec3 size = high - first_three(box.low);
    return {box.low, Float4(high.x, high.y, high.z, size.x + size.y + size.z)};
}

/// Half the surface of four boxes, one in each lane.
PHYSCORE_INLINE Float4 half_areas(const std::array<SimdBox, 4>& boxes) {
    Float4 x = boxes[0].high - boxes[0].low;
    Float4 y = boxes[1].high - boxes[1].low;
    Float4 z = boxes[2].high - boxes[2].low;
    Float4 w = boxes[3].high - boxes[3].low;
    transpose(x, y, z, w);
    return x * y + (x + y) * z;
}

/// Sorts items into slices along each axis of their keys.
template <int kBins>
class Bins {
public:
    explicit Bins(std::span<const Item> items) {
        SimdBox centers;
        for (const Item& item : items) centers.add(item.key());
        origin_ = centers.low;
        scale_ = Float4(kBins - 0.01f) / max(centers.high - centers.low, Float4(1e-30f));
        for (const Item& item : items) {
            std::array<std::int32_t, 4> bins;
            truncate(position(item), bins.data());
            const SimdBox box{item.low, item.high};
            add(0, bins[0], box);
            add(1, bins[1], box);
            add(2, bins[2], box);
            add(3, bins[3], box);
        }
    }

    /// Moves the items of the cheapest cut's low side to the front, and counts them: 0 when all keys are equal.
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

        std::array<float, 4> costs;
        best_costs.store(costs.data());
        const auto axis = std::ranges::min_element(costs) - costs.begin();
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
        std::array<SimdBox, 4> boxes;
        std::array<std::int32_t, 4> counts{};
    };

    [[nodiscard]] Float4 position(const Item& item) const { return (item.key() - origin_) * scale_; }

    void add(int axis, int bin, const SimdBox& box) {
        boxes_[axis][bin].add(box);
        ++counts_[bin][axis];
    }

    /// Adds a bin on each axis, and gives the side's cost: a packet costs nearly the same however full it is. An empty
    /// side's area is infinite, so its cost is NaN, which never wins.
    PHYSCORE_INLINE Float4 extend(Side& side, int bin) const {
        constexpr std::int32_t kCapacity = Packet::kCapacity;
#pragma GCC unroll 4
        for (int axis = 0; axis < 4; ++axis) side.boxes[axis].add(boxes_[axis][bin]);
        std::array<float, 4> packets;
        for (int lane = 0; lane < 4; ++lane) {
            side.counts[lane] += counts_[bin][lane];
            const std::int32_t count = side.counts[lane];
            packets[lane] = static_cast<float>(((count + kCapacity - 1) & -kCapacity) * 2 + count);
        }
        return half_areas(side.boxes) * Float4::load(packets.data());
    }

    Float4 origin_;
    Float4 scale_;
    std::array<std::array<SimdBox, kBins>, 4> boxes_;
    std::array<std::array<std::int32_t, 4>, kBins> counts_{};
};

bool fits_packet(const MeshGeometry& geometry, std::span<const Item> items) {
    if (items.size() > Packet::kCapacity) return false;
    if (3 * items.size() <= Packet::kCapacity) return true;
    std::array<std::uint32_t, Packet::kCapacity> sources;
    std::ranges::transform(items, sources.begin(), &Item::source);
    return fitting_count(geometry, std::span(sources).first(items.size())) == items.size();
}

/// Splits the node, and goes on below it if `finish` is set.
void split(const MeshGeometry& geometry, std::vector<SahTree::Node>& nodes, std::uint32_t index, int depth,
           std::span<Item> all, bool finish) {
    const std::uint32_t first = nodes[index].first;
    const std::uint32_t count = nodes[index].count;
    const std::span<Item> items = all.subspan(first, count);
    if (fits_packet(geometry, items)) return;
    float& area = nodes[index].area;
    std::uint32_t low_count =
        count <= 128 ? Bins<16>(items).partition(items, area) : Bins<32>(items).partition(items, area);
    if (low_count == 0 || depth >= kMaxSahDepth) low_count = count / 2;

    const auto left = static_cast<std::uint32_t>(nodes.size());
    nodes[index].left = left;
    nodes.push_back({first, low_count});
    nodes.push_back({first + low_count, count - low_count});
    if (!finish) return;
    split(geometry, nodes, left, depth + 1, all, true);
    split(geometry, nodes, left + 1, depth + 1, all, true);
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
            split(geometry, subtrees[task], 0, depth, items, subtrees[task][0].count <= kTaskSize);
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
