#pragma once

#include "physcore/function_ref.h"
#include "physcore/result.h"

#include <filesystem>
#include <iosfwd>

namespace formats {

/// As `write_file`, for a file that is not in memory in one piece. If `write` fails, so does this, and the file stays
/// as it was.
[[nodiscard]] physcore::Result<> stream_file(const std::filesystem::path& path,
                                             physcore::FunctionRef<physcore::Result<>(std::ostream&)> write);

}  // namespace formats
