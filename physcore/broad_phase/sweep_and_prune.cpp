#include "physcore/broad_phase/sweep_and_prune.h"

#include "physcore/broad_phase/box_cast.h"
#include "physcore/broad_phase/box_probe.h"

#include <algorithm>

namespace physcore {
namespace {

/// Low ends come first among equals, so that boxes which touch overlap.
constexpr auto kComesBefore = [](const auto& a, const auto& b) {
    return a.value < b.value || (a.value == b.value && a.is_high < b.is_high);
};

}  // namespace

void SweepAndPrune::on_add(ProxyId id) {
    if (id >= entries_.size()) entries_.resize(std::size_t{id} + 1);
    if (!entries_[id].is_waiting) waiting_.push_back(id);
    entries_[id].is_waiting = true;
}

void SweepAndPrune::on_remove(ProxyId id) {
    if (entries_[id].is_sorted) ++removed_count_;
    entries_[id].is_sorted = false;
}

void SweepAndPrune::on_move(ProxyId id) {
    if (!entries_[id].is_sorted) return;
    for (int axis = 0; axis < 3; ++axis) {
        const std::array values{box(id).low[axis], box(id).high[axis]};
        const std::array<std::uint32_t, 2>& places = entries_[id].places[axis];
        // The leading end goes first, so that the two never pass each other.
        const int leader = values[1] > axes_[axis][places[1]].value ? 1 : 0;
        for (const int end : {leader, 1 - leader}) shift(axis, places[end], values[end]);
    }
}

void SweepAndPrune::shift(int axis, std::uint32_t place, float value) {
    std::vector<End>& ends = axes_[axis];
    End moving = ends[place];
    moving.value = value;
    const BoxProbe probe(box(moving.id));
    const auto pass = [&](std::uint32_t next, bool upward) {
        const End passed = ends[next];
        // Overlap is rare, so testing it first makes the branch easy to predict.
        if (probe.overlaps(box(passed.id)) && moving.is_high == upward && passed.is_high != upward)
            crossings_.push_back({moving.id, passed.id});
        ends[place] = passed;
        entries_[passed.id].places[axis][passed.is_high] = place;
        place = next;
    };
    while (place > 0 && kComesBefore(moving, ends[place - 1])) pass(place - 1, false);
    while (place + 1 < ends.size() && kComesBefore(ends[place + 1], moving)) pass(place + 1, true);
    ends[place] = moving;
    entries_[moving.id].places[axis][moving.is_high] = place;
}

void SweepAndPrune::offer_pairs(const std::vector<ProxyId>& /*changed*/, std::vector<ProxyPair>& pairs) {
    for (const auto [a, b] : crossings_) offer_pair(a, b, pairs);
    crossings_.clear();

    // The ends of removed proxies do no harm, so they stay until they are a good share of all.
    if (waiting_.empty() && 8 * removed_count_ <= axes_[0].size()) return;
    merge_waiting();
    offer_pairs_of_waiting(pairs);
    for (const ProxyId id : waiting_) entries_[id].is_waiting = false;
    waiting_.clear();
}

void SweepAndPrune::merge_waiting() {
    for (int axis = 0; axis < 3; ++axis) {
        std::vector<End>& ends = axes_[axis];
        std::erase_if(ends, [&](End end) { return !entries_[end.id].is_sorted; });
        const auto kept = std::ssize(ends);
        for (const ProxyId id : waiting_) {
            if (!proxies()[id].is_live) continue;
            ends.push_back({box(id).low[axis], 0, id});
            ends.push_back({box(id).high[axis], 1, id});
        }
        std::stable_sort(ends.begin() + kept, ends.end(), kComesBefore);
        std::inplace_merge(ends.begin(), ends.begin() + kept, ends.end(), kComesBefore);
        for (std::uint32_t place = 0; place < ends.size(); ++place) {
            entries_[ends[place].id].places[axis][ends[place].is_high] = place;
        }
    }
    for (const ProxyId id : waiting_) entries_[id].is_sorted = proxies()[id].is_live;
    removed_count_ = 0;
}

/// One sweep along X, with the old and the new proxies that are open at each point.
void SweepAndPrune::offer_pairs_of_waiting(std::vector<ProxyPair>& pairs) const {
    std::vector<ProxyId> open_old;
    std::vector<ProxyId> open_new;
    for (const End end : axes_[0]) {
        if (end.is_high) continue;
        const auto meet = [&](std::vector<ProxyId>& open) {
            std::erase_if(open, [&](ProxyId other) { return box(other).high.x < end.value; });
            for (const ProxyId other : open) offer_pair(end.id, other, pairs);
        };
        const bool is_new = entries_[end.id].is_waiting;
        meet(open_new);
        if (is_new) meet(open_old);
        (is_new ? open_new : open_old).push_back(end.id);
    }
}

template <class Visit>
bool SweepAndPrune::scan(float low, float high, const Visit& visit) const {
    for (const ProxyId id : waiting_) {
        if (proxies()[id].is_live && !visit(id)) return false;
    }
    // Either the low ends up to `high` or the high ends from `low` on will do: take the shorter run.
    const std::vector<End>& ends = axes_[0];
    const auto stop = std::ranges::upper_bound(ends, high, {}, &End::value);
    const auto start = std::ranges::lower_bound(ends, low, {}, &End::value);
    const bool use_high = ends.end() - start < stop - ends.begin();
    return std::all_of(use_high ? start : ends.begin(), use_high ? ends.end() : stop, [&](End end) {
        return end.is_high != use_high || !entries_[end.id].is_sorted || visit(end.id);
    });
}

bool SweepAndPrune::overlap(const Aabb& query, FunctionRef<bool(ProxyId)> visit) const {
    const BoxProbe probe(query);
    return scan(query.low.x, query.high.x, [&](ProxyId id) { return !probe.overlaps(box(id)) || visit(id); });
}

bool SweepAndPrune::sweep(const Aabb& query, Vec3 direction, float max_distance,
                          FunctionRef<float(ProxyId)> visit) const {
    BoxCast cast(query, direction, max_distance);
    const float travel = direction.x * std::min(max_distance, Aabb::kHuge) * (1 + 0x1p-21f);
    return scan(query.low.x + std::min(travel, 0.0f), query.high.x + std::max(travel, 0.0f),
                [&](ProxyId id) { return !cast.reaches(cast.entry(box(id))) || cast.clip(visit(id)); });
}

}  // namespace physcore
