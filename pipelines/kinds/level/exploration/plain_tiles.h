#pragma once

#include "pipelines/kinds/level/exploration/square_map.h"

#include <deque>

namespace pipelines::level::exploration {

/// An edge of the ground with nothing beyond it within a jump, at any height.
struct Brink {
    DVec3 from;
    DVec3 to;
    DVec3 outward;

    /// Of the part that lies in its tile, and not just in the margin.
    double length = 0;
};

/// A square of `1 << level` cells a side on which nothing can happen to a character: out to a margin around it, the
/// ground is one seamless, gentle sheet with clear headroom, which ends nowhere but at brinks.
struct PlainTile {
    Cell corner;
    int level = 0;

    /// The square, from the lowest to the highest ground within its margin.
    DAabb box;

    /// Of its ground, seen from above.
    double area = 0;
    std::vector<Brink> brinks;
};

/// Finds the largest plain tiles as the exploration comes to them, so that open ground costs next to nothing.
class PlainTiles {
public:
    explicit PlainTiles(const Course& course);

    [[nodiscard]] const PlainTile& operator[](std::uint32_t tile) const { return tiles_[tile]; }

    /// The tile found so far that has this point of the ground, or `kNone`.
    [[nodiscard]] std::uint32_t known_at(DVec3 ground) const;

    /// The same, but it looks for a new one.
    [[nodiscard]] std::uint32_t tile_at(DVec3 ground);

    /// The tile's ground over or under a point within its margin.
    [[nodiscard]] std::optional<SurfaceHit> ground_at(std::uint32_t tile, DVec3 point) const;

private:
    /// Two parallel planes with all the ground between them. On a ramp they fit far better than a box.
    struct Slab {
        DVec3 normal;
        double low = std::numeric_limits<double>::max();
        double high = std::numeric_limits<double>::lowest();
    };

    [[nodiscard]] std::uint32_t tile_on(DVec3 ground, std::uint32_t triangle);
    [[nodiscard]] std::optional<PlainTile> examine(Cell cell, int level, std::uint32_t triangle);
    [[nodiscard]] bool spread(PlainTile& tile, const DAabb& margin, std::uint32_t triangle, Slab& slab);
    [[nodiscard]] bool is_brink(const Brink& edge) const;

    const Course& course_;

    /// The least `y` of a plain normal. Ground at the very limit of the slope is left to the controller.
    double flatness_;

    std::deque<PlainTile> tiles_;

    /// The latest tile of each square, and for each tile the one before it there.
    SquareMap by_square_;
    std::vector<std::uint32_t> earlier_;

    /// A bit for each level that has a tile.
    unsigned levels_ = 0;

    /// For the smallest squares: the triangle whose sheet was last found not to be plain there.
    SquareMap refused_;

    /// A triangle belongs to the sheet under examination when its entry equals the stamp.
    std::vector<std::uint32_t> seen_;
    std::uint32_t stamp_ = 0;
    std::vector<std::uint32_t> queue_;
};

}  // namespace pipelines::level::exploration
