#pragma once

#include "physcore/math/random.h"
#include "pipelines/geometry/cutting/chunk.h"
#include "pipelines/geometry/linear_algebra.h"

namespace pipelines::cutting {

/// About `count` points spread evenly through a chunk's matter, overlaps counted once. Cuts are planned on them.
[[nodiscard]] std::vector<DVec3> sample_matter(const Chunk& chunk, std::size_t count, physcore::Random& random);

enum class Pattern : std::uint8_t {
    kBalanced,   ///< Chunks of equal volume.
    kVoronoi,    ///< The cells round evenly scattered sites.
    kSplinters,  ///< Long along the grain.
    kRadial,     ///< Wedges and rings about a point, finer near it.
    kShards,     ///< Pointed, and cut square through a wall.
    kBoards,     ///< Side by side along the grain.
    kTimber,     ///< Parted at its joints, and then splinters along each beam or board.
};

/// A pattern, fitted to an asset.
struct Layout {
    Pattern pattern = Pattern::kBalanced;

    /// A unit vector.
    DVec3 grain;
    DVec3 center;

    /// Half the asset's diagonal.
    double radius = 0;

    /// For the radial pattern in a pane: its unit normal, to which all cuts are parallel. Else zero.
    DVec3 facing;

    /// The share of the roughness that its cracks get.
    double roughness = 1;
};

struct PlannedCut {
    DVec3 point;
    DVec3 normal;

    /// The share of the pieces that should lie below.
    double share = 0.5;
};

/// The next plane on the way to `count` pieces, for any pattern but Voronoi's. `stray`, from 0 to 1, is how far it may
/// depart from the best plane, for when that proved to shatter the chunk.
[[nodiscard]] PlannedCut plan_cut(const Layout& layout, std::vector<DVec3> samples, int count, double stray,
                                  physcore::Random& random);

/// Up to `count` different points, with about as many samples round each.
[[nodiscard]] std::vector<DVec3> scatter_sites(std::vector<DVec3> samples, int count, physcore::Random& random);

}  // namespace pipelines::cutting
