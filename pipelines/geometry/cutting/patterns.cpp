#include "pipelines/geometry/cutting/patterns.h"

#include "physcore/math/mat3.h"
#include "physcore/math/trig.h"
#include "pipelines/geometry/solid/winding.h"

#include <algorithm>
#include <cmath>
#include <tuple>

namespace pipelines::cutting {

namespace {

/// A thin chunk is missed by most lines, so the grid is made finer up to this many times.
constexpr int kRefinements = 4;

/// A stretch of matter along z.
struct Run {
    DVec3 start;
    double length = 0;
};

/// Along a grid of lines. A fan from one corner serves for any facet, since what it covers wrongly cancels.
std::vector<Run> scan(const Chunk& chunk, std::span<const DVec3> turned, DVec3 low, double step) {
    const auto line_after = [&](double value) { return static_cast<int>(std::floor(value / step + 0.5)); };
    const auto line_start = [&](int column, int row) { return low + DVec3{column + 0.5, row + 0.5, 0} * step; };
    std::vector<std::tuple<int, int, double, int>> hits;
    for (std::size_t facet = 0; facet < chunk.facets.size(); ++facet) {
        const std::span<const Edge> outline = chunk.outline(facet);
        const std::uint32_t apex = outline[0].from;
        for (const Edge& edge : outline) {
            if (edge.from == apex || edge.to == apex) continue;
            const Corners c{turned[apex], turned[edge.from], turned[edge.to]};
            const DVec3 first = min(min(c[0], c[1]), c[2]) - low, last = max(max(c[0], c[1]), c[2]) - low;
            for (int column = line_after(first.x), end = line_after(last.x); column < end; ++column) {
                for (int row = line_after(first.y), top = line_after(last.y); row < top; ++row) {
                    if (const auto hit = cross_along_axis(c, line_start(column, row), 2))
                        hits.emplace_back(column, row, hit->offset, hit->facing);
                }
            }
        }
    }
    std::ranges::sort(hits);
    std::vector<Run> runs;
    int winding = 0;
    for (std::size_t at = 0; at + 1 < hits.size(); ++at) {
        const auto& [column, row, depth, facing] = hits[at];
        const auto& [next_column, next_row, next_depth, next_facing] = hits[at + 1];
        winding = next_column == column && next_row == row ? winding - facing : 0;
        // Fans that cancel leave runs of rounding's length in empty space.
        if (winding > 0 && next_depth - depth > 1e-9 * step)
            runs.push_back({line_start(column, row) + DVec3{0, 0, depth}, next_depth - depth});
    }
    return runs;
}

/// The tangent of the most that a first plane leans from the best, so that pieces do not come out as bricks.
constexpr double kLean = 0.4;

/// What `stray` adds to that.
constexpr double kWildLean = 1.6;

/// Splinters are cut across once they are this many times as long as wide.
constexpr double kSplinterAspect = 10;

constexpr double kBoardAspect = 7;

/// Times the usual lean: boards are nearly straight, and shards are pointed.
constexpr double kBoardLean = 0.5;
constexpr double kShardLean = 2.4;

/// A chunk is part of a wall when it is thinner than this share of its width.
constexpr double kWallShare = 0.5;

/// A wedge is cut across once it is this many times as long as wide. Those of a pane are daggers.
constexpr double kWedgeAspect = 1.4;
constexpr double kDaggerAspect = 2.2;

/// Radial pieces double in volume at this share of the radius.
constexpr double kFineRadius = 0.35;

/// How far a site lies from the middle of its samples, toward one of them.
constexpr double kSiteScatter = 0.4;

template <class Measure>
double quantile(std::span<const DVec3> samples, double share, Measure measure) {
    std::vector<double> values;
    values.reserve(samples.size());
    for (const DVec3& sample : samples) values.push_back(measure(sample));
    const auto at = values.begin() + static_cast<std::ptrdiff_t>(share * static_cast<double>(values.size()));
    std::nth_element(values.begin(), at, values.end());
    return *at;
}

PlannedCut across(std::span<const DVec3> samples, DVec3 center, DVec3 normal, double share) {
    const double height = quantile(samples, share, [&](DVec3 sample) { return dot(sample - center, normal); });
    return {center + normal * height, normal, share};
}

/// Shortens what lies along the unit vector `axis` by `factor`.
DVec3 squeezed(DVec3 vector, DVec3 axis, double factor) { return vector + axis * (dot(vector, axis) * (factor - 1)); }

/// It does not lean toward `facing`, which is a unit vector or zero.
DVec3 leaning(DVec3 axis, double lean, physcore::Random& random, DVec3 facing = {}) {
    return normalize(axis + squeezed(random.direction(), facing, 0) * lean, axis);
}

Spread squeezed_spread(std::vector<DVec3> samples, DVec3 axis, double factor) {
    for (DVec3& sample : samples) sample = squeezed(sample, axis, factor);
    return spread_of(samples);
}

PlannedCut plan_radial(const Layout& layout, std::vector<DVec3> samples, double share, double lean,
                       physcore::Random& random) {
    const auto crowding = [&](DVec3 sample) {
        return 1 / (kFineRadius * layout.radius + distance(sample, layout.center));
    };
    double most = 0;
    for (const DVec3& sample : samples) most = std::max(most, crowding(sample));
    std::erase_if(samples, [&](DVec3 sample) { return random.uniform(0, most) > crowding(sample); });

    const Spread spread = spread_of(samples);
    if (distance(spread.center, layout.center) < 0.15 * spread.extents().x) {
        // The chunk lies all round the point.
        const DVec3 normal = leaning(spread.axes[0], lean, random, layout.facing);
        const auto below =
            std::ranges::count_if(samples, [&](DVec3 sample) { return dot(sample - layout.center, normal) < 0; });
        return {layout.center, normal, static_cast<double>(below) / static_cast<double>(samples.size())};
    }
    const DVec3 outward = normalize(spread.center - layout.center, spread.axes[0]);
    const Spread sideways = squeezed_spread(samples, outward, 0);
    const double length_squared_outward = length_squared(spread.extents()) - length_squared(sideways.extents());
    const bool is_pane = layout.facing != DVec3{};
    const double aspect = is_pane ? kDaggerAspect : kWedgeAspect;
    if (length_squared_outward > aspect * aspect * sideways.extents().x * sideways.extents().x)
        return across(samples, spread.center, leaning(outward, is_pane ? 2 * lean : lean / 2, random, layout.facing),
                      share);

    const DVec3 side = normalize(squeezed(leaning(sideways.axes[0], lean / 2, random, layout.facing), outward, 0),
                                 perpendicular(outward));
    const double angle = quantile(samples, share, [&](DVec3 sample) {
        return physcore::trig::atan2(dot(sample - layout.center, side), dot(sample - layout.center, outward));
    });
    return {layout.center, side * physcore::trig::cos(angle) - outward * physcore::trig::sin(angle), share};
}

void scatter(std::span<DVec3> samples, int count, physcore::Random& random, std::vector<DVec3>& sites) {
    if (samples.empty()) return;
    const Spread spread = spread_of(samples);
    if (count == 1) {
        sites.push_back(lerp(spread.center, samples[random.below(samples.size())], kSiteScatter));
        return;
    }
    const DVec3 axis = leaning(spread.axes[0], kLean, random);
    std::ranges::stable_sort(samples, {}, [&](DVec3 sample) { return dot(sample, axis); });
    const std::size_t first = samples.size() * (count / 2) / count;
    scatter(samples.first(first), count / 2, random, sites);
    scatter(samples.subspan(first), count - count / 2, random, sites);
}

}  // namespace

std::vector<DVec3> sample_matter(const Chunk& chunk, std::size_t count, physcore::Random& random) {
    const physcore::DMat3 turn = to_matrix(random.rotation());
    std::vector<DVec3> turned;
    turned.reserve(chunk.positions.size());
    DAabb bounds;
    for (const DVec3& position : chunk.positions) bounds.add(turned.emplace_back(turn * position));

    const DVec3 size = bounds.size();
    double step = std::max(std::sqrt(size.x * size.y / static_cast<double>(count)), 1e-3 * bounds.diagonal());
    std::vector<Run> runs;
    for (int round = 0; round <= kRefinements && step > 0 && 3 * runs.size() < count; ++round, step /= 2)
        runs = scan(chunk, turned, bounds.low, step);
    if (runs.empty()) return chunk.positions;

    double total = 0;
    for (const Run& run : runs) total += run.length;
    const double spacing = total / static_cast<double>(count);
    std::vector<DVec3> points;
    double ahead = spacing / 2;
    for (const Run& run : runs) {
        for (; ahead < run.length; ahead += spacing)
            points.push_back(transpose_times(turn, run.start + DVec3{0, 0, ahead}));
        ahead -= run.length;
    }
    return points;
}

PlannedCut plan_cut(const Layout& layout, std::vector<DVec3> samples, int count, double stray,
                    physcore::Random& random) {
    const int below = (count + static_cast<int>(random.below(2))) / 2;
    const double share = static_cast<double>(below) / count, lean = kLean + kWildLean * stray;
    if (layout.pattern == Pattern::kRadial) return plan_radial(layout, std::move(samples), share, lean, random);

    // Splinters are chunks in a space that is squeezed along the grain.
    const bool is_board = layout.pattern == Pattern::kBoards;
    const double factor = layout.pattern == Pattern::kSplinters ? 1 / kSplinterAspect : is_board ? 1 / kBoardAspect : 1;
    const double scale = layout.pattern == Pattern::kShards ? kShardLean : is_board ? kBoardLean : 1;
    DVec3 facing;
    if (layout.pattern != Pattern::kBalanced) {
        // A slanting cut through a wall would leave a knife's edge.
        const Spread wall = spread_of(samples);
        if (wall.deviations.z < kWallShare * wall.deviations.y) facing = wall.axes[2];
    }
    const Spread spread = squeezed_spread(samples, layout.grain, factor);
    const DVec3 normal =
        normalize(squeezed(leaning(spread.axes[0], lean * scale, random, facing), layout.grain, factor));
    return across(samples, squeezed(spread.center, layout.grain, 1 / factor), normal, share);
}

std::vector<DVec3> scatter_sites(std::vector<DVec3> samples, int count, physcore::Random& random) {
    std::vector<DVec3> sites;
    scatter(samples, count, random, sites);
    std::ranges::sort(sites, {}, [](DVec3 site) { return std::tuple(site.x, site.y, site.z); });
    sites.erase(std::unique(sites.begin(), sites.end()), sites.end());
    return sites;
}

}  // namespace pipelines::cutting
