#include "formats/cooked/ragdoll.h"
#include "formats/text/quantity.h"
#include "physcore/cloth/rounded_box.h"
#include "pipelines/kinds/character/cook/cook_ragdoll.h"
#include "pipelines/kinds/cloth/clip_pose.h"
#include "pipelines/kinds/cloth/cook/cloth_work.h"
#include "pipelines/kinds/cloth/kind.h"
#include "pipelines/kinds/cloth/sheet/weave.h"

#include <fmt/core.h>

namespace pipelines::cloth {

using physcore::ClothCollider;

namespace {

/// A collider that would have to shrink below this share of its radius has cloth through its middle, and is left out.
constexpr float kLeastColliderShare = 0.3f;

/// A particle can give way by this share of its way to a pin, which turns the cloth there by 30 degrees.
constexpr double kGivesWay = 0.5;

/// A collider keeps this share of its radius, whatever the clips do. They are looked at this often, a second.
constexpr float kLeastFittedShare = 0.5f;
constexpr double kFittingRate = 10;

/// With fewer substeps a second than this, a limb can be driven between two particles that the animation holds.
constexpr float kLeastWornRate = 960;

std::uint32_t bone_for(ClothWork& cloth, int shown_by) {
    const auto node = static_cast<std::uint32_t>(cloth.source_node(shown_by));
    std::vector<formats::ClothBone>& bones = cloth.cooked.bones;
    const auto index =
        static_cast<std::uint32_t>(std::ranges::find(bones, node, &formats::ClothBone::node) - bones.begin());
    if (index < bones.size()) return index;
    const formats::CookedAsset& asset = cloth.work.asset;
    const formats::SceneNode& source = cloth.work.scene.nodes[node];
    const DVec3 place = source.world.translation - asset.source.pivot - asset.origin;
    bones.push_back({source.name, node, to_float(formats::without_scale(source.world.linear, place))});
    return index;
}

formats::ClothSkin skin_at(ClothWork& cloth, const ArtSample& sample) {
    std::map<int, double> movers;
    for (int k = 0; k < 3; ++k) {
        for (const auto& [node, weight] : movers_of(cloth.work.scene, cloth.art.vertices[sample.vertices[k]]))
            movers[node] += weight * sample.shares[k];
    }
    std::vector<std::pair<double, int>> heaviest;
    for (const auto& [node, weight] : movers) {
        if (weight > 1e-6) heaviest.emplace_back(-weight, node);
    }
    std::ranges::sort(heaviest);
    formats::ClothSkin skin;
    heaviest.resize(std::min(heaviest.size(), skin.bones.size()));
    double total = 0;
    for (const auto& [weight, node] : heaviest) total += weight;
    for (std::size_t k = 0; k < heaviest.size(); ++k) {
        skin.bones[k] = bone_for(cloth, heaviest[k].second);
        skin.weights[k] = static_cast<float>(heaviest[k].first / total);
    }
    return skin;
}

/// A ragdoll's shapes fit the body only roughly, and cloth that starts inside one would be torn from its pins.
/// `collider.pose` is in the asset here. False when it had better go.
bool shrink_to_clear_cloth(const physcore::ClothModel& model, ClothCollider& collider) {
    const physcore::cloth::RoundedBox box = physcore::cloth::rounded_box(collider.shape);
    const physcore::Transform to_local = inverse(collider.pose);
    float overlap = 0;
    for (const physcore::ClothParticle& particle : model.particles) {
        if (particle.weight < 1)
            overlap = std::max(overlap, particle.radius - box.distance_to(to_local * particle.position).distance);
    }
    if (box.radius - overlap < kLeastColliderShare * box.radius) return false;
    if (auto* sphere = std::get_if<physcore::Sphere>(&collider.shape)) sphere->radius -= overlap;
    if (auto* capsule = std::get_if<physcore::Capsule>(&collider.shape)) capsule->radius -= overlap;
    return true;
}

void add_ragdoll_colliders(ClothWork& cloth, std::vector<formats::Finding>& findings) {
    const CookContext& work = cloth.work;
    if (!character::has_rig(work.scene, work.group.host)) return;
    const DVec3 pivot = work.asset.source.pivot;
    const auto made =
        character::cook_ragdoll(work.scene, work.group.host, work.settings,
                                {.origin = pivot + work.asset.origin, .pivot = pivot, .round_only = true});
    if (!made) {
        findings.push_back(raise({.rule = "import.ignored",
                                  .message = "The cloth has no colliders, since its character has no ragdoll: " +
                                             formats::sentence(made.error().message)}));
        return;
    }
    for (const physcore::RagdollBody& body : made->ragdoll.def.bodies) {
        if (body.shape.sphere() == nullptr && body.shape.capsule() == nullptr) continue;
        const formats::CookedBone& bone = made->ragdoll.bones[body.bone];
        ClothCollider collider{body.shape.sphere() != nullptr ? physcore::ClothShape(*body.shape.sphere())
                                                              : physcore::ClothShape(*body.shape.capsule()),
                               bone.saved * inverse(made->ragdoll.def.bones[body.bone].bind) * body.bind};
        if (!shrink_to_clear_cloth(cloth.cooked.model, collider)) continue;
        const std::uint32_t index = bone_for(cloth, static_cast<int>(bone.node));
        collider.pose = inverse(cloth.cooked.bones[index].rest) * collider.pose;
        cloth.cooked.colliders.push_back({index, collider});
    }
}

/// For each collider, how far any clip takes it into cloth that is too near its pins to give way.
std::vector<double> intrusions_in_clips(const ClothWork& cloth) {
    const formats::CookedCloth& cooked = cloth.cooked;
    const formats::Scene& scene = cloth.work.scene;
    const DVec3 origin = cloth.work.asset.source.pivot + cloth.work.asset.origin;
    const std::vector<WayToPin> ways = find_ways_to_pins(cooked.model);
    std::vector<double> intrusions(cooked.colliders.size());
    const auto look_at = [&](const std::vector<physcore::Transform>& bones) {
        const std::vector<physcore::Vec3> targets = cloth_targets(cooked, bones);
        const std::vector<ClothCollider> colliders = cloth_colliders(cooked, bones);
        for (std::size_t index = 0; index < colliders.size(); ++index) {
            const physcore::cloth::RoundedBox box = physcore::cloth::rounded_box(colliders[index].shape);
            const physcore::Transform to_local = inverse(colliders[index].pose);
            for (std::size_t particle = 0; particle < targets.size(); ++particle) {
                const double room = kGivesWay * ways[particle].length - cooked.model.particles[particle].radius;
                if (ways[particle].length == 0 || room > box.radius) continue;
                const double depth = -box.distance_to(to_local * targets[particle]).distance;
                intrusions[index] = std::max(intrusions[index], depth - room);
            }
        }
    };
    for (const formats::SceneClip& clip : scene.clips) {
        for (int sample = 0; sample <= std::min(clip.duration, kLongestClip) * kFittingRate; ++sample)
            look_at(pose_in_clip(cooked, origin, scene, clip, sample / kFittingRate));
    }
    return intrusions;
}

/// Slims each collider for the clip in which it would tear hardest at the pins.
void fit_colliders_to_clips(ClothWork& cloth) {
    if (cloth.cooked.colliders.empty()) return;
    const std::vector<double> intrusions = intrusions_in_clips(cloth);
    for (std::size_t index = 0; index < intrusions.size(); ++index) {
        const auto slim = [&](float& radius) {
            radius = std::max(kLeastFittedShare * radius, radius - static_cast<float>(intrusions[index]));
        };
        physcore::ClothShape& shape = cloth.cooked.colliders[index].collider.shape;
        if (auto* sphere = std::get_if<physcore::Sphere>(&shape)) slim(sphere->radius);
        if (auto* capsule = std::get_if<physcore::Capsule>(&shape)) slim(capsule->radius);
    }
}

void add_handmade_colliders(ClothWork& cloth, std::vector<formats::Finding>& findings) {
    std::size_t left_out = cloth.work.handmade.triangles.triangles.empty() ? 0 : 1;
    for (const ConvexShape& shape : cloth.work.handmade.shapes) {
        const auto add = [&]<class Geometry>(const Geometry& geometry) {
            if constexpr (std::is_same_v<Geometry, physcore::ConvexHull>) {
                ++left_out;
            } else {
                const std::uint32_t bone = bone_for(cloth, cloth.work.scene.colliders[shape.tag].node);
                cloth.cooked.colliders.push_back(
                    {bone, {geometry, inverse(cloth.cooked.bones[bone].rest) * shape.transform}});
            }
        };
        std::visit(add, shape.geometry);
    }
    if (left_out == 0) return;
    findings.push_back(raise({.rule = "import.ignored",
                              .message = fmt::format("Left out {}: cloth meets only spheres, capsules and boxes.",
                                                     formats::count_text(left_out, "hand-made collider"))}));
}

}  // namespace

void rig_cloth(ClothWork& cloth, std::vector<formats::Finding>& findings) {
    for (const ArtSample& sample : cloth.samples) cloth.cooked.skins.push_back(skin_at(cloth, sample));
    if (!cloth.work.group.host.empty()) add_ragdoll_colliders(cloth, findings);
    fit_colliders_to_clips(cloth);
    float& rate = cloth.cooked.model.substeps_per_second;
    if (!cloth.cooked.colliders.empty() && !cloth.work.settings.cloth.substep_hz) rate = std::max(rate, kLeastWornRate);
    add_handmade_colliders(cloth, findings);
}

}  // namespace pipelines::cloth
