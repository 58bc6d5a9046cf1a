#include "pipelines/validate/sweep/explorer.h"

namespace pipelines::sweep {

using namespace physcore;

namespace {

constexpr Cell kSides[] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};

DVec3 heading_of(Cell side) { return {static_cast<double>(side.x), 0, static_cast<double>(side.z)}; }

}  // namespace

void Explorer::plan_from_cell(std::uint32_t spot, std::vector<Way>& plans) const {
    const Gauge& gauge = atlas_.course().gauge;
    const DVec3 foot = atlas_.spots[spot].state.foot;
    const DVec3 middle = gauge.middle_of(gauge.cell_of(foot), foot.y);
    for (const Cell side : kSides) {
        const Move move{.target = middle + heading_of(side) * gauge.cell, .push = to_float(heading_of(side))};
        plans.push_back({{spot, foot}, move, static_cast<float>(gauge.cell)});
    }
}

/// Once into each cell or tile around it, and once off each brink.
void Explorer::plan_from_tile(std::uint32_t spot, std::vector<Way>& plans) const {
    const Gauge& gauge = atlas_.course().gauge;
    PlainTiles& tiles = atlas_.tiles();
    const std::uint32_t index = atlas_.spots[spot].tile;
    const PlainTile& tile = tiles[index];
    const std::int64_t count = std::int64_t{1} << tile.level;
    for (const Cell side : kSides) {
        for (std::int64_t along = 0; along < count; ++along) {
            const auto place = [&](std::int64_t sign) { return sign == 0 ? along : sign > 0 ? count - 1 : 0; };
            const DVec3 inside = gauge.middle_of({tile.corner.x + place(side.x), tile.corner.z + place(side.z)}, 0);
            const auto from = tiles.ground_at(index, inside);
            const auto to = from ? tiles.ground_at(index, inside + heading_of(side) * gauge.cell) : std::nullopt;
            if (!to) continue;
            plans.push_back({{spot, from->position}, {to->position}, static_cast<float>(gauge.cell)});
            if (const std::uint32_t next = tiles.tile_at(to->position); next != kNone)
                along |= (std::int64_t{1} << tiles[next].level) - 1;
        }
    }
    for (const Brink& brink : tile.brinks) {
        const DVec3 middle = (brink.from + brink.to) / 2.0;
        const auto from = tiles.ground_at(index, middle - brink.outward * (gauge.radius / 10));
        if (!from) continue;
        plans.push_back(
            {{spot, from->position}, {middle + brink.outward * (2 * gauge.cell)}, static_cast<float>(brink.length)});
    }
}

void Explorer::note(Way way, const Trip& trip, bool apart) {
    if (trip.fell && !def_.falls) return;
    const auto keep = [&](const std::optional<Touch>& touch) {
        if (!touch) return kNone;
        atlas_.touches.push_back(*touch);
        return static_cast<std::uint32_t>(atlas_.touches.size() - 1);
    };
    way.end = trip.end.foot;
    way.ending = trip.ending;
    way.fell = trip.fell;
    way.brink = trip.fell ? keep(trip.brink) : kNone;
    way.blocker = keep(trip.blocker);
    way.bump = keep(trip.bump);
    way.to = trip.survived() ? atlas_.arrive(trip.end, static_cast<std::uint32_t>(atlas_.ways.size()), apart) : kNone;
    atlas_.ways.push_back(way);
}

void Explorer::attempt(std::span<const Way> plans) {
    constexpr std::size_t kBatch = 64;
    constexpr std::size_t kRound = 512 * kBatch;
    std::vector<Trip> trips;
    for (; !plans.empty(); plans = plans.subspan(trips.size())) {
        trips.resize(std::min(plans.size(), kRound));
        run_tasks(atlas_.course().executor, (trips.size() + kBatch - 1) / kBatch, [&](std::size_t batch) {
            Mover mover(atlas_.course(), def_.character);
            for (std::size_t k = batch * kBatch; k < std::min(trips.size(), (batch + 1) * kBatch); ++k)
                trips[k] = mover.go(atlas_.state_at(plans[k].from, mover), plans[k].move);
        });
        for (std::size_t k = 0; k < trips.size(); ++k) note(plans[k], trips[k]);
    }
}

bool Explorer::spread_by(std::size_t count) {
    const std::size_t limit = atlas_.spots.size() + count;
    std::vector<Way> plans;
    while (done_ < atlas_.spots.size()) {
        if (atlas_.spots.size() > limit) return false;
        plans.clear();
        for (; done_ < atlas_.spots.size(); ++done_) {
            const auto spot = static_cast<std::uint32_t>(done_);
            if (atlas_.spots[spot].tile == kNone) {
                plan_from_cell(spot, plans);
            } else {
                plan_from_tile(spot, plans);
            }
        }
        attempt(plans);
    }
    return true;
}

}  // namespace pipelines::sweep
