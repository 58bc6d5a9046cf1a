#pragma once

#include "physcore/character/surroundings.h"

namespace physcore::character {

/// The overlap to undo first. With `yield_to_follower`, a dynamic body may come as near as the follower lets it, so
/// that what is thrown at a character does not shove it about.
[[nodiscard]] std::optional<Touch> deepest_overlap(Surroundings& around, DVec3 foot, bool yield_to_follower);

/// A free place near `foot`, which is `foot` itself when that is free.
[[nodiscard]] std::optional<DVec3> find_free_place(Surroundings& around, DVec3 foot);

}  // namespace physcore::character
