#include "formats/export/gltf/body_file.h"

#include "formats/export/assembly/parts.h"
#include "formats/export/common/names.h"
#include "formats/export/common/shape_mesh.h"
#include "formats/export/gltf/art_file.h"
#include "formats/export/gltf/godot_import.h"
#include "formats/export/gltf/node_transform.h"
#include "formats/export/gltf/old_physics.h"
#include "formats/export/gltf/prune.h"
#include "formats/export/level/level_data.h"
#include "formats/import/common/naming.h"
#include "formats/text/encoding.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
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
        if (target_.moves_bones && target_.assembly->art_body < 0) keep_animated_parts_in_place(claims);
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
    /// A rigid part that clips move through a node above it is a bone in all but name. One whose parent has the same
    /// body is carried already.
    void keep_animated_parts_in_place(std::vector<int>& claims) {
        std::vector<bool> is_moved(claims.size());
        for (const SceneClip& clip : art_.scene.clips) {
            for (const ClipChannel& channel : clip.channels) is_moved[channel.node] = true;
        }
        const std::vector<int> given = claims;
        for (std::size_t node = 0; node < claims.size(); ++node) {
            const int parent = art_.scene.nodes[node].parent;
            if (parent < 0 || !is_moved[parent]) continue;
            is_moved[node] = true;
            if (is_bone_[node] || given[node] < 0) continue;
            is_bone_[node] = true;
            if (given[parent] == given[node]) claims[node] = -1;
        }
    }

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
        const bool keeps_name = !body.mesh.triangles.empty() && !has_godot_suffix(body.name);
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

/// Adds a node for each body of `target.assembly` below `file.body`, with its new mesh and the art that it claims.
/// Returns, for each node of the scene, the body that took it from its parent, or -1.
std::vector<int> add_body_nodes(const SourceArt& art, ArtFile& source, const GlbTarget& target, BodyFile& file) {
    return BodyNodes(art, source, target, file).add();
}

/// For a file whose source's meshes are all gone: forgets how they were compressed.
void forget_compression(Glb& glb) {
    glb.json["buffers"] = Json::array({Json::object()});
    for (const char* name : {"KHR_draco_mesh_compression", "EXT_meshopt_compression", "KHR_meshopt_compression",
                             "KHR_mesh_quantization", "EXT_mesh_gpu_instancing"}) {
        glb.remove_extension(name);
    }
}

/// The scale and the axis are now in the nodes, and a cook of the export must not apply them again.
void forget_import_settings(Json& holder) {
    Json* settings = find_member(holder, "extras", "physcook");
    if (settings == nullptr) return;
    Json values = settings->is_string() ? parse_json(settings->get<std::string>()).value_or(Json()) : *settings;
    if (!values.is_object() || values.erase("import") + values.erase("import.scale") + values.erase("import.up") == 0) {
        return;
    }
    *settings = settings->is_string() ? Json(compact_json(values)) : std::move(values);
}

void forget_all_import_settings(Json& json) {
    forget_import_settings(json);
    forget_import_settings(json["asset"]);
    for (const char* table : {"scenes", "nodes", "meshes"}) {
        for (Json& entry : items_of(json, table)) forget_import_settings(entry);
    }
}

/// Some exporters leave a scene's root listed as the child of a node outside the scene, and it can have only one
/// parent.
void detach_tops(const SourceArt& art, ArtFile& file) {
    std::set<std::size_t> tops;
    for (const int top : art.tops) {
        if (const std::optional<WrittenNode>& written = file.nodes[top]) tops.insert(written->top);
    }
    for (Json& node : items_of(file.glb.json, "nodes")) {
        if (items_of(node, "children").empty()) continue;
        auto& children = node["children"].get_ref<Json::array_t&>();
        std::erase_if(children, [&](const Json& child) { return tops.contains(child.get<std::size_t>()); });
        if (children.empty()) node.erase("children");
    }
}

/// Hangs the tops of the art below the body, through a node that changes the unit, axes and origin where they differ.
/// A part of a kit takes that change into its own transform, which leaves it at its pivot.
void adopt_art(const SourceArt& art, ArtFile& file, std::size_t body, const physcore::DTransform& pose, bool is_part,
               const std::vector<int>& claims) {
    Glb& glb = file.glb;
    const Affine to_body = inverse(make_affine(pose.position, pose.rotation, {1, 1, 1}));
    std::map<int, std::size_t> holders;
    for (const int top : art.tops) {
        const std::optional<WrittenNode>& written = file.nodes[top];
        if (!written || claims[top] >= 0) continue;
        const SceneNode& node = art.scene.nodes[top];
        const Affine frame = to_body * art.parent_frame(top);
        if (is_part && !glb.json.contains("animations")) {
            const std::size_t placed = place_node(glb, written->self, frame * node.local);
            glb.node(body)["children"].push_back(placed);
            continue;
        }
        const auto [holder, is_new] = holders.try_emplace(node.parent, body);
        if (is_new && frame != Affine{}) {
            holder->second = glb.add("nodes", {{"name", "art"}});
            const std::size_t placed = place_node(glb, holder->second, frame);
            glb.node(body)["children"].push_back(placed);
        }
        glb.node(holder->second)["children"].push_back(written->top);
    }
}

/// The import has refused cycles, and limited the depth.
std::size_t copy_branch(Glb& glb, std::size_t top) {
    Json node = glb.node(top);
    for (Json& child : items_of(node, "children")) child = copy_branch(glb, child.get<std::size_t>());
    return glb.add("nodes", std::move(node));
}

/// The body takes the place of its art in the scene that was cooked. A node has one parent at most, so any other scene
/// that shows only some of that art gets copies.
void show_body(const SourceArt& art, Glb& glb, std::size_t body) {
    std::set<std::size_t> adopted;
    for (const SceneNode& node : art.scene.nodes) {
        if (node.gltf_index >= 0) adopted.insert(static_cast<std::size_t>(node.gltf_index));
    }
    Json scenes = glb.json.value("scenes", Json::array());
    if (scenes.empty()) scenes.push_back(Json::object());
    const auto is_filled = [](Json& scene) { return !items_of(scene, "nodes").empty(); };
    std::size_t shown = glb.json.value("scene", std::size_t{0});
    if (shown >= scenes.size() || !is_filled(scenes[shown])) {
        shown = static_cast<std::size_t>(std::find_if(scenes.begin(), scenes.end(), is_filled) - scenes.begin());
        shown %= scenes.size();
    }
    const Json cooked = scenes[shown]["nodes"];
    for (Json& scene : scenes) {
        if (scene.contains("nodes") && scene["nodes"] == cooked) {
            scene["nodes"] = Json::array({body});
            continue;
        }
        for (Json& top : items_of(scene, "nodes")) {
            if (adopted.contains(top.get<std::size_t>())) top = copy_branch(glb, top.get<std::size_t>());
        }
    }
    glb.json["scenes"] = std::move(scenes);
    glb.json["scene"] = shown;
}

/// `carriers` has the body that took each node, or -1. `art_body` has all the others.
std::vector<RenderNode> find_render_nodes(const SourceArt& art, ArtFile& file, std::vector<int> carriers,
                                          int art_body) {
    std::vector<std::vector<std::string>> names;
    names.reserve(art.scene.nodes.size());
    for (const SceneNode& node : art.scene.nodes) names.push_back({node.name});
    for (const SceneCollider& collider : art.scene.colliders) {
        if (collider.render_node >= 0) names[collider.render_node].push_back(art.scene.nodes[collider.node].name);
    }
    std::vector<RenderNode> found;
    for (std::size_t index = 0; index < file.nodes.size(); ++index) {
        const SceneNode& node = art.scene.nodes[index];
        const std::optional<WrittenNode>& written = file.nodes[index];
        if (carriers[index] < 0) carriers[index] = node.parent < 0 ? art_body : carriers[node.parent];
        if (!written || !art.included[index] || !is_art(node.role) || node.mesh < 0 || node.skin >= 0) continue;
        if (!file.glb.node(written->shown).contains("mesh") || determinant(node.world.linear) == 0) continue;
        found.push_back({written->shown, names[index],
                         art.to_asset * node.world * Affine{.translation = written->mesh_offset}, carriers[index],
                         static_cast<int>(index)});
    }
    return found;
}

/// A name such as "usp_body" or "kill_zone_body" would mark all the art below it as something else.
std::string root_name(const CookedAsset& asset) {
    const std::string name = short_name(asset) + "_body";
    const importing::NameMeaning meaning = importing::read_name(name);
    return meaning.mark == importing::NameMark::kNone && !meaning.lod ? name : "asset_body";
}

void prune(BodyFile& file) {
    const Renumbering nodes = keep_only(file.glb, file.body);
    const auto renumber = [&](std::size_t& index) { index = nodes[index].value_or(index); };
    renumber(file.body);
    for (RenderNode& node : file.render_nodes) renumber(node.index);
    std::ranges::for_each(file.bodies, renumber);
    for (std::optional<WrittenNode>& written : file.nodes) {
        if (written && !nodes[written->self]) written.reset();
        if (!written) continue;
        for (std::size_t* index : {&written->self, &written->top, &written->shown}) renumber(*index);
    }
}

/// Hangs the bodies of an assembly, and the art, below the root, which stands at `pose`.
void arrange_art(const SourceArt& art, ArtFile& source, const GlbTarget& target, const physcore::DTransform& pose,
                 bool is_part, BodyFile& file) {
    detach_tops(art, source);
    std::vector<int> claims(art.scene.nodes.size(), -1);
    int art_body = -1;
    if (target.assembly) {
        claims = add_body_nodes(art, source, target, file);
        art_body = target.assembly->art_body;
        if (auto extras = parse_json(target.assembly->extras))
            source.glb.node(file.body)["extras"] = std::move(*extras);
        if (target.assembly->replaces_art) return;
    }
    adopt_art(art, source, art_body < 0 ? file.body : file.bodies[art_body],
              art_body < 0 ? pose : target.body_poses[art_body], is_part, claims);
    std::ranges::move(find_render_nodes(art, source, claims, art_body), std::back_inserter(file.render_nodes));
}

/// Unreal has no names for them, and would import them as any other mesh.
void report_helpers(const SourceArt& art, Losses& losses) {
    std::vector<std::string> names;
    for (std::size_t index = 0; index < art.scene.nodes.size(); ++index) {
        const SceneNode& node = art.scene.nodes[index];
        const bool is_helper = node.omission == Omission::kHidden || node.omission == Omission::kHelper;
        if (is_helper && art.included[index] && !art.proxy[index]) names.push_back(node.name);
    }
    if (names.empty()) return;
    losses.push_back(
        fmt::format("Unreal has no name for hidden or helper meshes: for {}, hide the actor and switch collision off.",
                    quoted_list(names)));
}

physcore::Result<ArtFile> whole_art_file(const Scene& scene, const ExportDef& def, bool plain_data) {
    if (scene.format == "gltf") return repack_gltf(scene, def, plain_data);
    ArtFile file = rewrite_scene(scene);
    add_unread_gltf_losses(scene, def, file.losses);
    return file;
}

/// For a part of a kit whose source is kept. The kit's file is made once, and each part copies only its own share.
physcore::Result<ArtFile> share_of_art_file(const SourceArt& art, const ExportDef& def, bool plain_data) {
    std::shared_ptr<ArtFile>& whole = def.kept->files[plain_data ? 1 : 0];
    if (!whole) {
        physcore::Result<ArtFile> made = whole_art_file(def.kept->scene.value(), def, plain_data);
        if (!made) return made;
        whole = std::make_shared<ArtFile>(std::move(*made));
    }
    if (!items_of(whole->glb.json, "animations").empty()) return *whole;
    std::vector<std::size_t> tops;
    for (const int top : art.tops) {
        if (const std::optional<WrittenNode>& written = whole->nodes[top]) tops.push_back(written->top);
    }
    return ArtFile{copy_for_nodes(whole->glb, tops), whole->nodes, whole->losses};
}

physcore::Result<BodyFile> assemble_body_file(const CookedAsset& asset, const ExportDef& def, GlbTarget& target) {
    const bool is_part = !asset.source.nodes.empty();
    // New meshes may use any of the kit's materials.
    const bool takes_share = is_part && def.kept != nullptr && !target.assembly && !target.edit;
    auto art = load_source_art(asset, def, takes_share ? ArtWanted::kOwnMeshes : ArtWanted::kAll);
    if (!art) return physcore::fail(art.error());
    if (target.assembly) {
        if (auto fits = fit_to_source(*target.assembly, art->scene); !fits) return physcore::fail(fits.error());
        for (std::size_t body = target.body_poses.size(); body < target.assembly->bodies.size(); ++body)
            target.body_poses.push_back(target.assembly->bodies[body].pose);
    }
    const bool replaces_art = target.assembly && target.assembly->replaces_art;
    const bool is_gltf = art->scene.format == "gltf";
    auto source = takes_share ? share_of_art_file(*art, def, target.plain_data)
                              : whole_art_file(art->scene, def, target.plain_data);
    if (!source) return physcore::fail(source.error());

    const bool has_physics = target.convention != CollisionConvention::kPlain;
    const bool keeps_own = has_physics && asset.handmade && !asset.is_trigger() && !is_part && !target.assembly &&
                           has_mechanism(*art, source->glb, target.convention);
    const bool keeps_triggers = has_physics && !is_part && !replaces_art && !asset.is_trigger();
    if (!keeps_own) remove_old_physics(asset, *art, *source, target.convention, keeps_triggers);
    forget_all_import_settings(source->glb.json);

    const physcore::DTransform pose = keeps_own ? physcore::DTransform{} : target.body_pose;
    Json body = {{"name", root_name(asset)}};
    set_transform(body, {pose.position, pose.rotation});
    BodyFile file{.body = source->glb.add("nodes", std::move(body))};
    arrange_art(*art, *source, target, pose, is_part, file);
    file.glb = std::move(source->glb);
    file.losses = std::move(source->losses);
    file.nodes = std::move(source->nodes);
    if (target.convention == CollisionConvention::kUnreal) report_helpers(*art, file.losses);
    file.art = std::move(*art);
    if (target.edit) target.edit(file);
    if (is_gltf && !is_part && !replaces_art) {
        show_body(file.art, file.glb, file.body);
    } else {
        prune(file);
    }
    if (replaces_art) forget_compression(file.glb);

    if (keeps_own) {
        file.losses.emplace_back(
            "The source has several bodies, joints or a vehicle of its own. They are kept as they are, and the one "
            "cooked body is not added.");
    } else {
        target.add_physics(file);
    }
    if (target.finish) target.finish(file);
    return file;
}

}  // namespace

physcore::Result<BodyFile> make_body_file(const CookedAsset& asset, const ExportDef& def, GlbTarget target) {
    try {
        return assemble_body_file(asset, def, target);
    } catch (const Json::exception& error) {
        // The import reads only what physics needs, so the rest of the JSON may hold anything.
        return physcore::fail(
            fmt::format("{} is not valid glTF: {}", printable(def.source_path), printable(error.what())));
    }
}

physcore::Result<Export> write_body_file(const CookedAsset& asset, const ExportDef& def, GlbTarget target) {
    auto file = make_body_file(asset, def, std::move(target));
    if (!file) return physcore::fail(file.error());
    auto bytes = file->glb.finish();
    if (!bytes) return physcore::fail(bytes.error());
    Export result{.losses = std::move(file->losses)};
    result.files.push_back({def.file_name, std::move(*bytes)});
    return result;
}

void add_level_nodes(const CookedAsset& asset, BodyFile& file, const physcore::DTransform& frame,
                     physcore::FunctionRef<Json(const std::string&, const physcore::Shape&)> describe) {
    if (!asset.level) return;
    Glb& glb = file.glb;
    glb.node(file.body)["extras"]["physcook"] = level_settings_json(*asset.level);

    // The source's own triggers have been kept.
    std::set<std::string> kept;
    for (Json& node : items_of(glb.json, "nodes")) {
        for (const char* extension : {kKhrBodies, kOmiBodies}) {
            if (find_member(node, "extensions", extension, "trigger") != nullptr) kept.insert(node.value("name", ""));
        }
    }
    for (std::size_t index = 0; index < asset.level->kill_volumes.size(); ++index) {
        const CookedShape volume = as_shape(asset.level->kill_volumes[index]);
        if (kept.contains(volume.node)) continue;
        const physcore::DTransform pose = inverse(frame) * asset_pose(asset, volume);
        Json node = {{"name", kill_volume_name(index)}};
        set_transform(node, {pose.position, pose.rotation});
        node.update(describe(kill_volume_name(index), volume.shape));
        glb.add_child(file.body, std::move(node));
    }
}

}  // namespace formats::exporting
