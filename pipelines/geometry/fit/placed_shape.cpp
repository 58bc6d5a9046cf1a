#include "pipelines/geometry/fit/placed_shape.h"

#include <algorithm>

namespace pipelines {

PlacedShape::PlacedShape(const ConvexShape& shape) {
    physcore::Capsule round{0, 0};
    if (const auto* sphere = std::get_if<physcore::Sphere>(&shape.geometry)) {
        round.radius = sphere->radius;
    } else if (const auto* capsule = std::get_if<physcore::Capsule>(&shape.geometry)) {
        round = *capsule;
    } else {
        polytope_ = to_polytope(shape, 0);
        bounds_ = polytope_.bounds;
        return;
    }
    const physcore::DTransform pose = to_double(shape.transform);
    start_ = pose * DVec3{0, -round.half_height, 0};
    end_ = pose * DVec3{0, round.half_height, 0};
    radius_ = round.radius;
    bounds_ = DAabb{min(start_, end_), max(start_, end_)}.grown(radius_);
}

double PlacedShape::distance_to(DVec3 point) const {
    if (!polytope_.faces.empty()) return polytope_.closest_point(point).distance;
    return std::max(0.0, distance(point, closest_on_segment(point, start_, end_)) - radius_);
}

bool PlacedShape::is_within(DVec3 point, double reach) const {
    return polytope_.faces.empty() ? distance_to(point) <= reach : polytope_.is_within(point, reach);
}

bool PlacedShape::contains(DVec3 point) const {
    return polytope_.faces.empty() ? distance_to(point) == 0 : polytope_.contains(point);
}

}  // namespace pipelines
