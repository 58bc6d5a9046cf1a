#pragma once

#include "formats/export/gltf/glb.h"

#include <optional>
#include <set>
#include <vector>

namespace formats::exporting {

/// For each old index of a table, the new one. Absent for an entry that was removed.
using Renumbering = std::vector<std::optional<std::size_t>>;

/// Leaves one scene of `root` alone, and removes all that it does not use, down to the bytes. Returns the nodes' new
/// indices.
Renumbering keep_only(Glb& glb, std::size_t root);

/// A copy in which all that these nodes do not use is blank and has no bytes, while every index holds. It is quick
/// however large the file is, which must have no clips. `glb` does not change.
[[nodiscard]] Glb copy_for_nodes(Glb& glb, std::span<const std::size_t> nodes);

/// Removes the accessors and views that nothing uses, with their bytes, and the buffers that have no view left.
void remove_unused_data(Glb& glb);

/// Removes those of these meshes that no node shows. No other table changes.
void remove_unused_meshes(Glb& glb, std::set<std::size_t> meshes);

}  // namespace formats::exporting
