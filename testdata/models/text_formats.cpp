#include "testdata/models/model.h"

#include <fmt/core.h>

namespace testdata {
namespace {

std::string coordinates(DVec3 v) { return fmt::format("{:.12g} {:.12g} {:.12g}", v.x, v.y, v.z); }

Mesh flatten(const Model& model) {
    std::vector<Mesh> meshes;
    for (const Node& node : model) meshes.push_back(moved(node.mesh, node.translation));
    return merged(meshes);
}

}  // namespace

std::string to_obj(const Model& model) {
    std::string text;
    std::size_t first = 1;
    for (const Node& node : model) {
        text += fmt::format("o {}\n", node.name);
        for (const DVec3 vertex : node.mesh.vertices) text += "v " + coordinates(vertex + node.translation) + '\n';
        if (!node.material.name.empty()) text += fmt::format("usemtl {}\n", node.material.name);
        for (const auto& [a, b, c] : node.mesh.triangles) {
            text += fmt::format("f {} {} {}\n", first + a, first + b, first + c);
        }
        first += node.mesh.vertices.size();
    }
    return text;
}

std::string to_mtl(const Model& model) {
    std::string text;
    for (const Node& node : model) {
        const auto [red, green, blue] = node.material.colour;
        const std::string entry = fmt::format("newmtl {}\nKd {} {} {}\n", node.material.name, red, green, blue);
        if (!node.material.name.empty() && text.find(entry) == std::string::npos) text += entry;
    }
    return text;
}

std::string to_ply(const Model& model) {
    const Mesh mesh = flatten(model);
    std::string text = fmt::format(
        "ply\nformat ascii 1.0\nelement vertex {}\nproperty float x\nproperty float y\nproperty float z\n"
        "element face {}\nproperty list uchar int vertex_indices\nend_header\n",
        mesh.vertices.size(), mesh.triangles.size());
    for (const DVec3 vertex : mesh.vertices) text += coordinates(vertex) + '\n';
    for (const auto& [a, b, c] : mesh.triangles) text += fmt::format("3 {} {} {}\n", a, b, c);
    return text;
}

}  // namespace testdata
