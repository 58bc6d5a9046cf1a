#pragma once

#include "formats/import/common/job.h"

#include <span>
#include <string>

namespace formats::importing {

/// Fills in the scene's materials, which so far have only names, from the libraries that an OBJ file's `mtllib` lines
/// name. Whatever is missing or faulty becomes a note.
void read_material_libraries(Job& job, std::span<const std::string> references);

}  // namespace formats::importing
