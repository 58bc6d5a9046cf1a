#include "formats/text/json.h"
#include "physcore/math/mat3.h"
#include "physcore/math/transform.h"
#include "testdata/models/character.h"
#include "testdata/models/kit.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <bit>
#include <map>

namespace testdata {
namespace {

using formats::Json;

void append_word(std::string& bytes, std::size_t word) {
    for (int shift = 0; shift < 32; shift += 8) bytes += static_cast<char>(word >> shift);
}

Json triple(DVec3 v) { return {v.x, v.y, v.z}; }

Json quadruple(physcore::DQuat q) { return {q.x, q.y, q.z, q.w}; }

/// A bone in its parent, in the file's unit.
physcore::DTransform local_of(const Character& character, int index, const BoneKey& key = {}) {
    const Bone& bone = character.bones[index];
    const Bone parent = bone.parent < 0 ? Bone{} : character.bones[bone.parent];
    const physcore::DQuat turn = axis_angle(normalize(key.turn), physcore::trig::radians(length(key.turn)));
    return {unrotate(parent.rotation, bone.position + key.shift - parent.position) / character.unit,
            conjugate(parent.rotation) * turn * bone.rotation};
}

class GlbWriter {
public:
    std::size_t add_mesh(const Node& node) {
        Json primitive = {{"attributes", {{"POSITION", add_positions(node.mesh)}}}};
        primitive["indices"] = add_indices(node.mesh);
        if (!node.material.name.empty()) primitive["material"] = add_material(node.material);
        return push("meshes", {{"name", node.name}, {"primitives", Json::array({primitive})}});
    }

    /// The piece's mesh has the piece's index.
    void add(const Placement& placement, const std::string& name) {
        Json entry = {{"name", name}, {"mesh", placement.piece}, {"translation", triple(placement.translation)}};
        if (placement.heading != 0)
            entry["rotation"] = quadruple(axis_angle(DVec3{0, 1, 0}, physcore::trig::radians(placement.heading)));
        const std::size_t index = push("nodes", entry);
        document_["scenes"][0]["nodes"].push_back(index);
    }

    void add(const Node& node) {
        Json entry = {{"name", node.name}, {"mesh", add_mesh(node)}};
        if (node.translation != DVec3{}) entry["translation"] = triple(node.translation);
        if (!node.extras.empty()) entry["extras"] = formats::parse_json(node.extras).value();
        const std::size_t index = push("nodes", entry);
        document_["scenes"][0]["nodes"].push_back(index);
    }

    /// Into an empty file: the armature is node 0, and its bones follow.
    void add(const Character& character) {
        push("nodes", {{"name", "Armature"},
                       {"translation", triple(character.position)},
                       {"rotation", quadruple(character.rotation)},
                       {"scale", triple(character.scale * character.unit)}});
        document_["scenes"][0]["nodes"].push_back(0);
        for (int bone = 0; bone < std::ssize(character.bones); ++bone) add_bone(character, bone);
        for (const CharacterPart& part : character.parts) add_part(character, part);
        for (const Clip& clip : character.clips) add_clip(character, clip);
    }

    std::string finish() {
        if (!binary_.empty()) push("buffers", {{"byteLength", binary_.size()}});
        std::string text = formats::compact_json(document_);
        text.resize((text.size() + 3) / 4 * 4, ' ');

        std::string chunks;
        append_word(chunks, text.size());
        chunks += "JSON" + text;
        if (!binary_.empty()) {
            append_word(chunks, binary_.size());
            chunks += std::string("BIN\0", 4) + binary_;
        }
        std::string bytes = "glTF";
        append_word(bytes, 2);
        append_word(bytes, 12 + chunks.size());
        return bytes + chunks;
    }

private:
    static constexpr int kFloat = 5126;
    static constexpr int kUnsignedShort = 5123;
    static constexpr int kUnsignedInt = 5125;
    static constexpr int kVertexBuffer = 34962;
    static constexpr int kIndexBuffer = 34963;

    std::size_t push(const char* list, const Json& item) {
        document_[list].push_back(item);
        return document_[list].size() - 1;
    }

    void add_child(int bone, const Json& node) {
        const std::size_t index = push("nodes", node);
        document_["nodes"][bone + 1]["children"].push_back(index);
    }

    void add_bone(const Character& character, int bone) {
        BoneKey saved;
        if (character.saved_in_clip) {
            for (const BoneTrack& track : character.clips.at(0).tracks) {
                if (track.bone == bone) saved = track.keys.at(0);
            }
        }
        const physcore::DTransform local = local_of(character, bone, saved);
        Json node = {{"translation", triple(local.position)}, {"rotation", quadruple(local.rotation)}};
        if (!character.bones[bone].name.empty()) node["name"] = character.bones[bone].name;
        add_child(character.bones[bone].parent, node);
    }

    void add_part(const Character& character, const CharacterPart& part) {
        const Bone holder = part.bone < 0 ? Bone{} : character.bones[part.bone];
        Mesh mesh = part.node.mesh;
        for (DVec3& vertex : mesh.vertices)
            vertex = unrotate(holder.rotation, vertex - holder.position) / character.unit;
        Json primitive = {{"attributes", {{"POSITION", add_positions(mesh)}}}};
        primitive["indices"] = add_indices(mesh);
        if (!part.node.material.name.empty()) primitive["material"] = add_material(part.node.material);
        Json node = {{"name", part.node.name}};
        if (!part.weights.empty()) node["skin"] = add_skin(character, part, primitive["attributes"]);
        if (!part.node.extras.empty()) node["extras"] = formats::parse_json(part.node.extras).value();
        node["mesh"] = push("meshes", {{"name", part.node.name}, {"primitives", Json::array({primitive})}});
        add_child(part.bone, node);
    }

    std::size_t add_skin(const Character& character, const CharacterPart& part, Json& attributes) {
        std::vector<int> joints;
        std::vector<double> weights;
        const std::size_t start = binary_.size();
        for (const auto& pair : part.weights) {
            std::size_t word = 0;
            for (int slot = 0; slot < 2; ++slot) {
                if (pair[slot].weight == 0) continue;
                const auto joint = std::ranges::find(joints, pair[slot].bone + 1) - joints.begin();
                if (joint == std::ssize(joints)) joints.push_back(pair[slot].bone + 1);
                word |= static_cast<std::size_t>(joint) << (16 * slot);
            }
            append_word(binary_, word);
            append_word(binary_, 0);
            weights.insert(weights.end(), {pair[0].weight, pair[1].weight, 0, 0});
        }
        attributes["JOINTS_0"] =
            add_accessor({{"componentType", kUnsignedShort}, {"count", part.weights.size()}, {"type", "VEC4"}}, start,
                         kVertexBuffer);
        attributes["WEIGHTS_0"] = add_floats(weights, "VEC4", 4);
        document_["bufferViews"].back()["target"] = kVertexBuffer;

        std::vector<double> matrices;
        for (const int joint : joints) {
            const Bone& bone = character.bones[joint - 1];
            const auto [t, rotation] = inverse(physcore::DTransform{bone.position / character.unit, bone.rotation});
            const auto [x, y, z] = to_matrix(rotation);
            matrices.insert(matrices.end(), {x.x, x.y, x.z, 0, y.x, y.y, y.z, 0, z.x, z.y, z.z, 0, t.x, t.y, t.z, 1});
        }
        const std::size_t inverse_binds = add_floats(matrices, "MAT4", 16);
        return push("skins", {{"joints", joints}, {"inverseBindMatrices", inverse_binds}});
    }

    void add_clip(const Character& character, const Clip& clip) {
        Json animation = {{"name", clip.name}};
        for (const BoneTrack& track : clip.tracks) {
            std::vector<double> times;
            std::vector<double> translations;
            std::vector<double> rotations;
            for (const BoneKey& key : track.keys) {
                const auto [t, q] = local_of(character, track.bone, key);
                times.push_back(key.seconds);
                translations.insert(translations.end(), {t.x, t.y, t.z});
                rotations.insert(rotations.end(), {q.x, q.y, q.z, q.w});
            }
            const std::size_t input = add_floats(times, "SCALAR", 1);
            document_["accessors"][input]["min"] = Json::array({static_cast<float>(times.front())});
            document_["accessors"][input]["max"] = Json::array({static_cast<float>(times.back())});
            for (const auto& [path, output] : {std::pair{"translation", add_floats(translations, "VEC3", 3)},
                                               std::pair{"rotation", add_floats(rotations, "VEC4", 4)}}) {
                animation["samplers"].push_back({{"input", input}, {"output", output}});
                animation["channels"].push_back({{"sampler", animation["samplers"].size() - 1},
                                                 {"target", {{"node", track.bone + 1}, {"path", path}}}});
            }
        }
        push("animations", animation);
    }

    std::size_t add_floats(const std::vector<double>& values, const char* type, std::size_t width) {
        const std::size_t start = binary_.size();
        for (const double value : values) append_word(binary_, std::bit_cast<std::uint32_t>(static_cast<float>(value)));
        const std::size_t view =
            push("bufferViews", {{"buffer", 0}, {"byteOffset", start}, {"byteLength", binary_.size() - start}});
        return push(
            "accessors",
            {{"bufferView", view}, {"componentType", kFloat}, {"count", values.size() / width}, {"type", type}});
    }

    /// Over the bytes from `start` on.
    std::size_t add_accessor(Json accessor, std::size_t start, int target) {
        accessor["bufferView"] =
            push("bufferViews",
                 {{"buffer", 0}, {"byteOffset", start}, {"byteLength", binary_.size() - start}, {"target", target}});
        return push("accessors", accessor);
    }

    std::size_t add_positions(const Mesh& mesh) {
        const std::size_t start = binary_.size();
        physcore::Vec3 low = to_float(mesh.vertices.at(0));
        physcore::Vec3 high = low;
        for (const DVec3 exact : mesh.vertices) {
            const physcore::Vec3 vertex = to_float(exact);
            low = min(low, vertex);
            high = max(high, vertex);
            for (int axis = 0; axis < 3; ++axis) append_word(binary_, std::bit_cast<std::uint32_t>(vertex[axis]));
        }
        return add_accessor({{"componentType", kFloat},
                             {"count", mesh.vertices.size()},
                             {"type", "VEC3"},
                             {"min", triple(to_double(low))},
                             {"max", triple(to_double(high))}},
                            start, kVertexBuffer);
    }

    std::size_t add_indices(const Mesh& mesh) {
        const std::size_t start = binary_.size();
        for (const auto& triangle : mesh.triangles) {
            for (const std::uint32_t corner : triangle) append_word(binary_, corner);
        }
        return add_accessor({{"componentType", kUnsignedInt}, {"count", 3 * mesh.triangles.size()}, {"type", "SCALAR"}},
                            start, kIndexBuffer);
    }

    std::size_t add_material(const Material& material) {
        const auto [entry, is_new] = materials_.try_emplace(material.name, materials_.size());
        const auto [red, green, blue] = material.colour;
        const Json surface = {{"baseColorFactor", {red, green, blue, 1}}, {"metallicFactor", 0}};
        if (is_new) push("materials", {{"name", material.name}, {"pbrMetallicRoughness", surface}});
        return entry->second;
    }

    Json document_ = {{"asset", {{"version", "2.0"}}}, {"scene", 0}, {"scenes", Json::array({Json::object()})}};
    std::string binary_;
    std::map<std::string, std::size_t> materials_;
};

}  // namespace

std::string to_glb(const Model& model) {
    GlbWriter writer;
    for (const Node& node : model) writer.add(node);
    return writer.finish();
}

std::string to_glb(const Model& kit, const std::vector<Placement>& placements) {
    GlbWriter writer;
    for (const Node& piece : kit) writer.add_mesh(piece);
    std::vector<int> uses(kit.size());
    for (const Placement& placement : placements)
        writer.add(placement, kit[placement.piece].name + "_" + std::to_string(++uses[placement.piece]));
    return writer.finish();
}

std::string to_glb(const Character& character) {
    GlbWriter writer;
    writer.add(character);
    return writer.finish();
}

}  // namespace testdata
