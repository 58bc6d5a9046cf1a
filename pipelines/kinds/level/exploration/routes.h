#pragma once

#include "pipelines/kinds/level/exploration/reach_graph.h"

namespace pipelines::level::exploration {

/// The ways of a graph as a graph, as they were when it was made.
class Routes {
public:
    enum class Gait : std::uint8_t { kWalking, kAny };

    Routes(const ReachGraph& graph, Gait gait);

    /// A region is all the spots that can each be reached from each other. No way leads to a higher region.
    [[nodiscard]] std::uint32_t region_of(std::uint32_t spot) const { return regions_[spot]; }
    [[nodiscard]] std::uint32_t region_count() const { return static_cast<std::uint32_t>(areas_.size()); }
    [[nodiscard]] double area_of(std::uint32_t region) const { return areas_[region]; }

    /// Whether a region holds one of the graph's starts.
    [[nodiscard]] bool is_home(std::uint32_t region) const { return homes_[region]; }

    /// For each spot, whether a route without a jump leads to it from a start.
    [[nodiscard]] std::vector<bool> reached_on_foot() const;

    /// Indices of the ways that leave a spot for another.
    [[nodiscard]] std::span<const std::uint32_t> ways_from(std::uint32_t spot) const {
        return {ways_.data() + starts_[spot], ways_.data() + starts_[spot + 1]};
    }

    /// The length of the shortest route, or infinity when there is none within `limit`. Routes run along the grid, so
    /// on a diagonal they are up to 41% longer than need be.
    [[nodiscard]] double length_between(const Departure& from, const Departure& to, double limit);

    /// Whether there is a route within `limit`. It is quicker, since any will do.
    [[nodiscard]] bool is_within(const Departure& from, const Departure& to, double limit);

    /// Of the spots that a route no longer than `limit` leads to.
    [[nodiscard]] double area_within(const Departure& from, double limit);

private:
    void find_regions();

    /// Visits spots in the order of their distance plus `ahead`, until that passes `limit` or `visit` returns false.
    /// With a `greed` over 1 it heads for the goal instead, and the routes that it finds may not be the shortest.
    void search(const Departure& from, double limit, double greed, physcore::FunctionRef<double(DVec3)> ahead,
                physcore::FunctionRef<bool(std::uint32_t, double)> visit);

    const ReachGraph& graph_;
    std::vector<std::uint32_t> starts_;
    std::vector<std::uint32_t> ways_;

    /// Where each of `ways_` leads.
    std::vector<std::uint32_t> ends_;
    std::vector<std::uint32_t> regions_;
    std::vector<double> areas_;
    std::vector<bool> homes_;

    /// A spot was visited by the present search when its entry equals the stamp.
    std::vector<std::uint32_t> visited_;
    std::uint32_t stamp_ = 0;
};

}  // namespace pipelines::level::exploration
