#include "pipelines/kinds/character/cook/rig.h"

#include "formats/import/placed_mesh.h"
#include "formats/import/pose.h"
#include "physcore/math/random.h"
#include "pipelines/geometry/linear_algebra.h"
#include "pipelines/kinds/character/ragdoll_facts.h"

#include <algorithm>

namespace pipelines::character {
namespace {

using formats::Scene;

// A weapon is a mesh that follows one bone, and reaches much further than a part of the body there could.

/// Of the limb's segment that leads to it. A hand is shorter than its forearm.
constexpr double kBeyondSegment = 1.5;

/// A sheathed sword is this many times longer than wide, and at least this share of the character.
constexpr double kSlender = 4;
constexpr double kLongItem = 0.25;

struct LooseMesh {
    /// -1 when it follows several.
    int bone = -1;
    std::vector<DVec3> points;
};

/// From the far end of the longest of the last links above a bone, to the bone. Sockets and wrists are short links.
DVec3 leading_segment(const Rig& rig, int bone) {
    constexpr int kLinks = 3;
    DVec3 longest;
    for (int link = 0; link < kLinks && rig.parent(bone) >= 0; ++link, bone = rig.parent(bone)) {
        const DVec3 segment = rig.position(bone) - rig.position(rig.parent(bone));
        if (length(segment) > length(longest)) longest = segment;
    }
    return longest;
}

/// Whether the bone is near the end of a limb: little hangs from it, and a bone in another branch mirrors it.
bool ends_a_limb(const Rig& rig, int bone, double segment) {
    bool mirrored = false;
    for (int other = 0; other < rig.bone_count(); ++other) {
        if (distance(rig.position(other), rig.position(bone)) <= segment) continue;
        std::array<int, 2> fork{bone, other};
        std::array<int, 2> links{};
        while (fork[0] != fork[1]) {
            const int lower = fork[0] > fork[1] ? 0 : 1;
            fork[lower] = rig.parent(fork[lower]);
            ++links[lower];
        }
        if (links[0] == 0 && rig.weighted[other] != 0) return false;
        if (fork[0] < 0 || std::min(links[0], links[1]) < 2 || std::abs(links[0] - links[1]) > 1) continue;
        const auto reach_of = [&](int end) { return distance(rig.position(fork[0]), rig.position(end)); };
        mirrored = mirrored || (std::abs(length(leading_segment(rig, other)) / segment - 1) < 0.02 &&
                                std::abs(reach_of(other) - reach_of(bone)) < segment / 2);
    }
    return mirrored;
}

bool is_weapon(const Rig& rig, const LooseMesh& mesh, bool bone_has_other_skin) {
    const DVec3 segment = leading_segment(rig, mesh.bone);
    double farthest = 0;
    double aside = 0;
    for (const DVec3 point : mesh.points) {
        const DVec3 offset = point - rig.position(mesh.bone);
        farthest = std::max(farthest, length(offset));
        aside = std::max(aside, length(across(offset, normalize(segment))));
    }
    const DVec3 deviations = spread_of(mesh.points).deviations;
    const double longest = std::sqrt(12.0) * deviations.x;
    if (bone_has_other_skin && deviations.x > kSlender * deviations.y && longest > kLongItem * rig.size) return true;

    // A forearm and its hand in one piece is long too, but it is its bone's only mesh, and carries on in line.
    return length(segment) > 0 && farthest > kBeyondSegment * length(segment) &&
           (bone_has_other_skin || aside > length(segment) || farthest > 2 * kBeyondSegment * length(segment)) &&
           ends_a_limb(rig, mesh.bone, length(segment));
}

/// Of the meshes that follow one bone each, the nodes of those that are weapons and not part of the body.
std::vector<int> find_held_items(const formats::Scene& scene, const Rig& rig) {
    std::map<int, LooseMesh> meshes;
    std::vector<std::size_t> counts(rig.bone_count());
    for (const SkinSample& sample : rig.samples) {
        LooseMesh& mesh = meshes.try_emplace(sample.source.node, LooseMesh{sample.bone}).first->second;
        if (mesh.bone != sample.bone) mesh.bone = -1;
        mesh.points.push_back(sample.position);
        ++counts[sample.bone];
    }
    std::vector<int> held;
    for (const auto& [node, mesh] : meshes) {
        if (mesh.bone < 0) continue;
        // Each limb of a figure of parts is a long mesh on one bone too, but the other side has its like.
        const auto is_twin = [&](const auto& other) {
            const auto count = static_cast<double>(mesh.points.size());
            return other.first != node &&
                   std::abs(static_cast<double>(other.second.points.size()) - count) < 0.05 * count;
        };
        if (suggests(scene.nodes[node].name, Hint::kWeapon) || suggests(rig.name(mesh.bone), Hint::kWeapon) ||
            (!(rig.is_of_parts && std::ranges::any_of(meshes, is_twin)) &&
             is_weapon(rig, mesh, counts[mesh.bone] > mesh.points.size()))) {
            held.push_back(node);
        }
    }
    return held;
}

/// About a centimetre apart on a person.
constexpr int kSampleCount = 16'000;

/// A weight below this moves a vertex too little to see.
constexpr double kLeastWeight = 0.01;

/// A skin need not list the bones that move none of it, such as those of legs under a dress. They are rows of three or
/// more empty nodes below a bone; sockets and end markers are shorter.
void add_unlisted_limbs(const Scene& scene, std::vector<char>& is_bone) {
    std::vector<int> row(scene.nodes.size());
    for (std::size_t node = row.size(); node-- > 0;) {
        if (scene.nodes[node].mesh >= 0) continue;
        ++row[node];
        if (const int parent = scene.nodes[node].parent; parent >= 0 && scene.nodes[parent].mesh < 0)
            row[parent] = std::max(row[parent], row[node]);
    }
    std::vector<char> added(row.size());
    for (std::size_t node = 0; node < row.size(); ++node) {
        const int parent = scene.nodes[node].parent;
        if (is_bone[node] != 0 || parent < 0 || is_bone[parent] == 0) continue;
        if (row[node] >= (added[parent] != 0 ? 1 : 3)) is_bone[node] = added[node] = 1;
    }
}

/// A file with a ragdoll of its own may put each body's node, at its centre of mass, between two bones, and below it
/// one that undoes its offset. Neither is a joint.
void pass_over_bodies(const Scene& scene, std::vector<char>& is_bone) {
    std::vector<char> is_joint(scene.nodes.size());
    for (const formats::SceneSkin& skin : scene.skins) {
        for (const int joint : skin.joints) is_joint[joint] = 1;
    }
    for (const formats::SceneBody& body : scene.bodies) {
        if (is_joint[body.node] != 0) continue;
        is_bone[body.node] = 0;
        for (const int child : scene.nodes[body.node].children)
            is_bone[child] = static_cast<char>(is_bone[child] != 0 && is_joint[child] != 0);
    }
}

/// The joints of the skins in use, or failing that of any skin, and the nodes between them.
std::vector<char> find_bone_nodes(const Scene& scene, std::span<const int> nodes) {
    std::vector<char> used(scene.skins.size());
    for (const int node : nodes) {
        if (is_solid_mesh(scene.nodes[node]) && scene.nodes[node].skin >= 0) used[scene.nodes[node].skin] = 1;
    }
    const bool any_used = std::ranges::find(used, 1) != used.end();
    std::vector<char> is_bone(scene.nodes.size());
    for (std::size_t skin = 0; skin < used.size(); ++skin) {
        if (any_used && used[skin] == 0) continue;
        for (const int joint : scene.skins[skin].joints) is_bone[joint] = 1;
    }
    std::vector<char> below_bone(scene.nodes.size());
    for (std::size_t node = 0; node < is_bone.size(); ++node) {
        const int parent = scene.nodes[node].parent;
        below_bone[node] = static_cast<char>(is_bone[node] != 0 || (parent >= 0 && below_bone[parent] != 0));
    }
    for (std::size_t node = is_bone.size(); node-- > 0;) {
        const int parent = scene.nodes[node].parent;
        if (is_bone[node] != 0 && parent >= 0 && below_bone[parent] != 0) is_bone[parent] = 1;
    }
    add_unlisted_limbs(scene, is_bone);
    pass_over_bodies(scene, is_bone);
    return is_bone;
}

/// Returns, for each node, the nearest bone at or above it, or -1.
std::vector<int> add_bones(const Scene& scene, const std::vector<char>& is_bone, const formats::ScenePose& bind,
                           DVec3 origin, formats::CookedRagdoll& ragdoll) {
    std::vector<int> bone_of(scene.nodes.size(), -1);
    for (std::uint32_t index = 0; index < scene.nodes.size(); ++index) {
        const formats::SceneNode& node = scene.nodes[index];
        if (node.parent >= 0) bone_of[index] = bone_of[node.parent];
        if (is_bone[index] == 0) continue;
        const DTransform rigid = formats::without_scale(bind[index].linear, bind[index].translation - origin);
        const int number = node.gltf_index >= 0 ? node.gltf_index : static_cast<int>(index);
        ragdoll.def.bones.push_back(
            {node.name.empty() ? "node" + std::to_string(number) : node.name, bone_of[index], to_float(rigid)});
        ragdoll.bones.push_back({index,
                                 to_float(formats::without_scale(node.world.linear, node.world.translation - origin)),
                                 to_float(transpose(to_matrix(rigid.rotation)) * bind[index].linear)});
        bone_of[index] = static_cast<int>(ragdoll.bones.size()) - 1;
    }
    return bone_of;
}

struct BoundMesh {
    int node = 0;
    formats::PlacedMesh placed;
    double area = 0;
};

double triangle_area(const formats::PlacedMesh& mesh, const formats::SceneTriangle& corners) {
    const DVec3 first = mesh.positions[corners[0]];
    return length(cross(mesh.positions[corners[1]] - first, mesh.positions[corners[2]] - first)) / 2;
}

/// Walks over the meshes' triangles, and drops a sample each time a fixed area has gone by.
class SkinSampler {
public:
    SkinSampler(const Scene& scene, const std::vector<int>& bone_of, DVec3 origin, Rig& rig)
        : scene_(scene), bone_of_(bone_of), origin_(origin), rig_(rig) {}

    void sample(const std::vector<BoundMesh>& meshes) {
        rig_.size = 0;
        rig_.samples.clear();
        rig_.shared_skin.clear();
        rig_.weighted.assign(rig_.bone_count(), 0);
        double total = 0;
        for (const BoundMesh& mesh : meshes) total += mesh.area;
        const double spacing = total / kSampleCount;
        if (!std::isnormal(spacing)) return;
        rig_.sample_area = spacing;
        double owed = 0.5;
        for (const BoundMesh& mesh : meshes) {
            for (std::size_t triangle = 0; triangle < mesh.placed.triangles.size(); ++triangle) {
                const double area = triangle_area(mesh.placed, mesh.placed.triangles[triangle]);
                note_weights(mesh, triangle, area);
                for (owed += area / spacing; owed >= 1; --owed) add_sample(mesh, triangle);
            }
        }
        if (rig_.samples.empty()) return;
        const auto farthest_from = [&](DVec3 point) {
            return std::ranges::max(rig_.samples, {}, [&](const SkinSample& s) { return distance(s.position, point); })
                .position;
        };
        const DVec3 end = farthest_from(farthest_from(rig_.samples[0].position));
        rig_.size = distance(end, farthest_from(end));
    }

private:
    struct BoneShare {
        int bone;
        double weight;
    };

    /// Into `shares_`. `blend` weighs the triangle's corners.
    void blend_weights(const BoundMesh& bound, std::size_t triangle, DVec3 blend) {
        const formats::SceneNode& node = scene_.nodes[bound.node];
        const formats::SceneMesh& mesh = scene_.meshes[node.mesh];
        shares_.clear();
        if (node.skin < 0) shares_.push_back({bone_of_[bound.node], 1});
        for (int corner = 0; corner < 3 && node.skin >= 0; ++corner) {
            const std::size_t first = std::size_t{bound.placed.triangles[triangle][corner]} * mesh.weights_per_vertex;
            for (const formats::JointWeight& entry : std::span(mesh.weights).subspan(first, mesh.weights_per_vertex)) {
                if (entry.weight < kLeastWeight) break;
                const int bone = bone_of_[scene_.skins[node.skin].joints[entry.joint]];
                auto known = std::ranges::find(shares_, bone, &BoneShare::bone);
                if (known == shares_.end()) known = shares_.insert(known, {bone, 0});
                known->weight += entry.weight * blend[corner];
            }
        }
    }

    void note_weights(const BoundMesh& mesh, std::size_t triangle, double area) {
        blend_weights(mesh, triangle, DVec3{1, 1, 1} / 3.0);
        for (const BoneShare& a : shares_) {
            rig_.weighted[a.bone] = 1;
            for (const BoneShare& b : shares_) {
                if (a.bone < b.bone) rig_.shared_skin[{a.bone, b.bone}] += area * a.weight * b.weight;
            }
        }
    }

    void add_sample(const BoundMesh& mesh, std::size_t triangle) {
        const double root = std::sqrt(random_.uniform());
        const double along = random_.uniform();
        const DVec3 blend{1 - root, root * (1 - along), root * along};
        blend_weights(mesh, triangle, blend);
        if (shares_.empty()) return;
        DVec3 position;
        for (int corner = 0; corner < 3; ++corner) {
            position += (mesh.placed.positions[mesh.placed.triangles[triangle][corner]] - origin_) * blend[corner];
        }
        rig_.samples.push_back({position,
                                std::ranges::max(shares_, {}, &BoneShare::weight).bone,
                                {mesh.node, scene_.meshes[scene_.nodes[mesh.node].mesh].triangle_materials[triangle]}});
    }

    const Scene& scene_;
    const std::vector<int>& bone_of_;
    DVec3 origin_;
    Rig& rig_;
    physcore::Random random_{1};
    std::vector<BoneShare> shares_;
};

}  // namespace

physcore::Result<Rig> make_rig(const Scene& scene, std::span<const int> nodes, const RagdollCookDef& def) {
    Rig rig{.is_of_parts = !has_rig(scene, nodes)};
    const formats::ScenePose bind = formats::bind_pose(scene);
    const std::vector<char> is_bone = rig.is_of_parts ? find_part_bones(scene, nodes) : find_bone_nodes(scene, nodes);
    const std::vector<int> bone_of = add_bones(scene, is_bone, bind, def.origin, rig.ragdoll);
    for (const physcore::RagdollBone& bone : rig.ragdoll.def.bones) rig.pivots.push_back(to_double(bone.bind.position));
    if (rig.bone_count() > physcore::kMaxRagdollBones) {
        return physcore::fail("the rig has " + std::to_string(rig.bone_count()) + " bones, and the most is " +
                              std::to_string(physcore::kMaxRagdollBones));
    }
    std::vector<BoundMesh> meshes;
    for (const int node : nodes) {
        if (!is_solid_mesh(scene.nodes[node]) || (scene.nodes[node].skin < 0 && bone_of[node] < 0)) continue;
        BoundMesh& mesh = meshes.emplace_back(BoundMesh{node, formats::place_mesh(scene, node, bind)});
        for (const formats::SceneTriangle& corners : mesh.placed.triangles) {
            mesh.area += triangle_area(mesh.placed, corners);
        }
    }
    SkinSampler sampler(scene, bone_of, def.origin, rig);
    sampler.sample(meshes);

    rig.held_nodes = find_held_items(scene, rig);
    std::erase_if(rig.held_nodes, [&](int node) { return std::ranges::count(def.worn_nodes, node) > 0; });
    if (rig.held_nodes.size() == meshes.size()) rig.held_nodes.clear();
    if (std::erase_if(meshes,
                      [&](const BoundMesh& mesh) { return std::ranges::count(rig.held_nodes, mesh.node) > 0; }) > 0) {
        sampler.sample(meshes);
    }
    if (rig.size == 0) return physcore::fail("no surface of it follows a bone");
    if (rig.is_of_parts) place_part_pivots(scene, rig);
    for (const auto& [clip, seconds] : clip_moments(scene, rig.ragdoll.bones)) {
        rig.clip_poses.push_back(
            bone_pose(rig.ragdoll, formats::sample_clip(scene, scene.clips[clip], seconds), def.origin));
    }
    return rig;
}

bool has_rig(const formats::Scene& scene, std::span<const int> nodes) {
    const std::vector<char> is_bone = find_bone_nodes(scene, nodes);
    return std::ranges::any_of(nodes, [&](int index) {
        const formats::SceneNode& node = scene.nodes[index];
        if (!is_solid_mesh(node) || scene.meshes[node.mesh].triangles.empty()) return false;
        if (node.skin >= 0) {
            return std::ranges::any_of(scene.meshes[node.mesh].weights,
                                       [](const formats::JointWeight& entry) { return entry.weight > 0; });
        }
        while (index >= 0 && is_bone[index] == 0) index = scene.nodes[index].parent;
        return index >= 0;
    });
}

}  // namespace pipelines::character
