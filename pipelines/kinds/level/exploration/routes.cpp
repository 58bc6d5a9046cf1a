#include "pipelines/kinds/level/exploration/routes.h"

#include <numeric>
#include <queue>

namespace pipelines::level::exploration {

using namespace physcore;

Routes::Routes(const ReachGraph& graph, Gait gait)
    : graph_(graph), starts_(graph.spots.size() + 2), visited_(graph.spots.size()) {
    const auto counts = [&](const Arc& arc) {
        return arc.to != kNone && arc.to != arc.from && (gait == Gait::kAny || !arc.is_jump);
    };
    for (const Arc& arc : graph.arcs) starts_[arc.from + 2] += counts(arc) ? 1 : 0;
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    ways_.resize(starts_.back());
    ends_.resize(starts_.back());
    for (std::uint32_t k = 0; k < graph.arcs.size(); ++k) {
        const Arc& arc = graph.arcs[k];
        if (!counts(arc)) continue;
        const std::uint32_t at = starts_[arc.from + 1]++;
        ways_[at] = k;
        ends_[at] = arc.to;
    }
    find_regions();
    homes_.resize(region_count());
    for (const std::uint32_t start : graph.starts) homes_[region_of(start)] = true;
}

std::vector<bool> Routes::reached_on_foot() const {
    std::vector<bool> reached(regions_.size());
    for (std::vector<std::uint32_t> open = graph_.starts; !open.empty();) {
        const std::uint32_t spot = open.back();
        open.pop_back();
        if (reached[spot]) continue;
        reached[spot] = true;
        for (const std::uint32_t index : ways_from(spot)) {
            if (const Arc& arc = graph_.arcs[index]; !arc.is_jump && !reached[arc.to]) open.push_back(arc.to);
        }
    }
    return reached;
}

/// Strongly connected components (Tarjan 1972), without recursion.
void Routes::find_regions() {
    struct Visit {
        std::uint32_t spot;
        std::uint32_t next_way;
    };
    const std::size_t count = visited_.size();
    regions_.assign(count, kNone);
    std::vector<std::uint32_t> order(count, kNone);
    std::vector<std::uint32_t> lowest(count);
    std::vector<std::uint32_t> open;
    std::vector<Visit> path;
    std::uint32_t entered = 0;
    const auto enter = [&](std::uint32_t spot) {
        order[spot] = lowest[spot] = entered++;
        open.push_back(spot);
        path.push_back({spot, starts_[spot]});
    };
    for (std::uint32_t root = 0; root < count; ++root) {
        if (order[root] == kNone) enter(root);
        while (!path.empty()) {
            const std::uint32_t spot = path.back().spot;
            if (path.back().next_way < starts_[spot + 1]) {
                const std::uint32_t next = ends_[path.back().next_way++];
                if (order[next] == kNone) {
                    enter(next);
                } else if (regions_[next] == kNone) {
                    lowest[spot] = std::min(lowest[spot], order[next]);
                }
                continue;
            }
            path.pop_back();
            if (!path.empty()) lowest[path.back().spot] = std::min(lowest[path.back().spot], lowest[spot]);
            if (lowest[spot] != order[spot]) continue;
            areas_.push_back(0);
            for (; regions_[spot] == kNone; open.pop_back()) {
                regions_[open.back()] = region_count() - 1;
                areas_.back() += graph_.area_of(open.back());
            }
        }
    }
}

void Routes::search(const Departure& from, double limit, double greed, FunctionRef<double(DVec3)> ahead,
                    FunctionRef<bool(std::uint32_t, double)> visit) {
    // A tile is crossed from where it was entered, so each entry remembers the way that it came by.
    using Entry = std::tuple<double, std::uint32_t, double>;
    std::priority_queue<Entry, std::vector<Entry>, std::greater<>> queue;
    queue.emplace(ahead(from.foot), kNone, 0);
    ++stamp_;
    while (!queue.empty()) {
        const auto [estimate, came_by, travelled] = queue.top();
        queue.pop();
        const std::uint32_t spot = came_by == kNone ? from.spot : graph_.arcs[came_by].to;
        if (std::exchange(visited_[spot], stamp_) == stamp_) continue;
        if (!visit(spot, estimate)) return;
        const DVec3 here = came_by == kNone ? from.foot : graph_.ways[came_by].end;
        for (const std::uint32_t index : ways_from(spot)) {
            if (visited_[graph_.arcs[index].to] == stamp_) continue;
            const Way& way = graph_.ways[index];
            const double total = travelled + plan_distance(here, way.is_link ? way.from.foot : way.end);
            if (const double rest = ahead(way.end); total + rest <= limit)
                queue.emplace(total + greed * rest, index, total);
        }
    }
}

double Routes::length_between(const Departure& from, const Departure& to, double limit) {
    double found = std::numeric_limits<double>::infinity();
    if (region_of(to.spot) > region_of(from.spot)) return found;
    const auto ahead = [&](DVec3 point) { return plan_distance(point, to.foot); };
    search(from, limit, 1, ahead, [&](std::uint32_t spot, double estimate) {
        if (spot == to.spot) found = estimate;
        return spot != to.spot;
    });
    return found;
}

bool Routes::is_within(const Departure& from, const Departure& to, double limit) {
    constexpr double kGreed = 4;
    constexpr int kMostGreedySpots = 300;
    if (region_of(to.spot) > region_of(from.spot)) return false;
    bool is_found = false;
    int count = 0;
    const auto ahead = [&](DVec3 point) { return plan_distance(point, to.foot); };
    search(from, limit, kGreed, ahead, [&](std::uint32_t spot, double) {
        is_found = spot == to.spot;
        return !is_found && ++count < kMostGreedySpots;
    });
    return is_found || length_between(from, to, limit) <= limit;
}

double Routes::area_within(const Departure& from, double limit) {
    double sum = 0;
    search(
        from, limit, 1, [](DVec3) { return 0.0; },
        [&](std::uint32_t spot, double) {
            sum += std::min(graph_.area_of(spot), limit * limit);
            return true;
        });
    return sum;
}

}  // namespace pipelines::level::exploration
