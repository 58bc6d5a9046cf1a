#pragma once

#include "formats/export/common/losses.h"
#include "formats/export/export.h"
#include "formats/import/import.h"

#include <optional>

namespace formats::exporting {

/// An asset's source, read again.
struct SourceArt {
    Scene scene;

    /// The nodes at the top of the asset's art.
    std::vector<int> tops;

    /// For each node: whether it is one of those or below one.
    std::vector<bool> included;

    /// For each node: whether its mesh only stands for collision, and so gives way to the cooked shapes.
    std::vector<bool> proxy;

    /// From the scene's world to the asset's frame.
    Affine to_asset;

    /// From the frame that a node's `local` is given in to the asset's.
    [[nodiscard]] Affine parent_frame(int node) const {
        const int parent = scene.nodes[node].parent;
        return to_asset * (parent < 0 ? scene.root : scene.nodes[parent].world);
    }
};

/// Fails when the source is unreadable, or is not the file that the asset was cooked from.
[[nodiscard]] physcore::Result<SourceArt> load_source_art(const CookedAsset& asset, const ExportDef& def);

/// Says what the import of the source had to leave out.
void add_import_losses(const std::vector<ImportNote>& notes, Losses& losses);

/// What to take off positions before they are stored as floats. Zero, unless they lie so far out that rounding shows.
[[nodiscard]] DVec3 far_offset(const std::vector<DVec3>& positions);

/// The image as PNG or JPEG, which every reader takes. Absent, and a loss, when it cannot be converted.
[[nodiscard]] std::optional<SceneImage> portable_image(const SceneImage& image, Losses& losses);

}  // namespace formats::exporting
