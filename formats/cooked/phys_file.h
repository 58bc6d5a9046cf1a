#pragma once

#include "formats/cooked/asset.h"
#include "physcore/result.h"

#include <cstdint>
#include <string>
#include <string_view>

namespace formats {

/// The version that is written. Every version up to it is read.
inline constexpr std::uint32_t kPhysVersion = 1;

/// Reads the bytes of a `.phys` file, which need not be trusted, aligned or kept.
[[nodiscard]] physcore::Result<CookedAsset> read_phys(std::string_view bytes);

/// The same for a file, whose path is UTF-8. An error names it.
[[nodiscard]] physcore::Result<CookedAsset> load_phys(const std::string& path);

/// The bytes of a `.phys` file. Fails when they would pass 2 GiB, or a shape is empty or a compound.
[[nodiscard]] physcore::Result<std::string> write_phys(const CookedAsset& asset);

/// XXH3 with 64 bits: the file's checksum, and the hash of its source.
[[nodiscard]] std::uint64_t content_hash(std::string_view bytes);

}  // namespace formats
