#pragma once

#include "formats/import/gltf/accessor.h"

#include <map>
#include <string>

namespace formats::importing {

/// The meshopt extension of a buffer or a buffer view, under either of its names.
[[nodiscard]] JsonView meshopt_extension(JsonView object);

[[nodiscard]] std::string decode_meshopt(JsonView extension, std::string_view compressed, std::uint64_t max_bytes);

struct DracoMesh {
    /// By their glTF names, as stored: integers are not normalised.
    std::map<std::string, Table<double>, std::less<>> attributes;

    /// Three per triangle.
    std::vector<std::uint32_t> indices;
};

/// `attribute_ids` is the extension's `attributes`.
[[nodiscard]] DracoMesh decode_draco(JsonView attribute_ids, std::string_view compressed);

}  // namespace formats::importing
