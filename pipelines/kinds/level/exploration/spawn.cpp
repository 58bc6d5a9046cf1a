#include "formats/text/quantity.h"
#include "pipelines/kinds/level/exploration/checks.h"

#include <fmt/core.h>

namespace pipelines::level::exploration {

using namespace physcore;

namespace {

struct SpawnFault {
    std::string what;
    std::string node;
};

/// The face round a point that lies in a closed solid. A mesh is only a surface, so a capsule in it overlaps nothing.
std::optional<SurfaceHit> enclosing_face(const Course& course, DVec3 point) {
    // Askew, so that none runs along an edge of a box.
    constexpr DVec3 kRays[] = {{0.13, 1, 0.07}, {1, 0.11, 0.29},  {-1, 0.17, 0.23},
                               {0.31, 0.09, 1}, {0.19, 0.13, -1}, {-0.71, 0.53, -0.67}};
    for (const DVec3 ray : kRays) {
        // The walls of a room face inward, and cancel the winding of a solid that stands in it.
        const auto first = course.collision.ray(point, normalize(ray), std::numeric_limits<float>::max());
        if (!first || (!first->from_behind && course.collision.winding(point, normalize(ray)) <= 0)) return {};
    }
    return course.collision.ray(point, normalize(kRays[0]), std::numeric_limits<float>::max());
}

double walkable_area_from(const Course& course, PlainTiles& tiles, const CharacterState& start) {
    ReachGraph graph(course, tiles);
    Explorer explorer(graph, {course.level.controller, false});
    graph.arrive(start, kNone);
    explorer.spread();
    return graph.area();
}

/// `trip` is the character's first moments there.
std::optional<SpawnFault> judge_spawn(const Course& course, PlainTiles& tiles, DVec3 spawn, const Trip& trip) {
    const PlayerMetrics& player = course.player;

    // A marker may be sunk by a step, or brush a wall: only the core of the body must be free.
    CharacterDef core = course.level.controller;
    const double sunk = std::min(std::max(player.step, player.radius), player.height / 3);
    core.radius /= 2;
    core.height = static_cast<float>(std::max(player.height - sunk - player.radius / 2, player.radius));
    core.step = 0;
    if (const std::optional<Touch> touch = Mover(course, core).overlap(spawn + kUp * sunk))
        return SpawnFault{"in a solid", course.node_of(touch->shape)};

    // A room that is wound inside out is closed too, but then it is no small part of the level.
    if (const auto face = enclosing_face(course, spawn + kUp * (player.height / 2))) {
        const std::optional<WalkableArea> largest = largest_walkable_area(course, tiles);
        const double own = trip.survived() ? walkable_area_from(course, tiles, trip.end) : 0;
        if (largest && own < largest->area / 2)
            return SpawnFault{"in a solid", course.node_of(course.collision.owner(face->triangle))};
    }
    if (trip.ending == Ending::kOutOfWorld) return SpawnFault{"over nothing"};
    if (trip.ending == Ending::kFellTooFar) return SpawnFault{"over a drop longer than level.max_fall_m"};
    if (trip.ending == Ending::kKilled) return SpawnFault{"in or over a kill volume"};
    if (trip.ending == Ending::kWedged) return SpawnFault{"over nothing that the player can stand on"};
    return {};
}

}  // namespace

void find_shut_in_spawn(const ReachGraph& graph, std::vector<Defect>& defects) {
    const Course& course = graph.course();
    const double own = graph.area();
    if (own > largest_trap(course.player)) return;
    const std::optional<WalkableArea> largest = largest_walkable_area(course, graph.tiles());
    if (!largest || largest->area < 4 * own) return;
    const CharacterState& start = graph.spots[0].state;
    const DVec3 heading = normalize(in_plan(largest->middle.foot - start.foot));
    defects.push_back(
        {.finding = {.rule = "level.bad-spawn",
                     .message = fmt::format("The spawn is shut in an area of {}, so no more was swept. Another area "
                                            "has at least {}.",
                                            area_text(own), area_text(largest->area)),
                     .node = course.node_of(start.ground.part.sub_shape),
                     .position = start.foot,
                     .measured = own,
                     .unit = "m2",
                     .fix =
                         "Give doors the role visual, list ladders and teleports in level.links, or move the spawn."},
         .severity = formats::Severity::kInfo,
         .area = largest->area,
         .walk = {{start, {start.foot + heading * (3 * course.player.height)}}}});
}

std::optional<Start> find_start(Explorer& explorer, std::vector<Defect>& defects) {
    const Course& course = explorer.graph().course();
    std::optional<SpawnFault> fault;
    Leg first;
    if (course.level.spawn) {
        const DVec3 spawn = *course.level.spawn - course.asset.origin;
        Mover mover(course);
        first.start = mover.place(spawn).value_or(CharacterState{.foot = spawn});
        first.move = {first.start.foot};
        const Trip trip = mover.go(first.start, first.move);
        fault = judge_spawn(course, explorer.graph().tiles(), spawn, trip);
        if (!fault) return Start{trip.end, false};
    }
    const std::optional<WalkableArea> largest = largest_walkable_area(explorer);
    if (fault) {
        const DVec3 spawn = *course.level.spawn - course.asset.origin;
        const DAabb& bounds = course.collision.bounds();
        const auto nearest = course.collision.nearest(spawn + kUp * (course.player.height / 2),
                                                      bounds.diagonal() + distance(spawn, bounds.center()));
        if (fault->node.empty()) fault->node = course.level.spawn_node;
        if (fault->node.empty() && nearest) fault->node = course.node_of(course.collision.owner(nearest->triangle));
        const double gap = nearest ? nearest->distance : 0;
        if (largest) first.move.target += normalize(in_plan(largest->middle.foot - spawn)) * course.player.cell;
        defects.push_back(
            {.finding = {.rule = "level.bad-spawn",
                         .message = fmt::format("The spawn is {}; the nearest surface is {} from the player's waist.{}",
                                                fault->what, formats::length_text(gap),
                                                largest ? " The sweep guessed where to start instead." : ""),
                         .node = fault->node,
                         .position = spawn,
                         .measured = gap,
                         .unit = "m"},
             .area = std::numeric_limits<double>::infinity(),
             .walk = {first}});
    }
    return largest ? std::optional(Start{largest->middle, true, largest->walked}) : std::nullopt;
}

}  // namespace pipelines::level::exploration
