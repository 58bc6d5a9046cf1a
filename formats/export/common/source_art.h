#pragma once

#include "formats/export/common/losses.h"
#include "formats/export/export.h"
#include "formats/import/import.h"
#include "formats/text/json.h"

#include <optional>
#include <set>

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

enum class ArtWanted : std::uint8_t {
    kAll,
    kOwnMeshes,  ///< The scene may lack its images, and the meshes that only other parts of a kit show.
};

/// Fails when the source is unreadable, or is not the file that the asset was cooked from.
[[nodiscard]] physcore::Result<SourceArt> load_source_art(const CookedAsset& asset, const ExportDef& def,
                                                          ArtWanted wanted = ArtWanted::kAll);

/// Says what the import of the source had to leave out.
void add_import_losses(const std::vector<ImportNote>& notes, Losses& losses);

/// What a glTF file has beyond meshes, skins, clips and the core of its materials, such as "cameras".
[[nodiscard]] std::set<std::string> unread_gltf_parts(Json& gltf);

/// For a target whose art is written from the `Scene`, which holds less than glTF can: says what the source, or a
/// layout's pieces, have beyond it.
void add_unread_gltf_losses(const Scene& scene, const ExportDef& def, Losses& losses);

/// That which the source states for the material. The cooked asset has only the friction of sliding.
[[nodiscard]] double static_friction(const Scene& scene, const CookedMaterial& material);

/// For a target that has no place for it.
void add_static_friction_loss(const CookedAsset& asset, const Scene& scene, Losses& losses);

/// What to take off positions before they are stored as floats. Zero, unless they lie so far out that rounding shows.
[[nodiscard]] DVec3 far_offset(const std::vector<DVec3>& positions);

/// The image as PNG or JPEG, which every reader takes. Absent, and a loss, when it cannot be converted.
[[nodiscard]] std::optional<SceneImage> portable_image(const SceneImage& image, Losses& losses);

}  // namespace formats::exporting
