#include "physcore/cloth/cloth_model.h"

#include "physcore/cloth/limits.h"
#include "physcore/math/trig.h"

#include <algorithm>
#include <bit>
#include <span>
#include <string>

namespace physcore {
namespace {

using cloth::is_within;

template <std::size_t N>
bool are_distinct_particles(std::array<std::uint32_t, N> indices, std::size_t count) {
    std::ranges::sort(indices);
    return indices.back() < count && std::ranges::adjacent_find(indices) == indices.end();
}

template <class T, class Test>
Result<> check_each(const std::vector<T>& items, const char* name, const char* demand, Test is_sound) {
    const auto bad = std::ranges::find_if_not(items, is_sound);
    if (bad == items.end()) return {};
    return fail(std::string("cloth ") + name + " " + std::to_string(bad - items.begin()) + " must have " + demand);
}

Result<> check_cloth_numbers(const ClothModel& model) {
    if (model.particles.empty() || model.particles.size() > kMaxClothParticles)
        return fail("a cloth must have from 1 to " + std::to_string(kMaxClothParticles) + " particles");
    if (!is_within(model.damping, 0, 100)) return fail("a cloth's damping must be from 0 to 100 s");
    if (!is_within(model.drag, 0, 1000)) return fail("a cloth's drag must be from 0 to 1000 per second");
    if (!is_within(model.friction, 0, 10)) return fail("a cloth's friction must be from 0 to 10");
    if (!is_within(model.substeps_per_second, 60, 100'000))
        return fail("a cloth's substeps per second must be from 60 to 100000");
    return {};
}

/// Stable, by greedy colouring, so that sorting twice changes nothing.
template <class T, class Members>
void sort_by_colour(std::span<T> items, std::size_t particle_count, Members members_of) {
    std::vector<std::pair<std::uint32_t, std::uint32_t>> colours;
    std::vector<std::uint64_t> taken(particle_count);
    for (std::uint32_t item = 0; item < items.size(); ++item) {
        std::uint64_t used = 0;
        for (const std::uint32_t particle : members_of(items[item])) used |= taken[particle];
        // What finds all 64 colours taken comes last, and solves in batches that are not full.
        const auto colour = static_cast<std::uint32_t>(std::countr_one(used));
        colours.emplace_back(colour, item);
        if (colour == 64) continue;
        for (const std::uint32_t particle : members_of(items[item])) taken[particle] |= std::uint64_t{1} << colour;
    }
    std::ranges::sort(colours);
    const std::vector<T> unsorted(items.begin(), items.end());
    for (std::size_t index = 0; index < items.size(); ++index) items[index] = unsorted[colours[index].second];
}

}  // namespace

Result<> check_cloth_model(const ClothModel& model) {
    const std::size_t count = model.particles.size();
    const auto particle = [](const ClothParticle& p) {
        return cloth::is_place(p.position) && is_within(p.mass, 1e-12f, 1e6f) && is_within(p.weight, 0, 1) &&
               is_within(p.radius, 0, 100);
    };
    const auto triangle = [&](const std::array<std::uint32_t, 3>& t) { return are_distinct_particles(t, count); };
    const auto spring = [&](const ClothSpring& s) {
        return are_distinct_particles(std::array{s.a, s.b}, count) && is_within(s.length, 0, cloth::kFarthest) &&
               is_within(s.compliance, 0, 1e15f) && s.type <= SpringType::kBend;
    };
    const auto hinge = [&](const ClothHinge& h) {
        return are_distinct_particles(h.particles, count) && is_within(h.angle, -3.1416f, 3.1416f) &&
               is_within(h.compliance, 0, 1e15f);
    };
    std::vector<bool> tethered(count);
    const auto tether = [&](const ClothTether& t) {
        if (!are_distinct_particles(std::array{t.particle, t.pin}, count) || tethered[t.particle]) return false;
        tethered[t.particle] = true;
        return model.particles[t.pin].weight == 1 && is_within(t.length, 0, cloth::kFarthest);
    };
    for (const Result<>& result :
         {check_cloth_numbers(model),
          check_each(model.particles, "particle",
                     "a position within 1,000 km, a mass from 1e-12 to 1e6 kg, a weight from 0 to 1 and a radius "
                     "from 0 to 100 m",
                     particle),
          check_each(model.triangles, "triangle", "three different particles", triangle),
          check_each(model.springs, "spring",
                     "two different particles, a known type, a length up to 1,000 km and a compliance from 0 to 1e15",
                     spring),
          check_each(model.hinges, "hinge",
                     "four different particles, an angle from -pi to pi and a compliance from 0 to 1e15", hinge),
          check_each(model.tethers, "tether", "a particle of its own, a pin of weight 1 and a length up to 1,000 km",
                     tether)}) {
        if (!result) return result;
    }
    return {};
}

void order_in_batches(ClothModel& model) {
    // What solves last is met best, so the stiffest go there.
    std::ranges::stable_sort(model.springs, std::greater{}, &ClothSpring::type);
    for (const SpringType type : {SpringType::kBend, SpringType::kShear, SpringType::kStructural}) {
        const auto run = std::ranges::equal_range(model.springs, type, std::greater{}, &ClothSpring::type);
        sort_by_colour(std::span(run.begin(), run.end()), model.particles.size(),
                       [](const ClothSpring& spring) { return std::array{spring.a, spring.b}; });
    }
    sort_by_colour(std::span(model.hinges), model.particles.size(),
                   [](const ClothHinge& hinge) { return hinge.particles; });
}

double hinge_angle(DVec3 a, DVec3 b, DVec3 c, DVec3 d) {
    const DVec3 first = cross(b - a, c - a);
    const DVec3 second = cross(d - a, b - a);
    return trig::atan2(dot(cross(first, second), normalize(b - a)), dot(first, second));
}

}  // namespace physcore
