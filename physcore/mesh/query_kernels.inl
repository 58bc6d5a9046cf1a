// The queries on a mesh, each a walk joined to a packet test. A kernel: see simd/float8.h.

#include "physcore/mesh/packet_tests.inl"
#include "physcore/mesh/tree_walks.inl"

/// `on_crossing` returns the new limit.
template <Midphase kMidphase, class OnCrossing>
bool cast_ray(const MeshData& mesh, const MeshRay& ray, const OnCrossing& on_crossing) {
    const MeshCast cast(mesh.bounds, ray.origin, {}, ray.direction);
    RayTest test(cast);
    float limit = ray.max_distance;
    const auto visit = [&](std::span<const StoredTriangle> packet) {
        test(packet, limit, [&](const RayCrossing& crossing) { limit = std::min(limit, on_crossing(crossing)); });
    };
    if constexpr (kMidphase == Midphase::kBvh) {
        walk_bvh(mesh, cast, limit, visit);
    } else {
        walk_bsp(mesh, cast, limit, visit);
    }
    return limit >= 0;
}

template <Midphase kMidphase, class OnTriangle>
bool overlap_box(const MeshData& mesh, const Aabb& box, const OnTriangle& on_triangle) {
    const MeshCast cast(mesh.bounds, box.center(), box.size() * 0.5f, {});
    float limit = 0;
    const auto visit = [&](std::span<const StoredTriangle> packet) {
        for (unsigned lanes = touching_lanes(packet, cast); lanes != 0 && limit >= 0; lanes &= lanes - 1) {
            if (!on_triangle(packet[std::countr_zero(lanes)])) limit = kStopSearching;
        }
    };
    if constexpr (kMidphase == Midphase::kBvh) {
        search_bvh(mesh, cast, limit, visit);
    } else {
        walk_bsp(mesh, cast, limit, visit);
    }
    return limit >= 0;
}

/// `on_triangle` returns the new limit.
template <Midphase kMidphase, class OnTriangle>
bool sweep_box(const MeshData& mesh, const MeshSweep& sweep, const OnTriangle& on_triangle) {
    const MeshCast cast(mesh.bounds, sweep.box.center(), sweep.box.size() * 0.5f, sweep.direction);
    const SweepTest test(cast, sweep);
    float limit = sweep.max_distance;
    const auto visit = [&](std::span<const StoredTriangle> packet) {
        Lanes entries;
        for (unsigned lanes = test(packet, limit, entries); lanes != 0;) {
            std::uint64_t nearest = ~std::uint64_t{0};
            for (unsigned rest = lanes; rest != 0; rest &= rest - 1) {
                const int lane = std::countr_zero(rest);
                nearest = std::min(nearest, pending(entries[lane], lane));
            }
            if (distance_of(nearest) > limit) return;
            const auto lane = static_cast<std::uint32_t>(nearest);
            lanes ^= 1U << lane;
            limit = std::min(limit, on_triangle(packet[lane]));
        }
    };
    if constexpr (kMidphase == Midphase::kBvh) {
        walk_bvh(mesh, cast, limit, visit);
    } else {
        walk_bsp(mesh, cast, limit, visit);
    }
    return limit >= 0;
}
