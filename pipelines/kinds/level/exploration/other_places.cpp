#include "pipelines/kinds/level/exploration/checks.h"

#include <ranges>

namespace pipelines::level::exploration {

using namespace physcore;

namespace {

/// Ground that the character can walk all over without a jump or a fall, and that no start leads to.
struct Place {
    std::vector<FloorSample> samples;
    DAabb bounds;
    double area = 0;

    /// Its outline, in metres: along walls, over drops to other ground, and over nothing.
    double walled = 0;
    double over_ground = 0;
    double over_nothing = 0;

    /// The part of `walled` that is upright, and the part of `over_nothing` under which a wall goes down.
    double upright = 0;
    double over_sides = 0;

    [[nodiscard]] bool mostly(FunctionRef<bool(const FloorSample&)> holds) const {
        return 2 * std::ranges::count_if(samples, holds) > std::ssize(samples);
    }
};

/// Points on the floors that face up: several in the smallest room.
std::vector<FloorPoint> scatter_floors(const Course& course) {
    // A vast triangle gets no more than a large one, and instead gets points at the foot of the walls on it.
    constexpr double kMostOnTriangle = 16;
    const LevelSurface& collision = course.collision;
    const double share = course.player.height * course.player.height / 2;
    const auto floor_count = [&](std::uint32_t triangle) {
        return collision.normal(triangle).y > 0 ? walkable_area_of(course, triangle) / share : 0;
    };
    bool has_vast = false;
    std::vector<FloorPoint> points = scatter_points(course, [&](std::uint32_t triangle) {
        const double count = floor_count(triangle);
        has_vast = has_vast || count > kMostOnTriangle;
        return std::min(count, kMostOnTriangle);
    });
    if (!has_vast) return points;
    const auto wall_count = [&](std::uint32_t triangle) {
        const DVec3 area = area_vector(collision.corners(triangle));
        return course.is_walkable(normalize(area)) ? 0 : std::min(length(area) / share, kMostOnTriangle);
    };
    for (const FloorPoint& wall : scatter_points(course, wall_count)) {
        const DVec3 beside = wall.position + collision.normal(wall.triangle) * (course.player.height / 2);
        const std::optional<SurfaceHit> floor = collision.floor(beside, 0, course.player.max_fall);
        if (floor && floor_count(floor->triangle) > kMostOnTriangle)
            points.push_back({floor->position, floor->triangle});
    }
    return points;
}

std::vector<FloorSample> sample_unreached(const ReachGraph& graph) {
    constexpr double kMostPoints = 200'000;
    const Course& course = graph.course();
    std::vector<FloorPoint> points = scatter_floors(course);
    std::erase_if(points, [&](const FloorPoint& point) { return graph.spot_at(point.position) != kNone; });
    const auto stride = static_cast<std::size_t>(static_cast<double>(points.size()) / kMostPoints) + 1;
    return gather<FloorSample>(course, points.size() / stride, [&](std::uint32_t k, auto& found) {
        Mover mover(course);
        if (const std::optional<FloorSample> sample = sample_floor(course, mover, points[k * stride]))
            found.push_back(*sample);
    });
}

void measure_outline(const ReachGraph& graph, std::size_t first_way, Place& place) {
    const Course& course = graph.course();
    for (const WallPiece& wall : find_walls(graph, first_way)) {
        place.walled += wall.length;
        place.upright += wall.is_upright ? wall.length : 0;
    }
    for (const Way& way : std::views::drop(graph.ways, static_cast<std::ptrdiff_t>(first_way))) {
        if (!way.fell) continue;
        if (way.ending == Ending::kStands || way.ending == Ending::kWedged) {
            place.over_ground += way.span;
        } else {
            place.over_nothing += way.span;
            const DVec3 outward = normalize(in_plan(way.move.target - way.from.foot));
            const DVec3 under = graph.touches[way.brink].position - kUp * course.player.height;
            if (!course.collision.is_clear(under + outward * course.player.radius,
                                           under - outward * course.player.height))
                place.over_sides += way.span;
        }
    }
}

/// `known` bounds what the first start leads to.
bool lies_high(const PlayerMetrics& player, const Place& place, const DAabb& known) {
    return place.bounds.low.y > known.center().y + player.height;
}

/// Whether it is a room or a yard, or else an island; and not a roof, a wall's top, or the verge outside the walls.
bool is_meant_for_walking(const PlayerMetrics& player, const Place& place, const DAabb& known) {
    const double open = place.over_ground + place.over_nothing;
    const double mean_width = 2 * place.area / std::max(place.walled + open, player.cell);
    const bool is_large = place.area >= largest_trap(player);
    if (place.area < 2 * player.height * player.height || mean_width < player.height / 2) return false;

    // A house that was modelled only from outside has no room in it.
    if (place.mostly([](const FloorSample& s) { return s.is_in_solid || (!s.sees_sky && s.backs > 4); })) return false;

    // A hole or a missing wall must not hide a room. Only what could be a roof needs walls all round.
    const bool is_high = lies_high(player, place, known);
    const bool is_walled_in =
        place.mostly([&](const FloorSample& s) { return s.sees_sky && is_high ? s.is_walled_in() : s.walls > 4; });
    const bool is_built = 2 * place.upright >= place.walled;
    if (is_walled_in && (is_built || is_large) && place.walled >= open && place.walled >= 3 * place.over_ground)
        return true;

    if (!is_large || mean_width < player.height || open == 0) return false;
    const bool is_roof =
        place.over_ground > open / 4 || place.mostly([](const FloorSample& s) { return s.is_on_roof; });
    const auto plan_of = [](const DAabb& box) { return DAabb{in_plan(box.low), in_plan(box.high)}; };
    const bool overlooks = is_high && (place.over_sides > open / 2 || plan_of(place.bounds).overlaps(plan_of(known)));
    const bool is_verge = plan_of(place.bounds).contains(plan_of(known));
    return !is_roof && !overlooks && !is_verge;
}

DAabb bounds_from(const ReachGraph& graph, std::size_t first_spot) {
    DAabb bounds;
    for (auto spot = static_cast<std::uint32_t>(first_spot); spot < graph.spots.size(); ++spot)
        bounds.add(graph.box_of(spot));
    return bounds;
}

/// Walks each on the graph itself, so that the fringe of what is known does not lead all over that again.
std::vector<Place> survey_places(ReachGraph& graph) {
    std::vector<FloorSample> samples = sample_unreached(graph);
    const ReachGraph::Extent known = graph.extent();
    Explorer explorer(graph, {graph.course().level.controller, false});
    std::vector<Place> places;
    std::vector<std::uint32_t> place_of;
    for (const FloorSample& sample : samples) {
        if (sample.is_in_solid || graph.spot_at(ground_of(sample.state)) != kNone) continue;
        const std::size_t first_spot = graph.spots.size();
        const std::size_t first_way = graph.ways.size();
        graph.arrive(sample.state, kNone);
        explorer.spread();
        place_of.resize(graph.spots.size() - known.spots, static_cast<std::uint32_t>(places.size()));
        Place& place = places.emplace_back(Place{.bounds = bounds_from(graph, first_spot)});
        for (auto spot = static_cast<std::uint32_t>(first_spot); spot < graph.spots.size(); ++spot)
            place.area += graph.area_of(spot);
        measure_outline(graph, first_way, place);
    }
    for (const FloorSample& sample : samples) {
        const std::uint32_t spot = graph.spot_at(ground_of(sample.state));
        if (spot != kNone && spot >= known.spots) places[place_of[spot - known.spots]].samples.push_back(sample);
    }
    graph.truncate(known);
    return places;
}

/// A hollow among the roofs looks like a yard, but for the jump that leads out of it. The graph is left as it was.
bool leads_onto(Reach trial, const CharacterState& start, std::span<const DVec3> roofs) {
    ReachGraph& graph = trial.explorer().graph();
    const ReachGraph::Extent known = graph.extent();
    graph.starts.push_back(graph.arrive(start, kNone));
    std::ignore = trial.complete();
    const bool leads = std::ranges::any_of(roofs, [&](DVec3 roof) {
        const std::uint32_t spot = graph.spot_at(roof);
        return spot != kNone && spot >= known.spots;
    });
    graph.truncate(known);
    return leads;
}

}  // namespace

std::vector<WallPiece> find_walls(const ReachGraph& graph, std::size_t first_way) {
    // The most `|y|` of the normal of a wall that leans by 10 degrees.
    constexpr double kUpright = 0.17;
    const Course& course = graph.course();
    const PlayerMetrics& player = course.player;
    std::vector<WallPiece> walls;
    Footprint counted(player.cell);
    for (const Way& way : std::views::drop(graph.ways, static_cast<std::ptrdiff_t>(first_way))) {
        if (way.blocker == kNone || way.fell || way.move.push == physcore::Vec3{}) continue;
        const Touch& touch = graph.touches[way.blocker];
        const DVec3 foot{touch.position.x, way.from.foot.y, touch.position.z};
        const DVec3 inward = normalize(in_plan(-touch.normal), to_double(way.move.push));
        if (counted.has(foot)) continue;
        counted.add(foot);
        const bool is_upright = std::abs(touch.normal.y) <= kUpright;
        const DVec3 knee = foot + kUp * least_wall(player);
        const DVec3 depth = inward * ((is_upright ? 0.5 : 3) * player.radius);
        if (touch.position.y < knee.y && course.collision.is_clear(knee - inward * (player.radius / 2), knee + depth))
            continue;

        // A slanting wall crosses more cells.
        const double length = player.cell / (std::abs(inward.x) + std::abs(inward.z));
        walls.push_back({foot, inward, length, is_upright, way.from.spot});
    }
    return walls;
}

bool explore_other_places(Reach& reach) {
    ReachGraph& graph = reach.explorer().graph();
    const PlayerMetrics& player = graph.course().player;
    const DAabb known = bounds_from(graph, 0);
    std::vector<Place> places;
    std::vector<DVec3> roofs;
    for (Place& place : survey_places(graph)) {
        if (place.samples.empty()) continue;
        if (is_meant_for_walking(player, place, known)) {
            places.push_back(std::move(place));
        } else if (place.area >= largest_trap(player) && lies_high(player, place, known) &&
                   place.mostly([](const FloorSample& s) { return s.sees_sky; })) {
            roofs.push_back(ground_of(place.samples.front().state));
        }
    }
    std::ranges::stable_sort(places, std::greater{}, &Place::area);
    for (const Place& place : places) {
        const FloorSample middle = std::ranges::min(place.samples, {}, [&](const FloorSample& sample) {
            return std::pair(sample.is_in_solid, distance(sample.state.foot, place.bounds.center()));
        });
        // A drop or a jump from a larger place may have led here meanwhile.
        if (graph.spot_at(ground_of(middle.state)) != kNone) continue;
        if (!roofs.empty() && lies_high(player, place, known) && leads_onto(reach, middle.state, roofs)) continue;
        graph.starts.push_back(graph.arrive(middle.state, kNone));
        if (!reach.complete()) return false;
    }
    return true;
}

}  // namespace pipelines::level::exploration
