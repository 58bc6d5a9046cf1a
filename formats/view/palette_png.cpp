#include "formats/view/palette_png.h"

#include "formats/view/deflate.h"

#include <zlib.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <numeric>

// The format is that of the W3C's PNG specification: colour type 3, with a tRNS chunk, and no filter on any row.

namespace formats {
namespace {

using Rgba = std::array<std::uint8_t, 4>;

constexpr std::size_t kPaletteSize = 256;

/// With shorter runs of one colour, on average, the file would be much larger than a WebP. Pixels.
constexpr std::size_t kLeastMeanRun = 8;

/// One pixel in this many may have a colour that is not in the palette.
constexpr std::size_t kPixelsPerStray = 100;

/// The colours of an image in the order of their first use, and how many pixels have each.
class ColorCensus {
public:
    static constexpr std::size_t kMostColors = 1024;

    /// Gives the colour's index.
    std::uint16_t add(Rgba color, std::size_t count) {
        std::size_t slot = std::bit_cast<std::uint32_t>(color) * 0x9E3779B1U >> (32 - kSlotBits);
        while (slots_[slot] != 0 && colors[slots_[slot] - 1] != color) slot = (slot + 1) % slots_.size();
        if (slots_[slot] == 0) {
            colors.push_back(color);
            pixels.push_back(0);
            slots_[slot] = static_cast<std::uint16_t>(colors.size());
        }
        pixels[slots_[slot] - 1] += count;
        return slots_[slot] - 1;
    }

    std::vector<Rgba> colors;
    std::vector<std::size_t> pixels;

private:
    static constexpr int kSlotBits = 11;

    /// One more than an index, or 0.
    std::array<std::uint16_t, 1U << kSlotBits> slots_{};
};

struct ColorRun {
    std::uint16_t color;
    std::uint16_t length;
};

/// None runs past the end of a row. Empty when there are too many runs or colours.
std::vector<ColorRun> find_color_runs(const Image& image, ColorCensus& census) {
    const auto word = [](Rgba color) { return std::bit_cast<std::uint32_t>(color); };
    std::vector<ColorRun> runs;
    for (auto pixel = image.pixels.begin(); pixel != image.pixels.end();) {
        for (const auto row_end = pixel + image.width; pixel != row_end; pixel += runs.back().length) {
            if (runs.size() * kLeastMeanRun > image.pixels.size() || census.colors.size() > ColorCensus::kMostColors)
                return {};
            const auto end = std::find_if(pixel, row_end, [&](Rgba other) { return word(other) != word(*pixel); });
            runs.push_back({census.add(*pixel, end - pixel), static_cast<std::uint16_t>(end - pixel)});
        }
    }
    return runs;
}

std::uint8_t nearest_in_palette(const std::vector<Rgba>& palette, Rgba color) {
    const auto gap = [&](Rgba other) {
        const auto squared = [&](int k) { return (other[k] - color[k]) * (other[k] - color[k]); };
        return squared(0) + squared(1) + squared(2) + 3 * squared(3);
    };
    std::size_t best = 0;
    for (std::size_t index = 1, least = gap(palette[0]); index < palette.size(); ++index) {
        const std::size_t own = gap(palette[index]);
        if (own < least) best = index;
        least = std::min(least, own);
    }
    return static_cast<std::uint8_t>(best);
}

void append_big_endian(std::size_t value, std::string& bytes) {
    for (int shift = 24; shift >= 0; shift -= 8) bytes += static_cast<char>(value >> shift);
}

void append_png_chunk(std::string_view type, std::string_view data, std::string& png) {
    append_big_endian(data.size(), png);
    const std::size_t start = png.size();
    png.append(type).append(data);
    append_big_endian(crc32_z(0, reinterpret_cast<const Bytef*>(&png[start]), png.size() - start), png);
}

}  // namespace

std::optional<std::string> encode_palette_png(const Image& image) {
    if (image.width > UINT16_MAX) return {};
    ColorCensus census;
    const std::vector<ColorRun> runs = find_color_runs(image, census);
    if (runs.empty()) return {};

    std::vector<std::size_t> by_use(census.colors.size());
    std::iota(by_use.begin(), by_use.end(), 0);
    std::ranges::stable_sort(by_use, std::greater{}, [&](std::size_t color) { return census.pixels[color]; });
    std::vector<Rgba> palette;
    std::vector<std::uint8_t> entry_of(by_use.size());
    std::size_t strays = 0;
    for (const std::size_t color : by_use) {
        if (palette.size() < kPaletteSize) {
            entry_of[color] = static_cast<std::uint8_t>(palette.size());
            palette.push_back(census.colors[color]);
            continue;
        }
        strays += census.pixels[color];
        if (strays * kPixelsPerStray > image.pixels.size()) return {};
        entry_of[color] = nearest_in_palette(palette, census.colors[color]);
    }

    std::string rows;
    rows.reserve(image.pixels.size() + image.height);
    int left_in_row = 0;
    for (const ColorRun& run : runs) {
        if (left_in_row == 0) {
            rows += '\0';
            left_in_row = image.width;
        }
        rows.append(run.length, static_cast<char>(entry_of[run.color]));
        left_in_row -= run.length;
    }
    std::string header, colors, opacities;
    append_big_endian(image.width, header);
    append_big_endian(image.height, header);
    header.append({8, 3, 0, 0, 0});
    for (const Rgba& color : palette) {
        colors.append(color.begin(), color.end() - 1);
        opacities += static_cast<char>(color[3]);
    }
    std::string png = "\x89PNG\r\n\x1a\n";
    append_png_chunk("IHDR", header, png);
    append_png_chunk("PLTE", colors, png);
    append_png_chunk("tRNS", opacities, png);
    append_png_chunk("IDAT", deflated(rows, Repeats::kRuns), png);
    append_png_chunk("IEND", "", png);
    return png;
}

}  // namespace formats
