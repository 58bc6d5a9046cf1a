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
    state.least_radius = kFarthest;
    for (ParticleBlock& block : state.blocks) block.reach.fill(1e30f);
    for (std::uint32_t index = 0; index < count; ++index) {
        const ClothParticle& particle = state.model.particles[index];
        ParticleBlock& block = state.blocks[index / kLanes];
        state.positions.push_back(particle.position);
        state.movers[index].inverse_mass = particle.weight < 1 ? 1 / particle.mass : 0;
        block.used |= 1U << (index % kLanes);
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

/// Each part begins with its lowest particle, by which they are sorted, so that those of a block lie together.
template <std::size_t N>
Surface<N> pack_surface(ClothState& state, std::vector<std::array<std::uint32_t, N>> parts) {
    for (auto& part : parts) std::ranges::sort(part);
    std::ranges::sort(parts);
    parts.erase(std::ranges::unique(parts).begin(), parts.end());
    Surface<N> surface;
    surface.batches.resize((parts.size() + kLanes - 1) / kLanes);
    surface.of_blocks.resize(state.blocks.size());
    for (std::uint32_t index = 0; index < parts.size(); ++index) {
        const std::uint32_t first = parts[index][0];
        const std::uint32_t lane = index % kLanes;
        SurfaceBatch<N>& batch = surface.batches[index / kLanes];
        float& longest = state.blocks[first / kLanes].longest_edge[first % kLanes];
        batch.used |= 1U << lane;
        batch.radius[lane] = kFarthest;
        for (std::size_t member = 0; member < N; ++member) {
            const std::uint32_t particle = batch.particles[member][lane] = parts[index][member];
            batch.radius[lane] = std::min(batch.radius[lane], state.model.particles[particle].radius);
            longest = std::max(longest, distance(state.positions[first], state.positions[particle]));
        }
        state.longest_edge = std::max(state.longest_edge, longest);
        auto& [begin, end] = surface.of_blocks[first / kLanes];
        if (end == 0) begin = index / kLanes;
        end = index / kLanes + 1;
    }
    return surface;
}

void build_surface(ClothState& state) {
    const auto is_loose = [&](std::uint32_t particle) { return state.movers[particle].inverse_mass > 0; };
    std::vector<std::array<std::uint32_t, 2>> edges;
    std::vector<std::array<std::uint32_t, 3>> triangles;
    for (const auto& triangle : state.model.triangles) {
        if (std::ranges::all_of(triangle, is_loose)) triangles.push_back(triangle);
        for (std::size_t side = 0; side < 3; ++side) {
            const std::array edge{triangle[side], triangle[(side + 1) % 3]};
            if (std::ranges::all_of(edge, is_loose)) edges.push_back(edge);
        }
    }
    state.edges = pack_surface(state, std::move(edges));
    state.triangles = pack_surface(state, std::move(triangles));
}

/// A structural spring is solved as several that share its stiffness, side by side, one in each pass.
void build_springs(ClothState& state) {
    BatchPacker threads(state.threads, state);
    BatchPacker soft_springs(state.soft_springs, state);
    for (const ClothSpring& spring : state.model.springs) {
        const bool is_thread = spring.type == SpringType::kStructural;
        const std::uint32_t lane = (is_thread ? threads : soft_springs)
                                       .add(std::array{spring.a, spring.b}, spring.length,
                                            spring.compliance * static_cast<float>(is_thread ? kPasses : 1));
        SpringBatch& batch = (is_thread ? state.threads : state.soft_springs).back();
        batch.inverse_masses[0][lane] = state.movers[spring.a].inverse_mass;
        batch.inverse_masses[1][lane] = state.movers[spring.b].inverse_mass;
        batch.buckling[lane] = -spring.length * (spring.type == SpringType::kShear ? kShearBuckling : 1);
    }
}

}  // namespace

void build_state(ClothState& state) {
    ClothModel& model = state.model;
    order_in_batches(model);
    build_particles(state);
    build_surface(state);
    if (model.self_collision) {
        state.self.prepare(model);
        state.layers.prepare(model, state.self.radii());
    }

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
