#include "formats/preview/preview.h"

namespace formats {
namespace {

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

Scene preview_scene(const Scene& source, std::span<const int> nodes, DVec3 pivot) {
    const Affine shift{.translation = -pivot};
    Scene scene{
        .format = source.format, .root = shift * source.root, .materials = source.materials, .skins = source.skins};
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
    }

    scene.images.resize(source.images.size());
    for (std::size_t material = 0; material < material_used.size(); ++material) {
        const int image = source.materials[material].base_color_image;
        if (material_used[material] && image >= 0) scene.images[image] = source.images[image];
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
