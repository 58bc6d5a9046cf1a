#pragma once

#include "formats/import/import.h"

#include <fmt/core.h>

#include <string>
#include <utility>

namespace formats::importing {

/// Thrown by the readers, and never past the public functions. The cause does not name the source file.
struct Refusal {
    ImportErrorKind kind = ImportErrorKind::kUnreadable;
    std::string cause;
};

template <class... Args>
[[noreturn]] void refuse(fmt::format_string<Args...> cause, Args&&... args) {
    throw Refusal{ImportErrorKind::kUnreadable, fmt::format(cause, std::forward<Args>(args)...)};
}

inline void check_limit(std::uint64_t count, std::uint64_t limit, std::string_view what) {
    if (count <= limit) return;
    throw Refusal{ImportErrorKind::kTooLarge, fmt::format("it has more than the limit of {} {}", limit, what)};
}

}  // namespace formats::importing
