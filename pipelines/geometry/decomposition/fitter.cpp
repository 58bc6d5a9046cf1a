#include "pipelines/geometry/decomposition/fitter.h"

#include "pipelines/geometry/decomposition/primitive_fit.h"
#include "pipelines/geometry/fit/placed_shape.h"
#include "pipelines/geometry/fit/polytope.h"

#include <algorithm>

namespace pipelines::decomposition {

namespace {

struct SpreadDef {
    /// Any more are dropped first, the least useful first.
    std::size_t max_vertices = 0;

    /// Vertices at or below this height keep theirs, and misses weigh more toward it.
    double base_top = 0;

    /// The work stops once the largest miss is below `enough`, or at once if it is above `hopeless`. Metres.
    double enough = 0;
    double hopeless = 0;
};

/// Each pass slides the vertices in shrinking steps, and then the least useful one jumps to the worst place.
constexpr int kPasses = 6;
constexpr int kRoundsPerPass = 20;
constexpr double kFirstStep = 0.2;

/// A hull cannot be pushed out through the floor to halve its miss, so a miss there weighs this much more.
constexpr double kFloorWeight = 0.6;

/// For each face of `hull`, where it is farthest from the target.
std::vector<SurfacePoint> misses_of(const Polytope& target, const Polytope& hull, const SpreadDef& def) {
    std::vector<SurfacePoint> misses(hull.faces.size());
    for (const DVec3& point : target.vertices) {
        SurfacePoint nearest = hull.closest_point(point);
        nearest.distance *= 1 + kFloorWeight * std::clamp(1 - (point.y - def.base_top) / (2 * def.enough), 0.0, 1.0);
        if (nearest.distance > misses[nearest.triangle].distance) misses[nearest.triangle] = {point, nearest.distance};
    }
    return misses;
}

std::vector<DVec3> slide(const Polytope& target, const Polytope& hull, std::span<const SurfacePoint> misses,
                         double step, double base_top) {
    const double worst = std::ranges::max(misses, {}, &SurfacePoint::distance).distance;
    std::vector<DVec3> outward(hull.vertices.size());
    std::vector<DVec3> points = hull.vertices;
    for (std::size_t face = 0; face < misses.size(); ++face) {
        const double badness = misses[face].distance / worst;
        for (const std::uint32_t corner : hull.faces[face].corners) {
            points[corner] +=
                (misses[face].position - hull.vertices[corner]) * (step * badness * badness * badness * badness);
            outward[corner] += hull.faces[face].normal;
        }
    }
    for (std::size_t vertex = 0; vertex < points.size(); ++vertex) {
        // Coming back to the target from well outside keeps a vertex on the ridge that it stands on.
        const double height = hull.vertices[vertex].y;
        if (height <= base_top) points[vertex].y = height;
        points[vertex] = target.closest_point(points[vertex] + normalize(outward[vertex]) * worst).position;
        if (height <= base_top) points[vertex].y = height;
    }
    return points;
}

/// Of the first `among` points, removes the one that stands out least from the hull of the others.
void drop_least_useful(std::vector<DVec3>& points, std::size_t among, physcore::ConvexHullBuilder& builder) {
    std::pair<double, std::size_t> least{TriangleTree::kNoLimit, 0};
    Polytope rest;
    for (std::size_t vertex = 0; vertex < among; ++vertex) {
        std::vector<DVec3> others = points;
        others.erase(others.begin() + static_cast<std::ptrdiff_t>(vertex));
        if (!builder.wrap(others)) continue;
        rest.assign(builder, others);
        least = std::min(least, {rest.closest_point(points[vertex]).distance, vertex});
    }
    points.erase(points.begin() + static_cast<std::ptrdiff_t>(least.second));
}

/// Vertices chosen one by one leave some of a hull's faces twice as far from `target` as others. This slides them over
/// the target, toward the worst faces, until the misses are even.
void spread_vertices(const Polytope& target, Polytope& hull, const SpreadDef& def) {
    const std::size_t count = def.max_vertices;
    physcore::ConvexHullBuilder builder;
    std::vector<DVec3> points = hull.vertices;
    while (points.size() > count) drop_least_useful(points, points.size(), builder);
    if (builder.wrap(points)) hull.assign(builder, points);
    Polytope trial = hull;
    double least = TriangleTree::kNoLimit;
    for (int round = 0; round < kPasses * kRoundsPerPass; ++round) {
        const std::vector<SurfacePoint> misses = misses_of(target, trial, def);
        const SurfacePoint worst = std::ranges::max(misses, {}, &SurfacePoint::distance);
        if (worst.distance < least) {
            least = worst.distance;
            hull = trial;
        }
        if (least <= def.enough || least > def.hopeless) return;

        const int left = kRoundsPerPass - 1 - round % kRoundsPerPass;
        points = slide(target, trial, misses, kFirstStep * left / kRoundsPerPass, def.base_top);
        if (left == 0 || points.size() < count) points.push_back(worst.position);
        if (points.size() > count) drop_least_useful(points, count, builder);
        if (!builder.wrap(points)) return;
        trial.assign(builder, points);
    }
}

/// Shares of the diagonal: art this close to the lowest point is the base; and the thickness given to flat points.
constexpr double kBaseBand = 5e-4;
constexpr double kTrace = 1e-5;

// Shares of the tolerance.

/// The base may be missed by this much, so that the footprint keeps its size.
constexpr double kBaseMiss = 0.2;

/// The error may range over this many times as much elsewhere as at the base, so a miss there weighs as much more.
constexpr double kBaseWeight = 2 / (1 + kBaseMiss);

/// A vertex that adds less is not worth having.
constexpr double kDetail = 0.1;

/// What the search accepts, leaving room for its own coarseness and the simplified art; and what a correction aims at.
constexpr double kAccepted = 0.96;
constexpr double kAim = 0.92;

/// Moving a face inward trades excess for miss, so twice the tolerance is the most that can be mended.
constexpr double kMendable = 1.9;

/// Art whose hull stands off by less is convex.
constexpr double kConvex = 0.5;

/// A miss that is easily shared out between inside and outside, and one that no choice of vertices brings down to it.
constexpr double kEvenEnough = 1.7;
constexpr double kHopeless = 5;

/// Demands that stay this far from being met contradict each other.
constexpr double kContradiction = 0.1;

constexpr int kRelaxRounds = 8;
constexpr int kThoroughRounds = 30;
constexpr int kStarts = 8;
constexpr int kSurplusPerStart = 4;
constexpr int kSweeps = 20;

DVec3 barycentric(DVec3 point, const Corners& c) {
    const DVec3 areas{length(cross(c[1] - point, c[2] - point)), length(cross(c[2] - point, c[0] - point)),
                      length(cross(c[0] - point, c[1] - point))};
    const double sum = areas.x + areas.y + areas.z;
    return sum > 0 ? areas / sum : DVec3{1, 1, 1} / 3.0;
}

/// How far flat points spread across their longest direction, roughly.
double width_of(std::span<const DVec3> points) {
    if (points.size() < 3) return 0;
    const auto farthest_from = [&](DVec3 from) {
        return std::ranges::max(points, {}, [&](DVec3 p) { return distance(p, from); });
    };
    const DVec3 end = farthest_from(points[0]);
    const DVec3 across = normalize(cross(farthest_from(end) - end, DVec3{0, 1, 0}));
    const auto [low, high] = std::ranges::minmax(points, {}, [&](DVec3 p) { return dot(p, across); });
    return dot(high - low, across);
}

/// The widest flat base that a round shape may replace. A ball or a lying rod rests on a facet, but a capsule cannot
/// stand on its end.
double widest_base_for(const ConvexShape& shape) {
    if (const auto* sphere = std::get_if<physcore::Sphere>(&shape.geometry)) return sphere->radius;
    const bool lies = std::abs(rotate(shape.transform.rotation, physcore::Vec3{0, 1, 0}).y) < 0.1f;
    return std::get<physcore::Capsule>(shape.geometry).radius * (lies ? 1 : 0.2);
}

}  // namespace

Fitter::Fitter(SolidField& field, const DAabb& art_bounds, const DecomposeDef& def)
    : field_(field),
      def_(def),
      asked_tolerance_(def.tolerance),
      floor_(art_bounds.low.y),
      base_top_(floor_ + kBaseBand * art_bounds.diagonal()),
      trace_(kTrace * art_bounds.diagonal()) {}

void Fitter::wrap(std::span<const DVec3> points, Polytope& hull, std::size_t max_vertices) {
    wrapped_points_ += points.size();
    hull.wrap(builder_, points, trace_, max_vertices);
}

double Fitter::allowed_miss(DVec3 point) const {
    // A tolerance that was raised for the budget goes mostly to excess:
    // art without collision is the worse fault.
    const double miss = std::min(def_.tolerance, std::max(2 * asked_tolerance_, def_.tolerance / 4));
    return miss * (is_on_base(point) ? kBaseMiss : kAccepted);
}

bool Fitter::reaches(const Polytope& hull, std::span<const DVec3> points) const {
    return std::ranges::all_of(points, [&](DVec3 point) { return hull.is_within(point, allowed_miss(point)); });
}

std::optional<Cover> Fitter::fit(const Polytope& target, Effort effort) {
    const double hopeless = kMendable * def_.tolerance + field_.cell_size();
    if (field_.rough_standoff(target, hopeless) > hopeless) return std::nullopt;
    Cover cover;
    if (def_.mode != DecomposeMode::kPrimitives) {
        choose_vertices(target, cover.hull);
        const bool at_limit = std::ssize(cover.hull.vertices) >= def_.max_vertices;
        if (relax(target, cover.hull, Effort::kQuick)) return cover;
        if (!at_limit || !field_.is_near(target, kConvex * def_.tolerance)) return std::nullopt;
    }
    if (def_.mode == DecomposeMode::kAuto || def_.mode == DecomposeMode::kPrimitives) {
        if (auto primitive = fit_primitive(target, target)) return Cover{target, std::move(primitive)};
    }
    if (def_.mode == DecomposeMode::kPrimitives || effort == Effort::kQuick) return std::nullopt;
    // The art is convex, and only the vertex limit is in the way. Each start leads to another arrangement.
    for (int start = 0; start < (effort == Effort::kUtmost ? kStarts : 1); ++start) {
        choose_vertices(target, cover.hull, start * kSurplusPerStart);
        spread(target, cover.hull);
        if (relax(target, cover.hull, effort)) return cover;
    }
    return std::nullopt;
}

Cover Fitter::fit_loosely(const Polytope& target) {
    Cover cover;
    choose_vertices(target, cover.hull);
    if (reaches(cover.hull, target.vertices)) return cover;
    if (auto fitted = fit(target, Effort::kUtmost)) return std::move(*fitted);
    spread(target, cover.hull);
    return cover;
}

std::optional<ConvexShape> Fitter::fit_primitive(const Polytope& model, const Polytope& target) {
    constexpr int kSegments = 24;
    const double limit = kAccepted * def_.tolerance;
    std::vector<DVec3> base;
    std::ranges::copy_if(target.vertices, std::back_inserter(base), [&](DVec3 p) { return is_on_base(p); });
    const double base_width = width_of(base);
    for (ConvexShape& shape : propose_primitives(model, def_.min_thickness, floor_)) {
        const PlacedShape placed(shape);
        const bool is_round = !std::holds_alternative<physcore::Box>(shape.geometry);
        // A ball rests on whatever point is lowest, but a flat base must not be rounded off.
        if (is_round && base_width > widest_base_for(shape)) continue;
        const bool rolls = is_round && base.size() < 3;
        const auto is_near = [&](DVec3 point) { return placed.is_within(point, rolls ? limit : allowed_miss(point)); };
        if (!std::ranges::all_of(target.vertices, is_near)) continue;
        if (field_.is_near(to_polytope(shape, kSegments), limit)) return std::move(shape);
    }
    return std::nullopt;
}

void Fitter::choose_vertices(const Polytope& target, Polytope& hull, int surplus) {
    weights_.clear();
    for (const DVec3& vertex : target.vertices) weights_.push_back(is_on_base(vertex) ? kBaseWeight : 1);
    const double detail = kDetail * std::min(def_.tolerance, 0.03 * target.bounds.diagonal());
    if (builder_.approximate(target.vertices, static_cast<std::size_t>(def_.max_vertices) + surplus, detail,
                             weights_)) {
        hull.assign(builder_, target.vertices);
    } else {
        hull = target;
    }
}

void Fitter::spread(const Polytope& target, Polytope& hull) const {
    spread_vertices(target, hull,
                    {static_cast<std::size_t>(def_.max_vertices), base_top_, kEvenEnough * def_.tolerance,
                     kHopeless * def_.tolerance});
}

/// Moves the hull's vertices until it fits both ways: inward where it bridges a hollow, outward where the vertex limit
/// left art uncovered. A hull that already fits is not touched.
bool Fitter::relax(const Polytope& target, Polytope& hull, Effort effort) {
    const bool is_quick = effort == Effort::kQuick;
    double previous = TriangleTree::kNoLimit;
    for (int round = 0;; ++round) {
        demands_.clear();
        const double excess = demand_less_excess(hull);
        if (excess > kMendable) return false;
        const double worst = std::max(excess, demand_less_miss(target, hull));
        if (worst <= kAccepted) return true;
        if (is_quick ? round == kRelaxRounds || (round > 1 && worst > previous) : round == kThoroughRounds)
            return false;
        previous = worst;
        if (meet_demands(hull) > kContradiction * def_.tolerance && is_quick) return false;
        move_vertices(hull);
    }
}

void Fitter::move_vertices(Polytope& hull) {
    for (std::size_t vertex = 0; vertex < moves_.size(); ++vertex) {
        moves_[vertex] += hull.vertices[vertex];
        moves_[vertex].y = std::max(moves_[vertex].y, floor_);
    }
    wrap(moves_, hull, static_cast<std::size_t>(def_.max_vertices));
}

/// Returns the largest excess, in tolerances.
double Fitter::demand_less_excess(const Polytope& hull) {
    double worst = 0;
    // Vertices that were moved out make demands while still near enough, that they stay so.
    for (std::uint32_t vertex = 0; vertex < hull.vertices.size(); ++vertex) {
        if (field_.rough_distance(hull.vertices[vertex]) < kAim * def_.tolerance * 2 / 3) continue;
        const Standoff standoff = field_.standoff(hull.vertices[vertex]);
        worst = std::max(worst, standoff.distance / def_.tolerance);
        demands_.push_back({{vertex, vertex, vertex},
                            {1, 0, 0},
                            normalize(standoff.nearest - standoff.position),
                            standoff.distance - kAim * def_.tolerance});
    }
    for (const Polytope::Face& face : hull.faces) {
        const Standoff standoff =
            field_.farthest(hull.corners(face), kAccepted * def_.tolerance, kMendable * def_.tolerance);
        if (standoff.distance == 0) continue;
        worst = std::max(worst, standoff.distance / def_.tolerance);
        if (worst > kMendable) break;
        // Across an inside corner, the way to either wall leads along the other; the way into the hull nears both.
        const DVec3 to_solid = normalize(standoff.nearest - standoff.position);
        const DVec3 direction = dot(to_solid, face.normal) < -0.5 ? -face.normal : to_solid;
        const double amount = (standoff.distance - kAim * def_.tolerance) / dot(direction, to_solid);
        add_demand(hull, face, standoff.position, direction, amount);
    }
    return worst;
}

/// Returns the largest miss, in tolerances. Points that are near enough make demands too, that they stay so.
double Fitter::demand_less_miss(const Polytope& target, const Polytope& hull) {
    double worst = 0;
    for (const DVec3& point : target.vertices) {
        const SurfacePoint nearest = hull.closest_point(point);
        if (nearest.distance <= trace_) continue;
        const double allowed = allowed_miss(point);
        worst = std::max(worst, kAccepted * nearest.distance / allowed);
        add_demand(hull, hull.faces[nearest.triangle], nearest.position, (point - nearest.position) / nearest.distance,
                   nearest.distance - allowed * (kAim / kAccepted));
    }
    return worst;
}

void Fitter::add_demand(const Polytope& hull, const Polytope::Face& face, DVec3 point, DVec3 direction, double amount) {
    demands_.push_back({face.corners, barycentric(point, hull.corners(face)), direction, amount});
}

/// Finds small moves of the vertices that meet the demands, by projecting onto each in turn (Kaczmarz 1937).
/// Vertices of the base keep their height. Returns the largest shortfall of the last sweep.
double Fitter::meet_demands(const Polytope& hull) {
    moves_.assign(hull.vertices.size(), {});
    double shortfall = 0;
    for (int sweep = 0; sweep < kSweeps; ++sweep) {
        shortfall = 0;
        for (const Demand& demand : demands_) {
            double missing = demand.amount;
            double stiffness = 0;
            std::array<DVec3, 3> pulls;
            for (int corner = 0; corner < 3; ++corner) {
                pulls[corner] = demand.direction * demand.weights[corner];
                if (is_on_base(hull.vertices[demand.corners[corner]])) pulls[corner].y = 0;
                missing -= dot(pulls[corner], moves_[demand.corners[corner]]);
                stiffness += length_squared(pulls[corner]);
            }
            if (missing <= 0) continue;
            shortfall = std::max(shortfall, missing);
            const double scale = missing / std::max(stiffness, 0.1);
            for (int corner = 0; corner < 3; ++corner) moves_[demand.corners[corner]] += pulls[corner] * scale;
        }
        if (shortfall == 0) break;
    }
    return shortfall;
}

}  // namespace pipelines::decomposition
