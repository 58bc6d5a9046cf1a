#include "formats/export/usd/art.h"

#include "formats/export/assembly/parts.h"
#include "formats/export/common/names.h"
#include "formats/import/placed_mesh.h"

#include <algorithm>
#include <map>

namespace formats::exporting {
namespace {

bool is_shown(const SourceArt& art, std::size_t index) {
    const SceneNode& node = art.scene.nodes[index];
    return art.included[index] && !art.proxy[index] && node.mesh >= 0 && !art.scene.meshes[node.mesh].triangles.empty();
}

std::vector<bool> used_materials(const SourceArt& art) {
    std::vector<bool> used(art.scene.materials.size());
    for (std::size_t index = 0; index < art.scene.nodes.size(); ++index) {
        if (!is_shown(art, index)) continue;
        for (const int material : art.scene.meshes[art.scene.nodes[index].mesh].triangle_materials) {
            if (material >= 0) used[material] = true;
        }
    }
    return used;
}

class ArtWriter {
public:
    ArtWriter(UsdaText& text, const SourceArt& art, std::vector<std::string> materials,
              std::span<const int> claims = {})
        : text_(text), art_(art), materials_(std::move(materials)), claims_(claims) {}

    /// The import has limited the depth.
    void write_node(int index, const Affine& local, UniqueNames& siblings) {
        const SceneNode& node = art_.scene.nodes[index];
        if (art_.proxy[index] && node.children.empty()) return;
        text_.open({"Xform", siblings.claim(identifier(node.name, "node")), node.name});
        write_transform(local);
        UniqueNames names;
        for (const int child : node.children) {
            if (claims_.empty() || claims_[child] < 0) write_node(child, art_.scene.nodes[child].local, names);
        }
        if (is_shown(art_, index)) write_mesh(art_.scene.meshes[node.mesh], positions_of(node), node, names);
        text_.close();
    }

    void write_new_mesh(const SceneMesh& mesh, UniqueNames& siblings) {
        write_mesh(mesh, mesh.positions, {}, siblings);
    }

private:
    void write_transform(const Affine& transform) {
        if (transform == Affine{}) return;
        text_.line("matrix4d xformOp:transform = {}", usd_value(transform));
        text_.line("uniform token[] xformOpOrder = [\"xformOp:transform\"]");
    }

    /// In its node's frame. A skinned mesh is in its saved pose.
    [[nodiscard]] std::vector<DVec3> positions_of(const SceneNode& node) const {
        if (node.skin < 0) return art_.scene.meshes[node.mesh].positions;
        std::vector<DVec3> positions = place_mesh(art_.scene, node).positions;
        const Affine to_node = inverse(node.world);
        for (DVec3& position : positions) position = to_node * position;
        return positions;
    }

    void write_mesh(const SceneMesh& mesh, const std::vector<DVec3>& positions, const SceneNode& node,
                    UniqueNames& siblings) {
        text_.open({"Mesh", siblings.claim(identifier(mesh.name, "mesh")), mesh.name, {"MaterialBindingAPI"}});
        const DVec3 offset = far_offset(positions);
        std::vector<physcore::Vec3> points;
        points.reserve(positions.size());
        for (const DVec3 position : positions) points.push_back(to_float(position - offset));
        write_transform({.translation = offset});
        if (!is_art(node.role) || node.hidden) text_.line("token visibility = \"invisible\"");
        text_.triangles(points, mesh.triangles);
        write_attributes(mesh, /*is_posed=*/node.skin >= 0);
        bind_materials(mesh);
        text_.close();
    }

    void write_attributes(const SceneMesh& mesh, bool is_posed) {
        constexpr const char* kPerVertex = "(interpolation = \"vertex\")";
        if (!mesh.normals.empty() && !is_posed && std::ranges::count(mesh.normals, physcore::Vec3{}) == 0) {
            const auto normal_text = [](physcore::Vec3 normal) { return usd_value(normal); };
            text_.line("normal3f[] normals = {} {}", usd_array(mesh.normals, normal_text), kPerVertex);
        }
        if (!mesh.tangents.empty() && !is_posed) {
            const auto tangent_text = [](const std::array<float, 4>& t) {
                return fmt::format("({}, {}, {}, {})", t[0], t[1], t[2], t[3]);
            };
            text_.line("float4[] primvars:tangents = {} {}", usd_array(mesh.tangents, tangent_text), kPerVertex);
        }
        for (std::size_t set = 0; set < mesh.uv_sets.size(); ++set) {
            if (mesh.uv_sets[set].empty()) continue;
            // USD's coordinates start at the bottom of the image.
            const auto uv_text = [](Uv uv) { return fmt::format("({}, {})", uv[0], 1 - uv[1]); };
            text_.line("texCoord2f[] primvars:st{} = {} {}", set > 0 ? std::to_string(set) : "",
                       usd_array(mesh.uv_sets[set], uv_text), kPerVertex);
        }
        if (mesh.colors.empty()) return;
        const auto color_text = [](const Color& c) { return fmt::format("({}, {}, {})", c[0], c[1], c[2]); };
        text_.line("color3f[] primvars:displayColor = {} {}", usd_array(mesh.colors, color_text), kPerVertex);
    }

    void bind_materials(const SceneMesh& mesh) {
        std::map<int, std::vector<std::size_t>> faces;
        for (std::size_t face = 0; face < mesh.triangles.size(); ++face)
            faces[mesh.triangle_materials[face]].push_back(face);
        const bool has_subsets = faces.size() > 1;
        faces.erase(-1);
        if (std::ranges::any_of(faces,
                                [&](const auto& entry) { return art_.scene.materials[entry.first].double_sided; })) {
            text_.line("uniform bool doubleSided = true");
        }
        if (has_subsets) text_.line("uniform token subsetFamily:materialBind:familyType = \"nonOverlapping\"");
        for (const auto& [material, indices] : faces) {
            const std::string& path = materials_[material];
            if (has_subsets) {
                text_.open({"GeomSubset", path.substr(path.rfind('/') + 1), {}, {"MaterialBindingAPI"}});
                text_.line("uniform token elementType = \"face\"");
                text_.line("uniform token familyName = \"materialBind\"");
                text_.line("int[] indices = {}",
                           usd_array(indices, [](std::size_t face) { return std::to_string(face); }));
            }
            text_.line("rel material:binding = <{}>", path);
            if (has_subsets) text_.close();
        }
    }

    UsdaText& text_;
    const SourceArt& art_;
    std::vector<std::string> materials_;

    /// Empty, or for each node the body that took it from its parent, or -1.
    std::span<const int> claims_;
};

void add_art_losses(const SourceArt& art, Losses& losses) {
    add_import_losses(art.scene.notes, losses);
    std::vector<std::string> skinned;
    for (std::size_t index = 0; index < art.scene.nodes.size(); ++index) {
        if (is_shown(art, index) && art.scene.nodes[index].skin >= 0) skinned.push_back(art.scene.nodes[index].name);
    }
    if (!skinned.empty())
        losses.push_back(fmt::format("The skin of {} is fixed in its saved pose.", quoted_list(skinned)));
    std::vector<std::string> clips;
    for (const SceneClip& clip : art.scene.clips) {
        const auto is_own = [&](const ClipChannel& channel) { return art.included[channel.node]; };
        if (std::ranges::any_of(clip.channels, is_own)) clips.push_back(clip.name);
    }
    if (!clips.empty()) losses.push_back(fmt::format("The clips {} are left out.", quoted_list(clips)));
}

}  // namespace

void write_usd_art(UsdaText& text, const SourceArt& art, DVec3 origin, Export& result) {
    text.open({"Scope", "Looks"});
    ArtWriter writer(text, art, write_usd_looks(text, art.scene, used_materials(art), result));
    text.close();
    text.open({"Xform", "Art"});
    UniqueNames names;
    for (const int top : art.tops) {
        writer.write_node(top, Affine{.translation = -origin} * art.parent_frame(top) * art.scene.nodes[top].local,
                          names);
    }
    text.close();
    add_art_losses(art, result.losses);
}

UsdAssemblyArt::UsdAssemblyArt(UsdaText& text, const SourceArt& art, const Assembly& assembly, Export& result)
    : text_(text), art_(art), assembly_(assembly), claims_(art_claims(assembly, art.scene)) {
    std::vector<bool> used =
        assembly.replaces_art ? std::vector<bool>(art.scene.materials.size()) : used_materials(art);
    for (const AssemblyBody& body : assembly.bodies) {
        for (const int material : body.mesh.triangle_materials) {
            if (material >= 0) used[material] = true;
        }
    }
    text.open({"Scope", "Looks"});
    materials_ = write_usd_looks(text, art.scene, used, result);
    text.close();
    add_art_losses(art, result.losses);
}

void UsdAssemblyArt::write(int body) const {
    std::vector<int> nodes;
    for (const int top : art_.tops) {
        if (body == assembly_.art_body && claims_[top] < 0 && !assembly_.replaces_art) nodes.push_back(top);
    }
    for (int node = 0; body >= 0 && node < std::ssize(claims_); ++node) {
        if (claims_[node] == body && art_.included[node]) nodes.push_back(node);
    }
    const bool has_mesh = body >= 0 && !assembly_.bodies[body].mesh.triangles.empty();
    if (nodes.empty() && !has_mesh) return;

    const physcore::DTransform to_body = body < 0 ? physcore::DTransform{} : inverse(assembly_.bodies[body].pose);
    const Affine frame = make_affine(to_body.position, to_body.rotation, {1, 1, 1});
    ArtWriter writer(text_, art_, materials_, claims_);
    UniqueNames names;
    text_.open({"Xform", "Art"});
    for (const int node : nodes)
        writer.write_node(node, frame * art_.parent_frame(node) * art_.scene.nodes[node].local, names);
    if (has_mesh) writer.write_new_mesh(assembly_.bodies[body].mesh, names);
    text_.close();
}

}  // namespace formats::exporting
