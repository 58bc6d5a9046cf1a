#pragma once

#include "pipelines/geometry/triangle_tree.h"

#include <optional>
#include <span>
#include <vector>

namespace pipelines::cloth {

/// Whether a segment passes through a face, and stands out on both sides by `grazing` times its length.
[[nodiscard]] bool pierces(DVec3 from, DVec3 to, const Corners& face, double grazing);

/// The pairs of triangles that share no corner and pass through each other. Touching does not count.
[[nodiscard]] std::vector<std::array<std::uint32_t, 2>> crossing_pairs(std::span<const DVec3> positions,
                                                                       std::span<const Triangle> triangles);

/// The triangles in those pairs, in order.
[[nodiscard]] std::vector<std::uint32_t> crossing_triangles(std::span<const DVec3> positions,
                                                            std::span<const Triangle> triangles);

[[nodiscard]] bool triangles_cross(std::span<const DVec3> positions, const Triangle& one, const Triangle& other);

/// New positions at which layers that crossed lie beside each other, none more than `most_move` from its old one. A
/// few may still cross. Nothing when none crossed, or when most of the crossings are too deep for that.
[[nodiscard]] std::optional<std::vector<DVec3>> ease_apart(const Mesh& mesh, double most_move);

}  // namespace pipelines::cloth
