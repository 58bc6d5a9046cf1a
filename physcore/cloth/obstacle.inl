// Keeps cloth out of colliders, eight particles, edges or triangles at a time. See obstacle.h.

/// An obstacle's frame, and the box at its core.
struct ObstacleFrame {
    Vec3x8 center;
    Vec3x8 axis_x;
    Vec3x8 axis_y;
    Vec3x8 axis_z;
    Vec3x8 half;

    PHYSCORE_INLINE explicit ObstacleFrame(const Obstacle& obstacle)
        : center(spread(obstacle.center)),
          axis_x(spread(obstacle.axes.x)),
          axis_y(spread(obstacle.axes.y)),
          axis_z(spread(obstacle.axes.z)),
          half(spread(obstacle.box.half)) {}

    PHYSCORE_INLINE Vec3x8 turned_in(const Vec3x8& v) const { return {dot(v, axis_x), dot(v, axis_y), dot(v, axis_z)}; }
    PHYSCORE_INLINE Vec3x8 outside(const Vec3x8& point) const { return point - max(min(point, half), -half); }
    PHYSCORE_INLINE Mask8 is_within(const Vec3x8& point, Float8 reach) const {
        const Vec3x8 gap = outside(point);
        return dot(gap, gap) <= reach * reach;
    }
};

PHYSCORE_INLINE Float8 clamp_share(Float8 share) { return max(min(share, 1.0f), 0.0f); }

/// Where eight edges or triangles are now, in an obstacle's frame.
template <std::size_t N>
struct Placed {
    Vec3x8 first;

    /// From the first corner to each other one.
    Vec3x8 sides[N - 1];

    PHYSCORE_INLINE Placed(ClothState& state, const ObstacleFrame& frame, const NearSurface<N>& near) {
        const Vec3x8 offset = Movers(state.movers.data(), near.batch->particles[0]).offset;
        first = frame.turned_in((load(near.start) - frame.center) + offset);
#pragma GCC unroll 2
        for (std::size_t other = 1; other < N; ++other) {
            const Vec3x8 moved = Movers(state.movers.data(), near.batch->particles[other]).offset - offset;
            sides[other - 1] = frame.turned_in(load(near.spans[other - 1]) + moved);
        }
    }
};

/// The share of the way along each edge at which it comes nearest to the ridge.
PHYSCORE_INLINE Float8 nearest_share(const Placed<2>& edge, const Ridge& ridge) {
    const Vec3x8 side = edge.sides[0];
    const Vec3x8 apart = edge.first - spread(ridge.from);
    const Vec3x8 along = spread(ridge.along);
    const Float8 ridge_size = length_squared(ridge.along) + 1e-20f;
    const Float8 size = dot(side, side) + 1e-20f;
    const Float8 both = dot(side, along);
    const Float8 on_side = dot(side, apart);
    const Float8 on_ridge = dot(along, apart);
    const Float8 guess =
        clamp_share((both * on_ridge - on_side * ridge_size) / max(size * ridge_size - both * both, 1e-20f));
    return clamp_share((both * clamp_share((both * guess + on_ridge) / ridge_size) - on_side) / size);
}

/// The shares of each triangle's two sides in the point of its plane that is nearest to a corner.
struct Foot {
    Float8 u;
    Float8 v;

    PHYSCORE_INLINE Foot(const Placed<3>& triangle, const Ridge& corner) {
        const Vec3x8 apart = spread(corner.from) - triangle.first;
        const Vec3x8& one = triangle.sides[0];
        const Vec3x8& other = triangle.sides[1];
        const Float8 both = dot(one, other);
        const Float8 scale = Float8(1.0f) / max(dot(one, one) * dot(other, other) - both * both, 1e-24f);
        u = (dot(other, other) * dot(apart, one) - both * dot(apart, other)) * scale;
        v = (dot(one, one) * dot(apart, other) - both * dot(apart, one)) * scale;
    }

    PHYSCORE_INLINE Vec3x8 on(const Placed<3>& triangle) const {
        return triangle.first + triangle.sides[0] * u + triangle.sides[1] * v;
    }
};

/// Whether an edge can touch the ridge before it has moved by `stray`.
PHYSCORE_INLINE Mask8 may_touch(const Placed<2>& edge, const Ridge& ridge, Float8 reach, Float8 stray) {
    const Vec3x8 along = spread(ridge.along);
    const Vec3x8 apart = edge.first + edge.sides[0] * nearest_share(edge, ridge) - spread(ridge.from);
    const Vec3x8 gap = apart - along * clamp_share(dot(apart, along) / (length_squared(ridge.along) + 1e-20f));
    return size_of(gap) < reach + stray + size_of(edge.sides[0]) * 0.1f;
}

PHYSCORE_INLINE Mask8 may_touch(const Placed<3>& triangle, const Ridge& corner, Float8 reach, Float8 stray) {
    const Foot foot(triangle, corner);
    const Float8 shorter = min(size_of(triangle.sides[0]), size_of(triangle.sides[1]));
    const Float8 slack = stray * 2.0f / shorter + 0.25f;
    return (min(min(foot.u, foot.v), Float8(1.0f) - foot.u - foot.v) > -slack) &
           (size_of(foot.on(triangle) - spread(corner.from)) < reach + stray + shorter * 0.1f);
}

/// Lists the batches that may touch a ridge or a corner in this round, from among those of `state.near_blocks`.
template <std::size_t N>
PHYSCORE_INLINE void find_near_surface(ClothState& state, const Obstacle& obstacle, const Ridge& ridge,
                                       const Surface<N>& surface, std::vector<NearSurface<N>>& found) {
    const ObstacleFrame frame(obstacle);
    const Vec3x8 along = spread(ridge.along);
    const Float8 per_length = 1 / (length_squared(ridge.along) + 1e-20f);
    std::uint32_t next = 0;
    for (const NearBlock& near : state.near_blocks) {
        const ParticleBlock& block = state.blocks[near.block];
        const Vec3x8 apart = load(near.places) - spread(ridge.from);
        const Vec3x8 gap = apart - along * clamp_share(dot(apart, along) * per_length);
        const Float8 reach = load(near.reach);
        if (bits(dot(gap, gap) < reach * reach) == 0) continue;
        const auto [first, end] = surface.of_blocks[near.block];
        for (next = std::max(next, first); next < end; ++next) {
            NearSurface<N> entry{&surface.batches[next], ridge};
            const Vec3x8 start = Movers(state.starts.data(), entry.batch->particles[0]).offset;
            store(start, entry.start);
            for (std::size_t other = 1; other < N; ++other)
                store(Movers(state.starts.data(), entry.batch->particles[other]).offset - start,
                      entry.spans[other - 1]);
            const Mask8 touches =
                may_touch(Placed<N>(state, frame, entry), ridge, load(entry.batch->radius) + obstacle.box.radius,
                          obstacle.travel + block.stray);
            if ((bits(touches) & entry.batch->used) != 0) found.push_back(entry);
        }
    }
}

/// No edge is longer than at rest by more than `most_strain`.
void find_near_cloth(ClothState& state, Obstacle& obstacle, float most_strain) {
    const ObstacleFrame frame(obstacle);
    state.near_blocks.clear();
    for (std::uint32_t index = 0; index < state.blocks.size(); ++index) {
        const ParticleBlock& block = state.blocks[index];
        const Vec3x8 places = frame.turned_in(load(block.start) - frame.center);
        const Float8 touching = load(block.radius) + (obstacle.box.radius + obstacle.travel + block.stray);
        if ((bits(frame.is_within(places, touching + (block.stray + kSearchSlack))) & block.used) != 0)
            obstacle.blocks.push_back(index);
        // Where a box is flat, particles suffice. Only what reaches past two pairs of its faces can meet a ridge.
        const Float8 reach = touching + load(block.longest_edge) * (1 + most_strain);
        const Vec3x8 beyond = abs(places) - frame.half;
        const Float8 second = max(min(beyond.x, beyond.y), min(max(beyond.x, beyond.y), beyond.z));
        if ((bits(frame.is_within(places, reach) & (second > -reach)) & block.used) == 0) continue;
        NearBlock& near = state.near_blocks.emplace_back();
        near.block = index;
        store(places, near.places);
        reach.store(near.reach.data());
    }
    if (state.near_blocks.empty()) return;
    for (const Ridge& ridge : obstacle.ridges) find_near_surface(state, obstacle, ridge, state.edges, obstacle.edges);
    for (const Ridge& corner : obstacle.corners)
        find_near_surface(state, obstacle, corner, state.triangles, obstacle.triangles);
}

PHYSCORE_INLINE Float8 signed_one(Mask8 chosen, Float8 sign) {
    return select(chosen, select(sign < Float8(0.0f), -1.0f, 1.0f), 0.0f);
}

void push_particles_out(ClothState& state, const Obstacle& obstacle) {
    const ObstacleFrame frame(obstacle);
    const Float8 zero = 0.0f;
    for (const std::uint32_t index : obstacle.blocks) {
        ParticleBlock& block = state.blocks[index];
        const Movers movers(state.movers.data(), index);
        const Vec3x8 arm = (load(block.start) - frame.center) + movers.offset;
        const Vec3x8 point = frame.turned_in(arm);
        const Vec3x8 outside = frame.outside(point);
        const Float8 reach = load(block.radius) + obstacle.box.radius;
        const Mask8 touches = (dot(outside, outside) <= reach * reach) & (movers.inverse_mass > zero);
        if (bits(touches) == 0) continue;

        Float8 distance = size_of(outside);
        Vec3x8 normal = outside * (Float8(1.0f) / distance);
        if (const Mask8 within = distance < Float8(1e-8f); bits(within) != 0) {
            const Vec3x8 beyond = abs(point) - frame.half;
            const Float8 nearest = max(max(beyond.x, beyond.y), beyond.z);
            const Mask8 by_x = beyond.x == nearest;
            const Mask8 by_y = and_not(beyond.y == nearest, by_x);
            normal = {select(within, signed_one(by_x, point.x), normal.x),
                      select(within, signed_one(by_y, point.y), normal.y),
                      select(within, signed_one(and_not(within, by_x | by_y), point.z), normal.z)};
            distance = select(within, nearest, distance);
        }
        normal = frame.axis_x * normal.x + frame.axis_y * normal.y + frame.axis_z * normal.z;
        const Vec3x8 motion =
            movers.offset - load(block.previous) - (spread(obstacle.move) + cross(spread(obstacle.turn), arm));
        const Float8 leaving = dot(motion, normal);
        const Float8 allowed = Float8(kEscapeSpeed * state.substep_seconds) - leaving;
        const Float8 depth = select(touches, max(min(reach - distance, allowed), zero), zero);
        const Vec3x8 slip = motion - normal * leaving;
        const Vec3x8 last_push = load(block.last_push);
        const Float8 last_pusher = load(block.last_pusher);
        const Mask8 by_another = and_not(last_pusher > zero, last_pusher == Float8(obstacle.number));
        const Mask8 caught = touches & by_another & (dot(normal, last_push) < Float8(kCreaseCosine));
        const Float8 slippery = select(caught, kSlipperySeconds, load(block.slippery));
        const Float8 friction = select(slippery > zero, zero, obstacle.friction);
        slippery.store(block.slippery.data());
        select(touches, obstacle.number, last_pusher).store(block.last_pusher.data());
        store(select(touches, normal, last_push), block.last_push);
        movers.put(movers.offset + normal * depth - slip * min(depth * friction / size_of(slip), 1.0f));
    }
}

/// Keeps the obstacle from coming between the particles: through edges, and with its corners through triangles. Few of
/// those that are near it touch it, and they share particles, so they are found in lanes and pushed one by one.
void push_surface_out(ClothState& state, const Obstacle& obstacle) {
    const ObstacleFrame frame(obstacle);
    const Float8 skin = obstacle.box.radius - obstacle.sag;
    const Float8 zero = 0.0f;
    const Float8 one = 1.0f;
    Lanes<float> u;
    Lanes<float> v;
    for (const NearSurface<2>& near : obstacle.edges) {
        const Placed<2> edge(state, frame, near);
        const Float8 share = nearest_share(edge, near.ridge);
        const Mask8 touches = frame.is_within(edge.first + edge.sides[0] * share, load(near.batch->radius) + skin);
        share.store(u.data());
        const auto& [a, b] = near.batch->particles;
        for (unsigned lanes = bits(touches & (share > zero) & (share < one)) & near.batch->used; lanes != 0;
             lanes &= lanes - 1) {
            const int lane = std::countr_zero(lanes);
            push_edge_out(state, obstacle, {a[lane], b[lane]}, u[lane]);
        }
    }
    for (const NearSurface<3>& near : obstacle.triangles) {
        const Placed<3> triangle(state, frame, near);
        const Foot foot(triangle, near.ridge);
        const Mask8 touches = frame.is_within(foot.on(triangle), load(near.batch->radius) + skin) &
                              (min(min(foot.u, foot.v), one - foot.u - foot.v) >= zero);
        foot.u.store(u.data());
        foot.v.store(v.data());
        const auto& [a, b, c] = near.batch->particles;
        for (unsigned lanes = bits(touches) & near.batch->used; lanes != 0; lanes &= lanes - 1) {
            const int lane = std::countr_zero(lanes);
            push_triangle_out(state, obstacle, {a[lane], b[lane], c[lane]}, u[lane], v[lane]);
        }
    }
}
