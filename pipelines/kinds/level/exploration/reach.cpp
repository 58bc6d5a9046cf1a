#include "pipelines/kinds/level/exploration/reach.h"

#include "physcore/math/trig.h"

#include <map>

namespace pipelines::level::exploration {

using namespace physcore;

namespace {

/// Looks along one heading with rays, which cost far less than a jump.
class JumpScout {
public:
    JumpScout(const ReachGraph& graph, const Departure& from, FunctionRef<bool(std::uint32_t)> is_new)
        : graph_(graph), course_(graph.course()), player_(course_.player), from_(from), is_new_(is_new) {}

    /// Onto or over what stopped a walk.
    [[nodiscard]] std::optional<DVec3> over_obstacle(DVec3 heading) const {
        const std::optional<double> top = free_height(heading, player_.radius + player_.cell);
        if (!top) return {};
        for (const double cells : {1.1, 2.0, 3.2}) {
            const DVec3 point = from_.foot + heading * (cells * player_.cell);
            if (cells > 2 && !course_.collision.is_clear(from_.foot + kUp * *top, point + kUp * *top)) break;
            const auto landing = landing_under(point, *top);
            const bool is_steep = landing && !course_.is_walkable(landing->normal);

            // A slope that falls away behind the obstacle leads somewhere too.
            if (!landing || (is_steep ? landing->position.y < from_.foot.y : is_worth_it(landing->position)))
                return from_.foot + heading * (std::max(cells, 2.0) * player_.cell);
        }
        return {};
    }

    /// To the nearest place ahead that is worth it.
    [[nodiscard]] std::optional<DVec3> across_gap(DVec3 heading) const {
        const DVec3 apex = from_.foot + kUp * player_.climb;
        double range = player_.jump_length(-2 * player_.height);
        if (const auto wall = course_.collision.ray(apex, heading, range))
            range = wall->distance - 0.6 * player_.radius;
        for (int cells = 2; cells * player_.cell <= range; ++cells) {
            const double run = cells * player_.cell;
            const auto landing = landing_under(from_.foot + heading * run, player_.climb);
            if (!landing || !course_.is_walkable(landing->normal)) continue;
            if (run > player_.jump_length(landing->position.y - from_.foot.y) || !is_worth_it(landing->position))
                continue;
            if (has_room(landing->position)) return landing->position;
        }
        return {};
    }

private:
    /// A height over the foot, within a jump, at which the way ahead is open.
    [[nodiscard]] std::optional<double> free_height(DVec3 heading, double run) const {
        for (int tries = 0; player_.climb - tries * player_.height / 2 > player_.height / 2 || tries == 0; ++tries) {
            const double height = player_.climb - tries * player_.height / 2;
            const DVec3 eye = from_.foot + kUp * height;
            if (course_.collision.is_clear(eye, eye + heading * run)) return height;
        }
        return {};
    }

    [[nodiscard]] std::optional<SurfaceHit> landing_under(DVec3 point, double height) const {
        return course_.collision.floor(point, height, 6 * player_.height);
    }

    [[nodiscard]] bool is_worth_it(DVec3 ground) const {
        const std::uint32_t spot = graph_.spot_at(ground);
        return spot == kNone || is_new_(spot);
    }

    /// Roughly: the ground along a wall or under a table is never reached, and must not draw a jump from every ledge.
    [[nodiscard]] bool has_room(DVec3 ground) const {
        const DVec3 waist = ground + kUp * (player_.height / 2);
        const DVec3 half{0.6 * player_.radius, player_.height / 2 - player_.radius, 0.6 * player_.radius};
        const DAabb body{waist - half, waist + half + kUp * (0.9 * player_.radius)};
        return !course_.collision.any_in(body, [&](std::uint32_t triangle) {
            Clipped piece(course_.collision.corners(triangle));
            return !piece.cut(body.low, kUp).cut(body.high, -kUp).cut_in_plan(body).empty();
        });
    }

    const ReachGraph& graph_;
    const Course& course_;
    const PlayerMetrics& player_;
    Departure from_;
    FunctionRef<bool(std::uint32_t)> is_new_;
};

/// The jumps worth trying where a walk was blocked or fell. `is_new(spot)` says whether landing on a known spot would
/// show anything.
void plan_jumps_after(const ReachGraph& graph, const Way& walk, FunctionRef<bool(std::uint32_t)> is_new,
                      std::vector<Way>& plans) {
    const PlayerMetrics& player = graph.course().player;
    if (walk.move.push == Vec3{}) return;
    const JumpScout scout(graph, walk.from, is_new);
    const auto plan = [&](std::optional<DVec3> target) {
        if (target) plans.push_back({walk.from, {*target, true}, walk.span});
    };
    const DVec3 ahead = to_double(walk.move.push);
    if (walk.blocker != kNone) {
        // Of the two headings that meet a slanting wall, one is enough.
        const DVec3 inward = normalize(in_plan(-graph.touches[walk.blocker].normal), ahead);
        if (dot(inward, ahead) > 0.7) plan(scout.over_obstacle(inward));
    }

    // A character that jumps higher than its head can get onto what it never bumps into, and one on a rise can get onto
    // what is too high from the foot of that rise.
    const bool descends = walk.end.y < walk.from.foot.y - player.cell / 4;
    if (!walk.fell && !descends && player.climb <= player.height) return;

    // Neighbouring cells fan out differently, so that together they look every 15 degrees.
    const Cell cell = player.cell_of(walk.from.foot);
    const double offset = ((cell.x + cell.z) & 1) == 0 ? 0 : 15;
    for (const double degrees : {0.0, 30.0, -30.0}) {
        plan(scout.across_gap(swung(ahead, trig::radians(degrees + offset))));
        if (!walk.fell) break;
    }
}

/// A place near a point over a drop, where the capsule clears the edges all round.
std::optional<DVec3> middle_of_opening(const Course& course, DVec3 point) {
    const double radius = course.player.radius;
    for (int push = 0; push < 8; ++push) {
        const std::optional<SurfacePoint> edge = course.collision.nearest(point, 0.98 * radius);
        if (!edge) return point;
        point += normalize(in_plan(point - edge->position)) * (radius - edge->distance);
    }
    return {};
}

}  // namespace

bool has_come_to(const Course& course, DVec3 foot, DVec3 place) {
    const PlayerMetrics& player = course.player;

    // A marker may hover, or be sunk a little into the ground.
    const double rise = place.y - foot.y;
    const double sunk = std::max(player.step, player.radius) + player.cell / 2;
    if (plan_distance(foot, place) > player.radius + 1.5 * player.cell || rise < -sunk || rise > player.height)
        return false;
    const DVec3 waist = foot + kUp * (player.height / 2);
    const DVec3 mark{place.x, std::max(place.y + player.radius, waist.y), place.z};
    if (!course.collision.is_clear(waist, mark)) return false;

    // One that lies on a ledge is not reached from below.
    return rise <= sunk || !course.collision.floor(place, player.radius, rise - sunk);
}

void Reach::take_links() {
    const Course& course = graph_.course();
    Mover mover(course);
    const std::size_t first = std::exchange(linked_spots_, graph_.spots.size());
    for (std::size_t end = 0; end < 2 * course.level.links.size(); ++end) {
        const formats::LevelLink& link = course.level.links[end / 2];
        const bool back = end % 2 == 1;
        if (taken_links_.contains(end) || (back && !link.two_way)) continue;
        const DVec3 from = (back ? link.to : link.from) - course.asset.origin;
        const DVec3 to = (back ? link.from : link.to) - course.asset.origin;
        for (auto spot = static_cast<std::uint32_t>(first); spot < linked_spots_; ++spot) {
            if (!graph_.box_of(spot).grown(course.player.height).contains(from)) continue;
            const Departure departure = graph_.departure_near(spot, from);
            if (!has_come_to(course, departure.foot, from)) continue;
            taken_links_.insert(end);
            if (const auto state = mover.place(to))
                explorer_.note({.from = departure, .move = {to}, .is_link = true}, mover.go(*state, {state->foot}));
            break;
        }
    }
}

/// A walk from cell to cell carries the character over an opening that is little wider than itself. It falls in only if
/// it stops in the middle.
std::vector<Way> Reach::plan_drops() {
    const Course& course = graph_.course();
    const PlayerMetrics& player = course.player;
    const std::size_t first = std::exchange(dropped_spots_, graph_.spots.size());
    std::vector<bool> has_fallen(dropped_spots_ - first);
    for (std::size_t k = jumped_ways_; k < graph_.ways.size(); ++k) {
        const Arc& arc = graph_.arcs[k];
        if (arc.fell && arc.from >= first) has_fallen[arc.from - first] = true;
    }
    return gather<Way>(course, has_fallen.size(), [&](std::uint32_t k, auto& found) {
        const auto index = static_cast<std::uint32_t>(first + k);
        if (has_fallen[k] || graph_.area_of(index) > 0) return;
        const Spot& spot = graph_.spots[index];
        const DVec3 ground = ground_of(spot.state);
        if (spot.state.footing != Footing::kGround) return;
        if (course.collision.floor(ground, player.radius, player.step)) return;
        if (const std::optional<DVec3> middle = middle_of_opening(course, ground))
            found.push_back({{index, spot.state.foot}, {*middle}, static_cast<float>(player.cell)});
    });
}

std::vector<Way> Reach::plan_jumps(const Routes& routes) {
    const std::size_t first = std::exchange(jumped_ways_, graph_.ways.size());
    if (graph_.course().player.jump == 0) return {};
    std::set<std::pair<std::uint32_t, std::uint32_t>> joined;
    for (const Arc& arc : graph_.arcs) {
        if (arc.to != kNone && routes.region_of(arc.from) != routes.region_of(arc.to))
            joined.emplace(routes.region_of(arc.from), routes.region_of(arc.to));
    }
    std::vector<Way> plans = gather<Way>(graph_.course(), jumped_ways_ - first, [&](std::uint32_t k, auto& found) {
        const Way& walk = graph_.ways[first + k];
        const std::uint32_t home = routes.region_of(walk.from.spot);
        const auto is_new = [&](std::uint32_t spot) {
            return routes.region_of(spot) != home && !joined.contains({home, routes.region_of(spot)});
        };
        plan_jumps_after(graph_, walk, is_new, found);
    });

    // Of the jumps from one region to one cell, the shortest two will do.
    const auto aim = [&](const Way& way) {
        const PlayerMetrics& player = graph_.course().player;
        return std::tuple(player.cell_of(way.move.target), std::floor(way.move.target.y / player.cell),
                          routes.region_of(way.from.spot));
    };
    std::ranges::stable_sort(
        plans, {}, [&](const Way& way) { return std::pair(aim(way), distance(way.from.foot, way.move.target)); });
    std::vector<Way> kept;
    for (std::size_t k = 0; k < plans.size(); ++k) {
        if (k < 2 || aim(plans[k]) != aim(plans[k - 2])) kept.push_back(plans[k]);
    }
    return kept;
}

/// Before a dead end is called a trap, the character tries every direction, as a stuck player would.
std::vector<Way> Reach::plan_escapes(const Routes& routes) {
    constexpr std::size_t kMostStarts = 24;
    constexpr int kHeadings = 12;
    const PlayerMetrics& player = graph_.course().player;
    std::vector<bool> has_exit(routes.region_count());
    for (const Arc& arc : graph_.arcs) {
        const std::uint32_t region = routes.region_of(arc.from);
        if (arc.to == kNone || routes.region_of(arc.to) != region) has_exit[region] = true;
    }
    std::map<std::uint32_t, std::vector<std::uint32_t>> dead_ends;
    for (std::uint32_t spot = 0; spot < graph_.spots.size(); ++spot) {
        const std::uint32_t region = routes.region_of(spot);
        if (has_exit[region] || routes.is_home(region) || routes.area_of(region) > largest_trap(player)) continue;
        if (struggled_.insert(spot).second) dead_ends[region].push_back(spot);
    }
    std::vector<Way> plans;
    for (const auto& [region, spots] : dead_ends) {
        for (std::size_t k = 0; k < spots.size(); k += spots.size() / kMostStarts + 1) {
            const Departure from{spots[k], graph_.spots[spots[k]].state.foot};
            for (int turn = 0; turn < kHeadings; ++turn) {
                const DVec3 heading = swung({1, 0, 0}, 2 * trig::kPi * turn / kHeadings + 0.1 * static_cast<double>(k));
                const auto span = static_cast<float>(player.cell);
                plans.push_back({from, {from.foot + heading * (3 * player.cell)}, span});
                if (player.jump == 0) continue;
                plans.push_back(
                    {from,
                     {from.foot + heading * (turn % 2 == 0 ? 3 * player.cell : player.jump_length(0)), true},
                     span});
            }
        }
    }
    return plans;
}

/// Straight at each goal, on foot and jumping, from everywhere near it.
std::vector<Way> Reach::plan_goal_runs() {
    const Course& course = graph_.course();
    const std::size_t first = std::exchange(goal_spots_, graph_.spots.size());
    std::vector<Way> plans;
    for (const formats::LevelGoal& goal : course.level.goals) {
        const DVec3 place = goal.position - course.asset.origin;
        if (graph_.spot_at(place) != kNone) continue;
        const double range = std::max(course.player.height, course.player.jump_length(0));
        for (auto spot = static_cast<std::uint32_t>(first); spot < goal_spots_; ++spot) {
            if (!graph_.box_of(spot).grown(range).contains(place)) continue;
            const Departure from = graph_.departure_near(spot, place);
            plans.push_back({from, {place, course.player.jump > 0}, static_cast<float>(course.player.cell)});
        }
    }
    return plans;
}

bool Reach::complete() {
    while (explorer_.spread()) {
        const std::size_t way_count = graph_.ways.size();
        take_links();
        if (graph_.ways.size() == way_count) explorer_.attempt(plan_drops());
        if (graph_.ways.size() > way_count) continue;
        const Routes routes(graph_, Routes::Gait::kAny);
        std::vector<Way> plans = plan_jumps(routes);
        if (plans.empty()) take_rides(routes);
        if (graph_.ways.size() > way_count) continue;
        if (plans.empty()) plans = plan_escapes(routes);
        if (plans.empty()) plans = plan_goal_runs();
        if (plans.empty()) return true;
        explorer_.attempt(plans);
    }
    return false;
}

}  // namespace pipelines::level::exploration
