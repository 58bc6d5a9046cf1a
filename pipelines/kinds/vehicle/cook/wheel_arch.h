#pragma once

#include "pipelines/geometry/triangle_tree.h"
#include "pipelines/kinds/vehicle/wheels/wheels.h"

#include <array>

namespace pipelines::vehicle {

/// How far a tyre and the body cut into each other.
struct Cut {
    /// Metres; 0 when they are clear.
    double depth = 0;
    DVec3 position;

    /// Of the body's triangle.
    std::uint32_t tag = 0;

    /// For what a player sees: the depth at the worst point, however small a speck that is.
    double deepest = 0;
};

/// A wheel raised by `rise`, and turned about the vertical by `turn` radians from how it was saved.
struct WheelPose {
    double rise = 0;
    double turn = 0;
};

/// The body around one wheel. Only the tyre counts, since axles, arms and brakes belong inside a rim.
class WheelArch {
public:
    /// `body` has what stays still as the wheels move, and `tree` its triangles; both must outlive this. `tire` has the
    /// wheel's triangles. `reach` is the farthest that it will be moved.
    WheelArch(const Mesh& body, const TriangleTree& tree, const Disc& disc, std::span<const Corners> tire,
              double reach);

    /// How far the body reaches into the tyre, seen or not.
    [[nodiscard]] Cut intrusion(const WheelPose& pose) const;

    /// How far the tyre has come out through the body, where a player can see it.
    [[nodiscard]] Cut poking_out(const WheelPose& pose) const;

    /// How much of the wheel's face has sunk into the body, along a line that a player can see. That face is on the
    /// side of the axis that `outward`, 1 or -1, gives.
    [[nodiscard]] Cut swallowed(const WheelPose& pose, double outward) const;

private:
    static constexpr int kSlices = 12;

    [[nodiscard]] int slice_of(double along) const;
    [[nodiscard]] Disc moved(const WheelPose& pose) const;

    /// From a camera above the horizon, on the side that `normal` points to.
    [[nodiscard]] bool is_in_view(DVec3 point, DVec3 normal) const;

    const Mesh& body_;
    const TriangleTree& tree_;
    Disc disc_;

    /// The tyre's radius, from one side to the other.
    std::array<double, kSlices> profile_{};

    /// On the body, near the tyre.
    std::vector<DVec3> points_;
    std::vector<std::uint32_t> tags_;
};

}  // namespace pipelines::vehicle
