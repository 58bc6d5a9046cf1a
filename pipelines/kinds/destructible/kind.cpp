#include "pipelines/kinds/destructible/kind.h"

#include "pipelines/core/cook/cook_collision.h"
#include "pipelines/kinds/destructible/checks/checks.h"
#include "pipelines/kinds/destructible/recognise.h"

namespace pipelines::destructible {
namespace {

std::vector<GlobList> unbreakable_globs(const formats::Settings& settings) {
    return {{settings.fracture.unbreakable, GlobTarget::kNodeOrMaterial}};
}

}  // namespace

Kind kind() {
    return {.name = "destructible",
            .recognition = recognition(),
            .traits = {.needs_solid = true, .may_be_hollow = false},
            .recipe = {.steps = {require_shapes, cook_mass, cook_collision, cook_fracture}},
            .is_complete = [](const formats::CookedAsset& asset) { return asset.fracture != nullptr; },
            .checks = {{.id = "fracture.rest", .run = rest_destructible},
                       {.id = "fracture.impacts", .run = strike_destructible, .unproved_rule = "fracture.not-broken"},
                       {.id = "fracture.debris", .run = shatter_destructible}},
            .check_in_godot = check_destructible_in_godot,
            .rules = rules(),
            .globs = unbreakable_globs};
}

}  // namespace pipelines::destructible
