#pragma once

#include "physcore/math/mat3.h"

namespace formats {

using physcore::DMat3;
using physcore::DQuat;
using physcore::DVec3;

/// Places a frame in its parent. It may scale, shear and mirror. The default changes nothing.
struct Affine {
    DMat3 linear = DMat3::identity();
    DVec3 translation;

    friend constexpr bool operator==(const Affine&, const Affine&) = default;
    friend constexpr DVec3 operator*(const Affine& a, DVec3 point) { return a.linear * point + a.translation; }
    friend constexpr Affine operator*(const Affine& parent, const Affine& child) {
        return {parent.linear * child.linear, parent * child.translation};
    }
};

/// Scales, then turns, then moves.
constexpr Affine make_affine(DVec3 translation, DQuat rotation, DVec3 scale) {
    return {to_matrix(rotation) * DMat3::diagonal(scale), translation};
}

/// All zero when `a` is singular.
constexpr Affine inverse(const Affine& a) {
    const DMat3 linear = inverse(a.linear);
    return {linear, -(linear * a.translation)};
}

inline bool is_finite(const Affine& a) { return is_finite(a.linear) && is_finite(a.translation); }

}  // namespace formats
