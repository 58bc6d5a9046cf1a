#include "pipelines/kinds/level/exploration/reach_graph.h"

namespace pipelines::level::exploration {

using namespace physcore;

namespace {

/// Two places in a cell are one spot when their heights differ by less than this, so no ledge parts them.
double storey_play(const PlayerMetrics& player) { return std::max(0.75 * player.step, player.radius / 10); }

}  // namespace

std::uint32_t ReachGraph::cell_spot_at(DVec3 ground, double play, const std::vector<bool>& left_out) const {
    std::uint32_t best = kNone;
    for (std::uint32_t spot = by_cell_.find(course_.player.cell_of(ground)); spot != kNone;
         spot = storeys_[spot].earlier) {
        const double gap = std::abs(storeys_[spot].height - ground.y);
        if (gap > play || (spot < left_out.size() && left_out[spot])) continue;
        play = gap;
        best = spot;
    }
    return best;
}

std::uint32_t ReachGraph::spot_at(DVec3 ground) const {
    if (const std::uint32_t spot = cell_spot_at(ground, storey_play(course_.player), hidden); spot != kNone)
        return spot;
    const std::uint32_t tile = tiles_.known_at(ground);
    return tile < by_tile_.size() ? by_tile_[tile] : kNone;
}

std::uint32_t ReachGraph::arrive(const CharacterState& state, std::uint32_t way, bool apart) {
    const PlayerMetrics& player = course_.player;
    const DVec3 ground = ground_of(state);
    if (const std::uint32_t known = apart ? kNone : spot_at(ground); known != kNone) return known;

    const bool stands = state.footing == Footing::kGround;
    const bool touches_below = in_plan(state.ground.position - ground) == DVec3{};
    const bool is_over_ground =
        stands && (touches_below || course_.collision.floor(ground, player.radius, player.radius + player.step));
    std::uint32_t tile = kNone;
    if (stands && !apart) {
        const DVec3 behind = state.ground.position + normalize(in_plan(state.ground.position - ground)) * player.cell;
        tile = tiles_.tile_at(is_over_ground ? ground : behind);

        // Hanging over an edge counts as being on the tile behind only if that edge is the tile's.
        if (tile != kNone && !is_over_ground && tiles_[tile].brinks.empty()) tile = kNone;
    }

    const auto index = static_cast<std::uint32_t>(spots.size());
    if (tile != kNone) {
        if (tile >= by_tile_.size()) by_tile_.resize(tile + 1, kNone);
        if (by_tile_[tile] != kNone) return by_tile_[tile];
        by_tile_[tile] = index;
        storeys_.push_back({ground.y, tiles_[tile].area});
        spots.push_back({state, way, tile, tiles_[tile].area});
        return index;
    }
    const bool counts = !apart && is_over_ground && cell_spot_at(ground, player.height, {}) == kNone;
    const double area = counts ? player.cell * player.cell : 0;
    storeys_.push_back({ground.y, area, apart ? kNone : std::exchange(by_cell_.at(player.cell_of(ground)), index)});
    spots.push_back({state, way, kNone, area});
    return index;
}

void ReachGraph::truncate(const Extent& kept) {
    for (; spots.size() > kept.spots; spots.pop_back(), storeys_.pop_back()) {
        const Spot& spot = spots.back();
        if (spot.tile != kNone) {
            by_tile_[spot.tile] = kNone;
            continue;
        }
        std::uint32_t& latest = by_cell_.at(course_.player.cell_of(spot.state.foot));
        if (latest == spots.size() - 1) latest = storeys_.back().earlier;
    }
    ways.resize(kept.ways);
    arcs.resize(kept.ways);
    touches.resize(kept.touches);
    starts.resize(kept.starts);
}

DAabb ReachGraph::box_of(std::uint32_t spot) const {
    if (spots[spot].tile != kNone) return tiles_[spots[spot].tile].box;
    const DVec3 ground = ground_of(spots[spot].state);
    const DVec3 middle = course_.player.middle_of(course_.player.cell_of(ground), ground.y);
    const DVec3 half{course_.player.cell / 2, 0, course_.player.cell / 2};
    return {middle - half, middle + half};
}

Departure ReachGraph::departure_near(std::uint32_t spot, DVec3 point) const {
    if (const std::uint32_t tile = spots[spot].tile; tile != kNone) {
        const DAabb& box = tiles_[tile].box;
        if (const auto ground = tiles_.ground_at(tile, min(max(point, box.low), box.high)))
            return {spot, ground->position};
        // The ground ends before that point, so the nearest place is just inside a brink.
        std::optional<DVec3> nearest;
        for (const Brink& brink : tiles_[tile].brinks) {
            const DVec3 along = in_plan(brink.to - brink.from);
            const double share = std::clamp(dot(point - brink.from, along) / length_squared(along), 0.0, 1.0);
            const DVec3 inside = lerp(lerp(brink.from, brink.to, share), spots[spot].state.foot, 1e-3) -
                                 brink.outward * course_.player.radius;
            const auto ground = tiles_.ground_at(tile, min(max(inside, box.low), box.high));
            if (ground && (!nearest || distance(ground->position, point) < distance(*nearest, point)))
                nearest = ground->position;
        }
        if (nearest) return {spot, *nearest};
    }
    return {spot, spots[spot].state.foot};
}

CharacterState ReachGraph::state_at(const Departure& departure, Mover& mover) const {
    const Spot& spot = spots[departure.spot];
    if (spot.tile == kNone || departure.foot == spot.state.foot) return spot.state;

    // On a slope, the foot is a little over the ground.
    return mover.place(departure.foot + kUp * std::min(course_.player.step, course_.player.radius) * 0.5)
        .value_or(spot.state);
}

std::vector<Leg> ReachGraph::walk_to(const Departure& departure, const Move& move) const {
    constexpr std::size_t kRunUpLegs = 20;
    Mover mover(course_);
    std::vector<Leg> legs{{state_at(departure, mover), move}};
    for (Departure at = departure; legs.size() < kRunUpLegs;) {
        const Spot& spot = spots[at.spot];
        if (spot.way == kNone || ways[spot.way].is_link) break;
        if (at.foot != spot.state.foot) {
            // Across a tile, from where it was entered or from a few paces off.
            const DVec3 back = in_plan(spot.state.foot - at.foot);
            const double run_up = 2 * course_.player.height;
            if (length(back) > run_up) {
                const Departure start = departure_near(at.spot, at.foot + normalize(back) * run_up);
                legs.push_back({state_at(start, mover), {at.foot}});
                break;
            }
            legs.push_back({spot.state, {at.foot}});
        }
        at = ways[spot.way].from;
        legs.push_back({state_at(at, mover), ways[spot.way].move});
    }
    std::ranges::reverse(legs);
    return legs;
}

double ReachGraph::area() const {
    double sum = 0;
    for (const Storey& storey : storeys_) sum += storey.area;
    return sum;
}

}  // namespace pipelines::level::exploration
