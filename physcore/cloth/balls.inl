// Pushes apart the balls that keep cloth out of itself, eight pairs at a time. See self_collision.h.

void measure_pairs(ClothState& state) {
    Mover* const starts = state.starts.data();
    for (SelfCollision::PairBatch& batch : state.self.pairs)
        store(Movers(starts, batch.particles[1]).offset - Movers(starts, batch.particles[0]).offset, batch.span);
}

void push_balls_apart(ClothState& state) {
    const float swing = state.contact_swing;
    const Float8 give = swing / (1 + 2 * swing + swing * swing);
    const Float8 zero = 0.0f;
    Mover* const before = state.self.before.data();
    for (const SelfCollision::PairBatch& batch : state.self.pairs) {
        const Movers a(state.movers.data(), batch.particles[0]);
        const Movers b(state.movers.data(), batch.particles[1]);
        const Vec3x8 apart = b.offset - a.offset;
        const Vec3x8 span = load(batch.span) + apart;
        const Float8 squared = dot(span, span);
        const Float8 distance = load(batch.distance);
        const Mask8 touches = (squared < distance * distance) & (squared > Float8(1e-16f));
        if (bits(touches) == 0) continue;

        const Float8 size = size_of(span);
        const Vec3x8 normal = span * (Float8(1.0f) / size);
        const Vec3x8 motion =
            apart - (Movers(before, batch.particles[1]).offset - Movers(before, batch.particles[0]).offset);
        const Float8 depth =
            select(touches, max(give * ((distance - size) * swing - dot(motion, normal) * 2.0f), zero), zero);
        // The springs undo most of what other balls have pushed. Friction against that would drive the cloth.
        const Movers a_from(state.self.pushed_from.data(), batch.particles[0]);
        const Movers b_from(state.self.pushed_from.data(), batch.particles[1]);
        const Vec3x8 own_motion = apart - (b_from.offset - a_from.offset);
        const Vec3x8 slip = own_motion - normal * dot(own_motion, normal);
        const Vec3x8 push = normal * depth - slip * min(depth * state.model.friction / size_of(slip), 1.0f);
        const Float8 per_mass = Float8(1.0f) / max(a.inverse_mass + b.inverse_mass, 1e-20f);
        const Float8 at_a = a.inverse_mass * per_mass;
        const Float8 at_b = b.inverse_mass * per_mass;
        a.put(a.offset - push * at_a);
        b.put(b.offset + push * at_b);
        a_from.put(a_from.offset - normal * (depth * at_a));
        b_from.put(b_from.offset + normal * (depth * at_b));
    }
}
