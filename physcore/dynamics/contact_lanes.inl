// Moves bodies and patches in and out of lanes. Part of the kernel in contact_solver.inl.

PHYSCORE_INLINE Float8 get(const Lanes& lanes) { return Float8::load(lanes.values); }
PHYSCORE_INLINE Vec3x8 get(const Lanes3& lanes) { return {get(lanes.x), get(lanes.y), get(lanes.z)}; }
PHYSCORE_INLINE void put(Lanes& lanes, Float8 value) { value.store(lanes.values); }
PHYSCORE_INLINE void put(Lanes3& lanes, const Vec3x8& value) {
    put(lanes.x, value.x);
    put(lanes.y, value.y);
    put(lanes.z, value.z);
}

PHYSCORE_INLINE Vec3x8 multiply(const Vec3x8& a, const Vec3x8& b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }

/// 0 where `value` is not positive.
PHYSCORE_INLINE Float8 reciprocal(Float8 value) { return select(value > Float8(0), Float8(1) / value, Float8(0)); }

/// Where each lane's struct of floats starts.
struct Sources {
    const float* rows[kLanes];

    PHYSCORE_INLINE Vec3x8 vector(int offset, Float8& fourth) const {
        Vec3x8 result;
        gather(rows, offset, result.x, result.y, result.z, fourth);
        return result;
    }
    PHYSCORE_INLINE Vec3x8 vector(int offset) const {
        Float8 fourth;
        return vector(offset, fourth);
    }
};

template <class Body>
PHYSCORE_INLINE Sources body_sources(const Body* bodies, const std::uint32_t* rows) {
    Sources sources;
#pragma GCC unroll 8
    for (int lane = 0; lane < kLanes; ++lane) sources.rows[lane] = reinterpret_cast<const float*>(bodies + rows[lane]);
    return sources;
}

PHYSCORE_INLINE Sources patch_sources(const ContactBatch& batch) {
    Sources sources;
    for (int lane = 0; lane < kLanes; ++lane) {
        const Patch* patch = batch.patches[lane];
        sources.rows[lane] = reinterpret_cast<const float*>(patch != nullptr ? patch : &kSparePatch);
    }
    return sources;
}

/// A linear and an angular part for each of the two bodies: velocities, or how far they have moved.
struct PairMotion {
    Vec3x8 linear_a;
    Vec3x8 angular_a;
    Vec3x8 linear_b;
    Vec3x8 angular_b;

    /// What turning adds to B's motion against A along a row.
    PHYSCORE_INLINE Float8 turning(const ContactRow& row) const {
        return dot(get(row.arm_b), angular_b) - dot(get(row.arm_a), angular_a);
    }
    PHYSCORE_INLINE Float8 along(const Vec3x8& direction) const { return dot(direction, linear_b - linear_a); }

    PHYSCORE_INLINE void spin(const Lanes3& spin_a, const Lanes3& spin_b, Float8 impulse) {
        angular_a = angular_a - get(spin_a) * impulse;
        angular_b = angular_b + get(spin_b) * impulse;
    }
    PHYSCORE_INLINE void spin(const ContactRow& row, Float8 impulse) { spin(row.spin_a, row.spin_b, impulse); }
    PHYSCORE_INLINE void push(const ContactBatch& batch, const Vec3x8& impulse) {
        linear_a = linear_a - multiply(get(batch.inverse_mass_a), impulse);
        linear_b = linear_b + multiply(get(batch.inverse_mass_b), impulse);
    }
};

inline constexpr int kVelocities = in_floats(offsetof(BodyMotion, linear));
inline constexpr int kMovements = in_floats(offsetof(BodyMotion, shift));

PHYSCORE_INLINE PairMotion load_motion(const ContactBatch& batch, const BodyMotion* motions, int offset) {
    const Sources a = body_sources(motions, batch.body_a.data());
    const Sources b = body_sources(motions, batch.body_b.data());
    return {a.vector(offset), a.vector(offset + 4), b.vector(offset), b.vector(offset + 4)};
}

/// Bodies that cannot be pushed are shared between threads, so their lanes are written to a spare one.
PHYSCORE_INLINE void store_velocity(BodyMotion* motions, const std::uint32_t* rows, unsigned dynamic,
                                    const Vec3x8& linear, const Vec3x8& angular) {
    float spare[8];
    float* targets[kLanes];
#pragma GCC unroll 8
    for (int lane = 0; lane < kLanes; ++lane) {
        targets[lane] = (dynamic >> lane & 1U) != 0 ? reinterpret_cast<float*>(motions + rows[lane]) : spare;
    }
    scatter(targets, kVelocities, linear.x, linear.y, linear.z, Float8(0));
    scatter(targets, kVelocities + 4, angular.x, angular.y, angular.z, Float8(0));
}

PHYSCORE_INLINE void store_velocities(const ContactBatch& batch, BodyMotion* motions, const PairMotion& pair) {
    store_velocity(motions, batch.body_a.data(), batch.dynamic_a, pair.linear_a, pair.angular_a);
    if (batch.dynamic_b != 0)
        store_velocity(motions, batch.body_b.data(), batch.dynamic_b, pair.linear_b, pair.angular_b);
}

struct InverseMass {
    Vec3x8 linear;
    Vec3x8 x;
    Vec3x8 y;
    Vec3x8 z;

    PHYSCORE_INLINE Vec3x8 spin(const Vec3x8& arm) const { return x * arm.x + y * arm.y + z * arm.z; }
};

PHYSCORE_INLINE InverseMass load_inverse_mass(const BodyInertia* inertias, const std::uint32_t* rows) {
    const Sources sources = body_sources(inertias, rows);
    InverseMass mass;
    gather(sources.rows, 0, mass.linear.x, mass.linear.y, mass.linear.z, mass.x.x);
    gather(sources.rows, 4, mass.x.y, mass.x.z, mass.y.x, mass.y.y);
    gather(sources.rows, 8, mass.y.z, mass.z.x, mass.z.y, mass.z.z);
    return mass;
}
