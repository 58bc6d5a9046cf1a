// The cloth solver's passes, eight particles or constraints at a time. See cloth_state.h.

#include "physcore/cloth/lanes.inl"

// These two use the above.
#include "physcore/cloth/balls.inl"
#include "physcore/cloth/obstacle.inl"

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
    PHYSCORE_INLINE Float8 multiplier(const Lanes<float>& compliance, Lanes<float>& yielded, Float8 error,
                                      Float8 mobility, Float8 divisor) const {
        const Float8 resistance = max((mobility + load(compliance) * softness) * divisor, 1e-20f);
        const Float8 result = (error - memory * load(yielded)) / resistance;
        (error - mobility * divisor * result).store(yielded.data());
        return result;
    }
};

PHYSCORE_INLINE Float8 extension(const SpringBatch& batch, Float8 size) {
    return max(size - load(batch.rest), load(batch.buckling));
}

/// One end of eight springs as the movers hold it: each of the four has a particle in each half.
struct Ends {
    Float8 rows[4];

    PHYSCORE_INLINE Ends(const Mover* all, const Lanes<std::uint32_t>& indices) {
#pragma GCC unroll 4
        for (int row = 0; row < 4; ++row)
            rows[row] = Float8(simd::Float4::load(&all[indices[row]].offset.x),
                               simd::Float4::load(&all[indices[row + 4]].offset.x));
    }

    /// Moves each by its multiple of its span.
    PHYSCORE_INLINE void move(Mover* all, const Lanes<std::uint32_t>& indices, const Float8* spans, Float8 by) const {
        Float8 each[4] = {by, by, by, by};
        transpose_halves(each[0], each[1], each[2], each[3]);
#pragma GCC unroll 4
        for (int row = 0; row < 4; ++row) {
            const Float8 moved = rows[row] + spans[row] * each[row];
            low_half(moved).store(&all[indices[row]].offset.x);
            high_half(moved).store(&all[indices[row + 4]].offset.x);
        }
    }
};

PHYSCORE_INLINE Float8 size_of_rows(Float8 x, Float8 y, Float8 z, Float8 unused) {
    transpose_halves(x, y, z, unused);
    return size_of({x, y, z});
}

/// With a `relaxation` over 1, each overshoots by as much as the solver would have let it give.
void solve_springs(ClothState& state, std::vector<SpringBatch>& batches, std::size_t pass, float relaxation) {
    const Yield yield(state.substep_seconds, state.model.damping);
    const Float8 share = 1 / relaxation;
    Mover* const all = state.movers.data();
    for (SpringBatch& batch : batches) {
        const Ends a(all, batch.particles[0]);
        const Ends b(all, batch.particles[1]);
        Float8 spans[4];
#pragma GCC unroll 4
        for (int row = 0; row < 4; ++row) spans[row] = load(batch.spans[row]) + (b.rows[row] - a.rows[row]);
        const Float8 size = size_of_rows(spans[0], spans[1], spans[2], spans[3]);
        const Float8 at_a = load(batch.inverse_masses[0]);
        const Float8 at_b = load(batch.inverse_masses[1]);
        const Float8 pull = yield.multiplier(batch.compliance, batch.yielded[pass],
                                             extension(batch, size) + load(batch.lead), (at_a + at_b) * share, size);
        a.move(all, batch.particles[0], spans, pull * at_a);
        b.move(all, batch.particles[1], spans, -(pull * at_b));
    }
}

/// See `kStretchLimit`.
void limit_stretch(ClothState& state) {
    const Float8 zero = 0.0f;
    Mover* const all = state.movers.data();
    for (std::uint32_t& entry : state.taut) {
        const SpringBatch& batch = state.threads[entry & ~kHasPulled];
        const Ends a(all, batch.particles[0]);
        const Ends b(all, batch.particles[1]);
        Float8 spans[4];
#pragma GCC unroll 4
        for (int row = 0; row < 4; ++row) spans[row] = load(batch.spans[row]) + (b.rows[row] - a.rows[row]);
        const Float8 size = size_of_rows(spans[0], spans[1], spans[2], spans[3]);
        const Float8 excess = size - load(batch.rest) * (1 + kStretchLimit) - max(load(batch.yielded[0]), zero);
        if (bits(excess > Float8(1e-6f)) == 0) continue;
        entry |= kHasPulled;
        const Float8 at_a = load(batch.inverse_masses[0]);
        const Float8 at_b = load(batch.inverse_masses[1]);
        const Float8 pull = max(excess, zero) * kRelaxation / max((at_a + at_b) * size, 1e-20f);
        a.move(all, batch.particles[0], spans, pull * at_a);
        b.move(all, batch.particles[1], spans, -(pull * at_b));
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
        const Float8 pull = yield.multiplier(batch.compliance, batch.yielded, fold.error + load(batch.lead) * fold.fade,
                                             min(mobility, 1e30f), 1.0f);
        a.put(a.offset - at_a * (pull * a.inverse_mass));
        b.put(b.offset - at_b * (pull * b.inverse_mass));
        c.put(c.offset - fold.at_c * (pull * c.inverse_mass));
        d.put(d.offset - fold.at_d * (pull * d.inverse_mass));
    }
}

/// Measures the batch's spans from the particles' new starts, and gives them with the offsets added.
PHYSCORE_INLINE void measure_spans(ClothState& state, HingeBatch& batch, Vec3x8* spans) {
    const Movers first_start(state.starts.data(), batch.particles[0]);
    const Movers first(state.movers.data(), batch.particles[0]);
    for (std::size_t other = 1; other < 4; ++other) {
        const Vec3x8 span = Movers(state.starts.data(), batch.particles[other]).offset - first_start.offset;
        store(span, batch.spans[other - 1]);
        spans[other - 1] = span + (Movers(state.movers.data(), batch.particles[other]).offset - first.offset);
    }
}

/// Measures their spans and improves their leads. Returns by how much the solver has left them too long.
PHYSCORE_INLINE Float8 begin_springs(ClothState& state, SpringBatch& batch, std::size_t passes, Float8 gain) {
    const Float8 share = 1 / static_cast<float>(passes);
    const Ends a_start(state.starts.data(), batch.particles[0]);
    const Ends b_start(state.starts.data(), batch.particles[1]);
    const Ends a(state.movers.data(), batch.particles[0]);
    const Ends b(state.movers.data(), batch.particles[1]);
    Float8 spans[4];
#pragma GCC unroll 4
    for (int row = 0; row < 4; ++row) {
        const Float8 span = b_start.rows[row] - a_start.rows[row];
        span.store(batch.spans[row].data());
        spans[row] = span + (b.rows[row] - a.rows[row]);
    }
    Float8 left = extension(batch, size_of_rows(spans[0], spans[1], spans[2], spans[3]));
    for (std::size_t pass = 0; pass < passes; ++pass) left -= load(batch.yielded[pass]) * share;
    clamp(load(batch.lead) + left * gain, load(batch.rest) * kMostLead).store(batch.lead.data());
    return left;
}

/// Marks for further passes the threads that are near their limit, and lets those far past it slip.
PHYSCORE_INLINE void note_taut_threads(ClothState& state, std::uint32_t index, Float8 strain, bool has_pulled) {
    const SpringBatch& batch = state.threads[index];
    if (!has_pulled && bits(strain > Float8(kNearLimit)) == 0) return;
    state.taut.push_back(index);
    for (unsigned lanes = bits(strain > Float8(kSlippingStretch)); lanes != 0; lanes &= lanes - 1) {
        for (const Lanes<std::uint32_t>& ends : batch.particles) {
            const std::uint32_t particle = ends[std::countr_zero(lanes)];
            if (particle < state.positions.size())
                state.blocks[particle / kLanes].slippery[particle % kLanes] = kSlipperySeconds;
        }
    }
}

/// One pass over the constraints a substep leaves each partly undone by those that follow it, as if it were softer by
/// h^2 / m: for real fabric, many times its own compliance. So each learns a lead that cancels what is left over, and
/// cloth at rest obeys its stiffness exactly. Learning is stable only while it is slower than the damping of the
/// slowest wave, which the drag bounds from below, as does the solver's own 1 / (h n^2) for a chain of n.
/// Returns the most strain that the solver has left.
float begin_round(ClothState& state) {
    const auto count = static_cast<float>(state.positions.size());
    const float rate = 0.75f * state.model.drag;
    const Float8 hinge_gain = std::min(rate * state.round_seconds, 0.1f);
    const Float8 spring_gain =
        std::min((rate + 1 / (state.substep_seconds * count * count)) * state.round_seconds, 0.1f);
    const std::vector<std::uint32_t> before = std::exchange(state.taut, {});
    auto next = before.begin();
    Float8 most_strain = 0.0f;
    for (SpringBatch& batch : state.soft_springs) begin_springs(state, batch, 1, spring_gain);
    for (std::uint32_t index = 0; index < state.threads.size(); ++index) {
        const bool was_taut = next != before.end() && (*next & ~kHasPulled) == index;
        const bool has_pulled = was_taut && (*next & kHasPulled) != 0;
        if (was_taut) ++next;
        SpringBatch& batch = state.threads[index];
        const Float8 strain = begin_springs(state, batch, kPasses, spring_gain) / (load(batch.rest) + 1e-6f);
        note_taut_threads(state, index, strain, has_pulled);
        most_strain = max(most_strain, strain);
    }
    Vec3x8 spans[3];
    for (HingeBatch& batch : state.hinges) {
        measure_spans(state, batch, spans);
        const Float8 left = Fold(batch, spans[0], spans[1], spans[2]).error - load(batch.yielded);
        clamp(load(batch.lead) + left * hinge_gain, kMostLead).store(batch.lead.data());
    }
    Lanes<float> strains;
    most_strain.store(strains.data());
    return std::ranges::max(strains);
}

void run_substeps(ClothState& state, int substeps) {
    const float most_strain = begin_round(state);
    for (Obstacle& obstacle : state.obstacles) find_near_cloth(state, obstacle, most_strain);
    measure_pairs(state);
    const auto share = [substeps](int substep) { return static_cast<float>(substep) / static_cast<float>(substeps); };
    for (int substep = 0; substep < substeps; ++substep) {
        if (!state.self.pairs.empty() || !state.layers.is_empty())
            state.self.before = state.self.pushed_from = state.movers;
        move_particles(state, share(substep + 1));
        state.layers.solve(state);
        push_balls_apart(state);
        solve_hinges(state);
        solve_springs(state, state.soft_springs, 0, 1);
        for (std::size_t pass = 0; pass < kPasses; ++pass) solve_springs(state, state.threads, pass, kRelaxation);
        for (int pass = 0; pass < kLimitPasses; ++pass) limit_stretch(state);
        for (Obstacle& obstacle : state.obstacles) {
            if (obstacle.blocks.empty() && obstacle.edges.empty() && obstacle.triangles.empty()) continue;
            obstacle.advance(share(substep), share(substep + 1));
            push_particles_out(state, obstacle);
            push_surface_out(state, obstacle);
        }
    }
}
