#pragma once

#include "formats/scene_file/results.h"
#include "physcore/character/character.h"

#include <map>

namespace pipelines {

/// The characters of a scene, by their indices among its bodies.
class SceneCharacters {
public:
    explicit SceneCharacters(physcore::World& world) : world_(world) {}

    /// Gives the body that follows it.
    physcore::Result<physcore::BodyId> add(std::size_t index, const physcore::CharacterDef& def, physcore::DVec3 foot);

    // These three take one that is in the world.

    /// For the coming tick only.
    [[nodiscard]] physcore::CharacterInput& input(std::size_t index) { return walkers_.at(index).input; }

    physcore::Result<> teleport(std::size_t index, physcore::DVec3 foot);

    /// With the position of `fraction` through the last tick.
    [[nodiscard]] formats::SceneState::Body state(std::size_t index, float fraction) const;

    /// Call after each step of the world.
    physcore::Result<> update();

private:
    struct Walker {
        physcore::Character character;
        physcore::DVec3 last_foot;
        physcore::CharacterInput input;
    };

    physcore::World& world_;
    std::map<std::size_t, Walker> walkers_;
};

}  // namespace pipelines
