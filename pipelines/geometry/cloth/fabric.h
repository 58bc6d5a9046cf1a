#pragma once

#include <string_view>

namespace pipelines {

/// A material for cloth, in terms that do not depend on the mesh.
struct Fabric {
    std::string_view name;

    /// kg/m2.
    double density = 0;

    /// Tension per unit of strain, and shear force per radian. N/m.
    double stretch = 0;
    double shear = 0;

    /// Flexural rigidity. N m.
    double bend = 0;
};

inline constexpr Fabric kFabrics[] = {
    {"silk", 0.06, 800, 15, 2e-6},
    {"cotton", 0.2, 2000, 60, 1e-5},
    {"denim", 0.45, 8000, 400, 3e-4},
    {"leather", 0.9, 20'000, 5000, 3e-3},
};

/// Cotton for a name that is not known.
constexpr Fabric find_fabric(std::string_view name) {
    for (const Fabric& fabric : kFabrics) {
        if (fabric.name == name) return fabric;
    }
    return kFabrics[1];
}

}  // namespace pipelines
