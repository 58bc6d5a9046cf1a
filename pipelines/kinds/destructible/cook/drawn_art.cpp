#include "pipelines/kinds/destructible/cook/drawn_art.h"

#include "formats/cooked/fracture.h"
#include "formats/import/placed_mesh.h"
#include "physcore/geometry/weld.h"
#include "physcore/math/random.h"
#include "pipelines/geometry/solid/topology.h"

#include <algorithm>
#include <set>

namespace pipelines::destructible {
namespace {

/// Without normals of their own, faces that meet at less than 33 degrees are shaded as one, as the report does.
constexpr double kSmoothCosine = 0.84;

/// The hub of a fan of more faces than this is shaded flat, since comparing them all would take seconds.
constexpr std::size_t kMostSmoothed = 100;

/// A blended surface that is more opaque than this hides what is behind it.
constexpr float kClearAlpha = 0.95f;

/// What turns a vertex's normal and tangent into the scene's frame.
DMat3 vertex_turn(const formats::Scene& scene, const formats::SceneNode& node, std::size_t vertex) {
    const formats::SceneMesh& mesh = scene.meshes[node.mesh];
    const formats::SceneSkin& skin = scene.skins[node.skin];
    const auto weights = std::span(mesh.weights).subspan(vertex * mesh.weights_per_vertex, mesh.weights_per_vertex);
    if (weights.empty() || weights[0].weight == 0) return node.world.linear;
    DMat3 sum = DMat3::identity() * 0.0;
    for (const auto& [joint, weight] : weights)
        sum = sum + scene.nodes[skin.joints[joint]].world.linear * skin.inverse_binds[joint].linear * double{weight};
    return sum;
}

/// The node's mesh in the scene's frame, with only what is drawn.
formats::SceneMesh shaded_mesh(const formats::Scene& scene, const formats::SceneNode& node) {
    const formats::SceneMesh& source = scene.meshes[node.mesh];
    formats::PlacedMesh placed = formats::place_mesh(scene, node);
    formats::SceneMesh mesh{.positions = std::move(placed.positions),
                            .normals = source.normals,
                            .uv_sets = source.uv_sets,
                            .colors = source.colors,
                            .tangents = source.tangents,
                            .triangles = std::move(placed.triangles)};
    DMat3 turn = node.world.linear, for_normals = transpose(inverse(turn));
    for (std::size_t vertex = 0; vertex < mesh.normals.size(); ++vertex) {
        if (node.skin >= 0) {
            turn = vertex_turn(scene, node, vertex);
            for_normals = transpose(inverse(turn));
        }
        const DVec3 normal = normalize(for_normals * to_double(mesh.normals[vertex]));
        mesh.normals[vertex] = is_finite(normal) ? to_float(normal) : physcore::Vec3{};
        if (!mesh.tangents.empty()) mesh.tangents[vertex] = formats::transform_tangent(turn, mesh.tangents[vertex]);
    }
    return mesh;
}

std::uint32_t copy_vertex(formats::SceneMesh& mesh, std::uint32_t vertex) {
    const auto copy = [&](auto& values) {
        if (!values.empty()) values.push_back(values[vertex]);
    };
    copy(mesh.positions);
    copy(mesh.normals);
    copy(mesh.colors);
    copy(mesh.tangents);
    std::ranges::for_each(mesh.uv_sets, copy);
    return static_cast<std::uint32_t>(mesh.positions.size() - 1);
}

/// Gives a normal to each corner that lacks one, and a vertex of its own where that differs from its neighbours'.
void add_missing_normals(formats::SceneMesh& mesh, bool is_flat) {
    mesh.normals.resize(mesh.positions.size());
    if (std::ranges::find(mesh.normals, physcore::Vec3{}) == mesh.normals.end()) return;
    std::vector<Triangle> welded = mesh.triangles;
    std::vector<std::uint32_t> starts(weld_by_position(welded, mesh.positions).size() + 1), faces(3 * welded.size());
    std::vector<DVec3> areas(welded.size()), units(welded.size());
    for (const Triangle& triangle : welded) {
        for (const std::uint32_t place : triangle) ++starts[place];
    }
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    for (std::uint32_t t = 0; t < welded.size(); ++t) {
        for (const std::uint32_t place : welded[t]) faces[--starts[place]] = t;
        areas[t] = area_vector(corners_of(mesh.positions, mesh.triangles[t]));
        units[t] = normalize(areas[t], DVec3{0, 1, 0});
    }

    const std::vector<physcore::Vec3> given = mesh.normals;
    std::vector<std::uint32_t> next_copy(given.size(), kNoIndex);
    for (std::uint32_t t = 0; t < welded.size(); ++t) {
        for (int corner = 0; corner < 3; ++corner) {
            std::uint32_t& vertex = mesh.triangles[t][corner];
            if (given[vertex] != physcore::Vec3{}) continue;
            const std::uint32_t place = welded[t][corner];
            const auto around = std::span(faces).subspan(starts[place], starts[place + 1] - starts[place]);
            DVec3 sum;
            for (const std::uint32_t other :
                 around.first(is_flat || around.size() > kMostSmoothed ? 0 : around.size())) {
                if (dot(units[other], units[t]) > kSmoothCosine) sum += areas[other];
            }
            const physcore::Vec3 normal = to_float(normalize(sum, units[t]));
            if (mesh.normals[vertex] == physcore::Vec3{}) mesh.normals[vertex] = normal;
            const std::uint32_t first = vertex;
            for (std::size_t tries = 0; vertex != kNoIndex && mesh.normals[vertex] != normal; ++tries)
                vertex = tries < kMostSmoothed ? next_copy[vertex] : kNoIndex;
            if (vertex != kNoIndex) continue;
            vertex = copy_vertex(mesh, first);
            mesh.normals[vertex] = normal;
            next_copy.push_back(std::exchange(next_copy[first], vertex));
        }
    }
}

void add_drawn_mesh(formats::SceneMesh mesh, bool is_flat, DrawnArt& art) {
    add_missing_normals(mesh, is_flat);
    if (art.has_tangents) formats::complete_tangents(mesh);
    append(art.mesh, mesh.positions, mesh.triangles);
    const std::size_t sets = std::min(mesh.uv_sets.size(), kMostUvSets), first = art.looks.size();
    art.uv_sets = std::max(art.uv_sets, sets);
    art.has_colors = art.has_colors || !mesh.colors.empty();
    art.looks.resize(art.mesh.positions.size());
    for (std::size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
        VertexLook& look = art.looks[first + vertex];
        look.normal = mesh.normals[vertex];
        if (art.has_tangents) look.tangent = mesh.tangents[vertex];
        if (!mesh.colors.empty()) look.color = mesh.colors[vertex];
        for (std::size_t set = 0; set < sets; ++set) {
            if (!mesh.uv_sets[set].empty()) look.uvs[set] = mesh.uv_sets[set][vertex];
        }
    }
}

/// The weights of a triangle's corners at about the nearest point of it.
DVec3 corner_weights(const Corners& corners, DVec3 point) {
    const DVec3 normal = area_vector(corners);
    DVec3 weights;
    for (int i = 0; i < 3; ++i)
        weights[i] = std::max(0.0, dot(area_vector({point, corners[(i + 1) % 3], corners[(i + 2) % 3]}), normal));
    const double sum = weights.x + weights.y + weights.z;
    return sum > 0 ? weights / sum : DVec3{1, 0, 0};
}

}  // namespace

const formats::SceneMaterial& DrawnArt::material_of(std::uint32_t triangle) const {
    static const formats::SceneMaterial plain;
    return materials[triangle] < 0 ? plain : scene_materials[materials[triangle]];
}

const formats::Image* DrawnArt::image_of(std::uint32_t triangle) const {
    const auto found = images.find(material_of(triangle).base_color_image);
    return found == images.end() ? nullptr : &found->second;
}

VertexLook DrawnArt::look_at(std::uint32_t triangle, DVec3 point) const {
    const Triangle& vertices = mesh.triangles[triangle];
    for (const std::uint32_t vertex : vertices) {
        if (mesh.positions[vertex] == point) return looks[vertex];
    }
    const Corners drawn = corners(triangle);
    const DVec3 weights = corner_weights(drawn, point);
    const auto blend = [&](auto value) {
        double sum = 0;
        for (int i = 0; i < 3; ++i) sum += weights[i] * value(looks[vertices[i]]);
        return std::isfinite(sum) ? static_cast<float>(sum) : 0.0f;
    };
    VertexLook look;
    for (std::size_t set = 0; set < uv_sets; ++set) {
        for (int i = 0; i < 2; ++i) look.uvs[set][i] = blend([&](const VertexLook& at) { return at.uvs[set][i]; });
    }
    for (int i = 0; i < 4; ++i) look.color[i] = blend([&](const VertexLook& at) { return at.color[i]; });
    for (int i = 0; i < 3; ++i) look.normal[i] = blend([&](const VertexLook& at) { return at.normal[i]; });
    const DVec3 normal = normalize(to_double(look.normal), normalize(area_vector(drawn), DVec3{0, 1, 0}));
    look.normal = to_float(normal);
    if (!has_tangents) return look;
    for (int i = 0; i < 4; ++i) look.tangent[i] = blend([&](const VertexLook& at) { return at.tangent[i]; });
    const DVec3 along = formats::direction_of(look.tangent);
    look.tangent =
        formats::make_tangent(normalize(along - normal * dot(normal, along), perpendicular(normal)), look.tangent[3]);
    return look;
}

bool DrawnArt::is_clear(std::uint32_t triangle, DVec3 point) const {
    const formats::SceneMaterial& material = material_of(triangle);
    if (material.alpha_mode == formats::AlphaMode::kOpaque) return false;
    const VertexLook look = look_at(triangle, point);
    const formats::Image* image = image_of(triangle);
    const float alpha = material.base_color[3] * look.color[3] * (image ? texel_at(*image, look.uvs[0])[3] : 1);
    return alpha < (material.alpha_mode == formats::AlphaMode::kMask ? material.alpha_cutoff : kClearAlpha);
}

DrawnArt gather_drawn_art(const CookContext& work) {
    const formats::Scene& scene = work.scene;
    DrawnArt art{.scene_materials = scene.materials};
    art.has_tangents = std::ranges::any_of(work.group.nodes, [&](int index) {
        const formats::SceneNode& node = scene.nodes[index];
        return node.mesh >= 0 && is_art(node.role) && !scene.meshes[node.mesh].tangents.empty();
    });
    // glTF says that a mesh without normals is shaded flat. The other formats leave it open.
    const bool is_flat = scene.format == "gltf";
    const auto add_nodes = [&](formats::NodeRole role) {
        for (const int index : work.group.nodes) {
            const formats::SceneNode& node = scene.nodes[index];
            if (node.mesh < 0 || node.role != role) continue;
            add_drawn_mesh(shaded_mesh(scene, node), is_flat, art);
            std::ranges::copy(scene.meshes[node.mesh].triangle_materials, std::back_inserter(art.materials));
        }
    };
    add_nodes(formats::NodeRole::kSolid);
    const DVec3 offset = -(work.asset.source.pivot + work.asset.origin);
    if (art.mesh.triangles.empty()) {
        // The solid was made of the hand-made collision.
        Mesh collision = work.art.mesh;
        translate(collision, -offset);
        add_drawn_mesh({.positions = collision.positions, .triangles = collision.triangles}, false, art);
        art.materials.resize(art.mesh.triangles.size(), formats::kNoArtMaterial);
    }
    add_nodes(formats::NodeRole::kVisual);
    translate(art.mesh, offset);

    std::set<int> images;
    for (const std::int32_t material : std::set(art.materials.begin(), art.materials.end())) {
        if (material >= 0) images.insert(scene.materials[material].base_color_image);
    }
    images.erase(-1);
    for (const int index : images) {
        if (auto image = formats::decode_image(scene.images[index].bytes)) art.images[index] = std::move(*image);
    }
    return art;
}

formats::Color texel_at(const formats::Image& image, formats::Uv uv) {
    const auto wrapped = [](double place, int size) {
        return static_cast<std::size_t>(std::min(static_cast<int>((place - std::floor(place)) * size), size - 1));
    };
    const auto& texel = image.pixels[wrapped(uv[1], image.height) * image.width + wrapped(uv[0], image.width)];
    formats::Color color;
    std::ranges::transform(texel, color.begin(), [](std::uint8_t value) { return static_cast<float>(value) / 255; });
    return color;
}

std::vector<SurfaceSample> sample_triangles(const Mesh& mesh, std::span<const std::uint32_t> triangles,
                                            std::size_t count) {
    std::vector<double> ends;
    ends.reserve(triangles.size());
    double total = 0;
    for (const std::uint32_t triangle : triangles) {
        total += length(area_vector(corners_of(mesh.positions, mesh.triangles[triangle])));
        ends.push_back(total);
    }
    std::vector<SurfaceSample> samples;
    physcore::Random random(1);
    for (std::size_t sample = 0; sample < count && total > 0; ++sample) {
        const double place = total * (static_cast<double>(sample) + 0.5) / static_cast<double>(count);
        const std::uint32_t triangle = triangles[std::ranges::lower_bound(ends, place) - ends.begin()];
        const Corners corners = corners_of(mesh.positions, mesh.triangles[triangle]);
        // Clear of the edges, beyond which a texture holds something else.
        const double across = random.uniform(0.1, 0.9), out = std::sqrt(random.uniform(0.02, 0.85));
        samples.push_back({triangle, lerp(corners[0], lerp(corners[1], corners[2], across), out)});
    }
    return samples;
}

}  // namespace pipelines::destructible
