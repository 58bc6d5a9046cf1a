#include "pipelines/kinds/prop/list_openings.h"

#include "pipelines/core/cook/cook_collision.h"

#include <algorithm>

namespace pipelines::prop {

physcore::Result<> list_openings(CookContext& work) {
    const Solid& solid = *work.solid;
    const GameFitDef def = game_fit_def(work);
    // Collision within its tolerance must never block a probe.
    OpeningsDef fine = def.walker;
    fine.clearance = 1.75 * std::max(work.tolerance(), 0.015 * solid.bounds.diagonal());
    for (const Opening& opening :
         has_game_detail(work.settings) ? openings_for_game(solid, def) : find_openings(solid, fine))
        work.openings.push_back({opening, work.art.surfaces[opening.tag].node_name});
    return {};
}

}  // namespace pipelines::prop
