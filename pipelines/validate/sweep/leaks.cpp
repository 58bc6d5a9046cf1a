#include "formats/text/quantity.h"
#include "physcore/math/trig.h"
#include "pipelines/validate/sweep/checks.h"

#include <fmt/core.h>

#include <map>
#include <numeric>

namespace pipelines::sweep {

using namespace physcore;

namespace {

/// The ways out of the world at one place.
struct Outlet {
    std::vector<std::uint32_t> members;
    double length = 0;

    /// Whether it leads past the level's outline, and not down through a gap within it.
    bool is_outside = false;
};

bool lies_outside(const Course& course, DVec3 point) {
    constexpr int kHeadings = 16;
    const double far = course.collision.bounds().diagonal();
    for (int turn = 0; turn < kHeadings; ++turn) {
        const DVec3 heading = swung({1, 0, 0}, 2 * trig::kPi * turn / kHeadings);
        const DVec3 side = cross(heading, kUp) * (course.gauge.radius / 2);
        if (!course.collision.meets_strip(point - side, point + side, heading * far)) return true;
    }
    return false;
}

/// By the edges that they stand for. `points` has one for each exit, and the groups index both.
std::vector<std::vector<std::uint32_t>> group_exits(const Atlas& atlas, std::span<const std::uint32_t> exits,
                                                    std::vector<DVec3> points) {
    const Gauge& gauge = atlas.course().gauge;
    std::vector<std::uint32_t> labels(exits.size());
    std::iota(labels.begin(), labels.end(), 0U);
    for (std::uint32_t k = 0; k < exits.size(); ++k) {
        const Way& way = atlas.ways[exits[k]];
        if (way.span <= 2 * gauge.cell) continue;
        const DVec3 half = cross(normalize(in_plan(way.move.target - way.from.foot)), kUp) * (way.span / 2.0);
        points.insert(points.end(), {points[k] + half, points[k] - half});
        labels.resize(points.size(), k);
    }
    std::vector<std::vector<std::uint32_t>> groups = group_near(points, 1.5 * gauge.height, labels);
    for (std::vector<std::uint32_t>& group : groups)
        std::erase_if(group, [&](std::uint32_t k) { return k >= exits.size(); });
    return groups;
}

Outlet measure_outlet(const Atlas& atlas, std::span<const std::uint32_t> exits, std::vector<std::uint32_t> members) {
    const Gauge& gauge = atlas.course().gauge;
    Outlet outlet{std::move(members)};
    Footprint counted(gauge.cell);
    for (const std::uint32_t member : outlet.members) {
        const Way& way = atlas.ways[exits[member]];
        const DVec3 brink = in_plan(atlas.touches[way.brink].position);
        if (way.is_off_brink || !counted.has(brink)) outlet.length += way.span;
        counted.add(brink);
    }
    for (std::size_t k = 0; k < outlet.members.size() && !outlet.is_outside; k += outlet.members.size() / 4 + 1)
        outlet.is_outside = lies_outside(atlas.course(), atlas.ways[exits[outlet.members[k]]].end);
    return outlet;
}

}  // namespace

void find_leaks(const Atlas& atlas, const Footprint& holes, std::vector<Defect>& defects) {
    const Course& course = atlas.course();
    std::vector<std::uint32_t> exits;
    std::vector<DVec3> points;
    for (std::uint32_t k = 0; k < atlas.ways.size(); ++k) {
        const Way& way = atlas.ways[k];
        if (way.ending != Ending::kOutOfWorld) continue;
        const DVec3 brink = atlas.touches[way.brink].position;
        if (holes.is_near(brink) || holes.is_near({way.end.x, brink.y, way.end.z})) continue;
        exits.push_back(k);
        points.push_back(brink);
    }
    const auto shape_of = [&](std::uint32_t member) { return atlas.touches[atlas.ways[exits[member]].brink].shape; };

    std::vector<Outlet> outlets;
    std::map<std::uint32_t, double> open_lengths;
    for (std::vector<std::uint32_t>& group : group_exits(atlas, exits, points)) {
        const Outlet& outlet = outlets.emplace_back(measure_outlet(atlas, exits, std::move(group)));
        std::set<std::uint32_t> shapes;
        for (const std::uint32_t member : outlet.members) shapes.insert(shape_of(member));
        for (const std::uint32_t shape : shapes) open_lengths[shape] += outlet.is_outside ? outlet.length : 0;
    }

    // Hills and houses break a rim into stretches. All that lie on ground with a long open edge are one cause.
    Outlet rim{.is_outside = true};
    std::erase_if(outlets, [&](const Outlet& outlet) {
        const auto is_on_rim = [&](std::uint32_t k) { return open_lengths[shape_of(k)] >= 5 * course.gauge.height; };
        if (!outlet.is_outside || std::ranges::none_of(outlet.members, is_on_rim)) return false;
        rim.members.insert(rim.members.end(), outlet.members.begin(), outlet.members.end());
        rim.length += outlet.length;
        return true;
    });
    if (!rim.members.empty()) outlets.push_back(rim);

    for (const Outlet& outlet : outlets) {
        // The one that the player comes to first, on foot if any is.
        const std::uint32_t first = std::ranges::min(
            outlet.members, {}, [&](std::uint32_t k) { return std::pair(atlas.ways[exits[k]].move.jump, k); });
        const Way& way = atlas.ways[exits[first]];
        const bool is_rim = outlet.members == rim.members;
        const std::string length = formats::length_text(outlet.length);
        const std::string message =
            is_rim ? fmt::format("The level's rim is open: the player falls out of the world along about {} of it.",
                                 length)
                   : fmt::format("The player {} out of the world {}, along about {} of edge.",
                                 way.move.jump ? "jumps" : "falls",
                                 outlet.is_outside ? "at its edge" : "through a gap inside the level", length);
        defects.push_back({.finding = {.rule = "level.leak",
                                       .message = message,
                                       .node = course.node_of(shape_of(first)),
                                       .position = points[first],
                                       .measured = outlet.length,
                                       .limit = 0,
                                       .unit = "m"},
                           .area = outlet.length * course.gauge.height,
                           .walk = atlas.walk_to(way.from, way.move)});
    }
}

}  // namespace pipelines::sweep
