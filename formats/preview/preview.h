#pragma once

#include "formats/import/scene.h"
#include "formats/report/visuals.h"
#include "physcore/result.h"

#include <span>
#include <string_view>

namespace formats {

/// What an asset looks like, for scenarios to compare with and for the report to show. It never ships.
struct Preview {
    /// The source's scene with the asset's meshes alone, moved so that each `world` is in the asset's frame. Nodes and
    /// materials keep their indices, and are blank where the asset has no use for them. Of the physics that the source
    /// states, only the nodes' roles are kept.
    Scene scene;

    /// From cooking.
    Visuals visuals;
};

/// `nodes` are the asset's, and `pivot` is where its frame lies in the scene.
[[nodiscard]] Scene preview_scene(const Scene& source, std::span<const int> nodes, DVec3 pivot);

/// The bytes of a `.preview` file.
[[nodiscard]] std::string write_preview(const Preview& preview);

/// Fails when the file is damaged or from another release.
[[nodiscard]] physcore::Result<Preview> read_preview(std::string_view bytes);

}  // namespace formats
