#include "physcore/math/random.h"
#include "pipelines/kinds/destructible/cook/steps.h"

#include <algorithm>
#include <bit>

namespace pipelines::destructible {
namespace {

/// The same for any order of the corners.
std::uint64_t corner_hash(const Corners& corners) {
    std::uint64_t sum = 0;
    for (const DVec3& corner : corners) {
        // Adding zero turns -0 into 0.
        const auto bits = [&](int axis) { return std::bit_cast<std::uint64_t>(corner[axis] + 0.0); };
        sum += physcore::Random(bits(0) ^ std::rotl(bits(1), 21) ^ std::rotl(bits(2), 42)).next();
    }
    return sum;
}

/// Beyond this many copies of one triangle, searching them all for each would be slow.
constexpr std::size_t kMostProbes = 256;

}  // namespace

std::optional<TracedSolid> match_solid(const Mesh& art, const Solid& solid) {
    std::vector<std::uint32_t> table(std::bit_ceil(3 * art.triangles.size()), kNoIndex);
    const std::size_t mask = table.size() - 1;
    for (std::uint32_t t = 0; t < art.triangles.size(); ++t) {
        std::size_t slot = corner_hash(corners_of(art.positions, art.triangles[t]));
        for (std::size_t probes = 0; table[slot & mask] != kNoIndex; ++slot) {
            if (++probes > kMostProbes) return std::nullopt;
        }
        table[slot & mask] = t;
    }
    std::vector<std::uint32_t> sources(solid.surface.triangles.size(), kNoIndex);
    for (std::uint32_t t = 0; t < sources.size(); ++t) {
        if (solid.is_cap(t)) {
            sources[t] = sources[solid.parts[solid.part_of[t]].first_triangle];
            continue;
        }
        const Corners own = corners_of(solid.surface.positions, solid.surface.triangles[t]);
        for (std::size_t slot = corner_hash(own); table[slot & mask] != kNoIndex; ++slot) {
            const std::uint32_t other = table[slot & mask];
            const Corners drawn = corners_of(art.positions, art.triangles[other]);
            if (art.tags[other] != solid.surface.tags[t] || !std::ranges::is_permutation(drawn, own)) continue;
            sources[t] = other;
            // Of a face that was drawn from both sides, the side that the solid has.
            if (dot(area_vector(drawn), area_vector(own)) > 0) break;
        }
        if (sources[t] == kNoIndex) return std::nullopt;
    }
    return TracedSolid{solid, std::move(sources)};
}

}  // namespace pipelines::destructible
