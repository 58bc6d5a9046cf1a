#include "formats/import/common/mesh_building.h"

#include "formats/import/common/refusal.h"
#include "formats/import/tangents.h"

#include <algorithm>
#include <tuple>
#include <utility>

namespace formats::importing {
namespace {

/// Every vertex pays for the one with the most joints, so the lightest beyond this are dropped.
constexpr std::uint32_t kMaxWeightsPerVertex = 32;

/// Far beyond any art, and small enough that products of coordinates stay finite.
constexpr double kMaxCoordinate = 1e30;

void list_triangles_as_polygons(SceneMesh& mesh) {
    mesh.polygon_sizes.assign(mesh.triangles.size(), 3);
    for (const SceneTriangle& triangle : mesh.triangles) {
        mesh.polygon_corners.insert(mesh.polygon_corners.end(), triangle.begin(), triangle.end());
    }
}

/// It takes the joints of the nearer end.
std::uint32_t add_vertex_between(SceneMesh& mesh, std::uint32_t from, std::uint32_t to, double share) {
    const auto blend = [&](auto& values) {
        if (values.empty()) return;
        auto value = values[from];
        for (std::size_t k = 0; k < value.size(); ++k)
            value[k] += (values[to][k] - value[k]) * static_cast<float>(share);
        values.push_back(value);
    };
    blend(mesh.colors);
    blend(mesh.tangents);
    std::ranges::for_each(mesh.uv_sets, blend);
    if (!mesh.normals.empty())
        mesh.normals.push_back(lerp(mesh.normals[from], mesh.normals[to], static_cast<float>(share)));
    const std::size_t weights = std::size_t{share < 0.5 ? from : to} * mesh.weights_per_vertex;
    for (std::size_t k = 0; k < mesh.weights_per_vertex; ++k) mesh.weights.push_back(mesh.weights[weights + k]);
    mesh.positions.push_back(lerp(mesh.positions[from], mesh.positions[to], share));
    return static_cast<std::uint32_t>(mesh.positions.size() - 1);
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
    mesh.triangles.push_back({corners[0], corners[1], corners[2]});
    mesh.triangle_materials.push_back(material);
}

bool triangulate_polygons(SceneMesh& mesh, Triangulator triangulate) {
    if (mesh.polygon_sizes.empty()) return true;
    if (triangulate == nullptr) refuse("it has polygons, and the importer was given nothing to triangulate them with");
    const std::vector<std::uint32_t> sizes = std::exchange(mesh.polygon_sizes, {});
    const std::vector<std::uint32_t> all_corners = std::exchange(mesh.polygon_corners, {});
    const std::vector<int> materials = std::exchange(mesh.triangle_materials, {});
    mesh.triangles.clear();
    const auto list = [&](std::span<const std::uint32_t> polygon) {
        mesh.polygon_sizes.push_back(static_cast<std::uint32_t>(polygon.size()));
        mesh.polygon_corners.insert(mesh.polygon_corners.end(), polygon.begin(), polygon.end());
    };

    bool all_simple = true;
    std::vector<std::uint32_t> vertices;
    std::vector<DVec3> points;
    std::vector<SceneTriangle> triangles;
    std::vector<double> added;
    auto next = all_corners.begin();
    for (std::size_t face = 0; face < sizes.size(); next += sizes[face++]) {
        const std::size_t size = sizes[face];
        vertices.assign(next, next + sizes[face]);
        points.clear();
        triangles.clear();
        added.clear();
        for (const std::uint32_t vertex : vertices) points.push_back(corner_position(mesh, vertex));
        if (size == 3) triangles.push_back({0, 1, 2});
        const bool is_simple = size == 3 || triangulate(points, triangles, added);
        all_simple = all_simple && is_simple;
        for (const double place : added) {
            const auto edge = static_cast<std::size_t>(place);
            vertices.push_back(add_vertex_between(mesh, vertices[edge % size], vertices[(edge + 1) % size],
                                                  place - static_cast<double>(edge)));
        }
        const bool stays = is_simple && triangles.size() + 2 == size;
        if (stays) list(vertices);
        for (const auto& [a, b, c] : triangles) {
            mesh.triangles.push_back({vertices[a], vertices[b], vertices[c]});
            mesh.triangle_materials.push_back(materials[face]);
            if (!stays) list(mesh.triangles.back());
        }
    }
    return all_simple;
}

bool is_sane(DVec3 v) { return is_finite(v) && max_component(abs(v)) < kMaxCoordinate; }

DVec3 corner_position(const SceneMesh& mesh, std::uint32_t vertex) {
    const DVec3 p = mesh.positions[vertex];
    if (is_sane(p)) return p;
    refuse("the mesh \"{}\" has a coordinate that is NaN, infinite or absurdly large: ({}, {}, {})", mesh.name, p.x,
           p.y, p.z);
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
    if (!mesh.tangents.empty()) mesh.tangents.resize(count);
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
    for (Tangent& tangent : mesh.tangents) tangent = transform_tangent(transform.linear, tangent);
    if (determinant(transform.linear) >= 0) return;
    for (SceneTriangle& triangle : mesh.triangles) std::swap(triangle[1], triangle[2]);
    auto corner = mesh.polygon_corners.begin();
    for (const std::uint32_t size : mesh.polygon_sizes) {
        std::reverse(corner + 1, corner + size);
        corner += size;
    }
}

}  // namespace formats::importing
