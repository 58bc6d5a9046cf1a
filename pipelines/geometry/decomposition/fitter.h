#pragma once

#include "pipelines/geometry/decomposition/decompose.h"
#include "pipelines/geometry/decomposition/solid_field.h"

#include <optional>
#include <span>
#include <vector>

namespace pipelines::decomposition {

/// One shape that stands for some of the art, within the tolerance both ways.
struct Cover {
    Polytope hull;

    /// Set when only a primitive will do. `hull` is then the art's own, and may pass the vertex limit.
    std::optional<ConvexShape> primitive;
};

/// Decides whether one shape can stand for a set of the art's points, and finds that shape.
///
/// The distance to a convex shape is largest at a corner, so a shape that is near the corners of some art is near all
/// of it. The other way round, the shape's surface must stay near the solid: any of the solid, not only this art.
class Fitter {
public:
    /// The definition's tolerance and thickness must be set.
    Fitter(SolidField& field, const DAabb& art_bounds, const DecomposeDef& def);

    [[nodiscard]] double tolerance() const { return def_.tolerance; }
    void set_tolerance(double tolerance) { def_.tolerance = tolerance; }
    [[nodiscard]] SolidField& field() { return field_; }

    /// Grows with the time spent, by some tens of millions a second, but is the same on every machine.
    [[nodiscard]] std::size_t work() const { return field_.work() + 6 * wrapped_points_; }

    /// The hull of any points. Those that span no volume are given a trace of it.
    void wrap(std::span<const DVec3> points, Polytope& hull, std::size_t max_vertices = SIZE_MAX);

    /// More effort finds one hull for round art that barely allows it, and takes up to a hundred times as long.
    enum class Effort : std::uint8_t { kQuick, kThorough, kUtmost };

    /// `target` is the hull of the art.
    [[nodiscard]] std::optional<Cover> fit(const Polytope& target, Effort effort = Effort::kQuick);

    /// The target's hull, cut down to the vertex limit, however badly it fits.
    [[nodiscard]] Cover fit_loosely(const Polytope& target);

    /// A box, sphere or capsule like `model` that fits the target.
    [[nodiscard]] std::optional<ConvexShape> fit_primitive(const Polytope& model, const Polytope& target);

    /// Whether the points are all close enough to `hull`.
    [[nodiscard]] bool reaches(const Polytope& hull, std::span<const DVec3> points) const;

private:
    /// Asks that a point of a face, given by its corners' weights, move at least `amount` along `direction`.
    struct Demand {
        Triangle corners{};
        DVec3 weights;
        DVec3 direction;
        double amount = 0;
    };

    [[nodiscard]] bool is_on_base(DVec3 point) const { return point.y <= base_top_; }
    [[nodiscard]] double allowed_miss(DVec3 point) const;

    void choose_vertices(const Polytope& target, Polytope& hull, int surplus = 0);
    void spread(const Polytope& target, Polytope& hull) const;
    bool relax(const Polytope& target, Polytope& hull, Effort effort);
    double demand_less_excess(const Polytope& hull);
    double demand_less_miss(const Polytope& target, const Polytope& hull);
    void add_demand(const Polytope& hull, const Polytope::Face& face, DVec3 point, DVec3 direction, double amount);
    double meet_demands(const Polytope& hull);
    void move_vertices(Polytope& hull);

    SolidField& field_;
    DecomposeDef def_;
    double asked_tolerance_;
    double floor_;
    double base_top_;
    double trace_;
    std::size_t wrapped_points_ = 0;
    physcore::ConvexHullBuilder builder_;
    std::vector<Demand> demands_;
    std::vector<DVec3> moves_;
    std::vector<double> weights_;
};

/// Some of the art, and the shape that stands for it. Between them, the pieces always hold all of the art.
struct Piece {
    Patch art;

    /// The hull of `art`.
    Polytope target;

    Cover cover;

    /// The share of the tolerance that its shape may use.
    double strictness = 1;
};

using Pieces = std::vector<Piece>;

}  // namespace pipelines::decomposition
