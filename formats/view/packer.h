#pragma once

#include "formats/text/json.h"

#include <span>
#include <string>
#include <vector>

namespace formats {

/// Gathers arrays into one block of bytes. Each call returns the JSON by which the page finds and decodes its array.
class Packer {
public:
    /// Rows of `width` numbers, rounded to multiples of `step`. What is stored is each row's difference from the one
    /// before, or from the one `period` rows before, or differences of those: whichever is smallest.
    /// A number that is not finite repeats the row before.
    [[nodiscard]] Json add_numbers(std::span<const double> numbers, std::size_t width, double step,
                                   std::size_t period = 1);

    [[nodiscard]] Json add_bytes(std::string_view bytes);

    /// A zlib stream of the header's length in four bytes, the header, and the block.
    [[nodiscard]] std::string finish(const Json& header) const;

private:
    std::string block_;
};

}  // namespace formats
