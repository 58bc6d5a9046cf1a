#include "pipelines/geometry/openings/openings.h"

#include "pipelines/geometry/openings/containers.h"
#include "pipelines/geometry/openings/passages.h"

namespace pipelines {
namespace {

constexpr double kClearanceShare = 0.026;

}  // namespace

std::vector<Opening> find_openings(const Solid& solid, const OpeningsDef& def) {
    OpeningsDef sized = def;
    if (!(def.clearance > 0)) sized.clearance = kClearanceShare * solid.bounds.diagonal();

    std::vector<Opening> openings = find_containers(solid, sized.clearance);
    const std::vector<Opening> passages = find_passages(solid, sized);
    openings.insert(openings.end(), passages.begin(), passages.end());
    for (Opening& opening : openings) {
        opening.tag = solid.surface.tags[solid.tree.closest_point(opening.position)->triangle];
    }
    return openings;
}

}  // namespace pipelines
