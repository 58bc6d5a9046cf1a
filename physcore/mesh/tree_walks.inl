// Walks of both trees. Each calls `visit(triangles)` for the packets that a cast may touch within `limit`, roughly from
// near to far; `visit` may lower the limit, and a negative one ends the walk. A kernel: see simd/float8.h.

/// A child and the distance to it, in one integer that sorts by distance.
PHYSCORE_INLINE std::uint64_t pending(float distance, std::uint32_t child) {
    return std::uint64_t{std::bit_cast<std::uint32_t>(distance)} << 32 | child;
}

PHYSCORE_INLINE float distance_of(std::uint64_t entry) {
    return std::bit_cast<float>(static_cast<std::uint32_t>(entry >> 32));
}

PHYSCORE_INLINE void order(std::uint64_t& lower, std::uint64_t& higher) {
    const std::uint64_t swap = (lower ^ higher) & (std::uint64_t{0} - (higher < lower));
    lower ^= swap;
    higher ^= swap;
}

/// A child's high bound is at least 1.
PHYSCORE_INLINE Mask8 used_slots(const BvhNode& node) { return Float8::load_bytes(node.bounds[3].data()) > 0.0f; }

/// A cast along one axis of a BVH's nodes.
struct Slab {
    int near_row;
    int far_row;
    Float8 near_start;
    Float8 far_start;
    Float8 inverse;

    PHYSCORE_INLINE Slab(const MeshCast& cast, int axis) : inverse(cast.inverse[axis]) {
        const int backward = std::signbit(cast.inverse[axis]) ? 3 : 0;
        const float lead = std::copysign(cast.half_extents[axis], cast.inverse[axis]);
        near_row = axis + backward;
        far_row = axis + 3 - backward;
        near_start = cast.center[axis] + lead;
        far_start = cast.center[axis] - lead;
    }

    PHYSCORE_INLINE void cross(const BvhNode& node, Float8 origin, Float8& enter, Float8& leave) const {
        const Float8 step = Float8(node.step) * inverse;
        enter = Float8::load_bytes(node.bounds[near_row].data()) * step + (origin - near_start) * inverse;
        leave = Float8::load_bytes(node.bounds[far_row].data()) * step + (origin - far_start) * inverse;
    }
};

constexpr int kBvhStackSize = kMaxBvhDepth * kBvhWidth;

PHYSCORE_INLINE void prefetch(const void* start, int lines) {
#pragma GCC unroll 8
    for (int line = 0; line < lines; ++line) {
        // As an integer, since the last lines may lie past the array. NOLINTNEXTLINE(performance-no-int-to-ptr)
        PHYSCORE_PREFETCH(reinterpret_cast<const void*>(reinterpret_cast<std::uintptr_t>(start) + 64 * line));
    }
}

/// On a large mesh most time goes to waiting for memory, so each child that is hit is asked for at once.
PHYSCORE_INLINE std::uint32_t fetch_child(const MeshData& mesh, const BvhNode& node, int slot) {
    const std::uint32_t child = node.children[slot];
    const bool is_packet = child >= Packet::kMark;
    const void* const arrays[2] = {mesh.bvh.data(), mesh.triangles.data()};
    const std::size_t offsets[2] = {child * sizeof(BvhNode), Packet{child}.first() * sizeof(StoredTriangle)};
    prefetch(static_cast<const char*>(arrays[is_packet]) + offsets[is_packet], 2);
    return child;
}

/// The vertices of a node's packets follow the last of them.
PHYSCORE_INLINE void fetch_vertices(const MeshData& mesh, const BvhNode& node) {
    std::uint32_t last = 0;
#pragma GCC unroll 8
    for (const std::uint32_t child : node.children) last = std::max(last, child);
    prefetch(mesh.triangles.data() + Packet{last}.first() + Packet{last}.count(), 8);
}

/// Gives the nearest of the children in `lanes`, and stacks the others with the next nearest on top.
PHYSCORE_INLINE std::uint32_t take_nearest(const MeshData& mesh, const BvhNode& node, unsigned lanes,
                                           const Lanes& entries, std::uint64_t*& top) {
    const int first = std::countr_zero(lanes);
    if ((lanes & (lanes - 1)) == 0) return node.children[first];
    std::uint64_t nearest = pending(entries[first], fetch_child(mesh, node, first));
    std::uint64_t* const base = top;
    while ((lanes &= lanes - 1) != 0) {
        const int slot = std::countr_zero(lanes);
        std::uint64_t sinking = pending(entries[slot], fetch_child(mesh, node, slot));
        // An insertion sort with no branch on the distances, which cannot be predicted.
        for (std::uint64_t* place = base; place != top; ++place) order(sinking, *place);
        order(nearest, sinking);
        *top++ = sinking;
    }
    return static_cast<std::uint32_t>(nearest);
}

template <class Visit>
PHYSCORE_INLINE void walk_bvh(const MeshData& mesh, const MeshCast& cast, const float& limit, const Visit& visit) {
    const Slab x(cast, 0);
    const Slab y(cast, 1);
    const Slab z(cast, 2);
    std::array<std::uint64_t, kBvhStackSize> stack;
    std::uint64_t* top = stack.data();
    for (std::uint32_t next = 0;;) {
        if (next >= Packet::kMark) {
            visit(mesh.triangles[Packet{next}]);
        } else {
            const BvhNode& node = mesh.bvh[next];
            Vec3x8 enter;
            Vec3x8 leave;
            x.cross(node, node.origin.x, enter.x, leave.x);
            y.cross(node, node.origin.y, enter.y, leave.y);
            z.cross(node, node.origin.z, enter.z, leave.z);
            const Float8 entry = max(max(enter.x, enter.y), max(enter.z, 0.0f));
            const unsigned lanes = bits((entry <= min(min(leave.x, leave.y), min(leave.z, limit))) & used_slots(node));
            if (lanes != 0) {
                Lanes entries;
                entry.store(entries.data());
                next = take_nearest(mesh, node, lanes, entries, top);
                if (next >= Packet::kMark) fetch_vertices(mesh, node);
                continue;
            }
        }
        do {
            if (top == stack.data()) return;
        } while (distance_of(*--top) > limit);
        next = static_cast<std::uint32_t>(*top);
    }
}

/// For a box at rest.
template <class Visit>
PHYSCORE_INLINE void search_bvh(const MeshData& mesh, const MeshCast& cast, const float& limit, const Visit& visit) {
    const Vec3 low = cast.center - cast.half_extents;
    const Vec3 high = cast.center + cast.half_extents;
    std::array<std::uint32_t, kBvhStackSize> stack;
    stack[0] = 0;
    for (int size = 1; size > 0 && limit >= 0;) {
        const std::uint32_t next = stack[--size];
        if (next >= Packet::kMark) {
            visit(mesh.triangles[Packet{next}]);
            continue;
        }
        const BvhNode& node = mesh.bvh[next];
        unsigned lanes = bits(used_slots(node));
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; ++axis) {
            lanes &=
                bits((Float8::load_bytes(node.bounds[axis].data()) * node.step <= high[axis] - node.origin[axis]) &
                     (Float8::load_bytes(node.bounds[3 + axis].data()) * node.step >= low[axis] - node.origin[axis]));
        }
        for (; lanes != 0; lanes &= lanes - 1) stack[size++] = fetch_child(mesh, node, std::countr_zero(lanes));
    }
}

/// May visit a triangle more than once.
template <class Visit>
PHYSCORE_INLINE void walk_bsp(const MeshData& mesh, const MeshCast& cast, const float& limit, const Visit& visit) {
    BspWalk walk(mesh, cast);
    while (const std::optional<std::uint32_t> leaf = walk.next_leaf(limit)) {
        for (std::uint32_t at = mesh.bsp.leaf_starts[*leaf]; at < mesh.bsp.leaf_starts[*leaf + 1] && limit >= 0; ++at) {
            visit(mesh.triangles[mesh.bsp.packets[at]]);
        }
    }
}
