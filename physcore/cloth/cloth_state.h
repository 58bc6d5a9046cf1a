#pragma once

#include "physcore/cloth/cloth.h"
#include "physcore/cloth/obstacle.h"
#include "physcore/cloth/self_collision.h"

#include <array>
#include <cstdint>
#include <vector>

// A step is cut into rounds of at most a sixtieth of a second, and a round into substeps. Contacts are found once a
// round. Within it the solver moves only each particle's offset from its place at the round's start: gravity adds ten
// microns a substep, which a whole position in float would round by percents.

namespace physcore::cloth {

inline constexpr std::uint32_t kLanes = 8;

template <class T>
using Lanes = std::array<T, kLanes>;

struct alignas(32) VectorLanes {
    Lanes<float> x{};
    Lanes<float> y{};
    Lanes<float> z{};

    [[nodiscard]] Vec3 get(std::uint32_t lane) const { return {x[lane], y[lane], z[lane]}; }
    void set(std::uint32_t lane, Vec3 value) {
        x[lane] = value.x;
        y[lane] = value.y;
        z[lane] = value.z;
    }
};

/// What constraints read and write of a particle, in one load.
struct alignas(16) Mover {
    Vec3 offset;
    float inverse_mass = 0;
};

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

    /// The direction of the last push by an obstacle, and that one's `number`, or 0 before the round's first.
    VectorLanes last_push;
    Lanes<float> last_pusher{};

    /// For how much longer it has no friction, having been caught in a crease. Seconds.
    Lanes<float> slippery{};

    bool has_weights = false;
    bool has_tethers = false;
};

/// Eight constraints on `N` particles each, none shared. Spare lanes use particles past the real ones.
template <std::size_t N>
struct ConstraintBatch {
    std::array<Lanes<std::uint32_t>, N> particles{};

    /// From the first particle to each other one when the round starts.
    std::array<VectorLanes, N - 1> spans;

    /// A length, or an angle with its sine and cosine.
    Lanes<float> rest{};
    Lanes<float> compliance{};

    /// By how much the constraint overshoots, to make up for what the others undo. See `begin_round` in solver.inl.
    Lanes<float> lead{};

    /// The stretch or fold that its compliance gave it in the last substep.
    Lanes<float> yielded{};
};

struct SpringBatch : ConstraintBatch<2> {
    /// The extension, below 0, past which it pushes no harder.
    Lanes<float> buckling{};
};

struct HingeBatch : ConstraintBatch<4> {
    Lanes<float> rest_sine{};
    Lanes<float> rest_cosine{};
};

struct ClothState {
    ClothDef def;
    bool use_avx2 = false;

    float round_seconds = 0;
    float substep_seconds = 0;

    /// Without its springs and hinges, which are in the batches.
    ClothModel model;

    /// Padded to whole blocks, and then by a block of spares.
    std::vector<Mover> movers;

    /// The same again, holding where each particle starts the round in place of its offset.
    std::vector<Mover> starts;
    std::vector<ParticleBlock> blocks;
    std::vector<SpringBatch> springs;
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
    std::vector<std::array<std::uint32_t, 2>> loose_edges;
    std::vector<std::array<std::uint32_t, 3>> loose_triangles;
    float longest_edge = 0;
    float least_radius = 0;

    /// How far a target goes in this round, at most.
    float target_travel = 0;

    std::vector<Vec3> area_vectors;
    std::vector<float> clearances;
    SelfCollision self;

    /// In this substep so far.
    [[nodiscard]] Vec3 motion(std::uint32_t particle) const {
        return movers[particle].offset - blocks[particle / kLanes].previous.get(particle % kLanes);
    }
};

}  // namespace physcore::cloth
