#pragma once

#include <cstdint>
#include <vector>

namespace pipelines::cutting {

/// How a material breaks.
enum class Breaking : std::uint8_t {
    kPlain,    ///< By the pattern of the whole.
    kWood,     ///< At its joints, and then along the grain.
    kStone,    ///< At its joints, and then into chunks.
    kPottery,  ///< Into shards.
    kGlass,    ///< Into shards with flat cracks.
    kNever,
};

/// What some of the art is made of.
struct Stuff {
    Breaking breaking = Breaking::kPlain;

    /// Whether it is taken for glass where it has the shape and the place of a window's pane.
    bool may_be_pane = false;
};

/// How a solid is made, as far as that decides its pieces.
struct Makeup {
    /// One for each tag, or none if all of it breaks plainly.
    std::vector<Stuff> stuffs;

    /// Whether it is hollow, however it was modelled.
    bool is_hollow = false;

    /// The thickness of a hollow thing's walls, and of pieces that the artist left as patches of skin. Metres.
    double wall = 0;

    /// For art that is cut already: the piece of each part, counting from 0. Else empty.
    std::vector<std::uint32_t> pieces;
};

}  // namespace pipelines::cutting
