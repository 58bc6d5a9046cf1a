#include "physcore/math/random.h"
#include "pipelines/geometry/linear_algebra.h"
#include "pipelines/geometry/mass/mass.h"
#include "pipelines/kinds/character/cook/plan.h"
#include "pipelines/kinds/character/ragdoll_facts.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

namespace pipelines::character {

using physcore::RagdollBody;
using physcore::RagdollDef;

namespace {

/// A thin limb spins about its length too easily for joints to hold it, so no moment of inertia is less than this
/// share of the greatest.
constexpr double kLeastMoment = 0.7;

/// Nor less than this share of its mass times the square of the way to its farthest joint. A body that turns more
/// easily than it moves passes a pull from one joint to the next too slowly. Both shares are chosen for engines that
/// take one step in a tick; with more, a ragdoll is slow to come to rest.
constexpr double kLeverMoment = 0.8;

/// Mass over the cube of size, in kg/m3: 130 kg at 1.8 m. A solid cartoon that tall would weigh as much as a car.
constexpr double kHeaviestBuild = 22;

/// The same for any other creature. It is a brown bear's: 370 kg at 2.2 m.
constexpr double kHeaviestBeast = 35;

/// Of the whole mass. A person's is 8%.
constexpr double kMostHead = 0.15;

/// A person's is 11 to 12% (de Leva 1996).
constexpr double kLeastPelvis = 0.12;

/// How many times heavier than a limb the trunk of a figure with many limbs may be.
constexpr double kTrunkRatio = 10;

/// A person's chest or pelvis carries three or four, and a beast on four legs ends in six: feet, head and tail.
constexpr std::size_t kManyBranches = 5;
constexpr int kManyEnds = 7;

/// The share of a body's volume that is its own, when what several shapes hold is split among them.
double unshared_fraction(const RagdollDef& def, const RagdollBody& body) {
    constexpr int kTries = 1000;
    std::vector<const RagdollBody*> others;
    for (const RagdollBody& other : def.bodies) {
        if (&other != &body && other.shape.bounds(other.bind).overlaps(body.shape.bounds(body.bind))) {
            others.push_back(&other);
        }
    }
    // Mirrored bodies should weigh alike, so all draw the same points.
    physcore::Random random(1);
    const physcore::Aabb& bounds = body.shape.bounds();
    double inside = 1;
    double own = 1;
    for (int attempt = 0; attempt < kTries; ++attempt) {
        const DVec3 point = to_double(body.bind) *
                            (to_double(bounds.center()) + multiply(random.in_cube(0.5), to_double(bounds.size())));
        if (distance_outside(body, point) > 0) continue;
        const auto holders = std::ranges::count_if(
            others, [&](const RagdollBody* other) { return distance_outside(*other, point) < 0; });
        inside += 1;
        own += 1 / static_cast<double>(1 + holders);
    }
    return own / inside;
}

/// Volume alone gives a cartoon a head that holds it upside down, and light hips to a rig whose thighs and waist have
/// most of the skin there.
void balance_humanoid(const Plan& plan, std::vector<double>& masses) {
    const auto head = std::ranges::find(plan.bodies, BodyPart::kHead, &PlannedBody::part) - plan.bodies.begin();
    double whole = std::accumulate(masses.begin(), masses.end(), 0.0);
    if (head > 0 && head < std::ssize(masses)) {
        whole -= masses[head];
        masses[head] = std::min(masses[head], whole * kMostHead / (1 - kMostHead));
        whole += masses[head];
    }
    masses[0] = std::max(masses[0], kLeastPelvis * whole);
}

/// The body that most limbs hang from, if they are so many that even masses would leave it a small share.
std::optional<std::size_t> crowded_trunk(const Plan& plan) {
    const auto branches = [](const PlannedBody& body) { return body.children.size(); };
    const auto trunk = std::ranges::max_element(plan.bodies, {}, branches);
    // A humanoid is crowded only when it is a mascot: one big body, with a stub for each limb.
    if (plan.bearing && branches(*trunk) + 1 < plan.bodies.size()) return std::nullopt;
    if (branches(*trunk) < kManyBranches && std::ranges::count(plan.bodies, 0U, branches) < kManyEnds)
        return std::nullopt;
    return trunk - plan.bodies.begin();
}

/// Raises the lighter of each joined pair, and takes that from all. Masses that the settings give are left alone.
/// A crowded `trunk` becomes the heaviest body, and bodies that branch may then be `kTrunkRatio` times their limbs.
std::vector<double> bound_ratios(const Plan& plan, double ratio, std::optional<std::size_t> trunk, double free_total,
                                 std::vector<double> masses) {
    const auto is_free = [&](std::size_t body) { return !plan.bodies[body].rule.mass_kg; };
    // Contacts are as stiff as the lighter body is heavy, and a hand must bear the trunk that lies on it.
    double heaviest = 0;
    for (std::size_t body = 0; body < masses.size(); ++body)
        heaviest = std::max(heaviest, is_free(body) ? masses[body] : 0);
    for (double& mass : masses) mass = std::max(mass, heaviest / (trunk ? kTrunkRatio : ratio * ratio));
    if (trunk) masses[*trunk] = heaviest;
    for (bool raised = true; raised;) {
        raised = false;
        for (std::size_t body = 1; body < masses.size(); ++body) {
            const auto parent = static_cast<std::size_t>(plan.bodies[body].parent);
            const auto [light, heavy] =
                masses[body] < masses[parent] ? std::pair{body, parent} : std::pair{parent, body};
            if (trunk && heavy == parent && plan.bodies[parent].children.size() > 1) continue;
            if (!is_free(light) || !is_free(heavy) || masses[light] >= masses[heavy] / ratio) continue;
            masses[light] = masses[heavy] / ratio;
            raised = true;
        }
    }
    double sum = 0;
    for (std::size_t body = 0; body < masses.size(); ++body) sum += is_free(body) ? masses[body] : 0;
    for (std::size_t body = 0; body < masses.size(); ++body) {
        masses[body] = plan.bodies[body].rule.mass_kg.value_or(masses[body] * free_total / sum);
    }
    return masses;
}

/// From a body's centre of mass to its farthest joint.
double longest_lever(const Rig& rig, const Plan& plan, const RagdollDef& def, std::size_t index) {
    const RagdollBody& body = def.bodies[index];
    const auto lever_to = [&](int bone) {
        return distance(to_float(rig.position(bone)), body.bind * body.mass.center);
    };
    float longest = index > 0 ? lever_to(body.bone) : 0;
    for (const int child : plan.bodies[index].children) longest = std::max(longest, lever_to(def.bodies[child].bone));
    return longest;
}

physcore::Mat3 steadied(const physcore::DMat3& inertia, double least) {
    const auto [axes, moments] = principal_axes_of(inertia);
    least = std::max(least, kLeastMoment * max_component(moments));
    const physcore::DMat3 raised =
        axes * physcore::DMat3::diagonal(max(moments, DVec3{least, least, least})) * transpose(axes);
    return to_float((raised + transpose(raised)) * 0.5);
}

}  // namespace

physcore::Result<double> share_mass(const Rig& rig, const Plan& plan, const formats::Settings& settings,
                                    RagdollDef& def) {
    const double density = settings.stated.contains("mass.density") ? settings.mass.density : settings.ragdoll.density;
    std::vector<double> masses;
    double volume = 0;
    double free_total = 0;
    double stated_total = 0;
    for (RagdollBody& body : def.bodies) {
        const physcore::Result<physcore::MassProperties> unit = compute_mass_properties(body.shape, 1.0f);
        if (!unit) return physcore::fail(unit.error());
        body.mass = *unit;
        const std::optional<double> stated = plan.bodies[masses.size()].rule.mass_kg;
        masses.push_back(density * unit->mass * unshared_fraction(def, body));
        volume += masses.back() / density;
        (stated ? stated_total : free_total) += stated.value_or(masses.back());
    }
    if (!settings.stated.contains("mass.density") && !settings.stated.contains("ragdoll.density")) {
        const double size = ragdoll_size(def);
        const double build = plan.bearing ? kHeaviestBuild : kHeaviestBeast;
        free_total *= std::min(1.0, build * size * size * size / (density * volume));
    }
    if (settings.mass.kg && free_total > 0) {
        free_total = *settings.mass.kg - stated_total;
        if (free_total <= 0) {
            return physcore::fail(
                fmt::format("the masses in ragdoll.bones add up to {:g} kg, which leaves nothing of "
                            "mass.kg for the other bodies",
                            stated_total));
        }
    }
    if (plan.bearing) balance_humanoid(plan, masses);
    const double ratio = settings.ragdoll.max_mass_ratio;
    const std::vector<double> even = bound_ratios(plan, ratio, std::nullopt, free_total, masses);
    const bool is_bound = settings.stated.contains("ragdoll.max_mass_ratio");
    masses = bound_ratios(plan, ratio, is_bound ? std::nullopt : crowded_trunk(plan), free_total, masses);
    for (std::size_t index = 0; index < masses.size(); ++index) {
        physcore::MassProperties& mass = def.bodies[index].mass;
        const double lever = longest_lever(rig, plan, def, index);
        // A light limb keeps the inertia that an even share would give it, so that its joints hold the trunk.
        const double turning = std::max(masses[index], even[index]);
        mass.inertia =
            steadied(to_double(mass.inertia) * (turning / mass.mass), kLeverMoment * turning * lever * lever);
        mass.mass = static_cast<float>(masses[index]);
    }
    return volume;
}

}  // namespace pipelines::character
