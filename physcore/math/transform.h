#pragma once

#include "physcore/math/quat.h"
#include "physcore/math/vec3.h"

namespace physcore {

/// Places a frame in its parent: turn, then move. There is no scale.
template <class T>
struct RigidTransform {
    Vector3<T> position;
    Quaternion<T> rotation;

    friend constexpr bool operator==(const RigidTransform&, const RigidTransform&) = default;

    friend constexpr Vector3<T> operator*(const RigidTransform& t, Vector3<T> point) {
        return rotate(t.rotation, point) + t.position;
    }
    friend constexpr RigidTransform operator*(const RigidTransform& parent, const RigidTransform& child) {
        return {parent * child.position, parent.rotation * child.rotation};
    }
};

using Transform = RigidTransform<float>;
using DTransform = RigidTransform<double>;

constexpr DTransform to_double(const Transform& t) { return {to_double(t.position), to_double(t.rotation)}; }
constexpr Transform to_float(const DTransform& t) { return {to_float(t.position), to_float(t.rotation)}; }

template <class T>
constexpr RigidTransform<T> inverse(const RigidTransform<T>& t) {
    return {-unrotate(t.rotation, t.position), conjugate(t.rotation)};
}

}  // namespace physcore
