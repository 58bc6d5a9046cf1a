#pragma once

#include "formats/view/model.h"

namespace pipelines {

/// The scene's visible meshes as one, about `origin`, in about `budget` triangles.
[[nodiscard]] formats::ViewArt gather_view_art(const formats::Scene& scene, physcore::DVec3 origin, std::size_t budget);

/// Its mesh with each vertex where the bones put it at rest.
[[nodiscard]] formats::ViewMesh mesh_at_rest(const formats::ViewArt& art);

}  // namespace pipelines
