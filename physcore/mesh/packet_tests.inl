// Tests of a ray or a box against the eight triangles of a packet at once. A kernel: see simd/float8.h.

using Lanes = std::array<float, Packet::kCapacity>;

PHYSCORE_INLINE Vec3x8 splat(Vec3 v) { return {v.x, v.y, v.z}; }

PHYSCORE_INLINE unsigned used_lanes(std::span<const StoredTriangle> triangles) { return (1U << triangles.size()) - 1; }

/// One corner of each triangle. Spare lanes repeat the last.
PHYSCORE_INLINE Vec3x8 load_corner(std::span<const StoredTriangle> triangles, int corner) {
    const float* const vertices = triangles[0].vertices();
    std::array<const float*, Packet::kCapacity> rows;
#pragma GCC unroll 8
    for (std::size_t lane = 0; lane < Packet::kCapacity; ++lane) {
        rows[lane] = vertices + 3 * std::size_t{triangles[std::min(lane, triangles.size() - 1)].corners[corner]};
    }
    Vec3x8 point;
    Float8 unused;
    gather(rows.data(), 0, point.x, point.y, point.z, unused);
    return point;
}

/// Shears space so that the ray runs along an axis, and tests in the plane across it. A vertex lands on the same spot
/// for every triangle that uses it, so none of them can leave a gap (Woop, Benthin and Wald 2013).
class RayTest {
public:
    PHYSCORE_INLINE explicit RayTest(const MeshCast& cast) : cast_(cast) {}

    /// Calls `on_crossing` for each hit within `limit`, which it may lower. Stops when that is negative.
    template <class OnCrossing>
    PHYSCORE_INLINE void operator()(std::span<const StoredTriangle> triangles, const float& limit,
                                    const OnCrossing& on_crossing) {
        if (along_ < 0) choose_axes();
        const Vec3x8 origin = splat(cast_.center);
        const Vec3x8 a = shear(load_corner(triangles, 0) - origin);
        const Vec3x8 b = shear(load_corner(triangles, 1) - origin);
        const Vec3x8 c = shear(load_corner(triangles, 2) - origin);

        // Rounding can turn one of these into 0, but never changes its sign.
        const Float8 u = b.x * c.y - b.y * c.x;
        const Float8 v = c.x * a.y - c.y * a.x;
        const Float8 w = a.x * b.y - a.y * b.x;
        unsigned lanes = bits((min(min(u, v), w) >= 0.0f) | (max(max(u, v), w) <= 0.0f)) & used_lanes(triangles);
        if (lanes == 0) return;

        std::array<std::array<Lanes, 3>, 3> corners;
        store(a, corners[0]);
        store(b, corners[1]);
        store(c, corners[2]);
        for (; lanes != 0 && limit >= 0; lanes &= lanes - 1) {
            const int lane = std::countr_zero(lanes);
            const auto across = [&](int axis) {
                return std::array<double, 3>{corners[0][axis][lane], corners[1][axis][lane], corners[2][axis][lane]};
            };
            RayCrossing crossing{.triangle = &triangles[lane], .x = across(0), .y = across(1)};
            if (measure(crossing, across(2)) && crossing.distance <= limit) on_crossing(crossing);
        }
    }

private:
    PHYSCORE_INLINE void choose_axes() {
        const std::array direction{cast_.direction.x, cast_.direction.y, cast_.direction.z};
        along_ = largest_axis(abs(cast_.direction));
        first_ = (along_ + 1) % 3;
        second_ = (along_ + 2) % 3;
        per_depth_ = cast_.inverse[along_];
        first_slope_ = direction[first_] * per_depth_;
        second_slope_ = direction[second_] * per_depth_;
    }

    [[nodiscard]] PHYSCORE_INLINE Vec3x8 shear(const Vec3x8& offset) const {
        const Float8 axes[3] = {offset.x, offset.y, offset.z};
        return {axes[first_] - axes[along_] * first_slope_, axes[second_] - axes[along_] * second_slope_, axes[along_]};
    }

    PHYSCORE_INLINE static void store(const Vec3x8& point, std::array<Lanes, 3>& to) {
        point.x.store(to[0].data());
        point.y.store(to[1].data());
        point.z.store(to[2].data());
    }

    /// Decides exactly, and finds the distance.
    PHYSCORE_INLINE bool measure(RayCrossing& crossing, const std::array<double, 3>& depths) const {
        const double u = crossing.weight(0);
        const double v = crossing.weight(1);
        const double w = crossing.weight(2);
        if (std::min(std::min(u, v), w) * std::max(std::max(u, v), w) < 0 || u + v + w == 0) return false;
        const double rough = (u * depths[0] + v * depths[1] + w * depths[2]) * per_depth_ / (u + v + w);

        // The plane gives more digits near a large triangle, but cannot be trusted at a grazing angle or on a sliver.
        const DVec3 normal = area_normal(*crossing.triangle);
        const DVec3 to_plane = to_double(crossing.triangle->corner(0)) - to_double(cast_.center);
        const double fine = dot(normal, to_plane) / dot(normal, to_double(cast_.direction));
        const double distance = std::abs(fine - rough) <= 0.5 * cast_.slack ? fine : rough;
        crossing.distance = static_cast<float>(std::abs(distance));
        return distance >= 0;
    }

    const MeshCast& cast_;

    /// Negative until the first packet, which many rays never reach.
    int along_ = -1;
    int first_ = 0;
    int second_ = 0;
    float first_slope_ = 0;
    float second_slope_ = 0;
    float per_depth_ = 0;
};

/// Eight triangles, relative to the centre of a box.
struct Triangles8 {
    Vec3x8 a;
    Vec3x8 b;
    Vec3x8 c;

    PHYSCORE_INLINE Triangles8(std::span<const StoredTriangle> triangles, Vec3 center) {
        a = load_corner(triangles, 0) - splat(center);
        b = load_corner(triangles, 1) - splat(center);
        c = load_corner(triangles, 2) - splat(center);
    }

    [[nodiscard]] PHYSCORE_INLINE Vec3x8 low() const { return min(min(a, b), c); }
    [[nodiscard]] PHYSCORE_INLINE Vec3x8 high() const { return max(max(a, b), c); }
    [[nodiscard]] PHYSCORE_INLINE Vec3x8 normal() const { return cross(b - a, c - a); }

    /// All three corners count, so an axis separates truly even when rounding has turned it.
    PHYSCORE_INLINE void project(const Vec3x8& axis, Float8& from, Float8& to) const {
        const Float8 first = dot(axis, a);
        const Float8 second = dot(axis, b);
        const Float8 third = dot(axis, c);
        from = min(min(first, second), third);
        to = max(max(first, second), third);
    }
};

/// The triangles that neither the axes of a box at rest nor their own planes part from it.
PHYSCORE_INLINE unsigned touching_lanes(std::span<const StoredTriangle> packet, const MeshCast& cast) {
    const Triangles8 triangles(packet, cast.center);
    const Vec3x8 half = splat(cast.half_extents);
    const Vec3x8 gap = max(triangles.low(), -triangles.high());
    const unsigned lanes = bits((gap.x <= half.x) & (gap.y <= half.y) & (gap.z <= half.z)) & used_lanes(packet);
    if (lanes == 0) return 0;
    const Vec3x8 normal = triangles.normal();
    Float8 from;
    Float8 to;
    triangles.project(normal, from, to);
    return lanes & bits(max(from, -to) <= dot(abs(normal), half));
}

/// Narrows down when a moving shape can touch each triangle, an axis at a time.
class SweepTest {
public:
    PHYSCORE_INLINE SweepTest(const MeshCast& cast, const MeshSweep& sweep)
        : cast_(cast), half_axis_(sweep.half_axis), radius_(sweep.radius + 2 * cast.slack) {}

    /// Gives the triangles that it may touch within `limit`, and for each a distance before which it does not.
    PHYSCORE_INLINE unsigned operator()(std::span<const StoredTriangle> packet, float limit, Lanes& entries) const {
        const Triangles8 triangles(packet, cast_.center);
        Span span{0.0f, limit};
        const Vec3x8 low = triangles.low() - splat(cast_.half_extents);
        const Vec3x8 high = triangles.high() + splat(cast_.half_extents);
        span.narrow(low.x, high.x, cast_.inverse.x);
        span.narrow(low.y, high.y, cast_.inverse.y);
        span.narrow(low.z, high.z, cast_.inverse.z);
        if ((span.lanes() & used_lanes(packet)) == 0) return 0;

        narrow_along(triangles.normal(), triangles, span);
        if ((span.lanes() & used_lanes(packet)) == 0) return 0;

        const Vec3x8 direction = splat(cast_.direction);
        narrow_along(cross(triangles.b - triangles.a, direction), triangles, span);
        narrow_along(cross(triangles.c - triangles.b, direction), triangles, span);
        narrow_along(cross(triangles.a - triangles.c, direction), triangles, span);
        narrow_along(direction, triangles, span);
        span.enter.store(entries.data());
        return span.lanes() & used_lanes(packet);
    }

private:
    struct Span {
        Float8 enter;
        Float8 leave;

        PHYSCORE_INLINE void narrow(Float8 from, Float8 to, Float8 inverse_speed) {
            const Float8 first = from * inverse_speed;
            const Float8 second = to * inverse_speed;
            enter = max(min(first, second), enter);
            leave = min(max(first, second), leave);
        }
        [[nodiscard]] PHYSCORE_INLINE unsigned lanes() const { return bits(enter <= leave); }
    };

    PHYSCORE_INLINE void narrow_along(const Vec3x8& axis, const Triangles8& triangles, Span& span) const {
        Float8 from;
        Float8 to;
        triangles.project(axis, from, to);
        const Float8 capsule = abs(dot(axis, splat(half_axis_))) + sqrt(dot(axis, axis) + 1e-36f) * radius_;
        // The small terms keep an axis of no length from parting anything.
        const Float8 reach = min(capsule, dot(abs(axis), splat(cast_.half_extents))) + 1e-25f;
        const Float8 speed = dot(axis, splat(cast_.direction));
        span.narrow(from - reach, to + reach, 1.0f / select(abs(speed) > 1e-37f, speed, 1e-37f));
    }

    const MeshCast& cast_;
    Vec3 half_axis_;
    float radius_;
};
