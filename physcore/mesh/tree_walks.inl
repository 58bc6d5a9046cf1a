// Walks of both trees. Each calls `visit(packet)` for the packets that a cast may touch within `limit`, roughly from
// near to far; `visit` may lower the limit, and a negative one ends the walk. A kernel: see simd/float8.h.

/// Of eight slots. A child's high bound is at least 1.
PHYSCORE_INLINE Mask8 empty_slots(const BvhNode& node, int first_slot) {
    return Float8::load_bytes(&node.bounds[3][first_slot]) == 0.0f;
}

/// Where a cast enters eight of a node's children, and which of them it misses.
struct Entries8 {
    Float8 distance;
    Mask8 missed;
};

/// Crosses the bounds of a node's children with a cast.
class Slabs {
public:
    PHYSCORE_INLINE explicit Slabs(const MeshCast& cast) : inverse_(simd::Float4::load(cast.inverse.data())) {
        const simd::Mask4 is_backward = inverse_ < 0.0f;
        const simd::Float4 half = simd::Float4::load(cast.half_extents.data());
        const simd::Float4 lead = select(is_backward, -half, half);
        near_start_ = simd::Float4::load(cast.center.data()) + lead;
        far_start_ = simd::Float4::load(cast.center.data()) - lead;
#pragma GCC unroll 3
        for (std::size_t axis = 0; axis < 3; ++axis) turns_[axis] = std::size_t{3} * (bits(is_backward) >> axis & 1);
    }

    PHYSCORE_INLINE void cross(const BvhNode& node, float limit, Entries8& low, Entries8& high) const {
        const simd::Float4 origin = simd::Float4::load(node.origin.data());
        const Vec3x8 step = spread(simd::Float4::load(node.step.data()) * inverse_);
        const Vec3x8 near = spread((origin - near_start_) * inverse_);
        const Vec3x8 far = spread((origin - far_start_) * inverse_);
        low = cross_eight(node, 0, step, near, far, limit);
        high = cross_eight(node, 8, step, near, far, limit);
    }

private:
    [[nodiscard]] PHYSCORE_INLINE Entries8 cross_eight(const BvhNode& node, int slot, const Vec3x8& step,
                                                       const Vec3x8& near, const Vec3x8& far, float limit) const {
        const Vec3x8 enter{Float8::load_bytes(&node.bounds[turns_[0]][slot]) * step.x + near.x,
                           Float8::load_bytes(&node.bounds[1 + turns_[1]][slot]) * step.y + near.y,
                           Float8::load_bytes(&node.bounds[2 + turns_[2]][slot]) * step.z + near.z};
        const Vec3x8 leave{Float8::load_bytes(&node.bounds[3 - turns_[0]][slot]) * step.x + far.x,
                           Float8::load_bytes(&node.bounds[4 - turns_[1]][slot]) * step.y + far.y,
                           Float8::load_bytes(&node.bounds[5 - turns_[2]][slot]) * step.z + far.z};
        const Float8 distance = max(max(enter.x, enter.y), max(enter.z, 0.0f));
        return {distance, (distance > min(min(leave.x, leave.y), min(leave.z, limit))) | empty_slots(node, slot)};
    }

    simd::Float4 inverse_;
    simd::Float4 near_start_;
    simd::Float4 far_start_;

    /// 3 for an axis along which the cast meets the high bounds first, and else 0.
    std::size_t turns_[3];
};

/// Four cache lines hold a node, or most of a packet.
PHYSCORE_INLINE void prefetch(const void* start, std::uintptr_t first_line) {
#pragma GCC unroll 4
    for (std::uintptr_t line = first_line; line < first_line + 4; ++line) {
        // As an integer, since the last lines may lie past the array. NOLINTNEXTLINE(performance-no-int-to-ptr)
        PHYSCORE_PREFETCH(reinterpret_cast<const void*>(reinterpret_cast<std::uintptr_t>(start) + 64 * line));
    }
}

/// On a large mesh most time goes to waiting for memory, so a child is asked for as soon as it is known.
PHYSCORE_INLINE std::uint32_t fetch_child(const MeshData& mesh, const BvhNode& node, unsigned slot) {
    const std::uint32_t child = node.children[slot];
    if (!mesh.outgrows_cache) return child;

    // By a table, since a branch could not be predicted.
    const void* const arrays[2] = {mesh.bvh.data(), mesh.triangles.data()};
    const std::size_t offsets[2] = {child * sizeof(BvhNode), Packet{child}.first_word() * sizeof(std::uint32_t)};
    prefetch(static_cast<const char*>(arrays[child >> 31]) + offsets[child >> 31], 0);
    return child;
}

/// A node on the way down, with children that are still to be visited.
struct Fork {
    Queue16 later;
    const BvhNode* node;

    /// Of the next child.
    std::uint32_t key;
    std::uint32_t child;

    /// Gives whether there is another.
    PHYSCORE_INLINE bool advance(const MeshData& mesh) {
        key = later.pop();
        child = fetch_child(mesh, *node, key & 15);
        return key != Queue16::kEmpty;
    }
};

/// The order of the children is found without a branch, since no branch on it could be predicted.
template <class Visit>
PHYSCORE_INLINE void walk_bvh(const MeshData& mesh, const MeshCast& cast, const float& limit, const Visit& visit) {
    const Slabs slabs(cast);
    Fork forks[kMaxBvhDepth];
    Fork* top = forks;
    for (std::uint32_t next = 0;;) {
        if (next >= Packet::kMark) {
            if (mesh.outgrows_cache) prefetch(mesh.triangles.data() + Packet{next}.first_word(), 1);
            visit(mesh.triangles[Packet{next}]);
            if (limit < 0) return;
        } else {
            const BvhNode& node = mesh.bvh[next];
            Entries8 low;
            Entries8 high;
            slabs.cross(node, limit, low, high);
            const unsigned slots = (bits(low.missed) | bits(high.missed) << 8) ^ 0xffff;
            if (slots != 0) {
                if ((slots & (slots - 1)) == 0) {
                    next = node.children[std::countr_zero(slots)];
                    continue;
                }
                Queue16 children(low.distance, low.missed, high.distance, high.missed);
                next = node.children[children.pop() & 15];
                top->later = children;
                top->node = &node;
                top += top->advance(mesh);
                continue;
            }
        }
        const std::uint32_t last_key = std::bit_cast<std::uint32_t>(limit) | 15;
        do {
            if (top == forks) return;
        } while ((--top)->key > last_key);
        next = top->child;
        top += top->advance(mesh);
    }
}

/// Which of eight children a box touches.
PHYSCORE_INLINE unsigned touched_slots(const BvhNode& node, int first_slot, Vec3 low, Vec3 high) {
    unsigned slots = ~bits(empty_slots(node, first_slot));
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; ++axis) {
        const Float8 from = Float8::load_bytes(&node.bounds[axis][first_slot]) * node.step[axis];
        const Float8 to = Float8::load_bytes(&node.bounds[3 + axis][first_slot]) * node.step[axis];
        slots &= bits((from <= high[axis] - node.origin[axis]) & (to >= low[axis] - node.origin[axis]));
    }
    return slots;
}

/// For a box at rest.
template <class Visit>
PHYSCORE_INLINE void search_bvh(const MeshData& mesh, const MeshCast& cast, const float& limit, const Visit& visit) {
    const Vec3 low = to_vector(cast.center) - to_vector(cast.half_extents);
    const Vec3 high = to_vector(cast.center) + to_vector(cast.half_extents);
    std::array<std::uint32_t, std::size_t{kMaxBvhDepth} * kBvhWidth> stack;
    stack[0] = 0;
    for (int size = 1; size > 0 && limit >= 0;) {
        const std::uint32_t next = stack[--size];
        if (next >= Packet::kMark) {
            visit(mesh.triangles[Packet{next}]);
            continue;
        }
        const BvhNode& node = mesh.bvh[next];
        unsigned slots = touched_slots(node, 0, low, high) | touched_slots(node, 8, low, high) << 8;
        for (; slots != 0; slots &= slots - 1) stack[size++] = fetch_child(mesh, node, std::countr_zero(slots));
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
