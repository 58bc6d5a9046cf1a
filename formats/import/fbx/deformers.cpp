#include "formats/import/common/mesh_building.h"
#include "formats/import/fbx/reader.h"
#include "formats/import/tangents.h"
#include "physcore/math/aabb.h"

#include <algorithm>
#include <optional>

// Morph targets and skins.

namespace formats::importing {
namespace {

/// A share of the mesh's diagonal. See `match_dual_quaternions`.
constexpr double kMaxBindShapeChange = 0.05;

/// Calls `visit(k, point)` for each of the first `count` entries of a list of indices that names a point.
template <class Visit>
void for_each_listed_point(const std::vector<double>& indices, std::size_t count, std::size_t points, Visit visit) {
    for (std::size_t k = 0; k < std::min(indices.size(), count); ++k) {
        if (indices[k] >= 0 && indices[k] < static_cast<double>(points)) visit(k, static_cast<std::size_t>(indices[k]));
    }
}

/// `percents` scale the moves one by one, as far as they go.
void add_morph_target(const FbxRecord& shape, double weight, std::vector<DVec3>& points,
                      std::span<const double> percents = {}) {
    if (weight == 0) return;
    const std::vector<double> moves = shape["Vertices"].numbers();
    for_each_listed_point(shape["Indexes"].numbers(), moves.size() / 3, points.size(),
                          [&](std::size_t k, std::size_t point) {
                              points[point] += DVec3{moves[3 * k], moves[3 * k + 1], moves[3 * k + 2]} *
                                               (k < percents.size() ? weight * percents[k] / 100 : weight);
                          });
}

/// A channel passes through its shapes as its percentage passes theirs. At 0 it has none.
void apply_morph_channel(const FbxObject& channel, std::vector<DVec3>& points) {
    const double percent = channel.properties.number("DeformPercent", (*channel.record)["DeformPercent"].number());
    if (percent == 0 || !std::isfinite(percent)) return;
    const std::vector<double> full = (*channel.record)["FullWeights"].numbers();
    const std::vector<const FbxObject*> shapes = channel.parts("Geometry", "Shape");
    // Blender writes the weights of a vertex group there.
    if (shapes.size() == 1 && full.size() > 1) return add_morph_target(*shapes[0]->record, percent / 100, points, full);
    std::map<double, const FbxObject*> stops{{0.0, nullptr}};
    for (std::size_t k = 0; k < shapes.size(); ++k) {
        const double stop = full.size() == shapes.size() ? full[k] : 100;
        if (std::isfinite(stop)) stops.try_emplace(stop, shapes[k]);
    }
    if (stops.size() < 2) return;
    auto above = stops.upper_bound(percent);
    if (above == stops.end()) --above;
    if (above == stops.begin()) ++above;
    const auto below = std::prev(above);
    const double share = (percent - below->first) / (above->first - below->first);
    if (below->second != nullptr) add_morph_target(*below->second->record, 1 - share, points);
    if (above->second != nullptr) add_morph_target(*above->second->record, share, points);
}

std::optional<Affine> read_fbx_matrix(const FbxRecord& record) {
    const std::vector<double> m = record.numbers();
    if (m.size() != 16) return {};
    return Affine{{{m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}}, {m[12], m[13], m[14]}};
}

/// In the file, `Transform` leads from the mesh's node to the bone, and `TransformLink` from the bone to the world.
Affine node_to_bone(const FbxRecord& cluster, const Affine& node, const Affine& bone) {
    const std::optional<Affine> stated = read_fbx_matrix(cluster["Transform"]);
    if (stated && stated->linear != DMat3{}) return *stated;
    return inverse(read_fbx_matrix(cluster["TransformLink"]).value_or(bone)) * node;
}

/// From the mesh's frame to the file's world, by each joint in the saved pose.
std::vector<Affine> saved_joint_poses(const FbxReader& reader, const SceneSkin& skin) {
    std::vector<Affine> poses(skin.joints.size());
    for (std::size_t k = 0; k < poses.size(); ++k)
        poses[k] = reader.nodes[skin.joints[k]].world * skin.inverse_binds[k];
    return poses;
}

std::span<const JointWeight> weights_of_vertex(const SceneMesh& mesh, std::size_t vertex) {
    return std::span(mesh.weights).subspan(vertex * mesh.weights_per_vertex, mesh.weights_per_vertex);
}

Affine blend_matrices(std::span<const JointWeight> weights, const std::vector<Affine>& poses,
                      const Affine& unweighted) {
    Affine sum{DMat3{}};
    double total = 0;
    for (const auto& [joint, weight] : weights) {
        sum = {sum.linear + poses[joint].linear * double{weight},
               sum.translation + poses[joint].translation * double{weight}};
        total += weight;
    }
    return total > 0 ? Affine{sum.linear * (1 / total), sum.translation / total} : unweighted;
}

/// A joint's pose as a stretch, and then a rigid motion as a dual quaternion.
struct DualPose {
    DMat3 stretch{};
    DQuat real{0, 0, 0, 0};
    DQuat dual{0, 0, 0, 0};
};

DualPose to_dual_pose(const Affine& pose) {
    const DVec3 x = normalize(pose.linear.x * (determinant(pose.linear) < 0 ? -1.0 : 1.0), {1, 0, 0});
    const DVec3 y = normalize(pose.linear.y - x * dot(x, pose.linear.y), {0, 1, 0});
    const DQuat real = normalize(to_quaternion(DMat3{x, y, cross(x, y)}));
    const DVec3 half = pose.translation / 2.0;
    return {transpose(to_matrix(real)) * pose.linear, real, DQuat{half.x, half.y, half.z, 0} * real};
}

/// Kavan et al. 2008, "Geometric skinning with approximate dual quaternion blending".
DVec3 blend_dual_poses(std::span<const JointWeight> weights, const std::vector<DualPose>& poses, DVec3 point) {
    const auto add = [](DQuat& sum, DQuat q, double w) {
        sum = {sum.x + q.x * w, sum.y + q.y * w, sum.z + q.z * w, sum.w + q.w * w};
    };
    DualPose sum;
    double total = 0;
    for (const auto& [joint, weight] : weights) {
        const DualPose& pose = poses[joint];
        const double shorter_way = dot(pose.real, poses[weights[0].joint].real) < 0 ? -weight : weight;
        add(sum.real, pose.real, shorter_way);
        add(sum.dual, pose.dual, shorter_way);
        sum.stretch = sum.stretch + pose.stretch * double{weight};
        total += weight;
    }
    const DVec3 translation = (sum.dual * conjugate(sum.real)).xyz() * (2 / dot(sum.real, sum.real));
    return rotate(normalize(sum.real), sum.stretch * point / total) + translation;
}

/// For each point, how much of it is blended as dual quaternions. Empty for a linear skin.
std::vector<double> dual_quaternion_shares(const FbxRecord& skin, std::size_t points) {
    const std::string_view type = skin["SkinningType"].text();
    if (type != "DualQuaternion" && type != "Blend") return {};
    std::vector<double> shares(points, type == "Blend" ? 0 : 1);
    const std::vector<double> stated = type == "Blend" ? skin["BlendWeights"].numbers() : std::vector<double>();
    for_each_listed_point(skin["Indexes"].numbers(), stated.size(), points, [&](std::size_t k, std::size_t point) {
        shares[point] = stated[k] > 0 ? std::min(stated[k], 1.0) : 0;
    });
    return shares;
}

void move_vertex(SceneMesh& mesh, std::size_t vertex, DVec3 position, const DMat3& by) {
    mesh.positions[vertex] = position;
    if (!mesh.tangents.empty()) mesh.tangents[vertex] = transform_tangent(by, mesh.tangents[vertex]);
    if (mesh.normals.empty()) return;
    mesh.normals[vertex] = to_float(normalize(transpose(inverse(by)) * to_double(mesh.normals[vertex])));
}

/// A scene's skins blend matrices, as engines do. So the vertices are moved until that gives the saved pose as the dual
/// quaternions have it. Near a hard twist no small move does, and then the mesh is bound afresh in the saved pose.
void match_dual_quaternions(const FbxReader& reader, const std::vector<double>& shares, const Affine& world,
                            FbxMesh& target, SceneSkin& skin) {
    SceneMesh& mesh = target.mesh;
    const std::vector<Affine> poses = saved_joint_poses(reader, skin);
    std::vector<DualPose> duals(poses.size());
    std::ranges::transform(poses, duals.begin(), to_dual_pose);
    physcore::DAabb bounds;
    for (const DVec3 position : mesh.positions) bounds.add(position);

    std::vector<DVec3> posed(mesh.positions.size());
    std::vector<DVec3> moved = mesh.positions;
    bool is_slight = true;
    for (std::size_t vertex = 0; vertex < posed.size(); ++vertex) {
        const std::span<const JointWeight> weights = weights_of_vertex(mesh, vertex);
        const Affine blended = blend_matrices(weights, poses, world);
        const DVec3 linear = blended * mesh.positions[vertex];
        posed[vertex] = linear;
        if (weights[0].weight == 0) continue;
        posed[vertex] = lerp(linear, blend_dual_poses(weights, duals, mesh.positions[vertex]),
                             shares[target.point_of_vertex[vertex]]);
        const DVec3 move = inverse(blended.linear) * (posed[vertex] - linear);
        is_slight =
            is_slight && determinant(blended.linear) != 0 && length(move) <= kMaxBindShapeChange * bounds.diagonal();
        moved[vertex] += move;
    }
    if (is_slight) {
        mesh.positions = std::move(moved);
    } else if (determinant(world.linear) != 0) {
        const Affine to_node = inverse(world);
        for (std::size_t vertex = 0; vertex < posed.size(); ++vertex) {
            move_vertex(mesh, vertex, to_node * posed[vertex],
                        to_node.linear * blend_matrices(weights_of_vertex(mesh, vertex), poses, world).linear);
        }
        for (std::size_t k = 0; k < poses.size(); ++k)
            skin.inverse_binds[k] = inverse(reader.nodes[skin.joints[k]].world) * world;
    }
}

}  // namespace

void apply_morphs(FbxReader& reader, const FbxObject& geometry, std::vector<DVec3>& points) {
    bool has_morphs = false;
    for (const FbxObject* deformer : geometry.parts("Deformer", "BlendShape")) {
        for (const FbxObject* channel : deformer->parts("Deformer", "BlendShapeChannel")) {
            apply_morph_channel(*channel, points);
            has_morphs = true;
        }
    }
    // Before version 7, a geometry holds its own shapes, and a property of the same name has each one's percentage.
    for (const FbxRecord& shape : geometry.record->children) {
        if (shape.name != "Shape") continue;
        add_morph_target(shape, geometry.properties.number(shape.text()) / 100, points);
        has_morphs = true;
    }
    if (has_morphs)
        reader.job.note(NoteKind::kNotCarried,
                        "its morph targets were left out, but for the shape that their saved weights give");
}

std::optional<Affine> find_bind_frame(const FbxObject& skin) {
    for (const FbxObject* cluster : skin.parts("Deformer", "Cluster")) {
        const std::optional<Affine> to_bone = read_fbx_matrix((*cluster->record)["Transform"]);
        const std::optional<Affine> to_world = read_fbx_matrix((*cluster->record)["TransformLink"]);
        if (to_bone && to_world && determinant(to_world->linear * to_bone->linear) != 0) return *to_world * *to_bone;
    }
    return {};
}

SceneSkin read_skin(FbxReader& reader, const FbxObject& skin, const Affine& world, FbxMesh& target) {
    std::vector<std::vector<std::uint32_t>> vertices_of_point(target.points);
    for (std::uint32_t vertex = 0; vertex < target.point_of_vertex.size(); ++vertex)
        vertices_of_point[target.point_of_vertex[vertex]].push_back(vertex);

    SceneSkin read{.name = target.mesh.name};
    std::vector<VertexWeight> weights;
    std::map<int, std::uint32_t> joint_of_bone;
    for (const FbxObject* cluster : skin.parts("Deformer", "Cluster")) {
        const FbxRecord& record = *cluster->record;
        const std::vector<const FbxObject*> bones = cluster->parts("Model");
        if (bones.empty()) {
            reader.job.note(
                NoteKind::kDamaged,
                fmt::format("a bone of \"{}\" is not in the file, so its weights were left out", target.mesh.name));
            continue;
        }
        const int bone = reader.node_of.at(bones[0]);
        const auto [entry, is_new] = joint_of_bone.try_emplace(bone, static_cast<std::uint32_t>(read.joints.size()));
        const std::uint32_t joint = entry->second;
        if (is_new) {
            read.joints.push_back(bone);
            read.inverse_binds.push_back(node_to_bone(record, world, reader.nodes[bone].world));
        }
        if (record["Mode"].text() == "Additive")
            reader.job.note(NoteKind::kNotCarried,
                            fmt::format("the additive weights of \"{}\" were scaled to sum to 1", target.mesh.name));
        const std::vector<double> stated = record["Weights"].numbers();
        for_each_listed_point(record["Indexes"].numbers(), stated.size(), target.points,
                              [&](std::size_t k, std::size_t point) {
                                  const auto weight = static_cast<float>(std::clamp(stated[k], 0.0, 1e30));
                                  for (const std::uint32_t vertex : vertices_of_point[point])
                                      weights.push_back({vertex, joint, weight});
                              });
    }
    const std::vector<double> shares = dual_quaternion_shares(*skin.record, target.points);
    set_weights(target.mesh, std::move(weights));
    if (target.mesh.weights.empty()) return {};
    if (!shares.empty()) {
        match_dual_quaternions(reader, shares, world, target, read);
        if (!reader.job.scene.clips.empty()) {
            reader.job.note(
                NoteKind::kNotCarried,
                fmt::format(
                    "the dual-quaternion skin of \"{}\" is exact in the saved pose, and blends linearly in clips",
                    target.mesh.name));
        }
    }
    return read;
}

void freeze_skin(const FbxReader& reader, const SceneSkin& skin, const Affine& world, SceneMesh& mesh) {
    const Affine to_node = inverse(world);
    const std::vector<Affine> poses = saved_joint_poses(reader, skin);
    for (std::size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
        const Affine pose = to_node * blend_matrices(weights_of_vertex(mesh, vertex), poses, world);
        move_vertex(mesh, vertex, pose * mesh.positions[vertex], pose.linear);
    }
    mesh.weights.clear();
    mesh.weights_per_vertex = 0;
}

}  // namespace formats::importing
