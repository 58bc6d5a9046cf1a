#include "formats/text/json.h"
#include "testdata/models/model.h"

#include <nlohmann/json.hpp>

#include <bit>
#include <map>

namespace testdata {
namespace {

using formats::Json;

void append_word(std::string& bytes, std::size_t word) {
    for (int shift = 0; shift < 32; shift += 8) bytes += static_cast<char>(word >> shift);
}

Json triple(DVec3 v) { return {v.x, v.y, v.z}; }

class GlbWriter {
public:
    void add(const Node& node) {
        Json primitive = {{"attributes", {{"POSITION", add_positions(node.mesh)}}}};
        primitive["indices"] = add_indices(node.mesh);
        if (!node.material.name.empty()) primitive["material"] = add_material(node.material);
        const std::size_t mesh = push("meshes", {{"name", node.name}, {"primitives", Json::array({primitive})}});

        Json entry = {{"name", node.name}, {"mesh", mesh}};
        if (node.translation != DVec3{}) entry["translation"] = triple(node.translation);
        if (!node.extras.empty()) entry["extras"] = formats::parse_json(node.extras).value();
        const std::size_t index = push("nodes", entry);
        document_["scenes"][0]["nodes"].push_back(index);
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
    static constexpr int kUnsignedInt = 5125;
    static constexpr int kVertexBuffer = 34962;
    static constexpr int kIndexBuffer = 34963;

    std::size_t push(const char* list, const Json& item) {
        document_[list].push_back(item);
        return document_[list].size() - 1;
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

}  // namespace testdata
