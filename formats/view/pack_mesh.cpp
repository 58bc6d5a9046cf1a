#include "formats/view/pack_mesh.h"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace formats {
namespace {

/// Positions are rounded to this share of the mesh's size, and never to more than this many metres.
constexpr double kPositionShare = 1.0 / 16384;
constexpr double kCoarsestPosition = 0.002;

constexpr double kNormalStep = 1.0 / 48;
constexpr double kUvStep = 1.0 / 4096;
constexpr double kColorStep = 1.0 / 255;
constexpr double kWeightStep = 1.0 / 128;

std::array<float, 3> components(physcore::Vec3 v) { return {v.x, v.y, v.z}; }

template <class T, std::size_t kWidth>
std::array<T, kWidth> components(const std::array<T, kWidth>& values) {
    return values;
}

template <class T>
std::array<T, 1> components(T value) {
    return {value};
}

template <class Rows>
Json pack_indices(const Rows& rows, Packer& packer) {
    std::vector<double> numbers;
    for (const auto& row : rows) numbers.insert(numbers.end(), row.begin(), row.end());
    return packer.add_numbers(numbers, 1, 1, rows.front().size());
}

/// Runs of triangles with one material.
Json material_runs(const ViewMesh& mesh) {
    std::vector<std::array<std::int64_t, 2>> runs;
    for (const SceneTriangle& triangle : mesh.triangles) {
        const int material = mesh.vertices[triangle[0]].material;
        if (runs.empty() || runs.back()[0] != material) runs.push_back({material, 0});
        ++runs.back()[1];
    }
    return runs;
}

}  // namespace

double value_step(const ValueScale& scale) { return std::abs(double{scale.high} - scale.low) / 200; }

Json pack_mesh(const ViewMesh& mesh, const ValueScale& scale, bool deforms, Packer& packer) {
    Json json = Json::object();
    const auto add = [&](const char* name, auto field, double step, bool always = false) {
        const ViewVertex plain;
        const auto is_set = [&](const ViewVertex& vertex) { return vertex.*field != plain.*field; };
        if (!always && std::ranges::none_of(mesh.vertices, is_set)) return;
        std::vector<double> numbers;
        for (const ViewVertex& vertex : mesh.vertices) {
            for (const auto component : components(vertex.*field)) numbers.push_back(component);
        }
        json[name] = packer.add_numbers(numbers, components(plain.*field).size(), step);
    };
    physcore::Aabb bounds;
    for (const ViewVertex& vertex : mesh.vertices) bounds.add(vertex.position);
    const double size = bounds.diagonal() > 0 ? bounds.diagonal() : 1;
    add("positions", &ViewVertex::position, std::min(kPositionShare * size, kCoarsestPosition), true);
    if (!deforms) add("normals", &ViewVertex::normal, kNormalStep);
    add("uvs", &ViewVertex::uv, kUvStep);
    add("colors", &ViewVertex::color, kColorStep);
    add("values", &ViewVertex::value, value_step(scale));
    add("bones", &ViewVertex::bones, 1);
    add("weights", &ViewVertex::weights, kWeightStep);
    if (deforms) add("sources", &ViewVertex::source, 1, true);
    if (!mesh.lines.empty()) json["lines"] = pack_indices(mesh.lines, packer);
    if (!mesh.triangles.empty()) json["triangles"] = pack_indices(mesh.triangles, packer);
    json["runs"] = material_runs(mesh);
    return json;
}

}  // namespace formats
