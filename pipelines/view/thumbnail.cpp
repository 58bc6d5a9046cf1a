#include "pipelines/view/thumbnail.h"

#include <algorithm>
#include <cmath>

namespace pipelines {

using namespace formats;
using physcore::Aabb;
using physcore::Vec3;

namespace {

constexpr int kWidth = 320;
constexpr int kHeight = 224;

/// Samples along a pixel's side.
constexpr int kSamples = 2;

/// The share of the picture that the model may fill.
constexpr float kFill = 0.84f;

/// Towards the camera, for a thing and for a place, as the page's camera starts; and towards the light.
constexpr Vec3 kToEye{0.52f, 0.4f, 0.755f};
constexpr Vec3 kToEyeOverPlace{0.42f, 0.68f, 0.6f};
constexpr Vec3 kToLight{-0.25f, 0.8f, 0.545f};

/// Without normals, a corner is shaded as smooth where its face is within 18 degrees of the mean of those around it.
constexpr float kSmoothCosine = 0.95f;

/// Linear, as the page paints art that has no material.
constexpr Color kClay{0.56f, 0.54f, 0.5f, 1};

/// Calls `visit(pixel, weights)` for each pixel whose centre the triangle covers. The weights are its corners'.
template <class Visit>
void rasterize(const std::array<Vec3, 3>& corners, int width, int height, Visit visit) {
    const auto& [a, b, c] = corners;
    const float area = (b.x - a.x) * (c.y - a.y) - (c.x - a.x) * (b.y - a.y);
    if (!std::isnormal(area)) return;
    const auto pixel_at = [](float place, int size) {
        return static_cast<int>(std::clamp<float>(place + 0.5f, 0, size));
    };
    const Vec3 low = min(a, min(b, c)), high = max(a, max(b, c));
    for (int row = pixel_at(low.y, height), end_row = pixel_at(high.y, height); row < end_row; ++row) {
        for (int column = pixel_at(low.x, width), end = pixel_at(high.x, width); column < end; ++column) {
            const float x = column + 0.5f - a.x, y = row + 0.5f - a.y;
            const float u = (x * (c.y - a.y) - y * (c.x - a.x)) / area, v = (y * (b.x - a.x) - x * (b.y - a.y)) / area;
            if (std::min({u, v, 1 - u - v}) >= -1e-5f) visit(row * width + column, Vec3{1 - u - v, u, v});
        }
    }
}

/// How much sky the model hides from each spot of the floor under it.
class FloorShadow {
public:
    FloorShadow(const ViewMesh& mesh, const Aabb& bounds) : bounds_(bounds), cell_(1.5f * bounds.diagonal() / kCells) {
        for (const SceneTriangle& triangle : mesh.triangles) {
            std::array<Vec3, 3> corners;
            for (int k = 0; k < 3; ++k) corners[k] = on_grid(mesh.vertices[triangle[k]].position);
            rasterize(corners, kCells, kCells, [&](int cell, Vec3 weights) {
                const float height = dot(weights, Vec3{corners[0].z, corners[1].z, corners[2].z});
                dark_[cell] = std::max(dark_[cell], 1 / (1 + 0.06f * height));
            });
        }
        for (int pass = 0; pass < 12; ++pass) {
            const int step = pass % 2 == 0 ? 1 : kCells;
            const std::vector<float> sharp = dark_;
            for (int cell = 2 * step; cell < kCells * kCells - 2 * step; ++cell) {
                dark_[cell] = (sharp[cell - 2 * step] + sharp[cell - step] + sharp[cell] + sharp[cell + step] +
                               sharp[cell + 2 * step]) /
                              5;
            }
        }
    }

    [[nodiscard]] float at(Vec3 position) const {
        const Vec3 place = on_grid(position) - Vec3{0.5f, 0.5f, 0};
        if (!is_finite(place) || std::min(place.x, place.y) < 0 || std::max(place.x, place.y) >= kCells - 1) return 0;
        const int column = static_cast<int>(place.x), row = static_cast<int>(place.y);
        const auto across = [&](int cell) { return std::lerp(dark_[cell], dark_[cell + 1], place.x - column); };
        return std::lerp(across(row * kCells + column), across((row + 1) * kCells + column), place.y - row);
    }

private:
    static constexpr int kCells = 128;

    /// In cells, with the height last.
    [[nodiscard]] Vec3 on_grid(Vec3 position) const {
        const Vec3 offset = (position - bounds_.center()) / cell_;
        return {offset.x + kCells / 2.0f, offset.z + kCells / 2.0f, (position.y - bounds_.low.y) / cell_};
    }

    Aabb bounds_;
    float cell_;
    std::vector<float> dark_ = std::vector<float>(std::size_t{kCells} * kCells);
};

class Painter {
public:
    Painter(const ViewMesh& mesh, const ViewModel& model)
        : mesh_(mesh),
          model_(model),
          to_eye_(normalize(model.is_place ? kToEyeOverPlace : kToEye)),
          right_(normalize(cross(Vec3{0, 1, 0}, to_eye_))),
          down_(cross(right_, to_eye_)) {
        for (const std::string& image : model.images) textures_.push_back(decode_image(image));
        const physcore::DAabb focus = model.focus.grown(0.01 * model.focus.diagonal());
        Aabb seen;
        for (const ViewVertex& vertex : mesh.vertices) {
            bounds_.add(vertex.position);
            if (focus.contains(model.origin + to_double(vertex.position))) seen.add(on_screen(vertex.position));
        }
        if (seen.empty()) seen = {-Vec3{1, 1, 1} * bounds_.diagonal(), Vec3{1, 1, 1} * bounds_.diagonal()};
        scale_ = kFill * kSamples * std::min(kWidth / seen.size().x, kHeight / seen.size().y);
        shift_ = Vec3{kWidth, kHeight, 0} * (kSamples / 2.0f) - seen.center() * scale_;
    }

    Image paint() {
        mean_normals_.resize(mesh_.vertices.size());
        for (std::size_t triangle = 0; triangle < mesh_.triangles.size(); ++triangle) {
            for (const std::uint32_t vertex : mesh_.triangles[triangle]) mean_normals_[vertex] += face_normal(triangle);
        }
        for (Vec3& normal : mean_normals_) normal = normalize(normal);
        for (std::size_t triangle = 0; triangle < mesh_.triangles.size(); ++triangle) draw(triangle);
        const FloorShadow shadow(model_.is_place ? ViewMesh{} : mesh_, bounds_);
        Image image{kWidth, kHeight};
        for (int pixel = 0; pixel < kWidth * kHeight; ++pixel) {
            const int row = pixel / kWidth, column = pixel % kWidth;
            Vec3 sum;
            float covered = 0;
            for (int k = 0; k < kSamples * kSamples; ++k) {
                const Sample& sample =
                    samples_[(row * kSamples + k / kSamples) * kWidth * kSamples + column * kSamples + k % kSamples];
                if (sample.triangle < 0) continue;
                sum += shade(sample) / float{kSamples * kSamples};
                covered += 1.0f / (kSamples * kSamples);
            }
            // It fades towards the picture's edge, where it would be cut off.
            const float inside =
                std::min(std::min({row, column, kHeight - 1 - row, kWidth - 1 - column}) / 14.0f, 1.0f);
            const float alpha = covered + (1 - covered) * 0.36f * inside * shadow.at(floor_under(column, row));
            const auto byte = [](float value) {
                return static_cast<std::uint8_t>(std::lround(255 * std::clamp(value, 0.0f, 1.0f)));
            };
            const Vec3 color = covered > 0 ? sum / alpha : Vec3{};
            image.pixels.push_back({byte(color.x), byte(color.y), byte(color.z), byte(alpha)});
        }
        return image;
    }

private:
    struct Sample {
        float nearness = -Aabb::kHuge;
        int triangle = -1;
        Vec3 weights;
    };

    /// In samples from the top left, and then the nearness.
    [[nodiscard]] Vec3 on_screen(Vec3 p) const {
        return Vec3{dot(p, right_), dot(p, down_), dot(p, to_eye_)} * scale_ + shift_;
    }

    [[nodiscard]] Vec3 floor_under(int column, int row) const {
        const Vec3 offset = (Vec3{column + 0.5f, row + 0.5f, 0} * float{kSamples} - shift_) / scale_;
        const Vec3 point = right_ * offset.x + down_ * offset.y;
        return point + to_eye_ * ((bounds_.low.y - point.y) / to_eye_.y);
    }

    [[nodiscard]] const ViewVertex& corner(std::size_t triangle, int k) const {
        return mesh_.vertices[mesh_.triangles[triangle][k]];
    }

    [[nodiscard]] Vec3 face_normal(std::size_t triangle) const {
        const Vec3 first = corner(triangle, 0).position;
        return normalize(cross(corner(triangle, 1).position - first, corner(triangle, 2).position - first));
    }

    void draw(std::size_t triangle) {
        const int index = corner(triangle, 0).material;
        const SceneMaterial* material = index < 0 ? nullptr : &model_.materials[index];
        if (model_.is_place && dot(face_normal(triangle), to_eye_) < 0) return;
        const bool has_holes =
            material != nullptr && material->alpha_mode != AlphaMode::kOpaque && material->base_color_image >= 0;
        std::array<Vec3, 3> corners;
        for (int k = 0; k < 3; ++k) corners[k] = on_screen(corner(triangle, k).position);
        rasterize(corners, kWidth * kSamples, kHeight * kSamples, [&](int place, Vec3 weights) {
            const Sample sample{dot(weights, Vec3{corners[0].z, corners[1].z, corners[2].z}),
                                static_cast<int>(triangle), weights};
            if (sample.nearness > samples_[place].nearness && (!has_holes || texel(sample, *material)[3] > 0.3f))
                samples_[place] = sample;
        });
    }

    /// Linear, taking sRGB's curve for a square.
    [[nodiscard]] Color texel(const Sample& sample, const SceneMaterial& material) const {
        const int index = material.base_color_image;
        if (index < 0) return {1, 1, 1, 1};
        const std::optional<Image>& texture = textures_[index];
        if (!texture) return {1, 1, 1, 1};
        const auto place = [&](int axis, int size) {
            float uv = 0;
            for (int k = 0; k < 3; ++k) uv += sample.weights[k] * corner(sample.triangle, k).uv[axis];
            return std::isfinite(uv) ? std::min(static_cast<int>((uv - std::floor(uv)) * size), size - 1) : 0;
        };
        const auto [red, green, blue, alpha] =
            texture->pixels[place(1, texture->height) * texture->width + place(0, texture->width)];
        return {red * red / 65025.0f, green * green / 65025.0f, blue * blue / 65025.0f, alpha / 255.0f};
    }

    /// In sRGB.
    [[nodiscard]] Vec3 shade(const Sample& sample) const {
        const auto rgb = [](const Color& color) { return Vec3{color[0], color[1], color[2]}; };
        Vec3 normal;
        Vec3 color;
        const Vec3 face = face_normal(sample.triangle);
        for (int k = 0; k < 3; ++k) {
            const Vec3 given = corner(sample.triangle, k).normal;
            const Vec3 mean = mean_normals_[mesh_.triangles[sample.triangle][k]];
            normal += (given != Vec3{} ? given : dot(mean, face) > kSmoothCosine ? mean : face) * sample.weights[k];
            color += rgb(corner(sample.triangle, k).color) * sample.weights[k];
        }
        normal = normalize(normal, face);
        if (dot(normal, face) * dot(face, to_eye_) < 0) normal = -normal;

        const int index = corner(sample.triangle, 0).material;
        const SceneMaterial* material = index < 0 ? nullptr : &model_.materials[index];
        color =
            multiply(color, material ? multiply(rgb(material->base_color), rgb(texel(sample, *material))) : rgb(kClay));
        const float light = 0.26f + 0.1f * normal.y + 0.62f * std::max(dot(normal, kToLight), 0.0f) +
                            0.12f * std::max(dot(normal, to_eye_), 0.0f);
        float gleam = std::max(dot(normal, normalize(kToLight + to_eye_)), 0.0f);
        for (int squaring = 0; squaring < 4; ++squaring) gleam *= gleam;
        const auto channel = [&](float value) {
            return std::sqrt(std::clamp(value * light + 0.04f * gleam + 0.008f, 0.0f, 1.0f));
        };
        return {channel(color.x), channel(color.y), channel(color.z)};
    }

    const ViewMesh& mesh_;
    const ViewModel& model_;
    Vec3 to_eye_;
    Vec3 right_;
    Vec3 down_;
    float scale_ = 1;
    Vec3 shift_;
    Aabb bounds_;
    std::vector<Vec3> mean_normals_;
    std::vector<std::optional<Image>> textures_;
    std::vector<Sample> samples_ = std::vector<Sample>(std::size_t{kWidth} * kHeight * kSamples * kSamples);
};

}  // namespace

Image draw_thumbnail(const ViewMesh& mesh, const ViewModel& model) { return Painter(mesh, model).paint(); }

}  // namespace pipelines
