#pragma once

#include "formats/cooked/asset.h"
#include "formats/report/report.h"

namespace pipelines {

/// What the report says of a body's mass.
[[nodiscard]] inline std::vector<formats::Metric> mass_metrics(const formats::CookedMass& body) {
    return {{"volume_m3", body.volume},
            {"mass_kg", body.mass},
            {"center_of_mass_m", body.center},
            {"inertia_kg_m2", body.inertia},
            {"principal_moments_kg_m2", body.principal_moments},
            {"principal_axes", to_matrix(body.principal_axes)}};
}

}  // namespace pipelines
