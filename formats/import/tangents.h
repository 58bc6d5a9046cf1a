#pragma once

#include "formats/import/scene.h"

namespace formats {

/// As in glTF: a unit vector along rising U, and the sign that turns normal x tangent toward the image's top.
using Tangent = std::array<float, 4>;

[[nodiscard]] inline DVec3 direction_of(const Tangent& tangent) { return {tangent[0], tangent[1], tangent[2]}; }

/// Zero when `direction` is. Only the sign of `handedness` counts.
[[nodiscard]] Tangent make_tangent(DVec3 direction, double handedness);

/// For formats that store the bitangent, which points toward the image's top.
[[nodiscard]] Tangent make_tangent(DVec3 direction, DVec3 bitangent, DVec3 normal);

/// A mirror changes its sign.
[[nodiscard]] Tangent transform_tangent(const DMat3& linear, const Tangent& tangent);

/// Gives every vertex a valid tangent. Where it has none, or a faulty one, it comes from the first UV set.
void complete_tangents(SceneMesh& mesh);

}  // namespace formats
