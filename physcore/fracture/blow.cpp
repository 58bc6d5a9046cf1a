#include "physcore/fracture/blow.h"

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
    const auto gives_way = [&](float area, float strength, float away) {
        const float sizes = away / tree.leaf_size;
        const float stress = blow.impulse / (damage.blow_seconds * tree.leaf_bond_area * (1 + sizes * sizes));
        return stress * area > strength;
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
                      gives_way(bond.area, bond.strength, distance(bond.center, blow.point));
        if (const std::uint32_t crack = tree.cracks[index]; !breaks && crack != kNoPiece) {
            const CrackFace& face = faces[crack];
            breaks = gives_way(face.area, face.strength, face.distance_by_area / face.area / tree.crack_reaches[crack]);
        }
        damage.broken[index] = breaks;
    }
}

}  // namespace physcore::fracture
