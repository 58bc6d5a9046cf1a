#include "physcore/math/random.h"
#include "physcore/math/trig.h"
#include "pipelines/kinds/level/exploration/checks.h"

#include <numeric>

namespace pipelines::level::exploration {

using namespace physcore;

namespace {

/// Each stands for an equal share of all walkable triangles.
struct WeighedSample : FloorSample {
    double area = 0;

    /// How much it looks like somewhere that the player is meant to be, up to 1.
    double weight = 1;
};

constexpr double kUnlikely = 0.2;

/// A roof has the sky above it, and either a floor far below it or an open view over the level's walled parts.
void discount_roofs(const PlayerMetrics& player, std::vector<WeighedSample>& samples) {
    std::vector<double> walled;
    for (const WeighedSample& sample : samples) {
        if (sample.is_walled_in() && sample.weight == 1) walled.push_back(sample.state.foot.y);
    }
    std::ranges::sort(walled);
    const bool has_streets = !walled.empty() && 6 * walled.size() >= samples.size();
    for (WeighedSample& sample : samples) {
        const bool overlooks = sample.sees_sky && has_streets && !sample.is_walled_in() &&
                               sample.state.foot.y > walled[walled.size() / 2] + 2 * player.height;
        if (overlooks || sample.is_on_roof) sample.weight *= kUnlikely;
    }
}

std::vector<WeighedSample> sample_floors(const Course& course) {
    constexpr int kSamples = 1024;
    double total = 0;
    for (std::uint32_t k = 0; k < course.collision.size(); ++k) total += walkable_area_of(course, k);
    if (total == 0) return {};

    std::vector<WeighedSample> samples;
    Mover mover(course);
    const auto share_of = [&](std::uint32_t triangle) { return walkable_area_of(course, triangle) * kSamples / total; };
    for (const FloorPoint& point : scatter_points(course, share_of)) {
        const std::optional<FloorSample> sample = sample_floor(course, mover, point);
        if (!sample) continue;
        const double weight = (sample->is_on_back_face ? kUnlikely : 1) * (sample->is_in_solid ? kUnlikely : 1);
        samples.push_back({*sample, total / kSamples, weight});
    }
    discount_roofs(course.player, samples);
    std::ranges::stable_sort(samples, std::greater{}, &WeighedSample::weight);
    return samples;
}

/// The first of the samples is among the likeliest.
WalkableArea describe_area(std::span<const WeighedSample> samples) {
    std::vector<DVec3> points;
    std::vector<std::uint32_t> likeliest;
    double area = 0;
    for (const WeighedSample& sample : samples) {
        if (sample.weight == samples.front().weight) likeliest.push_back(static_cast<std::uint32_t>(points.size()));
        points.push_back(sample.state.foot);
        area += sample.area;
    }
    return {samples[middle_member(points, likeliest)].state, area};
}

}  // namespace

double walkable_area_of(const Course& course, std::uint32_t triangle) {
    const DVec3 area = area_vector(course.collision.corners(triangle));
    return course.is_walkable(normalize(area)) ? std::abs(area.y) : 0.0;
}

std::vector<FloorPoint> scatter_points(const Course& course, FunctionRef<double(std::uint32_t)> density) {
    std::vector<FloorPoint> points;
    Random random(0);
    double due = 0;
    for (std::uint32_t k = 0; k < course.collision.size(); ++k) {
        for (due += density(k); static_cast<double>(points.size()) + 0.5 < due;) {
            const Corners corners = course.collision.corners(k);
            const DVec3 on_side = lerp(corners[1], corners[2], random.uniform());
            points.push_back({lerp(corners[0], on_side, std::sqrt(random.uniform())), k});
        }
    }
    return points;
}

std::optional<FloorSample> sample_floor(const Course& course, Mover& mover, const FloorPoint& point) {
    const PlayerMetrics& player = course.player;
    const DVec3 ground = point.position;
    const DVec3 lifted = ground + kUp * (player.radius / 2);
    if (!course.collision.is_clear(ground + kUp * (player.radius / 100), lifted) || mover.overlap(lifted)) return {};
    const std::optional<CharacterState> placed = mover.place(lifted);
    if (!placed) return {};
    const Trip trip = mover.go(*placed, {placed->foot});
    if (trip.ending != Ending::kStands) return {};

    const double far = course.collision.bounds().diagonal() + player.height;
    const auto over = course.collision.ray(ground + kUp * (player.radius / 10), kUp, far);
    FloorSample sample{
        .state = trip.end, .is_on_back_face = course.collision.normal(point.triangle).y < 0, .sees_sky = !over};
    for (int turn = 0; turn < 8; ++turn) {
        const DVec3 heading = swung({1, 0, 0}, 0.1 + turn * trig::kPi / 4);
        const auto wall = course.collision.ray(ground + kUp * player.height, heading, far);
        sample.walls += wall ? 1 : 0;
        sample.backs += wall && wall->from_behind ? 1 : 0;
    }

    // A ceiling alone does not show a solid: it may be the single sheet of a roof or of the floor above.
    sample.is_in_solid = over && over->from_behind && 2 * sample.backs >= sample.walls;
    if (sample.sees_sky) {
        const DVec3 foot = sample.state.foot;
        const auto below = course.collision.floor(foot, -player.height, foot.y - course.bottom + player.height + 1);
        sample.is_on_roof = below && !below->from_behind && course.is_walkable(below->normal);
    }
    return sample;
}

std::optional<WalkableArea> largest_walkable_area(const Course& course, PlainTiles& tiles) {
    ReachGraph graph(course, tiles);
    Explorer explorer(graph, {course.level.controller});
    return largest_walkable_area(explorer);
}

std::optional<WalkableArea> largest_walkable_area(Explorer& explorer) {
    ReachGraph& graph = explorer.graph();
    std::vector<WeighedSample> samples = sample_floors(graph.course());
    const auto weigh = [&](auto end) {
        return std::accumulate(samples.begin(), end, 0.0,
                               [](double sum, const WeighedSample& s) { return sum + s.weight; });
    };

    // Without falls, the areas that it walks do not overlap.
    explorer.forbid_falls();
    std::optional<WalkableArea> best;
    double best_weight = 0;
    while (weigh(samples.end()) > best_weight && graph.spots.size() <= kMaxSpots) {
        const bool is_first = graph.spots.empty();
        graph.arrive(samples.front().state, kNone);
        auto others = samples.begin() + 1;

        // An area that already outweighs all the rest need not be walked to its end.
        for (bool is_settled = false; !is_settled;) {
            const bool is_whole = explorer.spread_by(graph.spots.size() / 4 + 100);
            others = std::stable_partition(others, samples.end(), [&](const WeighedSample& sample) {
                return graph.spot_at(ground_of(sample.state)) != kNone;
            });
            is_settled = is_whole || graph.spots.size() > kMaxSpots ||
                         weigh(others) > std::max(best_weight, weigh(samples.end()) / 2);
        }
        if (weigh(others) > best_weight) {
            best_weight = weigh(others);
            best = describe_area({samples.begin(), others});
            if (is_first) best->walked = graph.extent();
        }
        samples.erase(samples.begin(), others);
    }
    return best;
}

}  // namespace pipelines::level::exploration
