#include "formats/import/assimp/reader.h"
#include "formats/import/common/mesh_building.h"
#include "formats/import/tangents.h"

#include <algorithm>

namespace formats::importing {
namespace {

void add_vertices(const aiMesh& part, SceneMesh& mesh) {
    const std::size_t base = mesh.positions.size();
    const unsigned count = part.mNumVertices;
    for (const aiVector3D& position : array_of(part.mVertices, count)) mesh.positions.push_back(to_vector(position));
    if (part.HasNormals()) mesh.normals.resize(base);
    for (const aiVector3D& n : array_of(part.mNormals, count)) mesh.normals.push_back({n.x, n.y, n.z});
    if (part.HasNormals() && part.HasTangentsAndBitangents()) {
        mesh.tangents.resize(base + count);
        for (unsigned k = 0; k < count; ++k) {
            mesh.tangents[base + k] =
                make_tangent(to_vector(part.mTangents[k]), to_vector(part.mBitangents[k]), to_vector(part.mNormals[k]));
        }
    }
    if (part.HasVertexColors(0)) mesh.colors.resize(base, {1, 1, 1, 1});
    for (const aiColor4D& c : array_of(part.mColors[0], count)) mesh.colors.push_back({c.r, c.g, c.b, c.a});
    for (unsigned set = 0; part.HasTextureCoords(set); ++set) {
        if (mesh.uv_sets.size() <= set) mesh.uv_sets.emplace_back();
        mesh.uv_sets[set].resize(base);
        for (const aiVector3D& uv : array_of(part.mTextureCoords[set], count))
            mesh.uv_sets[set].push_back({uv.x, 1 - uv.y});
    }
}

void add_faces(const aiMesh& part, std::uint32_t base, int material, SceneMesh& mesh) {
    std::vector<std::uint32_t> corners;
    for (const aiFace& face : array_of(part.mFaces, part.mNumFaces)) {
        corners.clear();
        for (const unsigned index : array_of(face.mIndices, face.mNumIndices)) {
            if (index >= part.mNumVertices) refuse("a face of \"{}\" names a vertex that does not exist", mesh.name);
            corners.push_back(base + index);
        }
        if (corners.size() >= 3) add_polygon(mesh, corners, material);
    }
}

/// Collects the bones of an object's parts into one skin.
class SkinMaker {
public:
    void add(AssimpReader& reader, const aiMesh& part, std::uint32_t base) {
        for (const aiBone* bone : array_of(part.mBones, part.mNumBones)) {
            if (bone == nullptr) continue;
            const auto node = reader.nodes_by_name.find(text_of(bone->mName));
            if (node == reader.nodes_by_name.end()) {
                reader.job.note(NoteKind::kDamaged, fmt::format("the bone \"{}\" has no node", text_of(bone->mName)));
                continue;
            }
            const auto [joint, is_new] =
                joints_.try_emplace(node->second, static_cast<std::uint32_t>(skin.joints.size()));
            if (is_new) {
                skin.joints.push_back(node->second);
                skin.inverse_binds.push_back(to_affine(bone->mOffsetMatrix));
            }
            for (const aiVertexWeight& w : array_of(bone->mWeights, bone->mNumWeights)) {
                if (w.mVertexId < part.mNumVertices) weights.push_back({base + w.mVertexId, joint->second, w.mWeight});
            }
        }
    }

    SceneSkin skin;
    std::vector<VertexWeight> weights;

private:
    std::map<int, std::uint32_t> joints_;
};

struct Object {
    int mesh = -1;
    int skin = -1;
};

/// Assimp splits an object into a mesh per material, each of them open.
Object merge_parts(AssimpReader& reader, const aiNode& node) {
    SceneMesh mesh;
    SkinMaker bones;
    for (const unsigned index : array_of(node.mMeshes, node.mNumMeshes)) {
        const aiMesh* part = index < reader.source.mNumMeshes ? reader.source.mMeshes[index] : nullptr;
        if (part == nullptr || !part->HasPositions()) continue;
        if (mesh.name.empty()) mesh.name = text_of(part->mName.length > 0 ? part->mName : node.mName);
        const auto base = static_cast<std::uint32_t>(mesh.positions.size());
        reader.job.expect_vertices(std::uint64_t{base} + part->mNumVertices);
        add_vertices(*part, mesh);
        const unsigned material = part->mMaterialIndex;
        add_faces(*part, base, material < reader.materials.size() ? reader.materials[material] : -1, mesh);
        bones.add(reader, *part, base);
        if (part->mNumAnimMeshes > 0) reader.job.note(NoteKind::kNotCarried, "its morph targets were left out");
    }
    pad_attributes(mesh);

    Object object;
    if (!bones.weights.empty()) {
        set_weights(mesh, std::move(bones.weights));
        bones.skin.name = mesh.name;
        object.skin = static_cast<int>(reader.job.scene.skins.size());
        reader.job.scene.skins.push_back(std::move(bones.skin));
    }
    object.mesh = reader.job.add_mesh(std::move(mesh));
    return object;
}

}  // namespace

void read_meshes(AssimpReader& reader) {
    std::map<std::vector<unsigned>, Object> known;
    for (std::size_t index = 0; index < reader.nodes.size(); ++index) {
        const aiNode& node = *reader.nodes[index];
        const std::span<const unsigned> parts = array_of(node.mMeshes, node.mNumMeshes);
        if (parts.empty()) continue;
        Object& object = known[{parts.begin(), parts.end()}];
        if (object.mesh < 0) object = merge_parts(reader, node);
        reader.job.scene.nodes[index].mesh = object.mesh;
        reader.job.scene.nodes[index].skin = object.skin;
    }
}

}  // namespace formats::importing
