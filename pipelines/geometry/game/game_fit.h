#pragma once

#include "pipelines/geometry/decomposition/decompose.h"
#include "pipelines/geometry/openings/openings.h"

#include <cstdint>
#include <vector>

namespace pipelines {

/// What an asset is known or thought to be. It settles doubtful cases; clear art overrules all but `kVehicleBody`.
enum class GameHint : std::uint8_t {
    kNone,
    kBlock,
    kLump,
    kContainer,
    kFurniture,
    kHandheld,
    kVehicleBody,  ///< At most three shapes, and nothing is kept open.
};

struct GameFitDef {
    /// Any but `kHull`.
    DecomposeMode mode = DecomposeMode::kAuto;
    GameHint hint = GameHint::kNone;

    /// As in `DecomposeDef`.
    int max_hulls = 64;
    int max_vertices = 32;

    /// Who must get through a passage. Its other fields are not used.
    OpeningsDef walker;

    /// A level unit vector, or zero. If it is given, every shape reaches right across the art that way, so that a
    /// vehicle's left and right sides collide alike.
    DVec3 across;
};

/// Fits the few shapes that a game would ship: it keeps what a player can touch or use, and fills the rest. The solid
/// lies near the origin, with +Y up. Fails only when `def` is out of range. Unless it is null, `openings` gets
/// those that are kept.
[[nodiscard]] physcore::Result<Decomposition> fit_for_game(const Solid& solid, const GameFitDef& def = {},
                                                           std::vector<Opening>* openings = nullptr);

/// The openings that `fit_for_game` would keep, for collision that is made in another way.
[[nodiscard]] std::vector<Opening> openings_for_game(const Solid& solid, const GameFitDef& def = {});

}  // namespace pipelines
