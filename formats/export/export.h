#pragma once

#include "formats/cooked/asset.h"
#include "formats/import/scene.h"
#include "physcore/result.h"

#include <array>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace formats {

namespace exporting {
struct ArtFile;
}

/// What the exports of one source share, so that a kit is not read again for each of its parts. It may start empty.
struct KeptSource {
    /// As imported with its images, at this scale and up axis, from a file of this hash.
    std::optional<Scene> scene;
    std::uint64_t hash = 0;
    double scale = 1;
    int up_axis = 1;

    /// All its art as a GLB: as the source has it, and with plain data.
    std::array<std::shared_ptr<exporting::ArtFile>, 2> files;
};

struct ExportDef {
    /// The name of the main file, without its folder. Side files go in a folder `<file_name>.meshes` beside it.
    std::string file_name;

    /// For targets that keep the art: the source file, and the folder that its side files must be below. UTF-8.
    /// A source whose hash is not the asset's is refused.
    std::string source_path;
    std::string side_file_root;

    /// For `obj`.
    std::string part = "collision";

    /// For targets that keep the art, as in `ImportDef`.
    Triangulator triangulate = nullptr;

    /// May be null.
    KeptSource* kept = nullptr;
};

struct ExportFile {
    /// From the main file's folder, with forward slashes.
    std::string path;
    std::string bytes;
};

struct Export {
    /// The main file first.
    std::vector<ExportFile> files;

    /// What the target cannot express, or holds only roughly. A sentence each.
    std::vector<std::string> losses;
};

struct ExportTarget {
    /// As in `--to` and `export.targets`.
    std::string_view name;

    /// What `run` appends to an asset's name, such as ".gltf.glb".
    std::string_view suffix;
    std::string_view summary;

    /// Whether it reads the source again.
    bool keeps_art = false;

    physcore::Result<Export> (*write)(const CookedAsset& asset, const ExportDef& def) = nullptr;
};

[[nodiscard]] std::span<const ExportTarget> export_targets();
[[nodiscard]] std::vector<std::string_view> export_target_names();

/// Null when there is none of that name.
[[nodiscard]] const ExportTarget* find_export_target(std::string_view name);

}  // namespace formats
