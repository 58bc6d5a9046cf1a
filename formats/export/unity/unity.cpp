#include "formats/cooked/cloth.h"
#include "formats/cooked/level.h"
#include "formats/cooked/ragdoll.h"
#include "formats/cooked/vehicle.h"
#include "formats/export/assembly/parts.h"
#include "formats/export/common/back_faces.h"
#include "formats/export/common/names.h"
#include "formats/export/gltf/node_transform.h"
#include "formats/export/gltf/plain_art.h"
#include "formats/export/json_sections.h"
#include "formats/export/level/level_data.h"
#include "formats/export/unity/colliders.h"
#include "formats/export/unity/fabric_mesh.h"
#include "formats/import/gltf/reader.h"

#include <fmt/format.h>

#include <algorithm>

// A GLB of the art, with the physics in `extras.physcook_unity`, for the package in the folder beside this file. All of
// it is in glTF's frame, and positions are from the root node. The package changes the handedness.

namespace formats::exporting {
namespace {

/// The package refuses any other.
constexpr int kUnityFormatVersion = 1;

/// A WheelCollider rolls along its body's +Z.
physcore::DTransform unity_root_pose(const CookedAsset& asset) {
    if (!asset.vehicle) return {asset.origin};
    const physcore::VehicleDef& def = asset.vehicle->def;
    return {asset.origin,
            normalize(to_quaternion(to_double(physcore::Mat3{cross(def.up, def.forward), def.up, def.forward})))};
}

class UnityWriter {
public:
    UnityWriter(const CookedAsset& asset, BodyFile& file)
        : asset_(asset), file_(file), colliders_(asset, file), to_root_(inverse(unity_root_pose(asset))) {}

    Json write() {
        Json json = {{"version", kUnityFormatVersion},
                     {"name", short_name(asset_)},
                     {"kind", asset_.kind},
                     {"root", file_.body},
                     {"layer", asset_.filter.layer},
                     {"collide_with", asset_.filter.collide_with},
                     {"not_collide_with", asset_.filter.not_collide_with}};
        for (const CookedMaterial& material : asset_.materials) {
            Json entry = material_json(material);
            entry["static_friction"] = static_friction(file_.art.scene, material);
            json["materials"].push_back(std::move(entry));
        }
        if (!asset_.ragdoll && !asset_.cloth) json["body"] = whole_body();
        if (asset_.level) json["level"] = level(*asset_.level);
        if (asset_.ragdoll) json["ragdoll"] = ragdoll(ragdoll_assembly(asset_));
        if (asset_.vehicle) json["vehicle"] = vehicle(*asset_.vehicle);
        if (asset_.fracture) json["fracture"] = fracture(destructible_assembly(asset_));
        if (asset_.cloth) json["cloth"] = cloth(*asset_.cloth);
        colliders_.report();
        return json;
    }

private:
    /// `pose` is in the asset's frame.
    [[nodiscard]] Json posed(const physcore::DTransform& pose) const {
        const physcore::DTransform within = to_root_ * pose;
        return {{"position", json_of(within.position)}, {"rotation", json_of(normalize(within.rotation))}};
    }

    /// Those of these imported nodes that are in the GLB.
    [[nodiscard]] Json written_nodes(std::span<const std::uint32_t> nodes) const {
        Json list = Json::array();
        for (const std::uint32_t node : nodes) {
            if (node >= file_.nodes.size() || !file_.art.included[node]) continue;
            if (const std::optional<WrittenNode>& written = file_.nodes[node]) list.push_back(written->self);
        }
        return list;
    }

    Json whole_body() {
        AssemblyBody body{.pose = {asset_.origin}, .shapes = with_back_faces(asset_).shapes};
        if (asset_.mass) body.mass = placed_mass(*asset_.mass, {-asset_.origin});
        const CookedAsset prop = as_prop(asset_, body, unity_root_pose(asset_));
        Json json = {{"motion", motion_word(asset_.motion)},
                     {"continuous", asset_.continuous},
                     {"trigger", asset_.is_trigger()},
                     {"shapes", colliders_.solids(prop.shapes)}};
        if (prop.mass) json["mass"] = mass_json(*prop.mass);
        return json;
    }

    Json part(const AssemblyBody& body) {
        Json json = posed(body.pose);
        json.update({{"name", body.name}, {"shapes", colliders_.solids(body.shapes)}});
        if (body.mass) json["mass"] = mass_json(*body.mass);
        return json;
    }

    Json level(const CookedLevel& level) {
        Json json = {{"kill_volumes", Json::array()}, {"places", Json::array()}};
        for (std::size_t index = 0; index < level.kill_volumes.size(); ++index) {
            json["kill_volumes"].push_back({{"name", kill_volume_name(index)},
                                            {"shapes", colliders_.volume(as_shape(level.kill_volumes[index]))}});
        }
        const auto add_place = [&](const std::string& name, DVec3 position) {
            json["places"].push_back({{"name", name}, {"position", json_of(to_root_ * position)}});
        };
        if (level.spawn) add_place("Spawn", *level.spawn);
        for (std::size_t index = 0; index < level.goals.size(); ++index)
            add_place(fmt::format("Goal_{}", index), level.goals[index].position);
        if (!level.links.empty()) file_.losses.emplace_back("The level's links are only in the json export.");
        return json;
    }

    Json ragdoll(const Assembly& assembly) {
        const CookedRagdoll& ragdoll = *asset_.ragdoll;
        Json json = {{"drag", shortest(ragdoll.def.drag)}, {"ignored_pairs", assembly.ignored_pairs}};
        for (std::size_t index = 0; index < assembly.bodies.size(); ++index) {
            Json body = part(assembly.bodies[index]);
            body["bones"] = written_nodes(assembly.bodies[index].art_nodes);
            body["leading_bone"] = written_nodes({&ragdoll.bones[ragdoll.def.bodies[index].bone].node, 1});
            json["bodies"].push_back(std::move(body));
        }
        for (const AssemblyJoint& joint : assembly.joints) {
            const auto& [twist, swing_y, swing_z] = joint.angular;
            Json entry = {{"parent", joint.body_a},
                          {"parent_frame", posed(frame_a(joint))},
                          {"frame", posed(joint.frame)},
                          {"swing_y", std::min(swing_y.high, physcore::trig::kPi)},
                          {"swing_z", std::min(swing_z.high, physcore::trig::kPi)},
                          {"friction", twist.friction}};
            if (!twist.is_free()) entry["twist"] = {twist.low, twist.high};
            json["bodies"][joint.body_b]["joint"] = std::move(entry);
        }
        return json;
    }

    Json vehicle(const CookedVehicle& vehicle) {
        Json json = vehicle_json(asset_);
        for (const char* key : {"forward", "up"}) json.erase(key);
        if (vehicle.hitch) json["hitch"] = posed({asset_.origin + to_double(*vehicle.hitch)});
        for (std::size_t index = 0; index < vehicle.wheels.size(); ++index) {
            const physcore::WheelDef& def = vehicle.def.wheels[index];
            Json& wheel = json["wheels"][index];
            for (const char* key : {"center", "hard_point", "saved_rotation"}) wheel.erase(key);
            wheel.update(posed({asset_.origin + to_double(def.center),
                                to_double(vehicle.wheels[index].saved_rotation) * conjugate(to_root_.rotation)}));
            wheel["nodes"] = written_nodes(vehicle.wheels[index].nodes);
            wheel["carried_nodes"] = written_nodes(vehicle.wheels[index].carried_nodes);
            wheel["left_lock"] = shortest(steering_angle(vehicle.def, def, 1));
            wheel["right_lock"] = shortest(steering_angle(vehicle.def, def, -1));
        }
        if (std::ranges::any_of(vehicle.wheels, [](const CookedWheel& wheel) { return wheel.nodes.empty(); }))
            file_.losses.emplace_back(
                "A wheel that shares its mesh is not seen to turn: give each an object of its own.");
        file_.losses.emplace_back(
            "The tyres are Unity's, set to our curves' peaks. There is no clutch, anti-lock braking or traction "
            "control.");
        return json;
    }

    Json fracture(const Assembly& assembly) {
        Json json = {{"bonds", Json::array()}};
        for (std::size_t index = 0; index < assembly.bodies.size(); ++index) {
            Json piece = part(assembly.bodies[index]);
            piece["node"] = file_.bodies[index];
            json["pieces"].push_back(std::move(piece));
        }
        for (const AssemblyJoint& joint : assembly.joints)
            json["bonds"].push_back({{"a", joint.body_b}, {"b", joint.body_a}, {"strength", joint.break_force}});
        file_.losses.insert(file_.losses.end(), assembly.losses.begin(), assembly.losses.end());
        file_.losses.emplace_back("It breaks under a blow, and not under a steady load.");
        return json;
    }

    Json cloth(const CookedCloth& cloth) {
        const Json all = cloth_json(asset_);
        Json json = {{"node", file_.bodies.at(0)}, {"colliders", Json::array()}};
        for (const char* key : {"drag", "friction", "positions", "weights"}) json[key] = all[key];
        bool has_box = false;
        for (std::size_t index = 0; index < cloth.colliders.size(); ++index) {
            const ClothBoneCollider& placed = cloth.colliders[index];
            Json entry = all["colliders"][index];
            has_box = has_box || entry["type"] == "box";
            if (entry["type"] == "box") continue;
            const ClothBone& bone = cloth.bones[placed.bone];
            entry.update(posed(physcore::DTransform{asset_.origin} * to_double(bone.rest * placed.collider.pose)));
            entry["bone"] = written_nodes({&bone.node, 1});
            json["colliders"].push_back(std::move(entry));
        }
        file_.losses.emplace_back(
            "The cloth has our pins and weights, and Unity's own stiffness and no self-collision.");
        if (has_box) file_.losses.emplace_back("Unity's Cloth meets no boxes, so those colliders are left out.");
        if (std::ranges::count(cloth.meshes, ClothMeshRole::kRiding, &ClothMesh::role) > 0)
            file_.losses.emplace_back("Rigid parts on the cloth, such as buttons, do not move with it.");
        return json;
    }

    const CookedAsset& asset_;
    BodyFile& file_;
    UnityColliders colliders_;
    physcore::DTransform to_root_;
};

/// A Transform holds no matrix.
void split_matrices(Glb& glb) {
    for (Json& node : items_of(glb.json, "nodes")) {
        if (node.contains("matrix"))
            set_transform(node, split_transform(importing::read_transform(importing::JsonView(node))).own);
    }
}

void report_unread_art(BodyFile& file) {
    std::set<std::string> parts = unread_gltf_parts(file.glb.json);
    parts.erase("KHR_texture_transform");
    for (const Json& image : items_of(file.glb.json, "images")) {
        const std::string type = image.value("mimeType", "image/png");
        if (type != "image/png" && type != "image/jpeg") parts.insert(fmt::format("textures of type {}", type));
    }
    if (!parts.empty())
        file.losses.push_back(fmt::format("The prefab leaves out the source's {}.", fmt::join(parts, ", ")));
}

}  // namespace

physcore::Result<Export> write_unity(const CookedAsset& asset, const ExportDef& def) {
    PlainArtDef art_def{.root_pose = unity_root_pose(asset), .for_godot = false};
    if (asset.fracture) art_def.assembly = destructible_assembly(asset);
    physcore::Result<std::size_t> fabric;
    if (asset.cloth) {
        art_def.edit = [&](BodyFile& file) {
            fabric = add_fabric_mesh(asset, file);
            if (fabric) file.bodies = {*fabric};
        };
    }
    art_def.finish = [&](BodyFile& file) {
        if (!fabric) return;
        split_matrices(file.glb);
        report_unread_art(file);
        Json physics = UnityWriter(asset, file).write();
        if (!file.glb.json["extras"].is_object()) file.glb.json["extras"] = Json::object();
        file.glb.json["extras"]["physcook_unity"] = std::move(physics);
    };
    auto art = make_plain_art(asset, def, std::move(art_def));
    if (!art) return physcore::fail(art.error());
    if (!fabric) return physcore::fail(fabric.error());
    return art->file.glb.finish().map(
        [&](std::string bytes) { return Export{{{def.file_name, std::move(bytes)}}, std::move(art->file.losses)}; });
}

}  // namespace formats::exporting
