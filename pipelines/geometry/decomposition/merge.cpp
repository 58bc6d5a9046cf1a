#include "pipelines/geometry/decomposition/merge.h"

#include <algorithm>
#include <numeric>
#include <queue>
#include <set>
#include <tuple>

namespace pipelines::decomposition {
namespace {

/// One shape can bridge a gap of twice the tolerance, and stop short of the art at either end.
constexpr double kBridge = 3;

constexpr std::size_t kMostPartners = 16;

/// The art of a piece that is dissolved is halved up to this many times.
constexpr int kDissolveDepth = 7;

/// The hardest places of a piece are sought among this many, and the first few are tried.
constexpr std::size_t kSpots = 24;
constexpr int kProbedSpots = 2;

/// A fragment is offered to this many of the nearest pieces, or to one fewer until it has been halved this often.
constexpr std::size_t kMostTakers = 3;
constexpr int kLargeDepth = 4;

/// Between the points at which the inside is tested. Cells of the field.
constexpr int kHollowSpacing = 3;

Polytope joint_hull(Fitter& fitter, const Polytope& a, const Polytope& b) {
    std::vector<DVec3> points = a.vertices;
    points.insert(points.end(), b.vertices.begin(), b.vertices.end());
    Polytope hull;
    fitter.wrap(points, hull);
    return hull;
}

/// Looks along a few lines between the two, which rules most pairs out before any hull is built.
bool may_join(Fitter& fitter, const Polytope& a, const Polytope& b) {
    constexpr std::size_t kLines = 12;
    const double limit = 2 * fitter.tolerance() + fitter.field().cell_size();
    for (std::size_t line = 0; line < kLines; ++line) {
        const DVec3 from = a.vertices[line * a.vertices.size() / kLines];
        const DVec3 to = b.vertices[(line * 5 % kLines) * b.vertices.size() / kLines];
        if (fitter.field().rough_distance((from + to) * 0.5) > limit) return false;
    }
    return true;
}

class Merger {
public:
    Merger(Pieces& pieces, Fitter& fitter) : pieces_(pieces), fitter_(fitter), left_(pieces.size()) {}

    std::size_t run(std::size_t enough, std::size_t settled) {
        for (std::size_t index = settled; index < pieces_.size(); ++index) propose(index);
        while (!queue_.empty() && left_ > enough) {
            const auto [cost, a, b] = queue_.top();
            queue_.pop();
            if (!is_gone(pieces_[a]) && !is_gone(pieces_[b])) try_merge(a, b);
        }
        const auto merged = std::ranges::count_if(std::span(pieces_).first(settled), is_gone);
        std::erase_if(pieces_, is_gone);
        return settled - static_cast<std::size_t>(merged);
    }

private:
    using Pair = std::tuple<double, std::size_t, std::size_t>;

    static bool is_gone(const Piece& piece) { return piece.target.bounds.empty(); }

    void propose(std::size_t a) {
        const Polytope& own = pieces_[a].target;
        for (const std::size_t b : pieces_near(pieces_, own.bounds, kBridge * fitter_.tolerance(), kMostPartners)) {
            if (a == b || !proposed_.emplace(std::minmax(a, b)).second) continue;
            const Polytope& other = pieces_[b].target;
            if (!may_join(fitter_, own, other)) continue;
            queue_.emplace(joint_hull(fitter_, own, other).volume() - own.volume() - other.volume(), a, b);
        }
    }

    void try_merge(std::size_t a, std::size_t b) {
        if (pieces_[a].target.volume() < pieces_[b].target.volume()) std::swap(a, b);
        Piece joined{{}, joint_hull(fitter_, pieces_[a].target, pieces_[b].target)};
        // A knob or a trim that is within the tolerance leaves the larger shape as clean as it is.
        if (!pieces_[a].cover.primitive && fitter_.reaches(pieces_[a].cover.hull, pieces_[b].target.vertices)) {
            joined.cover = std::move(pieces_[a].cover);
        } else if (auto cover = fitter_.fit(joined.target)) {
            joined.cover = std::move(*cover);
        } else {
            return;
        }
        joined.art = std::move(pieces_[a].art);
        joined.art.append(pieces_[b].art);
        pieces_[a] = {};
        pieces_[b] = {};
        pieces_.push_back(std::move(joined));
        --left_;
        propose(pieces_.size() - 1);
    }

    Pieces& pieces_;
    Fitter& fitter_;
    std::size_t left_;
    std::set<std::pair<std::size_t, std::size_t>> proposed_;
    std::priority_queue<Pair, std::vector<Pair>, std::greater<>> queue_;
};

/// Hands fragments of art to a set of pieces, on trial.
class Dissolver {
public:
    Dissolver(Pieces& pieces, std::size_t index, Fitter& fitter, Knife& knife)
        : pieces_(pieces), fitter_(fitter), knife_(knife) {
        for (const std::size_t other :
             pieces_near(pieces, pieces[index].target.bounds, fitter.tolerance(), kMostPartners)) {
            if (other != index) takers_.push_back({other});
        }
    }

    /// Whether the places of the art that are farthest from the takers could be taken, each alone. Most pieces cannot
    /// be dissolved, and this finds that out before the rest of them has been placed.
    bool has_hope(const Patch& art) {
        return !takers_.empty() && could_take_far_spots(art) && could_take_far_fragment(art);
    }

    bool place(const Patch& fragment, int depth) {
        Polytope hull;
        fitter_.wrap(fragment.points, hull);
        const std::vector<Taker*> near = takers_near(hull, depth < kLargeDepth ? kMostTakers - 1 : kMostTakers);
        if (near.empty()) return false;
        if (depth > 0 && std::ranges::any_of(near, [&](Taker* taker) { return offer(*taker, fragment, hull); }))
            return true;
        if (depth == kDissolveDepth) return false;

        const std::vector<Patch> halves = halve(fragment);
        return !halves.empty() &&
               std::ranges::all_of(halves, [&](const Patch& half) { return place(half, depth + 1); });
    }

    void commit() {
        for (Taker& taker : takers_) {
            if (!taker.grown) continue;
            Piece& piece = pieces_[taker.index];
            piece.art.append(taker.grown->art);
            piece.target = std::move(taker.grown->target);
            std::optional<Cover> closer = taker.is_stale ? fitter_.fit(piece.target) : std::nullopt;
            piece.cover = std::move(closer ? *closer : taker.grown->cover);
        }
    }

private:
    struct Taker {
        std::size_t index = 0;

        /// Its new hulls, and only the art that it has gained.
        std::optional<Piece> grown;

        /// Its cover reaches the last fragment, but was fitted without it.
        bool is_stale = false;
    };

    /// Cuts across the longest direction. What is farthest from the takers is likeliest to fail, and so comes first.
    std::vector<Patch> halve(const Patch& fragment) {
        const auto middle_of = [](const Patch& patch) {
            return std::accumulate(patch.points.begin(), patch.points.end(), DVec3{}) /
                   static_cast<double>(patch.points.size());
        };
        const auto farthest_from = [&](DVec3 from) {
            return *std::ranges::max_element(fragment.points, {},
                                             [&](const DVec3& point) { return length_squared(point - from); });
        };
        const DVec3 start = farthest_from(middle_of(fragment));
        const DVec3 end = farthest_from(start);
        const DVec3 normal = normalize(end - start);
        std::vector<Patch> halves = knife_.cut(fragment, {normal, dot(normal, (start + end) * 0.5)});
        if (halves.empty()) return halves;
        std::vector<double> gaps;
        gaps.reserve(halves.size());
        for (const Patch& half : halves) gaps.push_back(gap_to_takers(middle_of(half)));
        std::iter_swap(halves.begin(), halves.begin() + (std::ranges::max_element(gaps) - gaps.begin()));
        return halves;
    }

    [[nodiscard]] const Piece& current(const Taker& taker) const {
        return taker.grown ? *taker.grown : pieces_[taker.index];
    }

    [[nodiscard]] double gap_to_takers(DVec3 point) const {
        double gap = TriangleTree::kNoLimit;
        for (const Taker& taker : takers_) {
            const Polytope& target = current(taker).target;
            if (distance_to_box(point, target.bounds) < gap) gap = std::min(gap, target.closest_point(point).distance);
        }
        return gap;
    }

    std::vector<Taker*> takers_near(const Polytope& fragment, std::size_t most) {
        std::vector<std::pair<double, std::size_t>> order;
        order.reserve(takers_.size());
        for (std::size_t taker = 0; taker < takers_.size(); ++taker) {
            order.emplace_back(current(takers_[taker]).target.closest_point(fragment.bounds.center()).distance, taker);
        }
        std::ranges::sort(order);
        order.resize(std::min(order.size(), most));
        std::vector<Taker*> near;
        near.reserve(order.size());
        for (const auto& [gap, taker] : order) near.push_back(&takers_[taker]);
        return near;
    }

    [[nodiscard]] bool is_covered(const Piece& now, const Polytope& hull) const {
        return !now.cover.primitive && fitter_.reaches(now.cover.hull, hull.vertices);
    }

    bool could_take(const Polytope& hull) {
        return std::ranges::any_of(takers_near(hull, kMostTakers), [&](const Taker* taker) {
            const Piece& now = current(*taker);
            return is_covered(now, hull) ||
                   (may_join(fitter_, now.target, hull) && fitter_.fit(joint_hull(fitter_, now.target, hull)));
        });
    }

    bool could_take_far_spots(const Patch& art) {
        struct Spot {
            DVec3 point;
            double gap = 0;
        };
        std::vector<Spot> spots(std::min(kSpots, art.triangles.size()));
        for (std::size_t index = 0; index < spots.size(); ++index) {
            const DVec3 point =
                centroid(corners_of(art.points, art.triangles[index * art.triangles.size() / spots.size()]));
            spots[index] = {point, gap_to_takers(point)};
        }
        for (int probe = 0; probe < kProbedSpots; ++probe) {
            const auto [point, gap] = std::ranges::max(spots, {}, &Spot::gap);
            if (gap < fitter_.tolerance()) break;
            if (!could_take({{point}, {}, {point, point}})) return false;
            for (Spot& spot : spots) spot.gap = std::min(spot.gap, distance(spot.point, point));
        }
        return true;
    }

    bool could_take_far_fragment(Patch fragment) {
        for (int depth = 0; depth < kDissolveDepth; ++depth) {
            std::vector<Patch> halves = halve(fragment);
            if (halves.empty()) break;
            fragment = std::move(halves[0]);
        }
        Polytope hull;
        fitter_.wrap(fragment.points, hull);
        return could_take(hull);
    }

    bool offer(Taker& taker, const Patch& fragment, const Polytope& hull) {
        const Piece& now = current(taker);
        if (!may_join(fitter_, now.target, hull)) return false;
        Polytope target = joint_hull(fitter_, now.target, hull);
        const bool covered = is_covered(now, hull);
        std::optional<Cover> cover = covered ? now.cover : fitter_.fit(target);
        if (!cover) return false;
        if (!taker.grown) taker.grown.emplace();
        taker.grown->art.append(fragment);
        taker.grown->target = std::move(target);
        taker.grown->cover = std::move(*cover);
        taker.is_stale = covered;
        return true;
    }

    Pieces& pieces_;
    Fitter& fitter_;
    Knife& knife_;
    std::vector<Taker> takers_;
};

}  // namespace

std::vector<std::size_t> pieces_near(const Pieces& pieces, const DAabb& bounds, double reach, std::size_t most) {
    const DAabb grown = bounds.grown(reach);
    std::vector<std::pair<double, std::size_t>> order;
    for (std::size_t index = 0; index < pieces.size(); ++index) {
        const DAabb& other = pieces[index].target.bounds;
        if (!grown.overlaps(other)) continue;
        order.emplace_back(std::min(distance_to_box(bounds.center(), other), distance_to_box(other.center(), bounds)),
                           index);
    }
    std::ranges::sort(order);
    order.resize(std::min(order.size(), most));
    std::vector<std::size_t> near;
    near.reserve(order.size());
    for (const auto& [gap, index] : order) near.push_back(index);
    return near;
}

void fill_hollows(Pieces& pieces, Fitter& fitter) {
    const double tolerance = fitter.tolerance();
    const auto gap_at = [&](DVec3 point) {
        double gap = TriangleTree::kNoLimit;
        for (const Piece& piece : pieces) {
            if (piece.cover.hull.is_within(point, tolerance)) return 0.0;
        }
        for (const Piece& piece : pieces) gap = std::min(gap, piece.cover.hull.closest_point(point).distance);
        return gap;
    };
    const std::vector<DVec3> points = fitter.field().interior_points(kHollowSpacing);
    std::vector<std::pair<double, std::size_t>> deepest_first;
    for (std::size_t index = 0; index < points.size(); ++index) {
        if (const double gap = gap_at(points[index]); gap > 0) deepest_first.emplace_back(-gap, index);
    }
    std::ranges::sort(deepest_first);
    for (const auto& [gap, index] : deepest_first) {
        const Polytope point{{points[index]}};
        if (gap_at(points[index]) == 0) continue;
        for (const std::size_t near :
             pieces_near(pieces, {points[index], points[index]}, tolerance - gap, kMostTakers)) {
            Polytope target = joint_hull(fitter, pieces[near].target, point);
            if (auto cover = fitter.fit(target)) {
                pieces[near].target = std::move(target);
                pieces[near].cover = std::move(*cover);
                break;
            }
        }
    }
}

std::size_t merge_pairs(Pieces& pieces, Fitter& fitter, std::size_t enough, std::size_t settled) {
    return Merger(pieces, fitter).run(enough, settled);
}

void dissolve_pieces(Pieces& pieces, Fitter& fitter, Knife& knife, std::size_t enough, std::size_t settled) {
    std::ranges::stable_sort(std::span(pieces).subspan(settled), {},
                             [](const Piece& piece) { return -piece.target.volume(); });
    for (std::size_t index = pieces.size(); index-- > settled && pieces.size() > enough;) {
        Dissolver dissolver(pieces, index, fitter, knife);
        if (!dissolver.has_hope(pieces[index].art) || !dissolver.place(pieces[index].art, 0)) continue;
        dissolver.commit();
        pieces.erase(pieces.begin() + static_cast<std::ptrdiff_t>(index));
    }
}

}  // namespace pipelines::decomposition
