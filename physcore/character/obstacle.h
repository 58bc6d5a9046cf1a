#pragma once

#include "physcore/character/build.h"
#include "physcore/geometry/closest_points.h"

#include <array>
#include <bit>

namespace physcore::character {

/// A triangle, or a sphere or capsule, in the world's frame.
struct Obstacle {
    /// A round one has its axis in the first two.
    std::array<DVec3, 3> corners;

    /// Out of a triangle's front.
    DVec3 normal;

    /// 0 for a triangle.
    double radius = 0;

    BodyId body;
    ShapePart part;
    Motion motion = Motion::kStatic;
};

/// Where the capsule meets an obstacle.
struct Touch {
    /// How far a sweep went. For an overlap, how far along `normal` the capsule must move to be free.
    double distance = 0;

    /// As in `CharacterContact`.
    DVec3 point;
    DVec3 normal;
    DVec3 surface_normal;

    /// The height up to which the surface is known to go on.
    double top = 0;

    BodyId body;
    ShapePart part;

    /// Not on an edge or a corner.
    bool on_face = false;
};

/// As `closest_between_segments`, for a first segment that rises from `base` to the height `top`.
inline PointPair<double> nearest_to_edge(DVec3 base, double top, DVec3 from, DVec3 to) {
    const auto on_axis = [&](double height) { return DVec3{base.x, std::min(std::max(height, base.y), top), base.z}; };
    const DVec3 along = to - from;
    const double run = along.x * along.x + along.z * along.z;
    const double ahead = (base.x - from.x) * along.x + (base.z - from.z) * along.z;
    const double height = run == 0 ? base.y : along.y == 0 ? from.y : from.y + along.y * (ahead / run);
    const DVec3 on_edge = closest_on_segment(on_axis(height), from, to);
    return {on_axis(on_edge.y), on_edge};
}

/// The nearest points of the capsule's axis, which rises from `base`, and of the obstacle's triangle or axis.
inline PointPair<double> nearest_points(const Build& build, DVec3 base, const Obstacle& obstacle) {
    const double top = base.y + build.axis;
    const std::array<DVec3, 3>& corners = obstacle.corners;
    unsigned edges = 1;
    if (obstacle.radius == 0) {
        // The axis only rises from its lowest point over the plane, so the nearest edge is one that this lies beyond.
        const double from = dot(base - corners[0], obstacle.normal);
        const double to = from + obstacle.normal.y * build.axis;
        const bool crosses = (from < 0) != (to < 0);
        const bool base_is_lower = std::abs(from) <= std::abs(to);
        const DVec3 lowest{base.x, crosses ? base.y - from / obstacle.normal.y : base_is_lower ? base.y : top, base.z};
        edges = edges_beyond(lowest, corners, obstacle.normal);
        if (edges == 0) return {lowest, crosses ? lowest : lowest - obstacle.normal * (base_is_lower ? from : to)};
    }
    const auto to_edge = [&](int edge) {
        return nearest_to_edge(base, top, corners[edge], corners[edge == 2 ? 0 : edge + 1]);
    };
    PointPair<double> best = to_edge(std::countr_zero(edges));
    while ((edges &= edges - 1) != 0) {
        const PointPair<double> other = to_edge(std::countr_zero(edges));
        if (other.distance_squared() < best.distance_squared()) best = other;
    }
    return best;
}

inline Touch make_touch(const Build& build, const Obstacle& obstacle, double distance, DVec3 point, DVec3 normal) {
    if (obstacle.radius > 0) {
        const DVec3 on_surface = point + normal * obstacle.radius;
        return {distance,     on_surface,    normal,        normal,
                on_surface.y, obstacle.body, obstacle.part, obstacle.radius > build.radius};
    }
    const double facing = dot(normal, obstacle.normal);
    const auto& [a, b, c] = obstacle.corners;
    return {distance,
            point,
            normal,
            facing < 0 ? -obstacle.normal : obstacle.normal,
            std::max(a.y, std::max(b.y, c.y)),
            obstacle.body,
            obstacle.part,
            std::abs(facing) > 1 - 1e-6};
}

inline bool is_floor(const Build& build, const Touch& touch) {
    return touch.normal.y >= (touch.on_face ? build.face_limit : build.edge_limit);
}

}  // namespace physcore::character
