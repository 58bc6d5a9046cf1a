#pragma once

#include "formats/export/gltf/art_file.h"
#include "formats/export/gltf/body_file.h"

namespace formats::exporting {

/// Adds a node for each body of `target.assembly` below `file.body`, with its new mesh and the art that it claims.
/// Returns, for each node of the scene, the body that took it from its parent, or -1.
[[nodiscard]] std::vector<int> add_body_nodes(const SourceArt& art, ArtFile& source, const GlbTarget& target,
                                              BodyFile& file);

/// For a file whose source's meshes are all gone: forgets how they were compressed.
void forget_compression(Glb& glb);

}  // namespace formats::exporting
