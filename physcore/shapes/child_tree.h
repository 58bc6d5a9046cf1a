#pragma once

#include "physcore/math/aabb.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace physcore {

/// A balanced tree of boxes over a compound's children. A visitor returns false to stop, and so does the search.
class ChildTree {
public:
    ChildTree() = default;
    explicit ChildTree(std::span<const Aabb> boxes);

    /// Visits the children whose boxes pass `test`, which must also pass every box that holds such a one.
    template <class Test, class Visit>
    bool search(Test test, Visit visit) const {
        for (std::uint32_t at = 0; at < nodes_.size();) {
            const Node& node = nodes_[at];
            const bool meets = test(node.box);
            if (meets && node.size == 1 && !visit(node.child)) return false;
            at += meets ? 1 : node.size;
        }
        return true;
    }

    /// Visits the children whose boxes meet `box`.
    template <class Visit>
    bool overlap(const Aabb& box, Visit visit) const {
        return search([&](const Aabb& node) { return node.overlaps(box); }, visit);
    }

    /// Visits, roughly from near to far, the children that a moving box reaches within `limit`, which the visitor
    /// may lower.
    template <class Visit>
    bool sweep(DVec3 center, Vec3 half_extents, DVec3 direction, const float& limit, Visit visit) const {
        const auto reciprocal = [](double value) { return 1 / (value == 0 ? 1e-100 : value); };
        const DVec3 pace{reciprocal(direction.x), reciprocal(direction.y), reciprocal(direction.z)};
        const DVec3 low = center - to_double(half_extents);
        const DVec3 high = center + to_double(half_extents);

        // The tree is balanced, so no deeper than an index has bits.
        std::array<std::uint32_t, 34> stack{};
        for (int count = 1; count > 0;) {
            const std::uint32_t at = stack[--count];
            const Node& node = nodes_[at];
            const DVec3 to_low = multiply(to_double(node.box.low) - high, pace);
            const DVec3 to_high = multiply(to_double(node.box.high) - low, pace);
            const double enter = std::max(0.0, max_component(min(to_low, to_high)));
            if (enter > std::min<double>(limit, min_component(max(to_low, to_high)))) continue;
            if (node.size == 1) {
                if (!visit(node.child)) return false;
                continue;
            }
            const std::uint32_t lower = at + 1;
            const std::uint32_t upper = lower + nodes_[lower].size;
            const bool rising = direction[static_cast<int>(node.axis)] >= 0;
            stack[count++] = rising ? upper : lower;
            stack[count++] = rising ? lower : upper;
        }
        return true;
    }

private:
    /// In depth-first order.
    struct Node {
        Aabb box;

        /// Nodes in this subtree; 1 for a leaf.
        std::uint32_t size = 1;
        std::uint32_t child = 0;
        std::uint32_t axis = 0;
    };

    void build(std::span<const Aabb> boxes, std::span<std::uint32_t> children);

    std::vector<Node> nodes_;
};

}  // namespace physcore
