#include "physcore/broad_phase/broad_phase.h"

#include "physcore/broad_phase/aabb_tree.h"
#include "physcore/broad_phase/quadtree.h"
#include "physcore/broad_phase/sweep_and_prune.h"
#include "physcore/broad_phase/tree_broad_phase.h"

#include <algorithm>
#include <bit>
#include <cassert>

namespace physcore {
namespace {

/// The area of a box this large still fits a float.
constexpr double kMaxCoordinate = 1e18;

PHYSCORE_INLINE float round_up(double value) {
    const double held = std::clamp(value, -kMaxCoordinate, kMaxCoordinate);
    const auto nearest = static_cast<float>(held);
    // The next float up is the next integer away from zero, or below zero toward it. No branch: it goes either way.
    const auto pattern = std::bit_cast<std::int32_t>(nearest);
    return std::bit_cast<float>(pattern + static_cast<std::int32_t>(nearest < held) * (pattern >> 31 | 1));
}

}  // namespace

Aabb round_outward(const DAabb& box) {
    return {{-round_up(-box.low.x), -round_up(-box.low.y), -round_up(-box.low.z)},
            {round_up(box.high.x), round_up(box.high.y), round_up(box.high.z)}};
}

void BroadPhase::add(ProxyId id, const Aabb& box, bool is_static) {
    if (id >= proxies_.size()) proxies_.resize(std::size_t{id} + 1);
    Proxy& proxy = proxies_[id];
    assert(!proxy.is_live && is_finite(box.low) && is_finite(box.high) && !box.empty());
    proxy = {.box = box, .is_live = true, .is_static = is_static, .has_changed = proxy.has_changed};
    mark_changed(id);
    on_add(id);
}

void BroadPhase::move(ProxyId id, const Aabb& box) {
    assert(proxies_[id].is_live && is_finite(box.low) && is_finite(box.high) && !box.empty());
    proxies_[id].box = box;
    mark_changed(id);
    on_move(id);
}

void BroadPhase::remove(ProxyId id) {
    assert(proxies_[id].is_live);
    proxies_[id].is_live = false;
    on_remove(id);
}

void BroadPhase::refresh(ProxyId id) {
    const Proxy proxy = proxies_[id];
    remove(id);
    add(id, proxy.box, proxy.is_static);
}

void BroadPhase::find_new_pairs(std::vector<ProxyPair>& pairs) {
    pairs.clear();
    std::erase_if(changed_, [&](ProxyId id) {
        proxies_[id].has_changed = proxies_[id].is_live;
        return !proxies_[id].is_live;
    });
    offer_pairs(changed_, pairs);
    std::ranges::sort(pairs);
    pairs.erase(std::unique(pairs.begin(), pairs.end()), pairs.end());
    for (const ProxyId id : changed_) {
        proxies_[id].paired_box = proxies_[id].box;
        proxies_[id].has_changed = false;
    }
    changed_.clear();
}

void BroadPhase::mark_changed(ProxyId id) {
    if (!proxies_[id].has_changed) changed_.push_back(id);
    proxies_[id].has_changed = true;
}

std::unique_ptr<BroadPhase> make_broad_phase(BroadPhaseType type) {
    if (type == BroadPhaseType::kSweepAndPrune) return std::make_unique<SweepAndPrune>();
    if (type == BroadPhaseType::kQuadtree) return std::make_unique<TreeBroadPhase<Quadtree>>();
    return std::make_unique<TreeBroadPhase<AabbTree>>();
}

}  // namespace physcore
