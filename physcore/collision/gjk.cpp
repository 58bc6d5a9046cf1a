#include "physcore/collision/gjk.h"

#include <limits>

namespace physcore::collision {
namespace {

using Points = std::array<DVec3, 4>;

/// A point of the simplex, and how it is blended from the corners.
struct Blend {
    DVec3 point;
    double distance_squared = std::numeric_limits<double>::max();
    std::array<double, 4> weights{};

    void keep_nearer(const Blend& other) {
        if (other.distance_squared < distance_squared) *this = other;
    }
};

// The newest point made progress, so the nearest spot always involves it: only its own edges and faces are searched.

Blend on_edge(const Points& points, int newest, int other) {
    const DVec3 along = points[other] - points[newest];
    const double reach = -dot(points[newest], along);
    const double share = reach <= 0 ? 0 : std::min(1.0, reach / length_squared(along));
    Blend blend{points[newest] + along * share};
    blend.distance_squared = length_squared(blend.point);
    blend.weights[other] = share;
    blend.weights[newest] = 1 - share;
    return blend;
}

Blend on_face(const Points& points, int newest, int second, int third) {
    const DVec3 a = points[newest], ab = points[second] - a, ac = points[third] - a;
    const DVec3 normal = cross(ab, ac);
    const double area = length_squared(normal);
    const DVec3 turned = cross(normal, a);
    const double share_b = -dot(turned, ac);
    const double share_c = dot(turned, ab);
    if (share_b > 0 && share_c > 0 && share_b + share_c < area) {
        const double scale = 1 / area;
        Blend blend{normal * (dot(a, normal) * scale)};
        blend.distance_squared = length_squared(blend.point);
        blend.weights[second] = share_b * scale;
        blend.weights[third] = share_c * scale;
        blend.weights[newest] = 1 - (share_b + share_c) * scale;
        return blend;
    }
    Blend blend = on_edge(points, newest, second);
    blend.keep_nearer(on_edge(points, newest, third));
    return blend;
}

Blend in_tetrahedron(const Points& points) {
    const DVec3 a = points[3];
    const std::array<DVec3, 3> arms{points[0] - a, points[1] - a, points[2] - a};
    const double volume = dot(arms[0], cross(arms[1], arms[2]));
    const bool flat =
        volume * volume <= 1e-24 * length_squared(arms[0]) * length_squared(arms[1]) * length_squared(arms[2]);
    Blend outside;
    Blend inside{{}, 0, {0, 0, 0, 1}};
    bool enclosed = true;
    for (int i = 0; i < 3; ++i) {
        const int j = (i + 1) % 3, k = (i + 2) % 3;
        const double share = flat ? -1 : -dot(a, cross(arms[j], arms[k])) / volume;
        inside.weights[i] = share;
        inside.weights[3] -= share;
        if (share >= 0) continue;
        enclosed = false;
        outside.keep_nearer(on_face(points, 3, j, k));
    }
    return enclosed && inside.weights[3] >= -1e-9 ? inside : outside;
}

}  // namespace

bool Simplex::advance(const PointPair<double>& support) {
    points_[count_] = support.b - support.a;
    on_a_[count_] = support.a;
    const Blend blend = count_ == 0   ? Blend{points_[0], 0, {1}}
                        : count_ == 1 ? on_edge(points_, 1, 0)
                        : count_ == 2 ? on_face(points_, 2, 0, 1)
                                      : in_tetrahedron(points_);
    if (count_ > 0 && !(blend.distance_squared < length_squared(nearest_))) return false;

    const int candidates = count_ + 1;
    count_ = 0;
    for (int i = 0; i < candidates; ++i) {
        if (blend.weights[i] <= 0) continue;
        points_[count_] = points_[i];
        on_a_[count_] = on_a_[i];
        weights_[count_++] = blend.weights[i];
    }
    nearest_ = blend.point;
    return true;
}

PointPair<double> Simplex::witnesses() const {
    DVec3 on_a;
    for (int i = 0; i < count_; ++i) on_a += on_a_[i] * weights_[i];
    return {on_a, on_a + nearest_};
}

}  // namespace physcore::collision
