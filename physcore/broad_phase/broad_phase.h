#pragma once

#include "physcore/broad_phase/broad_phase_type.h"
#include "physcore/function_ref.h"
#include "physcore/math/aabb.h"

#include <compare>
#include <cstdint>
#include <memory>
#include <vector>

namespace physcore {

/// The caller's name for a box. It indexes arrays, so keep it small, like a body's slot. A removed one can be reused.
using ProxyId = std::uint32_t;

/// `a < b`.
struct ProxyPair {
    ProxyId a = 0;
    ProxyId b = 0;

    friend auto operator<=>(const ProxyPair&, const ProxyPair&) = default;
};

/// The smallest float box that holds `box`, cut off at 1e18.
[[nodiscard]] Aabb round_outward(const DAabb& box);

/// Finds the boxes that overlap; touching counts. Boxes are taken as given, so fatten those that move. They must be
/// finite and not empty. Queries see every change at once, and may run on many threads while nothing changes.
class BroadPhase {
public:
    virtual ~BroadPhase() = default;

    /// Two static proxies never pair. A static one can still be moved. To change its kind, remove and add it.
    void add(ProxyId id, const Aabb& box, bool is_static);
    void move(ProxyId id, const Aabb& box);
    void remove(ProxyId id);

    /// Makes all of the proxy's pairs new again, as after a change of filter.
    void refresh(ProxyId id);

    [[nodiscard]] const Aabb& box(ProxyId id) const { return proxies_[id].box; }

    /// Replaces `pairs` with those that overlap now and did not at the last call, sorted. All pairs of a proxy that was
    /// added since are new. A pair has ended when its `box`es do not overlap at a call.
    void find_new_pairs(std::vector<ProxyPair>& pairs);

    // Queries return false when the callback stopped them. Their order depends on the type and on past calls alone.

    /// Visits the proxies that overlap `box`, until `visit` returns false.
    virtual bool overlap(const Aabb& box, FunctionRef<bool(ProxyId)> visit) const = 0;

    /// Visits the proxies that `box` touches as it moves along the unit `direction`; a ray is a box around a point.
    /// `visit` returns the distance beyond which it wants no more, or a negative one to stop. The limit never grows.
    virtual bool sweep(const Aabb& box, Vec3 direction, float max_distance,
                       FunctionRef<float(ProxyId)> visit) const = 0;

protected:
    struct Proxy {
        Aabb box;

        /// Its box at the last search for pairs. Empty when all its pairs are new.
        Aabb paired_box;

        bool is_live = false;
        bool is_static = false;
        bool has_changed = false;
    };

    [[nodiscard]] const std::vector<Proxy>& proxies() const { return proxies_; }

    /// Appends the pair if it is new. Any two ids that were ever added may be offered, any number of times.
    void offer_pair(ProxyId a, ProxyId b, std::vector<ProxyPair>& pairs) const {
        const Proxy& first = proxies_[a];
        const Proxy& second = proxies_[b];
        if (a == b || !first.is_live || !second.is_live || (first.is_static && second.is_static)) return;
        if (!first.box.overlaps(second.box) || first.paired_box.overlaps(second.paired_box)) return;
        pairs.push_back(a < b ? ProxyPair{a, b} : ProxyPair{b, a});
    }

private:
    // Each is called once `proxies()` shows the change.
    virtual void on_add(ProxyId id) = 0;
    virtual void on_move(ProxyId id) = 0;
    virtual void on_remove(ProxyId id) = 0;

    /// Offers at least every new pair. `changed` lists the live proxies that were added or moved.
    virtual void offer_pairs(const std::vector<ProxyId>& changed, std::vector<ProxyPair>& pairs) = 0;

    void mark_changed(ProxyId id);

    std::vector<Proxy> proxies_;
    std::vector<ProxyId> changed_;
};

[[nodiscard]] std::unique_ptr<BroadPhase> make_broad_phase(BroadPhaseType type);

}  // namespace physcore
