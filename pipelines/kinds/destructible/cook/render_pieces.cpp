#include "physcore/geometry/weld.h"
#include "physcore/math/random.h"
#include "pipelines/geometry/cutting/chains.h"
#include "pipelines/kinds/destructible/cook/inner_looks.h"
#include "pipelines/kinds/destructible/cook/sight.h"

#include <algorithm>
#include <bit>
#include <map>
#include <set>

namespace pipelines::destructible {
namespace {

using cutting::FacetKind;
using formats::PieceFace;

/// Enough to tell what a piece shows most of.
constexpr std::size_t kSamplesPerPiece = 32;

/// Cracks with fewer facets than this for each leaf are too coarse to look rough by their shape alone.
constexpr std::size_t kCoarseFacets = 400;

/// Each triangle of such a crack is shaded as a chip, with a slope of up to this along each axis.
constexpr double kChipTilt = 0.17;

/// Where parts pierce each other, their cut faces lie in each other and would flicker. So each stands out by a number
/// of layers of its own, of this share of the diagonal.
constexpr double kLayerHeight = 1e-4;
constexpr int kMostLayers = 5;

/// A connected surface of the art that does not collide.
struct Ornament {
    std::vector<std::uint32_t> triangles;
    bool is_open = false;
};

/// Of the triangles from `first` on.
std::vector<Ornament> find_ornaments(const DrawnArt& art, std::size_t first) {
    std::vector<Triangle> triangles(art.mesh.triangles.begin() + static_cast<std::ptrdiff_t>(first),
                                    art.mesh.triangles.end());
    DisjointSets sets(weld_by_position(triangles, art.mesh.positions).size());
    cutting::Chain border;
    for (const Triangle& triangle : triangles) {
        for (int corner = 0; corner < 3; ++corner) {
            sets.join(triangle[0], triangle[corner]);
            border.push_back({triangle[corner], triangle[(corner + 1) % 3]});
        }
    }
    cutting::cancel_opposites(border);

    std::map<std::uint32_t, Ornament> by_vertex;
    for (std::size_t t = 0; t < triangles.size(); ++t)
        by_vertex[sets.find(triangles[t][0])].triangles.push_back(static_cast<std::uint32_t>(first + t));
    for (const cutting::Edge& edge : border) by_vertex[sets.find(edge.from)].is_open = true;
    std::vector<Ornament> ornaments;
    ornaments.reserve(by_vertex.size());
    for (auto& [vertex, ornament] : by_vertex) ornaments.push_back(std::move(ornament));
    return ornaments;
}

/// For each piece.
std::vector<std::vector<Ornament>> hand_out(std::vector<Ornament> ornaments, const DrawnArt& art,
                                            const cutting::PieceTree& tree) {
    std::vector<std::vector<Ornament>> by_piece(tree.pieces.size());
    if (ornaments.empty()) return by_piece;
    const cutting::LeafFinder finder(tree);
    for (Ornament& ornament : ornaments) {
        std::vector<DVec3> points;
        for (const std::uint32_t triangle : ornament.triangles)
            std::ranges::copy(corners_of(art.mesh.positions, art.mesh.triangles[triangle]), std::back_inserter(points));
        by_piece[finder.nearest(points)].push_back(std::move(ornament));
    }
    return by_piece;
}

/// What all the pieces are drawn from.
struct PieceSources {
    const DrawnArt& art;
    const TracedSolid& traced;
    const InnerLooks& inner;
    const Sight& sight;
    std::span<const cutting::Crack> cracks;
    bool has_coarse_cracks = false;

    /// Whether the cracks are flat only for want of triangles.
    bool is_flattened = false;
};

/// A chunk's triangles, with what holds for each body in it.
class DrawnChunk {
public:
    /// `mesh` is the chunk's own triangulation.
    DrawnChunk(const PieceSources& sources, const cutting::Chunk& chunk, const Mesh& mesh)
        : on_art(mesh.positions),
          drawn(mesh.positions),
          sources_(sources),
          solid_(sources.traced.solid),
          chunk_(chunk),
          mesh_(mesh) {
        std::map<std::uint32_t, std::vector<std::uint32_t>> art;
        std::map<std::uint32_t, DAabb> added;
        for (std::uint32_t t = 0; t < mesh.triangles.size(); ++t) {
            if (is_art(t)) {
                art[origin(t).body].push_back(t);
                continue;
            }
            for (const std::uint32_t vertex : mesh.triangles[t]) {
                added[origin(t).body].add(mesh.positions[vertex]);
                faces_[face_key(t)].add(mesh.positions[vertex]);
            }
        }
        for (const auto& [body, bounds] : added) {
            std::vector<SurfaceSample> samples = sample_triangles(mesh, art[body], kSamplesPerPiece);
            for (SurfaceSample& sample : samples)
                sample.triangle = sources.traced.sources[origin(sample.triangle).source];
            looks_[body] = sources.inner.choose(body, samples);
        }
        find_walled_sheets();
        seat_sheets();
        if (std::ranges::count(solid_.repairs, RepairKind::kOverlapping, &Repair::kind) > 0) lift(choose_layers(added));
    }

    [[nodiscard]] const cutting::Origin& origin(std::size_t t) const { return chunk_.facets[mesh_.tags[t]].origin; }
    [[nodiscard]] bool is_cap(std::size_t t) const {
        return origin(t).kind == FacetKind::kArt && solid_.is_cap(origin(t).source);
    }
    [[nodiscard]] bool is_art(std::size_t t) const { return origin(t).kind == FacetKind::kArt && !is_cap(t); }

    /// Whether it is of a sheet that has only the thickness that the solid gives it.
    [[nodiscard]] bool is_sheet(std::size_t t) const {
        return solid_.parts[origin(t).body].kind == PartKind::kSheet && !walled_.contains(origin(t).body);
    }

    /// Whether it is of an opaque sheet that was given a wall, which is meant to be seen.
    [[nodiscard]] bool is_wall(std::size_t t) const {
        const std::uint32_t source = sources_.traced.sources[solid_.parts[origin(t).body].first_triangle];
        return walled_.contains(origin(t).body) &&
               sources_.art.material_of(source).alpha_mode == formats::AlphaMode::kOpaque;
    }

    /// Of the facet that it is part of, which a sliver's own rounding cannot turn.
    [[nodiscard]] DVec3 facing(std::size_t t) const {
        return cutting::outline_area(chunk_.positions, chunk_.outline(mesh_.tags[t]));
    }

    /// Of the whole cut face, or of the caps, that an added triangle is part of.
    [[nodiscard]] const DAabb& face_bounds(std::size_t t) const { return faces_.at(face_key(t)); }

    /// For an added triangle.
    [[nodiscard]] const InnerLook& inner_look(std::size_t t) const {
        const auto [opaque, clear] = looks_.at(origin(t).body);
        if (opaque == clear && !sources_.inner.is_mixed(origin(t).body)) return *opaque;
        const DVec3 middle = centroid(corners_of(mesh_.positions, mesh_.triangles[t]));
        const SurfacePoint nearest = solid_.tree.closest_point(middle).value_or(SurfacePoint{});
        const bool is_own = solid_.parts[solid_.part_of[nearest.triangle]].body == origin(t).body;
        if (!is_own) return *opaque;
        const SurfaceSample outside{sources_.traced.sources[nearest.triangle], nearest.position};
        if (sources_.art.is_clear(outside.triangle, outside.point)) return *clear;
        return solid_.is_cap(nearest.triangle) ? *opaque : sources_.inner.behind(origin(t).body, outside, *opaque);
    }

    /// For each position: the point whose look it has, and where it is drawn.
    std::vector<DVec3> on_art;
    std::vector<DVec3> drawn;

private:
    using FaceKey = std::tuple<std::uint32_t, FacetKind, std::uint32_t>;

    [[nodiscard]] FaceKey face_key(std::size_t t) const {
        return {origin(t).body, origin(t).kind, origin(t).is_cut() ? origin(t).source : 0};
    }

    void find_walled_sheets() {
        for (std::size_t t = 0; t < mesh_.triangles.size(); ++t) {
            if (!is_art(t) || !is_sheet(t)) continue;
            const Corners sheet = corners_of(solid_.surface.positions, solid_.surface.triangles[origin(t).source]);
            const DVec3 point = mesh_.positions[mesh_.triangles[t][0]];
            if (distance(closest_on_triangle(point, sheet), point) > 0.51 * solid_.sheet_thickness)
                walled_.insert(origin(t).body);
        }
    }

    /// A sheet was thickened to both sides. It is drawn with its front where the art is, so that it buries no decal.
    void seat_sheets() {
        std::vector<bool> is_seated(drawn.size());
        for (const bool art_first : {true, false}) {
            for (std::size_t t = 0; t < mesh_.triangles.size(); ++t) {
                if (!is_sheet(t) || is_art(t) != art_first) continue;
                for (const std::uint32_t vertex : mesh_.triangles[t]) {
                    if (!is_seated[vertex])
                        seat(vertex, art_first ? origin(t).source : nearest_of_sheet(vertex, origin(t).body));
                    is_seated[vertex] = true;
                }
            }
        }
    }

    [[nodiscard]] std::uint32_t nearest_of_sheet(std::uint32_t vertex, std::uint32_t sheet) const {
        const DVec3 point = mesh_.positions[vertex];
        std::pair best(DAabb::kHuge, kNoIndex);
        solid_.tree.for_each_in_box(
            DAabb{point, point}.grown(solid_.sheet_thickness), [&](std::uint32_t t, const Corners& corners) {
                if (solid_.part_of[t] == sheet)
                    best = std::min(best, {distance(closest_on_triangle(point, corners), point), t});
            });
        return best.second;
    }

    void seat(std::uint32_t vertex, std::uint32_t triangle) {
        if (triangle == kNoIndex) return;
        const DVec3 point = mesh_.positions[vertex];
        const Corners corners = corners_of(solid_.surface.positions, solid_.surface.triangles[triangle]);
        DVec3 foot = closest_on_triangle(point, corners);
        for (const DVec3& corner : corners) {
            const double away = distance(corner, point) / (solid_.sheet_thickness / 2);
            if (away == 0 || std::abs(away - 1) < 1e-6) foot = corner;
        }
        const double side = sources_.sight.is_turned(solid_.part_of[triangle]) ? -1 : 1;
        on_art[vertex] = foot;
        drawn[vertex] = side * dot(point - foot, area_vector(corners)) > 0 ? foot : foot + (point - foot) * 2.0;
    }

    /// As a hoop round a barrel is, whose filling is only a guess.
    [[nodiscard]] bool is_mostly_caps(std::uint32_t body) const {
        const SolidPart& part = solid_.parts[body];
        double surplus = 0;
        for (std::uint32_t t = part.end_triangle; t-- > part.first_triangle && surplus >= 0;) {
            const double area = length(area_vector(corners_of(solid_.surface.positions, solid_.surface.triangles[t])));
            surplus += t >= part.first_cap ? area : -area;
        }
        return surplus > 0;
    }

    /// Smaller bodies lie over larger ones, so that a nail shows in its plank; but a barrel lies over its hoops.
    [[nodiscard]] std::map<std::uint32_t, int> choose_layers(const std::map<std::uint32_t, DAabb>& added) const {
        std::vector<std::pair<std::uint32_t, DAabb>> bodies(added.begin(), added.end());
        std::erase_if(bodies, [&](const auto& entry) {
            return solid_.parts[entry.first].kind == PartKind::kSheet || sources_.sight.is_outline(entry.first);
        });
        std::ranges::stable_sort(bodies, {}, [&](const auto& entry) {
            return std::pair(!is_mostly_caps(entry.first), -solid_.parts[entry.first].volume);
        });
        // Chips differ even where the paint is the same.
        const auto is_rough = [](const cutting::Crack& crack) { return crack.roughness.amplitude > 0; };
        const bool is_chipped =
            sources_.has_coarse_cracks && (sources_.is_flattened || std::ranges::any_of(sources_.cracks, is_rough));
        std::map<std::uint32_t, int> layers;
        for (auto one = bodies.begin(); one != bodies.end(); ++one) {
            std::set<int> taken;
            for (auto other = bodies.begin(); other != one; ++other) {
                if (one->second.grown(1e-6 * one->second.diagonal()).overlaps(other->second) &&
                    (is_chipped || !looks_.at(one->first).opaque->matches(*looks_.at(other->first).opaque)))
                    taken.insert(layers[other->first]);
            }
            int& layer = layers[one->first];
            while (layer < kMostLayers && taken.contains(layer)) ++layer;
        }
        return layers;
    }

    void lift(const std::map<std::uint32_t, int>& layers) {
        std::set<std::pair<std::uint32_t, FaceKey>> done;
        for (std::size_t t = 0; t < mesh_.triangles.size(); ++t) {
            const bool is_lifted =
                origin(t).is_cut() || (is_cap(t) && sources_.sight.cap_face(origin(t).source) == PieceFace::kInner);
            const auto layer = is_lifted ? layers.find(origin(t).body) : layers.end();
            if (layer == layers.end() || layer->second == 0) continue;
            const DVec3 outward = is_cap(t) ? normalize(facing(t))
                                            : sources_.cracks[origin(t).source].normal *
                                                  (origin(t).kind == FacetKind::kBelow ? 1.0 : -1.0);
            for (const std::uint32_t vertex : mesh_.triangles[t]) {
                if (done.emplace(vertex, face_key(t)).second)
                    drawn[vertex] += outward * (layer->second * kLayerHeight * solid_.bounds.diagonal());
            }
        }
    }

    const PieceSources& sources_;
    const Solid& solid_;
    const cutting::Chunk& chunk_;
    const Mesh& mesh_;
    std::map<FaceKey, DAabb> faces_;
    std::map<std::uint32_t, BodyLooks> looks_;
    std::set<std::uint32_t> walled_;
};

/// A triangle on its way into a piece's mesh.
struct DrawnFace {
    std::array<VertexLook, 3> looks;
    std::int32_t material = formats::kNoArtMaterial;
    PieceFace face = PieceFace::kArt;
};

/// Puts one leaf's triangles together, with a vertex for each look that a position has.
class PieceMesher {
public:
    explicit PieceMesher(const PieceSources& sources) : sources_(sources), art_(sources.art) {}

    /// `mesh` is the chunk's own triangulation.
    void add_chunk(const cutting::Chunk& chunk, const Mesh& mesh) {
        const DrawnChunk drawn(sources_, chunk, mesh);
        last_at_.assign(mesh.positions.size(), kNoIndex);
        looks_.reserve(looks_.size() + mesh.positions.size());
        for (std::size_t t = 0; t < mesh.triangles.size(); ++t) {
            const Triangle& places = mesh.triangles[t];
            add(places, corners_of(drawn.drawn, places),
                drawn.is_art(t) ? art_face(drawn, t, places)
                                : added_face(drawn, t, corners_of(mesh.positions, places), places));
        }
    }

    /// An open one gets each triangle twice, back to back, which closes it.
    void add_ornament(const Ornament& ornament) {
        std::map<std::uint32_t, std::uint32_t> places;
        last_at_.assign(3 * ornament.triangles.size(), kNoIndex);
        for (const std::uint32_t source : ornament.triangles) {
            for (int side = 0; side < (ornament.is_open ? 2 : 1); ++side) {
                Triangle triangle = side == 0 ? art_.mesh.triangles[source] : reversed(art_.mesh.triangles[source]);
                const Corners corners = corners_of(art_.mesh.positions, triangle);
                for (std::uint32_t& vertex : triangle) vertex = places.try_emplace(vertex, places.size()).first->second;
                DrawnFace face = copied_face(source, corners, side == 1);
                if (side == 1) face.face = sources_.sight.back_face(source, corners, /*is_apart=*/false);
                add(triangle, corners, face);
            }
        }
    }

    [[nodiscard]] formats::PieceMesh take() {
        mesh_.more_uvs.resize(std::max<std::size_t>(art_.uv_sets, 1) - 1);
        for (const VertexLook& look : looks_) {
            mesh_.normals.push_back(look.normal);
            mesh_.uvs.push_back(look.uvs[0]);
            for (std::size_t set = 1; set < art_.uv_sets; ++set) mesh_.more_uvs[set - 1].push_back(look.uvs[set]);
            if (art_.has_colors) mesh_.colors.push_back(look.color);
            if (art_.has_tangents) mesh_.tangents.push_back(look.tangent);
        }
        return std::move(mesh_);
    }

private:
    /// With the look of the art's triangle `source` at the corners, or that of its back.
    [[nodiscard]] DrawnFace copied_face(std::uint32_t source, const Corners& corners, bool is_back) const {
        DrawnFace face{
            {art_.look_at(source, corners[0]), art_.look_at(source, corners[1]), art_.look_at(source, corners[2])},
            art_.materials[source]};
        for (VertexLook& look : std::span(face.looks).first(is_back ? 3 : 0)) {
            look.normal = -look.normal;
            look.tangent[3] = -look.tangent[3];
        }
        return face;
    }

    [[nodiscard]] DrawnFace art_face(const DrawnChunk& chunk, std::size_t t, const Triangle& places) const {
        const Sight& sight = sources_.sight;
        const std::uint32_t source = sources_.traced.sources[chunk.origin(t).source];
        const Corners corners = corners_of(chunk.on_art, places);
        if (dot(area_vector(art_.corners(source)), chunk.facing(t)) >= 0) return copied_face(source, corners, false);
        if (const std::uint32_t twin = sight.twin_of(source); twin != kNoIndex)
            return copied_face(twin, corners, false);

        // Any other closed part that faces inward is a fault of the art, and stays mended.
        const bool is_outline = sight.is_outline(chunk.origin(t).body);
        DrawnFace face = copied_face(source, corners, !is_outline);
        if (is_outline) face.face = PieceFace::kTurnedArt;
        if (chunk.is_wall(t)) {
            face.face = PieceFace::kInner;
        } else if (sources_.traced.solid.parts[chunk.origin(t).body].kind == PartKind::kSheet) {
            const Corners drawn = corners_of(chunk.drawn, places);
            const double apart = distance(closest_on_triangle(centroid(drawn), art_.corners(source)), centroid(drawn));
            face.face = sight.back_face(source, drawn, apart > 0.1 * sources_.traced.solid.sheet_thickness);
        }
        return face;
    }

    [[nodiscard]] DrawnFace added_face(const DrawnChunk& chunk, std::size_t t, const Corners& corners,
                                       const Triangle& places) {
        const cutting::Origin& origin = chunk.origin(t);
        const InnerLook& inner = chunk.inner_look(t);
        DrawnFace face{.material = inner.material,
                       .face = chunk.is_cap(t) ? sources_.sight.cap_face(origin.source)
                               : chunk.is_wall(t)
                                   ? PieceFace::kInner
                                   : sources_.sight.inner_face(origin.body, corners_of(chunk.drawn, places))};
        const double sign = origin.kind == FacetKind::kAbove ? -1 : 1;
        const DVec3 front =
            origin.is_cut() ? sources_.cracks[origin.source].normal * sign : normalize(chunk.facing(t), DVec3{0, 1, 0});
        const bool is_clear =
            inner.material >= 0 && art_.scene_materials[inner.material].alpha_mode == formats::AlphaMode::kBlend;
        // Upright, so that courses of bricks stay level.
        const DVec3 right = normalize(cross(std::abs(front.y) < 0.99 ? DVec3{0, 1, 0} : DVec3{0, 0, -1}, front));
        for (int i = 0; i < 3; ++i) {
            const DVec3 normal = origin.is_cut() ? crack_normal(origin.source, corners, i, is_clear) * sign : front;
            VertexLook& look = face.looks[i] = inner.sample;
            look.normal = to_float(normal);
            look.uvs[0] = inner.uv_at(corners[i], chunk.face_bounds(t), right, cross(front, right));
            if (art_.has_tangents) look.tangent = formats::make_tangent(right - normal * dot(normal, right), 1);
        }
        return face;
    }

    /// Toward the side above the crack.
    [[nodiscard]] DVec3 crack_normal(std::uint32_t index, const Corners& corners, int corner, bool is_clear) {
        const cutting::Crack& crack = sources_.cracks[index];
        cutting::Relief& relief = reliefs_.try_emplace(index, crack).first->second;
        if (!sources_.has_coarse_cracks) return relief.smooth_normal(corners[corner]);
        const DVec3 middle = centroid(corners), normal = relief.chipped_normal(middle);
        if (is_clear || (crack.roughness.amplitude == 0 && !sources_.is_flattened)) return normal;
        const std::uint64_t seed = std::bit_cast<std::uint64_t>(dot(middle, DVec3{1, 3, 7}));
        return normalize(normal + physcore::Random(seed).in_cube(kChipTilt));
    }

    std::uint32_t vertex(std::uint32_t place, physcore::Vec3 position, const VertexLook& look) {
        for (std::uint32_t at = last_at_[place]; at != kNoIndex; at = earlier_[at]) {
            if (looks_[at] == look) return at;
        }
        earlier_.push_back(last_at_[place]);
        looks_.push_back(look);
        mesh_.positions.push_back(position);
        return last_at_[place] = static_cast<std::uint32_t>(looks_.size() - 1);
    }

    void add(const Triangle& places, const Corners& corners, const DrawnFace& face) {
        const physcore::Vec3 a = to_float(corners[0]), b = to_float(corners[1]), c = to_float(corners[2]);
        // Its two other edges are then each other's reverse, so the mesh stays closed without it.
        if (a == b || b == c || c == a) return;
        mesh_.triangles.push_back({vertex(places[0], a, face.looks[0]), vertex(places[1], b, face.looks[1]),
                                   vertex(places[2], c, face.looks[2])});
        mesh_.materials.push_back(face.material);
        mesh_.faces.push_back(face.face);
    }

    const PieceSources& sources_;
    const DrawnArt& art_;
    std::map<std::uint32_t, cutting::Relief> reliefs_;

    formats::PieceMesh mesh_;
    std::vector<VertexLook> looks_;

    /// The vertices at each position of the surface being added, as linked lists.
    std::vector<std::uint32_t> last_at_;
    std::vector<std::uint32_t> earlier_;
};

bool has_coarse_cracks(const cutting::PieceTree& tree) {
    std::size_t leaves = 0, facets = 0;
    for (const cutting::TreePiece& piece : tree.pieces) {
        if (!piece.is_leaf) continue;
        ++leaves;
        facets += std::ranges::count_if(piece.chunk.facets, &cutting::Origin::is_cut, &cutting::Chunk::Facet::origin);
    }
    return facets < kCoarseFacets * leaves;
}

}  // namespace

std::vector<formats::PieceMesh> make_render_pieces(const CookContext& work, const TracedSolid& traced,
                                                   const cutting::PieceTree& tree) {
    const DrawnArt art = gather_drawn_art(work);
    const InnerLooks inner(art, traced, work.settings);
    const auto ornaments = hand_out(find_ornaments(art, work.art.mesh.triangles.size()), art, tree);
    const Sight sight(art, traced);
    const PieceSources sources{art, traced, inner, sight, tree.cracks, has_coarse_cracks(tree), tree.flattened};
    std::vector<formats::PieceMesh> meshes(tree.pieces.size());
    physcore::run_tasks(work.executor, meshes.size(), [&](std::size_t index) {
        const cutting::TreePiece& piece = tree.pieces[index];
        if (!piece.is_leaf) return;
        PieceMesher mesher(sources);
        mesher.add_chunk(piece.chunk, piece.mesh);
        for (const std::uint32_t rider : piece.riders)
            mesher.add_chunk(tree.riders[rider].chunk, triangulate(tree.riders[rider].chunk));
        for (const Ornament& ornament : ornaments[index]) mesher.add_ornament(ornament);
        meshes[index] = mesher.take();
    });
    return meshes;
}

}  // namespace pipelines::destructible
