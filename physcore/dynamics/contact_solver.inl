// Solves eight patches at a time. A kernel: see simd/float8.h.
//
// Anchors and normals stay as they were when the tick began, and a point's separation follows from the bodies'
// movement through the same linear row that its impulse acts on. That is exact for a rolling ball.

#include "physcore/dynamics/contact_lanes.inl"

/// Fills in the row's geometry, and returns the speed along it that a unit impulse gives.
PHYSCORE_INLINE Float8 prepare_row(ContactRow& row, const Vec3x8& direction, const Vec3x8& anchor_a,
                                   const Vec3x8& anchor_b, const InverseMass& a, const InverseMass& b) {
    const Vec3x8 arm_a = cross(anchor_a, direction);
    const Vec3x8 arm_b = cross(anchor_b, direction);
    const Vec3x8 spin_a = a.spin(arm_a);
    const Vec3x8 spin_b = b.spin(arm_b);
    put(row.arm_a, arm_a);
    put(row.arm_b, arm_b);
    put(row.spin_a, spin_a);
    put(row.spin_b, spin_b);
    put(row.total_impulse, Float8(0));
    return dot(multiply(a.linear + b.linear, direction), direction) + dot(arm_a, spin_a) + dot(arm_b, spin_b);
}

/// Completes an orthonormal basis without branches (Duff et al. 2017).
PHYSCORE_INLINE void prepare_tangents(ContactBatch& batch, const Vec3x8& n) {
    const Float8 sign = select(n.z < Float8(0), Float8(-1), Float8(1));
    const Float8 scale = Float8(-1) / (sign + n.z);
    const Float8 mixed = n.x * n.y * scale;
    put(batch.tangents[0], {Float8(1) + sign * n.x * n.x * scale, sign * mixed, -sign * n.x});
    put(batch.tangents[1], {mixed, sign + n.y * n.y * scale, -n.y});
}

PHYSCORE_INLINE void prepare_friction(ContactBatch& batch, const Sources& patches, const InverseMass& a,
                                      const InverseMass& b) {
    const Vec3x8 normal = get(batch.normal);
    Float8 slop;
    Float8 max_push_speed;
    Float8 twist_impulse;
    const Vec3x8 center_a = patches.vector(in_floats(offsetof(Patch, center_a)), slop);
    const Vec3x8 center_b = patches.vector(in_floats(offsetof(Patch, center_b)), max_push_speed);
    const Vec3x8 impulse = patches.vector(in_floats(offsetof(Patch, friction_impulse)), twist_impulse);
    put(batch.slop, slop);
    put(batch.max_push_speed, max_push_speed);

    prepare_tangents(batch, normal);
    const Vec3x8 first = get(batch.tangents[0]);
    const Vec3x8 second = get(batch.tangents[1]);
    const Float8 k11 = prepare_row(batch.slides[0], first, center_a, center_b, a, b);
    const Float8 k22 = prepare_row(batch.slides[1], second, center_a, center_b, a, b);
    const Float8 k12 = dot(multiply(a.linear + b.linear, first), second) +
                       dot(get(batch.slides[0].arm_a), get(batch.slides[1].spin_a)) +
                       dot(get(batch.slides[0].arm_b), get(batch.slides[1].spin_b));
    put(batch.slides[0].impulse, dot(impulse, first));
    put(batch.slides[1].impulse, dot(impulse, second));

    // One mass for both directions makes friction oppose the slip exactly. The lighter one never overshoots.
    const Float8 half_gap = (k11 - k22) * Float8(0.5f);
    put(batch.friction_mass, reciprocal((k11 + k22) * Float8(0.5f) + sqrt(half_gap * half_gap + k12 * k12)));

    const Vec3x8 spin_a = a.spin(normal);
    const Vec3x8 spin_b = b.spin(normal);
    put(batch.twist_spin_a, spin_a);
    put(batch.twist_spin_b, spin_b);
    put(batch.twist_mass, reciprocal(dot(normal, spin_a + spin_b)));
    put(batch.twist_impulse, twist_impulse);
}

PHYSCORE_INLINE Float8 load_of(const ContactBatch& batch) {
    Float8 load(0);
    for (int index = 0; index < batch.point_count; ++index) load += get(batch.points[index].row.impulse);
    return load;
}

PHYSCORE_INLINE bool is_pressed(const ContactBatch& batch) { return bits(load_of(batch) > Float8(0)) != 0; }

inline void prepare(ContactBatch& batch, const ContactContext& context) {
    const Sources patches = patch_sources(batch);
    const InverseMass a = load_inverse_mass(context.inertias, batch.body_a.data());
    const InverseMass b = load_inverse_mass(context.inertias, batch.body_b.data());
    const PairMotion velocity = load_motion(batch, context.motions, kVelocities);
    Float8 friction;
    const Vec3x8 normal = patches.vector(in_floats(offsetof(Patch, normal)), friction);
    put(batch.inverse_mass_a, a.linear);
    put(batch.inverse_mass_b, b.linear);
    put(batch.normal, normal);
    put(batch.friction, friction);
    prepare_friction(batch, patches, a, b);

    Lanes counts;
    for (int lane = 0; lane < kLanes; ++lane) {
        counts.values[lane] = batch.patches[lane] != nullptr ? static_cast<float>(batch.patches[lane]->point_count) : 0;
        const Softness& softness =
            (batch.dynamic_b >> lane & 1U) != 0 ? context.dynamic_softness : context.ground_softness;
        batch.bias_rate.values[lane] = softness.bias_rate;
        batch.mass_scale.values[lane] = softness.mass_scale;
        batch.pace.values[lane] = (batch.lightly_loaded >> lane & 1U) != 0 ? 1 : kStackedPace;
    }
    Float8 fastest(0);
    for (int index = 0; index < batch.point_count; ++index) {
        PointRow& point = batch.points[index];
        const Mask8 used = Float8(static_cast<float>(index)) < get(counts);
        Float8 lever;
        const Vec3x8 anchor_a = patches.vector(point_offset(index, offsetof(PatchPoint, anchor_a)), lever);
        const Vec3x8 anchor_b = patches.vector(point_offset(index, offsetof(PatchPoint, anchor_b)));
        const Vec3x8 kept = patches.vector(point_offset(index, offsetof(PatchPoint, separation)));
        const Float8 response = prepare_row(point.row, normal, anchor_a, anchor_b, a, b);
        const Float8 approach = select(used, -(velocity.along(normal) + velocity.turning(point.row)), Float8(0));
        put(point.mass, select(used, reciprocal(response), Float8(0)));
        put(point.lever, lever);
        put(point.start_separation, kept.x);
        put(point.separation, kept.x);
        put(point.row.impulse, kept.y);
        put(point.approach_speed, approach);
        put(point.bounce_impulse, Float8(0));
        fastest = max(fastest, approach);
    }
    const Float8 restitution = patches.vector(in_floats(offsetof(Patch, restitution))).x;
    put(batch.start_load, load_of(batch));
    batch.pressed = is_pressed(batch);
    batch.may_bounce = bits((fastest > Float8(context.restitution_threshold)) & (restitution > Float8(0))) != 0;
}

inline void warm_start(ContactBatch& batch, const ContactContext& context) {
    if (!batch.pressed) return;
    PairMotion velocity = load_motion(batch, context.motions, kVelocities);
    Float8 load(0);
    for (int index = 0; index < batch.point_count; ++index) {
        const ContactRow& row = batch.points[index].row;
        velocity.spin(row, get(row.impulse));
        load += get(row.impulse);
    }
    const Float8 first = get(batch.slides[0].impulse);
    const Float8 second = get(batch.slides[1].impulse);
    velocity.spin(batch.slides[0], first);
    velocity.spin(batch.slides[1], second);
    velocity.spin(batch.twist_spin_a, batch.twist_spin_b, get(batch.twist_impulse));
    velocity.push(batch, get(batch.normal) * load + get(batch.tangents[0]) * first + get(batch.tangents[1]) * second);
    store_velocities(batch, context.motions, velocity);
}

/// The speed along the normal that a unit impulse gives, without turning.
PHYSCORE_INLINE Float8 linear_response(const ContactBatch& batch, const Vec3x8& normal) {
    return dot(multiply(get(batch.inverse_mass_a) + get(batch.inverse_mass_b), normal), normal);
}

/// What the cap leaves after the substeps so far, and the bounce.
PHYSCORE_INLINE Float8 room_under_cap(const ContactBatch& batch) {
    Float8 spent(0);
    for (int index = 0; index < batch.point_count; ++index) {
        spent += get(batch.points[index].row.total_impulse) + get(batch.points[index].bounce_impulse);
    }
    return max(get(batch.max_impulse) - spent, Float8(0));
}

PHYSCORE_INLINE void change_impulse(ContactBatch& batch, ContactRow& row, PairMotion& velocity, Float8 impulse) {
    const Float8 change = impulse - get(row.impulse);
    put(row.impulse, impulse);
    velocity.spin(row, change);
    velocity.push(batch, get(batch.normal) * change);
}

/// Scales a patch's impulses back together. One pass leaves most of a blow on the first point, and no later substep
/// would mend that, so it is first shared out properly. Nothing changes in a lane that is within its cap.
PHYSCORE_INLINE void obey_cap(ContactBatch& batch, PairMotion& velocity, const ContactContext& context) {
    constexpr int kSharingPasses = 8;
    const Float8 room = room_under_cap(batch);
    const Mask8 over = load_of(batch) > room;
    if (bits(over) == 0) return;
    for (int pass = 0; pass < kSharingPasses; ++pass) {
        for (int index = 0; index < batch.point_count; ++index) {
            PointRow& point = batch.points[index];
            const Float8 gap = max(get(point.separation) + get(batch.slop), Float8(0));
            const Float8 speed =
                velocity.along(get(batch.normal)) + velocity.turning(point.row) + gap * Float8(context.inverse_substep);
            const Float8 old = get(point.row.impulse);
            change_impulse(batch, point.row, velocity,
                           select(over, max(old - get(point.mass) * speed, Float8(0)), old));
        }
    }
    const Float8 load = load_of(batch);
    const Float8 scale = select(load > room, room / load, Float8(1));
    for (int index = 0; index < batch.point_count; ++index) {
        ContactRow& row = batch.points[index].row;
        change_impulse(batch, row, velocity, get(row.impulse) * scale);
    }
}

template <bool kPush>
PHYSCORE_INLINE void solve_points(ContactBatch& batch, PairMotion& velocity, const ContactContext& context) {
    const Vec3x8 normal = get(batch.normal);
    const Float8 response = linear_response(batch, normal);
    const Float8 linear_speed = velocity.along(normal);
    Float8 applied(0);
    for (int index = 0; index < batch.point_count; ++index) {
        PointRow& point = batch.points[index];
        const Float8 old = get(point.row.impulse);
        const Float8 gap = get(point.separation) + get(batch.slop);

        // A point that is still apart may close its gap in this substep, and no more.
        Float8 bias = max(gap, Float8(0)) * Float8(context.inverse_substep);
        Float8 mass = get(point.mass);
        Float8 kept = old;
        if constexpr (kPush) {
            const Mask8 apart = gap > Float8(0);
            bias = select(apart, bias, max(gap * get(batch.bias_rate), -get(batch.max_push_speed)));
            mass = select(apart, mass, mass * get(batch.mass_scale));
            kept = select(apart, old, old * get(batch.mass_scale));
        }
        const Float8 speed = linear_speed + bias + response * applied + velocity.turning(point.row);
        Float8 impulse = max(kept - mass * speed, Float8(0));

        // Relaxing must not look ahead: after the last substep that is the next tick, in which the point may be gone.
        if constexpr (!kPush) impulse = select(gap > get(batch.slop), min(impulse, old), impulse);
        put(point.row.impulse, impulse);
        velocity.spin(point.row, impulse - old);
        applied += impulse - old;
    }
    velocity.push(batch, normal * applied);
}

PHYSCORE_INLINE void solve_friction(ContactBatch& batch, PairMotion& velocity) {
    Float8 load(0);
    Float8 moment(0);
    for (int index = 0; index < batch.point_count; ++index) {
        const PointRow& point = batch.points[index];
        load += get(point.row.impulse);
        moment += get(point.row.impulse) * get(point.lever);
    }

    const Float8 max_twist = get(batch.friction) * moment;
    const Float8 old_twist = get(batch.twist_impulse);
    const Float8 twist_speed = dot(get(batch.normal), velocity.angular_b - velocity.angular_a);
    const Float8 twist = max(min(old_twist - get(batch.twist_mass) * twist_speed, max_twist), -max_twist);
    put(batch.twist_impulse, twist);
    velocity.spin(batch.twist_spin_a, batch.twist_spin_b, twist - old_twist);

    ContactRow& first = batch.slides[0];
    ContactRow& second = batch.slides[1];
    const Float8 mass = get(batch.friction_mass);
    const Float8 x = get(first.impulse) - mass * (velocity.along(get(batch.tangents[0])) + velocity.turning(first));
    const Float8 y = get(second.impulse) - mass * (velocity.along(get(batch.tangents[1])) + velocity.turning(second));
    const Float8 wanted = sqrt(x * x + y * y);
    const Float8 limit = get(batch.friction) * load;
    const Float8 scale = select(wanted > limit, limit / wanted, Float8(1));
    const Float8 change_x = x * scale - get(first.impulse);
    const Float8 change_y = y * scale - get(second.impulse);
    put(first.impulse, x * scale);
    put(second.impulse, y * scale);
    velocity.spin(first, change_x);
    velocity.spin(second, change_y);
    velocity.push(batch, get(batch.tangents[0]) * change_x + get(batch.tangents[1]) * change_y);
}

/// One pass over the points of a face that lands hard leaves much of its speed, which would take a thin thing through a
/// wall. In a heap, where blows never cease, the load that builds up sees to that.
template <bool kPush>
PHYSCORE_INLINE void solve_blows(ContactBatch& batch, PairMotion& velocity, const ContactContext& context) {
    if (batch.lightly_loaded == 0) return;
    const Float8 hard = get(batch.points[0].mass) * get(batch.max_push_speed) * Float8(kHardApproach);
    if ((bits(load_of(batch) - get(batch.start_load) > hard) & batch.lightly_loaded) == 0) return;
    for (int pass = 0; pass < kBlowPasses; ++pass) solve_points<kPush>(batch, velocity, context);
}

template <bool kCapped>
inline void solve(ContactBatch& batch, const ContactContext& context) {
    PairMotion velocity = load_motion(batch, context.motions, kVelocities);
    solve_points<true>(batch, velocity, context);
    solve_blows<true>(batch, velocity, context);
    if constexpr (kCapped) obey_cap(batch, velocity, context);
    store_velocities(batch, context.motions, velocity);
}

PHYSCORE_INLINE void add_to(Lanes& total, const Lanes& part) { put(total, get(total) + get(part)); }
PHYSCORE_INLINE void multiply_by(Lanes& lanes, Float8 scale) { put(lanes, get(lanes) * scale); }

/// The next substep starts from this one's impulses, which is right for a load and wrong for a blow. One pass cannot
/// take all of a repeated blow back, and the body would leap off with energy from nowhere. So what is carried over may
/// only grow at a certain pace: by a share of itself, and by what stops a slow approach.
PHYSCORE_INLINE void forget_blows(ContactBatch& batch, Float8 load) {
    const Float8 start = get(batch.start_load);
    const Float8 slow = get(batch.points[0].mass) * get(batch.max_push_speed) * Float8(kSlowApproach);
    const Float8 most = start + (start * Float8(kLoadGrowth) + slow) * get(batch.pace);
    put(batch.start_load, min(load, most));
    if (bits(load > most) == 0) return;
    const Float8 scale = select(load > most, most / load, Float8(1));
    for (int index = 0; index < batch.point_count; ++index) multiply_by(batch.points[index].row.impulse, scale);
    for (ContactRow& slide : batch.slides) multiply_by(slide.impulse, scale);
    multiply_by(batch.twist_impulse, scale);
}

template <bool kCapped>
inline void relax(ContactBatch& batch, const ContactContext& context) {
    const PairMotion movement = load_motion(batch, context.motions, kMovements);
    const Float8 parted = movement.along(get(batch.normal));
    for (int index = 0; index < batch.point_count; ++index) {
        PointRow& point = batch.points[index];
        put(point.separation, get(point.start_separation) + (parted + movement.turning(point.row)));
    }

    PairMotion velocity = load_motion(batch, context.motions, kVelocities);
    solve_points<false>(batch, velocity, context);
    solve_blows<false>(batch, velocity, context);
    if constexpr (kCapped) obey_cap(batch, velocity, context);
    const bool was_pressed = batch.pressed;
    const Float8 load = load_of(batch);
    batch.pressed = bits(load > Float8(0)) != 0;
    if (was_pressed || batch.pressed) solve_friction(batch, velocity);
    store_velocities(batch, context.motions, velocity);
    if (batch.pressed) {
        for (int index = 0; index < batch.point_count; ++index) {
            add_to(batch.points[index].row.total_impulse, batch.points[index].row.impulse);
        }
        for (ContactRow& slide : batch.slides) add_to(slide.total_impulse, slide.impulse);
    }
    forget_blows(batch, load);
}

/// The impulses of a bounce are kept apart, so that the next tick does not start from them.
inline void bounce(ContactBatch& batch, const ContactContext& context) {
    if (!batch.may_bounce) return;
    const Vec3x8 material = patch_sources(batch).vector(in_floats(offsetof(Patch, restitution)));
    const Float8 restitution = material.x;
    const Float8 pull = material.y;
    const Vec3x8 normal = get(batch.normal);
    PairMotion velocity = load_motion(batch, context.motions, kVelocities);
    for (int index = 0; index < batch.point_count; ++index) {
        PointRow& point = batch.points[index];
        const Float8 approach = get(point.approach_speed);
        const Mask8 struck = (approach > Float8(context.restitution_threshold)) & (restitution > Float8(0)) &
                             (get(point.row.total_impulse) > Float8(0));

        // The speed that the fall had reached at the point's present separation.
        const Float8 fallen = get(point.start_separation) - get(point.separation);
        const Float8 target = restitution * sqrt(max(approach * approach + Float8(2) * pull * fallen, Float8(0)));
        const Float8 speed = velocity.along(normal) + velocity.turning(point.row);
        const Float8 old = get(point.bounce_impulse);
        Float8 impulse = select(struck, max(old + get(point.mass) * (target - speed), Float8(0)), Float8(0));
        if (batch.capped) impulse = min(impulse, old + room_under_cap(batch));
        put(point.bounce_impulse, impulse);
        velocity.spin(point.row, impulse - old);
        velocity.push(batch, normal * (impulse - old));
    }
    store_velocities(batch, context.motions, velocity);
}

inline void store(ContactBatch& batch) {
    float spare[in_floats(sizeof(Patch))];
    float* patches[kLanes];
    for (int lane = 0; lane < kLanes; ++lane) {
        patches[lane] = batch.patches[lane] != nullptr ? reinterpret_cast<float*>(batch.patches[lane]) : spare;
    }
    const Vec3x8 first = get(batch.tangents[0]);
    const Vec3x8 second = get(batch.tangents[1]);
    const Vec3x8 last = first * get(batch.slides[0].impulse) + second * get(batch.slides[1].impulse);
    const Vec3x8 total = first * get(batch.slides[0].total_impulse) + second * get(batch.slides[1].total_impulse);
    scatter(patches, in_floats(offsetof(Patch, friction_impulse)), last.x, last.y, last.z, get(batch.twist_impulse));
    scatter(patches, in_floats(offsetof(Patch, total_friction_impulse)), total.x, total.y, total.z, load_of(batch));
    for (int index = 0; index < batch.point_count; ++index) {
        const PointRow& point = batch.points[index];
        scatter(patches, point_offset(index, offsetof(PatchPoint, separation)), get(point.separation),
                get(point.row.impulse), get(point.row.total_impulse) + get(point.bounce_impulse),
                get(point.approach_speed));
    }
}

inline void run_pass(Pass pass, ContactBatch* begin, ContactBatch* end, const ContactContext& context) {
    for (ContactBatch* batch = begin; batch != end; ++batch) {
        switch (pass) {
            case Pass::kPrepare:
                prepare(*batch, context);
                break;
            case Pass::kWarmStart:
                warm_start(*batch, context);
                break;
            case Pass::kSolve:
                batch->capped ? solve<true>(*batch, context) : solve<false>(*batch, context);
                break;
            case Pass::kRelax:
                batch->capped ? relax<true>(*batch, context) : relax<false>(*batch, context);
                break;
            case Pass::kBounce:
                bounce(*batch, context);
                break;
            case Pass::kStore:
                store(*batch);
                break;
        }
    }
}
