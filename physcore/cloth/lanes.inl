// What the cloth solver's passes share: particles and vectors, eight at a time.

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
