#pragma once

#include "pipelines/batch/batch.h"

namespace pipelines {

/// The paths in a list with one to a line, or with a zero byte after each, as git and Perforce write them.
[[nodiscard]] std::vector<std::string> parse_file_list(std::string_view bytes);

/// Keeps the sources whose results may depend on a changed file: by itself, as settings, as a side file, as a layout's
/// piece or as a route's level. A file may have been deleted. Its path is from the current folder or from the root.
/// Where the cache does not know what a source reads, a worker imports it to find out.
void keep_affected(std::vector<std::string>& sources, const std::vector<std::string>& changed, const Job& pattern,
                   const BatchDef& def);

}  // namespace pipelines
