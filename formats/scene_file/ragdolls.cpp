// A ragdoll becomes plain bodies and joints of the scene, named "ragdoll/bone", so that every action and query works
// on them.

#include "formats/cooked/ragdoll.h"
#include "formats/scene_file/reader.h"
#include "formats/text/quantity.h"
#include "physcore/ragdoll/joint_angles.h"

namespace formats::scene_file {

using namespace physcore;

namespace {

std::string free_name(const Reader& reader, const std::string& wanted) {
    std::string name = wanted;
    for (int number = 2; reader.bodies.find(name); ++number) name = wanted + " " + std::to_string(number);
    return name;
}

}  // namespace

void read_ragdoll(Reader& reader, const Field& field) {
    field.allow({"name", "asset", "position", "rotation", "velocity", "angular_velocity", "material", "filter",
                 "report_contacts", "can_sleep"});
    const CookedAsset& asset = reader.shapes.asset(field["asset"]).cooked;
    if (!asset.ragdoll) field["asset"].refuse("it has no ragdoll; cook a rigged mesh with the kind character");
    const RagdollDef& def = asset.ragdoll->def;
    SceneFile& scene = reader.scene;
    if (scene.bodies.size() + def.bodies.size() > kMaxSceneItems) {
        field.refuse("with its bodies the scene has over " + number_text(kMaxSceneItems));
    }
    const std::string name = reader.ragdolls.add_item(field);
    const DTransform placement = field.pose() * DTransform{asset.origin};
    const DVec3 middle = field.pose() * (asset.mass ? asset.mass->center : asset.origin);
    const Vec3 velocity = field["velocity"] ? to_float(field["velocity"].vector()) : Vec3{};
    const Vec3 spin = field["angular_velocity"] ? field["angular_velocity"].spin() : Vec3{};

    const std::size_t first = scene.bodies.size();
    for (const RagdollBody& limb : def.bodies) {
        const DTransform pose = placement * to_double(limb.bind);
        SceneFileBody body{
            .name = free_name(reader, name + "/" + def.bones[limb.bone].name),
            .where = field.path(),
            .def = {.shape = limb.shape,
                    .pose = pose,
                    .linear_velocity = velocity + cross(spin, to_float(pose * to_double(limb.mass.center) - middle)),
                    .angular_velocity = spin,
                    .mass = limb.mass,
                    .material = limb.material,
                    .linear_drag = def.drag,
                    .angular_drag = def.drag,
                    .filter = reader.filters.default_word(asset.filter.layer),
                    .report_contacts = true},
            .tracked = true};
        body.def.density = limb.mass.mass / field.take(compute_mass_properties(limb.shape, 1.0f)).mass;
        read_body_properties(reader, field, {}, body.def);
        reader.bodies.add(body.name, field["name"]);
        if (limb.parent >= 0) {
            const std::size_t parent = first + limb.parent;
            reader.joints.add(body.name, field["name"]);
            scene.joints.push_back({body.name,
                                    field.path(),
                                    parent,
                                    scene.bodies.size(),
                                    {.kind = to_kind(limb.joint),
                                     .frame = scene.bodies[parent].def.pose * to_double(limb.frame_in_parent),
                                     .frame_b = pose * to_double(limb.frame)}});
        }
        scene.bodies.push_back(std::move(body));
    }
    for (const auto& [a, b] : def.ignored_pairs) {
        scene.bodies[first + a].ignored.push_back(first + b);
        scene.bodies[first + b].ignored.push_back(first + a);
    }
}

}  // namespace formats::scene_file
