#include "formats/view/packer.h"

#include <nlohmann/json.hpp>
#include <zlib.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <new>

namespace formats {
namespace {

using Integers = std::vector<std::int64_t>;

/// Three differences of numbers up to this are still exact in JavaScript.
constexpr double kMostSteps = 0x1p47;

/// 0, -1, 1, -2 become 0, 1, 2, 3.
std::uint64_t zigzag(std::int64_t value) { return static_cast<std::uint64_t>(value < 0 ? -2 * value - 1 : 2 * value); }

Integers differences(Integers values, std::span<const std::size_t> lags) {
    for (const std::size_t lag : lags) {
        for (std::size_t index = values.size(); index-- > lag;) values[index] -= values[index - lag];
    }
    return values;
}

std::size_t bits_needed(const Integers& values) {
    std::size_t bits = 0;
    for (const std::int64_t value : values) bits += std::bit_width(zigzag(value));
    return bits;
}

}  // namespace

Json Packer::add_numbers(std::span<const double> numbers, std::size_t width, double step, std::size_t period) {
    if (!std::isfinite(step) || step <= 0) step = 1;
    Integers steps(numbers.size());
    for (std::size_t index = 0; index < numbers.size(); ++index) {
        if (std::isfinite(numbers[index])) {
            steps[index] = std::llround(std::clamp(numbers[index] / step, -kMostSteps, kMostSteps));
        } else if (index >= width) {
            steps[index] = steps[index - width];
        }
    }

    const std::size_t far = width * period;
    std::vector<std::vector<std::size_t>> choices = {{width}, {far, far}};
    if (period > 1) choices.insert(choices.end(), {{far}, {far, width}, {far, far, width}});
    std::vector<std::size_t> lags;
    Integers best = steps;
    std::size_t least_bits = bits_needed(best);
    for (const std::vector<std::size_t>& choice : choices) {
        Integers tried = differences(steps, choice);
        const std::size_t bits = bits_needed(tried);
        if (bits >= least_bits) continue;
        least_bits = bits;
        best = std::move(tried);
        lags = choice;
    }

    const std::size_t start = block_.size();
    for (const std::int64_t value : best) {
        std::uint64_t rest = zigzag(value);
        for (; rest >= 0x80; rest >>= 7) block_ += static_cast<char>(rest | 0x80);
        block_ += static_cast<char>(rest);
    }
    return {{"at", start}, {"count", numbers.size()}, {"step", step}, {"lags", lags}};
}

Json Packer::add_bytes(std::string_view bytes) {
    block_ += bytes;
    return {{"at", block_.size() - bytes.size()}, {"count", bytes.size()}};
}

std::string Packer::finish(const Json& header) const {
    const std::string text = compact_json(header);
    std::string plain;
    for (int shift = 0; shift < 32; shift += 8) plain += static_cast<char>(text.size() >> shift);
    plain.append(text).append(block_);

    uLongf size = compressBound(plain.size());
    std::string packed(size, 0);
    // With room for the worst case, it can only lack memory. Higher levels take twice as long to save 1%.
    if (compress2(reinterpret_cast<Bytef*>(packed.data()), &size, reinterpret_cast<const Bytef*>(plain.data()),
                  plain.size(), 4) != Z_OK) {
        throw std::bad_alloc();
    }
    packed.resize(size);
    return packed;
}

}  // namespace formats
