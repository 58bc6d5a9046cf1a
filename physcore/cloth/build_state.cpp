#include "physcore/cloth/limits.h"
#include "physcore/cloth/solver.h"
#include "physcore/math/trig.h"

#include <algorithm>
#include <numeric>

namespace physcore::cloth {
namespace {

/// A diagonal buckles at this share of its length, as fabric does. If it pushed on, a quad that had folded flat could
/// lock there, and tear at its neighbours.
constexpr float kShearBuckling = 0.02f;

/// Puts constraints into lanes in the order given, and begins a new batch where one would meet a particle twice.
template <class Batch>
class BatchPacker {
public:
    BatchPacker(std::vector<Batch>& batches, const ClothState& state)
        : batches_(&batches), state_(&state), batch_of_(state.positions.size(), 0) {}

    /// The lane in the last batch.
    template <std::size_t N>
    std::uint32_t add(const std::array<std::uint32_t, N>& particles, float rest, float compliance) {
        const auto is_taken = [&](std::uint32_t particle) { return batch_of_[particle] == batches_->size(); };
        if (used_ == kLanes || std::ranges::any_of(particles, is_taken)) {
            const auto first_spare = static_cast<std::uint32_t>(state_->movers.size() - kLanes);
            for (Lanes<std::uint32_t>& lanes : batches_->emplace_back().particles)
                std::iota(lanes.begin(), lanes.end(), first_spare);
            used_ = 0;
        }
        Batch& batch = batches_->back();
        for (std::size_t member = 0; member < N; ++member) {
            batch.particles[member][used_] = particles[member];
            batch_of_[particles[member]] = batches_->size();
        }
        batch.rest[used_] = rest;
        batch.compliance[used_] = compliance;
        return used_++;
    }

private:
    std::vector<Batch>* batches_;
    const ClothState* state_;
    std::vector<std::size_t> batch_of_;
    std::uint32_t used_ = kLanes;
};

void build_particles(ClothState& state) {
    const std::size_t count = state.model.particles.size();
    state.blocks.resize((count + kLanes - 1) / kLanes);
    state.movers.resize((state.blocks.size() + 1) * kLanes);
    state.starts.resize(state.movers.size());
    state.velocities.resize(count);
    state.area_vectors.resize(count);
    state.clearances.resize(count);
    state.least_radius = kFarthest;
    for (ParticleBlock& block : state.blocks) block.reach.fill(1e30f);
    for (std::uint32_t index = 0; index < count; ++index) {
        const ClothParticle& particle = state.model.particles[index];
        ParticleBlock& block = state.blocks[index / kLanes];
        state.positions.push_back(particle.position);
        state.movers[index].inverse_mass = particle.weight < 1 ? 1 / particle.mass : 0;
        block.radius[index % kLanes] = particle.radius;
        state.least_radius = std::min(state.least_radius, particle.radius);
        if (particle.weight > 0) {
            block.has_weights = true;
            state.led.push_back(index);
        }
    }
    state.last_targets = state.next_targets = state.positions;
    std::erase_if(state.model.tethers,
                  [&](const ClothTether& t) { return state.movers[t.particle].inverse_mass == 0; });
    for (const ClothTether& tether : state.model.tethers) {
        ParticleBlock& block = state.blocks[tether.particle / kLanes];
        block.has_tethers = true;
        block.reach[tether.particle % kLanes] = tether.length;
    }
}

void build_surface(ClothState& state) {
    const auto is_loose = [&](std::uint32_t particle) { return state.movers[particle].inverse_mass > 0; };
    for (const auto& triangle : state.model.triangles) {
        if (std::ranges::all_of(triangle, is_loose)) state.loose_triangles.push_back(triangle);
        for (std::size_t side = 0; side < 3; ++side) {
            const auto [a, b] = std::minmax(triangle[side], triangle[(side + 1) % 3]);
            if (!is_loose(a) || !is_loose(b)) continue;
            state.loose_edges.push_back({a, b});
            state.longest_edge = std::max(state.longest_edge, distance(state.positions[a], state.positions[b]));
        }
    }
    std::ranges::sort(state.loose_edges);
    state.loose_edges.erase(std::ranges::unique(state.loose_edges).begin(), state.loose_edges.end());
}

/// A structural spring is solved as two of half its stiffness, side by side, in two passes. That halves what the solver
/// itself gives, for less than the 1.4 times as many substeps that would do so.
void build_springs(ClothState& state) {
    BatchPacker packer(state.springs, state);
    for (const bool is_second_pass : {false, true}) {
        for (const ClothSpring& spring : state.model.springs) {
            const bool is_halved = spring.type == SpringType::kStructural;
            if (is_second_pass && !is_halved) continue;
            const std::uint32_t lane = packer.add(std::array{spring.a, spring.b}, spring.length,
                                                  spring.compliance * (is_halved ? 2.0f : 1.0f));
            state.springs.back().buckling[lane] =
                -spring.length * (spring.type == SpringType::kShear ? kShearBuckling : 1);
        }
    }
}

}  // namespace

void build_state(ClothState& state) {
    ClothModel& model = state.model;
    order_in_batches(model);
    build_particles(state);
    build_surface(state);
    if (model.self_collision) state.self.prepare(model);

    build_springs(state);
    BatchPacker hinges(state.hinges, state);
    for (const ClothHinge& hinge : model.hinges) {
        const std::uint32_t lane = hinges.add(hinge.particles, hinge.angle, hinge.compliance);
        state.hinges.back().rest_sine[lane] = static_cast<float>(trig::sin(hinge.angle));
        state.hinges.back().rest_cosine[lane] = static_cast<float>(trig::cos(hinge.angle));
    }
    model.springs = {};
    model.hinges = {};
}

}  // namespace physcore::cloth
