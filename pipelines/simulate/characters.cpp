#include "pipelines/simulate/characters.h"

namespace pipelines {

using namespace physcore;

Result<BodyId> SceneCharacters::add(std::size_t index, const CharacterDef& def, DVec3 foot) {
    Result<Character> character = Character::create(world_, def, foot);
    if (!character) return fail(character.error());
    const BodyId body = character->body();
    const DVec3 placed = character->state().foot;
    walkers_.insert_or_assign(index, Walker{std::move(*character), placed});
    return body;
}

Result<> SceneCharacters::teleport(std::size_t index, DVec3 foot) {
    Walker& walker = walkers_.at(index);
    return walker.character.teleport(world_, foot).map([&] { walker.last_foot = walker.character.state().foot; });
}

formats::SceneState::Body SceneCharacters::state(std::size_t index, float fraction) const {
    const Walker& walker = walkers_.at(index);
    const CharacterState& now = walker.character.state();
    return {
        .index = index,
        .state = {.pose = {lerp(walker.last_foot, now.foot, fraction)}, .linear_velocity = now.velocity, .awake = true},
        .footing = now.footing};
}

Result<> SceneCharacters::update() {
    for (auto& [index, walker] : walkers_) {
        if (!world_.contains(walker.character.body())) continue;
        walker.last_foot = walker.character.state().foot;
        const Result<CharacterMove> move = walker.character.update(world_, std::exchange(walker.input, {}));
        if (!move) return fail("bodies[" + std::to_string(index) + "]: " + move.error().message);
    }
    return {};
}

}  // namespace pipelines
