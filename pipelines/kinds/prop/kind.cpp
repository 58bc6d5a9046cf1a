#include "pipelines/kinds/prop/kind.h"

#include "pipelines/core/cook/cook_context.h"
#include "pipelines/core/cook/findings.h"
#include "pipelines/kinds/prop/checks/checks.h"
#include "pipelines/kinds/prop/collision.h"
#include "pipelines/kinds/prop/recognise.h"

namespace pipelines::prop {
namespace {

/// For the check `prop.stand`. A sword or a fish is modelled whichever way suits the artist, and need not stay so.
physcore::Result<> judge_stance(CookContext& work) {
    const Thing* thing = work.identity.subject.thing;
    const DVec3 size = work.identity.size;
    const bool is_slender = size.x + size.y + size.z - min_component(size) < 1.3 * max_component(size);
    const bool is_on_pivot = std::abs(work.asset.bounds.low.y) <= 0.03 * size.y;
    const bool is_portable =
        thing != nullptr && thing->rank != WordRank::kFaint &&
        (thing->form == Form::kHandheld || thing->form == Form::kLump || thing->form == Form::kBlock);
    const bool is_of_a_portable_class = thing != nullptr && thing->size == 0 && thing->form != Form::kUnknown;
    const bool must_stand = is_portable || is_of_a_portable_class ? thing->must_stand : !is_slender || is_on_pivot;
    work.report.metrics.push_back({"must_stand", std::int64_t{must_stand}});
    return {};
}

}  // namespace

Kind kind() {
    return {.name = "prop",
            .recognition = recognition(),
            .traits = {.needs_solid = true, .shows_collision = true},
            .recipe = {.check_colliders = note_unmarked_art,
                       .check_art = note_kit,
                       .steps = {cook_mass, cook_collision_and_openings, judge_stance}},
            // None must run: a prop that moves can always be dropped, and one that does not has nothing to drop.
            .checks = {{.id = "prop.stand", .run = stand_prop, .needs_motion = true},
                       {.id = "prop.drop", .run = drop_prop, .needs_motion = true},
                       {.id = "prop.throw", .run = throw_prop, .needs_motion = true},
                       {.id = "collision.openings", .run = probe_openings}},
            .check_in_godot = check_prop_in_godot,
            .rules = rules()};
}

}  // namespace pipelines::prop
