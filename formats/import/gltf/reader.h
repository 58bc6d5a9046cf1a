#pragma once

#include "formats/import/gltf/accessor.h"

#include <map>
#include <vector>

namespace formats::importing {

/// What the parts of the glTF reader share.
struct GltfReader {
    Job& job;
    GltfFile& file;

    /// The scene's node for each of the file's, or -1 for one outside the scene.
    std::vector<int> scene_nodes;

    /// The scene's mesh for a mesh of the file and its morph weights.
    std::map<std::pair<std::size_t, std::vector<double>>, int> meshes;
};

/// The index in the scene of one of the file's meshes, which is read on first use. A node may override its `weights`.
int read_mesh(GltfReader& reader, JsonView index, JsonView weights = {});

[[nodiscard]] Affine read_transform(JsonView node);

void read_materials(GltfReader& reader);

// These need the nodes.
void read_skins(GltfReader& reader);
void read_clips(GltfReader& reader);
void read_physics(GltfReader& reader);

}  // namespace formats::importing
