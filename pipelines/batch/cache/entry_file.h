#pragma once

#include "physcore/result.h"

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

/// A list of byte strings in a file, with a checksum that also covers the file's name.
namespace pipelines {

using Entry = std::vector<std::string>;
using EntryView = std::vector<std::string_view>;

[[nodiscard]] physcore::Result<> write_entry(const std::filesystem::path& path, const EntryView& parts);

/// Absent when the file is missing, cut short, altered, or was written under another name.
[[nodiscard]] std::optional<Entry> read_entry(const std::filesystem::path& path);

}  // namespace pipelines
