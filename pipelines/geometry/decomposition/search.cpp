#include "pipelines/geometry/decomposition/search.h"

#include "physcore/math/random.h"
#include "pipelines/geometry/decomposition/merge.h"

#include <algorithm>
#include <utility>
#include <vector>

namespace pipelines::decomposition {

namespace {

constexpr std::size_t kFacePlanes = 10;
constexpr std::size_t kCreasePlanes = 6;

/// Planes are the same when their normals are within 6 degrees and they are this share of the tolerance apart.
constexpr double kSameCosine = 0.995;
constexpr double kSameOffset = 0.3;

struct Candidate {
    double weight = 0;
    DVec3 normal;
    DVec3 point;
};

class Proposer {
public:
    Proposer(const Piece& piece, double tolerance, physcore::Random* variation)
        : art_(piece.art), hull_(piece.target), tolerance_(tolerance), variation_(variation) {}

    /// The planes of the largest faces that look into a hollow: cuts along them take an L or a shelf apart cleanly.
    void add_faces() {
        std::vector<Candidate> faces;
        for (const Triangle& triangle : art_.triangles) {
            const Corners corners = corners_of(art_.points, triangle);
            const DVec3 area = area_vector(corners);
            const DVec3 normal = normalize(area);
            const auto is_in_front = [&](DVec3 vertex) { return dot(normal, vertex - corners[0]) > tolerance_; };
            if (std::ranges::any_of(hull_.vertices, is_in_front)) {
                faces.push_back({length(area) * vary(0.3, 1.7), normal, centroid(corners)});
            }
        }
        add_heaviest(faces, kFacePlanes);
    }

    /// The planes that halve the longest and sharpest inside corners: they part the staves of a bucket.
    void add_creases() {
        // Each triangle three times over, starting at each of its edges, and listed by the point where that edge
        // starts.
        constexpr std::uint32_t kNoTurn = UINT32_MAX;
        std::vector<std::pair<Triangle, std::uint32_t>> turns;
        turns.reserve(3 * art_.triangles.size());
        std::vector<std::uint32_t> first_turn(art_.points.size(), kNoTurn);
        for (const auto& [a, b, c] : art_.triangles) {
            for (const Triangle& turn : {Triangle{a, b, c}, Triangle{b, c, a}, Triangle{c, a, b}})
                turns.emplace_back(turn, std::exchange(first_turn[turn[0]], static_cast<std::uint32_t>(turns.size())));
        }

        std::vector<Candidate> creases;
        for (const auto& [own, next] : turns) {
            if (own[0] > own[1]) continue;
            std::uint32_t twin = first_turn[own[1]];
            while (twin != kNoTurn && turns[twin].first[1] != own[0]) twin = turns[twin].second;
            if (twin == kNoTurn) continue;
            const Corners one = corners_of(art_.points, own);
            const Corners other = corners_of(art_.points, turns[twin].first);
            const DVec3 normal = normalize(area_vector(one));
            if (dot(normal, other[2] - one[0]) < 0.05 * tolerance_) continue;
            const DVec3 turn = normal - normalize(area_vector(other));
            creases.push_back(
                {distance(one[0], one[1]) * length(turn) * vary(0.5, 1.5), normalize(turn), (one[0] + one[1]) * 0.5});
        }
        add_heaviest(creases, kCreasePlanes);
    }

    /// For smooth art: across the hull's edge that stands off most, and across each axis; through the bottom of the
    /// hollow under that edge, and through the piece's middle.
    void add_crosscuts(SolidField& field) {
        Candidate bridge{-1, {1, 0, 0}, {}};
        for (const Polytope::Face& face : hull_.faces) {
            const Corners corners = hull_.corners(face);
            for (int edge = 0; edge < 3; ++edge) {
                const DVec3 span = corners[(edge + 1) % 3] - corners[edge];
                for (const double share : {0.2, 0.5}) {
                    const DVec3 point = corners[edge] + span * share;
                    if (const double gap = field.rough_distance(point); gap > bridge.weight)
                        bridge = {gap, normalize(span), point};
                }
            }
        }
        const DVec3 bottom = field.standoff(bridge.point).nearest;
        add(bridge.normal, bridge.point);
        for (const DVec3 axis : {bridge.normal, DVec3{1, 0, 0}, DVec3{0, 1, 0}, DVec3{0, 0, 1}}) {
            add(axis, bottom);
            const auto [low, high] =
                std::ranges::minmax(hull_.vertices, {}, [&](DVec3 vertex) { return dot(axis, vertex); });
            add(axis, lerp(low, high, vary(0.5, 1.5) / 2));
        }
    }

    std::vector<DPlane> take() { return std::move(planes_); }

private:
    double vary(double low, double high) { return variation_ != nullptr ? variation_->uniform(low, high) : 1; }

    void add(DVec3 normal, DVec3 point) {
        const bool known = std::ranges::any_of(planes_, [&](const DPlane& other) {
            return std::abs(dot(other.normal, normal)) > kSameCosine &&
                   std::abs(other.height(point)) < kSameOffset * tolerance_;
        });
        if (!known) planes_.push_back({normal, dot(normal, point)});
    }

    void add_heaviest(std::vector<Candidate>& candidates, std::size_t count) {
        std::ranges::stable_sort(candidates, std::greater{}, &Candidate::weight);
        const std::size_t end = planes_.size() + count;
        for (std::size_t index = 0; index < candidates.size() && planes_.size() < end; ++index) {
            add(candidates[index].normal, candidates[index].point);
        }
    }

    const Patch& art_;
    const Polytope& hull_;
    double tolerance_;
    physcore::Random* variation_;
    std::vector<DPlane> planes_;
};

/// About two dozen planes along which a concave piece may come apart well, the cleanest kinds first.
/// With `variation`, the choice among equally likely ones is random.
std::vector<DPlane> propose_cuts(const Piece& piece, SolidField& field, double tolerance, physcore::Random* variation) {
    Proposer proposer(piece, tolerance, variation);
    proposer.add_faces();
    proposer.add_creases();
    proposer.add_crosscuts(field);
    return proposer.take();
}

/// A cut is judged by rough hulls of what it leaves.
constexpr std::size_t kScoredVertices = 48;

/// Area counts as a skin of this share of the tolerance, so that sheets have a size too.
constexpr double kSkin = 0.3;

// A lump costs its hull's size, and these shares more: for being a large part of the whole, for the depth of its
// hollow, and for a hollow deeper than `kHollow` tolerances, which will take another cut. The first two are what tells
// the cuts of a ring apart, none of which saves any volume.
constexpr double kImbalanceCost = 0.2;
constexpr double kDepthCost = 0.1;
constexpr double kRecutCost = 0.3;
constexpr double kHollow = 1.4;

/// With variation, a cut that costs up to this share more than the best may be taken.
constexpr double kVariation = 0.1;

double size_of(const Polytope& hull, double tolerance) {
    double area = 0;
    for (const Polytope::Face& face : hull.faces) area += length(area_vector(hull.corners(face)));
    return hull.volume() + area * tolerance * kSkin;
}

double cost_of(const Polytope& hull, double whole_size, Fitter& fitter) {
    const double share = size_of(hull, fitter.tolerance()) / whole_size;
    const double depth = fitter.field().rough_standoff(hull) / fitter.tolerance();
    // The field's own coarseness is no hollow.
    const double true_depth = std::max(0.0, depth - fitter.field().cell_size() / fitter.tolerance());
    return share *
           (1 + kImbalanceCost * share + kDepthCost * std::sqrt(true_depth) + (depth > kHollow ? kRecutCost : 0));
}

/// Empty when no plane divides the piece.
std::vector<Patch> best_cut(const Piece& piece, Fitter& fitter, Knife& knife, physcore::Random* variation) {
    const double whole_size = size_of(piece.target, fitter.tolerance());
    std::optional<DPlane> best;
    double best_cost = TriangleTree::kNoLimit;
    Polytope hull;
    for (const DPlane& plane : propose_cuts(piece, fitter.field(), fitter.tolerance(), variation)) {
        const std::span<const Patch> lumps = knife.try_cut(piece.art, plane);
        const double handicap = variation != nullptr ? variation->uniform(1, 1 + kVariation) : 1;
        double cost = 0;
        for (std::size_t lump = 0; lump < lumps.size() && cost < best_cost; ++lump) {
            fitter.wrap(lumps[lump].points, hull, kScoredVertices);
            cost += handicap * cost_of(hull, whole_size, fitter);
        }
        if (!lumps.empty() && cost < best_cost) {
            best_cost = cost;
            best = plane;
        }
    }
    return best ? knife.cut(piece.art, *best) : std::vector<Patch>{};
}

/// Cuts the patches until one shape fits each. Nothing when that takes more than `limit` pieces.
/// With `variation`, cuts are drawn at random from the good ones, so that each call gives another answer.
std::optional<Pieces> split_until_fit(std::vector<Patch> patches, Fitter& fitter, Knife& knife, std::size_t limit,
                                      physcore::Random* variation = nullptr) {
    Pieces done;
    Pieces open;
    const auto admit = [&](std::vector<Patch> lumps) {
        for (Patch& lump : lumps) {
            Piece piece{std::move(lump)};
            fitter.wrap(piece.art.points, piece.target);
            auto cover =
                fitter.fit(piece.target, variation == nullptr ? Fitter::Effort::kThorough : Fitter::Effort::kQuick);
            if (cover) piece.cover = std::move(*cover);
            (cover ? done : open).push_back(std::move(piece));
        }
    };
    admit(std::move(patches));

    while (!open.empty()) {
        const auto largest =
            std::ranges::max_element(open, {}, [](const Piece& piece) { return piece.target.bounds.diagonal(); });
        Piece piece = std::move(*largest);
        open.erase(largest);
        const bool has_room = done.size() + open.size() + 1 < limit;
        std::vector<Patch> lumps = has_room ? best_cut(piece, fitter, knife, variation) : std::vector<Patch>{};
        if (lumps.empty()) return std::nullopt;
        admit(std::move(lumps));
    }
    return done;
}

/// Merging undoes many cuts, so cutting gives up only well past the budget, and a small budget still learns its need.
constexpr std::size_t kCutsPerShape = 5;
constexpr std::size_t kLeastCuts = 160;

/// The work, as `Fitter::work` counts it, spent on cutting groups anew: what the search so far has left of the usual
/// total, within bounds. Art that was slow to solve gets few tries for any amount.
constexpr std::size_t kUsualWork = 3'000'000;
constexpr std::size_t kLeastRework = 400'000;
constexpr std::size_t kMostRework = 1'200'000;

/// The tries for each piece within that.
constexpr std::size_t kTriesPerPiece = 3;

/// The tolerance rises by this factor at a time while pieces are merged down to the budget.
constexpr double kToleranceStep = 1.07;
constexpr int kStepsBack = 3;

/// A piece that proves too loose is fitted again to this share of its tolerance, in at most this many pieces.
constexpr double kTightening = 0.92;
constexpr std::size_t kMostTightened = 8;

double total_volume(const Pieces& pieces) {
    double volume = 0;
    for (const Piece& piece : pieces) volume += piece.target.volume();
    return volume;
}

/// A piece and some that touch it.
std::vector<std::size_t> draw_group(const Pieces& pieces, double reach, physcore::Random& random) {
    std::vector<std::size_t> group{random.below(static_cast<std::uint32_t>(pieces.size()))};

    for (std::uint32_t wanted = 2 + random.below(3); group.size() < wanted;) {
        const Polytope& member = pieces[group[random.below(static_cast<std::uint32_t>(group.size()))]].target;
        std::vector<std::size_t> near = pieces_near(pieces, member.bounds, reach, 8);
        std::erase_if(near, [&](std::size_t other) { return std::ranges::count(group, other) > 0; });
        if (near.empty()) break;
        group.push_back(near[random.below(static_cast<std::uint32_t>(near.size()))]);
    }
    return group;
}

/// Cuts a group's art anew, and keeps the outcome if it has fewer pieces, or as many that waste less space.
void rework(Pieces& pieces, std::span<const std::size_t> group, Fitter& fitter, Knife& knife,
            physcore::Random& random) {
    std::vector<Patch> art(1);
    for (const std::size_t member : group) art[0].append(pieces[member].art);
    auto split = split_until_fit(std::move(art), fitter, knife, group.size() + 2, &random);
    if (!split) return;

    Pieces trial;
    for (std::size_t index = 0; index < pieces.size(); ++index) {
        if (std::ranges::count(group, index) == 0) trial.push_back(pieces[index]);
    }
    const std::size_t untouched = trial.size();
    std::ranges::move(*split, std::back_inserter(trial));
    const std::size_t first_new = merge_pairs(trial, fitter, 1, untouched);
    if (trial.size() <= pieces.size() + 1) dissolve_pieces(trial, fitter, knife, 1, first_new);

    if (trial.size() < pieces.size() ||
        (trial.size() == pieces.size() && total_volume(trial) < 0.999 * total_volume(pieces))) {
        pieces = std::move(trial);
    }
}

/// Greedy cuts are shortsighted, and this mends most of that (large neighbourhood search; Shaw 1998).
void improve(Pieces& pieces, Fitter& fitter, Knife& knife) {
    physcore::Random random(1);
    const std::size_t end =
        fitter.work() + std::clamp(kUsualWork - std::min(kUsualWork, fitter.work()), kLeastRework, kMostRework);
    for (std::size_t tries = 0;
         tries < kTriesPerPiece * (pieces.size() - 2) && pieces.size() > 2 && fitter.work() < end; ++tries) {
        const std::vector<std::size_t> group = draw_group(pieces, fitter.tolerance(), random);
        // Pieces that follow the art exactly are what an artist would have made.
        const auto is_loose = [&](std::size_t member) {
            return fitter.field().rough_standoff(pieces[member].target) > fitter.field().cell_size();
        };
        if (group.size() > 1 && std::ranges::any_of(group, is_loose)) rework(pieces, group, fitter, knife, random);
    }
}

/// Nothing when cutting gave up.
std::optional<Pieces> solve(const std::vector<Patch>& parts, Fitter& fitter, Knife& knife, std::size_t budget) {
    auto pieces = split_until_fit(parts, fitter, knife, parts.size() + std::max(kCutsPerShape * budget, kLeastCuts));
    if (pieces) {
        merge_pairs(*pieces, fitter);
        dissolve_pieces(*pieces, fitter, knife);
    }
    return pieces;
}

/// Pieces that were cut much finer than the budget allows merge badly.
bool is_near_budget(const std::optional<Pieces>& pieces, std::size_t budget) {
    return pieces && pieces->size() <= budget + budget / 2 + 2;
}

/// Raises the tolerance until the count, which was `count` or too many to tell, is near the budget.
Pieces solve_coarser(const std::vector<Patch>& parts, Fitter& fitter, Knife& knife, std::size_t budget,
                     std::size_t count) {
    std::optional<Pieces> best;
    double too_fine = 0;
    while (!is_near_budget(best, budget)) {
        too_fine = fitter.tolerance();
        const double surplus = count > 0 ? static_cast<double>(count) / static_cast<double>(budget) : 3;
        fitter.set_tolerance(too_fine * std::min(std::sqrt(surplus), 2.0));
        best = solve(parts, fitter, knife, budget);
        count = best ? best->size() : 0;
    }
    // A step that went too far leaves budget unspent.
    for (int step = 0; step < kStepsBack && best->size() < budget - budget / 8; ++step) {
        const double enough = fitter.tolerance();
        fitter.set_tolerance(std::sqrt(too_fine * enough));
        if (auto finer = solve(parts, fitter, knife, budget); is_near_budget(finer, budget)) {
            best = std::move(finer);
        } else {
            too_fine = fitter.tolerance();
            fitter.set_tolerance(enough);
        }
    }
    return std::move(*best);
}

}  // namespace

bool tighten(Pieces& pieces, const Fit& fit, Fitter& fitter, Knife& knife) {
    const bool is_miss = fit.miss.distance > fit.excess.distance;
    const auto culprit = std::ranges::min_element(pieces, {}, [&](const Piece& piece) {
        const DVec3 place = is_miss ? fit.miss.position : fit.excess.position;
        return (is_miss ? piece.target : piece.cover.hull).closest_point(place).distance;
    });
    const double asked = fitter.tolerance();
    const double strictness = culprit->strictness * kTightening;
    fitter.set_tolerance(asked * strictness);
    auto finer = split_until_fit({culprit->art}, fitter, knife, kMostTightened);
    if (finer) {
        merge_pairs(*finer, fitter);
        for (Piece& piece : *finer) piece.strictness = strictness;
        pieces.erase(culprit);
        std::ranges::move(*finer, std::back_inserter(pieces));
    }
    fitter.set_tolerance(asked);
    return finer.has_value();
}

Found search_pieces(const std::vector<Patch>& parts, Fitter& fitter, Knife& knife, std::size_t budget) {
    const double asked = fitter.tolerance();
    std::optional<Pieces> pieces = solve(parts, fitter, knife, budget);
    if (pieces) improve(*pieces, fitter, knife);
    std::size_t needed = pieces ? pieces->size() : 0;

    if (!is_near_budget(pieces, budget)) {
        pieces = solve_coarser(parts, fitter, knife, budget, needed);
        // On curved art the count falls about as fast as the tolerance rises.
        const auto estimate =
            static_cast<std::size_t>(static_cast<double>(pieces->size()) * fitter.tolerance() / asked);
        if (needed == 0) needed = std::max(budget + 1, estimate);
    }
    while (pieces->size() > budget) {
        fitter.set_tolerance(fitter.tolerance() * kToleranceStep);
        merge_pairs(*pieces, fitter, budget);
        dissolve_pieces(*pieces, fitter, knife, budget);
    }
    fill_hollows(*pieces, fitter);
    return {std::move(*pieces), needed};
}

}  // namespace pipelines::decomposition
