#pragma once

#include "physcore/dynamics/island_plan.h"
#include "physcore/dynamics/joint_solver.h"
#include "physcore/dynamics/newton.h"

#include <span>
#include <vector>

namespace physcore::dynamics {

/// Takes an island that the soft step cannot hold through one tick, with a direct solve in each substep. Its contacts
/// and joints are rigid under any load. It keeps its arrays from island to island.
class StiffIsland {
public:
    /// The group's bodies have been loaded into `motions` and `inertias`. Returns false when a contact reaches its cap,
    /// or when a direct solve would cost more than further substeps: the bodies are joined too densely, or too many
    /// contacts change at once. Only `motions` and `inertias` are then spoilt.
    [[nodiscard]] bool solve(WorldState& world, const BodyGroup& group, std::span<BodyMotion> motions,
                             std::span<BodyInertia> inertias);

private:
    struct Member {
        /// Of the solver's bodies.
        std::uint32_t row = 0;

        /// Square roots of the inverse mass and inertia, and the body's turn when the second was taken.
        DVec3 linear_root;
        DMat3 angular_root;
        Vec3 turn;

        /// The sum of each joint's impulse times its distance from the centre of mass. kg m^2/s.
        double pull = 0;
    };

    /// What a `Constraint` stands for.
    struct Source {
        std::uint32_t row_a = 0;
        std::uint32_t row_b = 0;
        std::array<Jacobian, 3> rows;

        /// The penalty over the constraint's own mass. 0 for a spring or a damper.
        double rigidity = 0;

        /// The speed that takes out an error of position, where one is large enough to mend.
        double push = 0;
        DVec3 total_impulse;
    };

    /// Its constraints are its points, then sliding, then twisting.
    struct PatchRows {
        Patch* patch = nullptr;
        std::size_t first = 0;
    };

    /// Its constraints are its locked rows, its bounded ones, and for a distance joint one that steadies its line.
    struct JointConstraints {
        Joint* joint = nullptr;
        JointSolver rows;
        std::size_t first = 0;
        std::size_t end = 0;
        double slop = 0;
    };

    [[nodiscard]] bool connect(const WorldState& world, const BodyGroup& group);
    Constraint& add(std::uint32_t row_a, std::uint32_t row_b, std::span<const Jacobian> rows, double rigidity);
    [[nodiscard]] double rigidity_between(const RigidBody* a, const RigidBody* b) const;
    void add_patch(const WorldState& world, const Contact& contact, Patch& patch);
    void add_joint(WorldState& world, std::uint32_t index, JointConstraints& joint);

    [[nodiscard]] bool run_substep(const BodyGroup& group, bool last);
    void scale_rows();
    [[nodiscard]] DVec3 speed_of(const Source& source, int row_count) const;
    [[nodiscard]] double separation_of(const PatchRows& rows, int point) const;
    void follow_joint(JointConstraints& joint);
    void aim_patch(const PatchRows& rows, bool last);
    void aim_joint(const JointConstraints& joint, bool last);
    void aim_bounded(const JointConstraints& joint, int row, std::size_t index);

    [[nodiscard]] bool solve_rigidly();
    bool limit_friction();
    bool steady_links();
    [[nodiscard]] bool find_push();
    void apply(std::span<const Vector6> changes);
    [[nodiscard]] bool bounce(float threshold);
    [[nodiscard]] bool reaches_cap() const;
    void store();

    std::span<BodyMotion> motions_;
    std::span<BodyInertia> inertias_;
    double substep_ = 0;
    bool use_avx2_ = false;
    double total_mass_ = 0;
    int steps_left_ = 0;

    /// Errors below these are left: a speed, and the lightest body's energy at it.
    double speed_tolerance_ = 0;
    double tolerance_ = 0;

    std::vector<Member> members_;

    /// For each row of the solver's bodies that is a member, which one.
    std::vector<std::uint32_t> member_of_row_;
    std::vector<BlockCholesky::Pair> pairs_;

    NewtonSolver newton_;
    std::vector<Source> sources_;
    std::vector<PatchRows> patches_;
    std::vector<JointConstraints> joints_;

    /// Where the dampers of `steady_links` start: one for each member, if there are joints.
    std::size_t first_damper_ = 0;

    /// Each member's scaled velocity: what this substep adds, and what moves it without being kept.
    std::vector<Vector6> changes_;
    std::vector<Vector6> pushes_;
    std::vector<Constraint> saved_;

    /// The length of all changes of scaled velocity in this tick.
    double blows_ = 0;
};

}  // namespace physcore::dynamics
