#pragma once

#include "formats/report/report.h"
#include "physcore/result.h"

#include <filesystem>
#include <span>

/// An output folder remembers which files were written for each source, so that nothing else is ever pruned.
namespace pipelines {

/// Adds the files of one source's assets to those known from earlier runs. Paths are absolute.
void note_outputs(const std::filesystem::path& output, const std::filesystem::path& source,
                  std::span<const formats::AssetReport> assets);

/// Removes the files of the sources that are gone, both from where they were and from their place below `root`.
/// Gives how many sources those were.
[[nodiscard]] physcore::Result<std::size_t> prune_outputs(const std::filesystem::path& output,
                                                          const std::filesystem::path& root);

}  // namespace pipelines
