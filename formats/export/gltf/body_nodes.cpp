#include "formats/export/gltf/body_nodes.h"

#include "formats/export/assembly/parts.h"
#include "formats/export/common/names.h"
#include "formats/export/gltf/node_transform.h"
#include "formats/export/gltf/old_physics.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace formats::exporting {
namespace {

Affine affine_of(const physcore::DTransform& pose) { return make_affine(pose.position, pose.rotation, {1, 1, 1}); }

/// The last set of UVs that a material's textures read.
std::size_t last_uv_set(const Json& material) {
    constexpr std::size_t kMaxSet = 7;
    std::size_t last = 0;
    if (!material.is_object()) return last;
    for (const auto& [key, value] : material.items()) {
        if (key == "texCoord" && value.is_number_unsigned()) last = std::max(last, value.get<std::size_t>());
        if (key != "extras") last = std::max(last, last_uv_set(value));
    }
    return std::min(last, kMaxSet);
}

class BodyNodes {
public:
    BodyNodes(const SourceArt& art, ArtFile& source, const GlbTarget& target, BodyFile& file)
        : art_(art), source_(source), glb_(source.glb), target_(target), file_(file), is_bone_(art.scene.nodes.size()) {
        for (const SceneSkin& skin : art.scene.skins) {
            for (const int joint : skin.joints) is_bone_[joint] = true;
        }
        for (const SceneNode& node : art.scene.nodes) {
            if (!target.assembly->replaces_art) names_.claim(node.name);
        }
    }

    std::vector<int> add() {
        add_new_material();
        std::vector<int> claims = art_claims(*target_.assembly, art_.scene);
        for (std::size_t node = 0; node < claims.size(); ++node) {
            if (claims[node] >= 0 && is_bone_[node] && !target_.moves_bones) left_bones_ = true;
            if (!source_.nodes[node] || !art_.included[node] || (is_bone_[node] && !target_.moves_bones))
                claims[node] = -1;
        }
        for (int body = 0; body < std::ssize(target_.assembly->bodies); ++body) add_body(body, claims);
        if (left_bones_) {
            source_.losses.emplace_back(
                "The bodies stand beside the skeleton and do not move it. Each names its bones in its extras.");
        }
        if (!short_of_uvs_.empty()) {
            source_.losses.push_back(fmt::format("The new meshes of {} have one set of UVs, which all textures read.",
                                                 quoted_list(short_of_uvs_)));
        }
        return claims;
    }

private:
    /// A glTF source keeps its own table of materials, to which the scene may have added one.
    void add_new_material() {
        if (items_of(glb_.json, "materials").size() < art_.scene.materials.size()) {
            glb_.add("materials", plain_material_json(art_.scene.materials.back()));
        }
    }

    void add_body(int index, const std::vector<int>& claims) {
        const AssemblyBody& body = target_.assembly->bodies[index];
        const physcore::DTransform& pose = target_.body_poses[index];
        // Godot would take a "front_wheel" for a wheel of its own.
        const bool keeps_name = !body.mesh.triangles.empty() && find_godot_suffix(body.name) == std::string::npos;
        const std::string name = names_.claim(keeps_name ? body.name : body.name + "_body");
        const std::size_t node = glb_.add("nodes", {{"name", name}});
        file_.bodies.push_back(node);

        // A body that moves a bone stays in the skeleton, just above it, so that the clips still play.
        std::size_t parent = file_.body;
        Affine parent_frame = affine_of(target_.body_pose);
        for (const std::uint32_t claimed : body.art_nodes) {
            if (is_bone_[claimed]) glb_.node(node)["extras"]["bones"].push_back(art_.scene.nodes[claimed].name);
            if (claims[claimed] != index) continue;
            const std::optional<std::size_t> above = take_art(static_cast<int>(claimed), node, pose);
            if (!above || !is_bone_[claimed] || claimed != std::ranges::min(body.art_nodes)) continue;
            parent = *above;
            parent_frame = art_.parent_frame(static_cast<int>(claimed));
        }
        const std::size_t placed = place_node(glb_, node, inverse(parent_frame) * affine_of(pose));
        glb_.node(parent)["children"].push_back(placed);
        if (!body.mesh.triangles.empty()) add_mesh(index, node, name);
    }

    /// Hangs a node of the art below a body, through one that stands where its parent does. Returns that parent, unless
    /// the node is at the top of the art.
    std::optional<std::size_t> take_art(int index, std::size_t body, const physcore::DTransform& pose) {
        const std::size_t top = source_.nodes[index]->top;
        const std::size_t holder = glb_.add("nodes", {{"name", "art"}, {"children", Json::array({top})}});
        const std::size_t placed = place_node(glb_, holder, inverse(affine_of(pose)) * art_.parent_frame(index));
        glb_.node(body)["children"].push_back(placed);

        const int parent = art_.scene.nodes[index].parent;
        if (parent < 0 || !source_.nodes[parent]) return std::nullopt;
        Json& above = glb_.node(source_.nodes[parent]->self);
        if (!items_of(above, "children").empty()) {
            std::erase(above["children"].get_ref<Json::array_t&>(), Json(top));
            if (above["children"].empty()) above.erase("children");
        }
        return art_.included[parent] ? std::optional(source_.nodes[parent]->self) : std::nullopt;
    }

    void add_mesh(int index, std::size_t node, const std::string& name) {
        const AssemblyBody& body = target_.assembly->bodies[index];
        SceneMesh mesh = body.mesh;
        mesh.name = name;
        std::size_t sets = 0;
        for (const int material : std::set(mesh.triangle_materials.begin(), mesh.triangle_materials.end())) {
            if (material >= 0) sets = std::max(sets, last_uv_set(glb_.json["materials"][material]) + 1);
        }
        if (sets > std::max<std::size_t>(mesh.uv_sets.size(), 1)) short_of_uvs_.push_back(name);
        if (mesh.uv_sets.empty()) mesh.uv_sets.emplace_back();
        const std::vector<Uv> first = mesh.uv_sets.front();
        mesh.uv_sets.resize(std::max(sets, mesh.uv_sets.size()), first);

        if (const physcore::DTransform& pose = target_.body_poses[index]; pose != body.pose) {
            const physcore::DTransform within = inverse(pose) * body.pose;
            Json child = {{"name", names_.claim(name + "_mesh")}};
            set_transform(child, {within.position, normalize(within.rotation)});
            node = glb_.add_child(node, std::move(child));
        }
        const std::size_t added = add_art_mesh(glb_, art_.scene, mesh, {}, std::nullopt);
        glb_.node(node)["mesh"] = added;
        file_.render_nodes.push_back({node, {}, affine_of(body.pose), index});
    }

    const SourceArt& art_;
    ArtFile& source_;
    Glb& glb_;
    const GlbTarget& target_;
    BodyFile& file_;
    std::vector<bool> is_bone_;
    UniqueNames names_;
    std::vector<std::string> short_of_uvs_;
    bool left_bones_ = false;
};

}  // namespace

std::vector<int> add_body_nodes(const SourceArt& art, ArtFile& source, const GlbTarget& target, BodyFile& file) {
    return BodyNodes(art, source, target, file).add();
}

void forget_compression(Glb& glb) {
    glb.json["buffers"] = Json::array({Json::object()});
    for (const char* list : {"extensionsUsed", "extensionsRequired"}) {
        if (items_of(glb.json, list).empty()) continue;
        std::erase_if(glb.json[list].get_ref<Json::array_t&>(), [](const Json& name) {
            return name == "KHR_draco_mesh_compression" || name == "EXT_meshopt_compression" ||
                   name == "KHR_meshopt_compression" || name == "KHR_mesh_quantization" ||
                   name == "EXT_mesh_gpu_instancing";
        });
    }
}

}  // namespace formats::exporting
