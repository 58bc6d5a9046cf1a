#pragma once

#include "formats/import/common/job.h"
#include "formats/import/gltf/json_view.h"
#include "formats/import/gltf_document.h"

#include <map>
#include <string>

namespace formats::importing {

/// A glTF file's JSON and the bytes that it refers to.
class GltfFile {
public:
    /// Takes the bytes of a .gltf or a .glb. A faulty buffer is refused only when it is used.
    GltfFile(Job& job, std::string bytes);

    [[nodiscard]] JsonView root() const { return JsonView(*document_.json); }

    /// An entry of a top-level array, such as "meshes". Refuses when there is none.
    [[nodiscard]] JsonView entry(std::string_view table, std::size_t index) const;
    [[nodiscard]] JsonView entry(std::string_view table, JsonView index) const;

    /// The bytes of a buffer view, decompressed. They last as long as this object.
    [[nodiscard]] std::string_view view(JsonView index);

    /// The index in the job's scene of one of the file's images, or -1 with a note.
    [[nodiscard]] int image(std::size_t index);

    /// Refuses an object that depends on a required extension which we do not know.
    void check_extensions(JsonView object) const;

    [[nodiscard]] GltfDocument release() { return std::move(document_); }

    /// Whether the bytes are glTF 1, which shares little but the name.
    [[nodiscard]] static bool is_first_version(std::string_view bytes);

private:
    [[nodiscard]] std::string read_buffer(JsonView buffer, std::string& chunk) const;
    [[nodiscard]] std::string_view buffer_range(JsonView range) const;

    Job& job_;
    GltfDocument document_;
    std::map<std::size_t, std::string> decompressed_;
    std::map<std::size_t, int> images_;
};

}  // namespace formats::importing
