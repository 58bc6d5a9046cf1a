#include "pipelines/geometry/cutting/chains.h"
#include "pipelines/geometry/cutting/halves_builder.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <tuple>

namespace pipelines::cutting {

namespace {

/// A triangle of a crack's lattice: half of the rhombus from the node (column, row) to (column + 1, row + 1).
struct LatticeCell {
    std::int64_t column = 0;
    std::int64_t row = 0;

    /// Whether it is the half with the node (column, row + 1).
    bool upper = false;
};

/// An edge of a cap's border, which lies within one cell.
struct RimEdge {
    Edge edge;
    LatticeCell cell;
};

/// Sweeps across the lattice. The edges of one column are closed along its far side, and the next column starts with
/// the reverse of what closed them. The rows of a column, and the halves of a rhombus, are parted in the same way.
class CapSweep {
public:
    CapSweep(const Crack& crack, std::uint32_t index, std::uint32_t body, Relief& relief, std::vector<DVec3>& places,
             HalvesBuilder& halves)
        : crack_(crack), index_(index), body_(body), relief_(relief), places_(places), halves_(halves) {}

    void run(std::vector<RimEdge> rim) {
        std::ranges::stable_sort(rim, {}, [](const RimEdge& part) { return part.cell.column; });
        std::vector<RimEdge> column;
        for (std::size_t at = 0; at < rim.size();) {
            const std::int64_t x = column.empty() ? rim[at].cell.column : column[0].cell.column;
            for (; at < rim.size() && rim[at].cell.column == x; ++at) column.push_back(rim[at]);
            std::vector<RimEdge> next = close_column(column, x);
            fill_column(column);
            column = std::move(next);
        }
    }

private:
    std::uint32_t node(std::int64_t x, std::int64_t y) {
        const auto [entry, is_new] = nodes_.try_emplace(y);
        if (is_new) {
            const DVec3 place = places_.emplace_back(DVec3{static_cast<double>(x), static_cast<double>(y), 0});
            entry->second = halves_.add_vertex(crack_.from_lattice({place.x, place.y, relief_.at_node(x, y)}));
        }
        return entry->second;
    }

    const Chain& closure_of(std::span<const Edge> chain) {
        closer_.add_ends(chain);
        return closer_.close(places_);
    }

    /// Returns what the next column starts with.
    std::vector<RimEdge> close_column(std::vector<RimEdge>& column, std::int64_t x) {
        Chain chain;
        for (const RimEdge& part : column) chain.push_back(part.edge);
        nodes_.clear();
        std::vector<RimEdge> next;
        for (const Edge& edge : closure_of(chain)) {
            const auto last = static_cast<std::int64_t>(std::floor(places_[edge.to].y));
            auto row = static_cast<std::int64_t>(std::floor(places_[edge.from].y));
            const bool rising = last > row;
            for (std::uint32_t from = edge.from; from != edge.to; row += rising ? 1 : -1) {
                const std::uint32_t to = row == last ? edge.to : node(x + 1, rising ? row + 1 : row);
                column.push_back({{from, to}, {x, row, false}});
                next.push_back({{to, from}, {x + 1, row, true}});
                from = to;
            }
        }
        return next;
    }

    void fill_column(std::vector<RimEdge>& column) {
        std::ranges::stable_sort(column, {}, [](const RimEdge& part) { return part.cell.row; });
        Chain lower, upper, carried, both;
        std::int64_t y = 0;
        for (std::size_t at = 0; at < column.size();) {
            y = carried.empty() ? column[at].cell.row : y + 1;
            lower = carried;
            upper.clear();
            carried.clear();
            for (; at < column.size() && column[at].cell.row == y; ++at)
                (column[at].cell.upper ? upper : lower).push_back(column[at].edge);
            both = lower;
            both.insert(both.end(), upper.begin(), upper.end());
            part(closure_of(both), upper, carried);
            part(closure_of(lower), lower, upper);
            halves_.add_cap(index_, body_, lower, crack_.normal);
            halves_.add_cap(index_, body_, upper, crack_.normal);
        }
    }

    static void part(const Chain& border, Chain& side, Chain& other_side) {
        for (const Edge& edge : border) {
            side.push_back(edge);
            other_side.push_back(edge.reversed());
        }
    }

    const Crack& crack_;
    std::uint32_t index_;
    std::uint32_t body_;
    Relief& relief_;
    std::vector<DVec3>& places_;
    HalvesBuilder& halves_;
    LineCloser closer_;

    /// The vertices at the nodes of the line being closed, by row.
    std::map<std::int64_t, std::uint32_t> nodes_;
};

/// Caps one body with a facet for each cell that the closed `rim` winds round. `places` holds the lattice coordinates
/// of every vertex of `halves`, and grows with them.
void add_rough_cap(std::vector<RimEdge> rim, const Crack& crack, std::uint32_t index, std::uint32_t body,
                   Relief& relief, std::vector<DVec3>& places, HalvesBuilder& halves) {
    // Seen from the side, the ends on a line of the lattice are not in line, so their heights must not order them.
    for (const RimEdge& part : rim) places[part.edge.from].z = 0;
    CapSweep(crack, index, body, relief, places, halves).run(std::move(rim));
}

/// Slices each facet near the crack into the cells of the lattice, where the crack is flat and crosses it in a straight
/// line. Only those lines are kept: the facet is parted along them, and the slices are forgotten.
class RoughSplitter {
public:
    RoughSplitter(const Chunk& chunk, const Crack& crack)
        : chunk_(chunk), crack_(crack), reach_(1.001 * crack.roughness.amplitude), relief_(crack), halves_(chunk) {
        places_.reserve(2 * chunk.positions.size());
        for (const DVec3& position : chunk.positions) places_.push_back(crack.to_lattice(position));
        gaps_.resize(places_.size(), kUnknown);
    }

    Halves run(std::uint32_t index) {
        for (std::size_t facet = 0; facet < chunk_.facets.size(); ++facet)
            split_facet(chunk_.facets[facet].origin, chunk_.outline(facet));
        for (auto& [body, rim] : rims_) add_rough_cap(std::move(rim), crack_, index, body, relief_, places_, halves_);
        return halves_.take();
    }

private:
    static constexpr double kUnknown = std::numeric_limits<double>::infinity();

    /// An edge of a slice, and the edge of the facet's outline that it is part of, if any.
    struct SliceEdge {
        Edge edge;
        std::uint32_t whole = kNoIndex;
    };
    using Slice = std::vector<SliceEdge>;

    /// Where the crack crosses the facet's outline.
    struct Crossing {
        std::uint32_t whole = 0;
        std::uint32_t vertex = 0;
        bool descends = false;
        double along = 0;
    };

    /// The height above the crack. Never 0, so that each vertex is on one side.
    double gap(std::uint32_t vertex) {
        if (gaps_[vertex] == kUnknown) {
            const double height = places_[vertex].z - relief_.at(places_[vertex]);
            gaps_[vertex] = height == 0 ? std::numeric_limits<double>::min() : height;
        }
        return gaps_[vertex];
    }

    bool is_below(std::uint32_t vertex) {
        return (std::abs(places_[vertex].z) > reach_ ? places_[vertex].z : gap(vertex)) < 0;
    }

    /// Moves what has a negative `height` from `slice` to `low`, and closes both. Returns what closed `low`. An edge's
    /// new vertex is the same for both its facets, since they meet the same lines in the same order.
    template <class Height, class Settle>
    const Chain& part(Slice& slice, Slice& low, Height height, Settle settle) {
        low.clear();
        high_.clear();
        for (const SliceEdge& side : slice) {
            const auto [from, to] = side.edge;
            const double start = height(from), end = height(to);
            if (std::min(start, end) < 0 && std::max(start, end) > 0) {
                const std::uint32_t middle = cut_edges_.vertex_on(from, to, [&](std::uint32_t a, std::uint32_t b) {
                    const double t = height(a) / (height(a) - height(b));
                    const DVec3 place = lerp(places_[a], places_[b], t);
                    places_.push_back(min(max(place, min(places_[a], places_[b])), max(places_[a], places_[b])));
                    gaps_.push_back(kUnknown);
                    return halves_.add_vertex(lerp(halves_.positions[a], halves_.positions[b], t));
                });
                settle(side, middle, end < 0);
                (start < 0 ? low : high_).push_back({{from, middle}, side.whole});
                (end < 0 ? low : high_).push_back({{middle, to}, side.whole});
                closer_.add(middle, start < 0 ? 1 : -1);
            } else if (std::max(start, end) > 0) {
                high_.push_back(side);
            } else {
                low.push_back(side);
                if (start == 0) closer_.add(from, -1);
                if (end == 0) closer_.add(to, 1);
            }
        }
        std::swap(slice, high_);
        const Chain& closure = closer_.close(halves_.positions);
        for (const Edge& edge : closure) {
            low.push_back({edge});
            slice.push_back({edge.reversed()});
        }
        return closure;
    }

    [[nodiscard]] DAabb bounds_of(const Slice& slice) const {
        DAabb bounds;
        for (const SliceEdge& side : slice) bounds.add(places_[side.edge.from]);
        return bounds;
    }

    [[nodiscard]] bool is_near(const DAabb& bounds) const { return bounds.low.z <= reach_ && bounds.high.z >= -reach_; }

    /// Visits the strips between the lattice's lines across `axis`, if the crack can reach the slice at all.
    template <class Visit>
    void for_each_strip(Slice& slice, int axis, Visit visit) {
        const DAabb bounds = bounds_of(slice);
        if (!is_near(bounds)) return;
        auto strip = static_cast<std::int64_t>(std::floor(bounds.low[axis]));
        for (; static_cast<double>(strip + 1) < bounds.high[axis]; ++strip) {
            const auto line = static_cast<double>(strip + 1);
            part(
                slice, strips_[axis], [&](std::uint32_t vertex) { return places_[vertex][axis] - line; },
                [&](const SliceEdge&, std::uint32_t vertex, bool) { places_[vertex][axis] = line; });
            visit(strips_[axis], strip);
        }
        visit(slice, strip);
    }

    void cross_rhombus(Slice& slice, std::int64_t column, std::int64_t row) {
        if (!is_near(bounds_of(slice))) return;
        const auto beyond_diagonal = [&](std::uint32_t vertex) {
            return (places_[vertex].x - static_cast<double>(column)) - (places_[vertex].y - static_cast<double>(row));
        };
        part(slice, upper_, beyond_diagonal, [](const SliceEdge&, std::uint32_t, bool) {});
        cross_cell(upper_, {column, row, true});
        cross_cell(slice, {column, row, false});
    }

    void cross_cell(Slice& slice, const LatticeCell& cell) {
        const auto note = [&](const SliceEdge& side, std::uint32_t vertex, bool descends) {
            if (side.whole != kNoIndex) crossings_.push_back({side.whole, vertex, descends});
        };
        for (const Edge& edge : part(slice, unused_, [&](std::uint32_t vertex) { return gap(vertex); }, note))
            seam_.push_back({edge, cell});
    }

    /// Shares out the outline's edges between the sides, in the parts between their crossings.
    void part_outline(std::span<const Edge> outline) {
        for (Crossing& crossing : crossings_) {
            const auto [from, to] = outline[crossing.whole];
            // From the same end for both of the edge's facets, so that they agree on the order.
            const double along = distance(halves_.positions[crossing.vertex], halves_.positions[std::min(from, to)]);
            crossing.along = from < to ? along : -along;
        }
        std::ranges::sort(crossings_, {}, [&](const Crossing& crossing) {
            const bool forward = outline[crossing.whole].from < outline[crossing.whole].to;
            return std::tuple(crossing.whole, crossing.along, forward ? crossing.vertex : ~crossing.vertex);
        });
        auto next = crossings_.begin();
        for (std::uint32_t whole = 0; whole < outline.size(); ++whole) {
            std::uint32_t from = outline[whole].from;
            int times_below = is_below(from) ? 1 : 0;
            const auto advance = [&](std::uint32_t to) {
                add_times(below_, {from, to}, times_below);
                add_times(above_, {from, to}, 1 - times_below);
                from = to;
            };
            for (; next != crossings_.end() && next->whole == whole; ++next) {
                advance(next->vertex);
                times_below += next->descends ? 1 : -1;
            }
            advance(outline[whole].to);
        }
    }

    void split_facet(const Origin& origin, std::span<const Edge> outline) {
        // Most facets of dense art are out of the crack's reach.
        const double side = places_[outline[0].from].z < 0 ? -1 : 1;
        if (std::ranges::all_of(outline, [&](const Edge& edge) { return side * places_[edge.from].z > reach_; })) {
            (side < 0 ? halves_.below : halves_.above).add(origin, outline);
            return;
        }
        seam_.clear();
        crossings_.clear();
        facet_.clear();
        for (std::uint32_t whole = 0; whole < outline.size(); ++whole) facet_.push_back({outline[whole], whole});
        for_each_strip(facet_, 0, [&](Slice& strip, std::int64_t column) {
            for_each_strip(strip, 1, [&](Slice& rhombus, std::int64_t row) { cross_rhombus(rhombus, column, row); });
        });
        const bool starts_below = is_below(outline[0].from);
        const auto is_with_start = [&](const Edge& edge) { return is_below(edge.from) == starts_below; };
        if (seam_.empty() && crossings_.empty() && std::ranges::all_of(outline, is_with_start)) {
            (starts_below ? halves_.below : halves_.above).add(origin, outline);
            return;
        }
        below_.clear();
        above_.clear();
        part_outline(outline);
        for (const RimEdge& part : seam_) {
            below_.push_back(part.edge);
            above_.push_back(part.edge.reversed());
            rims_[origin.body].push_back({part.edge.reversed(), part.cell});
        }
        const DVec3 normal = outline_area(chunk_.positions, outline);
        halves_.add_regions(halves_.below, origin, below_, normal);
        halves_.add_regions(halves_.above, origin, above_, normal);
    }

    const Chunk& chunk_;
    const Crack& crack_;

    /// No part of the crack is this far from its plane.
    double reach_;
    Relief relief_;
    HalvesBuilder halves_;

    /// For each vertex of `halves_`: its lattice coordinates, and its one classification.
    std::vector<DVec3> places_;
    std::vector<double> gaps_;
    CutEdges cut_edges_;
    std::map<std::uint32_t, std::vector<RimEdge>> rims_;

    /// Of the facet at hand. The seam runs as its part below needs it.
    std::vector<RimEdge> seam_;
    std::vector<Crossing> crossings_;
    Chain below_;
    Chain above_;

    LineCloser closer_;
    std::array<Slice, 2> strips_;
    Slice facet_;
    Slice upper_;
    Slice high_;
    Slice unused_;
};

}  // namespace

Halves split_rough(const Chunk& chunk, const Crack& crack, std::uint32_t index) {
    return RoughSplitter(chunk, crack).run(index);
}

}  // namespace pipelines::cutting
