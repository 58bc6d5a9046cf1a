// The queries on a mesh, each a walk joined to a packet test. A kernel: see simd/float8.h.

#include "physcore/mesh/packet_tests.inl"
#include "physcore/mesh/tree_walks.inl"

template <Midphase kMidphase, class Visit>
PHYSCORE_INLINE void walk_tree(const MeshData& mesh, const MeshCast& cast, const float& limit, const Visit& visit) {
    if constexpr (kMidphase == Midphase::kBvh) {
        walk_bvh(mesh, cast, limit, visit);
    } else {
        walk_bsp(mesh, cast, limit, visit);
    }
}

/// `on_crossing` returns the new limit.
template <Midphase kMidphase, class OnCrossing>
bool cast_ray(const MeshData& mesh, const MeshRay& ray, const OnCrossing& on_crossing) {
    const MeshCast cast(mesh, ray.origin, {}, ray.direction);
    const RayTest test(cast);
    float limit = ray.max_distance;
    walk_tree<kMidphase>(mesh, cast, limit, [&](PacketView packet) {
        test(packet, limit, [&](const RayCrossing& crossing) {
            if (crossing.distance <= limit) limit = std::min(limit, on_crossing(crossing));
        });
    });
    return limit >= 0;
}

template <Midphase kMidphase>
std::optional<MeshHit> find_closest(const MeshData& mesh, const MeshRay& ray) {
    const MeshCast cast(mesh, ray.origin, {}, ray.direction);
    const RayTest test(cast);
    float limit = std::abs(ray.max_distance);

    // A distance and a source in one integer, which sorts as hits do and lets the nearer be kept without a branch.
    const auto rank = [](float distance, std::uint32_t source) {
        return std::uint64_t{std::bit_cast<std::uint32_t>(distance)} << 32 | source;
    };
    const std::uint64_t no_hit = rank(limit, ~std::uint32_t{0});
    std::uint64_t best = no_hit;
    Vec3 normals[2];
    walk_tree<kMidphase>(mesh, cast, limit, [&](PacketView packet) {
        test(packet, 0.0f, [&](const RayCrossing& crossing) {
            const std::uint64_t found = rank(crossing.distance, crossing.triangle.source());
            normals[found < best] = unit_normal(ray, crossing);
            best = std::min(best, found);
        });
        limit = std::bit_cast<float>(static_cast<std::uint32_t>(best >> 32));
    });
    if (best == no_hit) return std::nullopt;
    const auto source = static_cast<std::uint32_t>(best);
    return MeshHit{limit, normals[1], source, mesh.material(source)};
}

template <Midphase kMidphase, class OnTriangle>
bool overlap_box(const MeshData& mesh, const Aabb& box, const OnTriangle& on_triangle) {
    const MeshCast cast(mesh, box.center(), box.size() * 0.5f, {});
    float limit = 0;
    const auto visit = [&](PacketView packet) {
        const Vertices16 vertices(packet, to_vector(cast.center));
        unsigned lanes = 0;
        for (std::size_t first = 0; first < packet.size(); first += 8)
            lanes |= touching_lanes({vertices, packet, first}, used_lanes(packet) >> first, cast) << first;
        for (; lanes != 0 && limit >= 0; lanes &= lanes - 1) {
            if (!on_triangle({packet, static_cast<std::size_t>(std::countr_zero(lanes))})) limit = kStopSearching;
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
    const MeshCast cast(mesh, sweep.box.center(), sweep.box.size() * 0.5f, sweep.direction);
    const SweepTest test(cast, sweep);
    float limit = sweep.max_distance;
    walk_tree<kMidphase>(mesh, cast, limit, [&](PacketView packet) {
        const Vertices16 vertices(packet, to_vector(cast.center));
        Lanes entries;
        unsigned lanes = 0;
        for (std::size_t first = 0; first < packet.size(); first += 8)
            lanes |= test({vertices, packet, first}, used_lanes(packet) >> first, limit, &entries[first]) << first;
        while (lanes != 0) {
            // A distance and a lane in one integer, which sorts by distance.
            std::uint64_t nearest = ~std::uint64_t{0};
            for (unsigned rest = lanes; rest != 0; rest &= rest - 1) {
                const int lane = std::countr_zero(rest);
                nearest = std::min(nearest, std::uint64_t{std::bit_cast<std::uint32_t>(entries[lane])} << 32 | lane);
            }
            const std::size_t lane = nearest & 15;
            if (entries[lane] > limit) return;
            lanes ^= 1U << lane;
            limit = std::min(limit, on_triangle({packet, lane}));
        }
    });
    return limit >= 0;
}
