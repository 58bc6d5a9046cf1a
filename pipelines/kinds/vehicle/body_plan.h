#pragma once

#include "pipelines/kinds/vehicle/wheels/wheels.h"

#include <array>
#include <optional>
#include <string>
#include <vector>

namespace pipelines::vehicle {

enum class Purpose : std::uint8_t { kRoad, kTrailer, kForklift };

/// What is known beside the shape. Places are in the mesh's frame.
struct PlanHints {
    /// Of its name, in lower case.
    std::vector<std::string> words;

    /// `vehicle.hitch`, which makes it a trailer.
    std::optional<DVec3> stated_hitch;

    /// Where nodes of those names are.
    std::optional<DVec3> named_hitch;
    std::optional<DVec3> named_forks;
};

/// What the outline of the body says about a vehicle. "Along" is `cross(across, +Y)`.
struct BodyPlan {
    Purpose purpose = Purpose::kRoad;

    /// Whether its shape alone shows that purpose.
    bool is_evident = false;

    /// False when its axles are all together, so that a hitch must bear one end.
    bool stands_alone = true;

    /// Positive when it faces along, negative when it faces back, and 0 when this does not tell.
    double front = 0;
    const char* front_reason = "";

    /// Where a trailer is towed from if it faces back, and if it faces along.
    std::array<DVec3, 2> hitches;
};

/// `set` must have wheels. A trailer's jockey wheel, and those on its legs, are taken out of it.
[[nodiscard]] BodyPlan read_body_plan(const Mesh& mesh, WheelSet& set, const PlanHints& hints);

}  // namespace pipelines::vehicle
