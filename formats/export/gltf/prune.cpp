#include "formats/export/gltf/prune.h"

#include <algorithm>
#include <functional>
#include <map>

namespace formats::exporting {
namespace {

/// Where the entries of one table hold indices into another. In a path, `*` is every item or member, `*Suffix` every
/// member whose key ends so, and `**` any depth.
struct Reference {
    const char* from;
    std::string_view path;
    const char* to;
};

constexpr Reference kReferences[] = {
    {"scenes", "nodes/*", "nodes"},
    {"nodes", "children/*", "nodes"},
    {"nodes", "mesh", "meshes"},
    {"nodes", "skin", "skins"},
    {"nodes", "camera", "cameras"},
    {"nodes", "extensions/MSFT_lod/ids/*", "nodes"},
    {"nodes", "extensions/EXT_mesh_gpu_instancing/attributes/*", "accessors"},
    {"skins", "joints/*", "nodes"},
    {"skins", "inverseBindMatrices", "accessors"},
    {"animations", "channels/*/target/node", "nodes"},
    {"animations", "samplers/*/input", "accessors"},
    {"animations", "samplers/*/output", "accessors"},
    {"meshes", "primitives/*/attributes/*", "accessors"},
    {"meshes", "primitives/*/targets/*/*", "accessors"},
    {"meshes", "primitives/*/**/indices", "accessors"},
    {"meshes", "primitives/*/**/material", "materials"},
    {"meshes", "primitives/*/**/bufferView", "bufferViews"},
    {"materials", "**/*Texture/index", "textures"},
    {"materials", "extensions/MSFT_lod/ids/*", "materials"},
    {"textures", "**/source", "images"},
    {"textures", "sampler", "samplers"},
    {"images", "bufferView", "bufferViews"},
    {"accessors", "**/bufferView", "bufferViews"},
};

constexpr const char* kPrunedTables[] = {"nodes",    "meshes", "skins",    "cameras",   "materials",
                                         "textures", "images", "samplers", "accessors", "bufferViews"};

void visit_indices(Json& value, std::string_view path, const std::function<void(Json&)>& visit) {
    if (path.empty() && value.is_number()) visit(value);
    if (path.empty() || !value.is_structured()) return;
    const std::size_t slash = path.find('/');
    const std::string_view step = path.substr(0, slash);
    const std::string_view rest = slash == std::string_view::npos ? "" : path.substr(slash + 1);
    if (step == "**") visit_indices(value, rest, visit);
    for (auto member = value.begin(); member != value.end(); ++member) {
        const std::string_view key = value.is_object() ? std::string_view(member.key()) : "";
        if (step == "**") {
            if (key != "extras") visit_indices(*member, path, visit);
        } else if (step.starts_with('*') ? key.ends_with(step.substr(1)) : key == step) {
            visit_indices(*member, rest, visit);
        }
    }
}

using Used = std::map<std::string_view, std::set<std::size_t>>;

void mark_used(Json& json, const char* table, std::size_t index, Used& used) {
    std::vector<std::pair<const char*, std::size_t>> pending{{table, index}};
    while (!pending.empty()) {
        const auto [from, entry] = pending.back();
        pending.pop_back();
        if (entry >= items_of(json, from).size() || !used[from].insert(entry).second) continue;
        for (const Reference& reference : kReferences) {
            if (reference.from != std::string_view(from)) continue;
            visit_indices(json[from][entry], reference.path,
                          [&](Json& target) { pending.emplace_back(reference.to, target.get<std::size_t>()); });
        }
    }
}

Renumbering compact(Json& json, const char* table, const std::function<bool(std::size_t)>& keep) {
    Renumbering renumbering(items_of(json, table).size());
    if (renumbering.empty()) return renumbering;
    Json kept = Json::array();
    for (std::size_t index = 0; index < renumbering.size(); ++index) {
        if (keep(index)) renumbering[index] = append(kept, std::move(json[table][index]));
    }
    json[table] = std::move(kept);
    const auto renumber = [&](Json& index) {
        const auto old = index.get<std::size_t>();
        if (old < renumbering.size()) index = renumbering[old].value_or(old);
    };
    for (const Reference& reference : kReferences) {
        if (reference.to != std::string_view(table)) continue;
        for (Json& entry : items_of(json, reference.from)) visit_indices(entry, reference.path, renumber);
    }
    return renumbering;
}

/// Keeps the channels that move these nodes, and the clips that still have one.
void prune_clips(Json& json, const std::set<std::size_t>& nodes) {
    Json clips = Json::array();
    for (Json& clip : items_of(json, "animations")) {
        Json channels;
        Json samplers;
        for (Json& channel : items_of(clip, "channels")) {
            const Json* node = find_member(channel, "target", "node");
            if (node == nullptr || !nodes.contains(node->get<std::size_t>())) continue;
            channel["sampler"] = append(samplers, clip.at("samplers").at(channel.at("sampler").get<std::size_t>()));
            channels.push_back(std::move(channel));
        }
        if (channels.empty()) continue;
        clip.update({{"channels", std::move(channels)}, {"samplers", std::move(samplers)}});
        clips.push_back(std::move(clip));
    }
    json["animations"] = std::move(clips);
}

/// Moves the bytes of the views, which lie in `old`, to the file's own buffer.
void store_views(Glb& glb, std::string_view old) {
    for (Json& view : items_of(glb.json, "bufferViews")) {
        if (view.empty()) continue;
        for (const bool compressed : {false, true}) {
            Json* range = compressed ? meshopt_range(view) : &view;
            if (range == nullptr || range->value("buffer", 0) != 0) continue;
            const std::size_t offset = std::min(range->value("byteOffset", std::size_t{0}), old.size());
            (*range)["byteOffset"] = glb.store(old.substr(offset, range->at("byteLength")));
        }
    }
}

void repack_views(Glb& glb) {
    store_views(glb, std::exchange(glb.binary, {}));
    if (glb.binary.empty()) glb.json.erase("buffers");
}

}  // namespace

Renumbering keep_only(Glb& glb, std::size_t root) {
    Json& json = glb.json;
    json["scene"] = 0;
    json["scenes"] = Json::array({{{"nodes", Json::array({root})}}});
    Used used;
    mark_used(json, "scenes", 0, used);
    prune_clips(json, used["nodes"]);
    for (std::size_t clip = 0; clip < json["animations"].size(); ++clip) mark_used(json, "animations", clip, used);
    // Only a hint, and it may name a node above the part.
    for (Json& skin : items_of(json, "skins")) skin.erase("skeleton");
    Renumbering nodes;
    for (const char* table : kPrunedTables) {
        Renumbering renumbering = compact(json, table, [&](std::size_t index) { return used[table].contains(index); });
        if (table == std::string_view("nodes")) nodes = std::move(renumbering);
    }
    repack_views(glb);
    return nodes;
}

Glb copy_for_nodes(Glb& glb, std::span<const std::size_t> nodes) {
    Used used;
    for (const std::size_t node : nodes) mark_used(glb.json, "nodes", node, used);
    Glb copy{.json = Json::object()};
    for (const auto& member : glb.json.items()) {
        const std::string& key = member.key();
        const Json& table = member.value();
        if (!table.is_array() || std::ranges::find(kPrunedTables, key) == std::end(kPrunedTables)) {
            copy.json[key] = table;
            continue;
        }
        Json& entries = copy.json[key] = Json(table.size(), Json::object());
        if (const auto found = used.find(key); found != used.end()) {
            for (const std::size_t index : found->second) entries[index] = table[index];
        }
    }
    store_views(copy, glb.binary);
    return copy;
}

void remove_unused_data(Glb& glb) {
    Json& json = glb.json;
    Used used;
    for (const char* table : {"nodes", "meshes", "skins", "animations", "images"}) {
        for (std::size_t index = 0; index < items_of(json, table).size(); ++index) mark_used(json, table, index, used);
    }
    for (const char* table : {"accessors", "bufferViews"}) {
        compact(json, table, [&](std::size_t index) { return used[table].contains(index); });
    }
    const auto is_joined = [](const Json& view) { return view.value("buffer", 0) == 0; };
    if (std::ranges::all_of(items_of(json, "bufferViews"), is_joined)) json["buffers"] = Json::array({Json::object()});
    repack_views(glb);
}

void remove_unused_meshes(Glb& glb, std::set<std::size_t> meshes) {
    for (Json& node : items_of(glb.json, "nodes")) {
        if (const Json* mesh = find_member(node, "mesh")) meshes.erase(mesh->get<std::size_t>());
    }
    if (!meshes.empty()) compact(glb.json, "meshes", [&](std::size_t index) { return !meshes.contains(index); });
}

}  // namespace formats::exporting
