#include "physcore/math/random.h"
#include "physcore/math/trig.h"
#include "pipelines/validate/sweep/checks.h"

#include <numeric>

namespace pipelines::sweep {

using namespace physcore;

namespace {

/// Each stands for an equal share of all walkable triangles.
struct FloorSample {
    CharacterState state;
    double area = 0;

    /// How much it looks like somewhere that the player is meant to be, up to 1.
    double weight = 1;

    bool sees_sky = false;

    /// Of eight level rays at the height of the head, how many meet a wall.
    int walls = 0;
};

constexpr double kUnlikely = 0.2;

FloorSample look_around(const Course& course, const CharacterState& state, DVec3 point, std::uint32_t triangle) {
    const double far = course.collision.bounds().diagonal() + course.gauge.height;
    const auto over = course.collision.ray(point + kUp * (course.gauge.radius / 10), kUp, far);
    FloorSample sample{.state = state, .sees_sky = !over};
    if (course.collision.normal(triangle).y < 0) sample.weight *= kUnlikely;
    int backs = 0;
    for (int turn = 0; turn < 8; ++turn) {
        const DVec3 heading = swung({1, 0, 0}, 0.1 + turn * trig::kPi / 4);
        const auto wall = course.collision.ray(point + kUp * course.gauge.height, heading, far);
        sample.walls += wall ? 1 : 0;
        backs += wall && wall->from_behind ? 1 : 0;
    }

    // In a solid. A ceiling alone does not show that: it may be the single sheet of a roof or of the floor above.
    if (over && over->from_behind && 2 * backs >= sample.walls) sample.weight *= kUnlikely;
    return sample;
}

/// A roof has the sky above it, and either a floor far below it or an open view over the level's walled parts.
void discount_roofs(const Course& course, std::vector<FloorSample>& samples) {
    const Gauge& gauge = course.gauge;
    std::vector<double> walled;
    for (const FloorSample& sample : samples) {
        if (sample.walls >= 7 && sample.weight == 1) walled.push_back(sample.state.foot.y);
    }
    std::ranges::sort(walled);
    const bool has_streets = !walled.empty() && 6 * walled.size() >= samples.size();
    for (FloorSample& sample : samples) {
        if (!sample.sees_sky) continue;
        const DVec3 foot = sample.state.foot;
        const auto below = course.collision.floor(foot, -gauge.height, foot.y - course.bottom + gauge.height + 1);
        const bool overlooks = has_streets && sample.walls < 7 && foot.y > walled[walled.size() / 2] + 2 * gauge.height;
        if (overlooks || (below && !below->from_behind && course.is_walkable(below->normal)))
            sample.weight *= kUnlikely;
    }
}

std::vector<FloorSample> sample_floors(const Course& course) {
    constexpr int kSamples = 1024;
    const auto area_of = [&](std::uint32_t triangle) {
        const DVec3 area = area_vector(course.collision.corners(triangle));
        return course.is_walkable(normalize(area)) ? std::abs(area.y) : 0.0;
    };
    double total = 0;
    for (std::uint32_t k = 0; k < course.collision.size(); ++k) total += area_of(k);

    std::vector<FloorSample> samples;
    Mover mover(course);
    Random random(0);
    double passed = 0;
    int taken = 0;
    for (std::uint32_t k = 0; k < course.collision.size(); ++k) {
        for (passed += area_of(k); taken < kSamples && (taken + 0.5) * total < passed * kSamples; ++taken) {
            const Corners corners = course.collision.corners(k);
            const DVec3 on_side = lerp(corners[1], corners[2], random.uniform());
            const DVec3 point = lerp(corners[0], on_side, std::sqrt(random.uniform()));
            const DVec3 lifted = point + kUp * (course.gauge.radius / 2);
            const double clear = course.gauge.radius / 100;
            if (!course.collision.is_clear(point + kUp * clear, lifted) || mover.overlap(lifted)) continue;
            const std::optional<CharacterState> placed = mover.place(lifted);
            if (!placed) continue;
            const Trip trip = mover.go(*placed, {placed->foot});
            if (trip.ending != Ending::kStands) continue;
            samples.push_back(look_around(course, trip.end, point, k));
            samples.back().area = total / kSamples;
        }
    }
    discount_roofs(course, samples);
    std::ranges::stable_sort(samples, std::greater{}, &FloorSample::weight);
    return samples;
}

/// The first of the samples is among the likeliest.
WalkableArea describe_area(std::span<const FloorSample> samples) {
    std::vector<DVec3> points;
    std::vector<std::uint32_t> likeliest;
    double area = 0;
    for (const FloorSample& sample : samples) {
        if (sample.weight == samples.front().weight) likeliest.push_back(static_cast<std::uint32_t>(points.size()));
        points.push_back(sample.state.foot);
        area += sample.area;
    }
    return {samples[middle_member(points, likeliest)].state, area};
}

}  // namespace

std::optional<WalkableArea> largest_walkable_area(const Course& course, PlainTiles& tiles) {
    std::vector<FloorSample> samples = sample_floors(course);
    const auto weigh = [&](auto end) {
        return std::accumulate(samples.begin(), end, 0.0,
                               [](double sum, const FloorSample& s) { return sum + s.weight; });
    };

    // Without falls, the areas that it walks do not overlap.
    Atlas atlas(course, tiles);
    Explorer explorer(atlas, {course.level.controller, false});
    std::optional<WalkableArea> best;
    double best_weight = 0;
    while (weigh(samples.end()) > best_weight && atlas.spots.size() <= kMaxSpots) {
        atlas.arrive(samples.front().state, kNone);
        auto others = samples.begin() + 1;

        // An area that already outweighs all the rest need not be walked to its end.
        for (bool is_settled = false; !is_settled;) {
            const bool is_whole = explorer.spread_by(atlas.spots.size() / 4 + 100);
            others = std::stable_partition(others, samples.end(), [&](const FloorSample& sample) {
                return atlas.spot_at(ground_of(sample.state)) != kNone;
            });
            is_settled = is_whole || atlas.spots.size() > kMaxSpots ||
                         weigh(others) > std::max(best_weight, weigh(samples.end()) / 2);
        }
        if (weigh(others) > best_weight) {
            best_weight = weigh(others);
            best = describe_area({samples.begin(), others});
        }
        samples.erase(samples.begin(), others);
    }
    return best;
}

}  // namespace pipelines::sweep
