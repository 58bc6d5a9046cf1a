#pragma once

#include "formats/cooked/cloth.h"
#include "formats/report/visuals.h"

#include <string>
#include <vector>

namespace pipelines::cloth {

/// The name of the deformation, and the id of the layer that it moves.
inline constexpr const char* kClothStrain = "cloth-strain";

/// Layers that replays show.
inline constexpr const char* kClothFittings = "cloth-fittings";
inline constexpr const char* kClothColliders = "cloth-colliders";
inline constexpr const char* kClothStandIn = "cloth-stand-in";

/// The strain is in percent.
[[nodiscard]] formats::ValueScale strain_scale();

/// What a replay moves: the drawn meshes as one, or the simulated sheet where those have too many vertices to record.
[[nodiscard]] formats::ClothMesh replayed_mesh(const formats::CookedCloth& cloth);

/// The track of a collider's bone.
[[nodiscard]] std::string bone_track(std::uint32_t bone);

[[nodiscard]] formats::Part collider_part(const physcore::ClothCollider& collider, physcore::DVec3 origin,
                                          formats::Paint paint, std::string track = {});

/// Springs by type, pins and weights, tethers, colliders, and what replays need.
[[nodiscard]] std::vector<formats::Layer> cloth_layers(const formats::CookedAsset& asset);

}  // namespace pipelines::cloth
