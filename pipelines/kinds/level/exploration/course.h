#pragma once

#include "formats/cooked/level.h"
#include "pipelines/core/validate/validate.h"
#include "pipelines/kinds/level/exploration/level_surface.h"

#include <algorithm>
#include <cmath>

namespace pipelines::level::exploration {

inline constexpr std::uint32_t kNone = ~std::uint32_t{0};

/// A square of the plan, counted in cells from the origin.
struct Cell {
    std::int64_t x = 0;
    std::int64_t z = 0;

    friend auto operator<=>(const Cell&, const Cell&) = default;

    /// Of the square of `1 << level` cells a side that holds this one.
    [[nodiscard]] std::uint64_t key(int level = 0) const {
        constexpr std::uint64_t kMask = (std::uint64_t{1} << 30) - 1;
        return static_cast<std::uint64_t>(level) << 60 | (static_cast<std::uint64_t>(x >> level) & kMask) << 30 |
               (static_cast<std::uint64_t>(z >> level) & kMask);
    }
};

/// The character's measures, and those that the exploration takes from them. Metres and seconds.
struct PlayerMetrics {
    double radius = 0;
    double height = 0;
    double step = 0;
    double jump = 0;
    double speed = 0;

    /// The longest drop that is still a way down.
    double max_fall = 0;

    /// The least `y` of a walkable surface's normal.
    double flatness = 0;

    /// Its diagonal is shorter than the capsule is wide, so no wall can stand between two places in one cell.
    double cell = 0;

    /// The character runs half a cell in a tick.
    double tick = 0;

    /// The highest ledge that a jump may end on, with some to spare.
    double climb = 0;

    /// Art and collision this close to each other agree.
    double slack = 0;

    [[nodiscard]] Cell cell_of(DVec3 point) const {
        // Without SSE4, std::floor is a call.
        const auto floor = [](double value) {
            const auto whole = static_cast<std::int64_t>(value);
            return whole - (value < static_cast<double>(whole) ? 1 : 0);
        };
        return {floor(point.x / cell), floor(point.z / cell)};
    }
    [[nodiscard]] DVec3 middle_of(Cell square, double y) const {
        return {(static_cast<double>(square.x) + 0.5) * cell, y, (static_cast<double>(square.z) + 0.5) * cell};
    }

    /// How far a running jump carries to a place `rise` higher, which may be negative.
    [[nodiscard]] double jump_length(double rise) const;
};

/// A level made ready for exploring. Every position is from the asset's `origin`.
struct Course {
    const formats::CookedAsset& asset;
    const formats::CookedLevel& level;
    const formats::Scene& scene;
    physcore::Executor* executor = nullptr;
    PlayerMetrics player;

    physcore::World world;

    /// All kill volumes, or empty.
    physcore::Shape kill;
    std::vector<DAabb> kill_boxes;

    /// Owned by the asset's shapes, and by the scene's nodes.
    LevelSurface collision;
    LevelSurface art;

    /// For each triangle of the art, whether the collision is known to have it too.
    std::vector<bool> is_art_solid;

    /// For each side of each collision triangle: the triangle of the same shape in which walkable ground goes on, or
    /// `kNone`. Side `i` runs from corner `i` to the next.
    std::vector<std::array<std::uint32_t, 3>> onward;

    /// Nothing lies lower.
    double bottom = 0;

    /// Whether it is a game's own scene, in which each body and each solid mesh was put there for the player.
    bool is_games_own = false;

    /// Whether only that game's scripts know how the player jumps.
    bool is_jump_guessed = false;

    [[nodiscard]] bool is_walkable(DVec3 normal) const { return std::abs(normal.y) >= player.flatness; }

    /// Whether a shape is its node's own triangles.
    [[nodiscard]] bool is_drawn(std::uint32_t shape) const {
        return level.shape_kinds[shape] == formats::LevelShapeKind::kArt;
    }
    [[nodiscard]] const std::string& node_of(std::uint32_t shape) const { return asset.shapes[shape].node; }

    /// Level, of unit length, and away from the collision triangle across that side.
    [[nodiscard]] DVec3 outward(std::uint32_t triangle, int side) const;
};

/// The asset is a level. It and `def` must outlive the course.
[[nodiscard]] physcore::Result<Course> make_course(const formats::CookedAsset& asset, const ValidateDef& def);

/// What `work(index, found)` adds to `found` for each of `count` items, in their order.
template <class T, class Work>
[[nodiscard]] std::vector<T> gather(const Course& course, std::size_t count, const Work& work) {
    constexpr std::size_t kBatch = 128;
    std::vector<std::vector<T>> batches((count + kBatch - 1) / kBatch);
    physcore::run_tasks(course.executor, batches.size(), [&](std::size_t batch) {
        for (std::size_t k = batch * kBatch; k < std::min(count, (batch + 1) * kBatch); ++k)
            work(static_cast<std::uint32_t>(k), batches[batch]);
    });
    std::vector<T> all;
    for (const std::vector<T>& batch : batches) all.insert(all.end(), batch.begin(), batch.end());
    return all;
}

}  // namespace pipelines::level::exploration
