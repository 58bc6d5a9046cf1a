#include "physcore/broad_phase/aabb_tree.h"

#include <algorithm>
#include <tuple>

namespace physcore {
namespace {

/// Rotations seek small boxes until siblings differ in height by more than this, and then balance, so that equal or
/// nested boxes cannot make a list of the tree.
constexpr int kMaxImbalance = 6;

float half_area(const Aabb& box) {
    const Vec3 size = box.high - box.low;
    return size.x * size.y + size.y * size.z + size.z * size.x;
}

Aabb joined(Aabb a, const Aabb& b) {
    a.add(b);
    return a;
}

}  // namespace

void AabbTree::insert(ProxyId id, const Aabb& box) {
    const Index leaf = allocate({.box = box, .children = {id, kNone}});
    if (id >= leaves_.size()) leaves_.resize(std::size_t{id} + 1);
    leaves_[id] = {leaf, box};
    if (root_ == kNone) {
        root_ = leaf;
        return;
    }
    const Index sibling = best_sibling(box);
    const Index fork = allocate({.children = {sibling, leaf}});
    replace_child(nodes_[sibling].parent, sibling, fork);
    nodes_[sibling].parent = nodes_[leaf].parent = fork;
    for (Index index = fork; index != kNone; index = nodes_[index].parent) {
        rotate(index);
        refit(index);
    }
}

void AabbTree::erase(ProxyId id) {
    const Index leaf = leaves_[id].node;
    const Index fork = nodes_[leaf].parent;
    free_nodes_.push_back(leaf);
    if (fork == kNone) {
        root_ = kNone;
        return;
    }
    const auto [first, second] = nodes_[fork].children;
    replace_child(nodes_[fork].parent, fork, first == leaf ? second : first);
    free_nodes_.push_back(fork);
    refit_upward(nodes_[fork].parent);
}

void AabbTree::move(ProxyId id, const Aabb& box) {
    // Its neighbours in the tree are still good ones while it is near home and of much the same size.
    const Leaf& leaf = leaves_[id];
    if (leaf.home.contains(box.center()) && box.contains(leaf.home.center()) &&
        half_area(box) <= 4 * half_area(leaf.home)) {
        nodes_[leaf.node].box = box;
        refit_upward(nodes_[leaf.node].parent);
        return;
    }
    erase(id);
    insert(id, box);
}

void AabbTree::refit_upward(Index index) {
    for (; index != kNone; index = nodes_[index].parent) {
        const Node before = nodes_[index];
        refit(index);
        if (nodes_[index].box == before.box && nodes_[index].height == before.height) return;
    }
}

AabbTree::Index AabbTree::allocate(const Node& node) {
    if (free_nodes_.empty()) {
        nodes_.push_back(node);
        return static_cast<Index>(nodes_.size() - 1);
    }
    const Index index = free_nodes_.back();
    free_nodes_.pop_back();
    nodes_[index] = node;
    return index;
}

/// Walks toward the child that grows least, and keeps the place on the way that adds the least area to the tree.
AabbTree::Index AabbTree::best_sibling(const Aabb& box) const {
    const float own_area = half_area(box);
    Index best = root_;
    float best_cost = BoxCast::kMiss;
    float inherited = 0;
    for (Index index = root_;;) {
        const Node& node = nodes_[index];
        const float area = half_area(joined(node.box, box));
        if (inherited + area <= best_cost) {
            best = index;
            best_cost = inherited + area;
        }
        inherited += area - half_area(node.box);
        if (node.height == 0 || inherited + own_area > best_cost) return best;

        const auto rank = [&](Index child) {
            const Node& below = nodes_[child];
            const float grown = half_area(joined(below.box, box));
            const float least_cost = below.height == 0 ? grown : grown - half_area(below.box) + own_area;
            return std::tuple(least_cost, length_squared(below.box.center() - box.center()), below.height);
        };
        index = node.children[rank(node.children[1]) < rank(node.children[0]) ? 1 : 0];
    }
}

void AabbTree::replace_child(Index parent, Index old_child, Index new_child) {
    nodes_[new_child].parent = parent;
    if (parent == kNone) {
        root_ = new_child;
        return;
    }
    std::array<Index, 2>& children = nodes_[parent].children;
    children[children[0] == old_child ? 0 : 1] = new_child;
}

void AabbTree::refit(Index index) {
    Node& node = nodes_[index];
    const Node& first = nodes_[node.children[0]];
    const Node& second = nodes_[node.children[1]];
    node.box = joined(first.box, second.box);
    node.height = 1 + std::max(first.height, second.height);
}

/// Swaps a child with one of its nephews, if that helps.
void AabbTree::rotate(Index index) {
    const std::array<Index, 2> children = nodes_[index].children;
    Index best_child = kNone;
    Index best_nephew = kNone;
    float best_gain = 0;
    for (int side = 0; side < 2; ++side) {
        const Node& child = nodes_[children[side]];
        const Node& sibling = nodes_[children[1 - side]];
        if (sibling.height == 0) continue;
        for (int which = 0; which < 2; ++which) {
            const Node& rising = nodes_[sibling.children[which]];
            const Node& staying = nodes_[sibling.children[1 - which]];
            const bool restores_balance =
                sibling.height > child.height + kMaxImbalance && rising.height >= staying.height;
            const bool keeps_balance = std::max(child.height, staying.height) < rising.height + kMaxImbalance;
            if (!restores_balance && !keeps_balance) continue;
            const float gain =
                restores_balance ? BoxCast::kMiss : half_area(sibling.box) - half_area(joined(child.box, staying.box));
            if (gain > best_gain) {
                best_gain = gain;
                best_child = children[side];
                best_nephew = sibling.children[which];
            }
        }
    }
    if (best_child == kNone) return;
    const Index sibling = nodes_[best_nephew].parent;
    replace_child(index, best_child, best_nephew);
    replace_child(sibling, best_nephew, best_child);
    refit(sibling);
}

bool AabbTree::overlap(const Aabb& box, FunctionRef<bool(ProxyId)> visit) const {
    return root_ == kNone || !nodes_[root_].box.overlaps(box) || overlap_below(root_, BoxProbe(box), visit);
}

bool AabbTree::overlap_below(Index start, const BoxProbe& probe, FunctionRef<bool(ProxyId)> visit) const {
    // Breadth first, so that the tests of one node need not wait for those of the last.
    std::array<Index, 256> queue;
    queue[0] = start;
    for (std::size_t front = 0, back = 1; front != back; ++front) {
        const Index index = queue[front % queue.size()];
        const Node& node = nodes_[index];
        if (node.height == 0) {
            if (!visit(node.children[0])) return false;
        } else if (back - front + 2 > queue.size()) {
            if (!overlap_below(index, probe, visit)) return false;
        } else {
            for (const Index child : node.children) {
                queue[back % queue.size()] = child;
                back += probe.overlaps(nodes_[child].box) ? 1 : 0;
            }
        }
    }
    return true;
}

bool AabbTree::sweep(BoxCast& cast, FunctionRef<float(ProxyId)> visit) const {
    return root_ == kNone || !cast.reaches(cast.entry(nodes_[root_].box)) || sweep_below(nodes_[root_], cast, visit);
}

bool AabbTree::sweep_below(const Node& node, BoxCast& cast, FunctionRef<float(ProxyId)> visit) const {
    if (node.height == 0) return cast.clip(visit(node.children[0]));
    const std::array entries{cast.entry(nodes_[node.children[0]].box), cast.entry(nodes_[node.children[1]].box)};
    const int nearer = entries[1] < entries[0] ? 1 : 0;
    for (const int side : {nearer, 1 - nearer}) {
        if (cast.reaches(entries[side]) && !sweep_below(nodes_[node.children[side]], cast, visit)) return false;
    }
    return true;
}

}  // namespace physcore
