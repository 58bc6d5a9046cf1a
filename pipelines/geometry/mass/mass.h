#pragma once

#include "physcore/math/mat3.h"
#include "physcore/math/quat.h"
#include "physcore/result.h"
#include "pipelines/geometry/solid/solid.h"

#include <cstdint>
#include <vector>

namespace pipelines {

enum class MassModel : std::uint8_t {
    kSolid,  ///< Filled throughout.
    kShell,  ///< Hollow: only the outer skin weighs, as with an oil drum.
};

struct MassDef {
    /// Kilograms per cubic metre, for tags beyond the end of `tag_densities`.
    double density = 500;

    /// Indexed by tag. A filled part with several tags takes their mean, weighted by the area that each covers.
    std::vector<double> tag_densities;

    MassModel model = MassModel::kSolid;

    /// Of the skin, for `kShell`. Metres; 0 takes 1% of the diagonal. A shell never outweighs the filled solid.
    double shell_thickness = 0;
};

struct MassProperties {
    /// Of the matter, so only of the skin for a shell. Cubic metres.
    double volume = 0;

    /// Kilograms.
    double mass = 0;

    DVec3 center;

    /// About `center`, along the mesh's axes. kg m^2.
    DMat3 inertia;

    /// `inertia = R diagonal(principal_moments) R^T`, with `R` the matrix of `principal_axes`. Of all such rotations
    /// it is the one nearest to none, so the moments are not sorted, and an upright box keeps its own axes.
    DVec3 principal_moments;
    physcore::DQuat principal_axes;
};

/// Of a triangle of the solid's surface, and of a filled part. kg/m3.
[[nodiscard]] double density_of(const Solid& solid, std::uint32_t triangle, const MassDef& def);
[[nodiscard]] double mean_density(const Solid& solid, const SolidPart& part, const MassDef& def);

/// Fails when a density or the thickness is not a positive number.
[[nodiscard]] physcore::Result<MassProperties> compute_mass_properties(const Solid& solid, const MassDef& def = {});

/// The same body at another density. `mass` must be positive.
[[nodiscard]] MassProperties with_mass(MassProperties body, double mass);

/// Moves the centre of mass and keeps the inertia about it, as engines do.
[[nodiscard]] MassProperties with_center(MassProperties body, DVec3 center);

/// Replaces the inertia by a symmetric tensor, and finds its principal moments and axes.
[[nodiscard]] MassProperties with_inertia(MassProperties body, const DMat3& inertia);

}  // namespace pipelines
