#include "pipelines/kinds/destructible/cook/inner_looks.h"

#include <algorithm>

namespace pipelines::destructible {
namespace {

using formats::Color;
using formats::Uv;
using Swatch = InnerLooks::Swatch;

constexpr std::size_t kSamplesPerBody = 96;
constexpr std::size_t kMostSwatches = 6;

/// Colours look alike when no channel differs by more.
constexpr float kAlike = 0.12f;

/// How much a colour's share of the whole body counts beside its share of the piece. Without it, a piece under a label
/// would be paper all through.
constexpr double kBodyVote = 0.7;

/// Colours clash when a channel differs by more. Shades of one paint do not.
constexpr float kClashing = 0.2f;

/// A main colour covers this share of its body, with its shades. A label or a stripe covers less.
constexpr double kMainShare = 0.15;

/// A texture is searched in a grid of this many cells a side.
constexpr int kAtlasCells = 64;

/// Under a texel of any texture, but not nothing: engines work tangents out from UVs.
constexpr double kLeastUvSide = 2e-4;

/// A texture tiles if the art covers about all of it, and crosses its borders both ways by more than a margin.
constexpr double kTiledArea = 0.8;
constexpr float kBorderMargin = 0.02f;

float color_distance(const Color& a, const Color& b) {
    return std::max({std::abs(a[0] - b[0]), std::abs(a[1] - b[1]), std::abs(a[2] - b[2]), std::abs(a[3] - b[3])});
}

/// A texture that is missing, or that the game assigns, is taken to be alike where the UVs are near.
Color texture_color(const DrawnArt& art, const formats::Image* image, Uv uv) {
    if (image != nullptr) return texel_at(*image, uv);
    return art.has_colors ? Color{1, 1, 1, 1} : Color{uv[0] - std::floor(uv[0]), uv[1] - std::floor(uv[1]), 0, 1};
}

Swatch swatch_at(const DrawnArt& art, const SurfaceSample& sample) {
    const VertexLook look = art.look_at(sample.triangle, sample.point);
    Swatch swatch{art.materials[sample.triangle], texture_color(art, art.image_of(sample.triangle), look.uvs[0]),
                  art.is_clear(sample.triangle, sample.point)};
    for (int i = 0; i < 4; ++i) swatch.color[i] *= look.color[i];
    swatch.look = {.material = swatch.art_material, .sample = look};
    return swatch;
}

bool swatches_clash(const Swatch& a, const Swatch& b) {
    return a.art_material != b.art_material || color_distance(a.color, b.color) > kClashing;
}

bool is_main_swatch(const Swatch& swatch, std::span<const Swatch> all) {
    double share = 0;
    for (const Swatch& other : all) share += swatches_clash(swatch, other) ? 0 : other.share;
    return !swatch.is_clear && share >= kMainShare;
}

const Swatch& nearest_swatch(std::span<const Swatch> swatches, const Swatch& seen) {
    return *std::ranges::min_element(swatches, {}, [&](const Swatch& swatch) {
        return std::tuple(swatch.art_material != seen.art_material, swatch.is_clear != seen.is_clear,
                          color_distance(swatch.color, seen.color));
    });
}

/// Takes the sample that most others are like, and then the same of the rest.
std::vector<Swatch> main_swatches(std::vector<Swatch> samples) {
    const auto total = static_cast<double>(samples.size());
    std::vector<Swatch> swatches;
    while (!samples.empty() && swatches.size() < kMostSwatches) {
        const auto likeness = [](const Swatch& a, const Swatch& b) {
            const bool same = a.art_material == b.art_material && a.is_clear == b.is_clear;
            return same ? std::max(0.0f, kAlike - color_distance(a.color, b.color)) : 0.0f;
        };
        Swatch best = std::ranges::max(samples, {}, [&](const Swatch& one) {
            float sum = 0;
            for (const Swatch& other : samples) sum += likeness(one, other);
            return sum;
        });
        const auto taken = std::erase_if(samples, [&](const Swatch& other) { return likeness(best, other) > 0; });
        best.share = static_cast<double>(taken) / total;
        swatches.push_back(best);
    }
    return swatches;
}

/// How the art uses one material's texture.
class TextureUse {
public:
    TextureUse(const DrawnArt& art, std::span<const std::uint32_t> triangles) {
        double area = 0, uv_area = 0;
        std::array<bool, 2> crosses{};
        for (const std::uint32_t triangle : triangles) {
            const Corners uvs = uv_corners(art, triangle);
            area += length(area_vector(art.corners(triangle)));
            uv_area += length(area_vector(uvs));
            const DVec3 low = min(min(uvs[0], uvs[1]), uvs[2]), high = max(max(uvs[0], uvs[1]), uvs[2]);
            for (int axis = 0; axis < 2; ++axis) {
                crosses[axis] =
                    crosses[axis] || std::floor(low[axis] + kBorderMargin) < std::floor(high[axis] - kBorderMargin);
            }
            has_uvs_ = has_uvs_ || low != DVec3{} || high != DVec3{};
        }
        density_ = area > 0 ? std::sqrt(uv_area / area) : 0;
        tiles_ = uv_area > kTiledArea && crosses[0] && crosses[1];
        if (tiles_ || !has_uvs_) return;
        cells_.resize(static_cast<std::size_t>(kAtlasCells) * kAtlasCells);
        for (const std::uint32_t triangle : triangles) cover(uv_corners(art, triangle));
        paint_cells(art, art.image_of(triangles[0]));
    }

    void lay_out(Swatch& swatch) const {
        InnerLook& look = swatch.look;
        if (!has_uvs_) return;
        look.density = density_;
        look.tiles = tiles_;
        look.center = look.sample.uvs[0];
        if (!tiles_) find_square(swatch);
    }

private:
    struct Cell {
        bool is_used = false;
        Color mean{};
    };

    static Corners uv_corners(const DrawnArt& art, std::uint32_t triangle) {
        Corners uvs;
        for (int i = 0; i < 3; ++i) {
            const auto [u, v] = art.looks[art.mesh.triangles[triangle][i]].uvs[0];
            uvs[i] = {u, v, 0};
        }
        return uvs;
    }

    /// Marks the cells whose middles lie in the triangle.
    void cover(Corners uvs) {
        const DVec3 middle = centroid(uvs), tile{std::floor(middle.x), std::floor(middle.y), 0};
        for (DVec3& uv : uvs) uv = (uv - tile) * double{kAtlasCells} - DVec3{0.5, 0.5, 0};
        const DVec3 low = min(min(uvs[0], uvs[1]), uvs[2]), high = max(max(uvs[0], uvs[1]), uvs[2]);
        const double turn = area_vector(uvs).z;
        if (turn == 0) return;
        const auto cell = [](double place) {
            return static_cast<int>(std::clamp<double>(std::ceil(place), 0, kAtlasCells));
        };
        for (int y = cell(low.y); y < cell(high.y); ++y) {
            for (int x = cell(low.x); x < cell(high.x); ++x) {
                const DVec3 point{static_cast<double>(x), static_cast<double>(y), 0};
                const auto is_inside = [&](int i) {
                    return area_vector({point, uvs[i], uvs[(i + 1) % 3]}).z * turn >= 0;
                };
                bool& is_used = cells_[y * kAtlasCells + x].is_used;
                is_used = is_used || (is_inside(0) && is_inside(1) && is_inside(2));
            }
        }
    }

    void paint_cells(const DrawnArt& art, const formats::Image* image) {
        constexpr int kProbes = 4;
        const auto place = [](int cell, int probe) {
            return (static_cast<float>(cell) + (static_cast<float>(probe) + 0.5f) / kProbes) / kAtlasCells;
        };
        for (int index = 0; index < std::ssize(cells_); ++index) {
            for (int probe = 0; probe < kProbes * kProbes && cells_[index].is_used; ++probe) {
                const Color color = texture_color(
                    art, image,
                    {place(index % kAtlasCells, probe % kProbes), place(index / kAtlasCells, probe / kProbes)});
                for (int i = 0; i < 4; ++i) cells_[index].mean[i] += color[i] / (kProbes * kProbes);
            }
        }
    }

    /// The largest square of cells that the art uses and that have the swatch's colour.
    void find_square(Swatch& swatch) const {
        InnerLook& look = swatch.look;
        const Uv tile{std::floor(look.center[0]), std::floor(look.center[1])};
        std::array<int, kAtlasCells + 1> above{}, row{};
        int largest = 2;
        for (int y = 0; y < kAtlasCells; ++y) {
            for (int x = 0; x < kAtlasCells; ++x) {
                Cell cell = cells_[y * kAtlasCells + x];
                for (int i = 0; i < 4; ++i) cell.mean[i] *= look.sample.color[i];
                const bool suits = cell.is_used && color_distance(cell.mean, swatch.color) < kAlike;
                const int size = row[x + 1] = suits ? 1 + std::min({row[x], above[x], above[x + 1]}) : 0;
                if (size <= largest) continue;
                largest = size;
                // From the middle of its first cell to that of its last.
                look.side = static_cast<double>(size - 1) / kAtlasCells;
                look.center = {tile[0] + static_cast<float>(2 * x + 2 - size) / (2 * kAtlasCells),
                               tile[1] + static_cast<float>(2 * y + 2 - size) / (2 * kAtlasCells)};
            }
            above = row;
        }
    }

    bool has_uvs_ = false;
    bool tiles_ = false;
    double density_ = 0;
    std::vector<Cell> cells_;
};

}  // namespace

Uv InnerLook::uv_at(DVec3 point, const DAabb& bounds, DVec3 right, DVec3 up) const {
    // An image's rows run downward.
    if (tiles) return {static_cast<float>(dot(point, right) * density), static_cast<float>(-dot(point, up) * density)};
    const double size = bounds.diagonal();
    if (!(size > 0)) return center;
    const DVec3 offset = (point - bounds.center()) * (std::max(std::min(density * size, side), kLeastUvSide) / size);
    return {static_cast<float>(center[0] + dot(offset, right)), static_cast<float>(center[1] - dot(offset, up))};
}

InnerLooks::InnerLooks(const DrawnArt& art, const TracedSolid& traced, const formats::Settings& settings)
    : art_(art), swatches_(traced.solid.parts.size()) {
    std::vector<std::vector<std::uint32_t>> by_body(swatches_.size());
    for (const SolidPart& part : traced.solid.parts) {
        by_body[part.body].insert(by_body[part.body].end(), traced.sources.begin() + part.first_triangle,
                                  traced.sources.begin() + part.first_cap);
    }
    std::map<std::int32_t, std::vector<std::uint32_t>> by_material;
    for (std::uint32_t triangle = 0; triangle < art.materials.size(); ++triangle)
        by_material[art.materials[triangle]].push_back(triangle);
    std::map<std::int32_t, TextureUse> uses;

    const bool is_asked = settings.stated.contains("fracture.interior_material");
    const bool is_offered =
        std::ranges::count(art.scene_materials, settings.fracture.interior_material, &formats::SceneMaterial::name) > 0;
    for (std::size_t body = 0; body < swatches_.size(); ++body) {
        std::vector<Swatch> samples;
        for (const SurfaceSample& sample :
             sample_triangles(art.mesh, by_body[body], std::min(kSamplesPerBody, 2 * by_body[body].size())))
            samples.push_back(swatch_at(art, sample));
        swatches_[body] = main_swatches(std::move(samples));
        for (Swatch& swatch : swatches_[body]) {
            const std::int32_t material = swatch.art_material;
            if (is_asked || (is_offered && !swatch.is_clear)) {
                swatch.look = {.material = formats::kInteriorMaterial, .density = settings.fracture.uv_scale};
            } else if (settings.stated.contains("fracture.uv_scale")) {
                swatch.look.density = settings.fracture.uv_scale;
            } else {
                uses.try_emplace(material, art, by_material[material]).first->second.lay_out(swatch);
            }
        }
        if (swatches_[body].empty()) swatches_[body].emplace_back();
    }
}

bool InnerLooks::is_mixed(std::uint32_t body) const {
    const std::vector<Swatch>& swatches = swatches_[body];
    return std::ranges::any_of(swatches, [&](const Swatch& swatch) {
        return swatches_clash(swatch, swatches[0]) && is_main_swatch(swatch, swatches);
    });
}

const InnerLook& InnerLooks::behind(std::uint32_t body, const SurfaceSample& outside, const InnerLook& usual) const {
    const std::vector<Swatch>& swatches = swatches_[body];
    const Swatch& own = *std::ranges::find(swatches, &usual, [](const Swatch& swatch) { return &swatch.look; });
    const Corners corners = art_.corners(outside.triangle);
    // Clear of the edges, beyond which a texture holds something else.
    const auto swatch_toward = [&](DVec3 point) {
        return swatch_at(art_, {outside.triangle, lerp(centroid(corners), point, 0.7)});
    };
    const Swatch seen = swatch_toward(outside.point);
    const Swatch& local = nearest_swatch(swatches, seen);
    // A pattern within the triangle, such as mortar between bricks, is only paint.
    const auto is_alike = [&](DVec3 corner) {
        const Swatch there = swatch_toward(corner);
        return swatches_clash(nearest_swatch(swatches, there), own) && !swatches_clash(there, seen);
    };
    const bool is_other = swatches_clash(local, own) && !swatches_clash(local, seen) && is_main_swatch(local, swatches);
    return is_other && std::ranges::all_of(corners, is_alike) ? local.look : own.look;
}

BodyLooks InnerLooks::choose(std::uint32_t body, std::span<const SurfaceSample> samples) const {
    const std::vector<Swatch>& swatches = swatches_[body];
    std::vector<double> votes(swatches.size());
    std::size_t clear = 0;
    for (const SurfaceSample& sample : samples) {
        const Swatch seen = swatch_at(art_, sample);
        clear += seen.is_clear ? 1 : 0;
        votes[&nearest_swatch(swatches, seen) - swatches.data()] += 1 / static_cast<double>(samples.size());
    }
    const auto best = [&](bool is_clear) {
        const auto rank = [&](const Swatch& swatch) {
            // What is cut out of a leaf's texture is no matter.
            const bool is_hole =
                swatch.is_clear && art_.scene_materials[swatch.art_material].alpha_mode == formats::AlphaMode::kMask;
            return std::tuple(!is_hole, swatch.is_clear == is_clear,
                              votes[&swatch - swatches.data()] + kBodyVote * swatch.share);
        };
        return &std::ranges::max_element(swatches, {}, rank)->look;
    };
    return {best(clear > 0 && clear == samples.size()), best(clear > 0)};
}

}  // namespace pipelines::destructible
