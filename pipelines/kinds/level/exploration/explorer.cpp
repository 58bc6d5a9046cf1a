#include "pipelines/kinds/level/exploration/explorer.h"

#include "pipelines/kinds/level/exploration/routes.h"

namespace pipelines::level::exploration {

using namespace physcore;

namespace {

constexpr Cell kSides[] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};

std::uint8_t bit_of(Cell side) { return side.x != 0 ? (side.x > 0 ? 1 : 2) : (side.z > 0 ? 4 : 8); }

DVec3 heading_of(Cell side) { return {static_cast<double>(side.x), 0, static_cast<double>(side.z)}; }

}  // namespace

void Explorer::plan_from_cell(std::uint32_t spot, std::vector<Way>& plans) const {
    const PlayerMetrics& player = graph_.course().player;
    const DVec3 foot = graph_.spots[spot].state.foot;
    const DVec3 middle = player.middle_of(player.cell_of(foot), foot.y);
    for (const Cell side : kSides) {
        if (spot < settled_sides_.size() && (settled_sides_[spot] & bit_of(side)) != 0) continue;
        const Move move{.target = middle + heading_of(side) * player.cell, .push = to_float(heading_of(side))};
        plans.push_back({{spot, foot}, move, static_cast<float>(player.cell)});
    }
}

/// Once into each cell or tile around it, and once off each brink.
void Explorer::plan_from_tile(std::uint32_t spot, std::vector<Way>& plans) const {
    const PlayerMetrics& player = graph_.course().player;
    PlainTiles& tiles = graph_.tiles();
    const std::uint32_t index = graph_.spots[spot].tile;
    const PlainTile& tile = tiles[index];
    const std::int64_t count = std::int64_t{1} << tile.level;
    for (const Cell side : kSides) {
        for (std::int64_t along = 0; along < count; ++along) {
            const auto place = [&](std::int64_t sign) { return sign == 0 ? along : sign > 0 ? count - 1 : 0; };
            const DVec3 inside = player.middle_of({tile.corner.x + place(side.x), tile.corner.z + place(side.z)}, 0);
            const auto from = tiles.ground_at(index, inside);
            const auto to = from ? tiles.ground_at(index, inside + heading_of(side) * player.cell) : std::nullopt;
            if (!to) continue;
            plans.push_back({{spot, from->position}, {to->position}, static_cast<float>(player.cell)});
            if (const std::uint32_t next = tiles.tile_at(to->position); next != kNone)
                along |= (std::int64_t{1} << tiles[next].level) - 1;
        }
    }
    for (const Brink& brink : tile.brinks) {
        const DVec3 middle = (brink.from + brink.to) / 2.0;
        const auto from = tiles.ground_at(index, middle - brink.outward * (player.radius / 10));
        if (!from) continue;
        plans.push_back({.from = {spot, from->position},
                         .move = {middle + brink.outward * (2 * player.cell)},
                         .span = static_cast<float>(brink.length),
                         .is_off_brink = true});
    }
}

/// A smooth walk from the middle of one cell to that of the next is the same walk backward, which halves the work.
void Explorer::note_way_back(const Way& way, const Trip& trip) {
    const PlayerMetrics& player = graph_.course().player;
    if (!trip.is_smooth || way.is_link || way.to == kNone || way.to < done_ || graph_.spots[way.to].tile != kNone)
        return;
    const CharacterState& here = graph_.spots[way.to].state;
    const CharacterState& there = graph_.spots[way.from.spot].state;
    const Cell from = player.cell_of(way.from.foot);
    const Cell to = player.cell_of(here.foot);
    const auto is_central = [&](DVec3 foot, Cell cell) {
        return plan_distance(foot, player.middle_of(cell, 0)) < player.cell / 50;
    };
    if (std::abs(from.x - to.x) + std::abs(from.z - to.z) != 1 || !is_central(way.from.foot, from) ||
        !is_central(here.foot, to))
        return;

    // It may have come down a lip, which must be met from below.
    const DVec3 run = trip.end.foot - way.from.foot;
    const double over_end = dot(run, to_double(trip.end.ground.surface_normal));
    const double over_start = dot(run, to_double(there.ground.surface_normal));
    const double play = kLeastLip * player.radius / 2;
    if (std::max(over_start, over_end) < -play || trip.end.ground.part.sub_shape != there.ground.part.sub_shape) return;

    const Cell side{from.x - to.x, from.z - to.z};
    settled_sides_.resize(graph_.spots.size());
    settled_sides_[way.to] |= bit_of(side);
    graph_.add_way({.from = {way.to, here.foot},
                    .move = {.target = way.from.foot, .push = to_float(heading_of(side))},
                    .span = way.span,
                    .to = way.from.spot,
                    .end = way.from.foot});
}

void Explorer::note(Way way, const Trip& trip, bool apart) {
    const auto keep = [&](const std::optional<Touch>& touch) {
        if (!touch) return kNone;
        graph_.touches.push_back(*touch);
        return static_cast<std::uint32_t>(graph_.touches.size() - 1);
    };
    way.end = trip.end.foot;
    way.ending = trip.ending;
    way.fell = trip.fell;
    way.brink = trip.fell ? keep(trip.brink) : kNone;
    way.blocker = keep(trip.blocker);
    way.bump = keep(trip.bump);
    const bool arrives = trip.survived() && (def_.falls || !trip.fell);
    way.to = arrives ? graph_.arrive(trip.end, static_cast<std::uint32_t>(graph_.ways.size()), apart) : kNone;
    graph_.add_way(way);
    note_way_back(way, trip);
}

void Explorer::attempt(std::span<const Way> plans) {
    constexpr std::size_t kBatch = 64;
    constexpr std::size_t kRound = 128 * kBatch;

    // Enough for the front of the exploration, several times over.
    const auto regions = static_cast<std::size_t>(256 + 10 * std::sqrt(static_cast<double>(graph_.spots.size())));
    std::vector<Trip> trips;
    for (; !plans.empty(); plans = plans.subspan(trips.size())) {
        trips.resize(std::min(plans.size(), kRound));
        run_tasks(graph_.course().executor, (trips.size() + kBatch - 1) / kBatch, [&](std::size_t batch) {
            movers_->lend([&](Mover& mover) {
                mover.keep_regions(regions);
                for (std::size_t k = batch * kBatch; k < std::min(trips.size(), (batch + 1) * kBatch); ++k)
                    trips[k] = mover.go(graph_.state_at(plans[k].from, mover), plans[k].move);
            });
        });
        for (std::size_t k = 0; k < trips.size(); ++k) note(plans[k], trips[k]);
        graph_.move_count += trips.size();
    }
}

void Explorer::start_at(const CharacterState& state, const ReachGraph::Extent& walked) {
    graph_.truncate(walked);
    const std::uint32_t spot = graph_.spot_at(ground_of(state));
    const auto is_joined_to_the_walk = [&] {
        const Routes routes(graph_, Routes::Gait::kAny);
        return routes.region_of(spot) == routes.region_of(0);
    };
    if (spot == kNone || !is_joined_to_the_walk()) graph_.truncate({});
    if (graph_.spots.empty()) graph_.move_count = 0;
    done_ = std::min(done_, graph_.spots.size());
    settled_sides_.resize(graph_.spots.size());
    graph_.starts.push_back(graph_.arrive(state, kNone));

    def_.falls = true;
    Mover mover(graph_.course(), def_.character);
    for (std::uint32_t index = 0; index < graph_.arcs.size(); ++index) {
        if (!graph_.arcs[index].fell) continue;
        const Way& way = graph_.ways[index];
        if (way.ending != Ending::kStands && way.ending != Ending::kWedged) continue;
        graph_.set_end(index, graph_.arrive(mover.go(graph_.state_at(way.from, mover), way.move).end, index));
    }
}

bool Explorer::spread_by(std::size_t count) {
    const std::size_t limit = graph_.spots.size() + count;
    std::vector<Way> plans;
    while (done_ < graph_.spots.size()) {
        if (graph_.spots.size() > limit) return false;
        plans.clear();
        for (; done_ < graph_.spots.size(); ++done_) {
            const auto spot = static_cast<std::uint32_t>(done_);
            if (graph_.spots[spot].tile == kNone) {
                plan_from_cell(spot, plans);
            } else {
                plan_from_tile(spot, plans);
            }
        }
        attempt(plans);
    }
    return true;
}

}  // namespace pipelines::level::exploration
