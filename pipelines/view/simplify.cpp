#include "pipelines/view/simplify.h"

#include <meshoptimizer.h>

#include <algorithm>
#include <map>

namespace pipelines {

using formats::SceneTriangle;
using formats::ViewMesh;
using formats::ViewVertex;

namespace {

using Indices = std::vector<std::uint32_t>;

constexpr std::size_t kLeastCap = 48;
constexpr std::uint32_t kUnused = ~0U;

/// How far a careful collapse may move the surface, as a share of the mesh's size.
constexpr float kMostError = 0.01f;

/// Careful collapses of more triangles than this would take seconds, so a grid thins them first.
constexpr std::size_t kMostCollapsed = 400'000;

Indices collapsed(const ViewMesh& mesh, const Indices& indices, std::size_t most) {
    Indices result(indices.size());
    result.resize(meshopt_simplify(result.data(), indices.data(), indices.size(), &mesh.vertices[0].position.x,
                                   mesh.vertices.size(), sizeof(ViewVertex), 3 * most, kMostError, 0, nullptr));
    return result.empty() ? indices : result;
}

Indices clustered(const ViewMesh& mesh, const Indices& indices, std::size_t most) {
    Indices result(indices.size());
    result.resize(meshopt_simplifySloppy(result.data(), indices.data(), indices.size(), &mesh.vertices[0].position.x,
                                         mesh.vertices.size(), sizeof(ViewVertex), 3 * most, 1, nullptr));
    return result;
}

/// Makes vertices one whose first `bytes` are the same.
Indices welded(const ViewMesh& mesh, const Indices& indices, std::size_t bytes) {
    Indices result(indices.size());
    meshopt_generateShadowIndexBuffer(result.data(), indices.data(), indices.size(), mesh.vertices.data(),
                                      mesh.vertices.size(), bytes, sizeof(ViewVertex));
    return result;
}

/// Keeps the vertices that are used, in the order of their first use, which is what packs well.
void set_triangles(ViewMesh& mesh, const Indices& indices) {
    Indices renamed(mesh.vertices.size(), kUnused);
    std::vector<ViewVertex> kept;
    const auto rename = [&](std::uint32_t vertex) {
        if (renamed[vertex] == kUnused) {
            renamed[vertex] = static_cast<std::uint32_t>(kept.size());
            kept.push_back(mesh.vertices[vertex]);
        }
        return renamed[vertex];
    };
    mesh.triangles.resize(indices.size() / 3);
    for (std::size_t corner = 0; corner < indices.size(); ++corner)
        mesh.triangles[corner / 3][corner % 3] = rename(indices[corner]);
    for (auto& line : mesh.lines) line = {rename(line[0]), rename(line[1])};
    mesh.vertices = std::move(kept);
}

Indices corners_of_triangles(const ViewMesh& mesh) {
    Indices indices;
    indices.reserve(3 * mesh.triangles.size());
    for (const SceneTriangle& triangle : mesh.triangles)
        indices.insert(indices.end(), triangle.begin(), triangle.end());
    return indices;
}

}  // namespace

std::size_t triangle_cap(std::span<const TriangleDemand> demands, std::size_t budget) {
    std::size_t low = kLeastCap;
    for (std::size_t high = budget; low < high;) {
        const std::size_t cap = (low + high + 1) / 2;
        std::size_t total = 0;
        for (const auto& [triangles, count] : demands) total += count * std::min(triangles, cap);
        if (total <= budget) {
            low = cap;
        } else {
            high = cap - 1;
        }
    }
    return low;
}

void simplify(ViewMesh& mesh, std::size_t most) {
    if (mesh.triangles.empty()) return;
    Indices indices = corners_of_triangles(mesh);
    if (indices.size() > 3 * kMostCollapsed && most < kMostCollapsed)
        indices = clustered(mesh, indices, kMostCollapsed);
    set_triangles(mesh, welded(mesh, indices, sizeof(ViewVertex)));
    indices = corners_of_triangles(mesh);

    // Each way is cruder than the one before, and so is worth some excess to avoid.
    const auto is_far_over = [&] { return indices.size() / 3 > 2 * most; };
    if (indices.size() / 3 > most) indices = collapsed(mesh, indices, most);
    if (is_far_over()) {
        set_triangles(mesh, welded(mesh, indices, sizeof(ViewVertex::position)));
        for (ViewVertex& vertex : mesh.vertices) vertex.normal = {};
        indices = collapsed(mesh, corners_of_triangles(mesh), most);
    }
    if (is_far_over()) indices = clustered(mesh, indices, most);

    meshopt_optimizeVertexCache(indices.data(), indices.data(), indices.size(), mesh.vertices.size());
    set_triangles(mesh, indices);
    std::ranges::stable_sort(mesh.triangles, {}, [&](const SceneTriangle& t) { return mesh.vertices[t[0]].material; });
    set_triangles(mesh, corners_of_triangles(mesh));
}

ViewMesh make_view_mesh(std::span<const SceneTriangle> triangles, std::span<const int> materials,
                        std::size_t vertex_count, physcore::FunctionRef<ViewVertex(std::uint32_t)> vertex) {
    ViewMesh mesh{.triangles = {triangles.begin(), triangles.end()}};
    mesh.vertices.reserve(vertex_count);
    for (std::uint32_t index = 0; index < vertex_count; ++index) mesh.vertices.push_back(vertex(index));

    std::vector<bool> claimed(vertex_count);
    std::map<std::pair<std::uint32_t, int>, std::uint32_t> copies;
    for (std::size_t triangle = 0; triangle < materials.size(); ++triangle) {
        const int material = materials[triangle];
        for (std::uint32_t& corner : mesh.triangles[triangle]) {
            if (claimed[corner] && mesh.vertices[corner].material != material) {
                const auto [copy, is_new] = copies.try_emplace({corner, material}, mesh.vertices.size());
                if (is_new) mesh.vertices.push_back(vertex(corner));
                corner = copy->second;
            } else {
                claimed[corner] = true;
            }
            mesh.vertices[corner].material = material;
        }
    }
    return mesh;
}

void append(ViewMesh& mesh, const ViewMesh& more) {
    const auto first = static_cast<std::uint32_t>(mesh.vertices.size());
    mesh.vertices.insert(mesh.vertices.end(), more.vertices.begin(), more.vertices.end());
    for (const auto& [a, b, c] : more.triangles) mesh.triangles.push_back({first + a, first + b, first + c});
    for (const auto& [a, b] : more.lines) mesh.lines.push_back({first + a, first + b});
}

}  // namespace pipelines
