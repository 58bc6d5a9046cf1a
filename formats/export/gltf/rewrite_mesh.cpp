#include "formats/export/gltf/art_file.h"

#include <algorithm>
#include <map>

namespace formats::exporting {
namespace {

/// The triangles of one material, over the vertices that they use.
struct Primitive {
    std::vector<SceneTriangle> triangles;

    /// In the `SceneMesh`.
    std::vector<std::uint32_t> vertices;
};

std::map<int, Primitive> split_by_material(const SceneMesh& mesh) {
    std::map<int, Primitive> primitives;
    for (std::size_t i = 0; i < mesh.triangles.size(); ++i) {
        primitives[mesh.triangle_materials[i]].triangles.push_back(mesh.triangles[i]);
    }
    for (auto& [material, primitive] : primitives) {
        std::vector<std::uint32_t> own_index(mesh.positions.size(), UINT32_MAX);
        for (SceneTriangle& triangle : primitive.triangles) {
            for (std::uint32_t& corner : triangle) {
                if (own_index[corner] == UINT32_MAX) {
                    own_index[corner] = static_cast<std::uint32_t>(primitive.vertices.size());
                    primitive.vertices.push_back(corner);
                }
                corner = own_index[corner];
            }
        }
    }
    return primitives;
}

std::array<float, 3> components(physcore::Vec3 v) { return {v.x, v.y, v.z}; }

/// `value_of` gives an array of floats for a vertex of the `SceneMesh`.
template <class ValueOf>
std::size_t add_attribute(Glb& glb, const Primitive& primitive, ValueOf value_of, DataUse use = DataUse::kAttribute) {
    std::vector<float> values;
    for (const std::uint32_t vertex : primitive.vertices)
        std::ranges::copy(value_of(vertex), std::back_inserter(values));
    return glb.add_floats(values, values.size() / primitive.vertices.size(), use);
}

/// glTF allows no zero normal, so a vertex without one takes that of a face.
std::vector<physcore::Vec3> complete_normals(const SceneMesh& mesh) {
    std::vector<physcore::Vec3> normals = mesh.normals;
    if (normals.empty()) return normals;
    for (const auto& [a, b, c] : mesh.triangles) {
        for (const std::uint32_t corner : {a, b, c}) {
            if (normals[corner] != physcore::Vec3{}) continue;
            const DVec3 area = cross(mesh.positions[b] - mesh.positions[a], mesh.positions[c] - mesh.positions[a]);
            normals[corner] = to_float(normalize(area, {0, 1, 0}));
        }
    }
    return normals;
}

void add_weights(Glb& glb, const SceneMesh& mesh, const Primitive& primitive, std::size_t spare_joint,
                 Json& attributes) {
    for (std::size_t first = 0; first < mesh.weights_per_vertex; first += 4) {
        std::vector<std::uint16_t> joints;
        std::vector<float> weights;
        for (const std::size_t vertex : primitive.vertices) {
            for (std::size_t slot = first; slot < first + 4; ++slot) {
                JointWeight share;
                if (slot < mesh.weights_per_vertex) share = mesh.weights[vertex * mesh.weights_per_vertex + slot];
                if (slot == 0 && share.weight == 0) share = {static_cast<std::uint32_t>(spare_joint), 1};
                joints.push_back(share.weight > 0 ? static_cast<std::uint16_t>(share.joint) : 0);
                weights.push_back(share.weight);
            }
        }
        const std::string set = std::to_string(first / 4);
        attributes["JOINTS_" + set] = glb.add_joints(joints);
        attributes["WEIGHTS_" + set] = glb.add_floats(weights, 4, DataUse::kAttribute);
    }
}

bool has_texture(const SceneMaterial& m) {
    return std::max({m.base_color_image, m.metallic_roughness_image, m.normal_image, m.occlusion_image,
                     m.emissive_image}) >= 0;
}

}  // namespace

std::size_t add_art_mesh(Glb& glb, const Scene& scene, const SceneMesh& mesh, DVec3 offset,
                         std::optional<std::size_t> spare_joint) {
    const std::vector<physcore::Vec3> normals = complete_normals(mesh);
    Json primitives;
    for (const auto& [material, primitive] : split_by_material(mesh)) {
        Json attributes;
        const auto position = [&](std::uint32_t v) { return components(to_float(mesh.positions[v] - offset)); };
        attributes["POSITION"] = add_attribute(glb, primitive, position, DataUse::kPositions);
        if (!normals.empty()) {
            attributes["NORMAL"] =
                add_attribute(glb, primitive, [&](std::uint32_t v) { return components(normals[v]); });
        }
        if (!normals.empty() && !mesh.tangents.empty())
            attributes["TANGENT"] = add_attribute(glb, primitive, [&](std::uint32_t v) { return mesh.tangents[v]; });
        // A textured material is not valid without coordinates.
        const std::size_t least_sets = material >= 0 && has_texture(scene.materials[material]) ? 1 : 0;
        for (std::size_t set = 0; set < std::max(mesh.uv_sets.size(), least_sets); ++set) {
            const bool given = set < mesh.uv_sets.size() && !mesh.uv_sets[set].empty();
            attributes["TEXCOORD_" + std::to_string(set)] =
                add_attribute(glb, primitive, [&](std::uint32_t v) { return given ? mesh.uv_sets[set][v] : Uv{}; });
        }
        if (!mesh.colors.empty()) {
            attributes["COLOR_0"] = add_attribute(glb, primitive, [&](std::uint32_t v) { return mesh.colors[v]; });
        }
        if (spare_joint) add_weights(glb, mesh, primitive, *spare_joint, attributes);
        Json json = {{"attributes", std::move(attributes)},
                     {"indices", glb.add_indices(primitive.triangles, primitive.vertices.size())}};
        if (material >= 0) json["material"] = material;
        primitives.push_back(std::move(json));
    }
    return glb.add("meshes", {{"name", mesh.name}, {"primitives", std::move(primitives)}});
}

}  // namespace formats::exporting
