#pragma once

#include "pipelines/geometry/fit/polytope.h"

namespace pipelines {

/// A shape made ready for distance queries in the frame of the art. Round shapes stay exact.
class PlacedShape {
public:
    explicit PlacedShape(const ConvexShape& shape);

    [[nodiscard]] const DAabb& bounds() const { return bounds_; }

    /// 0 inside.
    [[nodiscard]] double distance_to(DVec3 point) const;

    [[nodiscard]] bool is_within(DVec3 point, double reach) const;
    [[nodiscard]] bool contains(DVec3 point) const;

private:
    /// Either a polytope, or all within `radius_` of a segment.
    Polytope polytope_;
    DVec3 start_;
    DVec3 end_;
    double radius_ = 0;
    DAabb bounds_;
};

}  // namespace pipelines
