#include "formats/export/gltf/level_nodes.h"

#include "formats/export/common/shape_mesh.h"
#include "formats/export/gltf/node_transform.h"
#include "formats/export/gltf/old_physics.h"
#include "formats/export/level/level_data.h"

#include <set>

namespace formats::exporting {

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
