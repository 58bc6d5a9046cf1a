// Tumbles eight bodies at a time. A kernel: see simd/float8.h.

struct Tensor {
    Vec3x8 x;
    Vec3x8 y;
    Vec3x8 z;

    PHYSCORE_INLINE Vec3x8 times(const Vec3x8& v) const { return x * v.x + y * v.y + z * v.z; }
};

PHYSCORE_INLINE Tensor load_tensor(const float* const* rows, int offset) {
    Tensor tensor;
    gather(rows, offset, tensor.x.x, tensor.x.y, tensor.x.z, tensor.y.x);
    gather(rows, offset + 4, tensor.y.y, tensor.y.z, tensor.z.x, tensor.z.y);
    gather(rows, offset + 5, tensor.y.z, tensor.z.x, tensor.z.y, tensor.z.z);
    return tensor;
}

/// By the quaternion whose parts are `axis` and `w`.
PHYSCORE_INLINE Vec3x8 turned(const Vec3x8& axis, Float8 w, const Vec3x8& v) {
    const Vec3x8 t = cross(axis, v) * Float8(2);
    return v + t * w + cross(axis, t);
}

PHYSCORE_INLINE Vec3x8 either(Mask8 mask, const Vec3x8& a, const Vec3x8& b) {
    return {select(mask, a.x, b.x), select(mask, a.y, b.y), select(mask, a.z, b.z)};
}

/// The spin halfway through a substep, by the implicit midpoint rule. Each lane stops changing once it has settled.
PHYSCORE_INLINE Vec3x8 midpoint_spin(const Tensor& inertia, const Tensor& inverse, const Vec3x8& spin,
                                     Float8 half_step) {
    constexpr int kMaxIterations = 24;
    const Float8 square = dot(spin, spin);
    Vec3x8 middle = spin;
    Float8 change = square + Float8(1);
    for (int iteration = 0; iteration < kMaxIterations; ++iteration) {
        const Mask8 unsettled = change > Float8(2e-13f) * square;
        if (bits(unsettled) == 0) break;
        const Vec3x8 next = spin - inverse.times(cross(middle * half_step, inertia.times(middle)));
        change = select(unsettled, dot(next - middle, next - middle), change);
        middle = either(unsettled, next, middle);
    }
    // Only an inertia that no solid has, or rounding in a needle's, fails to settle. A constant spin keeps the energy.
    return either(change <= Float8(1e-9f) * square, middle, spin);
}

/// The midpoint rule keeps both the energy and the size of the angular momentum, and the Cayley rotation by the
/// same midpoint spin keeps its direction (Austin, Krishnaprasad and Wang 1993).
inline void tumble_lanes(float* const* motions, float* const* inertias, float substep, float* energy_offsets) {
    const Tensor inertia = load_tensor(inertias, kInertiaOffset);
    Vec3x8 axis;
    Float8 w;
    gather(inertias, kRotationOffset, axis.x, axis.y, axis.z, w);
    Vec3x8 angular;
    Float8 unused;
    gather(motions, kSpinOffset, angular.x, angular.y, angular.z, unused);

    const Float8 half_step(substep / 2);
    const Vec3x8 spin = turned(-axis, w, angular);
    const Vec3x8 middle = midpoint_spin(inertia, load_tensor(inertias, kInverseInertiaOffset), spin, half_step);
    const Vec3x8 next = middle + (middle - spin);
    const Vec3x8 half_turn = middle * half_step;
    const Float8 next_w = w - dot(axis, half_turn);
    axis = axis + half_turn * w + cross(axis, half_turn);
    const Float8 scale = Float8(1) / sqrt(dot(axis, axis) + next_w * next_w);
    axis = axis * scale;
    w = next_w * scale;
    angular = turned(axis, w, next);

    scatter(inertias, kRotationOffset, axis.x, axis.y, axis.z, w);
    scatter(motions, kSpinOffset, angular.x, angular.y, angular.z, unused);
    (dot(next, inertia.times(next)) - dot(angular, inertia.times(angular))).store(energy_offsets);
}
