#pragma once

#include "physcore/math/trig.h"
#include "physcore/math/vec3.h"

namespace physcore {

/// A rotation. The default turns nothing.
template <class T>
struct Quaternion {
    T x = 0;
    T y = 0;
    T z = 0;
    T w = 1;

    [[nodiscard]] constexpr Vector3<T> xyz() const { return {x, y, z}; }

    friend constexpr bool operator==(const Quaternion&, const Quaternion&) = default;

    /// Turns by `b`, then by `a`.
    friend constexpr Quaternion operator*(Quaternion a, Quaternion b) {
        return {a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y, a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
                a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w, a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
    }
};

using Quat = Quaternion<float>;
using DQuat = Quaternion<double>;

constexpr DQuat to_double(Quat q) { return {q.x, q.y, q.z, q.w}; }
constexpr Quat to_float(DQuat q) {
    return {static_cast<float>(q.x), static_cast<float>(q.y), static_cast<float>(q.z), static_cast<float>(q.w)};
}

template <class T>
constexpr T dot(Quaternion<T> a, Quaternion<T> b) {
    return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
}

/// The opposite of a unit quaternion's rotation.
template <class T>
constexpr Quaternion<T> conjugate(Quaternion<T> q) {
    return {-q.x, -q.y, -q.z, q.w};
}

template <class T>
Quaternion<T> normalize(Quaternion<T> q) {
    const T size = std::sqrt(dot(q, q));
    return size > 0 ? Quaternion<T>{q.x / size, q.y / size, q.z / size, q.w / size} : Quaternion<T>{};
}

template <class T>
bool is_finite(Quaternion<T> q) {
    return is_finite(q.xyz()) && std::isfinite(q.w);
}

template <class T>
constexpr Vector3<T> rotate(Quaternion<T> q, Vector3<T> v) {
    const Vector3<T> t = cross(q.xyz(), v) * T(2);
    return v + t * q.w + cross(q.xyz(), t);
}

template <class T>
constexpr Vector3<T> unrotate(Quaternion<T> q, Vector3<T> v) {
    return rotate(conjugate(q), v);
}

/// A right-handed turn by `angle` radians about the unit vector `axis`.
template <class T>
Quaternion<T> axis_angle(Vector3<T> axis, double angle) {
    const Vector3<T> v = axis * static_cast<T>(trig::sin(angle / 2));
    return {v.x, v.y, v.z, static_cast<T>(trig::cos(angle / 2))};
}

/// The shortest turn from one unit vector to another.
template <class T>
Quaternion<T> rotation_between(Vector3<T> from, Vector3<T> to) {
    const T w = 1 + dot(from, to);
    const Vector3<T> v = w > T(1e-6) ? cross(from, to) : perpendicular(from);
    return normalize(Quaternion<T>{v.x, v.y, v.z, w > T(1e-6) ? w : 0});
}

/// Blends along the shorter way round.
template <class T>
Quaternion<T> nlerp(Quaternion<T> a, Quaternion<T> b, std::type_identity_t<T> t) {
    const T s = 1 - t;
    const T u = dot(a, b) < 0 ? -t : t;
    return normalize(Quaternion<T>{a.x * s + b.x * u, a.y * s + b.y * u, a.z * s + b.z * u, a.w * s + b.w * u});
}

}  // namespace physcore
