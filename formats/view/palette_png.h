#pragma once

#include "formats/view/image.h"

namespace formats {

/// A PNG of at most 256 colours, which takes a tenth of the time of a WebP. A few pixels, such as those along edges,
/// may get the nearest of those colours. Nothing when the image has too much detail for that.
[[nodiscard]] std::optional<std::string> encode_palette_png(const Image& image);

}  // namespace formats
