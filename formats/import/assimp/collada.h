#pragma once

#include "formats/import/common/job.h"

#include <string>
#include <string_view>

namespace formats::importing {

/// Rewrites a document as Assimp needs it: without spaces around values, and with a name for every node that has an
/// id. Refuses malformed XML, and the cycles and depths of nodes on which Assimp would overflow its stack.
[[nodiscard]] std::string prepare_collada(const Job& job, std::string_view text);

[[nodiscard]] std::string collada_without_clips_and_images(std::string_view text);

}  // namespace formats::importing
