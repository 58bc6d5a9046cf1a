#include "formats/cooked/cloth.h"
#include "formats/export/json_sections.h"

namespace formats::exporting {
namespace {

void flatten(Json& list, float value) { list.push_back(shortest(value)); }
void flatten(Json& list, std::uint32_t index) { list.push_back(index); }
void flatten(Json& list, physcore::Vec3 v) {
    for (const float value : {v.x, v.y, v.z}) flatten(list, value);
}
template <class T, std::size_t N>
void flatten(Json& list, const std::array<T, N>& values) {
    for (const T value : values) flatten(list, value);
}

/// One member of every item, as a flat list.
template <class Item, class Member>
Json column(const std::vector<Item>& items, Member member) {
    Json list = Json::array();
    for (const Item& item : items) flatten(list, std::invoke(member, item));
    return list;
}

Json springs_json(const physcore::ClothModel& model, physcore::SpringType type) {
    using physcore::ClothSpring;
    std::vector<ClothSpring> springs = model.springs;
    std::erase_if(springs, [&](const ClothSpring& spring) { return spring.type != type; });
    return {{"particles", column(springs, [](const ClothSpring& s) { return std::array{s.a, s.b}; })},
            {"lengths", column(springs, &ClothSpring::length)},
            {"compliances", column(springs, &ClothSpring::compliance)}};
}

Json cloth_collider_json(const ClothBoneCollider& placed) {
    const physcore::ClothCollider& collider = placed.collider;
    Json json = {{"bone", placed.bone}};
    if (const auto* sphere = std::get_if<physcore::Sphere>(&collider.shape)) {
        json.update({{"type", "sphere"}, {"radius", shortest(sphere->radius)}});
    } else if (const auto* capsule = std::get_if<physcore::Capsule>(&collider.shape)) {
        json.update({{"type", "capsule"},
                     {"radius", shortest(capsule->radius)},
                     {"half_height", shortest(capsule->half_height)}});
    } else {
        json.update({{"type", "box"}, {"half_extents", json_of(std::get<physcore::Box>(collider.shape).half_extents)}});
    }
    json.update({{"position", json_of(collider.pose.position)},
                 {"rotation", json_of(normalize(to_double(collider.pose.rotation)))}});
    return json;
}

Json cloth_mesh_json(const ClothMesh& mesh) {
    using physcore::ClothBinding;
    constexpr const char* kRoles[] = {"fabric", "riding", "fixed"};
    Json json = {{"node", mesh.node_name},
                 {"node_index", mesh.node},
                 {"material", mesh.material_name},
                 {"role", kRoles[static_cast<int>(mesh.role)]},
                 {"source_vertices", mesh.source_vertices},
                 {"blend_vertices", column(mesh.blends, &ClothBlend::vertices)},
                 {"blend_shares", column(mesh.blends, [](const ClothBlend& b) { return std::array{b.u, b.v}; })},
                 {"triangles", column(mesh.triangles, std::identity{})},
                 {"offsets", column(mesh.bindings, &ClothBinding::offset)}};
    if (mesh.role == ClothMeshRole::kFixed) return json;
    json["particles"] = column(mesh.bindings, &ClothBinding::particles);
    json["shares"] = column(mesh.bindings, [](const ClothBinding& b) { return std::array{b.u, b.v}; });
    return json;
}

}  // namespace

Json cloth_json(const CookedAsset& asset) {
    using namespace physcore;
    const CookedCloth& cloth = *asset.cloth;
    const ClothModel& model = cloth.model;
    Json json = {{"origin", json_of(asset.origin)},
                 {"damping", shortest(model.damping)},
                 {"drag", shortest(model.drag)},
                 {"friction", shortest(model.friction)},
                 {"self_collision", model.self_collision},
                 {"substeps_per_second", shortest(model.substeps_per_second)},
                 {"positions", column(model.particles, &ClothParticle::position)},
                 {"masses", column(model.particles, &ClothParticle::mass)},
                 {"radii", column(model.particles, &ClothParticle::radius)},
                 {"weights", column(model.particles, &ClothParticle::weight)},
                 {"pins", Json::array()},
                 {"triangles", column(model.triangles, std::identity{})},
                 {"springs",
                  {{"structural", springs_json(model, SpringType::kStructural)},
                   {"shear", springs_json(model, SpringType::kShear)},
                   {"bend", springs_json(model, SpringType::kBend)}}},
                 {"hinges",
                  {{"particles", column(model.hinges, &ClothHinge::particles)},
                   {"angles", column(model.hinges, &ClothHinge::angle)},
                   {"compliances", column(model.hinges, &ClothHinge::compliance)}}},
                 {"tethers",
                  {{"particles", column(model.tethers, &ClothTether::particle)},
                   {"pins", column(model.tethers, &ClothTether::pin)},
                   {"lengths", column(model.tethers, &ClothTether::length)}}},
                 {"bones", Json::array()},
                 {"skin_bones", column(cloth.skins, &ClothSkin::bones)},
                 {"skin_weights", column(cloth.skins, &ClothSkin::weights)},
                 {"colliders", Json::array()},
                 {"meshes", Json::array()}};
    for (std::size_t particle = 0; particle < model.particles.size(); ++particle) {
        if (model.particles[particle].weight == 1) json["pins"].push_back(particle);
    }
    for (const ClothBone& bone : cloth.bones) {
        json["bones"].push_back({{"name", bone.name},
                                 {"node_index", bone.node},
                                 {"position", json_of(bone.rest.position)},
                                 {"rotation", json_of(normalize(to_double(bone.rest.rotation)))}});
    }
    for (const ClothBoneCollider& collider : cloth.colliders)
        json["colliders"].push_back(cloth_collider_json(collider));
    for (const ClothMesh& mesh : cloth.meshes) json["meshes"].push_back(cloth_mesh_json(mesh));
    return json;
}

}  // namespace formats::exporting
