#pragma once

#include "formats/cooked/vehicle.h"

#include <string>

namespace pipelines::vehicle {

/// The replay's track for the art that steers and rises with a wheel, but does not spin.
[[nodiscard]] inline std::string carried_track(const formats::CookedWheel& wheel) { return wheel.name + " (no spin)"; }

/// A wheel that shares its mesh may share it with its caliper too.
[[nodiscard]] inline bool has_carried_track(const formats::CookedWheel& wheel) {
    return !wheel.carried_nodes.empty() || wheel.nodes.empty();
}

}  // namespace pipelines::vehicle
