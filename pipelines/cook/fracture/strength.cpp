#include "pipelines/cook/fracture/strength.h"

#include "pipelines/validate/fracture/fracture_trial.h"

#include <algorithm>

namespace pipelines {
namespace {

using formats::CookedBond;
using formats::CookedFracture;

/// What the object's weight asks of a bond, it bears this many times over.
constexpr double kSafetyFactor = 3;

/// `fracture.break_speed` holds for up to this many leaves. With more, the material stays as strong, and a piece comes
/// off as much more easily as its faces are smaller.
constexpr double kUsualLeafCount = 16;

/// More than any weight, and within what the runtime takes. Newtons.
constexpr float kUnbreakable = 1e24f;

/// For each piece, the sum over its bonds.
std::vector<double> sum_by_leaf(const CookedFracture& fracture, float CookedBond::* property) {
    std::vector<double> sums(fracture.pieces.size());
    for (const CookedBond& bond : fracture.bonds) {
        sums[bond.a] += bond.*property;
        if (bond.b >= 0) sums[bond.b] += bond.*property;
    }
    return sums;
}

/// By Newton's method, since the library's differs between processors. `value` is from 0 to 1.
double cube_root(double value) {
    double root = 1;
    for (int step = 0; step < 64; ++step) root = (2 * root + value / (root * root)) / 3;
    return root;
}

/// The stress at which stopping the whole object from `speed` just frees the median leaf. Pascals.
double stress_for_speed(const CookedFracture& fracture, double speed) {
    const std::vector<double> by_piece = sum_by_leaf(fracture, &CookedBond::area);
    std::vector<double> areas;
    for (const std::uint32_t leaf : formats::leaf_pieces(fracture)) areas.push_back(by_piece[leaf]);
    std::ranges::sort(areas);
    const double side = cube_root(std::min(kUsualLeafCount / static_cast<double>(areas.size()), 1.0));
    return fracture.pieces[0].mass.mass * speed * side * side / (physcore::kBlowSeconds * areas[areas.size() / 2]);
}

/// The object can then stand on any one of its pieces.
void bear_whole_weight(CookedFracture& fracture) {
    const double weight = fracture.pieces[0].mass.mass * length(physcore::WorldDef{}.gravity);
    const std::vector<double> strengths = sum_by_leaf(fracture, &CookedBond::strength);
    for (CookedBond& bond : fracture.bonds) {
        const double weaker = std::min(strengths[bond.a], strengths[bond.b]);
        bond.strength *= static_cast<float>(std::max(kSafetyFactor * weight / weaker, 1.0));
    }
}

/// Loads do not depend on strengths, so they are found on a copy that nothing breaks.
physcore::Result<> bear_resting_loads(formats::CookedAsset asset, CookedFracture& fracture, double hertz) {
    auto copy = std::make_shared<CookedFracture>(CookedFracture{.bonds = fracture.bonds});
    for (const formats::CookedPiece& piece : fracture.pieces)
        copy->pieces.push_back({piece.parent, piece.shapes, piece.mass});
    for (CookedBond& bond : copy->bonds) bond.strength = kUnbreakable;
    asset.fracture = copy;
    const physcore::Result<RestingObject> object = RestingObject::make(asset, hertz);
    if (!object) return physcore::fail(object.error());
    const auto trial = FractureTrial::make(*object);
    if (!trial) return physcore::fail(trial.error());
    return (*trial)->run_for(kRestingSeconds * object->slowness).map([&] {
        const std::span<const float> strains = (*trial)->peak_strains();
        for (std::size_t index = 0; index < strains.size(); ++index) {
            const auto needed = static_cast<float>(kSafetyFactor * strains[index] * kUnbreakable);
            fracture.bonds[index].strength = std::max(fracture.bonds[index].strength, needed);
        }
    });
}

}  // namespace

physcore::Result<> set_bond_strengths(const formats::CookedAsset& asset, CookedFracture& fracture,
                                      const formats::Settings& settings) {
    glue_islands(asset, fracture);
    if (fracture.bonds.empty()) return {};
    const double stress =
        settings.fracture_strength.value_or(stress_for_speed(fracture, settings.fracture_break_speed));
    for (CookedBond& bond : fracture.bonds)
        bond.strength = static_cast<float>(std::clamp<double>(stress * bond.area, 1 / kUnbreakable, kUnbreakable));
    if (settings.fracture_strength) return {};

    if (std::ranges::none_of(fracture.bonds, [](const CookedBond& bond) { return bond.b < 0; }))
        bear_whole_weight(fracture);
    return bear_resting_loads(asset, fracture, settings.sim_hz);
}

}  // namespace pipelines
