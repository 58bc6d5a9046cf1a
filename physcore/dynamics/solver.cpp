#include "physcore/dynamics/solver.h"

#include "physcore/dynamics/tolerances.h"
#include "physcore/dynamics/world_state.h"

#include <algorithm>

namespace physcore::dynamics {
namespace {

// Stiffness as a share of the substep rate, and damping ratio. See `kContactRate`.
constexpr float kGroundRate = 0.16f;
constexpr float kContactDamping = 0.5f;
constexpr float kJointRate = 0.5f;
constexpr float kJointDamping = 2;

constexpr int kBouncePasses = 6;

/// Ticks. A direct solve that was given up was work for nothing, and the next tick's would most likely be too.
constexpr std::uint8_t kDirectWait = 4;

/// An impulse takes a round to cross each joint or two, so a limb that is stopped dead needs several.
constexpr int kJointRounds = 4;

// About ten microseconds of work.
constexpr std::uint32_t kBodyGrain = 128;
constexpr std::uint32_t kBatchGrain = 16;
constexpr std::uint32_t kJointGrain = 16;

// The schedule's jobs. Those for contacts and joints have a `Pass` added.
constexpr std::uint32_t kLoadBodies = 0;
constexpr std::uint32_t kIntegrateVelocities = 1;
constexpr std::uint32_t kIntegratePositions = 2;
constexpr std::uint32_t kStoreBodies = 3;
constexpr std::uint32_t kContactJobs = 16;
constexpr std::uint32_t kJointJobs = 32;

constexpr std::uint32_t job(std::uint32_t base, Pass pass) { return base + static_cast<std::uint32_t>(pass); }

/// `anchor` is from the centre of mass, along the world's axes. A cap that makes no sense is none.
float impulse_cap_at(const RigidBody& body, Vec3 anchor) {
    constexpr float kNoCap = std::numeric_limits<float>::infinity();
    if (!body.def.impulse_cap) return kNoCap;
    const float cap =
        body.def.impulse_cap(body.local_center + to_float(unrotate(body.pose.rotation, to_double(anchor))));
    return cap > 0 ? cap : kNoCap;
}

void ask_caps(const WorldState& world, Contact& contact) {
    if (!contact.capped) return;
    for (Patch& patch : contact.patches) {
        patch.max_impulse = std::min(impulse_cap_at(world.bodies[contact.body_a], patch.center_a),
                                     impulse_cap_at(world.bodies[contact.body_b], patch.center_b));
    }
}

/// Impulses are kept as those of one of the world's substeps.
void scale_kept_impulses(WorldState& world, const BodyGroup& group, float scale) {
    for (Contact* contact : group.contacts) {
        for (Patch& patch : contact->patches) {
            patch.friction_impulse *= scale;
            patch.twist_impulse *= scale;
            patch.load *= scale;
            for (PatchPoint& point : patch.points) point.impulse *= scale;
        }
    }
    for (const std::uint32_t joint : group.joints) {
        for (double& impulse : world.joints[joint].lock_impulses) impulse *= scale;
        for (double& impulse : world.joints[joint].bounded_impulses) impulse *= scale;
    }
}

}  // namespace

void Solver::solve(WorldState& world) {
    motions_.resize(world.awake.size() + 1);
    inertias_.resize(world.awake.size() + 1);
    capped_contacts_.clear();
    plan_.make(world);
    for (const BodyGroup& group : plan_.groups()) solve_group(world, group);
}

void Solver::solve_group(WorldState& world, const BodyGroup& group) {
    const StepTimes& times = world.times;
    if (group.substep_factor == 1) {
        take_soft_steps(world, group, times);
        return;
    }

    if (solve_directly(world, group)) return;
    const auto factor = static_cast<float>(group.substep_factor);
    scale_kept_impulses(world, group, 1 / factor);
    take_soft_steps(world, group, {times.tick, times.substep / factor, times.substeps * group.substep_factor});
    scale_kept_impulses(world, group, factor);
}

bool Solver::solve_directly(WorldState& world, const BodyGroup& group) {
    RigidBody& first = world.bodies[world.awake[group.bodies.front()]];
    if (first.direct_wait > 0) {
        --first.direct_wait;
        return false;
    }
    for (const std::uint32_t index : group.bodies) {
        load_body(world.bodies[world.awake[index]], world.def.gravity, world.times, motions_[index + 1],
                  inertias_[index + 1]);
    }
    for (Contact* contact : group.contacts) ask_caps(world, *contact);
    if (!stiff_island_.solve(world, group, motions_, inertias_)) {
        first.direct_wait = kDirectWait;
        return false;
    }
    for (const std::uint32_t index : group.own_bodies())
        store_body(world.bodies[world.awake[index]], world.times, motions_[index + 1], inertias_[index + 1]);
    return true;
}

void Solver::take_soft_steps(WorldState& world, const BodyGroup& group, const StepTimes& times) {
    if (group.bodies.empty()) return;
    collect_contacts(world, group);
    collect_joints(world, group);
    schedule_.reset(world.def.executor);
    schedule_substeps(static_cast<std::uint32_t>(group.bodies.size()), times.substeps);
    run_schedule(world, group, times);
    schedule_.reset(world.def.executor);
    schedule_ending();
    schedule_.add_phase(kStoreBodies, 0, static_cast<std::uint32_t>(group.own_count), kBodyGrain);
    run_schedule(world, group, times);
}

void Solver::collect_contacts(const WorldState& world, const BodyGroup& group) {
    contact_edges_.clear();
    patches_.clear();
    jointed_contacts_.clear();
    batch_count_ = 0;
    for (Contact* contact : group.contacts) {
        if (!group.joints.empty() && (!world.bodies[contact->body_a].joints.empty() ||
                                      (!contact->grounded && !world.bodies[contact->body_b].joints.empty()))) {
            jointed_contacts_.push_back(contact);
        } else {
            add_edges(world, *contact);
        }
    }
    make_batches(0, plain_colours_);

    const std::size_t first_jointed = contact_edges_.size();
    for (Contact* contact : jointed_contacts_) add_edges(world, *contact);
    make_batches(first_jointed, jointed_colours_);
}

void Solver::add_edges(const WorldState& world, Contact& contact) {
    Edge edge = edge_between(&world.bodies[contact.body_a], &world.bodies[contact.body_b]);
    edge.lightly_loaded = plan_.is_lightly_loaded(edge.row_a);
    for (Patch& patch : contact.patches) {
        // Like patches share a batch, which then skips the points that none has, and friction while none is pressed.
        edge.rank =
            static_cast<std::uint8_t>(patch.point_count - 1 + (patch.load > 0 ? collision::kMaxManifoldPoints : 0));
        contact_edges_.push_back(edge);
        patches_.push_back(&patch);
        if (!contact.reported) continue;
        for (PatchPoint& point : patch.points) point.start_separation = point.separation;
    }
    ask_caps(world, contact);
    if (contact.capped) capped_contacts_.push_back(&contact);
}

void Solver::make_batches(std::size_t first_edge, ColourBounds& colours) {
    colouring_.sort(std::span(contact_edges_).subspan(first_edge), motions_.size());
    colours.assign(1, batch_count_);
    for (std::size_t colour = 0; colour < colouring_.colour_count(); ++colour) {
        for (std::span<const std::uint32_t> edges = colouring_.colour(colour); !edges.empty();) {
            const std::size_t count = std::min<std::size_t>(kLanes, edges.size());
            if (batch_count_ == batches_.size()) batches_.emplace_back();
            fill_batch(batches_[batch_count_++], first_edge, edges.first(count));
            edges = edges.subspan(count);
        }
        colours.push_back(batch_count_);
    }
}

void Solver::fill_batch(ContactBatch& batch, std::size_t first_edge, std::span<const std::uint32_t> edges) const {
    batch.body_a = batch.body_b = {};
    batch.patches = {};
    batch.dynamic_a = batch.dynamic_b = batch.lightly_loaded = 0;
    batch.point_count = 0;
    for (std::size_t lane = 0; lane < edges.size(); ++lane) {
        const Edge& edge = contact_edges_[first_edge + edges[lane]];
        batch.point_count = std::max(batch.point_count, edge.rank % collision::kMaxManifoldPoints + 1);
        batch.body_a[lane] = edge.row_a;
        batch.body_b[lane] = edge.row_b;
        batch.patches[lane] = patches_[first_edge + edges[lane]];
        batch.dynamic_a |= static_cast<unsigned>(edge.dynamic_a) << lane;
        batch.dynamic_b |= static_cast<unsigned>(edge.dynamic_b) << lane;
        batch.lightly_loaded |= static_cast<unsigned>(edge.lightly_loaded) << lane;
    }
    batch.capped = false;
    if (capped_contacts_.empty()) return;
    for (int lane = 0; lane < kLanes; ++lane) {
        const float cap = batch.patches[lane] != nullptr ? batch.patches[lane]->max_impulse : Patch{}.max_impulse;
        batch.max_impulse.values[lane] = cap;
        batch.capped = batch.capped || std::isfinite(cap);
    }
}

void Solver::collect_joints(WorldState& world, const BodyGroup& group) {
    joint_edges_.clear();
    for (const std::uint32_t index : group.joints) {
        const Joint& joint = world.joints[index];
        joint_edges_.push_back(edge_between(world.find_body(joint.body_a), world.find_body(joint.body_b)));
    }

    colouring_.sort(joint_edges_, motions_.size());
    joint_solvers_.resize(std::max(joint_solvers_.size(), group.joints.size()));
    joint_colours_.assign(1, 0);
    std::uint32_t count = 0;
    for (std::size_t colour = 0; colour < colouring_.colour_count(); ++colour) {
        for (const std::uint32_t index : colouring_.colour(colour)) {
            Joint& joint = world.joints[group.joints[index]];
            joint_solvers_[count++].attach(joint, world.find_body(joint.body_a), world.find_body(joint.body_b),
                                           joint_edges_[index].row_a, joint_edges_[index].row_b);
        }
        joint_colours_.push_back(count);
    }
}

void Solver::schedule_by_colour(std::uint32_t job, const ColourBounds& colours, std::uint32_t grain) {
    for (std::size_t colour = 0; colour + 1 < colours.size(); ++colour) {
        schedule_.add_phase(job, colours[colour], colours[colour + 1], grain);
    }
}

/// Joints come last, as a gap in one shows more than an overlap.
void Solver::schedule_pass(Pass pass, int joint_rounds) {
    schedule_by_colour(job(kContactJobs, pass), plain_colours_, kBatchGrain);
    for (int round = 0; round < joint_rounds; ++round) {
        schedule_by_colour(job(kContactJobs, pass), jointed_colours_, kBatchGrain);
        schedule_by_colour(job(kJointJobs, pass), joint_colours_, kJointGrain);
    }
}

void Solver::schedule_substeps(std::uint32_t body_count, int substeps) {
    schedule_.add_phase(kLoadBodies, 0, body_count, kBodyGrain);
    schedule_.add_phase(job(kJointJobs, Pass::kPrepare), 0, joint_colours_.back(), kJointGrain);
    schedule_.add_phase(job(kContactJobs, Pass::kPrepare), 0, batch_count_, kBatchGrain);
    for (int substep = 0; substep < substeps; ++substep) {
        schedule_.add_phase(kIntegrateVelocities, 0, body_count, 8 * kBodyGrain);
        schedule_pass(Pass::kWarmStart, 1);
        schedule_pass(Pass::kSolve, kJointRounds);
        schedule_.add_phase(kIntegratePositions, 0, body_count, kBodyGrain);
        schedule_pass(Pass::kRelax, 1);
    }
}

void Solver::schedule_ending() {
    if (std::any_of(batches_.begin(), batches_.begin() + batch_count_,
                    [](const ContactBatch& batch) { return batch.may_bounce; })) {
        for (int pass = 0; pass < kBouncePasses; ++pass) schedule_pass(Pass::kBounce, 1);
    }
    schedule_.add_phase(job(kContactJobs, Pass::kStore), 0, batch_count_, kBatchGrain);
}

void Solver::run_schedule(WorldState& world, const BodyGroup& group, const StepTimes& times) {
    const float h = times.substep;
    const ContactContext contact_context{motions_.data(),
                                         inertias_.data(),
                                         1 / h,
                                         make_softness(kContactRate / h, kContactDamping, h),
                                         make_softness(kGroundRate / h, kContactDamping, h),
                                         world.def.restitution_threshold,
                                         world.use_avx2};
    const JointContext joint_context{motions_.data(), inertias_.data(), h,
                                     make_softness(kJointRate / h, kJointDamping, h)};
    const auto run_body_job = [&](std::uint32_t body_job, std::span<const std::uint32_t> bodies) {
        const auto for_each = [&](auto work) {
            for (const std::uint32_t index : bodies) work(index, motions_[index + 1], inertias_[index + 1]);
        };
        if (body_job == kLoadBodies) {
            for_each([&](std::uint32_t index, BodyMotion& motion, BodyInertia& inertia) {
                load_body(world.bodies[world.awake[index]], world.def.gravity, times, motion, inertia);
            });
        } else if (body_job == kIntegrateVelocities) {
            for_each([&](std::uint32_t, BodyMotion& motion, BodyInertia& inertia) {
                integrate_velocity(motion, inertia, h);
            });
        } else if (body_job == kIntegratePositions) {
            integrate_positions(bodies, motions_.data(), inertias_.data(), h, world.use_avx2);
        } else {
            for_each([&](std::uint32_t index, BodyMotion& motion, BodyInertia& inertia) {
                store_body(world.bodies[world.awake[index]], times, motion, inertia);
            });
        }
    };
    schedule_.run([&](const Schedule::Block& block) {
        if (block.job >= kJointJobs) {
            for (std::uint32_t index = block.begin; index < block.end; ++index) {
                joint_solvers_[index].run_pass(static_cast<Pass>(block.job - kJointJobs), joint_context);
            }
        } else if (block.job >= kContactJobs) {
            run_contact_pass(static_cast<Pass>(block.job - kContactJobs),
                             {batches_.data() + block.begin, batches_.data() + block.end}, contact_context);
        } else {
            run_body_job(block.job, {group.bodies.data() + block.begin, group.bodies.data() + block.end});
        }
    });
}

}  // namespace physcore::dynamics
