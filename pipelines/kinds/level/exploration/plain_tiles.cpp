#include "pipelines/kinds/level/exploration/plain_tiles.h"

#include "physcore/math/trig.h"

#include <bit>

namespace pipelines::level::exploration {

using namespace physcore;

namespace {

/// As many as `Cell::key` has room for.
constexpr int kTopTileLevel = 15;

/// The part of a segment that lies over or under a box.
std::optional<std::pair<DVec3, DVec3>> segment_in_plan(DVec3 from, DVec3 to, const DAabb& box) {
    double enter = 0;
    double leave = 1;
    for (const int axis : {0, 2}) {
        const double run = to[axis] - from[axis];
        if (run == 0) {
            if (from[axis] < box.low[axis] || from[axis] > box.high[axis]) return {};
            continue;
        }
        const double at_low = (box.low[axis] - from[axis]) / run;
        const double at_high = (box.high[axis] - from[axis]) / run;
        enter = std::max(enter, std::min(at_low, at_high));
        leave = std::min(leave, std::max(at_low, at_high));
    }
    if (enter >= leave) return {};
    return std::pair(lerp(from, to, enter), lerp(from, to, leave));
}

}  // namespace

PlainTiles::PlainTiles(const Course& course)
    : course_(course), flatness_(trig::cos(0.93 * course.level.controller.slope)), seen_(course.collision.size()) {}

std::uint32_t PlainTiles::known_at(DVec3 ground) const {
    const Cell cell = course_.player.cell_of(ground);
    const double play = course_.player.radius / 2;
    for (unsigned levels = levels_; levels != 0; levels &= levels - 1) {
        std::uint32_t found = kNone;
        for (std::uint32_t tile = by_square_.find(cell, std::countr_zero(levels)); tile != kNone;
             tile = earlier_[tile]) {
            const DAabb& box = tiles_[tile].box;
            if (ground.y >= box.low.y - play && ground.y <= box.high.y + play) found = tile;
        }
        if (found != kNone) return found;
    }
    return kNone;
}

std::uint32_t PlainTiles::tile_at(DVec3 ground) {
    if (const std::uint32_t known = known_at(ground); known != kNone) return known;
    const double play = course_.player.radius / 2;

    // Ground that was not plain for one cell of a square is left to the controller in the others too.
    if (const std::uint32_t refused = refused_.find(course_.player.cell_of(ground), 1); refused != kNone) {
        const Corners corners = course_.collision.corners(refused);
        const DVec3 area = area_vector(corners);
        if (std::abs(dot(area, ground - corners[0])) < std::abs(area.y) * play / 8) return kNone;
    }
    const std::optional<SurfaceHit> under = course_.collision.floor(ground, play, play);
    return under ? tile_on(ground, under->triangle) : kNone;
}

std::uint32_t PlainTiles::tile_on(DVec3 ground, std::uint32_t triangle) {
    const Cell cell = course_.player.cell_of(ground);
    std::optional<PlainTile> largest;
    for (int level = 1; level <= kTopTileLevel; ++level) {
        std::optional<PlainTile> tile = examine(cell, level, triangle);
        if (!tile) break;
        largest = std::move(tile);
    }
    if (!largest) {
        refused_.at(cell, 1) = triangle;
        return kNone;
    }
    const auto index = static_cast<std::uint32_t>(tiles_.size());
    earlier_.push_back(std::exchange(by_square_.at(largest->corner, largest->level), index));
    levels_ |= 1U << largest->level;
    tiles_.push_back(std::move(*largest));
    return index;
}

std::optional<SurfaceHit> PlainTiles::ground_at(std::uint32_t tile, DVec3 point) const {
    const DAabb& box = tiles_[tile].box;
    const double play = course_.player.radius / 2;
    return course_.collision.floor({point.x, box.high.y, point.z}, play, box.size().y + play);
}

bool PlainTiles::is_brink(const Brink& edge) const {
    const PlayerMetrics& player = course_.player;
    const DVec3 clearance = edge.outward * (player.radius / 15);
    const DVec3 across = edge.outward * (player.jump_length(-player.height) + 3 * player.cell);
    if (course_.collision.meets_strip(edge.from + clearance, edge.to + clearance, across)) return false;

    // One step off it must stand for all, so a kill volume lies under all of it or none.
    DAabb strip;
    for (const DVec3 end : {edge.from, edge.to}) strip.add(DAabb{in_plan(end), in_plan(end)});
    return std::ranges::all_of(course_.kill_boxes, [&](const DAabb& box) {
        const DAabb plan{in_plan(box.low), in_plan(box.high)};
        return plan.contains(strip) || !plan.grown(2 * player.cell).overlaps(strip);
    });
}

bool PlainTiles::spread(PlainTile& tile, const DAabb& margin, std::uint32_t triangle, Slab& slab) {
    const DAabb square = tile.box;
    DAabb ground;
    const auto enclose = [&](std::span<const DVec3> points) {
        for (const DVec3 point : points) {
            ground.add(point);
            slab.low = std::min(slab.low, dot(point, slab.normal));
            slab.high = std::max(slab.high, dot(point, slab.normal));
        }
    };
    queue_.assign(1, triangle);
    seen_[triangle] = ++stamp_;
    for (std::size_t next = 0; next < queue_.size(); ++next) {
        const std::uint32_t current = queue_[next];
        const Corners corners = course_.collision.corners(current);
        const DVec3 area = area_vector(corners);
        if (area.y * area.y < flatness_ * flatness_ * dot(area, area)) return false;

        // Most triangles of a large tile need no cutting.
        const bool is_whole = is_within_plan(corners, square);
        for (int side = 0; side < 3; ++side) {
            const std::uint32_t neighbour = course_.onward[current][side];
            if (neighbour != kNone && seen_[neighbour] == stamp_) continue;
            const std::pair edge(corners[side], corners[(side + 1) % 3]);
            const auto part = is_whole ? edge : segment_in_plan(edge.first, edge.second, margin);
            if (!part) continue;
            if (neighbour != kNone) {
                seen_[neighbour] = stamp_;
                queue_.push_back(neighbour);
                continue;
            }
            const auto own = segment_in_plan(part->first, part->second, square.grown(course_.player.radius / 100));
            tile.brinks.push_back({part->first, part->second, course_.outward(current, side),
                                   own ? plan_distance(own->first, own->second) : 0});
            if (!is_brink(tile.brinks.back())) return false;
        }
        if (is_whole) {
            enclose(corners);
            tile.area += std::abs(area.y);
        } else {
            Clipped piece(corners);
            enclose(piece.cut_in_plan(margin).points());
            tile.area += piece.cut_in_plan(square).plan_area();
        }
    }
    tile.box.low.y = ground.low.y;
    tile.box.high.y = ground.high.y;

    // A ramp that winds over itself is one sheet too.
    return !ground.empty() && tile.area <= 1.001 * square.size().x * square.size().z;
}

std::optional<PlainTile> PlainTiles::examine(Cell cell, int level, std::uint32_t triangle) {
    const PlayerMetrics& player = course_.player;
    const std::int64_t count = std::int64_t{1} << level;
    PlainTile tile{.corner = {cell.x & -count, cell.z & -count}, .level = level};
    const DVec3 low = player.middle_of(tile.corner, 0) - DVec3{player.cell / 2, 0, player.cell / 2};
    tile.box = {low, low + DVec3{player.cell, 0, player.cell} * static_cast<double>(count)};

    // The character fits in the middle of each cell around the tile.
    DAabb room = tile.box.grown(player.cell / 2 + 1.1 * player.radius);
    const DVec3 normal = course_.collision.normal(triangle);
    Slab slab{normal.y < 0 ? -normal : normal};
    if (!spread(tile, room, triangle, slab)) return {};

    // What lies at or under the ground cannot be met.
    const double skin = player.radius / 200;
    const double headroom = std::max(player.height + player.radius, player.climb);
    room.low.y = tile.box.low.y + skin;
    room.high.y = tile.box.high.y + headroom;
    const auto intrudes = [&](std::uint32_t other) {
        if (seen_[other] == stamp_) return false;
        Clipped piece(course_.collision.corners(other));
        piece.cut(slab.normal * (slab.low + skin), slab.normal)
            .cut(slab.normal * slab.high + kUp * headroom, -slab.normal);
        return !piece.cut(room.low, kUp).cut(room.high, -kUp).cut_in_plan(room).empty();
    };
    if (course_.collision.any_in(room, intrudes)) return {};
    if (std::ranges::any_of(course_.kill_boxes, [&](const DAabb& box) { return box.overlaps(room.grown(0.01)); }))
        return {};
    return tile;
}

}  // namespace pipelines::level::exploration
