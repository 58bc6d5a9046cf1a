#include "pipelines/kinds/prop/collision.h"

#include "pipelines/core/cook/cook_collision.h"

#include <algorithm>

namespace pipelines::prop {
namespace {

std::vector<Opening> search_openings(const CookContext& work) {
    const Solid& solid = *work.solid;
    const GameFitDef def = game_fit_def(work);
    if (has_game_detail(work.settings)) return openings_for_game(solid, def);
    // Collision within its tolerance must never block a probe.
    OpeningsDef fine = def.walker;
    fine.clearance = 1.75 * std::max(work.tolerance(), 0.015 * solid.bounds.diagonal());
    return find_openings(solid, fine);
}

}  // namespace

physcore::Result<> cook_collision_and_openings(CookContext& work) {
    std::optional<std::vector<Opening>> openings;
    if (physcore::Result<> done = cook_collision_with(work, openings); !done || work.refused) return done;
    if (!openings) openings = search_openings(work);
    for (const Opening& opening : *openings)
        work.openings.push_back({opening, work.art.surfaces[opening.tag].node_name});
    return {};
}

}  // namespace pipelines::prop
