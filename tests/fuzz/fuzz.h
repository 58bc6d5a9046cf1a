#pragma once

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string_view>

namespace tests {

/// Each fuzzer defines this. It may refuse the bytes, but must not crash, hang, leak or break a promise.
void fuzz(std::string_view bytes);

inline void require(bool holds, const char* promise) {
    if (holds) return;
    std::fprintf(stderr, "broken promise: %s\n", promise);
    std::abort();
}

}  // namespace tests
