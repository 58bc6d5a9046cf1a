// What libFuzzer calls. Its own mutations seldom turn one number into an extreme one and leave the rest sound, so half
// of ours do that.

#include "physcore/math/random.h"
#include "tests/fuzz/fuzz.h"

#include <algorithm>
#include <cstring>
#include <limits>
#include <string>

namespace {

void replace_binary_number(std::string& bytes, physcore::Random& random) {
    using Limits = std::numeric_limits<float>;
    constexpr float kExtremes[] = {0,
                                   -1,
                                   1e-20f,
                                   1e-6f,
                                   1e6f,
                                   1e20f,
                                   Limits::max(),
                                   Limits::denorm_min(),
                                   Limits::infinity(),
                                   Limits::quiet_NaN()};
    std::memcpy(&bytes[4 * random.below(bytes.size() / 4)], &kExtremes[random.below(std::size(kExtremes))], 4);
}

void replace_written_number(std::string& text, physcore::Random& random) {
    constexpr std::string_view kExtremes[] = {"0",     "-1",    "0.5",        "1e-40", "1e-9", "1e9",   "1e38",
                                              "1e300", "65536", "4294967296", "null",  "[]",   "\"x\"", "2147483647"};
    constexpr std::string_view kOfANumber = "0123456789.-";
    const std::size_t digit = text.find_first_of("0123456789", random.below(text.size()));
    if (digit == std::string::npos) return;
    const std::size_t first = text.find_last_not_of(kOfANumber, digit) + 1;
    text.replace(first, text.find_first_not_of(kOfANumber, digit) - first,
                 kExtremes[random.below(std::size(kExtremes))]);
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming)
extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t room);

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t room, unsigned seed) {
    physcore::Random random(seed);
    if (size < 4 || random.below(2) == 0) return LLVMFuzzerMutate(data, size, room);
    std::string bytes(data, data + size);
    if (bytes.find('\0') == std::string::npos) {
        replace_written_number(bytes, random);
    } else {
        replace_binary_number(bytes, random);
    }
    size = std::min(bytes.size(), room);
    std::copy_n(bytes.begin(), size, data);
    return size;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    tests::fuzz({reinterpret_cast<const char*>(data), size});
    return 0;
}
// NOLINTEND(readability-identifier-naming)
