#pragma once

#include "pipelines/geometry/cutting/crack.h"
#include "pipelines/geometry/cutting/matter.h"
#include "pipelines/geometry/cutting/patterns.h"

namespace pipelines::cutting {

/// What is cut by itself and in one way: an island, a plank, a side of a crate, a pane or its frame.
struct Member {
    Chunk chunk;
    Layout layout;
    Breaking breaking = Breaking::kPlain;
    bool is_pane = false;

    /// Members of one group share cracks. Those of different groups are bonded where they touch.
    std::uint32_t group = 0;

    /// How many times its share of the leaves it gets, beyond what its volume gives it.
    double fineness = 1;
};

enum class Hollowing : std::uint8_t { kNone, kSides, kStaves, kWall };

struct MemberDef {
    /// For what breaks plainly.
    Layout layout;
    int leaves = 1;

    /// Overrules the length of each wooden member.
    std::optional<DVec3> grain;

    /// Where the cracks of a pane meet; near its middle if absent.
    std::optional<DVec3> center;

    /// Whether all that is not glass stays whole, in something that is mostly panes.
    bool spares_frames = true;

    /// Whether glass cracks more smoothly than stone. Otherwise all cracks are equally rough.
    bool varies_roughness = true;

    std::uint64_t seed = 0;
};

struct Members {
    /// At least one.
    std::vector<Member> list;

    /// Those that hollowing has made.
    std::vector<Crack> cracks;

    /// What each group fills, with its cavity. Empty when there is one group, which fills the solid.
    std::vector<Solid> groups;

    Hollowing hollowing = Hollowing::kNone;
};

/// Uses up the islands, the panes and the pieces of `matter`.
[[nodiscard]] Members find_members(const Solid& solid, CutMatter& matter, const Makeup& makeup, const MemberDef& def);

}  // namespace pipelines::cutting
