#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace formats {

enum class Repeats : std::uint8_t {
    kAny,
    kRuns,  ///< Only runs of one byte are looked for, which is several times as fast.
};

/// A zlib stream.
[[nodiscard]] std::string deflated(std::string_view bytes, Repeats repeats = Repeats::kAny);

}  // namespace formats
