#include "pipelines/geometry/openings/containers.h"

#include "pipelines/geometry/openings/depth_map.h"

#include <algorithm>
#include <functional>
#include <queue>
#include <utility>

namespace pipelines {
namespace {

// Shares of the diagonal.
constexpr double kCell = 1.0 / 128;
constexpr std::array kBallRadii{0.02, 0.035, 0.05};

/// Anything shallower is a dent or a recess, such as a barrel's lid.
constexpr double kLeastDepth = 0.08;

/// A value for each cell of the map.
using Field = std::vector<double>;

template <class Visit>
void for_each_neighbour(const DepthMap& map, int cell, Visit visit) {
    const int column = cell % map.columns(), row = cell / map.columns();
    if (column > 0) visit(cell - 1);
    if (column + 1 < map.columns()) visit(cell + 1);
    if (row > 0) visit(cell - map.columns());
    if (row + 1 < map.rows()) visit(cell + map.columns());
}

/// The height at which the centre of a ball stops when it is lowered over each cell.
Field stopping_heights(const DepthMap& map, double radius) {
    Field heights(static_cast<std::size_t>(map.columns()) * map.rows(), DepthMap::kEmpty);
    const int reach = static_cast<int>(std::min(radius / map.cell() + 1, double(std::max(map.columns(), map.rows()))));
    const auto gap = [&](int cells) { return std::max(0.0, std::abs(cells) - 0.5) * map.cell(); };
    for (int down = -reach; down <= reach; ++down) {
        for (int right = -reach; right <= reach; ++right) {
            const double squared = radius * radius - gap(down) * gap(down) - gap(right) * gap(right);
            if (squared < 0) continue;
            const double lift = std::sqrt(squared);
            for (int row = std::max(0, -down); row < std::min(map.rows(), map.rows() - down); ++row) {
                for (int column = std::max(0, -right); column < std::min(map.columns(), map.columns() - right);
                     ++column) {
                    double& height = heights[row * map.columns() + column];
                    height = std::max(height, map.at(column + right, row + down) + lift);
                }
            }
        }
    }
    return heights;
}

/// How high something in each cell must climb to get off the asset (priority flood; Barnes, Lehman and Mulla 2014).
Field spill_heights(const DepthMap& map, const Field& heights) {
    Field spills(heights.size());
    std::vector<bool> reached(heights.size());
    using Entry = std::pair<double, int>;
    std::priority_queue<Entry, std::vector<Entry>, std::greater<>> shore;
    const auto reach = [&](int cell, double level) {
        if (reached[cell]) return;
        reached[cell] = true;
        spills[cell] = std::max(level, heights[cell]);
        shore.emplace(spills[cell], cell);
    };
    for (int cell = 0; cell < static_cast<int>(heights.size()); ++cell) {
        int neighbours = 0;
        for_each_neighbour(map, cell, [&](int) { ++neighbours; });
        if (neighbours < 4 || heights[cell] == DepthMap::kEmpty) reach(cell, DepthMap::kEmpty);
    }
    while (!shore.empty()) {
        const Entry lowest = shore.top();
        shore.pop();
        for_each_neighbour(map, lowest.second, [&](int cell) { reach(cell, lowest.first); });
    }
    return spills;
}

/// The cells of each pool that would form if the asset were rained on with balls.
std::vector<std::vector<int>> find_basins(const DepthMap& map, const Field& heights, const Field& spills,
                                          double least_depth) {
    std::vector<std::vector<int>> basins;
    std::vector<bool> taken(heights.size());
    for (int seed = 0; seed < static_cast<int>(heights.size()); ++seed) {
        if (taken[seed] || !(spills[seed] > heights[seed] + least_depth)) continue;
        std::vector<int>& basin = basins.emplace_back(1, seed);
        taken[seed] = true;
        for (std::size_t next = 0; next < basin.size(); ++next) {
            for_each_neighbour(map, basin[next], [&](int cell) {
                if (taken[cell] || spills[cell] <= heights[cell]) return;
                taken[cell] = true;
                basin.push_back(cell);
            });
        }
    }
    return basins;
}

/// Of the cells within `slack` of a basin's lowest, the most central.
int floor_cell(const DepthMap& map, std::vector<int> basin, const Field& heights, double slack) {
    const double lowest = heights[*std::ranges::min_element(basin, {}, [&](int cell) { return heights[cell]; })];
    std::erase_if(basin, [&](int cell) { return heights[cell] > lowest + slack; });
    const auto place = [&](int cell) { return map.point(cell % map.columns(), cell / map.columns(), 0); };
    DVec3 middle;
    for (const int cell : basin) middle += place(cell) / static_cast<double>(basin.size());
    return *std::ranges::min_element(basin, {}, [&](int cell) { return length_squared(place(cell) - middle); });
}

/// Sphere tracing, which a ball with room to spare on its way down finishes in a few dozen steps.
double free_fall(const Solid& solid, DVec3 start, double radius, double known) {
    double travel = known;
    for (int step = 0; step < 64 && travel < 2 * solid.bounds.diagonal(); ++step) {
        const double gap = solid.tree.closest_point(start - DVec3{0, travel, 0})->distance - radius;
        travel += gap;
        if (gap < 1e-4 * radius) break;
    }
    return travel;
}

}  // namespace

std::vector<Opening> find_containers(const Solid& solid, double clearance) {
    const double size = solid.bounds.diagonal();
    const double least_depth = std::max(kLeastDepth * size, 2 * clearance);
    if (solid.bounds.size().y < least_depth) return {};
    const DepthMap map(solid.surface, {0, 0, 1}, {1, 0, 0}, kCell * size);

    // Foliage and rubble hold a large ball here and there; a container also holds one the size of the clearance.
    const Field small = stopping_heights(map, clearance);
    const Field rims = spill_heights(map, small);
    const auto basins = find_basins(map, small, rims, least_depth);
    if (basins.empty()) return {};

    std::vector<Opening> found;
    std::vector<bool> probed(basins.size());
    for (auto share = kBallRadii.rbegin(); share != kBallRadii.rend(); ++share) {
        const double radius = *share * size;
        const Field heights = stopping_heights(map, radius + clearance);
        for (std::size_t index = 0; index < basins.size(); ++index) {
            if (probed[index]) continue;
            const int cell = floor_cell(map, basins[index], heights, map.cell());
            const double rim = rims[cell] - clearance;
            const double on_lid = rim + radius;
            if (heights[cell] - clearance > on_lid - least_depth) continue;
            probed[index] = true;
            const auto over = [&](double y) { return map.point(cell % map.columns(), cell / map.columns(), y); };
            const DVec3 start = over(solid.bounds.high.y + radius + 2 * clearance);
            found.push_back({.kind = OpeningKind::kContainer,
                             .radius = radius,
                             .start = start,
                             .direction = {0, -1, 0},
                             .travel = free_fall(solid, start, radius, start.y - heights[cell]),
                             .required_travel = start.y - (on_lid + heights[cell]) / 2,
                             .position = over(rim)});
        }
    }
    return found;
}

}  // namespace pipelines
