#pragma once

#include "physcore/dynamics/colouring.h"
#include "physcore/dynamics/contact_solver.h"
#include "physcore/dynamics/island_plan.h"
#include "physcore/dynamics/joint_solver.h"
#include "physcore/dynamics/schedule.h"
#include "physcore/dynamics/solver_body.h"
#include "physcore/dynamics/stiff_island.h"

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
    [[nodiscard]] const Connections& connections() const { return plan_.connections(); }
    [[nodiscard]] std::span<Contact* const> capped_contacts() const { return capped_contacts_; }

private:
    /// Where each colour starts, and where the last ends.
    using ColourBounds = std::vector<std::uint32_t>;

    void solve_group(WorldState& world, const BodyGroup& group);
    [[nodiscard]] bool solve_directly(WorldState& world, const BodyGroup& group);
    void take_soft_steps(WorldState& world, const BodyGroup& group, const StepTimes& times);
    void collect_contacts(const WorldState& world, const BodyGroup& group);
    void add_edges(const WorldState& world, Contact& contact);
    void make_batches(std::size_t first_edge, ColourBounds& colours);
    void collect_joints(WorldState& world, const BodyGroup& group);
    void fill_batch(ContactBatch& batch, std::size_t first_edge, std::span<const std::uint32_t> edges) const;
    void schedule_substeps(std::uint32_t body_count, int substeps);
    void schedule_ending();
    void schedule_by_colour(std::uint32_t job, const ColourBounds& colours, std::uint32_t grain);
    void schedule_pass(Pass pass, int joint_rounds);
    void run_schedule(WorldState& world, const BodyGroup& group, const StepTimes& times);

    IslandPlan plan_;
    StiffIsland stiff_island_;

    std::vector<BodyMotion> motions_;
    std::vector<BodyInertia> inertias_;

    std::vector<Contact*> capped_contacts_;

    // The rest is of the group that is being solved.

    std::vector<Edge> contact_edges_;
    std::vector<Patch*> patches_;

    /// Those of bodies with joints, which are solved along with the joints.
    std::vector<Contact*> jointed_contacts_;

    /// In order of colour. Only the first `batch_count_` are in use.
    std::vector<ContactBatch> batches_;
    ColourBounds plain_colours_;
    ColourBounds jointed_colours_;
    std::uint32_t batch_count_ = 0;

    std::vector<Edge> joint_edges_;
    std::vector<JointSolver> joint_solvers_;
    ColourBounds joint_colours_;

    Colouring colouring_;
    Schedule schedule_;
};

}  // namespace physcore::dynamics
