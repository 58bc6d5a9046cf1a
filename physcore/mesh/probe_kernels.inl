// Takes lists of edge probes down a BVH. A kernel: see simd/float8.h.

#include "physcore/mesh/packet_tests.inl"

/// The extent of eight triangles along an axis of each.
class Extents {
public:
    PHYSCORE_INLINE Extents(const Triangles8& triangles, const Vec3x8& axis)
        : axis_(axis), scale_(abs(axis.x) + abs(axis.y) + abs(axis.z)) {
        triangles.project(axis, from_, to_);
    }

    [[nodiscard]] PHYSCORE_INLINE Mask8 touch(const Vec3x8& point, Float8 reach) const {
        const Float8 place = dot(axis_, point);
        return max(from_ - place, place - to_) <= scale_ * reach;
    }

private:
    Vec3x8 axis_;
    Float8 scale_;
    Float8 from_;
    Float8 to_;
};

PHYSCORE_INLINE Mask8 has_corner(const Triangles8& triangles, Vec3 point) {
    const Vec3x8 p = splat(point);
    return ((triangles.a.x == p.x) & (triangles.a.y == p.y) & (triangles.a.z == p.z)) |
           ((triangles.b.x == p.x) & (triangles.b.y == p.y) & (triangles.b.z == p.z)) |
           ((triangles.c.x == p.x) & (triangles.c.y == p.y) & (triangles.c.z == p.z));
}

/// For the eight triangles from `first_lane` on. `list` has room for all of `probes`.
inline void probe_packet(ProbeWalk& walk, PacketView packet, std::size_t first_lane, std::span<const ProbeHit> probes,
                         std::span<ProbeHit> list) {
    const Triangles8 triangles(Vertices16(packet, {}), packet, first_lane);
    const Vec3x8 low = triangles.low();
    const Vec3x8 high = triangles.high();
    const Vec3x8 normal = triangles.normal();
    const Extents plane(triangles, normal);
    const Extents first(triangles, cross(triangles.b - triangles.a, normal));
    const Extents second(triangles, cross(triangles.c - triangles.b, normal));
    const Extents third(triangles, cross(triangles.a - triangles.c, normal));
    const unsigned used = used_lanes(packet) >> first_lane & bits(abs(normal.x) + abs(normal.y) + abs(normal.z) > 0.0f);

    // Two passes, each closing up the list, since which probes pass cannot be predicted.
    std::size_t near_count = 0;
    for (const ProbeHit entry : probes) {
        const EdgeProbe& probe = walk.probes[entry.probe];
        const Vec3x8 point = splat(probe.point);
        const Float8 reach = probe.reach;
        const Vec3x8 gap = max(low - point, point - high);
        const unsigned near = bits((max(max(gap.x, gap.y), gap.z) <= reach) & plane.touch(point, reach)) & used;
        list[near_count] = {entry.probe, near};
        near_count += near != 0;
    }
    std::size_t count = 0;
    for (const ProbeHit entry : list.first(near_count)) {
        EdgeProbe& probe = walk.probes[entry.probe];
        const Vec3x8 point = splat(probe.point);
        const Float8 reach = probe.reach;
        const Mask8 inside = first.touch(point, reach) & second.touch(point, reach) & third.touch(point, reach);
        const unsigned own = bits(has_corner(triangles, probe.start) & has_corner(triangles, probe.end));
        const unsigned lanes = entry.lanes & bits(inside) & ~own;
        probe.budget -= std::max(1, std::popcount(lanes));
        list[count] = {entry.probe, lanes << first_lane};
        count += lanes != 0;
    }
    if (count > 0) walk.on_hits(packet, list.first(count));
}

/// The bounds of eight of a node's children.
class Boxes8 {
public:
    PHYSCORE_INLINE Boxes8(const BvhNode& node, int first_slot)
        : low_(corner(node, 0, first_slot)), high_(corner(node, 3, first_slot)) {}

    [[nodiscard]] PHYSCORE_INLINE unsigned near(const Vec3x8& point, Float8 reach) const {
        const Vec3x8 gap = max(low_ - point, point - high_);
        return bits(max(max(gap.x, gap.y), gap.z) <= reach);
    }

private:
    PHYSCORE_INLINE static Vec3x8 corner(const BvhNode& node, int row, int slot) {
        return {Float8::load_bytes(&node.bounds[row][slot]) * node.step[0] + node.origin[0],
                Float8::load_bytes(&node.bounds[row + 1][slot]) * node.step[1] + node.origin[1],
                Float8::load_bytes(&node.bounds[row + 2][slot]) * node.step[2] + node.origin[2]};
    }

    Vec3x8 low_;
    Vec3x8 high_;
};

/// Notes the children that each probe touches, and gives those that any does.
PHYSCORE_INLINE unsigned mark_children(const ProbeWalk& walk, const BvhNode& node, std::span<ProbeHit> list) {
    const Boxes8 first(node, 0);
    const Boxes8 second(node, 8);
    unsigned any = 0;
    for (ProbeHit& entry : list) {
        const EdgeProbe& probe = walk.probes[entry.probe];
        const Vec3x8 point = splat(probe.point);
        const unsigned near = first.near(point, probe.reach) | second.near(point, probe.reach) << 8;
        entry.lanes = probe.budget > 0 ? near : 0;
        any |= entry.lanes;
    }
    return any;
}

/// For the probes from `first` to `end` in the walk's lists.
inline void probe_node(ProbeWalk& walk, const BvhNode& node, std::size_t first, std::size_t end) {
    const std::size_t size = end - first;
    if (walk.lists.size() < end + 2 * size) walk.lists.resize(2 * (end + size));
    for (unsigned slots = mark_children(walk, node, {&walk.lists[first], size}); slots != 0; slots &= slots - 1) {
        const int slot = std::countr_zero(slots);
        const std::uint32_t child = node.children[slot];
        if (child == 0) continue;
        ProbeHit* const below = &walk.lists[end];
        std::size_t count = 0;
#pragma GCC unroll 4
        for (const ProbeHit entry : std::span(&walk.lists[first], size)) {
            below[count] = entry;
            count += entry.lanes >> slot & 1;
        }
        if (child >= Packet::kMark) {
            const PacketView packet = walk.mesh.triangles[Packet{child}];
            for (std::size_t lane = 0; lane < packet.size(); lane += 8)
                probe_packet(walk, packet, lane, {below, count}, {below + count, count});
        } else {
            probe_node(walk, walk.mesh.bvh[child], end, end + count);
        }
    }
}
