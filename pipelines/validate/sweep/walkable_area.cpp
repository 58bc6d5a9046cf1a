#include "physcore/math/random.h"
#include "pipelines/validate/sweep/checks.h"

namespace pipelines::sweep {

using namespace physcore;

namespace {

/// Each stands for an equal share of all walkable triangles.
struct FloorSample {
    CharacterState state;

    /// How much it looks like somewhere that the player is meant to be, up to 1.
    double weight = 0;
};

double weight_of(const Course& course, DVec3 point, std::uint32_t triangle) {
    const double far = course.collision.bounds().size().y + 1;
    const double clear = course.gauge.radius / 10;
    const auto over = course.collision.ray(point + kUp * clear, kUp, far);
    const bool is_back = course.collision.normal(triangle).y < 0;
    const bool is_in_solid = over && over->from_behind;

    // A roof has the sky above it, and a floor far below it.
    bool is_roof = false;
    if (!over) {
        const auto below = course.collision.floor(point, -course.gauge.height, far + course.gauge.height);
        is_roof = below && !below->from_behind && course.is_walkable(below->normal);
    }
    return (is_back ? 0.2 : 1) * (is_in_solid ? 0.2 : 1) * (is_roof ? 0.2 : 1);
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
            if (trip.ending == Ending::kStands) samples.push_back({trip.end, weight_of(course, point, k)});
        }
    }
    std::ranges::stable_sort(samples, std::greater{}, &FloorSample::weight);
    return samples;
}

}  // namespace

std::optional<WalkableArea> largest_walkable_area(const Course& course, PlainTiles& tiles) {
    std::vector<FloorSample> samples = sample_floors(course);
    double unclaimed = 0;
    for (const FloorSample& sample : samples) unclaimed += sample.weight;

    // Without falls, the areas that it walks do not overlap.
    Atlas atlas(course, tiles);
    Explorer explorer(atlas, {course.level.controller, false});
    std::optional<WalkableArea> best;
    double best_weight = 0;
    while (!samples.empty() && unclaimed > best_weight) {
        const std::size_t first = atlas.spots.size();
        atlas.arrive(samples.front().state, kNone);
        const bool is_whole = explorer.spread();

        const auto others = std::stable_partition(samples.begin() + 1, samples.end(), [&](const FloorSample& sample) {
            return atlas.spot_at(ground_of(sample.state)) != kNone;
        });
        double weight = 0;
        std::vector<DVec3> points;
        std::vector<std::uint32_t> likeliest;
        for (auto sample = samples.begin(); sample != others; ++sample) {
            weight += sample->weight;
            if (sample->weight == samples.front().weight)
                likeliest.push_back(static_cast<std::uint32_t>(points.size()));
            points.push_back(sample->state.foot);
        }
        if (weight > best_weight) {
            best_weight = weight;
            best = {samples[middle_member(points, likeliest)].state};
            for (std::size_t spot = first; spot < atlas.spots.size(); ++spot) best->area += atlas.spots[spot].area;
        }
        if (!is_whole) break;
        unclaimed -= weight;
        samples.erase(samples.begin(), others);
    }
    return best;
}

}  // namespace pipelines::sweep
