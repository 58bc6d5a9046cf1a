#pragma once

#include "physcore/math/mat3.h"
#include "physcore/math/transform.h"
#include "physcore/simd/target.h"

namespace physcore::collision {

/// A rigid transform in the form that is quickest to apply.
template <class T>
struct BasicFrame {
    Matrix3<T> rotation = Matrix3<T>::identity();
    Vector3<T> position;

    PHYSCORE_INLINE Vector3<T> operator*(Vector3<T> point) const { return rotation * point + position; }

    [[nodiscard]] PHYSCORE_INLINE Vector3<T> unturn(Vector3<T> direction) const {
        return transpose_times(rotation, direction);
    }
    [[nodiscard]] PHYSCORE_INLINE Vector3<T> unplace(Vector3<T> point) const { return unturn(point - position); }
    [[nodiscard]] PHYSCORE_INLINE BasicFrame inverse() const { return {transpose(rotation), -unturn(position)}; }
};

using Frame = BasicFrame<float>;
using DFrame = BasicFrame<double>;

/// Takes `child`'s coordinates to `parent`'s. In double, so that only their distance apart limits the precision.
PHYSCORE_INLINE DFrame relative_frame(const DTransform& parent, const DTransform& child) {
    return {to_matrix(conjugate(parent.rotation) * child.rotation),
            unrotate(parent.rotation, child.position - parent.position)};
}

PHYSCORE_INLINE Frame narrow(const DFrame& frame) { return {to_float(frame.rotation), to_float(frame.position)}; }

}  // namespace physcore::collision
