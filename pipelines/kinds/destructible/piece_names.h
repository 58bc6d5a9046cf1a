#pragma once

#include "formats/import/scene.h"

#include <span>
#include <vector>

namespace pipelines::destructible {

/// Whether a name says that the thing is cut already, as "crate_fractured" does.
[[nodiscard]] bool says_broken(std::string_view name);

/// Those of `nodes` that are solid art, and are named as fracture tools name pieces, such as "Vase_cell.001".
[[nodiscard]] std::vector<int> nodes_named_as_pieces(const formats::Scene& scene, std::span<const int> nodes);

/// Whether any word of a name, or its singular, is one of `words`, which have spaces between them.
[[nodiscard]] bool names_one_of(std::string_view name, std::string_view words);

}  // namespace pipelines::destructible
