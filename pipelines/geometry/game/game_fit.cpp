#include "pipelines/geometry/game/game_fit.h"

#include "pipelines/geometry/fit/finish_shapes.h"
#include "pipelines/geometry/game/partition.h"
#include "pipelines/geometry/game/shaping.h"

#include <algorithm>

namespace pipelines {
namespace {

/// One more shape must free this share of the hull of the whole. What is called one thing needs a far better reason.
constexpr double kShapePrice = 0.05;
constexpr double kVehicleShapePrice = 0.02;
constexpr double kOneThingPrice = 0.2;

/// What an artist would spend on a thing that is picked up or driven, on a table, and on a chair.
constexpr std::size_t kUsualForThing = 3;
constexpr std::size_t kUsualForTable = 5;
constexpr std::size_t kUsualForChair = 6;

/// Art that rises this share of the size over its highest top has a back.
constexpr double kLeastBack = 0.1;

/// How much dearer each further shape of a thing is: see `Prices::rise`.
constexpr double kThingPriceRise = 2;

/// Of the fit that is reported. A share of the diagonal.
constexpr double kGameFitPrecision = 0.004;

game::Prices prices_for(const game::Sketch& sketch, const game::PlaySpace& space, const GameFitDef& def) {
    using enum GameHint;
    const auto most = static_cast<std::size_t>(def.max_hulls);
    if (def.hint == kVehicleBody) return {kVehicleShapePrice, 1, kUsualForThing, std::min(most, kUsualForThing)};
    const double price = def.hint == kBlock || def.hint == kLump ? kOneThingPrice : kShapePrice;
    if (def.hint != kFurniture && !space.keeps_tops && space.openings.empty())
        return {price, kThingPriceRise, kUsualForThing, most};
    const bool has_back = std::ranges::all_of(space.tops, [&](const game::Top& top) {
        return top.height + kLeastBack * sketch.size < sketch.hull.bounds.high.y;
    });
    // Shelves also need two sides.
    return {price, 0, std::max(has_back ? kUsualForChair : kUsualForTable, space.tops.size() + 2), most};
}

/// And with their tags.
std::vector<Opening> in_frame_of_art(std::vector<Opening> openings, const game::Sketch& sketch, const Solid& solid) {
    for (Opening& opening : openings) {
        opening.start = sketch.turn * opening.start;
        opening.direction = sketch.turn * opening.direction;
        opening.position = sketch.turn * opening.position;
        opening.tag = solid.surface.tags[solid.tree.closest_point(opening.position)->triangle];
    }
    return openings;
}

}  // namespace

physcore::Result<Decomposition> fit_for_game(const Solid& solid, const GameFitDef& def,
                                             std::vector<Opening>* openings) {
    const DecomposeDef fine{.mode = def.mode, .max_hulls = def.max_hulls, .max_vertices = def.max_vertices};
    if (const physcore::Result<> valid = check_limits(fine); !valid) return physcore::fail(valid.error());
    const game::Sketch sketch(solid);
    const game::PlaySpace space = game::find_play_space(sketch, def);
    if (openings != nullptr) *openings = in_frame_of_art(space.openings, sketch, solid);
    const game::Scales scales(sketch, space);
    auto result = game::shape_portions(
        game::partition(scales, prices_for(sketch, space, def), transpose_times(sketch.turn, def.across)), scales, def);
    if (!result) return result;

    const auto is_closed = [&](const Decomposition& fitted) {
        return std::ranges::any_of(fitted.shapes,
                                   [&](const ConvexShape& shape) { return closes_opening(shape, scales); });
    };
    if (is_closed(*result)) {
        // The probes were chosen to clear whatever keeps to the fine tolerance.
        DecomposeDef close = fine;
        close.tolerance = 0.015 * sketch.size;
        auto closer = decompose(solid, close);
        if (closer && !is_closed(*closer)) {
            closer->over_budget = false;
            return closer;
        }
    }
    assign_tags(solid, result->shapes);
    result->fit = measure_fit(solid, result->shapes, kGameFitPrecision);
    return result;
}

std::vector<Opening> openings_for_game(const Solid& solid, const GameFitDef& def) {
    const game::Sketch sketch(solid);
    return in_frame_of_art(game::openings_worth_keeping(sketch, def), sketch, solid);
}

}  // namespace pipelines
