// The cloth solver's passes, eight particles or constraints at a time. See cloth_state.h.

PHYSCORE_INLINE Float8 load(const Lanes<float>& lanes) { return Float8::load(lanes.data()); }
PHYSCORE_INLINE Vec3x8 load(const VectorLanes& lanes) { return {load(lanes.x), load(lanes.y), load(lanes.z)}; }
PHYSCORE_INLINE Vec3x8 spread(const Vec3& v) { return {v.x, v.y, v.z}; }

PHYSCORE_INLINE void store(const Vec3x8& v, VectorLanes& lanes) {
    v.x.store(lanes.x.data());
    v.y.store(lanes.y.data());
    v.z.store(lanes.z.data());
}

PHYSCORE_INLINE Vec3x8 select(Mask8 chosen, const Vec3x8& a, const Vec3x8& b) {
    return {select(chosen, a.x, b.x), select(chosen, a.y, b.y), select(chosen, a.z, b.z)};
}

PHYSCORE_INLINE Float8 clamp(Float8 value, Float8 bound) { return max(min(value, bound), -bound); }

/// Never 0, so that it can divide.
PHYSCORE_INLINE Float8 size_of(const Vec3x8& v) { return sqrt(dot(v, v) + 1e-20f); }

/// Eight movers, read for writing back.
struct Movers {
    float* rows[8];
    Vec3x8 offset;
    Float8 inverse_mass;

    PHYSCORE_INLINE Movers(Mover* all, const Lanes<std::uint32_t>& indices) {
#pragma GCC unroll 8
        for (std::uint32_t lane = 0; lane < 8; ++lane) rows[lane] = &all[indices[lane]].offset.x;
        gather(rows, 0, offset.x, offset.y, offset.z, inverse_mass);
    }
    PHYSCORE_INLINE Movers(Mover* all, std::size_t block) {
#pragma GCC unroll 8
        for (std::uint32_t lane = 0; lane < 8; ++lane) rows[lane] = &all[block * 8 + lane].offset.x;
        gather(rows, 0, offset.x, offset.y, offset.z, inverse_mass);
    }
    PHYSCORE_INLINE void put(const Vec3x8& moved) const { scatter(rows, 0, moved.x, moved.y, moved.z, inverse_mass); }
};

/// Verlet's step with drag and wind, then the pull of the animation and of the tethers. `share` is of the round.
void move_particles(ClothState& state, float share) {
    const float h = state.substep_seconds;
    const Float8 keep = 1 / (1 + state.model.drag * h);
    const Vec3x8 wind = spread(state.wind * h);
    const bool has_air = state.def.air_density > 0;
    Mover* const all = state.movers.data();
    for (std::size_t index = 0; index < state.blocks.size(); ++index) {
        ParticleBlock& block = state.blocks[index];
        const Movers movers(all, index);
        Vec3x8 motion = (movers.offset - load(block.previous)) * keep;
        store(movers.offset, block.previous);
        if (has_air) {
            // Implicit, so that a gale brings the lightest silk up to its speed and no further.
            const Vec3x8 through_air = motion - wind;
            const Vec3x8 normal = load(block.normal);
            const Float8 grip = load(block.sail) * size_of(through_air);
            motion = motion - normal * (dot(through_air, normal) * grip / (grip + 1.0f));
        }
        Vec3x8 next = movers.offset + (motion + load(block.acceleration) * (h * h));
        if (block.has_weights)
            next = next + (load(block.target) + load(block.target_travel) * share - next) * load(block.follow);
        if (block.has_tethers) {
            const Vec3x8 from_pin = next - (load(block.pin) + load(block.pin_travel) * share);
            const Float8 size = size_of(from_pin);
            next = next - from_pin * (max(size - load(block.reach), 0.0f) / size);
        }
        movers.put(next);
    }
}

/// XPBD's multiplier, with each constraint a spring and a damper side by side.
struct Yield {
    Float8 softness;
    Float8 memory;

    PHYSCORE_INLINE Yield(float h, float damping)
        : softness(1 / (h * (h + damping))), memory(damping / (h + damping)) {}

    /// Divided by `divisor`. `mobility` is the sum of inverse mass times gradient squared.
    template <class Batch>
    PHYSCORE_INLINE Float8 multiplier(Batch& batch, Float8 error, Float8 mobility, Float8 divisor) const {
        const Float8 resistance = max((mobility + load(batch.compliance) * softness) * divisor, 1e-20f);
        const Float8 result = (error - memory * load(batch.yielded)) / resistance;
        (error - mobility * divisor * result).store(batch.yielded.data());
        return result;
    }
};

PHYSCORE_INLINE Float8 extension(const SpringBatch& batch, Float8 size) {
    return max(size - load(batch.rest), load(batch.buckling));
}

void solve_springs(ClothState& state) {
    const Yield yield(state.substep_seconds, state.model.damping);
    Mover* const all = state.movers.data();
    for (SpringBatch& batch : state.springs) {
        const Movers a(all, batch.particles[0]);
        const Movers b(all, batch.particles[1]);
        const Vec3x8 span = load(batch.spans[0]) + (b.offset - a.offset);
        const Float8 size = size_of(span);
        const Float8 pull =
            yield.multiplier(batch, extension(batch, size) + load(batch.lead), a.inverse_mass + b.inverse_mass, size);
        a.put(a.offset + span * (pull * a.inverse_mass));
        b.put(b.offset - span * (pull * b.inverse_mass));
    }
}

/// How far hinges are folded from rest, and the gradients of that at their far corners (Bridson et al. 2003).
struct Fold {
    Float8 error;
    Float8 fade;
    Vec3x8 at_c;
    Vec3x8 at_d;

    PHYSCORE_INLINE Fold(const HingeBatch& batch, const Vec3x8& edge, const Vec3x8& to_c, const Vec3x8& to_d) {
        const Vec3x8 first = cross(edge, to_c);
        const Vec3x8 second = cross(to_d, edge);
        const Float8 size = size_of(edge);
        const Float8 unit_first = Float8(1.0f) / size_of(first);
        const Float8 unit_second = Float8(1.0f) / size_of(second);
        const Float8 sine = -dot(first, to_d) * size * (unit_first * unit_second);
        const Float8 cosine = dot(first, second) * (unit_first * unit_second);
        const Float8 sine_off = sine * load(batch.rest_cosine) - cosine * load(batch.rest_sine);
        const Float8 cosine_off = cosine * load(batch.rest_cosine) + sine * load(batch.rest_sine);
        // Within 1% of the angle up to a radian, and it passes smoothly through a half turn.
        const Float8 angle = sine_off * 3.0f / (cosine_off + 2.0f);
        // A triangle that is sheared almost flat has no steady normal, so its hinge fades instead of kicking.
        const Float8 flattest =
            Float8(1 / kFlattestHinge) /
            max(size * size, max(max(dot(to_c, to_c), dot(to_d, to_d)),
                                 max(dot(to_c - edge, to_c - edge), dot(to_d - edge, to_d - edge))));
        fade = min(flattest / max(unit_first, unit_second), 1.0f);
        error = angle * fade;
        at_c = first * (-size * min(unit_first, flattest) * unit_first);
        at_d = second * (-size * min(unit_second, flattest) * unit_second);
    }
};

void solve_hinges(ClothState& state) {
    // Past 120 degrees the error falls as the fold grows, and a damper would become a motor.
    const Yield yield(state.substep_seconds, 0);
    Mover* const all = state.movers.data();
    for (HingeBatch& batch : state.hinges) {
        const Movers a(all, batch.particles[0]);
        const Movers b(all, batch.particles[1]);
        const Movers c(all, batch.particles[2]);
        const Movers d(all, batch.particles[3]);
        const Vec3x8 edge = load(batch.spans[0]) + (b.offset - a.offset);
        const Vec3x8 to_c = load(batch.spans[1]) + (c.offset - a.offset);
        const Vec3x8 to_d = load(batch.spans[2]) + (d.offset - a.offset);
        const Fold fold(batch, edge, to_c, to_d);
        const Float8 over_edge = Float8(-1.0f) / (dot(edge, edge) + 1e-18f);
        const Vec3x8 at_b = fold.at_c * (dot(to_c, edge) * over_edge) + fold.at_d * (dot(to_d, edge) * over_edge);
        const Vec3x8 at_a = -(at_b + fold.at_c + fold.at_d);
        const Float8 mobility = a.inverse_mass * dot(at_a, at_a) + b.inverse_mass * dot(at_b, at_b) +
                                c.inverse_mass * dot(fold.at_c, fold.at_c) + d.inverse_mass * dot(fold.at_d, fold.at_d);
        const Float8 pull =
            yield.multiplier(batch, fold.error + load(batch.lead) * fold.fade, min(mobility, 1e30f), 1.0f);
        a.put(a.offset - at_a * (pull * a.inverse_mass));
        b.put(b.offset - at_b * (pull * b.inverse_mass));
        c.put(c.offset - fold.at_c * (pull * c.inverse_mass));
        d.put(d.offset - fold.at_d * (pull * d.inverse_mass));
    }
}

/// Measures the batch's spans from the particles' new starts, and gives them with the offsets added.
template <std::size_t N>
PHYSCORE_INLINE void measure_spans(ClothState& state, ConstraintBatch<N>& batch, Vec3x8* spans) {
    const Movers first_start(state.starts.data(), batch.particles[0]);
    const Movers first(state.movers.data(), batch.particles[0]);
    for (std::size_t other = 1; other < N; ++other) {
        const Vec3x8 span = Movers(state.starts.data(), batch.particles[other]).offset - first_start.offset;
        store(span, batch.spans[other - 1]);
        spans[other - 1] = span + (Movers(state.movers.data(), batch.particles[other]).offset - first.offset);
    }
}

/// One pass over the constraints a substep leaves each partly undone by those that follow it, as if it were softer by
/// h^2 / m: for real fabric, many times its own compliance. So each learns a lead that cancels what is left over, and
/// cloth at rest obeys its stiffness exactly. Learning is stable only while it is slower than the damping of the
/// slowest wave, which the drag bounds from below, as does the solver's own 1 / (h n^2) for a chain of n.
void begin_round(ClothState& state) {
    const auto count = static_cast<float>(state.positions.size());
    const float rate = 0.75f * state.model.drag;
    const Float8 hinge_gain = std::min(rate * state.round_seconds, 0.1f);
    const Float8 spring_gain =
        std::min((rate + 1 / (state.substep_seconds * count * count)) * state.round_seconds, 0.1f);
    Vec3x8 spans[3];
    for (SpringBatch& batch : state.springs) {
        measure_spans<2>(state, batch, spans);
        const Float8 left = extension(batch, size_of(spans[0])) - load(batch.yielded);
        clamp(load(batch.lead) + left * spring_gain, load(batch.rest) * kMostLead).store(batch.lead.data());
    }
    for (HingeBatch& batch : state.hinges) {
        measure_spans<4>(state, batch, spans);
        const Float8 left = Fold(batch, spans[0], spans[1], spans[2]).error - load(batch.yielded);
        clamp(load(batch.lead) + left * hinge_gain, kMostLead).store(batch.lead.data());
    }
}

PHYSCORE_INLINE Float8 signed_one(Mask8 chosen, Float8 sign) {
    return select(chosen, select(sign < Float8(0.0f), -1.0f, 1.0f), 0.0f);
}

void push_particles_out(ClothState& state, const Obstacle& obstacle) {
    const Vec3x8 axis_x = spread(obstacle.axes.x);
    const Vec3x8 axis_y = spread(obstacle.axes.y);
    const Vec3x8 axis_z = spread(obstacle.axes.z);
    const Vec3x8 half = spread(obstacle.box.half);
    const Float8 zero = 0.0f;
    for (const std::uint32_t index : obstacle.blocks) {
        ParticleBlock& block = state.blocks[index];
        const Movers movers(state.movers.data(), index);
        const Vec3x8 arm = (load(block.start) - spread(obstacle.center)) + movers.offset;
        const Vec3x8 point{dot(arm, axis_x), dot(arm, axis_y), dot(arm, axis_z)};
        const Vec3x8 outside = point - max(min(point, half), -half);
        const Float8 reach = load(block.radius) + obstacle.box.radius;
        const Mask8 touches = (dot(outside, outside) <= reach * reach) & (movers.inverse_mass > zero);
        if (bits(touches) == 0) continue;

        Float8 distance = size_of(outside);
        Vec3x8 normal = outside * (Float8(1.0f) / distance);
        if (const Mask8 within = distance < Float8(1e-8f); bits(within) != 0) {
            const Vec3x8 beyond = abs(point) - half;
            const Float8 nearest = max(max(beyond.x, beyond.y), beyond.z);
            const Mask8 by_x = beyond.x == nearest;
            const Mask8 by_y = and_not(beyond.y == nearest, by_x);
            normal = {select(within, signed_one(by_x, point.x), normal.x),
                      select(within, signed_one(by_y, point.y), normal.y),
                      select(within, signed_one(and_not(within, by_x | by_y), point.z), normal.z)};
            distance = select(within, nearest, distance);
        }
        normal = axis_x * normal.x + axis_y * normal.y + axis_z * normal.z;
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

void run_substeps(ClothState& state, int substeps) {
    begin_round(state);
    const auto share = [substeps](int substep) { return static_cast<float>(substep) / static_cast<float>(substeps); };
    for (int substep = 0; substep < substeps; ++substep) {
        move_particles(state, share(substep + 1));
        if (state.model.self_collision) state.self.solve(state);
        solve_hinges(state);
        solve_springs(state);
        for (Obstacle& obstacle : state.obstacles) {
            if (obstacle.blocks.empty() && obstacle.edges.empty() && obstacle.pokes.empty()) continue;
            obstacle.advance(share(substep), share(substep + 1));
            push_particles_out(state, obstacle);
            push_surface_out(state, obstacle);
        }
    }
}
