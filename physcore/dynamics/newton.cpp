#include "physcore/dynamics/newton.h"

#include <algorithm>
#include <cmath>

namespace physcore::dynamics {
namespace {

/// Whole steps open and close many contacts at once, but can go round in circles. After these, each step is cut to
/// where the energy is least, which always makes progress.
constexpr int kWholeSteps = 6;

DVec3 unbounded_impulse(const Constraint& constraint, DVec3 speed) {
    return constraint.start - speed * constraint.penalty;
}

DVec3 within_bounds(const Constraint& constraint, DVec3 impulse) {
    if (constraint.row_count == 1) return {std::clamp(impulse.x, constraint.low, constraint.high), 0, 0};
    const double square = length_squared(impulse);
    return square > constraint.high * constraint.high ? impulse * (constraint.high / std::sqrt(square)) : impulse;
}

/// `within_bounds`, as the linear function that it is near the constraint's saturation.
DVec3 assumed_impulse(const Constraint& constraint, DVec3 impulse) {
    const DVec3 toward = constraint.saturation;
    if (toward == DVec3{}) return impulse;
    if (constraint.row_count == 1) return {toward.x < 0 ? constraint.low : constraint.high, 0, 0};
    return toward * constraint.high + (impulse - toward * dot(impulse, toward)) * constraint.sideways;
}

Vector6 combine_rows(const std::array<Vector6, 3>& rows, DVec3 weights) {
    Vector6 sum{};
    for (int row = 0; row < 3; ++row) add_scaled(sum, rows[row], weights[row]);
    return sum;
}

}  // namespace

double Constraint::response() const {
    double greatest = 0;
    for (int row = 0; row < row_count; ++row)
        greatest = std::max(greatest, inner(of_a[row], of_a[row]) + inner(of_b[row], of_b[row]));
    return greatest;
}

void Constraint::start_within(double bound, DVec3 last_impulse) {
    low = -bound;
    high = bound;
    impulse = last_impulse;
    if (length(impulse) >= 0.999 * bound) saturation = normalize(impulse, {1, 0, 0});
}

void Constraint::start_one_sided(double last_impulse, bool pressed) {
    high = kUnbounded;
    impulse.x = last_impulse;
    saturation.x = pressed ? 0 : -1;
}

void Constraint::switch_off() {
    low = high = sideways = 0;
    saturation = {-1, 0, 0};
}

bool NewtonSolver::connect(std::uint32_t body_count, std::span<const BlockCholesky::Pair> pairs, std::size_t budget) {
    factored_ = false;
    changes_.resize(body_count + 1);
    steps_.resize(body_count + 1);
    return matrix_.connect(body_count, pairs, budget);
}

void NewtonSolver::factor() {
    matrix_.reset();
    for (const Constraint& constraint : constraints) {
        const auto add = [&](const Vector6& of_a, const Vector6& of_b, double weight) {
            if (weight > 0) matrix_.add(constraint.body_a, of_a, constraint.body_b, of_b, weight);
        };
        const DVec3 toward = constraint.saturation;
        if (toward == DVec3{}) {
            for (int row = 0; row < constraint.row_count; ++row)
                add(constraint.of_a[row], constraint.of_b[row], constraint.penalty);
        } else if (constraint.row_count > 1 && constraint.sideways > 0) {
            DVec3 side = constraint.row_count == 2 ? DVec3{-toward.y, toward.x, 0} : perpendicular(toward);
            for (int row = 1; row < constraint.row_count; ++row, side = cross(toward, side)) {
                add(combine_rows(constraint.of_a, side), combine_rows(constraint.of_b, side),
                    constraint.penalty * constraint.sideways);
            }
        }
    }
    matrix_.factor();
    factored_ = true;
}

/// To where the energy would be least if every saturation stayed as it is.
void NewtonSolver::find_step() {
    if (!factored_) factor();
    std::ranges::fill(steps_, Vector6{});
    for (const Constraint& constraint : constraints) {
        const DVec3 impulse = assumed_impulse(constraint, unbounded_impulse(constraint, constraint.free_speed));
        if (impulse == DVec3{}) continue;
        for (int row = 0; row < constraint.row_count; ++row) {
            add_scaled(steps_[constraint.body_a], constraint.of_a[row], impulse[row]);
            add_scaled(steps_[constraint.body_b], constraint.of_b[row], impulse[row]);
        }
    }
    steps_.back() = {};
    matrix_.solve(steps_);
    for (std::size_t body = 0; body < steps_.size(); ++body) add_scaled(steps_[body], changes_[body], -1);
    for (std::size_t index = 0; index < constraints.size(); ++index) {
        const Constraint& constraint = constraints[index];
        for (int row = 0; row < constraint.row_count; ++row) {
            progress_[index].step[row] = inner(constraint.of_a[row], steps_[constraint.body_a]) +
                                         inner(constraint.of_b[row], steps_[constraint.body_b]);
        }
    }
}

/// The share of the step at which the energy is least. Its slope rises in nearly straight pieces, so Newton's method
/// finds the root within a few of them.
double NewtonSolver::search_step() const {
    constexpr int kMaxTries = 16;
    double first_slope = 0;
    double inertia = 0;
    for (std::size_t body = 0; body < steps_.size(); ++body) {
        first_slope += inner(changes_[body], steps_[body]);
        inertia += inner(steps_[body], steps_[body]);
    }
    double low = 0;
    double high = 1;
    double share = 1;
    for (int attempt = 0; attempt < kMaxTries; ++attempt) {
        double slope = first_slope + share * inertia;
        double curvature = inertia;
        for (std::size_t index = 0; index < constraints.size(); ++index) {
            const Constraint& constraint = constraints[index];
            const auto& [speed, step] = progress_[index];
            const DVec3 wanted = unbounded_impulse(constraint, speed + step * share);
            const DVec3 impulse = within_bounds(constraint, wanted);
            slope -= dot(impulse, step);
            if (impulse == wanted) {
                curvature += constraint.penalty * length_squared(step);
            } else if (constraint.row_count > 1 && constraint.high > 0) {
                const double square = length_squared(wanted);
                curvature += constraint.penalty * length_squared(cross(step, wanted)) * constraint.high /
                             (square * std::sqrt(square));
            }
        }
        if ((share == 1 && slope <= 0) || std::abs(slope) <= 0.01 * inertia * share) break;
        (slope < 0 ? low : high) = share;
        const double next = share - slope / curvature;
        share = next > low && next < high ? next : (low + high) / 2;
    }
    return share;
}

/// Returns about how much energy is left in the error, if the step was whole.
double NewtonSolver::take_step(double share) {
    for (std::size_t body = 0; body < steps_.size(); ++body) add_scaled(changes_[body], steps_[body], share);
    double error = 0;
    for (std::size_t index = 0; index < constraints.size(); ++index) {
        Constraint& constraint = constraints[index];
        Progress& progress = progress_[index];
        progress.speed += progress.step * share;
        const DVec3 wanted = unbounded_impulse(constraint, progress.speed);
        constraint.impulse = within_bounds(constraint, wanted);
        const double excess = length_squared(constraint.impulse - assumed_impulse(constraint, wanted));
        if (excess == 0) continue;
        const double response = constraint.response();
        error += excess * response / (constraint.impulse == wanted ? 1 + constraint.penalty * response : 1);
    }
    return error;
}

void NewtonSolver::update_saturations(bool guessing) {
    for (std::size_t index = 0; index < constraints.size(); ++index) {
        Constraint& constraint = constraints[index];
        const DVec3 wanted = unbounded_impulse(constraint, progress_[index].speed);
        const DVec3 excess = wanted - constraint.impulse;

        // Friction that has turned its slip round was strong enough to stop it.
        const bool reversed = guessing && constraint.high > 0 && dot(excess, constraint.saturation) < 0;
        if (constraint.low == constraint.high) {
            constraint.switch_off();
        } else if (excess == DVec3{} || reversed) {
            constraint.saturation = {};
        } else if (constraint.row_count == 1) {
            constraint.saturation = {excess.x < 0 ? -1.0 : 1.0, 0, 0};
        } else {
            const double size = length(wanted);
            constraint.saturation = wanted / size;
            constraint.sideways = constraint.high / size;
        }
    }
    factored_ = false;
}

bool NewtonSolver::solve(double tolerance, int& steps_left) {
    std::ranges::fill(changes_, Vector6{});
    progress_.resize(constraints.size());
    for (std::size_t index = 0; index < constraints.size(); ++index) progress_[index] = {constraints[index].free_speed};
    for (int step = 1; steps_left > 0; ++step) {
        --steps_left;
        find_step();
        const double share = step <= kWholeSteps ? 1 : search_step();
        const double error = take_step(share);
        double energy = 0;
        double moved = 0;
        for (std::size_t body = 0; body < steps_.size(); ++body) {
            energy += inner(changes_[body], changes_[body]);
            moved += inner(steps_[body], steps_[body]);
        }
        const double enough = tolerance + 1e-8 * energy;
        if (error <= enough && (share == 1 || moved <= enough)) return true;
        update_saturations(step < kWholeSteps);
    }
    return false;
}

}  // namespace physcore::dynamics
