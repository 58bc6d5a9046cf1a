// Tests of a ray or a box against the triangles of a packet, eight at once. A kernel: see simd/float8.h.

using Lanes = std::array<float, Packet::kCapacity>;

PHYSCORE_INLINE Vec3x8 splat(Vec3 v) { return {v.x, v.y, v.z}; }

PHYSCORE_INLINE unsigned used_lanes(PacketView packet) { return (1U << packet.size()) - 1; }

/// Shears space so that the ray runs along an axis, and tests in the plane across it. A vertex lands on the same spot
/// for every triangle that uses it, so none of them can leave a gap (Woop, Benthin and Wald 2013).
class RayTest {
public:
    PHYSCORE_INLINE explicit RayTest(const MeshCast& cast) : cast_(cast) {
        // Without branches, since the axis cannot be predicted.
        const float x = std::abs(cast.direction[0]);
        const float y = std::abs(cast.direction[1]);
        const float z = std::abs(cast.direction[2]);
        along_ = (y > x ? 1 : 0) | (z > std::max(x, y) ? 2 : 0);
        along_ = std::min<std::size_t>(along_, 2);
        first_ = 9 >> 2 * along_ & 3;
        second_ = 3 - along_ - first_;
        first_slope_ = cast.direction[first_] * cast.inverse[along_];
        second_slope_ = cast.direction[second_] * cast.inverse[along_];
    }

    /// Calls `on_line` for each triangle that the ray's line may meet, until `limit` is negative. One that it misses
    /// after all, or meets behind its start, has a distance of NaN.
    template <class OnLine>
    PHYSCORE_INLINE void operator()(PacketView packet, const float& limit, const OnLine& on_line) const {
        const Vec3x8 low = shear(packet, 0);
        const Vec3x8 high = shear(packet, 8);
        const Table16 x(low.x, high.x);
        const Table16 y(low.y, high.y);
        unsigned lanes = around_axis(x, y, packet, 0);
        if (packet.size() > 8) lanes |= around_axis(x, y, packet, 8) << 8;
        lanes &= used_lanes(packet);
        if (lanes == 0) return;

        std::array<Lanes, 3> sheared;
        x.store(sheared[0].data());
        y.store(sheared[1].data());
        Table16(low.z, high.z).store(sheared[2].data());
        do {
            const auto lane = static_cast<std::size_t>(std::countr_zero(lanes));
            const std::array<unsigned, 3> corners = packet.corners(lane);
            RayCrossing crossing{
                .triangle = {packet, lane}, .x = pick(sheared[0], corners), .y = pick(sheared[1], corners)};
            crossing.distance = measure(crossing, pick(sheared[2], corners));
            on_line(crossing);
            lanes &= lanes - 1;
        } while (lanes != 0 && limit >= 0);
    }

private:
    /// Eight of the vertices.
    [[nodiscard]] PHYSCORE_INLINE Vec3x8 shear(PacketView packet, int first_lane) const {
        const Float8 depth = Float8::load(packet.row(along_) + first_lane) - cast_.center[along_];
        return {Float8::load(packet.row(first_) + first_lane) - cast_.center[first_] - depth * first_slope_,
                Float8::load(packet.row(second_) + first_lane) - cast_.center[second_] - depth * second_slope_, depth};
    }

    /// Which of eight triangles hold (0, 0).
    PHYSCORE_INLINE static unsigned around_axis(const Table16& x, const Table16& y, PacketView packet,
                                                std::size_t first_lane) {
        const Nibbles8 a(packet.corner_words(first_lane), 0);
        const Nibbles8 b(packet.corner_words(first_lane), 1);
        const Nibbles8 c(packet.corner_words(first_lane), 2);
        const Float8 ax = x[a], bx = x[b], cx = x[c];
        const Float8 ay = y[a], by = y[b], cy = y[c];

        // Rounding can turn one of these into 0, but never changes its sign.
        const Float8 u = bx * cy - by * cx;
        const Float8 v = cx * ay - cy * ax;
        const Float8 w = ax * by - ay * bx;
        return bits((min(min(u, v), w) >= 0.0f) | (max(max(u, v), w) <= 0.0f));
    }

    PHYSCORE_INLINE static std::array<double, 3> pick(const Lanes& row, const std::array<unsigned, 3>& corners) {
        return {row[corners[0]], row[corners[1]], row[corners[2]]};
    }

    /// Decides exactly, sets the normal, and gives the distance.
    [[nodiscard]] PHYSCORE_INLINE float measure(RayCrossing& crossing, const std::array<double, 3>& depths) const {
        constexpr float kMissed = std::numeric_limits<float>::quiet_NaN();
        const double u = crossing.weight(0);
        const double v = crossing.weight(1);
        const double w = crossing.weight(2);
        if (std::min(std::min(u, v), w) * std::max(std::max(u, v), w) < 0 || u + v + w == 0) return kMissed;
        const double sum = u + v + w;
        const double depth_sum = (u * depths[0] + v * depths[1] + w * depths[2]) * cast_.inverse[along_];

        // The plane gives more digits near a large triangle, but cannot be trusted at a grazing angle or on a sliver.
        const std::array<Vec3, 3> corners = crossing.triangle.corners();
        const DVec3 normal = crossing.normal = area_normal(corners);
        const DVec3 to_plane = to_double(corners[0]) - to_double(to_vector(cast_.center));
        double distance = dot(normal, to_plane) / dot(normal, to_double(to_vector(cast_.direction)));
        if (!(std::abs(distance * sum - depth_sum) <= 0.5 * cast_.slack * std::abs(sum))) [[unlikely]]
            distance = depth_sum / sum;
        return distance >= 0 ? static_cast<float>(std::abs(distance)) : kMissed;
    }

    const MeshCast& cast_;
    std::size_t along_;
    std::size_t first_;
    std::size_t second_;
    float first_slope_;
    float second_slope_;
};

/// A packet's vertices, relative to the centre of a box.
class Vertices16 {
public:
    PHYSCORE_INLINE Vertices16(PacketView packet, Vec3 center)
        : x_(load(packet, 0, center.x)), y_(load(packet, 1, center.y)), z_(load(packet, 2, center.z)) {}

    PHYSCORE_INLINE Vec3x8 operator[](const Nibbles8& places) const { return {x_[places], y_[places], z_[places]}; }

private:
    PHYSCORE_INLINE static Table16 load(PacketView packet, int axis, float center) {
        return {Float8::load(packet.row(axis)) - center, Float8::load(packet.row(axis) + 8) - center};
    }

    Table16 x_;
    Table16 y_;
    Table16 z_;
};

/// Eight of a packet's triangles. Spare lanes hold anything.
struct Triangles8 {
    Vec3x8 a;
    Vec3x8 b;
    Vec3x8 c;

    PHYSCORE_INLINE Triangles8(const Vertices16& vertices, PacketView packet, std::size_t first_lane)
        : a(vertices[Nibbles8(packet.corner_words(first_lane), 0)]),
          b(vertices[Nibbles8(packet.corner_words(first_lane), 1)]),
          c(vertices[Nibbles8(packet.corner_words(first_lane), 2)]) {}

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
PHYSCORE_INLINE unsigned touching_lanes(const Triangles8& triangles, unsigned used, const MeshCast& cast) {
    const Vec3x8 half = splat(to_vector(cast.half_extents));
    const Vec3x8 gap = max(triangles.low(), -triangles.high());
    const unsigned lanes = bits((gap.x <= half.x) & (gap.y <= half.y) & (gap.z <= half.z)) & used;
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
    PHYSCORE_INLINE unsigned operator()(const Triangles8& triangles, unsigned used, float limit, float* entries) const {
        Span span{0.0f, limit};
        const Vec3x8 low = triangles.low() - splat(to_vector(cast_.half_extents));
        const Vec3x8 high = triangles.high() + splat(to_vector(cast_.half_extents));
        span.narrow(low.x, high.x, cast_.inverse[0]);
        span.narrow(low.y, high.y, cast_.inverse[1]);
        span.narrow(low.z, high.z, cast_.inverse[2]);
        if ((span.lanes() & used) == 0) return 0;

        narrow_along(triangles.normal(), triangles, span);
        if ((span.lanes() & used) == 0) return 0;

        const Vec3x8 direction = splat(to_vector(cast_.direction));
        narrow_along(cross(triangles.b - triangles.a, direction), triangles, span);
        narrow_along(cross(triangles.c - triangles.b, direction), triangles, span);
        narrow_along(cross(triangles.a - triangles.c, direction), triangles, span);
        narrow_along(direction, triangles, span);
        span.enter.store(entries);
        return span.lanes() & used;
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
        const Float8 reach = min(capsule, dot(abs(axis), splat(to_vector(cast_.half_extents)))) + 1e-25f;
        const Float8 speed = dot(axis, splat(to_vector(cast_.direction)));
        span.narrow(from - reach, to + reach, 1.0f / select(abs(speed) > 1e-37f, speed, 1e-37f));
    }

    const MeshCast& cast_;
    Vec3 half_axis_;
    float radius_;
};
