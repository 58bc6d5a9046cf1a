#include "pipelines/geometry/solid/topology.h"
#include "pipelines/kinds/cloth/cook/cloth_work.h"
#include "pipelines/kinds/cloth/sheet/remesh.h"

#include <optional>

namespace pipelines::cloth {

using formats::ClothMeshRole;
using physcore::ClothBinding;

namespace {

/// A mesh with an edge over this multiple of its proxy's is subdivided, to edges of the share below.
constexpr double kLongestKeptEdge = 2.5;
constexpr double kDrawnEdge = 0.9;

/// Where the proxy turns a right angle, a drawn edge that spans the turn cuts it by about this share of its length.
constexpr double kCornerCut = 0.25;

/// How a rigid piece moves.
struct Mount {
    ClothMeshRole role = ClothMeshRole::kFabric;

    /// The particles that carry it, and the point among them.
    ClothBinding carrier{{ClothBinding::kFixed, 0, 0}};
};

class MeshBinder {
public:
    explicit MeshBinder(ClothWork& cloth)
        : cloth_(cloth),
          sheet_(cloth.sheet.mesh),
          particles_(formats::rest_positions(cloth.cooked.model)),
          sheet_tree_(sheet_),
          mounts_(cloth.pieces.size()),
          stand_offs_(particles_.size()) {
        for (const Fitting& fitting : cloth.fittings) {
            const Mount mount = mount_of(fitting);
            for (const std::uint32_t piece : fitting.pieces) mounts_[piece] = mount;
        }
        for (const SheetPiece& piece : cloth.sheet.pieces) {
            if (piece.spacing > 0 && piece.longest_edge > kLongestKeptEdge * piece.spacing)
                drawn_edge_ = std::min(drawn_edge_, kDrawnEdge * piece.spacing);
        }
    }

    void bind() {
        std::map<std::tuple<ClothMeshRole, int, int>, std::vector<std::uint32_t>> meshes;
        for (std::uint32_t t = 0; t < cloth_.triangle_pieces.size(); ++t)
            meshes[{mounts_[cloth_.triangle_pieces[t]].role, cloth_.art.node_of(t), cloth_.art.materials[t]}].push_back(
                t);
        const formats::Scene& scene = cloth_.work.scene;
        for (const auto& [key, triangles] : meshes) {
            const auto& [role, shown_by, material] = key;
            const int node = cloth_.source_node(shown_by);
            cloth_.cooked.meshes.push_back({static_cast<std::uint32_t>(node), scene.nodes[node].name, material,
                                            material < 0 ? "" : scene.materials[material].name, role});
            fill(cloth_.cooked.meshes.back(), triangles);
        }
        for (std::size_t particle = 0; particle < particles_.size(); ++particle) {
            cloth_.cooked.model.particles[particle].radius =
                static_cast<float>(std::min(cloth_.work.settings.cloth.margin_m + stand_offs_[particle], 100.0));
        }
    }

private:
    [[nodiscard]] Mount mount_of(const Fitting& fitting) const {
        const auto is_pinned = [&](std::uint32_t p) { return cloth_.cooked.model.particles[p].weight == 1; };
        // On a character, nothing stays put.
        if (cloth_.work.group.host.empty() &&
            (fitting.touched.empty() || std::ranges::any_of(fitting.touched, is_pinned)))
            return {ClothMeshRole::kFixed};
        const DVec3 center = bounds_of(fitting.mesh).center();
        Mount mount{ClothMeshRole::kRiding, bind_to(center, *sheet_tree_.closest_point(center))};
        if (fitting.touched.size() < 6) return mount;

        // One small triangle would swing a long rod about. Its two ends and a particle well to the side do not.
        const auto farthest_from = [&](DVec3 point) {
            return std::ranges::max(fitting.touched, {},
                                    [&](std::uint32_t p) { return distance(sheet_.positions[p], point); });
        };
        const std::uint32_t a = farthest_from(center);
        const std::uint32_t b = farthest_from(sheet_.positions[a]);
        const DVec3 middle = lerp(sheet_.positions[a], sheet_.positions[b], 0.5);
        const DVec3 along = sheet_.positions[b] - sheet_.positions[a];
        std::optional<std::pair<double, std::uint32_t>> aside;
        for (std::uint32_t p = 0; p < particles_.size(); ++p) {
            const DVec3 arm = sheet_.positions[p] - middle;
            const std::pair candidate{length(arm), p};
            if (cloth_.sheet.owners[p] == cloth_.sheet.owners[a] && length(cross(arm, along)) > 0.1 * dot(along, along))
                aside = std::min(aside.value_or(candidate), candidate);
        }
        if (aside) mount.carrier = {{a, b, aside->second}, 0.5f, 0};
        return mount;
    }

    [[nodiscard]] ClothBinding bind_to(DVec3 point, const SurfacePoint& foot) const {
        Triangle corners = sheet_.triangles[foot.triangle];
        const auto away = [&](std::uint32_t corner) { return distance(sheet_.positions[corner], point); };
        std::ranges::rotate(corners, std::ranges::min_element(corners, {}, away));
        // A vertex that was welded into a particle is that particle.
        if (away(corners[0]) < 1e-4 * away(corners[1])) return {corners};
        const auto shares = corner_shares(foot.position, corners_of(sheet_.positions, corners));
        return bind_vertex(to_float(point), corners, static_cast<float>(shares[1]), static_cast<float>(shares[2]),
                           particles_);
    }

    void fill(formats::ClothMesh& mesh, const std::vector<std::uint32_t>& triangles) {
        std::vector<std::uint32_t> used;
        for (const std::uint32_t triangle : triangles)
            used.insert(used.end(), cloth_.art.mesh.triangles[triangle].begin(),
                        cloth_.art.mesh.triangles[triangle].end());
        std::ranges::sort(used);
        used.erase(std::ranges::unique(used).begin(), used.end());
        for (const std::uint32_t vertex : used) mesh.source_vertices.push_back(cloth_.art.vertices[vertex].index);

        const bool bends = mesh.role == ClothMeshRole::kFabric;
        const Tessellation fine =
            tessellate(submesh(cloth_.art.mesh, triangles), bends ? drawn_edge_ : TriangleTree::kNoLimit);
        for (const VertexBlend& blend : fine.blends)
            mesh.blends.push_back({blend.vertices, static_cast<float>(blend.u), static_cast<float>(blend.v)});
        mesh.triangles = fine.mesh.triangles;
        // A triangle without area may leave vertices unused.
        mesh.bindings.assign(fine.mesh.positions.size(), bind_one(fine.mesh.positions[0], triangles[0]));
        std::vector<bool> is_bound(mesh.bindings.size());
        for (std::size_t index = 0; index < mesh.triangles.size(); ++index) {
            const std::uint32_t source = triangles[fine.mesh.tags[index]];
            for (const std::uint32_t vertex : mesh.triangles[index]) {
                if (!is_bound[vertex]) mesh.bindings[vertex] = bind_one(fine.mesh.positions[vertex], source);
                is_bound[vertex] = true;
            }
            if (bends) widen_particles(mesh, mesh.triangles[index], fine.mesh.positions, source);
        }
    }

    [[nodiscard]] ClothBinding bind_one(DVec3 point, std::uint32_t source) const {
        const std::uint32_t piece = cloth_.triangle_pieces[source];
        const auto& [role, carrier] = mounts_[piece];
        if (role == ClothMeshRole::kFixed) return {.particles = carrier.particles, .offset = to_float(point)};
        if (role == ClothMeshRole::kRiding)
            return bind_vertex(to_float(point), carrier.particles, carrier.u, carrier.v, particles_);
        if (cloth_.pieces[piece].role == PieceRole::kTrim) return bind_to(point, *sheet_tree_.closest_point(point));
        return bind_to(point, walk_to_nearest(sheet_, cloth_.sheet.fans, point, cloth_.near_triangles[source]));
    }

    [[nodiscard]] bool follows_one_triangle(const formats::ClothMesh& mesh, const Triangle& drawn) const {
        const auto nearest = [&](std::uint32_t vertex) { return mesh.bindings[vertex].particles[0]; };
        return std::ranges::any_of(cloth_.sheet.fans[nearest(drawn[0])], [&](std::uint32_t triangle) {
            return std::ranges::all_of(drawn, [&](std::uint32_t vertex) {
                return std::ranges::count(sheet_.triangles[triangle], nearest(vertex)) > 0;
            });
        });
    }

    void widen_particles(const formats::ClothMesh& mesh, const Triangle& triangle, std::span<const DVec3> positions,
                         std::uint32_t source) {
        const std::uint32_t piece = cloth_.triangle_pieces[source];
        const ClothPiece& art = cloth_.pieces[piece];
        // A back face may have its quads cut along the other diagonal, which spans a fold of the sheet.
        const bool is_own = art.role == PieceRole::kCloth && cloth_.sheet.pieces[piece].spacing == 0 &&
                            ((!art.two_sided && art.thickness == 0) || follows_one_triangle(mesh, triangle));
        const auto [a, b, c] = corners_of(positions, triangle);
        const double cut = is_own ? 0 : kCornerCut * std::max({distance(a, b), distance(b, c), distance(c, a)});
        for (const std::uint32_t vertex : triangle) {
            const ClothBinding& binding = mesh.bindings[vertex];
            const double stand_off = std::max<double>(length(binding.offset), cut);
            for (const std::uint32_t particle : binding.particles)
                stand_offs_[particle] = std::max(stand_offs_[particle], stand_off);
        }
    }

    ClothWork& cloth_;
    const Mesh& sheet_;
    std::vector<physcore::Vec3> particles_;
    TriangleTree sheet_tree_;
    std::vector<Mount> mounts_;
    std::vector<double> stand_offs_;
    double drawn_edge_ = TriangleTree::kNoLimit;
};

}  // namespace

void match_art_to_pieces(ClothWork& cloth) {
    Mesh welded;
    std::vector<std::uint32_t> firsts;
    for (std::uint32_t piece = 0; piece < cloth.pieces.size(); ++piece) {
        firsts.push_back(static_cast<std::uint32_t>(welded.triangles.size()));
        append(welded, cloth.pieces[piece].surface.positions, cloth.pieces[piece].surface.triangles);
        welded.tags.resize(welded.triangles.size(), piece);
    }
    const TriangleTree tree(welded);
    for (const Triangle& triangle : cloth.art.mesh.triangles) {
        const std::uint32_t match =
            tree.closest_point(centroid(corners_of(cloth.art.mesh.positions, triangle)))->triangle;
        cloth.triangle_pieces.push_back(welded.tags[match]);
        cloth.surface_triangles.push_back(match - firsts[welded.tags[match]]);
    }
}

void match_art_to_sheet(ClothWork& cloth) {
    std::vector<Triangle> triangles;
    cloth.near_triangles.resize(cloth.triangle_pieces.size());
    for (std::size_t index = 0; index < cloth.triangle_pieces.size(); ++index) {
        const std::uint32_t piece = cloth.triangle_pieces[index];
        if (cloth.pieces[piece].role != PieceRole::kCloth) continue;
        cloth.near_triangles[index] = cloth.sheet.pieces[piece].near_triangles[cloth.surface_triangles[index]];
        triangles.push_back(cloth.art.mesh.triangles[index]);
    }
    if (triangles.empty()) triangles = cloth.art.mesh.triangles;
    const TriangleTree fabric_tree(cloth.art.mesh.positions, triangles);
    for (const DVec3 position : cloth.sheet.mesh.positions) {
        const SurfacePoint under = *fabric_tree.closest_point(position);
        const Triangle& vertices = triangles[under.triangle];
        cloth.samples.push_back(
            {vertices, corner_shares(under.position, corners_of(cloth.art.mesh.positions, vertices))});
    }
}

void bind_meshes(ClothWork& cloth) { MeshBinder(cloth).bind(); }

}  // namespace pipelines::cloth
