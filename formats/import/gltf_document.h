#pragma once

#include "formats/import/import.h"
#include "formats/text/json.h"

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace formats {

struct GltfBuffer {
    /// Exactly `byteLength` bytes, still compressed if they were.
    std::string bytes;

    /// Why there are none: the file is missing, say, or this is the empty fallback of EXT_meshopt_compression.
    /// The message does not name the source.
    std::optional<ImportError> fault;
};

/// A glTF 2 file as it stands, for a writer that keeps all it had.
struct GltfDocument {
    /// An object. Never null.
    std::shared_ptr<Json> json;

    /// One for each of the JSON's `buffers`, from the GLB's chunk, a data URI or a side file.
    std::vector<GltfBuffer> buffers;

    /// One for each of the JSON's `images`. Absent for one that is missing or faulty, as `notes` then says.
    std::vector<std::optional<SceneImage>> images;

    std::vector<SideFile> side_files;
    std::vector<ImportNote> notes;
};

/// Reads a .gltf or .glb with its side files, by the same rules as `import_scene`.
[[nodiscard]] ImportResult<GltfDocument> load_gltf(const std::string& path, const ImportDef& def = {});

}  // namespace formats
