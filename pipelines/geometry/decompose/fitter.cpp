#include "pipelines/geometry/decompose/fitter.h"

#include "pipelines/geometry/decompose/primitive_fit.h"
#include "pipelines/geometry/fit/placed_shape.h"

#include <algorithm>

namespace pipelines::decomposition {
namespace {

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

/// A miss that no better choice of vertices brings down to that.
constexpr double kHopeless = 4;

/// Demands that stay this far from being met contradict each other.
constexpr double kContradiction = 0.3;

constexpr int kRelaxRounds = 8;
constexpr int kSweeps = 12;
constexpr int kSpreadRounds = 60;

DVec3 barycentric(DVec3 point, const Corners& c) {
    const DVec3 areas{length(cross(c[1] - point, c[2] - point)), length(cross(c[2] - point, c[0] - point)),
                      length(cross(c[0] - point, c[1] - point))};
    const double sum = areas.x + areas.y + areas.z;
    return sum > 0 ? areas / sum : DVec3{1, 1, 1} / 3.0;
}

}  // namespace

Fitter::Fitter(SolidField& field, const DAabb& art_bounds, const DecomposeDef& def)
    : field_(field),
      def_(def),
      floor_(art_bounds.low.y),
      base_top_(floor_ + kBaseBand * art_bounds.diagonal()),
      trace_(kTrace * art_bounds.diagonal()) {}

void Fitter::wrap(std::span<const DVec3> points, Polytope& hull, std::size_t max_vertices) {
    wrapped_points_ += points.size();
    if (builder_.wrap(points, max_vertices) && min_component(builder_.extents()) > trace_ / 2) {
        hull.assign(builder_, points);
        return;
    }
    padded_.assign(points.begin(), points.end());
    for (int axis = 0; axis < 3; ++axis) {
        if (builder_.extents()[axis] > trace_) continue;
        const DVec3 direction = builder_.axes()[axis];
        const DVec3 step = direction * (direction.y < 0 ? -trace_ : trace_);
        for (std::size_t point = padded_.size(); point-- > 0;) padded_.push_back(padded_[point] + step);
    }
    builder_.wrap(padded_, max_vertices);
    hull.assign(builder_, padded_);
}

double Fitter::allowed_miss(DVec3 point) const { return def_.tolerance * (is_on_base(point) ? kBaseMiss : kAccepted); }

bool Fitter::reaches(const Polytope& hull, std::span<const DVec3> points) const {
    return std::ranges::all_of(points, [&](DVec3 point) { return hull.is_within(point, allowed_miss(point)); });
}

std::optional<Cover> Fitter::fit(const Polytope& target) {
    if (field_.rough_standoff(target) > kMendable * def_.tolerance + field_.cell_size()) return std::nullopt;
    Cover cover;
    if (def_.mode != DecomposeMode::kPrimitives) {
        choose_vertices(target, cover.hull);
        const bool at_limit = std::ssize(cover.hull.vertices) >= def_.max_vertices;
        if (relax(target, cover.hull)) return cover;
        if (!at_limit || !field_.is_near(target, kConvex * def_.tolerance)) return std::nullopt;
    }
    if (def_.mode != DecomposeMode::kDecompose) {
        if (auto primitive = fit_primitive(target, target)) return Cover{target, std::move(primitive)};
    }
    if (def_.mode == DecomposeMode::kPrimitives) return std::nullopt;
    // The art is convex, and only the vertex limit is in the way.
    choose_vertices(target, cover.hull);
    spread_vertices(target, cover.hull);
    return relax(target, cover.hull) ? std::optional(std::move(cover)) : std::nullopt;
}

Cover Fitter::fit_loosely(const Polytope& target) {
    if (def_.mode == DecomposeMode::kPrimitives) {
        return {target, propose_primitives(target, def_.min_thickness, floor_).front()};
    }
    Cover cover;
    choose_vertices(target, cover.hull);
    if (std::ssize(cover.hull.vertices) >= def_.max_vertices) spread_vertices(target, cover.hull);
    // Where the vertex limit leaves much uncovered, half of that error is moved outside.
    const double asked = def_.tolerance;
    for (const DVec3& point : target.vertices)
        def_.tolerance = std::max(def_.tolerance, cover.hull.closest_point(point).distance / 2);
    for (int round = 0; round < kRelaxRounds; ++round) {
        demands_.clear();
        if (demand_less_miss(target, cover.hull) <= kAccepted) break;
        meet_demands(cover.hull);
        move_vertices(cover.hull);
    }
    def_.tolerance = asked;
    return cover;
}

std::optional<ConvexShape> Fitter::fit_primitive(const Polytope& model, const Polytope& target) {
    constexpr int kSegments = 24;
    const double limit = kAccepted * def_.tolerance;
    for (ConvexShape& shape : propose_primitives(model, def_.min_thickness, floor_)) {
        const PlacedShape placed(shape);
        const bool is_round = !std::holds_alternative<physcore::Box>(shape.geometry);
        // A ball rests on whatever point is lowest, but a flat base must not be rounded off.
        const bool rolls =
            is_round && std::ranges::count_if(target.vertices, [&](DVec3 p) { return is_on_base(p); }) < 3;
        const auto is_near = [&](DVec3 point) { return placed.is_within(point, rolls ? limit : allowed_miss(point)); };
        if (!std::ranges::all_of(target.vertices, is_near)) continue;
        if (field_.is_near(to_polytope(shape, kSegments), limit)) return std::move(shape);
    }
    return std::nullopt;
}

void Fitter::choose_vertices(const Polytope& target, Polytope& hull) {
    weights_.clear();
    for (const DVec3& vertex : target.vertices) weights_.push_back(is_on_base(vertex) ? kBaseWeight : 1);
    const double detail = kDetail * std::min(def_.tolerance, 0.03 * target.bounds.diagonal());
    if (builder_.approximate(target.vertices, static_cast<std::size_t>(def_.max_vertices), detail, weights_)) {
        hull.assign(builder_, target.vertices);
    } else {
        hull = target;
    }
}

/// Vertices chosen one by one leave some faces twice as far from the art as others. This slides them over the target,
/// toward the worst faces, until the misses are even.
void Fitter::spread_vertices(const Polytope& target, Polytope& hull) {
    Polytope trial = hull;
    double least = TriangleTree::kNoLimit;
    for (int round = 0; round < kSpreadRounds; ++round) {
        std::vector<SurfacePoint> misses(trial.faces.size());
        for (const DVec3& point : target.vertices) {
            SurfacePoint nearest = trial.closest_point(point);
            nearest.distance *= is_on_base(point) ? kBaseWeight : 1;
            if (nearest.distance > misses[nearest.triangle].distance) misses[nearest.triangle] = nearest;
        }
        wrapped_points_ += 2 * target.vertices.size();
        const double worst = std::ranges::max(misses, {}, &SurfacePoint::distance).distance;
        if (worst < least) {
            least = worst;
            hull = trial;
        }
        if (least <= def_.tolerance || least > kHopeless * def_.tolerance) return;

        const double step = 0.12 * (1.1 - static_cast<double>(round) / kSpreadRounds);
        std::vector<DVec3> outward(trial.vertices.size());
        moves_ = trial.vertices;
        for (std::size_t face = 0; face < misses.size(); ++face) {
            const double badness = misses[face].distance / worst;
            for (const std::uint32_t corner : trial.faces[face].corners) {
                moves_[corner] +=
                    (misses[face].position - trial.vertices[corner]) * (step * badness * badness * badness * badness);
                outward[corner] += trial.faces[face].normal;
            }
        }
        for (std::size_t vertex = 0; vertex < moves_.size(); ++vertex) {
            const bool on_base = is_on_base(trial.vertices[vertex]);
            if (on_base) moves_[vertex].y = trial.vertices[vertex].y;
            moves_[vertex] = target.closest_point(moves_[vertex] + normalize(outward[vertex]) * worst).position;
            if (on_base) moves_[vertex].y = trial.vertices[vertex].y;
        }
        wrap(moves_, trial);
    }
}

/// Moves the hull's vertices until it fits both ways: inward where it bridges a hollow, outward where the vertex limit
/// left art uncovered. A hull that already fits is not touched.
bool Fitter::relax(const Polytope& target, Polytope& hull) {
    double previous = TriangleTree::kNoLimit;
    for (int round = 0;; ++round) {
        demands_.clear();
        const double excess = demand_less_excess(hull);
        if (excess > kMendable) return false;
        const double worst = std::max(excess, demand_less_miss(target, hull));
        if (worst <= kAccepted) return true;
        if (round == kRelaxRounds || (round > 1 && worst > previous)) return false;
        previous = worst;
        if (meet_demands(hull) > kContradiction * def_.tolerance) return false;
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
