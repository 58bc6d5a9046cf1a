#pragma once

#include "physcore/collision/contacts.h"
#include "physcore/collision/fixed_vector.h"

#include <algorithm>
#include <limits>

namespace physcore::collision {

inline constexpr float kFar = std::numeric_limits<float>::max();

struct PatchPoint {
    /// On A's surface, or for a round A on its centre line, where it stays put if the normal is changed.
    Vec3 core;
    float separation = 0;
};

/// A manifold of two convex pieces, in A's frame. Without points, the pieces are too far apart.
struct Patch {
    /// From A to B.
    Vec3 normal;
    int count = 0;
    std::array<PatchPoint, kMaxManifoldPoints> storage;

    /// Without points: a distance that the pieces are known to be apart, or 0.
    float clearance = 0;

    static Patch apart(Vec3 normal, float clearance) { return {.normal = normal, .clearance = clearance}; }
    static Patch single(Vec3 normal, const PatchPoint& point) { return {normal, 1, {point}}; }

    void add(const PatchPoint& point) { storage[count++] = point; }
    [[nodiscard]] std::span<PatchPoint> points() { return std::span(storage).first(count); }
    [[nodiscard]] std::span<const PatchPoint> points() const { return std::span(storage).first(count); }

    [[nodiscard]] float separation() const {
        float least = kFar;
        for (const PatchPoint& point : points()) least = std::min(least, point.separation);
        return least;
    }

    /// Where a point lies on B, given A's radius.
    [[nodiscard]] Vec3 on_b(const PatchPoint& point, float radius) const {
        return point.core + normal * (radius + point.separation);
    }
};

/// Gathers any number of points with one normal, and keeps the four that support a body best.
class PatchBuilder {
public:
    static constexpr int kCapacity = 48;

    /// `size` is the radius of the smaller shape.
    void start(Vec3 normal, float size) {
        normal_ = normal;
        size_ = size;
        points_.clear();
    }

    void add(const PatchPoint& point) {
        if (points_.full()) make_room();
        points_.push_back(point);
    }

    [[nodiscard]] Patch finish() const;

    /// Like `finish`, but also thins out four points or fewer that coincide or lie in a line.
    [[nodiscard]] Patch reduce() const;

private:
    [[nodiscard]] bool is_flat(const Patch& patch) const;
    void make_room();

    Vec3 normal_;
    float size_ = 0;
    FixedVector<PatchPoint, kCapacity> points_;
};

}  // namespace physcore::collision
