#pragma once

#include "formats/import/scene.h"

#include <optional>
#include <string_view>

namespace formats {

/// sRGB with straight alpha, row after row from the top.
struct Image {
    int width = 0;
    int height = 0;
    std::vector<std::array<std::uint8_t, 4>> pixels;
};

/// PNG, JPEG, WebP, TGA, BMP, GIF or PSD. Nothing for any other, or a damaged one, or one over 8,192 pixels square.
[[nodiscard]] std::optional<Image> decode_image(std::string_view bytes);

/// `quality` runs to 100, which loses nothing.
[[nodiscard]] std::string encode_webp(const Image& image, int quality);

/// A PNG when it has few colours in long runs, as flat shading gives, and otherwise a WebP.
[[nodiscard]] std::string encode_thumbnail(const Image& image);

/// Turns the base-colour textures into small WebP images, and empties the rest, and any that cannot be read.
void reduce_images(Scene& scene);

}  // namespace formats
