#pragma once

#include "physcore/result.h"

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

namespace formats {

/// The error names the file and the cause.
[[nodiscard]] physcore::Result<std::string> read_file(const std::filesystem::path& path,
                                                      std::uintmax_t max_bytes = std::uintmax_t{2} << 30);

/// Makes the folders above, writes under a temporary name, and renames: a reader never sees half a file.
[[nodiscard]] physcore::Result<> write_file(const std::filesystem::path& path, std::string_view bytes);

/// With forward slashes, as valid UTF-8.
[[nodiscard]] std::string path_text(const std::filesystem::path& path);

[[nodiscard]] std::filesystem::path text_path(std::string_view utf8);

}  // namespace formats
