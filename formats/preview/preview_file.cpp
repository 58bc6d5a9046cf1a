#include "formats/cooked/phys_file.h"
#include "formats/preview/preview.h"

#include <cstring>
#include <tuple>

// A preview is made again by every cook, so its file is only the values in order, a tag before them and a checksum
// after.

namespace formats {

namespace {

/// Its number goes up when a list of fields changes.
constexpr std::string_view kPreviewTag = "physcook preview 2\n";

template <class T, class Wanted>
concept Is = std::is_same_v<std::remove_const_t<T>, Wanted>;

auto fields(Is<SceneNode> auto& v) {
    return std::tie(v.name, v.parent, v.children, v.local, v.world, v.mesh, v.skin, v.role);
}
auto fields(Is<SceneMesh> auto& v) {
    return std::tie(v.name, v.positions, v.normals, v.uv_sets, v.colors, v.weights, v.weights_per_vertex, v.triangles,
                    v.triangle_materials, v.polygon_sizes, v.polygon_corners);
}
auto fields(Is<SceneImage> auto& v) { return std::tie(v.name, v.mime_type, v.bytes); }
auto fields(Is<SceneMaterial> auto& v) {
    return std::tie(v.name, v.base_color, v.metallic, v.roughness, v.emissive, v.alpha_mode, v.alpha_cutoff,
                    v.double_sided, v.base_color_image);
}
auto fields(Is<SceneSkin> auto& v) { return std::tie(v.name, v.joints, v.inverse_binds); }
auto fields(Is<ClipChannel> auto& v) { return std::tie(v.node, v.target, v.interpolation, v.times, v.values); }
auto fields(Is<SceneClip> auto& v) { return std::tie(v.name, v.duration, v.channels); }

/// A table of which a kit's part uses few entries. It is stored as its size, then each entry that is not blank after
/// its index, and then the size again.
template <class Table>
struct Sparse {
    Table& entries;
};

auto fields(Is<Scene> auto& v) {
    const auto sparse = []<class Table>(Table& entries) { return Sparse<Table>{entries}; };
    return std::tuple_cat(std::tie(v.format, v.root, v.meshes, v.skins, v.clips),
                          std::tuple(sparse(v.nodes), sparse(v.materials), sparse(v.images)));
}
auto fields(Is<Part> auto& v) {
    return std::tie(v.name, v.paint, v.category, v.pose, v.positions, v.triangles, v.lines, v.normals, v.uvs, v.values,
                    v.materials, v.track, v.explode, v.colors);
}
auto fields(Is<ValueScale> auto& v) { return std::tie(v.label, v.unit, v.low, v.high); }
auto fields(Is<Layer> auto& v) {
    return std::tie(v.id, v.title, v.group, v.visible, v.replaces_art, v.scale, v.categories, v.parts);
}
auto fields(Is<PlotCurve> auto& v) { return std::tie(v.name, v.points); }
auto fields(Is<Plot> auto& v) {
    return std::tie(v.title, v.x_label, v.y_label, v.logarithmic_x, v.equal_axes, v.curves);
}
auto fields(Is<Sheet> auto& v) { return std::tie(v.title, v.columns, v.rows); }
auto fields(Is<Visuals> auto& v) { return std::tie(v.layers, v.plots, v.sheets); }
auto fields(Is<Preview> auto& v) { return std::tie(v.scene, v.visuals); }

/// Stored as it lies in memory. None that is used here has padding.
template <class T>
concept Flat = std::is_trivially_copyable_v<T>;

template <class T>
concept Sequence = requires(T& value) { value.resize(0); };

template <class Table>
void put(std::string& bytes, Sparse<Table> table);

template <class Table>
bool take(std::string_view& bytes, Sparse<Table> table);

template <class T>
void put(std::string& bytes, const T& value) {
    if constexpr (Flat<T>) {
        bytes.append(reinterpret_cast<const char*>(&value), sizeof(T));
    } else if constexpr (Sequence<T>) {
        put(bytes, std::uint64_t{value.size()});
        if constexpr (Flat<typename T::value_type>) {
            if (!value.empty())
                bytes.append(reinterpret_cast<const char*>(value.data()), value.size() * sizeof(value[0]));
        } else {
            for (const auto& element : value) put(bytes, element);
        }
    } else {
        std::apply([&](const auto&... field) { (put(bytes, field), ...); }, fields(value));
    }
}

bool take_bytes(std::string_view& bytes, void* to, std::size_t size) {
    if (size > bytes.size()) return false;
    if (size > 0) std::memcpy(to, bytes.data(), size);
    bytes.remove_prefix(size);
    return true;
}

template <class T>
bool take(std::string_view& bytes, T& value) {
    if constexpr (Flat<T>) {
        return take_bytes(bytes, &value, sizeof(T));
    } else if constexpr (Sequence<T>) {
        std::uint64_t size = 0;
        if (!take(bytes, size) || size > bytes.size()) return false;
        value.resize(size);
        if constexpr (Flat<typename T::value_type>) {
            return take_bytes(bytes, value.data(), size * sizeof(value[0]));
        } else {
            for (auto& element : value) {
                if (!take(bytes, element)) return false;
            }
            return true;
        }
    } else {
        return std::apply([&](auto&&... field) { return (take(bytes, field) && ...); }, fields(value));
    }
}

template <class Table>
void put(std::string& bytes, Sparse<Table> table) {
    const std::uint64_t size = table.entries.size();
    std::string blank;
    put(blank, typename Table::value_type{});
    put(bytes, size);
    for (std::uint64_t index = 0; index < size; ++index) {
        const std::size_t start = bytes.size();
        put(bytes, index);
        put(bytes, table.entries[index]);
        if (std::string_view(bytes).substr(start + sizeof index) == blank) bytes.resize(start);
    }
    put(bytes, size);
}

template <class Table>
bool take(std::string_view& bytes, Sparse<Table> table) {
    // Well over the nodes that a source may have.
    constexpr std::uint64_t kMostEntries = 8'000'000;
    std::uint64_t size = 0;
    if (!take(bytes, size) || size > kMostEntries) return false;
    table.entries.resize(size);
    for (std::uint64_t index = 0; take(bytes, index);) {
        if (index >= size) return index == size;
        if (!take(bytes, table.entries[index])) return false;
    }
    return false;
}

/// The asset's nodes, the joints of their skins, and all above those.
std::vector<bool> nodes_needed(const Scene& source, std::span<const int> nodes) {
    std::vector<bool> needed(source.nodes.size());
    const auto add_path = [&](int node) {
        for (; node >= 0 && !needed[node]; node = source.nodes[node].parent) needed[node] = true;
    };
    bool skinned = false;
    for (const int node : nodes) {
        add_path(node);
        skinned = skinned || source.nodes[node].skin >= 0;
    }
    // Any bone of a rig may carry a collider.
    if (skinned) needed.assign(needed.size(), true);
    return needed;
}

}  // namespace

std::string write_preview(const Preview& preview) {
    std::string bytes(kPreviewTag);
    put(bytes, preview);
    put(bytes, content_hash(bytes));
    return bytes;
}

physcore::Result<Preview> read_preview(std::string_view bytes) {
    std::uint64_t checksum = 0;
    if (!bytes.starts_with(kPreviewTag) || bytes.size() < kPreviewTag.size() + sizeof(checksum)) {
        return physcore::fail("this is not a preview of this release");
    }
    std::string_view tail = bytes.substr(bytes.size() - sizeof(checksum));
    bytes.remove_suffix(tail.size());
    const bool whole = take(tail, checksum) && checksum == content_hash(bytes);
    bytes.remove_prefix(kPreviewTag.size());
    Preview preview;
    if (!whole || !take(bytes, preview) || !bytes.empty()) return physcore::fail("the file is damaged or cut short");
    return preview;
}

Scene preview_scene(const Scene& source, std::span<const int> nodes, DVec3 pivot) {
    const Affine shift{.translation = -pivot};
    Scene scene{.format = source.format, .root = shift * source.root};
    const std::vector<bool> needed = nodes_needed(source, nodes);
    scene.nodes.resize(source.nodes.size());
    for (int index = 0; index < std::ssize(scene.nodes); ++index) {
        if (!needed[index]) continue;
        const SceneNode& node = source.nodes[index];
        scene.nodes[index] = {.name = node.name,
                              .parent = node.parent,
                              .local = node.local,
                              .world = shift * node.world,
                              .role = node.role};
        if (node.parent >= 0) scene.nodes[node.parent].children.push_back(index);
    }

    std::vector<int> new_mesh(source.meshes.size(), -1);
    std::vector<bool> material_used(source.materials.size());
    for (const int index : nodes) {
        const SceneNode& node = source.nodes[index];
        if (node.mesh < 0 || node.role == NodeRole::kIgnored) continue;
        if (new_mesh[node.mesh] < 0) {
            new_mesh[node.mesh] = static_cast<int>(scene.meshes.size());
            for (const int material : scene.meshes.emplace_back(source.meshes[node.mesh]).triangle_materials) {
                if (material >= 0) material_used[material] = true;
            }
        }
        scene.nodes[index].mesh = new_mesh[node.mesh];
        scene.nodes[index].skin = node.skin;
        if (node.skin >= 0 && scene.skins.empty()) scene.skins = source.skins;
    }

    scene.materials.resize(source.materials.size());
    scene.images.resize(source.images.size());
    for (std::size_t material = 0; material < material_used.size(); ++material) {
        if (!material_used[material]) continue;
        scene.materials[material] = source.materials[material];
        if (const int image = source.materials[material].base_color_image; image >= 0)
            scene.images[image] = source.images[image];
    }
    for (const SceneClip& clip : source.clips) {
        SceneClip kept{clip.name, clip.duration};
        for (const ClipChannel& channel : clip.channels) {
            if (needed[channel.node]) kept.channels.push_back(channel);
        }
        if (!kept.channels.empty()) scene.clips.push_back(std::move(kept));
    }
    return scene;
}

}  // namespace formats
