#pragma once

#include "physcore/broad_phase/broad_phase.h"

#include <array>
#include <vector>

namespace physcore {

/// Keeps the ends of all boxes sorted along each axis. Two boxes can begin to overlap only when the low end of one
/// passes the high end of the other, so the swaps that a move causes are the pair events (Baraff 1992).
class SweepAndPrune final : public BroadPhase {
public:
    bool overlap(const Aabb& box, FunctionRef<bool(ProxyId)> visit) const override;
    bool sweep(const Aabb& box, Vec3 direction, float max_distance, FunctionRef<float(ProxyId)> visit) const override;

private:
    struct End {
        float value = 0;
        std::uint32_t is_high : 1 = 0;
        ProxyId id : 31 = 0;
    };

    struct Entry {
        /// Where its low and high end stand on each axis.
        std::array<std::array<std::uint32_t, 2>, 3> places{};

        /// Otherwise any ends with its id are left over from a removed proxy.
        bool is_sorted = false;
        bool is_waiting = false;
    };

    void on_add(ProxyId id) override;
    void on_move(ProxyId id) override;
    void on_remove(ProxyId id) override;
    void offer_pairs(const std::vector<ProxyId>& changed, std::vector<ProxyPair>& pairs) override;

    void shift(int axis, std::uint32_t place, float value);
    void merge_waiting();
    void offer_pairs_of_waiting(std::vector<ProxyPair>& pairs) const;

    /// Visits at least the proxies that reach into `low` to `high` along X.
    template <class Visit>
    bool scan(float low, float high, const Visit& visit) const;

    std::array<std::vector<End>, 3> axes_;
    std::vector<Entry> entries_;

    /// Added since the last search. They are merged in together, since each alone would cross half of every axis.
    std::vector<ProxyId> waiting_;
    std::size_t removed_count_ = 0;

    std::vector<ProxyPair> crossings_;
};

}  // namespace physcore
