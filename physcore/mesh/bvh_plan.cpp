#include "physcore/mesh/bvh.h"
#include "physcore/mesh/sah_tree.h"

namespace physcore {
namespace {

/// The best ways to fit a binary subtree into 1 to 16 slots of a wide node. Entry `i` is for `i + 1` slots.
struct Fit {
    /// The area of all the wide nodes that it then needs.
    std::array<float, kBvhWidth> costs{};

    /// How many of the slots its left child takes. 0 when it keeps to one slot, as a leaf or a wide node of its own.
    std::array<std::uint8_t, kBvhWidth> left_slots{};
};

Fit combine(const Fit& left, const Fit& right, float area) {
    Fit fit;
    for (int slots = 2; slots <= kBvhWidth; ++slots) {
        float best_cost = std::numeric_limits<float>::infinity();
        int best = 1;
        for (int taken = 1; taken < slots; ++taken) {
            const float cost = left.costs[taken - 1] + right.costs[slots - taken - 1];
            best = cost < best_cost ? taken : best;
            best_cost = std::min(best_cost, cost);
        }
        fit.costs[slots - 1] = best_cost;
        fit.left_slots[slots - 1] = static_cast<std::uint8_t>(best);
    }
    fit.costs[0] = area + fit.costs[kBvhWidth - 1];
    for (int entry = 1; entry < kBvhWidth - 1; ++entry) {
        if (fit.costs[entry] <= fit.costs[0]) break;
        fit.costs[entry] = fit.costs[0];
        fit.left_slots[entry] = 0;
    }
    return fit;
}

class Collapser {
public:
    explicit Collapser(const SahTree& tree) : tree_(tree), fits_(tree.nodes.size()) {
        for (std::size_t index = fits_.size(); index-- > 0;) {
            const SahTree::Node& node = tree.nodes[index];
            if (node.left != 0) fits_[index] = combine(fits_[node.left], fits_[node.left + 1], node.area);
        }
    }

    BvhLayout collapse() && {
        layout_.order.reserve(tree_.order.size());
        for (std::size_t next = 0; next < queue_.size(); ++next) {
            place(queue_[next], kBvhWidth);
            layout_.slots.resize((next + 1) * kBvhWidth);
        }
        return std::move(layout_);
    }

private:
    void place(std::uint32_t index, int slots) {
        const SahTree::Node& node = tree_.nodes[index];
        if (const int left_slots = fits_[index].left_slots[slots - 1]; left_slots > 0) {
            place(node.left, left_slots);
            place(node.left + 1, slots - left_slots);
        } else if (node.left != 0) {
            layout_.slots.push_back(BvhLayout::kNode);
            queue_.push_back(index);
        } else {
            layout_.slots.push_back(static_cast<std::uint8_t>(node.count));
            const auto first = tree_.order.begin() + node.first;
            layout_.order.insert(layout_.order.end(), first, first + node.count);
        }
    }

    const SahTree& tree_;
    std::vector<Fit> fits_;
    std::vector<std::uint32_t> queue_{0};
    BvhLayout layout_;
};

}  // namespace

BvhLayout plan_bvh(const MeshGeometry& geometry, Executor* executor) {
    const SahTree tree = build_sah_tree(geometry, executor);
    return Collapser(tree).collapse();
}

}  // namespace physcore
