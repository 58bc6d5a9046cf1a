#pragma once

#include "pipelines/geometry/cutting/chunk.h"
#include "pipelines/geometry/cutting/stuff.h"
#include "pipelines/geometry/solid/solid.h"

namespace pipelines::cutting {

/// Surfaces nearer than this share of the diagonal touch. Art that stands on art often floats a little.
inline constexpr double kTouchingShare = 0.0025;

/// What is never cut, and goes whole with the nearest leaf.
struct Rider {
    /// A sheet has each triangle twice, back to back, which closes it.
    Chunk chunk;

    /// Whether it is a loose solid too small to be a piece, and not a sheet.
    bool is_speck = false;
};

/// A solid, ready for cutting.
struct CutMatter {
    /// There is at least one of these three. The pieces are those that the artist has cut.
    std::vector<Chunk> islands;
    std::vector<Chunk> panes;
    std::vector<Chunk> pieces;

    std::vector<Rider> riders;

    /// For each part of the solid, about the share of its volume that no other part accounts for.
    std::vector<double> body_weights;

    /// Whether a sheet got the wall of the makeup, and not the thickness that it has in the solid.
    bool has_walled_sheets = false;
};

/// Sheets that make up much of the asset, such as a pane or a cup, are given their thickness and cut like the rest.
[[nodiscard]] CutMatter gather_matter(const Solid& solid, int leaves, const Makeup& makeup = {});

/// The triangles of one part.
[[nodiscard]] Chunk surface_of(const Solid& solid, const SolidPart& part);

/// A chunk as a solid of its own, with a part for each of its bodies, and without their shares. `bodies` receives the
/// index in `whole` of each.
[[nodiscard]] Solid solid_of(const Chunk& chunk, const Solid& whole, std::vector<std::uint32_t>& bodies);

}  // namespace pipelines::cutting
