#include "formats/import/common/mesh_building.h"
#include "formats/import/godot_scene.h"
#include "formats/import/readers.h"
#include "formats/import/tangents.h"
#include "formats/text/encoding.h"

#include <algorithm>

namespace formats::importing {
namespace {

bool is_sane_transform(const Affine& a) {
    return is_sane(a.linear.x) && is_sane(a.linear.y) && is_sane(a.linear.z) && is_sane(a.translation);
}

void mend_names(Scene& scene) {
    const auto mend_each = [](auto& items) {
        for (auto& item : items) item.name = to_valid_utf8(item.name);
    };
    mend_each(scene.nodes);
    mend_each(scene.meshes);
    mend_each(scene.materials);
    mend_each(scene.images);
    mend_each(scene.skins);
    mend_each(scene.clips);
    for (SceneNode& node : scene.nodes) node.settings = to_valid_utf8(node.settings);
    scene.format = to_valid_utf8(scene.format);
}

/// Scanners mark the points that they missed with NaN, and leave them out of every face.
void check_positions(SceneMesh& mesh) {
    if (std::ranges::all_of(mesh.positions, is_sane)) return;
    for (const SceneTriangle& triangle : mesh.triangles) {
        for (const std::uint32_t corner : triangle) corner_position(mesh, corner);
    }
    const auto good = std::ranges::find_if(mesh.positions, is_sane);
    const DVec3 stand_in = good == mesh.positions.end() ? DVec3{} : *good;
    std::ranges::replace_if(mesh.positions, [](DVec3 p) { return !is_sane(p); }, stand_in);
}

float clamp_fraction(float value) { return value >= 0 ? std::min(value, 1.0f) : 0.0f; }

/// A faulty normal, UV or colour does no harm to physics, but would make an export invalid.
void mend_attributes(SceneMesh& mesh) {
    for (physcore::Vec3& normal : mesh.normals) {
        if (std::abs(length_squared(normal) - 1) < 1e-4f) continue;
        normal = is_finite(normal) ? to_float(normalize(to_double(normal))) : physcore::Vec3{};
    }
    for (std::vector<Uv>& uvs : mesh.uv_sets) {
        std::ranges::replace_if(uvs, [](Uv uv) { return !std::isfinite(uv[0]) || !std::isfinite(uv[1]); }, Uv{});
    }
    for (Color& color : mesh.colors) std::ranges::transform(color, color.begin(), clamp_fraction);
    if (!mesh.tangents.empty()) complete_tangents(mesh);
}

void mend_factors(SceneMaterial& material) {
    std::ranges::transform(material.base_color, material.base_color.begin(), clamp_fraction);
    std::ranges::transform(material.emissive, material.emissive.begin(), clamp_fraction);
    material.metallic = clamp_fraction(material.metallic);
    material.roughness = clamp_fraction(material.roughness);
}

void check_skins(Job& job) {
    Scene& scene = job.scene;
    std::vector<bool> sound;
    for (SceneSkin& skin : scene.skins) {
        check_limit(skin.joints.size(), job.def.limits.joints_per_skin, "joints in a skin");
        sound.push_back(std::ranges::all_of(skin.inverse_binds, is_sane_transform));
        if (!sound.back()) std::ranges::fill(skin.inverse_binds, Affine{});
    }
    std::vector<std::size_t> joints_needed(scene.meshes.size());
    for (std::size_t mesh = 0; mesh < scene.meshes.size(); ++mesh) {
        for (const JointWeight& w : scene.meshes[mesh].weights) {
            joints_needed[mesh] = std::max(joints_needed[mesh], std::size_t{w.joint} + 1);
        }
    }
    for (std::size_t index = 0; index < scene.nodes.size(); ++index) {
        SceneNode& node = scene.nodes[index];
        if (node.mesh < 0 || joints_needed[node.mesh] == 0) node.skin = -1;
        if (node.skin < 0) continue;
        if (sound[node.skin] && joints_needed[node.mesh] <= scene.skins[node.skin].joints.size()) continue;
        job.note(NoteKind::kDamaged,
                 fmt::format("the skin of \"{}\" was left out: {}", node.name,
                             sound[node.skin] ? "a weight names a joint that it lacks" : "a bind matrix is not finite"),
                 static_cast<int>(index));
        node.skin = -1;
    }
}

/// Drops keys whose time does not rise. False when nothing usable is left.
bool mend_channel(ClipChannel& channel) {
    const auto finite = [](float value) { return std::isfinite(value); };
    if (channel.times.empty() || !std::ranges::all_of(channel.times, finite)) return false;
    if (!std::ranges::all_of(channel.values, finite)) return false;
    const std::size_t width = channel.values.size() / channel.times.size();
    std::size_t kept = 1;
    for (std::size_t key = 1; key < channel.times.size(); ++key) {
        if (channel.times[key] <= channel.times[kept - 1]) continue;
        channel.times[kept] = channel.times[key];
        for (std::size_t k = 0; k < width; ++k) channel.values[kept * width + k] = channel.values[key * width + k];
        ++kept;
    }
    channel.times.resize(kept);
    channel.values.resize(kept * width);
    return true;
}

void mend_clips(Job& job) {
    for (SceneClip& clip : job.scene.clips) {
        std::vector<ClipChannel> sound;
        for (ClipChannel& channel : clip.channels) {
            if (mend_channel(channel)) {
                clip.duration = std::max<double>(clip.duration, channel.times.back());
                sound.push_back(std::move(channel));
            } else {
                job.note(NoteKind::kDamaged,
                         fmt::format("part of the clip \"{}\" was left out: a key is not finite", clip.name),
                         channel.node);
            }
        }
        clip.channels = std::move(sound);
    }
    std::erase_if(job.scene.clips, [](const SceneClip& clip) { return clip.channels.empty(); });
}

void check_transforms(const Scene& scene) {
    for (const SceneNode& node : scene.nodes) {
        if (is_sane_transform(node.world)) continue;
        refuse("the node \"{}\" has a transform that is NaN, infinite or absurdly large", node.name);
    }
}

void note_crossed_faces(Job& job) {
    for (int index = 0; index < std::ssize(job.scene.nodes); ++index) {
        const SceneNode& node = job.scene.nodes[index];
        if (!job.crossed_meshes.contains(node.mesh)) continue;
        job.note(NoteKind::kCrossedFace, fmt::format("a face of \"{}\" crosses itself, and was filled", node.name),
                 index);
    }
}

void check_content(Job& job) {
    const Scene& scene = job.scene;
    std::uint64_t triangles = 0;
    bool has_points = false;
    for (std::size_t index = 0; index < scene.nodes.size(); ++index) {
        if (scene.nodes[index].mesh < 0) continue;
        const SceneMesh& mesh = scene.meshes[scene.nodes[index].mesh];
        triangles += mesh.triangles.size();
        if (!mesh.triangles.empty() || mesh.positions.empty() || !is_art(scene.nodes[index].role)) continue;
        has_points = true;
    }
    if (has_points) job.note(NoteKind::kNoSurface, "meshes of only points or lines have no surface, and were left out");
    for (const SceneCollider& collider : scene.colliders) {
        const bool counted = collider.mesh < 0 || collider.mesh == scene.nodes[collider.node].mesh;
        if (!counted) triangles += scene.meshes[collider.mesh].triangles.size();
    }
    check_limit(triangles, job.def.limits.triangles, "triangles, counting every instance");
    if (triangles > 0 || !scene.colliders.empty() || !scene.clips.empty()) return;
    if (has_points) refuse("it holds only points or lines, and no faces");
    refuse("the scene is empty: it shows no mesh and has no collider");
}

}  // namespace

void finish_scene(Job& job) {
    Scene& scene = job.scene;
    mend_names(scene);
    for (SceneMesh& mesh : scene.meshes) {
        check_positions(mesh);
        mend_attributes(mesh);
    }
    for (SceneMaterial& material : scene.materials) mend_factors(material);
    check_skins(job);
    mend_clips(job);
    set_frame(scene, job.def.scale, job.def.up);
    check_transforms(scene);
    // Each piece of a layout has the roles that its own file gave it, and in Godot a name does nothing.
    if (scene.format != "layout" && !is_from_godot(scene)) assign_roles(scene, job.amid_art);
    note_crossed_faces(job);
    check_content(job);
    scene.side_files = job.files.side_files();
}

}  // namespace formats::importing
