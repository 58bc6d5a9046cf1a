#include "physcore/fracture/blow.h"

#include <cmath>
#include <map>

namespace physcore::fracture {
namespace {

/// The sums over the whole bonds of one crack.
struct CrackFace {
    float area = 0;
    float strength = 0;
    float distance_by_area = 0;
};

}  // namespace

void break_by_blow(Damage& damage, const Cluster& cluster, const Blow& blow) {
    const TreeData& tree = *damage.tree;
    // The area over which the blow's force has spread at this distance.
    const auto spread_at = [&](float away) {
        const float sizes = away / tree.leaf_size;
        return tree.leaf_bond_area * (1 + sizes * sizes);
    };
    const auto gives_way = [&](float area, float strength, float spread) {
        return blow.impulse / (damage.blow_seconds * spread) * area > strength;
    };
    std::map<std::uint32_t, CrackFace> faces;
    for (const std::uint32_t index : cluster.bonds) {
        const FractureBond& bond = tree.bonds[index];
        if (damage.broken[index] || tree.cracks[index] == kNoPiece) continue;
        CrackFace& face = faces[tree.cracks[index]];
        face.area += bond.area;
        face.strength += bond.strength;
        face.distance_by_area += bond.area * distance(bond.center, blow.point);
    }

    // Near the blow each bond fails by itself. Farther off only whole cracks open, and farthest only the coarse ones.
    for (const std::uint32_t index : cluster.bonds) {
        if (damage.broken[index]) continue;
        const FractureBond& bond = tree.bonds[index];
        bool breaks = bond.a == blow.leaf || bond.b == blow.leaf ||
                      gives_way(bond.area, bond.strength, spread_at(distance(bond.center, blow.point)));
        if (const std::uint32_t crack = tree.cracks[index]; !breaks && crack != kNoPiece) {
            const CrackFace& face = faces[crack];
            const float away = face.distance_by_area / face.area / tree.crack_reaches[crack];
            // A crack opens along a front, a leaf deep and as long as the crack is wide, which the blow must load too.
            // Else a chip beside a coarse crack would split the whole object.
            const float front = std::sqrt(face.area * tree.leaf_bond_area);
            breaks = gives_way(face.area, face.strength, spread_at(away) + front);
        }
        damage.broken[index] = breaks;
    }
}

}  // namespace physcore::fracture
