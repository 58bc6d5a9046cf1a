#include "pipelines/kinds/level/exploration/checks.h"

namespace pipelines::level::exploration {

using namespace physcore;

namespace {

/// The order gives the colours. The fourth is close to the first, so a trap must not have it.
enum ReachCategory : std::uint8_t { kOnFoot, kByJumping, kTrapped, kNoWayBack };

std::vector<ReachCategory> categorise(const ReachGraph& graph, const Routes& routes, const std::vector<bool>& traps) {
    const std::vector<bool> on_foot = routes.reached_on_foot();
    std::vector<ReachCategory> categories(graph.spots.size());
    for (std::uint32_t spot = 0; spot < categories.size(); ++spot) {
        const std::uint32_t region = routes.region_of(spot);
        categories[spot] = traps[region]             ? kTrapped
                           : !routes.is_home(region) ? kNoWayBack
                           : on_foot[spot]           ? kOnFoot
                                                     : kByJumping;
    }
    return categories;
}

void add_polygon(formats::Part& part, std::span<const DVec3> points, double lift) {
    const auto first = static_cast<std::uint32_t>(part.positions.size());
    for (const DVec3 point : points) part.positions.push_back(to_float(point + kUp * lift));
    for (std::uint32_t k = 2; k < points.size(); ++k) part.triangles.push_back({first, first + k - 1, first + k});
}

/// The ground's own triangles, cut to the tile. Whole ones share their vertices, or the map of a dense terrain would
/// take more memory than all else. `drawn` has the part's index for each vertex of the collision, or `kNone`.
void drape_tile(const Course& course, const DAabb& box, formats::Part& part, std::vector<std::uint32_t>& drawn,
                double lift) {
    const MeshGeometry& ground = course.collision.geometry();
    drawn.resize(ground.vertices.size(), kNone);
    const auto share = [&](std::uint32_t vertex) {
        if (drawn[vertex] == kNone) {
            drawn[vertex] = static_cast<std::uint32_t>(part.positions.size());
            part.positions.push_back(to_float(to_double(ground.vertices[vertex]) + kUp * lift));
        }
        return drawn[vertex];
    };
    const DAabb around{box.low - kUp * (course.player.radius / 200), box.high + kUp * lift};
    std::ignore = course.collision.any_in(around, [&](std::uint32_t triangle) {
        const DVec3 normal = course.collision.normal(triangle);
        if (!course.is_walkable(normal)) return false;
        Triangle upward = ground.triangles[triangle];
        Corners corners = course.collision.corners(triangle);
        if (normal.y < 0) {
            std::swap(upward[1], upward[2]);
            std::swap(corners[1], corners[2]);
        }
        if (is_within_plan(corners, box)) {
            part.triangles.push_back({share(upward[0]), share(upward[1]), share(upward[2])});
        } else if (Clipped piece(corners); piece.cut_in_plan(box).plan_area() > 0) {
            add_polygon(part, piece.points(), lift);
        }
        return false;
    });
}

/// A rectangle of the map, on the plane through `anchor`.
struct Swatch {
    ReachCategory category;
    DAabb box;
    DVec3 anchor;
    DVec3 normal = kUp;
};

/// Joins level swatches that follow each other along an axis, which shrinks the map several times.
void join_along(std::vector<Swatch>& swatches, int axis, double play) {
    const int across = 2 - axis;
    const auto row = [&](const Swatch& s) {
        return std::tuple(s.category, s.normal == kUp, std::round(s.anchor.y / play),
                          std::round(s.box.low[across] / play), std::round(s.box.high[across] / play));
    };
    using Row = decltype(row(Swatch{}));
    std::vector<std::tuple<Row, double, std::size_t>> order;
    order.reserve(swatches.size());
    for (const Swatch& swatch : swatches) order.emplace_back(row(swatch), swatch.box.low[axis], order.size());
    std::ranges::sort(order);
    std::vector<Swatch> joined;
    Row last_row;
    for (const auto& [next_row, start, index] : order) {
        const Swatch& next = swatches[index];
        if (!joined.empty() && next.normal == kUp && next_row == last_row &&
            std::abs(start - joined.back().box.high[axis]) < play) {
            joined.back().box.add(next.box);
        } else {
            joined.push_back(next);
        }
        last_row = next_row;
    }
    swatches = std::move(joined);
}

}  // namespace

formats::Layer draw_reach(const ReachGraph& graph, const Routes& routes, const std::vector<bool>& traps) {
    const Course& course = graph.course();
    const double lift = course.player.radius / 10;
    formats::Layer layer{.id = "reach",
                         .title = "Reachable ground",
                         .visible = true,
                         .categories = {"On foot", "Only by jumping", "Trap", "No way back"}};
    for (int category = 0; category < std::ssize(layer.categories); ++category)
        layer.parts.push_back({layer.categories[category], formats::Paint::kCategory, category, {course.asset.origin}});

    const std::vector<ReachCategory> categories = categorise(graph, routes, traps);
    std::vector<Swatch> swatches;
    std::vector<std::vector<std::uint32_t>> drawn(layer.parts.size());
    for (std::uint32_t k = 0; k < graph.spots.size(); ++k) {
        const Spot& spot = graph.spots[k];
        const DAabb box = graph.box_of(k);
        if (spot.area == 0 && categories[k] != kTrapped) continue;
        if (spot.tile == kNone) {
            const DVec3 normal = to_double(spot.state.ground.surface_normal);
            const bool slopes = spot.area > 0 && normal.y < 0.9999 && normal.y >= course.player.flatness;
            swatches.push_back(
                {categories[k], box, slopes ? spot.state.ground.position : box.low, slopes ? normal : kUp});
        } else if (box.size().y < lift / 4 && graph.tiles()[spot.tile].brinks.empty()) {
            swatches.push_back({categories[k], box, box.high});
        } else {
            drape_tile(course, box, layer.parts[categories[k]], drawn[categories[k]], lift);
        }
    }
    join_along(swatches, 0, lift / 4);
    join_along(swatches, 2, lift / 4);
    for (const Swatch& swatch : swatches) {
        const auto [low, high] = swatch.box;
        std::array<DVec3, 4> points{{{low.x, 0, low.z}, {low.x, 0, high.z}, {high.x, 0, high.z}, {high.x, 0, low.z}}};
        for (DVec3& point : points) point.y = dot(swatch.anchor - point, swatch.normal) / swatch.normal.y;
        add_polygon(layer.parts[swatch.category], points, lift);
    }
    std::erase_if(layer.parts, [](const formats::Part& part) { return part.triangles.empty(); });
    return layer;
}

}  // namespace pipelines::level::exploration
