#pragma once

#include "pipelines/geometry/mesh.h"

#include <cstdint>
#include <vector>

namespace pipelines::vehicle {

/// A cylinder that holds a tyre.
struct Disc {
    DVec3 center;

    /// Of unit length. Its sign means nothing.
    DVec3 axis{1, 0, 0};
    double radius = 0;
    double width = 0;

    [[nodiscard]] double bottom() const { return center.y - radius; }

    /// Whether a point is level with the road that the tyre stands on, or below it.
    [[nodiscard]] bool is_at_road(DVec3 point) const { return point.y < bottom() + 0.1 * radius; }
    [[nodiscard]] double along(DVec3 point) const { return dot(point - center, axis); }
    [[nodiscard]] double from_axis(DVec3 point) const { return length(cross(point - center, axis)); }
};

/// What is known about an object before its shape is looked at.
enum class WheelHint : std::uint8_t {
    kNone,
    kLikely,   ///< It may be less round, and stand less well on the ground.
    kCertain,  ///< It holds wheels whatever its shape. If any object has this hint, no other does hold them.
    kNever,
};

struct WheelSearch {
    /// By tag, which stands for one object. Tags past the end have none.
    std::vector<WheelHint> hints;

    /// Whether to look for wheels that are welded to the body, when no separate ones are found.
    bool fused = true;
};

inline constexpr int kNoWheel = -1;

struct WheelSet {
    /// Empty, or at least two. A tyre with its rim and cap is one wheel, as are twin tyres. A roller is two.
    std::vector<Disc> wheels;

    /// Level, and along the axles of wheels that stand straight. Its sign means nothing.
    DVec3 across{1, 0, 0};

    /// For each triangle: an index into `wheels`, or `kNoWheel`.
    std::vector<int> wheel_of;

    /// The wheels of axles that are lifted clear of the road. They count as body in `wheel_of`.
    std::vector<Disc> raised;
};

/// Finds what is round about a level axis, stands on the ground, and has a mirror image or lies on the middle line.
/// +Y is up; the vehicle may face any way.
[[nodiscard]] WheelSet find_wheels(const Mesh& mesh, const WheelSearch& search = {});

/// Finds the triangles of wheels that are known.
[[nodiscard]] WheelSet claim_wheels(const Mesh& mesh, const std::vector<Disc>& discs, DVec3 across);

}  // namespace pipelines::vehicle
