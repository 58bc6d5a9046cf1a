#include "formats/cooked/fracture.h"
#include "formats/cooked/ragdoll.h"
#include "formats/cooked/vehicle.h"
#include "formats/export/assembly/assembly.h"
#include "formats/export/common/json_values.h"
#include "formats/export/common/losses.h"
#include "formats/export/common/names.h"
#include "formats/export/common/shape_mesh.h"
#include "formats/export/export.h"
#include "formats/export/json_sections.h"

#include <fmt/core.h>

namespace formats::exporting {

using physcore::RagdollBody;

namespace {

Json mesh_json(const physcore::MeshGeometry& mesh) {
    std::vector<double> vertices;
    std::vector<std::uint32_t> triangles;
    for (const physcore::Vec3 v : mesh.vertices)
        vertices.insert(vertices.end(), {shortest(v.x), shortest(v.y), shortest(v.z)});
    for (const auto& triangle : mesh.triangles) triangles.insert(triangles.end(), triangle.begin(), triangle.end());
    return {{"vertices", vertices}, {"triangles", triangles}};
}

Json triangles_json(const physcore::TriangleMesh& mesh) {
    physcore::MeshGeometry geometry = mesh.geometry();
    geometry.materials.resize(geometry.triangles.size());
    Json json = mesh_json(geometry);
    json["triangle_materials"] = geometry.materials;
    return json;
}

Json hull_json(const physcore::Shape& shape) {
    const physcore::ConvexHull& hull = *shape.hull();
    std::vector<std::size_t> sizes;
    std::vector<double> planes;
    for (std::size_t face = 0; face < hull.planes.size(); ++face) {
        const auto& [normal, offset] = hull.planes[face];
        sizes.push_back(hull.face(face).size());
        planes.insert(planes.end(), {shortest(normal.x), shortest(normal.y), shortest(normal.z), shortest(offset)});
    }
    Json json = mesh_json(shape_mesh(shape));
    json.update({{"face_sizes", sizes}, {"face_corners", hull.corners}, {"planes", planes}});
    return json;
}

Json geometry_json(const physcore::Shape& shape) {
    if (const auto* sphere = shape.sphere()) return {{"radius", shortest(sphere->radius)}};
    if (const auto* box = shape.box()) return {{"half_extents", json_of(box->half_extents)}};
    if (const auto* capsule = shape.capsule()) {
        return {{"radius", shortest(capsule->radius)}, {"half_height", shortest(capsule->half_height)}};
    }
    return shape.hull() != nullptr ? hull_json(shape) : triangles_json(*shape.mesh());
}

Json body_json(const CookedAsset& asset) {
    Json body = {{"name", short_name(asset)},
                 {"position", json_of(asset.origin)},
                 {"rotation", json_of(physcore::DQuat{})},
                 {"motion", motion_word(asset.motion)},
                 {"continuous", asset.continuous},
                 {"filter",
                  {{"layer", asset.filter.layer},
                   {"collide_with", asset.filter.collide_with},
                   {"not_collide_with", asset.filter.not_collide_with}}},
                 {"handmade", asset.handmade},
                 {"trigger", asset.is_trigger()}};
    if (asset.mass) body["mass"] = mass_json(*asset.mass, asset.origin);
    body["shapes"] = Json::array();
    for (const CookedShape& shape : asset.shapes) body["shapes"].push_back(shape_json(shape));
    if (asset.art_mesh) body["art_mesh"] = triangles_json(*asset.art_mesh.mesh());
    return body;
}

Json source_json(const CookedSource& source) {
    return {{"path", source.path},   {"hash", fmt::format("{:016x}", source.hash)},
            {"scale", source.scale}, {"up", std::string(1, static_cast<char>('x' + source.up_axis))},
            {"nodes", source.nodes}, {"pivot", json_of(source.pivot)}};
}

/// All the components of all the values, in one list.
template <class Values, class Components>
Json flat_floats(const Values& values, Components components_of) {
    std::vector<double> flat;
    for (const auto& value : values) {
        for (const float component : components_of(value)) flat.push_back(shortest(component));
    }
    return flat;
}

Json piece_mesh_json(const PieceMesh& mesh) {
    const auto xyz = [](physcore::Vec3 v) { return std::array{v.x, v.y, v.z}; };
    std::vector<std::uint32_t> corners;
    for (const auto& triangle : mesh.triangles) corners.insert(corners.end(), triangle.begin(), triangle.end());
    Json more_uvs = Json::array();
    for (const auto& set : mesh.more_uvs) more_uvs.push_back(flat_floats(set, std::identity{}));
    std::vector<int> faces(mesh.faces.size());
    std::ranges::transform(mesh.faces, faces.begin(), [](PieceFace face) { return static_cast<int>(face); });
    return {{"vertices", flat_floats(mesh.positions, xyz)},
            {"normals", flat_floats(mesh.normals, xyz)},
            {"uvs", flat_floats(mesh.uvs, std::identity{})},
            {"more_uvs", std::move(more_uvs)},
            {"tangents", flat_floats(mesh.tangents, std::identity{})},
            {"colors", flat_floats(mesh.colors, std::identity{})},
            {"triangles", corners},
            {"triangle_materials", mesh.materials},
            {"triangle_faces", faces}};
}

Json fracture_json(const CookedAsset& asset) {
    const CookedFracture& fracture = *asset.fracture;
    Json json = {{"art_materials", fracture.art_materials},
                 {"interior_material", fracture.interior_material},
                 {"pieces", Json::array()},
                 {"bonds", Json::array()}};
    for (const CookedPiece& piece : fracture.pieces) {
        Json entry = {
            {"parent", piece.parent}, {"mass", mass_json(piece.mass, asset.origin)}, {"shapes", Json::array()}};
        for (const CookedShape& shape : piece.shapes) entry["shapes"].push_back(shape_json(shape));
        if (!piece.mesh.triangles.empty()) entry["mesh"] = piece_mesh_json(piece.mesh);
        json["pieces"].push_back(std::move(entry));
    }
    for (const CookedBond& bond : fracture.bonds) {
        json["bonds"].push_back({{"a", bond.a},
                                 {"b", bond.b},
                                 {"area", shortest(bond.area)},
                                 {"strength", shortest(bond.strength)},
                                 {"bending", shortest(bending_strength(bond))},
                                 {"center", json_of(bond.center)},
                                 {"normal", json_of(bond.normal)}});
    }
    return json;
}

Json ragdoll_pose_json(const physcore::Transform& pose) {
    return {{"position", json_of(pose.position)}, {"rotation", json_of(normalize(to_double(pose.rotation)))}};
}

Json ragdoll_joint_json(const RagdollBody& body) {
    Json json = {{"type", "fixed"},
                 {"frame_in_parent", ragdoll_pose_json(body.frame_in_parent)},
                 {"frame", ragdoll_pose_json(body.frame)}};
    const auto describe = [&](const char* type, const std::optional<physcore::AngleRange>& range, float friction) {
        json["type"] = type;
        if (range) json["range"] = {shortest(range->low), shortest(range->high)};
        json["friction"] = shortest(friction);
    };
    if (const auto* hinge = std::get_if<physcore::HingeJoint>(&body.joint)) {
        describe("hinge", hinge->limit, hinge->friction);
    }
    if (const auto* ball = std::get_if<physcore::SwingTwistJoint>(&body.joint)) {
        describe("swing-twist", ball->twist_limit, ball->friction);
        json["max_swing_y"] = shortest(ball->max_swing_y);
        json["max_swing_z"] = shortest(ball->max_swing_z);
    }
    return json;
}

Json skeleton_map_json(const physcore::RagdollDef& def) {
    Json json = {{"one_to_one", Json::array()}, {"chains", Json::array()}};
    for (int index = 0; index < std::ssize(def.bones); ++index) {
        const physcore::RagdollBone& bone = def.bones[index];
        if (bone.body < 0) continue;
        const RagdollBody& body = def.bodies[bone.body];
        json["one_to_one"].push_back({{"bone", index},
                                      {"body", bone.body},
                                      {"leads", body.bone == index},
                                      {"body_in_bone", ragdoll_pose_json(inverse(bone.bind) * body.bind)},
                                      {"bone_in_body", ragdoll_pose_json(inverse(body.bind) * bone.bind)}});
    }
    for (const physcore::RagdollChain& chain : def.chains) {
        json["chains"].push_back({{"bones", chain.bones}, {"aims", chain.aims}});
    }
    return json;
}

Json ragdoll_json(const CookedAsset& asset) {
    const CookedRagdoll& ragdoll = *asset.ragdoll;
    const physcore::RagdollDef& def = ragdoll.def;
    Json json = {{"position", json_of(asset.origin)},
                 {"humanoid", ragdoll.humanoid},
                 {"drag", shortest(def.drag)},
                 {"solver_iterations", kRagdollSolverIterations}};
    for (std::size_t index = 0; index < def.bones.size(); ++index) {
        const physcore::RagdollBone& bone = def.bones[index];
        std::vector<double> stretch(9);
        for (int entry = 0; entry < 9; ++entry) {
            stretch[entry] = shortest(ragdoll.bones[index].stretch[entry / 3][entry % 3]);
        }
        json["bones"].push_back({{"name", bone.name},
                                 {"parent", bone.parent},
                                 {"node", ragdoll.bones[index].node},
                                 {"bind", ragdoll_pose_json(bone.bind)},
                                 {"stretch", stretch}});
    }
    for (std::size_t index = 0; index < def.bodies.size(); ++index) {
        const RagdollBody& body = def.bodies[index];
        const std::string& name = def.bones[body.bone].name;
        Json entry = {{"name", name},
                      {"bone", body.bone},
                      {"parent", body.parent},
                      {"bind", ragdoll_pose_json(body.bind)},
                      {"shape", shape_json({body.shape, {}, ragdoll.materials[index], name})},
                      {"mass", mass_json(ragdoll_body_mass(body))}};
        if (index > 0) entry["joint"] = ragdoll_joint_json(body);
        json["bodies"].push_back(std::move(entry));
    }
    json["ignored_pairs"] = Json::array();
    for (const auto& [a, b] : def.ignored_pairs) json["ignored_pairs"].push_back({{"a", a}, {"b", b}});
    json["map"] = skeleton_map_json(def);
    return json;
}

Json curve_json(std::span<const physcore::CurvePoint> curve) {
    Json json = Json::array();
    for (const physcore::CurvePoint point : curve) json.push_back({{"x", shortest(point.x)}, {"y", shortest(point.y)}});
    return json;
}

Json wheel_json(const CookedWheel& wheel, const physcore::WheelDef& def, physcore::Vec3 up) {
    Json json = {{"name", wheel.name},
                 {"nodes", wheel.nodes},
                 {"axle", wheel.axle},
                 {"center", json_of(def.center)},
                 {"hard_point", json_of(def.center + up * def.bump)},
                 {"saved_rotation", json_of(normalize(to_double(wheel.saved_rotation)))}};
    const std::pair<const char*, float> numbers[] = {{"mass", wheel.mass},
                                                     {"radius", def.radius},
                                                     {"width", def.width},
                                                     {"inertia", def.inertia},
                                                     {"bump", def.bump},
                                                     {"droop", def.droop},
                                                     {"sprung_mass", def.sprung_mass},
                                                     {"stiffness", def.stiffness},
                                                     {"damping", def.damping},
                                                     {"steer", def.steer},
                                                     {"toe", def.toe},
                                                     {"drive_share", def.drive_share},
                                                     {"brake_torque", def.brake_torque},
                                                     {"handbrake_torque", def.handbrake_torque},
                                                     {"friction", def.friction},
                                                     {"cornering", def.cornering}};
    for (const auto& [key, number] : numbers) json[key] = shortest(number);
    return json;
}

}  // namespace

Json shape_json(const CookedShape& shape) {
    Json json = {{"type", shape_word(shape.shape)},
                 {"node", shape.node},
                 {"material", shape.material},
                 {"position", json_of(shape.transform.position)},
                 {"rotation", json_of(body_pose(shape).rotation)}};
    json.update(geometry_json(shape.shape));
    return json;
}

Json material_json(const CookedMaterial& material) {
    return {{"name", material.name},
            {"friction", shortest(material.surface.friction)},
            {"restitution", shortest(material.surface.restitution)},
            {"friction_combine", combine_word(material.surface.friction_combine)},
            {"restitution_combine", combine_word(material.surface.restitution_combine)}};
}

Json mass_json(const CookedMass& mass, physcore::DVec3 origin) {
    return {{"kg", mass.mass},
            {"volume", mass.volume},
            {"center", json_of(mass.center - origin)},
            {"inertia", {json_of(mass.inertia.x), json_of(mass.inertia.y), json_of(mass.inertia.z)}},
            {"principal_moments", json_of(mass.principal_moments)},
            {"principal_axes", json_of(mass.principal_axes)}};
}

physcore::Result<Export> write_json(const CookedAsset& asset, const ExportDef& def) {
    Json json = {{"format", "physcook-physics"},
                 {"schema", 1},
                 {"name", asset.name},
                 {"kind", asset.kind},
                 {"source", source_json(asset.source)},
                 {"bounds", {{"min", json_of(asset.bounds.low)}, {"max", json_of(asset.bounds.high)}}}};
    for (const CookedMaterial& material : asset.materials) json["materials"].push_back(material_json(material));
    json["bodies"] = asset.cloth ? Json::array() : Json::array({body_json(asset)});
    if (asset.level) json["level"] = level_json(asset);
    if (asset.fracture) json["fracture"] = fracture_json(asset);
    if (asset.ragdoll) json["ragdoll"] = ragdoll_json(asset);
    if (asset.vehicle) json["vehicle"] = vehicle_json(asset);
    if (asset.cloth) json["cloth"] = cloth_json(asset);
    return Export{.files = {{def.file_name, pretty_json(json)}}};
}

Json vehicle_json(const CookedAsset& asset) {
    const physcore::VehicleDef& def = asset.vehicle->def;
    Json wheels = Json::array();
    for (std::size_t index = 0; index < def.wheels.size(); ++index)
        wheels.push_back(wheel_json(asset.vehicle->wheels[index], def.wheels[index], def.up));
    Json bars = Json::array();
    for (const physcore::AntiRollBar& bar : def.anti_roll_bars)
        bars.push_back({{"wheel_a", bar.wheel_a}, {"wheel_b", bar.wheel_b}, {"stiffness", shortest(bar.stiffness)}});
    Json ratios = Json::array();
    for (const float ratio : def.gearbox.ratios) ratios.push_back(shortest(ratio));

    return {{"forward", json_of(def.forward)},
            {"up", json_of(def.up)},
            {"wheels", std::move(wheels)},
            {"anti_roll_bars", std::move(bars)},
            {"tire",
             {{"longitudinal", curve_json(def.tire.longitudinal)},
              {"lateral", curve_json(def.tire.lateral)},
              {"min_speed", shortest(def.tire.min_speed)},
              {"rolling_resistance", shortest(def.tire.rolling_resistance)}}},
            {"engine",
             {{"torque", curve_json(def.engine.torque)},
              {"idle_speed", shortest(def.engine.idle_speed)},
              {"max_speed", shortest(def.engine.max_speed)},
              {"inertia", shortest(def.engine.inertia)},
              {"drag_torque", shortest(def.engine.drag_torque)}}},
            {"gearbox",
             {{"ratios", std::move(ratios)},
              {"reverse_ratio", shortest(def.gearbox.reverse_ratio)},
              {"final_drive", shortest(def.gearbox.final_drive)},
              {"clutch_strength", shortest(def.gearbox.clutch_strength)},
              {"shift_up_speed", shortest(def.gearbox.shift_up_speed)},
              {"shift_down_speed", shortest(def.gearbox.shift_down_speed)},
              {"shift_seconds", shortest(def.gearbox.shift_seconds)}}},
            {"cast", def.cast == physcore::WheelCast::kRay ? "ray" : "sweep"},
            {"ackermann", shortest(def.ackermann)},
            {"force_height", shortest(def.force_height)},
            {"drag_area", shortest(def.drag_area)},
            {"anti_lock", def.anti_lock},
            {"traction_control", def.traction_control},
            {"balance", def.balance},
            {"max_lean", shortest(def.max_lean)},
            {"blockers", def.blockers}};
}

}  // namespace formats::exporting
