#include "pipelines/geometry/cutting/hollow.h"

#include "physcore/math/trig.h"
#include "pipelines/geometry/cutting/fuse.h"
#include "pipelines/geometry/cutting/split.h"
#include "pipelines/geometry/solid/winding.h"

#include <algorithm>

namespace pipelines::cutting {
namespace {

/// Of the inside of a vessel.
constexpr int kVesselSides = 10;

/// Keeps the seams off the edges of the art, which mostly lie at round angles. Radians.
constexpr double kFirstSeam = 0.07;

/// Boards lie level, unless the side is this many times as tall as it is wide.
constexpr double kTallSide = 1.3;

/// A barrel's heads begin where it has narrowed to this share of its width, or where its wall turns inward.
constexpr double kHeadWidth = 0.6;

class CavityCarver {
public:
    CavityCarver(const Solid& solid, const Cavity& cavity, int sides, std::vector<Crack>& cracks)
        : solid_(solid), cavity_(cavity), sides_(sides), cracks_(cracks) {}

    /// Cuts off what lies beyond a side of the cavity's box, and leaves the rest in `chunk`.
    Chunk cut_off(Chunk& chunk, int axis, double place, double sign) {
        DVec3 point;
        point[axis] = place;
        Halves halves = cut(chunk, cavity_.place(point), cavity_.axes[axis] * sign);
        chunk = std::move(halves.below);
        return std::move(halves.above);
    }

    /// What lies beyond an end ring and within its outline. That takes a crack for each side, which come last.
    Chunk cut_head(Chunk chunk, const Cavity::Ring& ring, double sign) {
        Chunk head = cut_off(chunk, 2, ring.height, sign);
        for (int side = 0; side < sides_; ++side) {
            const DVec3 along = corner({0, 1}, side + 1) - corner({0, 1}, side);
            cracks_.push_back(make_crack(corner(ring, side), normalize(cross(along, cavity_.axes[2]))));
            if (!head.empty()) head = split_flat(head, cracks_.back(), crack_count() - 1).below;
        }
        return head;
    }

    /// One for each side, with the room inside the rings taken out. What lies beyond the first and the last is kept,
    /// but for the heads. `heads` has the first crack round each of those, or `kNoIndex`.
    std::vector<Chunk> carve_wedges(const Chunk& chunk, std::span<const Cavity::Ring> rings,
                                    std::array<std::uint32_t, 2> heads = {kNoIndex, kNoIndex}) {
        std::vector<Chunk> wedges(sides_);
        Halves halves = cut_at_seam(chunk, 0);
        split_wedge(halves.above, 0, sides_ / 2, wedges);
        split_wedge(halves.below, sides_ / 2, sides_, wedges);
        for (int side = 0; side < sides_; ++side) {
            const std::uint32_t first_band = crack_count();
            const auto without_head = [&](const Chunk& end, std::uint32_t first) {
                if (first == kNoIndex || end.empty()) return end;
                return split_flat(end, cracks_[first + side], first + side).above;
            };
            Chunk rest = std::move(wedges[side]);
            Chunk cells = without_head(cut_off(rest, 2, rings.front().height, -1), heads[0]);
            for (std::size_t band = 1; band < rings.size(); ++band) {
                const Chunk cell = cut_off(rest, 2, rings[band].height, -1);
                cells.append(outside_of(cell, rings[band - 1], rings[band], side));
            }
            cells.append(without_head(rest, heads[1]));
            wedges[side] = fused(cells, first_band);
        }
        return wedges;
    }

    /// Adds the cavity's surface to a body that it lies wholly within.
    void line(Chunk& chunk, std::span<const Cavity::Ring> rings, std::uint32_t body) const {
        const auto first = static_cast<std::uint32_t>(chunk.positions.size()),
                   sides = static_cast<std::uint32_t>(sides_);
        for (const Cavity::Ring& ring : rings) {
            for (int side = 0; side < sides_; ++side) chunk.positions.push_back(corner(ring, side));
        }
        const auto top = first + static_cast<std::uint32_t>(rings.size() - 1) * sides;
        Chain floor, ceiling;
        for (std::uint32_t side = 0; side < sides; ++side) {
            const std::uint32_t next = (side + 1) % sides;
            floor.push_back({first + side, first + next});
            ceiling.push_back({top + next, top + side});
            for (std::uint32_t low = first; low < top; low += sides) {
                const std::uint32_t a = low + side, b = a + sides, d = low + next, c = d + sides;
                chunk.add(lining(body), Chain{{a, b}, {b, c}, {c, d}, {d, a}});
            }
        }
        chunk.add(lining(body), floor);
        chunk.add(lining(body), ceiling);
    }

    [[nodiscard]] std::uint32_t crack_count() const { return static_cast<std::uint32_t>(cracks_.size()); }
    [[nodiscard]] int sides() const { return sides_; }

private:
    [[nodiscard]] Origin lining(std::uint32_t body) const {
        return {FacetKind::kRim, solid_.parts[body].first_triangle, body};
    }

    [[nodiscard]] DVec3 corner(const Cavity::Ring& ring, int seam) const {
        const double angle = kFirstSeam + 2 * physcore::trig::kPi * (seam % sides_) / sides_;
        return cavity_.place({ring.radius * physcore::trig::cos(angle),
                              ring.radius * cavity_.aspect * physcore::trig::sin(angle), ring.height});
    }

    Halves cut(const Chunk& chunk, DVec3 point, DVec3 normal) {
        if (chunk.empty()) return {};
        cracks_.push_back(make_crack(point, normal));
        return split_flat(chunk, cracks_.back(), crack_count() - 1);
    }

    /// The sides that follow the seam are above.
    Halves cut_at_seam(const Chunk& chunk, int seam) {
        return cut(chunk, cavity_.origin, normalize(cross(cavity_.axes[2], corner({0, 1}, seam) - cavity_.origin)));
    }

    void split_wedge(const Chunk& chunk, int first, int end, std::vector<Chunk>& wedges) {
        if (end - first == 1) {
            wedges[first] = chunk;
            return;
        }
        const int middle = (first + end) / 2;
        const Halves halves = cut_at_seam(chunk, middle);
        split_wedge(halves.below, first, middle, wedges);
        split_wedge(halves.above, middle, end, wedges);
    }

    [[nodiscard]] Chunk outside_of(const Chunk& cell, const Cavity::Ring& low, const Cavity::Ring& high,
                                   int side) const {
        if (cell.empty()) return {};
        const DVec3 along = corner({0, 1}, side + 1) - corner({0, 1}, side), start = corner(low, side);
        const Crack face = make_crack(start, normalize(cross(along, corner(high, side) - start)));
        Chunk outside = split_flat(cell, face, kNoIndex).above;
        for (Chunk::Facet& facet : outside.facets) {
            if (facet.origin.is_cut() && facet.origin.source == kNoIndex) facet.origin = lining(facet.origin.body);
        }
        return outside;
    }

    const Solid& solid_;
    const Cavity& cavity_;
    int sides_;
    std::vector<Crack>& cracks_;
};

/// The lid and the bottom span the whole box. The frame's y is up.
std::vector<Panel> split_into_sides(Chunk chunk, const Cavity& cavity, CavityCarver& carver) {
    const DVec3 size = cavity.box.size();
    const int longer = size.x >= size.z ? 0 : 2;
    std::vector<Panel> sides;
    for (const int axis : {1, 2 - longer, longer}) {
        const int level = axis == 1 ? longer : 2 - axis;
        const DVec3 grain = cavity.axes[axis != 1 && size.y > kTallSide * size[level] ? 1 : level];
        sides.push_back({carver.cut_off(chunk, axis, cavity.box.low[axis], -1), grain});
        sides.push_back({carver.cut_off(chunk, axis, cavity.box.high[axis], 1), grain});
    }
    return sides;
}

std::vector<Panel> split_into_staves(const Chunk& chunk, const Cavity& cavity, CavityCarver& carver) {
    std::span<const Cavity::Ring> rings = cavity.rings;
    const double least = kHeadWidth * cavity.box.high.x;
    const auto is_in_head = [&](const Cavity::Ring& end, const Cavity::Ring& next) {
        return next.radius < least || next.radius - end.radius > 1.5 * std::abs(next.height - end.height);
    };
    while (rings.size() > 2 && is_in_head(rings[0], rings[1])) rings = rings.subspan(1);
    while (rings.size() > 2 && is_in_head(rings.back(), rings[rings.size() - 2])) rings = rings.first(rings.size() - 1);
    std::vector<Panel> panels;
    std::array<std::uint32_t, 2> heads{};
    for (const int end : {0, 1}) {
        panels.push_back(
            {carver.cut_head(chunk, end == 0 ? rings.front() : rings.back(), 2 * end - 1), cavity.axes[end]});
        heads[end] = carver.crack_count() - carver.sides();
    }
    for (Chunk& stave : carver.carve_wedges(chunk, rings, heads)) panels.push_back({std::move(stave), cavity.axes[2]});
    return panels;
}

}  // namespace

std::vector<Panel> split_into_panels(Chunk chunk, const Solid& solid, const Cavity& cavity, int staves,
                                     std::vector<Crack>& cracks) {
    CavityCarver carver(solid, cavity, staves, cracks);
    std::vector<Panel> panels = cavity.rings.empty() ? split_into_sides(std::move(chunk), cavity, carver)
                                                     : split_into_staves(chunk, cavity, carver);
    std::erase_if(panels, [](const Panel& panel) { return panel.chunk.empty(); });
    return panels;
}

Chunk hollowed(Chunk chunk, const Solid& solid, const Cavity& cavity, std::vector<Crack>& cracks) {
    CavityCarver carver(solid, cavity, kVesselSides, cracks);
    if (!cavity.is_crossed) {
        const Windings around = windings_at(solid, cavity.place(cavity.box.center()));
        for (const Windings::Entry& entry : around.entries()) {
            const auto is_of_part = [&](const Chunk::Facet& facet) { return facet.origin.body == entry.part; };
            if (std::ranges::any_of(chunk.facets, is_of_part)) carver.line(chunk, cavity.rings, entry.part);
        }
        return chunk;
    }
    // With a point at each end, every cell meets its neighbours face to face.
    std::vector<Cavity::Ring> rings{{cavity.box.low.z, 0}};
    rings.insert(rings.end(), cavity.rings.begin(), cavity.rings.end());
    rings.push_back({cavity.box.high.z, 0});
    const std::uint32_t first_seam = carver.crack_count();
    Chunk cells;
    for (const Chunk& wedge : carver.carve_wedges(chunk, rings)) cells.append(wedge);
    return fused(cells, first_seam);
}

}  // namespace pipelines::cutting
