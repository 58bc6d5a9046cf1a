#pragma once

#include "physcore/dynamics/colouring.h"
#include "physcore/dynamics/contact_solver.h"
#include "physcore/dynamics/joint_solver.h"
#include "physcore/dynamics/schedule.h"
#include "physcore/dynamics/solver_body.h"

#include <cstdint>
#include <span>
#include <vector>

namespace physcore::dynamics {

struct WorldState;

/// Advances the awake bodies through the substeps of one tick. It keeps its arrays from tick to tick.
class Solver {
public:
    /// The awake body at `index` has the row `index + 1`. Row 0 stands for everything that does not move.
    [[nodiscard]] static std::uint32_t row_of(const RigidBody& body) {
        return body.is_awake() ? body.awake_index + 1 : 0;
    }

    void solve(WorldState& world);

    // Of the last tick.
    [[nodiscard]] std::span<const Edge> contact_edges() const { return contact_edges_; }
    [[nodiscard]] std::span<const Edge> joint_edges() const { return joint_edges_; }
    [[nodiscard]] std::span<const std::uint32_t> joints() const { return joints_; }
    [[nodiscard]] const BodyMotion& motion(const RigidBody& body) const { return motions_[row_of(body)]; }

private:
    void collect_contacts(WorldState& world);
    void collect_joints(WorldState& world);
    void fill_batch(ContactBatch& batch, std::span<const std::uint32_t> edges) const;
    void schedule_substeps(const WorldState& world);
    void schedule_ending(const WorldState& world);
    void schedule_by_colour(Pass pass);
    void run_schedule(WorldState& world);

    std::vector<BodyMotion> motions_;
    std::vector<BodyInertia> inertias_;

    std::vector<Edge> contact_edges_;
    std::vector<Patch*> patches_;

    /// In order of colour, with where each colour ends. Only the first so many are in use.
    std::vector<ContactBatch> batches_;
    std::vector<std::uint32_t> batch_colour_ends_;
    std::uint32_t batch_count_ = 0;

    std::vector<Edge> joint_edges_;
    std::vector<std::uint32_t> joints_;
    std::vector<JointSolver> joint_solvers_;
    std::vector<std::uint32_t> joint_colour_ends_;

    Colouring colouring_;
    Schedule schedule_;
};

}  // namespace physcore::dynamics
