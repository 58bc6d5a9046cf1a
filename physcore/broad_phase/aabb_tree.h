#pragma once

#include "physcore/broad_phase/box_cast.h"
#include "physcore/broad_phase/box_probe.h"
#include "physcore/broad_phase/broad_phase.h"

#include <array>
#include <vector>

namespace physcore {

/// A binary tree of boxes, kept good under change by rotations (Kopta et al. 2012).
class AabbTree {
public:
    void insert(ProxyId id, const Aabb& box);
    void move(ProxyId id, const Aabb& box);
    void erase(ProxyId id);

    bool overlap(const Aabb& box, FunctionRef<bool(ProxyId)> visit) const;
    bool sweep(BoxCast& cast, FunctionRef<float(ProxyId)> visit) const;

private:
    using Index = std::uint32_t;
    static constexpr Index kNone = 0xffffffffU;

    struct Node {
        Aabb box;
        Index parent = kNone;

        /// 0 for a leaf, whose first child is its proxy.
        int height = 0;
        std::array<Index, 2> children{};
    };

    struct Leaf {
        Index node = kNone;

        /// The box that its place in the tree was chosen for.
        Aabb home;
    };

    Index allocate(const Node& node);
    [[nodiscard]] Index best_sibling(const Aabb& box) const;
    void replace_child(Index parent, Index old_child, Index new_child);
    void refit(Index index);
    void refit_upward(Index index);
    void rotate(Index index);

    bool overlap_below(Index start, const BoxProbe& probe, FunctionRef<bool(ProxyId)> visit) const;
    bool sweep_below(const Node& node, BoxCast& cast, FunctionRef<float(ProxyId)> visit) const;

    std::vector<Node> nodes_;
    std::vector<Index> free_nodes_;
    std::vector<Leaf> leaves_;
    Index root_ = kNone;
};

}  // namespace physcore
