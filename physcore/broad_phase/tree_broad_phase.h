#pragma once

#include "physcore/broad_phase/box_cast.h"
#include "physcore/broad_phase/broad_phase.h"

namespace physcore {

/// Finds pairs by querying around each proxy that changed. Static proxies have a tree of their own, which the moving
/// ones neither spoil nor are spoilt by.
template <class Tree>
class TreeBroadPhase final : public BroadPhase {
public:
    bool overlap(const Aabb& box, FunctionRef<bool(ProxyId)> visit) const override {
        return static_.overlap(box, visit) && moving_.overlap(box, visit);
    }

    bool sweep(const Aabb& box, Vec3 direction, float max_distance, FunctionRef<float(ProxyId)> visit) const override {
        BoxCast cast(box, direction, max_distance);
        return static_.sweep(cast, visit) && moving_.sweep(cast, visit);
    }

private:
    Tree& tree_of(ProxyId id) { return proxies()[id].is_static ? static_ : moving_; }

    void on_add(ProxyId id) override { tree_of(id).insert(id, box(id)); }
    void on_remove(ProxyId id) override { tree_of(id).erase(id); }
    void on_move(ProxyId id) override { tree_of(id).move(id, box(id)); }

    void offer_pairs(const std::vector<ProxyId>& changed, std::vector<ProxyPair>& pairs) override {
        for (const ProxyId id : changed) {
            const auto offer = [&](ProxyId other) {
                // When both changed, both find the pair.
                if (id < other || !proxies()[other].has_changed) offer_pair(id, other, pairs);
                return true;
            };
            moving_.overlap(box(id), offer);
            if (!proxies()[id].is_static) static_.overlap(box(id), offer);
        }
    }

    Tree static_;
    Tree moving_;
};

}  // namespace physcore
