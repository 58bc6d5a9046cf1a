#pragma once

#include "testdata/models/model.h"

#include <cstdint>
#include <string>
#include <string_view>

namespace testdata {

/// What can be planted: the rules `level.`, without that prefix.
inline constexpr std::string_view kLevelDefects[] = {"hole",        "crack",     "invisible-wall", "snag",
                                                     "trap",        "leak",      "step-too-high",  "too-narrow",
                                                     "low-ceiling", "too-steep", "unreachable",    "bad-spawn"};

struct PlantingDef {
    /// One of `kLevelDefects`.
    std::string_view defect;

    /// False gives the clean twin: the same level, with that one thing right.
    bool planted = true;

    /// Chooses the level's sizes, furnishing and dirt, the defect's form and measure, and where the whole is put.
    std::uint64_t seed = 0;
};

struct Planting {
    Model model;

    /// A JSON object for the model's sidecar: the spawn, the goals and the controller's jump.
    std::string settings;

    /// The defect lies within `reach` of `place`.
    DVec3 place;
    double reach = 0;

    /// The start of the name of the node at fault; empty when several share the blame.
    std::string node;

    /// What was planted, in the finding's unit; 0 when it has no one measure.
    double measure = 0;
};

/// Two walled rooms built from a kit, for the default controller, turned about Y and moved by up to 20 km.
[[nodiscard]] Planting plant_level(const PlantingDef& def);

/// A courtyard with a gallery, a spiral stair and a storeroom. A narrow door, a stray proxy and a lip in the paving
/// earn warnings. It needs no settings.
[[nodiscard]] Model keep();

// Parts to build levels from.

/// The box between two corners.
[[nodiscard]] Mesh slab(DVec3 low, DVec3 high);

/// Rises along +X from `low` to `high`: in `count` solid steps, or as a wedge.
[[nodiscard]] Mesh stairs(DVec3 low, DVec3 high, int count);
[[nodiscard]] Mesh ramp(DVec3 low, DVec3 high);

/// Treads round a newel that stands on the origin. They climb from +X toward -Z, `degrees` in all.
[[nodiscard]] Mesh spiral_stairs(double radius, double height, double degrees, int count);

/// Rolling ground of `cells` by `cells` squares about the origin: one sheet, with an open rim.
[[nodiscard]] Mesh terrain(double size, int cells, double hill_height);

}  // namespace testdata
