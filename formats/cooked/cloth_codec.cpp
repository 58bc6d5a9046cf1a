#include "formats/cooked/cloth.h"
#include "formats/cooked/codec.h"
#include "physcore/cloth/limits.h"
#include "physcore/cloth/rounded_box.h"

#include <cloth_generated.h>

#include <algorithm>

namespace formats::cooked {
namespace {

using ClothTriangle = std::array<std::uint32_t, 3>;

template <class... Vectors>
std::size_t bytes_in(const Vectors&... vectors) {
    return ((vectors.size() * sizeof(typename Vectors::value_type)) + ...);
}

Offset<phys::ClothBone> write_cloth_bone(FlatBufferBuilder& builder, const ClothBone& bone) {
    const auto name = builder.CreateString(bone.name);
    const auto position = stored<phys::Vec3>(bone.rest.position);
    const auto rotation = stored<phys::Quat>(bone.rest.rotation);
    return phys::CreateClothBone(builder, name, bone.node, &position, &rotation);
}

Offset<phys::ClothCollider> write_cloth_collider(FlatBufferBuilder& builder, const ClothBoneCollider& placed) {
    const physcore::ClothCollider& collider = placed.collider;
    const auto position = stored<phys::Vec3>(collider.pose.position);
    const auto rotation = stored<phys::Quat>(collider.pose.rotation);
    const auto finish = [&](phys::ClothShape type, Offset<void> shape) {
        return phys::CreateClothCollider(builder, placed.bone, type, shape, &position, &rotation, collider.friction);
    };
    if (const auto* sphere = std::get_if<physcore::Sphere>(&collider.shape))
        return finish(phys::ClothShape::Sphere, phys::CreateSphere(builder, sphere->radius).Union());
    if (const auto* capsule = std::get_if<physcore::Capsule>(&collider.shape)) {
        return finish(phys::ClothShape::Capsule,
                      phys::CreateCapsule(builder, capsule->radius, capsule->half_height).Union());
    }
    const auto half = stored<phys::Vec3>(std::get<physcore::Box>(collider.shape).half_extents);
    return finish(phys::ClothShape::Box, phys::CreateBox(builder, &half).Union());
}

Offset<phys::ClothMesh> write_cloth_mesh(FlatBufferBuilder& builder, const ClothMesh& mesh) {
    const auto node_name = builder.CreateString(mesh.node_name);
    const auto material_name = builder.CreateString(mesh.material_name);
    const auto source_vertices = builder.CreateVector(mesh.source_vertices);
    const auto blends = write_structs<phys::ClothBlend>(builder, mesh.blends);
    const auto bindings = write_structs<phys::ClothBinding>(builder, mesh.bindings);
    const auto triangles = write_structs<phys::Triangle>(builder, mesh.triangles);
    return phys::CreateClothMesh(builder, mesh.node, node_name, mesh.material, material_name,
                                 static_cast<phys::ClothMeshRole>(mesh.role), source_vertices, blends, bindings,
                                 triangles);
}

template <class Value, class Table>
auto write_cloth_tables(FlatBufferBuilder& builder, const std::vector<Value>& values,
                        Offset<Table> (*write)(FlatBufferBuilder&, const Value&)) {
    std::vector<Offset<Table>> tables;
    tables.reserve(values.size());
    for (const Value& value : values) tables.push_back(write(builder, value));
    return builder.CreateVector(tables);
}

template <class Table>
physcore::Transform cloth_pose(const Table& table) {
    return {loaded<physcore::Vec3>(table.position()), loaded<physcore::Quat>(table.rotation())};
}

Result<> read_cloth_rig(const phys::Cloth& stored, CookedCloth& cloth) {
    for (const phys::ClothBone* bone : *stored.bones()) {
        const physcore::Transform rest = cloth_pose(*bone);
        if (!is_finite(rest.position) || !is_rotation(rest.rotation)) return fail("a cloth's bone has a bad pose");
        cloth.bones.push_back({GetString(bone->name()), bone->node(), rest});
    }
    cloth.skins = read_vector<ClothSkin>(stored.skins());
    const auto is_sound = [&](const ClothSkin& skin) {
        const auto& [a, b, c, d] = skin.weights;
        return std::ranges::max(skin.bones) < cloth.bones.size() && std::ranges::min(skin.weights) >= 0 &&
               std::abs(a + b + c + d - 1) < 1e-3f;
    };
    if (cloth.skins.size() != cloth.model.particles.size() || !std::ranges::all_of(cloth.skins, is_sound))
        return fail("a cloth's skin does not match its particles and bones");
    for (const phys::ClothCollider* entry : *stored.colliders()) {
        physcore::ClothCollider collider{.pose = cloth_pose(*entry), .friction = entry->friction()};
        if (const auto* sphere = entry->shape_as_Sphere()) {
            collider.shape = physcore::Sphere{sphere->radius()};
        } else if (const auto* capsule = entry->shape_as_Capsule()) {
            collider.shape = physcore::Capsule{capsule->radius(), capsule->half_height()};
        } else if (const auto* box = entry->shape_as_Box()) {
            collider.shape = physcore::Box{loaded<physcore::Vec3>(box->half_extents())};
        } else {
            return fail("a cloth's collider is of an unknown type");
        }
        if (entry->bone() >= cloth.bones.size() || !physcore::cloth::is_sound(collider))
            return fail("a cloth's collider has a bad bone, size, pose or friction");
        cloth.colliders.push_back({entry->bone(), collider});
    }
    return {};
}

Result<ClothMesh> read_cloth_mesh(const phys::ClothMesh& stored, std::size_t particles) {
    if (!is_known(stored.role()) || stored.material() < -1) return fail("a cloth's mesh has a bad role or material");
    ClothMesh mesh{stored.node(),
                   GetString(stored.node_name()),
                   stored.material(),
                   GetString(stored.material_name()),
                   static_cast<ClothMeshRole>(stored.role()),
                   read_vector<std::uint32_t>(stored.source_vertices()),
                   read_vector<ClothBlend>(stored.blends()),
                   read_vector<physcore::ClothBinding>(stored.bindings()),
                   read_vector<ClothTriangle>(stored.triangles())};
    const auto are_shares = [](float u, float v) {
        return physcore::cloth::is_within(u, 0, 1) && physcore::cloth::is_within(v, 0, 1);
    };
    const auto is_sound_blend = [&](const ClothBlend& blend) {
        return std::ranges::max(blend.vertices) < mesh.source_vertices.size() && are_shares(blend.u, blend.v);
    };
    const auto is_sound_binding = [&](const physcore::ClothBinding& binding) {
        const bool is_fixed = binding.particles[0] == physcore::ClothBinding::kFixed;
        return (mesh.role == ClothMeshRole::kFixed ? is_fixed : std::ranges::max(binding.particles) < particles) &&
               are_shares(binding.u, binding.v) && physcore::cloth::is_place(binding.offset);
    };
    const auto is_sound_triangle = [&](const ClothTriangle& t) { return std::ranges::max(t) < mesh.bindings.size(); };
    if (mesh.bindings.size() != mesh.source_vertices.size() + mesh.blends.size() ||
        !std::ranges::all_of(mesh.blends, is_sound_blend) || !std::ranges::all_of(mesh.bindings, is_sound_binding) ||
        !std::ranges::all_of(mesh.triangles, is_sound_triangle))
        return fail("a cloth's mesh has a bad vertex, binding or triangle");
    return mesh;
}

}  // namespace

Result<Offset<phys::Cloth>> write_cloth(FlatBufferBuilder& builder, const CookedCloth& cloth) {
    const physcore::ClothModel& model = cloth.model;
    std::size_t bytes = bytes_in(model.particles, model.triangles, model.springs, model.hinges, model.tethers,
                                 cloth.skins, cloth.meshes);
    for (const ClothMesh& mesh : cloth.meshes)
        bytes += bytes_in(mesh.source_vertices, mesh.blends, mesh.bindings, mesh.triangles);
    if (Result<> room = check_room(builder, bytes); !room) return fail(room.error());
    const auto particles = write_structs<phys::ClothParticle>(builder, model.particles);
    const auto triangles = write_structs<phys::Triangle>(builder, model.triangles);
    const auto springs = write_structs<phys::ClothSpring>(builder, model.springs);
    const auto hinges = write_structs<phys::ClothHinge>(builder, model.hinges);
    const auto tethers = write_structs<phys::ClothTether>(builder, model.tethers);
    const auto bones = write_cloth_tables(builder, cloth.bones, write_cloth_bone);
    const auto skins = write_structs<phys::ClothSkin>(builder, cloth.skins);
    const auto colliders = write_cloth_tables(builder, cloth.colliders, write_cloth_collider);
    const auto meshes = write_cloth_tables(builder, cloth.meshes, write_cloth_mesh);
    return phys::CreateCloth(builder, particles, triangles, springs, hinges, tethers, model.damping, model.drag,
                             model.friction, model.self_collision, model.substeps_per_second, bones, skins, colliders,
                             meshes);
}

Result<> read_cloth(const phys::Cloth& stored, CookedAsset& asset) {
    CookedCloth cloth{
        {read_vector<physcore::ClothParticle>(stored.particles()), read_vector<ClothTriangle>(stored.triangles()),
         read_vector<physcore::ClothSpring>(stored.springs()), read_vector<physcore::ClothHinge>(stored.hinges()),
         read_vector<physcore::ClothTether>(stored.tethers()), stored.damping(), stored.drag(), stored.friction(),
         stored.self_collision(), stored.substeps_per_second()}};
    if (Result<> sound = check_cloth_model(cloth.model); !sound) return sound;
    if (Result<> sound = read_cloth_rig(stored, cloth); !sound) return sound;
    for (const phys::ClothMesh* entry : *stored.meshes()) {
        Result<ClothMesh> mesh = read_cloth_mesh(*entry, cloth.model.particles.size());
        if (!mesh) return fail(mesh.error());
        cloth.meshes.push_back(std::move(*mesh));
    }
    asset.cloth = std::make_shared<CookedCloth>(std::move(cloth));
    return {};
}

}  // namespace formats::cooked
