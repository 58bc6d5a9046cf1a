#include "physcore/fracture/strain.h"

#include <algorithm>

namespace physcore::fracture {
namespace {

constexpr double kCompressionFactor = 10;

/// Of the residual against the load. Bonds' strengths are known far less well.
constexpr double kStrainTolerance = 1e-5;

/// Bounds the time of one solve. One that ends early finds too little strain, and so breaks nothing in error.
constexpr std::size_t kMaxSpringVisits = 3'000'000;
constexpr std::size_t kLeastIterations = 200;

/// A force and a torque, or a shift and a turn.
struct Screw {
    DVec3 linear;
    DVec3 angular;

    void add(const Screw& other, double scale) {
        linear += other.linear * scale;
        angular += other.angular * scale;
    }
};

using Screws = std::vector<Screw>;

double inner(const Screws& a, const Screws& b) {
    double sum = 0;
    for (std::size_t i = 0; i < a.size(); ++i) sum += dot(a[i].linear, b[i].linear) + dot(a[i].angular, b[i].angular);
    return sum;
}

struct BondSpring {
    /// Its place in `Cluster::bonds`, and its leaves' in `Cluster::leaves`. The world's is one past the last.
    std::size_t place = 0;
    std::size_t a = 0;
    std::size_t b = 0;

    /// From each leaf's centre of mass to the bond.
    DVec3 arm_a;
    DVec3 arm_b;
    double stiffness = 0;
    double turning_stiffness = 0;

    /// What B does to A through it, about the bond's centre.
    [[nodiscard]] Screw pull(const Screws& moves) const {
        const DVec3 stretch =
            moves[b].linear + cross(moves[b].angular, arm_b) - moves[a].linear - cross(moves[a].angular, arm_a);
        return {stretch * stiffness, (moves[b].angular - moves[a].angular) * turning_stiffness};
    }
};

class SpringNetwork {
public:
    SpringNetwork(const Damage& damage, const Cluster& cluster)
        : damage_(damage), tree_(*damage.tree), cluster_(cluster), held_(cluster.anchored ? cluster.leaves.size() : 0) {
        for (std::size_t place = 0; place < cluster.bonds.size(); ++place) {
            if (damage.broken[cluster.bonds[place]]) continue;
            const FractureBond& bond = tree_.bonds[cluster.bonds[place]];
            const DVec3 center = to_double(bond.center);
            const double area = bond.area;
            // A square's second moment of area.
            springs_.push_back({place, place_of(bond.a), place_of(bond.b), center - center_of(bond.a),
                                bond.b == kNoPiece ? DVec3{} : center - center_of(bond.b), area, area * area / 12});
        }
    }

    [[nodiscard]] std::vector<float> strains(Vec3 gravity, std::span<const PointLoad> loads) const {
        const Screws moves = solve(leaf_loads(gravity, loads));
        std::vector<float> found(cluster_.bonds.size());
        for (const BondSpring& spring : springs_)
            found[spring.place] = strain(tree_.bonds[cluster_.bonds[spring.place]], spring.pull(moves));
        return found;
    }

private:
    [[nodiscard]] DVec3 center_of(std::uint32_t leaf) const { return to_double(tree_.pieces[leaf].mass.center); }

    [[nodiscard]] std::size_t place_of(std::uint32_t leaf) const {
        if (leaf == kNoPiece) return cluster_.leaves.size();
        const auto order = [&](std::uint32_t piece) { return tree_.nodes[piece].first_leaf; };
        return std::ranges::lower_bound(cluster_.leaves, order(leaf), {}, order) - cluster_.leaves.begin();
    }

    /// By beam theory. A square face bears 1.25 times as much torsion as bending.
    static float strain(const FractureBond& bond, const Screw& pull) {
        const DVec3 normal = to_double(bond.normal);
        const double tension = dot(pull.linear, normal) / bond.strength;
        const double bending = length(cross(pull.angular, normal)) / bond.bending_strength();
        const double shear = length(cross(pull.linear, normal)) / bond.strength +
                             std::abs(dot(pull.angular, normal)) / (1.25 * bond.bending_strength());
        return static_cast<float>(std::max({bending + tension, shear, (bending - tension) / kCompressionFactor}));
    }

    /// With what it takes to accelerate each leaf taken off, a free cluster's loads balance (d'Alembert).
    [[nodiscard]] Screws leaf_loads(Vec3 gravity, std::span<const PointLoad> loads) const {
        const DVec3 center = to_double(cluster_.mass.center);
        Screws screws(cluster_.leaves.size() + 1);
        Screw total;
        for (const PointLoad& load : loads) {
            const std::uint32_t leaf = tree_.nearest_leaf(cluster_.cover, load.point);
            const DVec3 point = to_double(load.point);
            const DVec3 force = to_double(load.force);
            screws[place_of(leaf)].add({force, cross(point - center_of(leaf), force)}, 1);
            total.add({force, cross(point - center, force)}, 1);
        }
        const Screw rate = cluster_.anchored ? Screw{-to_double(gravity)}
                                             : Screw{total.linear / double{cluster_.mass.mass},
                                                     inverse(to_double(cluster_.mass.inertia)) * total.angular};
        for (std::size_t place = 0; place < cluster_.leaves.size(); ++place) {
            const MassProperties& own = tree_.pieces[cluster_.leaves[place]].mass;
            const DVec3 acceleration = rate.linear + cross(rate.angular, to_double(own.center) - center);
            screws[place].add({acceleration * double{own.mass}, to_double(own.inertia) * rate.angular},
                              -damage_.mass_scale);
        }
        screws[held_] = {};
        return screws;
    }

    /// The loads that these moves take.
    void resist(const Screws& moves, Screws& loads) const {
        std::ranges::fill(loads, Screw{});
        for (const BondSpring& spring : springs_) {
            const Screw pull = spring.pull(moves);
            loads[spring.a].add({pull.linear, pull.angular + cross(spring.arm_a, pull.linear)}, -1);
            loads[spring.b].add({pull.linear, pull.angular + cross(spring.arm_b, pull.linear)}, 1);
        }
        loads[held_] = {};
    }

    /// Conjugate gradients, preconditioned by how stiffly each leaf alone shifts and turns.
    [[nodiscard]] Screws solve(Screws residual) const {
        const std::size_t count = residual.size();
        std::vector<double> shifting(count);
        std::vector<DMat3> turning(count);
        for (const BondSpring& spring : springs_) {
            for (const auto& [leaf, arm] : {std::pair(spring.a, spring.arm_a), std::pair(spring.b, spring.arm_b)}) {
                shifting[leaf] += spring.stiffness;
                turning[leaf] = turning[leaf] - outer(arm, arm) * spring.stiffness +
                                DMat3::identity() * (spring.turning_stiffness + spring.stiffness * length_squared(arm));
            }
        }
        for (double& stiffness : shifting) stiffness = stiffness > 0 ? 1 / stiffness : 0;
        for (DMat3& stiffness : turning) stiffness = inverse(stiffness);

        Screws moves(count);
        Screws direction(count);
        Screws scratch(count);
        double first = 0;
        double last = 0;
        const std::size_t iterations =
            std::clamp(kMaxSpringVisits / (springs_.size() + 1), kLeastIterations, kLeastIterations + 60 * count);
        for (std::size_t iteration = 0; iteration < iterations; ++iteration) {
            for (std::size_t i = 0; i < count; ++i)
                scratch[i] = {residual[i].linear * shifting[i], turning[i] * residual[i].angular};
            const double error = inner(residual, scratch);
            if (iteration == 0) first = last = error;
            if (!(error > kStrainTolerance * kStrainTolerance * first)) break;
            for (std::size_t i = 0; i < count; ++i) scratch[i].add(direction[i], error / last);
            std::swap(direction, scratch);
            last = error;

            resist(direction, scratch);
            const double curvature = inner(direction, scratch);
            if (!(curvature > 0)) break;
            for (std::size_t i = 0; i < count; ++i) {
                moves[i].add(direction[i], error / curvature);
                residual[i].add(scratch[i], -error / curvature);
            }
        }
        return moves;
    }

    const Damage& damage_;
    const TreeData& tree_;
    const Cluster& cluster_;

    /// What does not move: the world or, as balanced loads need no support, any one leaf.
    std::size_t held_;
    std::vector<BondSpring> springs_;
};

}  // namespace

std::vector<float> find_strains(const Damage& damage, const Cluster& cluster, Vec3 gravity,
                                std::span<const PointLoad> loads) {
    return SpringNetwork(damage, cluster).strains(gravity, loads);
}

}  // namespace physcore::fracture
