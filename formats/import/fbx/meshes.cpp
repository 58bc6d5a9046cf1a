#include "formats/import/common/mesh_building.h"
#include "formats/import/fbx/reader.h"
#include "formats/import/tangents.h"

#include <algorithm>
#include <optional>

namespace formats::importing {
namespace {

/// As many as exporters and engines handle.
constexpr std::size_t kMaxFbxUvSets = 8;

/// The numbers by which a layer may be indexed.
struct FbxCorner {
    std::size_t corner = 0;
    std::size_t point = 0;
    std::size_t face = 0;
};

/// Values such as normals, given for each corner, point or face, directly or through indices.
class FbxLayer {
public:
    FbxLayer(const FbxRecord& record, std::string_view values, std::string_view indices, std::size_t width)
        : values_(record[values].numbers()), width_(width) {
        const std::string_view mapping = record["MappingInformationType"].text();
        if (mapping == "ByPolygonVertex") key_ = &FbxCorner::corner;
        if (mapping.starts_with("ByVert") || mapping == "ByControlPoint") key_ = &FbxCorner::point;
        if (mapping == "ByPolygon") key_ = &FbxCorner::face;
        if (record["ReferenceInformationType"].text() != "Direct") indices_ = record[indices].numbers();
    }

    [[nodiscard]] bool empty() const { return values_.empty(); }

    /// Empty where the layer has nothing, as an index of -1 says.
    [[nodiscard]] std::span<const double> at(const FbxCorner& corner) const {
        const std::size_t key = key_ != nullptr ? corner.*key_ : 0;
        const double index = indices_.empty() ? static_cast<double>(key) : key < indices_.size() ? indices_[key] : -1;
        const std::size_t rows = values_.size() / width_;
        if (!(index >= 0 && index < static_cast<double>(rows))) return {};
        return std::span(values_).subspan(static_cast<std::size_t>(index) * width_, width_);
    }

    template <std::size_t N>
    [[nodiscard]] std::array<float, N> floats(const FbxCorner& corner, std::array<float, N> fallback) const {
        std::ranges::transform(at(corner), fallback.begin(),
                               [](double value) { return static_cast<float>(std::clamp(value, -1e30, 1e30)); });
        return fallback;
    }

    [[nodiscard]] DVec3 vector(const FbxCorner& corner) const {
        const auto [x, y, z] = floats<3>(corner, {});
        return {x, y, z};
    }

private:
    std::vector<double> values_;
    std::vector<double> indices_;
    std::size_t width_;

    /// Null when one value serves all.
    std::size_t FbxCorner::* key_ = nullptr;
};

struct FbxLayers {
    explicit FbxLayers(const FbxRecord& geometry)
        : normals(geometry["LayerElementNormal"], "Normals", "NormalsIndex", 3),
          tangents(geometry["LayerElementTangent"], "Tangents", "TangentsIndex", 3),
          bitangents(geometry["LayerElementBinormal"], "Binormals", "BinormalsIndex", 3),
          colors(geometry["LayerElementColor"], "Colors", "ColorIndex", 4),
          materials(geometry["LayerElementMaterial"], "Materials", "", 1) {
        for (const FbxRecord& layer : geometry.children) {
            if (layer.name != "LayerElementUV" || uv_sets.size() == kMaxFbxUvSets) continue;
            if (uv_sets.emplace_back(layer, "UV", "UVIndex", 2).empty()) uv_sets.pop_back();
        }
    }

    void add_vertex(const FbxCorner& corner, SceneMesh& mesh) const {
        if (!normals.empty()) {
            const auto [x, y, z] = normals.floats<3>(corner, {});
            mesh.normals.push_back({x, y, z});
            if (!tangents.empty())
                mesh.tangents.push_back(make_tangent(tangents.vector(corner), bitangents.vector(corner), {x, y, z}));
        }
        if (!colors.empty()) mesh.colors.push_back(colors.floats<4>(corner, {1, 1, 1, 1}));
        mesh.uv_sets.resize(uv_sets.size());
        for (std::size_t set = 0; set < uv_sets.size(); ++set) {
            const Uv uv = uv_sets[set].floats<2>(corner, {});
            mesh.uv_sets[set].push_back({uv[0], 1 - uv[1]});
        }
    }

    FbxLayer normals;
    FbxLayer tangents;
    FbxLayer bitangents;
    FbxLayer colors;
    FbxLayer materials;
    std::vector<FbxLayer> uv_sets;
};

/// Within the rounding of an exporter that works in floats.
bool is_same_place(const Affine& a, const Affine& b) {
    const auto size = [](const DMat3& m, DVec3 v) { return length(m.x) + length(m.y) + length(m.z) + length(v); };
    return size(a.linear - b.linear, a.translation - b.translation) <= 1e-4 * size(a.linear, a.translation);
}

/// How one node shows a geometry. Nodes that agree in all of this share a mesh.
struct FbxShowing {
    Affine geometric;
    std::vector<const FbxObject*> slots;

    friend bool operator==(const FbxShowing&, const FbxShowing&) = default;
};

class FbxMeshReader {
public:
    explicit FbxMeshReader(FbxReader& reader) : reader_(reader), scene_(reader.job.scene) {}

    void read() {
        std::map<const FbxObject*, std::vector<int>> shown_by;
        std::vector<const FbxObject*> in_order;
        for (int node = 0; node < std::ssize(reader_.nodes); ++node) {
            const FbxObject& model = *reader_.nodes[node].model;
            std::vector<const FbxObject*> geometries = model.parts("Geometry");
            // Before version 7, a model holds its own geometry.
            if (geometries.empty() && ((*model.record)["Vertices"] || is_curved(model))) geometries.push_back(&model);
            for (const FbxObject* geometry : geometries) {
                if (shown_by[geometry].empty()) in_order.push_back(geometry);
                shown_by[geometry].push_back(node);
            }
        }
        for (const FbxObject* geometry : in_order) read_geometry(*geometry, shown_by[geometry]);
        if (scene_.meshes.empty() && scene_.clips.empty() && has_curved_) {
            refuse("it holds only NURBS or patch surfaces; convert them to polygons, and export it again");
        }
    }

private:
    static bool is_curved(const FbxObject& geometry) {
        constexpr std::string_view kSurfaces[] = {"Nurb", "Nurbs", "NurbsSurface", "TrimNurbsSurface", "Patch"};
        return std::ranges::count(kSurfaces, geometry.subtype) > 0;
    }

    void note(int node, std::string_view before, std::string_view after) {
        reader_.job.note(NoteKind::kNotCarried, fmt::format("{} \"{}\" {}", before, scene_.nodes[node].name, after),
                         node);
    }

    void note_what_is_not_carried(const FbxObject& geometry, int node) {
        const FbxRecord& record = *geometry.record;
        if (record["Smoothness"].number() > 0 && record["PreviewDivisionLevels"].number() > 0)
            note(node, "the smoothing of", "by subdivision was left out, as game engines leave it out");
        if (!geometry.parts("Deformer", "VertexCacheDeformer").empty())
            note(node, "the vertex cache of", "was left out, so it has the shape that it was modelled in");
        if (geometry.parts("Deformer", "Skin").size() > 1) note(node, "all skins of", "but the first were left out");
        const std::vector<double> holes = record["LayerElementHole"]["Hole"].numbers();
        if (std::ranges::any_of(holes, [](double hole) { return hole != 0; }))
            note(node, "the faces of", "that are marked as invisible were kept");
    }

    int material_in_slot(const FbxShowing& showing, std::span<const double> slot) {
        const double index = slot.empty() ? 0 : slot[0];
        if (!(index >= 0 && index < static_cast<double>(showing.slots.size()))) return -1;
        const FbxObject* material = showing.slots[static_cast<std::size_t>(index)];
        const auto [known, is_new] = materials_.try_emplace(material, static_cast<int>(reader_.materials.size()));
        if (is_new) reader_.materials.push_back(material);
        return known->second;
    }

    std::vector<DVec3> read_points(const FbxObject& geometry) {
        const std::vector<double> numbers =
            (*geometry.record)[geometry.subtype == "Line" ? "Points" : "Vertices"].numbers();
        std::vector<DVec3> points(numbers.size() / 3);
        for (std::size_t k = 0; k < points.size(); ++k)
            points[k] = {numbers[3 * k], numbers[3 * k + 1], numbers[3 * k + 2]};
        apply_morphs(reader_, geometry, points);
        return points;
    }

    FbxMesh build(const FbxObject& geometry, const FbxShowing& showing, int node) {
        const std::vector<DVec3> points = read_points(geometry);
        const std::vector<double> corners = (*geometry.record)["PolygonVertexIndex"].numbers();
        reader_.job.expect_vertices(corners.size());
        const FbxLayers layers(*geometry.record);
        FbxMesh built{.points = points.size()};
        SceneMesh& mesh = built.mesh;
        mesh.name = geometry.name.empty() ? scene_.nodes[node].name : geometry.name;

        std::vector<std::uint32_t> polygon;
        for (std::size_t first = 0, face = 0; first < corners.size(); ++face) {
            // A face's last corner has its bits inverted.
            std::size_t end = first + 1;
            while (end < corners.size() && corners[end - 1] >= 0) ++end;
            polygon.clear();
            FbxCorner corner{.corner = first, .face = face};
            for (std::size_t k = first; k < end && end - first >= 3; ++k) {
                const double point = corners[k] < 0 ? -corners[k] - 1 : corners[k];
                if (!(point >= 0 && point < static_cast<double>(points.size())))
                    refuse("a face of \"{}\" names a vertex that does not exist", mesh.name);
                corner = {k, static_cast<std::size_t>(point), face};
                polygon.push_back(static_cast<std::uint32_t>(mesh.positions.size()));
                mesh.positions.push_back(points[corner.point]);
                built.point_of_vertex.push_back(static_cast<std::uint32_t>(corner.point));
                layers.add_vertex(corner, mesh);
            }
            if (!polygon.empty()) add_polygon(mesh, polygon, material_in_slot(showing, layers.materials.at(corner)));
            first = end;
        }
        if (mesh.triangles.empty()) mesh.positions = points;
        if (showing.geometric != Affine{}) transform_mesh(mesh, showing.geometric);
        return built;
    }

    [[nodiscard]] FbxShowing showing_of(int node) const {
        const FbxObject& model = *reader_.nodes[node].model;
        return {geometric_transform(model.properties), model.parts("Material")};
    }

    void show(int node, int mesh, int skin = -1) {
        if (scene_.nodes[node].mesh >= 0) {
            node = reader_.job.add_node(
                {.name = scene_.nodes[node].name, .parent = node, .hidden = scene_.nodes[node].hidden});
        }
        scene_.nodes[node].mesh = mesh;
        scene_.nodes[node].skin = skin;
    }

    void read_geometry(const FbxObject& geometry, const std::vector<int>& nodes) {
        if (is_curved(geometry)) {
            has_curved_ = true;
            return note(nodes[0], "the NURBS or patch surface", "was left out; convert it to polygons");
        }
        if (!(*geometry.record)["Vertices"] && geometry.subtype != "Line") return;
        note_what_is_not_carried(geometry, nodes[0]);
        const std::vector<const FbxObject*> skins = geometry.parts("Deformer", "Skin");
        // The bones alone place a skinned mesh. But each instance of one shows the deformed shape in its own place, so
        // only one that is still where the mesh was bound can follow them.
        Affine frame = reader_.nodes[nodes[0]].world;
        int bound = skins.empty() ? -1 : nodes[0];
        if (!skins.empty() && nodes.size() > 1) {
            frame = find_bind_frame(*skins[0]).value_or(frame);
            const auto in_place =
                std::ranges::find_if(nodes, [&](int node) { return is_same_place(reader_.nodes[node].world, frame); });
            bound = in_place != nodes.end() ? *in_place : -1;
        }

        std::vector<std::pair<FbxShowing, int>> known;
        for (const int node : nodes) {
            const FbxShowing showing = showing_of(node);
            const auto same = std::ranges::find(known, showing, &std::pair<FbxShowing, int>::first);
            if (same != known.end() && node != bound) {
                show(node, same->second);
                continue;
            }
            FbxMesh built = build(geometry, showing, node);
            SceneSkin skin;
            if (!skins.empty()) {
                const auto read = [&] { skin = read_skin(reader_, *skins[0], frame, built); };
                reader_.job.optionally(fmt::format("the skin of \"{}\"", scene_.nodes[node].name), read, node);
            }
            if (!skin.joints.empty() && node == bound) {
                scene_.skins.push_back(std::move(skin));
                show(node, reader_.job.add_mesh(std::move(built.mesh)), static_cast<int>(scene_.skins.size()) - 1);
                continue;
            }
            if (!skin.joints.empty()) {
                freeze_skin(reader_, skin, frame, built.mesh);
                note(node, "the instance", "of a skinned mesh keeps its saved shape, and does not follow the bones");
            }
            known.emplace_back(showing, reader_.job.add_mesh(std::move(built.mesh)));
            show(node, known.back().second);
        }
    }

    FbxReader& reader_;
    Scene& scene_;
    std::map<const FbxObject*, int> materials_;
    bool has_curved_ = false;
};

}  // namespace

void read_meshes(FbxReader& reader) { FbxMeshReader(reader).read(); }

}  // namespace formats::importing
