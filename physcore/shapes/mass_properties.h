#pragma once

#include "physcore/math/mat3.h"
#include "physcore/result.h"
#include "physcore/shapes/shape.h"

namespace physcore {

struct MassProperties {
    /// Kilograms.
    float mass = 0;

    /// The centre of mass, in the shape's frame.
    Vec3 center;

    /// About the centre of mass, along the shape's axes. kg m^2.
    Mat3 inertia;
};

/// For a solid of even `density`, in kg/m^3. Where a compound's children overlap, each counts in full.
/// Fails when the density is not positive and finite, or the shape has a mesh, which encloses no known volume.
[[nodiscard]] Result<MassProperties> compute_mass_properties(const Shape& shape, float density);

}  // namespace physcore
