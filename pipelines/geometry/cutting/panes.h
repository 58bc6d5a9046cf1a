#pragma once

#include "pipelines/geometry/cutting/chunk.h"
#include "pipelines/geometry/cutting/stuff.h"
#include "pipelines/geometry/solid/solid.h"

namespace pipelines::cutting {

/// Flat glass, as triangles of a solid's surface.
struct Pane {
    std::vector<std::uint32_t> triangles;

    /// Of one that was drawn as a front and a back, the triangles that close it between them, on the solid's positions.
    /// Turned round, they close the frame that it was part of.
    std::vector<Triangle> edge;

    /// Whether it is a single surface, which needs a thickness.
    bool is_sheet = false;
};

/// A pane may be a part of its own, a sheet, two sheets back to back, or two faces of its frame's own mesh. A surface
/// that `may_be_pane` is one when it stands upright in an opening of the rest. `stuffs` has one for each tag.
[[nodiscard]] std::vector<Pane> find_panes(const Solid& solid, std::span<const Stuff> stuffs);

}  // namespace pipelines::cutting
