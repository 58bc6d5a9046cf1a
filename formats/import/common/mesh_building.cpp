#include "formats/import/common/mesh_building.h"

#include "formats/import/common/triangulate.h"

#include <algorithm>
#include <tuple>

namespace formats::importing {
namespace {

/// Every vertex pays for the one with the most joints, so the lightest beyond this are dropped.
constexpr std::uint32_t kMaxWeightsPerVertex = 32;

void list_triangles_as_polygons(SceneMesh& mesh) {
    mesh.polygon_sizes.assign(mesh.triangles.size(), 3);
    for (const SceneTriangle& triangle : mesh.triangles) {
        mesh.polygon_corners.insert(mesh.polygon_corners.end(), triangle.begin(), triangle.end());
    }
}

/// Sums the weights that name the same vertex and joint.
void merge_repeats(std::vector<VertexWeight>& weights) {
    std::ranges::sort(weights, {}, [](const VertexWeight& w) { return std::tuple(w.vertex, w.joint, w.weight); });
    std::size_t count = 0;
    for (const VertexWeight& w : weights) {
        if (count > 0 && weights[count - 1].vertex == w.vertex && weights[count - 1].joint == w.joint) {
            weights[count - 1].weight += w.weight;
        } else {
            weights[count++] = w;
        }
    }
    weights.resize(count);
}

}  // namespace

void add_polygon(SceneMesh& mesh, std::span<const std::uint32_t> corners, int material) {
    if (corners.size() > 3 || !mesh.polygon_sizes.empty()) {
        if (mesh.polygon_sizes.empty()) list_triangles_as_polygons(mesh);
        mesh.polygon_sizes.push_back(static_cast<std::uint32_t>(corners.size()));
        mesh.polygon_corners.insert(mesh.polygon_corners.end(), corners.begin(), corners.end());
    }
    triangulate(mesh.positions, corners, mesh.triangles);
    while (mesh.triangle_materials.size() < mesh.triangles.size()) mesh.triangle_materials.push_back(material);
}

void add_strip(SceneMesh& mesh, std::span<const std::uint32_t> corners, int material) {
    for (std::size_t k = 0; k + 2 < corners.size(); ++k) {
        const SceneTriangle t{corners[k], corners[k + 1 + k % 2], corners[k + 2 - k % 2]};
        if (t[0] != t[1] && t[1] != t[2] && t[2] != t[0]) add_polygon(mesh, t, material);
    }
}

void pad_attributes(SceneMesh& mesh) {
    const std::size_t count = mesh.positions.size();
    if (!mesh.normals.empty()) mesh.normals.resize(count);
    if (!mesh.colors.empty()) mesh.colors.resize(count, {1, 1, 1, 1});
    for (std::vector<Uv>& uvs : mesh.uv_sets) uvs.resize(count);
}

void set_weights(SceneMesh& mesh, std::vector<VertexWeight> weights) {
    constexpr float kAbsurd = 1e20f;
    std::erase_if(weights, [](const VertexWeight& w) { return !(w.weight > 0 && w.weight < kAbsurd); });
    merge_repeats(weights);
    std::ranges::sort(weights, {}, [](const VertexWeight& w) { return std::tuple(w.vertex, -w.weight, w.joint); });

    std::vector<std::uint32_t> counts(mesh.positions.size());
    std::uint32_t stride = 0;
    for (const VertexWeight& w : weights) stride = std::max(stride, ++counts[w.vertex]);
    stride = std::min(stride, kMaxWeightsPerVertex);
    mesh.weights_per_vertex = stride;
    mesh.weights.assign(mesh.positions.size() * stride, {});

    const VertexWeight* run = weights.data();
    for (std::size_t vertex = 0; vertex < counts.size(); run += counts[vertex++]) {
        const std::uint32_t kept = std::min(counts[vertex], stride);
        double sum = 0;
        for (std::uint32_t k = 0; k < kept; ++k) sum += run[k].weight;
        for (std::uint32_t k = 0; k < kept; ++k) {
            mesh.weights[vertex * stride + k] = {run[k].joint, static_cast<float>(run[k].weight / sum)};
        }
    }
}

void transform_mesh(SceneMesh& mesh, const Affine& transform) {
    for (DVec3& position : mesh.positions) position = transform * position;
    const DMat3 for_normals = transpose(inverse(transform.linear));
    for (physcore::Vec3& normal : mesh.normals) normal = to_float(normalize(for_normals * to_double(normal)));
    if (determinant(transform.linear) >= 0) return;
    for (SceneTriangle& triangle : mesh.triangles) std::swap(triangle[1], triangle[2]);
    auto corner = mesh.polygon_corners.begin();
    for (const std::uint32_t size : mesh.polygon_sizes) {
        std::reverse(corner + 1, corner + size);
        corner += size;
    }
}

}  // namespace formats::importing
