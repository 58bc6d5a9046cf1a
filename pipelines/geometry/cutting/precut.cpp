#include "pipelines/geometry/cutting/precut.h"

#include "pipelines/geometry/cutting/chains.h"
#include "pipelines/geometry/cutting/matter.h"
#include "pipelines/geometry/cutting/touch.h"

#include <algorithm>

namespace pipelines::cutting {
namespace {

/// An open part is a patch of skin when it spans this share of its piece, and its holes are this share of its art.
constexpr double kSkinSpan = 0.4;
constexpr double kSkinHoles = 0.2;

/// So many of the pieces must mate, since a fracture may leave a few crumbs that do not.
constexpr double kMatingShare = 0.8;

/// A piece that mates has this share of its surface against the others, or of its rim; and no more than that buried.
constexpr double kLeastMatedArea = 0.03;
constexpr double kLeastMatedRim = 0.4;
constexpr double kMostBuried = 0.03;

/// With more of the surface than this, a piece is the object, and the rest are its trimmings.
constexpr double kLargestPiece = 0.75;

/// Of a tiling: the fewest pieces, and the most of the mated area that faces along any three directions.
constexpr std::size_t kFewestTiles = 4;
constexpr double kMostAlongThree = 0.8;

double part_area(const Solid& solid, std::uint32_t first, std::uint32_t end) {
    double area = 0;
    for (std::uint32_t triangle = first; triangle < end; ++triangle)
        area += length(area_vector(corners_of(solid.surface.positions, solid.surface.triangles[triangle])));
    return area;
}

void add_precut_part(Solid& joined, const Solid& piece, SolidPart part, std::uint32_t first_part) {
    const double art = part_area(piece, part.first_triangle, part.first_cap);
    if (part.kind == PartKind::kCapped && part.bounds.diagonal() > kSkinSpan * piece.bounds.diagonal() &&
        part_area(piece, part.first_cap, part.end_triangle) > kSkinHoles * art) {
        part.kind = PartKind::kSheet;
        part.end_triangle = part.first_cap;
        part.volume = art * joined.sheet_thickness;
    }
    Mesh& surface = joined.surface;
    const auto first_vertex = static_cast<std::uint32_t>(surface.positions.size());
    const auto first_triangle = static_cast<std::uint32_t>(surface.triangles.size());
    surface.positions.insert(surface.positions.end(), piece.surface.positions.begin() + part.first_vertex,
                             piece.surface.positions.begin() + part.end_vertex);
    part.share = {};
    for (std::uint32_t index = part.first_triangle; index < part.end_triangle; ++index) {
        Triangle& triangle = surface.triangles.emplace_back(piece.surface.triangles[index]);
        for (std::uint32_t& vertex : triangle) vertex = vertex - part.first_vertex + first_vertex;
        surface.tags.push_back(piece.surface.tags[index]);
        const Corners corners = corners_about(piece.surface, index, joined.bounds.center());
        part.share +=
            part.kind == PartKind::kSheet ? plate_moments(corners, joined.sheet_thickness) : cone_moments(corners);
    }
    part.body += first_part;
    part.first_cap += first_triangle - part.first_triangle;
    part.first_triangle = first_triangle;
    part.end_triangle = static_cast<std::uint32_t>(surface.triangles.size());
    part.first_vertex = first_vertex;
    part.end_vertex = static_cast<std::uint32_t>(surface.positions.size());
    joined.part_of.resize(part.end_triangle, static_cast<std::uint32_t>(joined.parts.size()));
    joined.parts.push_back(part);
}

/// For each piece, the share of the open rims of its sheets that lies on another piece.
std::vector<double> mated_rims(const Solid& solid, std::span<const std::uint32_t> pieces, std::size_t count,
                               double reach) {
    std::vector<double> mated(count), all(count);
    for (std::uint32_t index = 0; index < solid.parts.size(); ++index) {
        const SolidPart& part = solid.parts[index];
        if (part.kind != PartKind::kSheet) continue;
        auto [positions, rim, facets] = surface_of(solid, part);
        cancel_opposites(rim);
        for (const Edge& edge : rim) {
            const DVec3 middle = lerp(positions[edge.from], positions[edge.to], 0.5);
            bool is_mated = false;
            solid.tree.for_each_in_box(DAabb{middle, middle}.grown(reach), [&](std::uint32_t other, const Corners& c) {
                is_mated = is_mated || (pieces[solid.part_of[other]] != pieces[index] &&
                                        distance(closest_on_triangle(middle, c), middle) <= reach);
            });
            const double size = distance(positions[edge.from], positions[edge.to]);
            all[pieces[index]] += size;
            if (is_mated) mated[pieces[index]] += size;
        }
    }
    for (std::size_t piece = 0; piece < count; ++piece) mated[piece] = all[piece] > 0 ? mated[piece] / all[piece] : 0;
    return mated;
}

struct Mating {
    bool holds = false;
    std::size_t pieces = 0;
    std::vector<Touch> touches;
};

Mating measure_mating(const Solid& solid, std::span<const std::uint32_t> pieces) {
    Mating mating{.pieces = std::ranges::max(pieces) + 1};
    std::vector<Mesh> closed(mating.pieces);
    std::vector<double> areas(mating.pieces), mated(mating.pieces);
    for (std::uint32_t index = 0; index < solid.parts.size(); ++index) {
        const SolidPart& part = solid.parts[index];
        areas[pieces[index]] += part_area(solid, part.first_triangle, part.end_triangle);
        if (part.kind == PartKind::kSheet) continue;
        const Mesh mesh = triangulate(surface_of(solid, part));
        append(closed[pieces[index]], mesh.positions, mesh.triangles);
    }
    if (std::ranges::max(areas) > kLargestPiece * std::accumulate(areas.begin(), areas.end(), 0.0)) return mating;

    const double reach = kTouchingShare * solid.bounds.diagonal();
    mating.touches = find_touches(closed, reach);
    std::vector<bool> is_buried(mating.pieces);
    for (const Touch& touch : mating.touches) {
        mated[touch.a] += touch.contact.area;
        mated[touch.b] += touch.contact.area;
        if (touch.buried > kMostBuried) is_buried[touch.a] = is_buried[touch.b] = true;
    }
    const std::vector<double> rims = mated_rims(solid, pieces, mating.pieces, reach);
    double count = 0;
    for (std::size_t piece = 0; piece < mating.pieces; ++piece) {
        if (rims[piece] > kLeastMatedRim || (!is_buried[piece] && mated[piece] > kLeastMatedArea * areas[piece]))
            ++count;
    }
    mating.holds = count >= kMatingShare * static_cast<double>(mating.pieces);
    return mating;
}

}  // namespace

PrecutSolid join_pieces(std::span<const Solid> pieces) {
    PrecutSolid joined{{.sheet_thickness = pieces.front().sheet_thickness}};
    for (const Solid& piece : pieces) joined.solid.bounds.add(piece.bounds);
    for (std::uint32_t index = 0; index < pieces.size(); ++index) {
        const auto first_part = static_cast<std::uint32_t>(joined.solid.parts.size());
        for (const SolidPart& part : pieces[index].parts)
            add_precut_part(joined.solid, pieces[index], part, first_part);
        joined.pieces.resize(joined.solid.parts.size(), index);
        for (const Repair& repair : pieces[index].repairs) {
            if (std::ranges::count(joined.solid.repairs, repair.kind, &Repair::kind) == 0)
                joined.solid.repairs.push_back(repair);
        }
    }
    std::ranges::sort(joined.solid.repairs, {}, &Repair::kind);
    for (SolidPart& part : joined.solid.parts) {
        if (part.kind == PartKind::kCavity) joined.solid.parts[part.body].share += std::exchange(part.share, {});
    }
    joined.solid.tree = TriangleTree(joined.solid.surface);
    return joined;
}

bool do_pieces_mate(const Solid& solid, std::span<const std::uint32_t> pieces) {
    return measure_mating(solid, pieces).holds;
}

bool do_pieces_tile(const Solid& solid, std::span<const std::uint32_t> pieces) {
    if (std::ranges::max(pieces) + 1 < kFewestTiles) return false;
    Mating mating = measure_mating(solid, pieces);
    if (!mating.holds || mating.touches.size() < mating.pieces) return false;
    const auto mated_area = [&] {
        double area = 0;
        for (const Touch& touch : mating.touches) area += touch.contact.area;
        return area;
    };
    const double all = mated_area();
    for (int round = 0; round < 3 && !mating.touches.empty(); ++round) {
        const Touch largest =
            std::ranges::max(mating.touches, {}, [](const Touch& touch) { return touch.contact.area; });
        const DVec3 direction = normalize(largest.contact.weighted_normal);
        std::erase_if(mating.touches, [&](const Touch& touch) {
            return std::abs(dot(normalize(touch.contact.weighted_normal), direction)) > 0.995;
        });
    }
    return mated_area() > (1 - kMostAlongThree) * all;
}

}  // namespace pipelines::cutting
