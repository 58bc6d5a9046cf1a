#pragma once

#include "pipelines/geometry/solid/solid.h"
#include "pipelines/geometry/solid/topology.h"

#include <optional>
#include <span>
#include <vector>

namespace pipelines {

/// Where a line along an axis passes through a triangle.
struct Crossing {
    /// From the line's point, along the axis.
    double offset = 0;

    /// 1 when the triangle faces along the axis, else -1.
    int facing = 0;
};

/// A line through an edge or a vertex crosses exactly one of the triangles that cover the place.
[[nodiscard]] std::optional<Crossing> cross_along_axis(const Corners& corners, DVec3 point, int axis);

/// The box that holds the ray from `point` up `axis`.
[[nodiscard]] inline DAabb ray_box(DVec3 point, int axis) {
    DAabb box{point, point};
    box.high[axis] = DAabb::kHuge;
    return box;
}

/// How many times each part winds round one point. Parts that do not are left out.
class Windings {
public:
    struct Entry {
        std::uint32_t part;
        int turns;
    };

    void add(std::uint32_t part, int turns);
    [[nodiscard]] std::span<const Entry> entries() const { return entries_; }

    /// The part whose matter is at the point: the smallest that is round it, and not hollow there. Else `kNoIndex`.
    [[nodiscard]] std::uint32_t owner(std::span<const SolidPart> parts) const;

private:
    std::vector<Entry> entries_;
};

/// How many rays can be followed in about a second. Many long triangles that criss-cross make each ray slow, and the
/// callers that sample then take fewer samples.
[[nodiscard]] double affordable_rays(const Solid& solid);

/// Sheets wind round nothing.
[[nodiscard]] Windings windings_at(const Solid& solid, DVec3 point);

}  // namespace pipelines
