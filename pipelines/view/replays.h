#pragma once

#include "formats/view/model.h"

namespace pipelines {

/// Fills in each replay's tracks from those of its `about`, and keeps of its deformations the vertices that parts use.
/// Where the model's replays are too many numbers, all keep fewer frames. `art_at_rest` is from `mesh_at_rest`.
void reduce_replays(formats::ViewModel& model, const formats::Scene& scene, const formats::ViewMesh& art_at_rest);

/// In the frame that its pose leads to.
[[nodiscard]] physcore::DAabb bounds_of_part(const formats::ViewPart& part);

}  // namespace pipelines
