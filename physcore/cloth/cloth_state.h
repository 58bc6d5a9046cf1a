#pragma once

#include "physcore/cloth/cloth.h"
#include "physcore/cloth/lanes.h"
#include "physcore/cloth/layers.h"
#include "physcore/cloth/obstacle.h"
#include "physcore/cloth/self_collision.h"

#include <array>
#include <cstdint>
#include <vector>

// A step is cut into rounds of at most a sixtieth of a second, and a round into substeps. Contacts are found once a
// round. Within it the solver moves only each particle's offset from its place at the round's start: gravity adds ten
// microns a substep, which a whole position in float would round by percents.

namespace physcore::cloth {

/// Over the structural springs, in each substep.
inline constexpr std::size_t kPasses = 2;

/// The rest of eight particles.
struct ParticleBlock {
    VectorLanes start;

    /// The offset before this substep.
    VectorLanes previous;
    VectorLanes acceleration;

    /// The unit normal, and the air's drag along it per unit of mass and of speed squared.
    VectorLanes normal;
    Lanes<float> sail{};

    /// The target as an offset when the round starts, its travel in the round, and the share of the way to it that a
    /// substep goes.
    VectorLanes target;
    VectorLanes target_travel;
    Lanes<float> follow{};

    /// The same for the tether's pin. Without a tether, `reach` is huge.
    VectorLanes pin;
    VectorLanes pin_travel;
    Lanes<float> reach{};

    Lanes<float> radius{};

    /// Of the triangles in `ClothState::triangles` and the edges in `edges` that begin at it.
    Lanes<float> longest_edge{};

    /// The direction of the last push by an obstacle, and that one's `number`, or 0 before the round's first.
    VectorLanes last_push;
    Lanes<float> last_pusher{};

    /// For how much longer it has no friction, having been caught in a crease. Seconds.
    Lanes<float> slippery{};

    /// How far the fastest would go in this round.
    float stray = 0;

    /// A bit for each lane that holds a particle.
    unsigned used = 0;
    bool has_weights = false;
    bool has_tethers = false;
};

/// Eight constraints on `N` particles each, none shared. Spare lanes use particles past the real ones.
template <std::size_t N>
struct alignas(32) ConstraintBatch {
    std::array<Lanes<std::uint32_t>, N> particles{};

    /// A length, or an angle.
    Lanes<float> rest{};
    Lanes<float> compliance{};

    /// By how much the constraint overshoots, to make up for what the others undo. See `begin_round` in solver.inl.
    Lanes<float> lead{};
};

struct SpringBatch : ConstraintBatch<2> {
    /// From one start to the other, laid out as `Ends` in solver.inl.
    std::array<Lanes<float>, 4> spans{};
    std::array<Lanes<float>, 2> inverse_masses{};

    /// The extension, below 0, past which it pushes no harder.
    Lanes<float> buckling{};

    /// The stretch that its compliance gave it in each pass of the last substep.
    std::array<Lanes<float>, kPasses> yielded{};
};

struct HingeBatch : ConstraintBatch<4> {
    /// From the first particle to each other one when the round starts.
    std::array<VectorLanes, 3> spans;
    Lanes<float> rest_sine{};
    Lanes<float> rest_cosine{};

    /// The fold that its compliance gave it in the last substep.
    Lanes<float> yielded{};
};

struct ClothState {
    ClothDef def;
    bool use_avx2 = false;

    float round_seconds = 0;
    float substep_seconds = 0;

    /// The angle through which the spring of a contact with itself swings in a substep.
    float contact_swing = 0;

    /// Without its springs and hinges, which are in the batches.
    ClothModel model;

    /// Padded to whole blocks, and then by a block of spares.
    std::vector<Mover> movers;

    /// The same again, holding where each particle starts the round in place of its offset.
    std::vector<Mover> starts;
    std::vector<ParticleBlock> blocks;

    /// The structural springs, and the rest.
    std::vector<SpringBatch> threads;
    std::vector<SpringBatch> soft_springs;

    /// The batches of `threads` in which one is near its limit in this round, in order. See `kHasPulled`.
    std::vector<std::uint32_t> taut;
    std::vector<HingeBatch> hinges;

    /// As of the round's start.
    std::vector<Vec3> positions;
    std::vector<Vec3> velocities;

    /// The particles that have a weight.
    std::vector<std::uint32_t> led;
    std::vector<Vec3> last_targets;
    std::vector<Vec3> next_targets;

    /// Empty when none was added.
    std::vector<Vec3> forces;
    Vec3 wind;

    std::vector<ClothCollider> colliders;
    std::vector<Transform> last_poses;
    std::vector<Obstacle> obstacles;

    /// The sides and the triangles that have no pinned corner, and the longest such side.
    Surface<2> edges;
    Surface<3> triangles;
    float longest_edge = 0;
    float least_radius = 0;

    /// How far a target goes in this round, at most.
    float target_travel = 0;

    std::vector<Vec3> area_vectors;
    std::vector<NearBlock> near_blocks;
    SelfCollision self;
    Layers layers;

    /// In this substep so far.
    [[nodiscard]] Vec3 motion(std::uint32_t particle) const {
        return movers[particle].offset - blocks[particle / kLanes].previous.get(particle % kLanes);
    }
};

}  // namespace physcore::cloth
