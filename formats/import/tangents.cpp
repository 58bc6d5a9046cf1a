#include "formats/import/tangents.h"

#include <algorithm>
#include <cmath>

namespace formats {

Tangent make_tangent(DVec3 direction, double handedness) {
    const physcore::Vec3 unit = is_finite(direction) ? to_float(normalize(direction)) : physcore::Vec3{};
    return {unit.x, unit.y, unit.z, handedness < 0 ? -1.0f : 1.0f};
}

Tangent make_tangent(DVec3 direction, DVec3 bitangent, DVec3 normal) {
    return make_tangent(direction, dot(cross(normal, direction), bitangent));
}

Tangent transform_tangent(const DMat3& linear, const Tangent& tangent) {
    return make_tangent(linear * direction_of(tangent), determinant(linear) < 0 ? -tangent[3] : tangent[3]);
}

void complete_tangents(SceneMesh& mesh) {
    const std::size_t count = mesh.positions.size();
    mesh.tangents.resize(count);
    for (Tangent& tangent : mesh.tangents) tangent = make_tangent(direction_of(tangent), tangent[3]);
    const auto is_missing = [](const Tangent& tangent) { return direction_of(tangent) == DVec3{}; };
    if (std::ranges::none_of(mesh.tangents, is_missing)) return;

    struct Frame {
        DVec3 right;
        DVec3 up;
        DVec3 normal;
    };
    std::vector<Frame> frames(count);
    const bool has_uvs = !mesh.uv_sets.empty() && !mesh.uv_sets[0].empty();
    for (const SceneTriangle& triangle : mesh.triangles) {
        const auto edge = [&](int to) { return mesh.positions[triangle[to]] - mesh.positions[triangle[0]]; };
        const auto step = [&](int to, int axis) {
            return has_uvs ? double{mesh.uv_sets[0][triangle[to]][axis]} - mesh.uv_sets[0][triangle[0]][axis] : 0.0;
        };
        const double sign = step(1, 0) * step(2, 1) < step(2, 0) * step(1, 1) ? -1 : 1;
        for (const std::uint32_t vertex : triangle) {
            frames[vertex].right += (edge(1) * step(2, 1) - edge(2) * step(1, 1)) * sign;
            // V runs down the image.
            frames[vertex].up += (edge(1) * step(2, 0) - edge(2) * step(1, 0)) * sign;
            frames[vertex].normal += cross(edge(1), edge(2));
        }
    }
    for (std::size_t vertex = 0; vertex < count; ++vertex) {
        if (!is_missing(mesh.tangents[vertex])) continue;
        const Frame& frame = frames[vertex];
        const DVec3 given = mesh.normals.empty() ? DVec3{} : to_double(mesh.normals[vertex]);
        const DVec3 normal = normalize(given, normalize(frame.normal, DVec3{0, 1, 0}));
        const DVec3 right = normalize(frame.right - normal * dot(normal, frame.right), perpendicular(normal));
        mesh.tangents[vertex] = make_tangent(right, frame.up, normal);
    }
}

}  // namespace formats
