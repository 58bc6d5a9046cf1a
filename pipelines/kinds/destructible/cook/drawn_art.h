#pragma once

#include "formats/import/tangents.h"
#include "formats/view/image.h"
#include "pipelines/core/cook/cook_context.h"

#include <map>

namespace pipelines::destructible {

/// As many as any engine draws.
inline constexpr std::size_t kMostUvSets = 8;

/// What a vertex has besides its position.
struct VertexLook {
    physcore::Vec3 normal;
    formats::Tangent tangent{};
    formats::Color color{1, 1, 1, 1};
    std::array<formats::Uv, kMostUvSets> uvs{};

    friend bool operator==(const VertexLook&, const VertexLook&) = default;
};

/// All that an asset draws, about its origin.
struct DrawnArt {
    /// First the triangles of `Art::mesh`, in their order, then those of the visual nodes. It has no tags.
    Mesh mesh;

    /// One per position.
    std::vector<VertexLook> looks;
    std::size_t uv_sets = 0;
    bool has_colors = false;
    bool has_tangents = false;

    /// One per triangle: an index into `scene_materials`, or -1.
    std::vector<std::int32_t> materials;
    std::span<const formats::SceneMaterial> scene_materials;

    /// The base colour textures that could be read, by their index in the scene.
    std::map<int, formats::Image> images;

    [[nodiscard]] Corners corners(std::uint32_t triangle) const {
        return corners_of(mesh.positions, mesh.triangles[triangle]);
    }

    /// A plain one for a triangle that has none.
    [[nodiscard]] const formats::SceneMaterial& material_of(std::uint32_t triangle) const;

    /// Null when it has none that could be read.
    [[nodiscard]] const formats::Image* image_of(std::uint32_t triangle) const;

    /// At about the nearest point of the triangle.
    [[nodiscard]] VertexLook look_at(std::uint32_t triangle, DVec3 point) const;

    /// Whether one sees through the triangle there, as through glass or a cut-out.
    [[nodiscard]] bool is_clear(std::uint32_t triangle, DVec3 point) const;
};

[[nodiscard]] DrawnArt gather_drawn_art(const CookContext& work);

/// The nearest texel of an image that repeats, from 0 to 1.
[[nodiscard]] formats::Color texel_at(const formats::Image& image, formats::Uv uv);

/// A point of some surface, and the triangle that it lies on.
struct SurfaceSample {
    std::uint32_t triangle = 0;
    DVec3 point;
};

/// Spreads `count` points evenly over the area of some triangles of a mesh. None when they have no area.
[[nodiscard]] std::vector<SurfaceSample> sample_triangles(const Mesh& mesh, std::span<const std::uint32_t> triangles,
                                                          std::size_t count);

}  // namespace pipelines::destructible
