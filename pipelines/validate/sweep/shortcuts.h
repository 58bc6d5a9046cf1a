#pragma once

#include "pipelines/validate/sweep/reach.h"

namespace pipelines::sweep {

/// A walk that a slightly abler character can make, and that gains it something.
struct Shortcut {
    /// The spot is `kNone` when it starts beyond another shortcut.
    Departure from;
    CharacterState start;

    /// Points of the ground to walk through.
    std::vector<DVec3> path;

    /// Where it ends, when the real character gets there some other way; else the spot is `kNone`.
    Departure to;

    /// Of what it opens up, when the real character does not. Square metres.
    double area = 0;
};

/// A smaller area is not worth a finding. Square metres.
[[nodiscard]] inline double least_cut_off(const Gauge& gauge) { return 1.25 * gauge.height * gauge.height; }

/// A way round is long when it adds this much. Metres.
[[nodiscard]] inline double long_detour(const Gauge& gauge) { return 12 * gauge.height; }

/// Lets the abler character go on wherever the real one was blocked. The atlas is left as it was.
[[nodiscard]] std::vector<Shortcut> find_shortcuts(Atlas& atlas, Routes& walking, const ExplorerDef& abler,
                                                   std::span<const Way> blocked);

}  // namespace pipelines::sweep
