// What is built on Float8 alike for every instruction set. Included inside each one's namespace.

PHYSCORE_INLINE Float8& operator+=(Float8& a, Float8 b) { return a = a + b; }
PHYSCORE_INLINE Float8& operator-=(Float8& a, Float8 b) { return a = a - b; }
PHYSCORE_INLINE Float8& operator*=(Float8& a, Float8 b) { return a = a * b; }

/// Reads four floats at each of eight addresses, so that lane `i` of `a` to `d` comes from `rows[i] + offset`.
PHYSCORE_INLINE void gather(const float* const* rows, int offset, Float8& a, Float8& b, Float8& c, Float8& d) {
    a = Float8(Float4::load(rows[0] + offset), Float4::load(rows[4] + offset));
    b = Float8(Float4::load(rows[1] + offset), Float4::load(rows[5] + offset));
    c = Float8(Float4::load(rows[2] + offset), Float4::load(rows[6] + offset));
    d = Float8(Float4::load(rows[3] + offset), Float4::load(rows[7] + offset));
    transpose_halves(a, b, c, d);
}

/// The reverse of `gather`. Of lanes with the same address, the highest wins.
PHYSCORE_INLINE void scatter(float* const* rows, int offset, Float8 a, Float8 b, Float8 c, Float8 d) {
    transpose_halves(a, b, c, d);
    low_half(a).store(rows[0] + offset);
    low_half(b).store(rows[1] + offset);
    low_half(c).store(rows[2] + offset);
    low_half(d).store(rows[3] + offset);
    high_half(a).store(rows[4] + offset);
    high_half(b).store(rows[5] + offset);
    high_half(c).store(rows[6] + offset);
    high_half(d).store(rows[7] + offset);
}

/// Eight vectors.
struct Vec3x8 {
    Float8 x;
    Float8 y;
    Float8 z;
};

PHYSCORE_INLINE Vec3x8 operator-(const Vec3x8& a) { return {-a.x, -a.y, -a.z}; }
PHYSCORE_INLINE Vec3x8 operator+(const Vec3x8& a, const Vec3x8& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
PHYSCORE_INLINE Vec3x8 operator-(const Vec3x8& a, const Vec3x8& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
PHYSCORE_INLINE Vec3x8 operator*(const Vec3x8& a, Float8 s) { return {a.x * s, a.y * s, a.z * s}; }
PHYSCORE_INLINE Float8 dot(const Vec3x8& a, const Vec3x8& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
PHYSCORE_INLINE Vec3x8 cross(const Vec3x8& a, const Vec3x8& b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
PHYSCORE_INLINE Vec3x8 abs(const Vec3x8& a) { return {abs(a.x), abs(a.y), abs(a.z)}; }
PHYSCORE_INLINE Vec3x8 min(const Vec3x8& a, const Vec3x8& b) { return {min(a.x, b.x), min(a.y, b.y), min(a.z, b.z)}; }
PHYSCORE_INLINE Vec3x8 max(const Vec3x8& a, const Vec3x8& b) { return {max(a.x, b.x), max(a.y, b.y), max(a.z, b.z)}; }
