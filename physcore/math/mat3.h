#pragma once

#include "physcore/math/quat.h"
#include "physcore/math/vec3.h"

namespace physcore {

/// A 3 x 3 matrix, stored as its columns. The default is all zero.
template <class T>
struct Matrix3 {
    Vector3<T> x;
    Vector3<T> y;
    Vector3<T> z;

    static constexpr Matrix3 diagonal(Vector3<T> d) { return {{d.x, 0, 0}, {0, d.y, 0}, {0, 0, d.z}}; }
    static constexpr Matrix3 identity() { return diagonal({1, 1, 1}); }

    constexpr const Vector3<T>& operator[](int column) const { return column == 0 ? x : column == 1 ? y : z; }
    constexpr Vector3<T>& operator[](int column) { return column == 0 ? x : column == 1 ? y : z; }

    friend constexpr bool operator==(const Matrix3&, const Matrix3&) = default;
    friend constexpr Vector3<T> operator*(const Matrix3& m, Vector3<T> v) { return m.x * v.x + m.y * v.y + m.z * v.z; }
    friend constexpr Matrix3 operator*(const Matrix3& a, const Matrix3& b) { return {a * b.x, a * b.y, a * b.z}; }
    friend constexpr Matrix3 operator*(const Matrix3& m, T s) { return {m.x * s, m.y * s, m.z * s}; }
    friend constexpr Matrix3 operator+(const Matrix3& a, const Matrix3& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
    friend constexpr Matrix3 operator-(const Matrix3& a, const Matrix3& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
};

using Mat3 = Matrix3<float>;
using DMat3 = Matrix3<double>;

constexpr DMat3 to_double(const Mat3& m) { return {to_double(m.x), to_double(m.y), to_double(m.z)}; }
constexpr Mat3 to_float(const DMat3& m) { return {to_float(m.x), to_float(m.y), to_float(m.z)}; }

template <class T>
constexpr Matrix3<T> transpose(const Matrix3<T>& m) {
    return {{m.x.x, m.y.x, m.z.x}, {m.x.y, m.y.y, m.z.y}, {m.x.z, m.y.z, m.z.z}};
}

/// `transpose(m) * v`.
template <class T>
constexpr Vector3<T> transpose_times(const Matrix3<T>& m, Vector3<T> v) {
    return {dot(m.x, v), dot(m.y, v), dot(m.z, v)};
}

template <class T>
constexpr T determinant(const Matrix3<T>& m) {
    return dot(m.x, cross(m.y, m.z));
}

/// All zero when `m` is singular.
template <class T>
constexpr Matrix3<T> inverse(const Matrix3<T>& m) {
    const T det = determinant(m);
    if (det == 0) return {};
    return transpose(Matrix3<T>{cross(m.y, m.z) / det, cross(m.z, m.x) / det, cross(m.x, m.y) / det});
}

/// `a b^T`.
template <class T>
constexpr Matrix3<T> outer(Vector3<T> a, Vector3<T> b) {
    return {a * b.x, a * b.y, a * b.z};
}

template <class T>
bool is_finite(const Matrix3<T>& m) {
    return is_finite(m.x) && is_finite(m.y) && is_finite(m.z);
}

template <class T>
constexpr Matrix3<T> to_matrix(Quaternion<T> q) {
    const T xx = q.x * q.x, yy = q.y * q.y, zz = q.z * q.z;
    const T xy = q.x * q.y, xz = q.x * q.z, yz = q.y * q.z;
    const T wx = q.w * q.x, wy = q.w * q.y, wz = q.w * q.z;
    return {{1 - 2 * (yy + zz), 2 * (xy + wz), 2 * (xz - wy)},
            {2 * (xy - wz), 1 - 2 * (xx + zz), 2 * (yz + wx)},
            {2 * (xz + wy), 2 * (yz - wx), 1 - 2 * (xx + yy)}};
}

/// `m` must be a rotation. Builds on the largest component, so that nothing cancels (Shepperd 1978).
template <class T>
Quaternion<T> to_quaternion(const Matrix3<T>& m) {
    using Q = Quaternion<T>;
    const T trace = m.x.x + m.y.y + m.z.z;
    if (trace > 0) return normalize(Q{m.y.z - m.z.y, m.z.x - m.x.z, m.x.y - m.y.x, 1 + trace});
    if (m.x.x >= m.y.y && m.x.x >= m.z.z) {
        return normalize(Q{1 + 2 * m.x.x - trace, m.x.y + m.y.x, m.z.x + m.x.z, m.y.z - m.z.y});
    }
    if (m.y.y >= m.z.z) return normalize(Q{m.x.y + m.y.x, 1 + 2 * m.y.y - trace, m.y.z + m.z.y, m.z.x - m.x.z});
    return normalize(Q{m.z.x + m.x.z, m.y.z + m.z.y, 1 + 2 * m.z.z - trace, m.x.y - m.y.x});
}

}  // namespace physcore
