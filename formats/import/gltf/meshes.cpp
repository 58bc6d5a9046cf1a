#include "formats/import/common/mesh_building.h"
#include "formats/import/gltf/compression.h"
#include "formats/import/gltf/reader.h"
#include "formats/import/tangents.h"

#include <algorithm>
#include <numeric>

namespace formats::importing {
namespace {

enum Mode : std::size_t { kTriangles = 4, kStrip = 5, kFan = 6 };

/// One primitive's vertices and indices, wherever they are stored.
class Primitive {
public:
    Primitive(GltfReader& reader, JsonView json) : reader_(reader), json_(json) {
        const JsonView positions = reader.file.entry("accessors", json["attributes"]["POSITION"]);
        if (const JsonView draco = json.extension("KHR_draco_mesh_compression")) {
            reader.job.expect_vertices(positions["count"].whole());
            draco_ = decode_draco(draco["attributes"], reader.file.view(draco["bufferView"]));
            count_ = draco_.attributes["POSITION"].rows();
            indices = std::move(draco_.indices);
            mode = kTriangles;
            check_indices();
            return;
        }
        if (!positions["bufferView"]) reader.file.check_extensions(json);
        count_ = positions["count"].whole();
        mode = json["mode"].whole(kTriangles);
        if (json["indices"]) {
            indices = read_indices(reader.job, reader.file, json["indices"]);
            check_indices();
            if (indices.size() < count_) keep_used_vertices();
        } else {
            reader.job.expect_vertices(count_);
            indices.resize(count_);
            std::iota(indices.begin(), indices.end(), 0);
        }
        reader.job.expect_vertices(count_);
    }

    [[nodiscard]] bool has(std::string_view name) const { return static_cast<bool>(json_["attributes"][name]); }

    /// A row for each vertex.
    [[nodiscard]] Table<double> attribute(std::string_view name, std::size_t min_width) const {
        const JsonView accessor = json_["attributes"][name];
        const auto compressed = draco_.attributes.find(name);
        if (compressed == draco_.attributes.end()) return read(accessor, min_width);
        Table<double> table = compressed->second;
        if (table.width < min_width) refuse("its Draco attribute {} has too few components", name);
        if (const double divisor = normalizing_divisor(reader_.file.entry("accessors", accessor)); divisor != 1) {
            for (double& value : table.values) value = std::max(value / divisor, -1.0);
        }
        return table;
    }

    [[nodiscard]] Table<double> read(JsonView accessor, std::size_t min_width) const {
        Table<double> table = read_accessor(reader_.job, reader_.file, accessor, min_width, used_);
        if (table.rows() < count_) refuse("an accessor has fewer elements than there are vertices");
        table.values.resize(count_ * table.width);
        return table;
    }

    std::vector<std::uint32_t> indices;
    std::size_t mode = kTriangles;

private:
    void check_indices() const {
        const std::uint32_t highest = indices.empty() ? 0 : std::ranges::max(indices);
        if (!indices.empty() && highest >= count_)
            refuse("a face names vertex {}, but there are only {}", highest, count_);
    }

    /// Some exporters give every primitive the vertices of the whole scene.
    void keep_used_vertices() {
        used_ = indices;
        std::ranges::sort(used_);
        used_.erase(std::unique(used_.begin(), used_.end()), used_.end());
        for (std::uint32_t& index : indices) {
            index = static_cast<std::uint32_t>(std::ranges::lower_bound(used_, index) - used_.begin());
        }
        count_ = used_.size();
    }

    GltfReader& reader_;
    JsonView json_;
    DracoMesh draco_;
    std::vector<std::uint32_t> used_;
    std::size_t count_ = 0;
};

/// Appends the rows after the first `base` values, which are padded where earlier primitives had none.
template <class T, class Convert>
void append(std::vector<T>& values, std::size_t base, const T& neutral, const Table<double>& table, Convert convert) {
    values.resize(base + table.rows(), neutral);
    for (std::size_t row = 0; row < table.rows(); ++row) values[base + row] = convert(table.row(row));
}

void add_positions(const Primitive& primitive, JsonView targets, std::span<const double> weights, SceneMesh& mesh) {
    const std::size_t base = mesh.positions.size();
    append(mesh.positions, base, {}, primitive.attribute("POSITION", 3), row_vector);
    for (std::size_t target = 0; target < weights.size(); ++target) {
        const JsonView accessor = targets.at(target)["POSITION"];
        if (weights[target] == 0 || !accessor) continue;
        const Table<double> offsets = primitive.read(accessor, 3);
        for (std::size_t row = 0; row < offsets.rows(); ++row) {
            mesh.positions[base + row] += row_vector(offsets.row(row)) * weights[target];
        }
    }
}

void add_shading(const Primitive& primitive, std::size_t base, SceneMesh& mesh) {
    const auto single = [](double value) { return static_cast<float>(value); };
    if (primitive.has("NORMAL")) {
        append(mesh.normals, base, {}, primitive.attribute("NORMAL", 3),
               [](const double* v) { return to_float(row_vector(v)); });
    }
    for (std::size_t set = 0; primitive.has(fmt::format("TEXCOORD_{}", set)); ++set) {
        const Table<double> uvs = primitive.attribute(fmt::format("TEXCOORD_{}", set), 2);
        if (mesh.uv_sets.size() <= set) mesh.uv_sets.emplace_back();
        append(mesh.uv_sets[set], base, {}, uvs, [&](const double* v) { return Uv{single(v[0]), single(v[1])}; });
    }
    if (primitive.has("COLOR_0")) {
        const Table<double> colors = primitive.attribute("COLOR_0", 3);
        append(mesh.colors, base, {1, 1, 1, 1}, colors, [&](const double* v) {
            return Color{single(v[0]), single(v[1]), single(v[2]), colors.width > 3 ? single(v[3]) : 1};
        });
    }
    // The format says that tangents without normals are to be ignored.
    if (primitive.has("TANGENT") && primitive.has("NORMAL")) {
        const Table<double> tangents = primitive.attribute("TANGENT", 3);
        append(mesh.tangents, base, {}, tangents,
               [&](const double* v) { return make_tangent(row_vector(v), tangents.width > 3 ? v[3] : 1); });
    }
}

void add_weights(const Primitive& primitive, std::size_t base, std::vector<VertexWeight>& all) {
    for (std::size_t set = 0; primitive.has(fmt::format("JOINTS_{}", set)); ++set) {
        const Table<double> joints = primitive.attribute(fmt::format("JOINTS_{}", set), 1);
        const Table<double> weights = primitive.attribute(fmt::format("WEIGHTS_{}", set), joints.width);
        for (std::size_t row = 0; row < joints.rows(); ++row) {
            for (std::size_t k = 0; k < joints.width; ++k) {
                const double joint = joints.row(row)[k];
                if (weights.row(row)[k] == 0) continue;
                if (!(joint >= 0 && joint < UINT32_MAX)) refuse("a weight names joint {}", joint);
                all.push_back({static_cast<std::uint32_t>(base + row), static_cast<std::uint32_t>(joint),
                               static_cast<float>(weights.row(row)[k])});
            }
        }
    }
}

void add_faces(Primitive& primitive, std::size_t base, int material, SceneMesh& mesh) {
    std::vector<std::uint32_t>& indices = primitive.indices;
    for (std::uint32_t& index : indices) index += static_cast<std::uint32_t>(base);
    if (primitive.mode == kTriangles) {
        const std::size_t first = mesh.triangles.size();
        mesh.triangles.resize(first + indices.size() / 3);
        for (std::size_t k = 0; k < indices.size() / 3; ++k)
            std::copy_n(&indices[3 * k], 3, mesh.triangles[first + k].data());
        mesh.triangle_materials.resize(mesh.triangles.size(), material);
    } else if (primitive.mode == kStrip) {
        add_strip(mesh, indices, material);
    } else if (primitive.mode == kFan) {
        for (std::size_t k = 2; k < indices.size(); ++k) {
            add_polygon(mesh, SceneTriangle{indices[0], indices[k - 1], indices[k]}, material);
        }
    }
}

int material_of(GltfReader& reader, JsonView primitive) {
    const double index = primitive["material"].number(-1);
    return index >= 0 && index < static_cast<double>(reader.job.scene.materials.size()) ? static_cast<int>(index) : -1;
}

SceneMesh make_mesh(GltfReader& reader, JsonView json, std::span<const double> morph_weights) {
    SceneMesh mesh{.name = std::string(json["name"].text())};
    std::vector<VertexWeight> weights;
    for (const JsonView primitive_json : json["primitives"].items()) {
        if (!primitive_json["attributes"]["POSITION"]) continue;
        Primitive primitive(reader, primitive_json);
        if (primitive.indices.empty()) continue;
        const std::size_t base = mesh.positions.size();
        add_positions(primitive, primitive_json["targets"], morph_weights, mesh);
        reader.job.optionally("a mesh's normals, UVs or colours", [&] { add_shading(primitive, base, mesh); });
        reader.job.optionally("a mesh's skin weights", [&] { add_weights(primitive, base, weights); });
        add_faces(primitive, base, material_of(reader, primitive_json), mesh);
        reader.job.expect_triangles(mesh.triangles.size());
        reader.job.expect_vertices(mesh.positions.size());
    }
    pad_attributes(mesh);
    if (!weights.empty()) set_weights(mesh, std::move(weights));
    return mesh;
}

}  // namespace

int read_mesh(GltfReader& reader, JsonView index, JsonView weights) {
    const JsonView json = reader.file.entry("meshes", index);
    std::vector<double> morph_weights = (weights ? weights : json["weights"]).numbers();
    std::ranges::replace_if(morph_weights, [](double weight) { return !std::isfinite(weight); }, 0);
    const std::pair key(index.whole(), morph_weights);
    if (const auto known = reader.meshes.find(key); known != reader.meshes.end()) return known->second;
    try {
        return reader.meshes[key] = reader.job.add_mesh(make_mesh(reader, json, morph_weights));
    } catch (Refusal& refusal) {
        if (refusal.kind == ImportErrorKind::kUnreadable) refusal.cause += fmt::format(" (meshes[{}])", key.first);
        throw;
    }
}

}  // namespace formats::importing
