#include "pipelines/geometry/cutting/piece_hulls.h"

#include "pipelines/geometry/cutting/crack.h"
#include "pipelines/geometry/cutting/halving.h"
#include "pipelines/geometry/cutting/hull_clipping.h"
#include "pipelines/geometry/decomposition/decompose.h"
#include "pipelines/geometry/fit/finish_shapes.h"
#include "pipelines/geometry/fit/polytope.h"

#include <algorithm>
#include <map>
#include <optional>
#include <set>

namespace pipelines::cutting {

namespace {

DVec3 middle_of(std::span<const DVec3> points) {
    DVec3 sum;
    for (const DVec3& point : points) sum += point;
    return sum / static_cast<double>(points.size());
}

bool has_parting_face(const Polytope& a, const Polytope& b, double depth) {
    return std::ranges::any_of(a.faces, [&](const Polytope::Face& face) {
        return std::ranges::all_of(b.vertices,
                                   [&](DVec3 vertex) { return dot(face.normal, vertex) > face.offset - depth; });
    });
}

/// Adds the ends of what lies in `b`, grown by `margin`, of each edge of `a`.
void add_edges_inside(const Polytope& a, const Polytope& b, double margin, std::vector<DVec3>& points) {
    for_each_edge(a, [&](DVec3 start, DVec3 end) {
        double enter = 0, leave = 1;
        for (const Polytope::Face& face : b.faces) {
            const double from = dot(face.normal, start) - face.offset - margin,
                         to = dot(face.normal, end) - face.offset - margin;
            if (from > 0 && to > 0) return;
            if (from > 0) enter = std::max(enter, from / (from - to));
            if (to > 0) leave = std::min(leave, from / (from - to));
        }
        if (enter <= leave) points.insert(points.end(), {lerp(start, end, enter), lerp(start, end, leave)});
    });
}

/// How far the hull reaches out of the half-space; negative when it stays inside.
double overshoot(const Polytope& hull, const DPlane& space) {
    double farthest = -DAabb::kHuge;
    for (const DVec3& vertex : hull.vertices) farthest = std::max(farthest, space.height(vertex));
    return farthest;
}

double volume_outside(const Polytope& hull, const DPlane& space) {
    // Cones from a point on the plane need no cap.
    const DVec3 apex = hull.vertices[0] - space.normal * space.height(hull.vertices[0]);
    double sum = 0;
    for (const Polytope::Face& face : hull.faces) {
        const Corners corners = hull.corners(face);
        std::array<double, 3> heights{space.height(corners[0]), space.height(corners[1]), space.height(corners[2])};
        std::ranges::sort(heights);
        const auto [low, middle, high] = heights;
        if (high <= 0) continue;
        const double share = low >= 0     ? 1
                             : middle > 0 ? 1 - low * low / ((middle - low) * (high - low))
                                          : high * high / ((high - middle) * (high - low));
        sum += share * dot(corners[0] - apex, area_vector(corners));
    }
    return sum / 3;
}

/// Whether they share space more than about `depth` thick.
bool overlap(const Polytope& a, const Polytope& b, double depth) {
    if (!a.bounds.overlaps(b.bounds) || has_parting_face(a, b, depth) || has_parting_face(b, a, depth)) return false;
    std::vector<DVec3> corners;
    add_edges_inside(a, b, depth / 4, corners);
    add_edges_inside(b, a, depth / 4, corners);
    return !corners.empty();
}

/// The half-space for `a` such that, with the opposite one for `b`, they lose the least of themselves.
DPlane cheapest_parting(const Polytope& a, const Polytope& b) {
    const double volume_a = a.volume(), volume_b = b.volume();
    const DVec3 middle_a = middle_of(a.vertices), middle_b = middle_of(b.vertices);
    DPlane best{normalize(middle_b - middle_a, DVec3{0, 1, 0})};
    best.offset = dot(best.normal, lerp(middle_a, middle_b, 0.5));
    // Rises without bound as either is used up, so that neither ever is.
    const auto cost = [&](const DPlane& space) {
        const double lost_a = volume_outside(a, space) / volume_a,
                     lost_b = volume_outside(b, opposite(space)) / volume_b;
        return lost_a / std::max(1 - lost_a, 1e-9) + lost_b / std::max(1 - lost_b, 1e-9);
    };
    double least = cost(best);
    const auto try_along = [&](DVec3 normal) {
        const double end_a = overshoot(a, {normal}), start_b = -overshoot(b, {-normal});
        for (const double offset : {end_a, (end_a + start_b) / 2, start_b}) {
            // Neither's middle is worth giving up.
            if (offset <= dot(normal, middle_a) || offset >= dot(normal, middle_b)) continue;
            if (const double price = cost({normal, offset}); price < least) {
                least = price;
                best = {normal, offset};
            }
        }
    };
    for (const Polytope::Face& face : a.faces) try_along(face.normal);
    for (const Polytope::Face& face : b.faces) try_along(-face.normal);
    return best;
}

// Shares of the solid's diagonal.
constexpr double kUsualTolerance = 0.015;
constexpr double kThinnestHull = 0.002;
constexpr double kOverlapDepth = 2e-6;

/// A hull with no more than this times its piece's volume needs no closer look.
constexpr double kSnugVolume = 1.02;

/// A hull that would keep less than this share of itself stands for a bump beyond the crack's plane.
constexpr double kLeastLeft = 0.2;

/// Hulls are worked on with this many times the vertices that they end with.
constexpr std::size_t kSpareVertices = 2;

/// A solid with more triangles than this is dense, as a scan or a sculpt is.
constexpr std::size_t kDenseTriangles = 10'000;

struct PieceHull {
    Polytope hull;
    std::uint32_t tag = 0;
};

/// The plane of a crack that a piece lies on one side of, but for bumps.
struct Wall {
    DPlane inside;
    double amplitude = 0;
};

class HullFitter {
public:
    HullFitter(const Solid& solid, const PieceTree& tree, const PieceHullDef& def)
        : solid_(solid),
          tree_(tree),
          def_(def),
          tolerance_(def.tolerance > 0 ? def.tolerance : kUsualTolerance * solid.bounds.diagonal()),
          thinnest_(std::min(kThinnestHull * solid.bounds.diagonal(), tolerance_)) {}

    [[nodiscard]] std::vector<PieceHull> fit(const TreePiece& piece) const {
        const std::vector<Wall> walls = walls_of(piece.chunk);
        std::vector<PieceHull> hulls = fit_if_dense(piece, walls);
        if (!hulls.empty()) return hulls;
        if (std::optional<Polytope> whole = hull_of(piece.chunk.positions)) {
            hulls.push_back({std::move(*whole), main_tag(piece.chunk)});
            trim(hulls, walls);
            if (fits(hulls[0].hull, piece)) return hulls;
        }
        std::vector<std::uint32_t> bodies;
        const auto parts = decompose(solid_of(piece.chunk, solid_, bodies),
                                     {DecomposeMode::kDecompose, tolerance_, def_.max_hulls * (piece.is_leaf ? 1 : 2),
                                      def_.max_vertices, thinnest_});
        if (!parts) return hulls;
        hulls.clear();
        for (const ConvexShape& shape : parts->shapes) hulls.push_back({to_polytope(shape, 4), shape.tag});
        trim(hulls, walls);
        return hulls;
    }

private:
    /// Empty when the piece is not dense, or needs the full search after all.
    [[nodiscard]] std::vector<PieceHull> fit_if_dense(const TreePiece& piece, std::span<const Wall> walls) const {
        if (def_.max_hulls == 1 || solid_.surface.triangles.size() <= kDenseTriangles) return {};
        const HalvingDef def{tolerance_, static_cast<std::size_t>(def_.max_hulls) * (piece.is_leaf ? 1 : 2),
                             kSpareVertices * def_.max_vertices};
        std::vector<PieceHull> hulls;
        for (Polytope& hull : cover_by_halving(piece.chunk, solid_around(piece), def)) {
            const std::optional<SurfacePoint> art = solid_.tree.closest_point(hull.bounds.center());
            hulls.push_back({std::move(hull), solid_.surface.tags[art ? art->triangle : 0]});
        }
        if (hulls.size() == 1) hulls[0].tag = main_tag(piece.chunk);
        trim(hulls, walls);
        for (PieceHull& part : hulls) {
            const Slab slab = thinnest_slab(part.hull, thinnest_);
            if (slab.width >= thinnest_) continue;
            const DVec3 lift = slab.normal * ((thinnest_ - slab.width) / 2);
            std::vector<DVec3> points;
            for (const DVec3& vertex : part.hull.vertices) points.insert(points.end(), {vertex - lift, vertex + lift});
            part.hull = hull_of(points).value_or(part.hull);
        }
        return hulls;
    }

    [[nodiscard]] bool is_thick(const Polytope& hull) const {
        return std::ranges::all_of(hull.faces, [&](const Polytope::Face& face) {
            return overshoot(hull, opposite(DPlane{face.normal, face.offset})) >= thinnest_;
        });
    }

    [[nodiscard]] std::vector<Wall> walls_of(const Chunk& chunk) const {
        std::set<std::pair<std::uint32_t, FacetKind>> sides;
        for (const Chunk::Facet& facet : chunk.facets) {
            if (facet.origin.is_cut()) sides.emplace(facet.origin.source, facet.origin.kind);
        }
        std::vector<Wall> walls;
        walls.reserve(sides.size());
        for (const auto& [index, kind] : sides) {
            const Crack& crack = tree_.cracks[index];
            walls.push_back(
                {kind == FacetKind::kBelow ? crack.below() : opposite(crack.below()), crack.roughness.amplitude});
        }
        return walls;
    }

    /// Of the most art, by area.
    [[nodiscard]] std::uint32_t main_tag(const Chunk& chunk) const {
        std::map<std::uint32_t, double> areas;
        areas[solid_.surface.tags[solid_.parts[chunk.facets[0].origin.body].first_triangle]] = 0;
        for (std::size_t facet = 0; facet < chunk.facets.size(); ++facet) {
            const Origin& origin = chunk.facets[facet].origin;
            if (!origin.is_cut())
                areas[solid_.surface.tags[origin.source]] +=
                    length(outline_area(chunk.positions, chunk.outline(facet)));
        }
        return std::ranges::max_element(areas, {}, [](const auto& entry) { return entry.second; })->first;
    }

    /// Cuts off the bumps. What reaches farther than they can is a sliver that was merged across the wall, and stays.
    void trim(std::vector<PieceHull>& hulls, std::span<const Wall> walls) const {
        for (const Wall& wall : walls) {
            for (std::size_t index = hulls.size(); index-- > 0;) {
                Polytope& hull = hulls[index].hull;
                const double beyond = overshoot(hull, wall.inside);
                if (beyond <= 1e-3 * kOverlapDepth * tolerance_ || beyond > wall.amplitude + tolerance_) continue;
                std::optional<Polytope> left = clipped(hull, wall.inside);
                if (left && left->volume() >= kLeastLeft * hull.volume()) {
                    hull = std::move(*left);
                } else if (index > 0 && beyond <= wall.amplitude) {
                    hulls.erase(hulls.begin() + static_cast<std::ptrdiff_t>(index));
                }
            }
        }
        for (PieceHull& part : hulls) {
            const std::size_t most = kSpareVertices * def_.max_vertices;
            if (part.hull.vertices.size() > most) part.hull = hull_of(part.hull.vertices, most).value_or(part.hull);
        }
    }

    /// What a piece's hulls may reach into. A frame's must leave room for its pane.
    [[nodiscard]] const Solid& solid_around(const TreePiece& piece) const {
        return piece.group < tree_.groups.size() ? tree_.groups[piece.group] : solid_;
    }

    /// Whether all of a triangle is in the solid or near it, to within about half the tolerance.
    [[nodiscard]] bool hugs(const Solid& solid, const Corners& corners, double tolerance) const {
        const DVec3 middle = centroid(corners);
        const double radius = std::sqrt(farthest_corner_squared(corners, middle));
        const std::optional<SurfacePoint> nearest = solid.tree.closest_point(middle, std::max(radius, tolerance));
        const double distance = nearest ? nearest->distance : TriangleTree::kNoLimit;
        if (distance + radius <= tolerance) return true;
        if (distance > 0.75 * tolerance && !solid.contains(middle)) return false;
        if (radius <= std::max(tolerance, 0.005 * solid_.bounds.diagonal()) || !nearest) return true;
        const auto [first, second] = bisect(corners);
        return hugs(solid, first, tolerance) && hugs(solid, second, tolerance);
    }

    [[nodiscard]] bool fits(const Polytope& hull, const TreePiece& piece) const {
        if (!is_thick(hull)) return false;
        if (def_.max_hulls == 1 || (solid_.parts.size() == 1 && hull.volume() <= kSnugVolume * volume_of(piece.chunk)))
            return true;
        return std::ranges::all_of(hull.faces, [&](const Polytope::Face& face) {
            return hugs(solid_around(piece), hull.corners(face), tolerance_);
        });
    }

    const Solid& solid_;
    const PieceTree& tree_;
    PieceHullDef def_;
    double tolerance_;
    double thinnest_;
};

bool is_part_of(const PieceTree& tree, int piece, int whole) {
    while (piece > whole) piece = tree.pieces[piece].parent;
    return piece == whole;
}

/// Gives a piece with children the hulls of its leaves, if those are few enough and some leaf is concave. A search of
/// its own would be slow on dense art, and end with about as many.
void inherit_hulls(const PieceTree& tree, std::size_t most, std::vector<std::vector<PieceHull>>& hulls) {
    std::vector<std::vector<std::size_t>> leaves(hulls.size());
    for (std::size_t leaf = 0; leaf < hulls.size(); ++leaf) {
        if (!tree.pieces[leaf].is_leaf) continue;
        for (int above = tree.pieces[leaf].parent; above > 0; above = tree.pieces[above].parent)
            leaves[above].push_back(leaf);
    }
    for (std::size_t piece = 1; piece < hulls.size(); ++piece) {
        std::size_t count = 0;
        for (const std::size_t leaf : leaves[piece]) count += hulls[leaf].size();
        if (count > most || count <= leaves[piece].size()) continue;
        for (const std::size_t leaf : leaves[piece]) std::ranges::copy(hulls[leaf], std::back_inserter(hulls[piece]));
    }
}

/// Walls part most hulls. This parts the rest: those of islands in one cell, and of merged slivers. Clipping only
/// shrinks, so one pass is enough.
void part_overlapping(const PieceTree& tree, std::vector<std::vector<PieceHull>>& hulls, const DAabb& bounds) {
    struct Entry {
        DAabb bounds;
        int piece;
        Polytope* hull;
    };
    std::vector<Entry> entries;
    for (int piece = 0; piece < std::ssize(hulls); ++piece) {
        for (PieceHull& part : hulls[piece]) entries.push_back({part.hull.bounds, piece, &part.hull});
    }
    const int axis = largest_axis(bounds.size());
    const double depth = kOverlapDepth * bounds.diagonal();
    std::ranges::stable_sort(entries, {}, [&](const Entry& entry) { return entry.bounds.low[axis]; });
    for (auto a = entries.begin(); a != entries.end(); ++a) {
        for (auto b = a + 1; b != entries.end() && b->bounds.low[axis] <= a->bounds.high[axis]; ++b) {
            if (!a->bounds.overlaps(b->bounds) ||
                is_part_of(tree, std::max(a->piece, b->piece), std::min(a->piece, b->piece)))
                continue;
            if (!overlap(*a->hull, *b->hull, depth)) continue;
            const DPlane side = cheapest_parting(*a->hull, *b->hull);
            *a->hull = clipped(*a->hull, side).value_or(*a->hull);
            *b->hull = clipped(*b->hull, opposite(side)).value_or(*b->hull);
        }
    }
}

/// A shape's vertices are floats, so they are kept about its own middle.
physcore::Result<ConvexShape> to_shape(const PieceHull& part, int max_vertices) {
    const Polytope hull = hull_of(part.hull.vertices, max_vertices).value_or(part.hull);
    const physcore::Vec3 middle = to_float(hull.bounds.center());
    std::vector<physcore::Vec3> points;
    points.reserve(hull.vertices.size());
    for (const DVec3& vertex : hull.vertices) points.push_back(to_float(vertex - to_double(middle)));
    return physcore::build_convex_hull(points, {max_vertices}).map([&](physcore::ConvexHull built) {
        return ConvexShape{std::move(built), {.position = middle}, part.tag};
    });
}

}  // namespace

physcore::Result<std::vector<std::vector<ConvexShape>>> fit_piece_hulls(const Solid& solid, const PieceTree& tree,
                                                                        const PieceHullDef& def,
                                                                        physcore::Executor* executor) {
    if (!(def.tolerance >= 0) || def.max_hulls < 1 || def.max_vertices < 4 ||
        def.max_vertices > physcore::kMaxHullVertices)
        return physcore::fail("the pieces' tolerance, hull limit or vertex limit is out of range");
    const HullFitter fitter(solid, tree, def);
    const std::size_t first = tree.pieces[0].is_leaf ? 0 : 1;
    std::vector<std::vector<PieceHull>> hulls(tree.pieces.size());
    physcore::run_tasks(executor, hulls.size(), [&](std::size_t piece) {
        if (tree.pieces[piece].is_leaf) hulls[piece] = fitter.fit(tree.pieces[piece]);
    });
    if (solid.surface.triangles.size() > kDenseTriangles)
        inherit_hulls(tree, 2 * static_cast<std::size_t>(def.max_hulls), hulls);
    physcore::run_tasks(executor, hulls.size(), [&](std::size_t piece) {
        if (piece > 0 && !tree.pieces[piece].is_leaf && hulls[piece].empty())
            hulls[piece] = fitter.fit(tree.pieces[piece]);
    });
    part_overlapping(tree, hulls, solid.bounds);

    std::vector<std::vector<ConvexShape>> shapes(hulls.size());
    physcore::run_tasks(executor, hulls.size(), [&](std::size_t piece) {
        for (const PieceHull& part : hulls[piece]) {
            if (auto shape = to_shape(part, def.max_vertices)) shapes[piece].push_back(std::move(*shape));
        }
    });
    for (std::size_t piece = first; piece < shapes.size(); ++piece) {
        if (shapes[piece].empty()) return physcore::fail("a piece has no volume to put a hull round");
    }
    return shapes;
}

}  // namespace pipelines::cutting
