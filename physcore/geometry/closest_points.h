#pragma once

#include "physcore/math/vec3.h"

#include <algorithm>
#include <array>
#include <limits>

namespace physcore {

template <class T>
struct PointPair {
    Vector3<T> a;
    Vector3<T> b;

    [[nodiscard]] T distance_squared() const { return length_squared(b - a); }
};

template <class T>
inline Vector3<T> closest_on_segment(Vector3<T> point, Vector3<T> from, Vector3<T> to) {
    const Vector3<T> along = to - from;
    const T reach = dot(point - from, along);
    if (reach <= 0) return from;
    const T size = length_squared(along);
    return reach >= size ? to : from + along * (reach / size);
}

/// The triangle may have no area.
inline DVec3 closest_on_triangle(DVec3 point, const std::array<DVec3, 3>& corners) {
    const auto& [a, b, c] = corners;
    const DVec3 normal = cross(b - a, c - a);
    DVec3 best;
    double best_squared = std::numeric_limits<double>::infinity();
    bool over_face = true;
    const auto try_edge = [&](DVec3 start, DVec3 end) {
        if (dot(cross(end - start, point - start), normal) > 0) return;
        over_face = false;
        const DVec3 on_edge = closest_on_segment(point, start, end);
        if (const double squared = length_squared(point - on_edge); squared < best_squared) {
            best_squared = squared;
            best = on_edge;
        }
    };
    try_edge(a, b);
    try_edge(b, c);
    try_edge(c, a);
    return over_face ? point - normal * (dot(point - a, normal) / length_squared(normal)) : best;
}

/// Either segment may be a point.
template <class T>
PointPair<T> closest_between_segments(Vector3<T> a0, Vector3<T> a1, Vector3<T> b0, Vector3<T> b1) {
    const Vector3<T> u = a1 - a0, v = b1 - b0;
    // Cross products keep their accuracy for nearly parallel lines, where the usual dot products cancel.
    const Vector3<T> across = cross(u, v);
    const T skew = length_squared(across);
    const T s = skew > 0 ? std::clamp(dot(cross(b0 - a0, v), across) / skew, T(0), T(1)) : T(0);
    const Vector3<T> on_b = closest_on_segment(a0 + u * s, b0, b1);
    return {closest_on_segment(on_b, a0, a1), on_b};
}

/// Bit `i` is set when `point` lies beyond the edge from corner `i` to the next, seen along the triangle's `normal`.
template <class T>
unsigned edges_beyond(Vector3<T> point, const std::array<Vector3<T>, 3>& corners, Vector3<T> normal) {
    const auto beyond = [&](int from, int to) {
        return dot(cross(corners[to] - corners[from], point - corners[from]), normal) < 0 ? 1U << from : 0U;
    };
    return beyond(0, 1) | beyond(1, 2) | beyond(2, 0);
}

/// Between a segment, which may be a point, and a triangle with the unit `normal`. They coincide where it pierces.
template <class T>
PointPair<T> closest_to_triangle(Vector3<T> from, Vector3<T> to, const std::array<Vector3<T>, 3>& corners,
                                 Vector3<T> normal) {
    const T from_height = dot(from - corners[0], normal);
    const T to_height = dot(to - corners[0], normal);
    const bool crosses = (from_height < 0) != (to_height < 0);
    const bool from_is_lower = std::abs(from_height) <= std::abs(to_height);
    const Vector3<T> lowest = crosses         ? lerp(from, to, from_height / (from_height - to_height))
                              : from_is_lower ? from
                                              : to;
    const unsigned beyond = edges_beyond(lowest, corners, normal);
    if (beyond == 0) return {lowest, crosses ? lowest : lowest - normal * (from_is_lower ? from_height : to_height)};

    // The segment only rises from its lowest point, so the nearest edge is one that this point lies beyond.
    PointPair<T> best;
    bool found = false;
    for (int edge = 0; edge < 3; ++edge) {
        if ((beyond >> edge & 1U) == 0) continue;
        const PointPair<T> pair = closest_between_segments(from, to, corners[edge], corners[(edge + 1) % 3]);
        if (!found || pair.distance_squared() < best.distance_squared()) best = pair;
        found = true;
    }
    return best;
}

}  // namespace physcore
