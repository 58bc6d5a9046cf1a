#include "pipelines/geometry/game/portion.h"

#include <algorithm>

namespace pipelines::game {
namespace {

/// The weight of all space, beside that of open air.
constexpr double kVolumeWeight = 0.1;

}  // namespace

double cost_of(const Portions& portions) {
    double cost = 0;
    for (const Portion& portion : portions) cost += portion.cost();
    return cost;
}

Scales::Scales(const Sketch& sketch, const PlaySpace& space)
    : sketch_(sketch), space_(space), whole_volume_(sketch.hull.volume()) {}

Portion Scales::weigh_hull(std::span<const DVec3> points) const {
    Portion portion{.hull = sketch_.wrap(points)};
    const DAabb& box = portion.hull.bounds;
    for (const AirSample& sample : space_.air) {
        // Most lie clear of the hull's box, in no order that a branch for each axis could foresee.
        const DVec3 gap = max(box.low - sample.position, sample.position - box.high);
        if (std::max(std::max(gap.x, gap.y), gap.z) > sample.radius + snap()) continue;
        if (portion.hull.is_within(sample.position, sample.radius)) portion.filled += sample.weight;
    }
    for (const ProbeBall& ball : space_.balls)
        portion.blocked += portion.hull.is_within(ball.center, ball.room) ? 1 : 0;
    portion.waste = portion.filled + kVolumeWeight * portion.hull.volume() / whole_volume_;
    return portion;
}

Portion Scales::weigh(Patch art, int wall) const {
    Portion portion = weigh_hull(art.points);
    portion.art = std::move(art);
    portion.wall = wall;
    return portion;
}

Portion Scales::weigh_together(const Portion& a, const Portion& b) const {
    std::vector<DVec3> points = a.hull.vertices;
    points.insert(points.end(), b.hull.vertices.begin(), b.hull.vertices.end());
    Portion both = weigh_hull(points);
    both.wall = std::max(a.wall, b.wall);
    return both;
}

}  // namespace pipelines::game
