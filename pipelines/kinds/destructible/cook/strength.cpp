#include "physcore/fracture/strain.h"
#include "physcore/geometry/disjoint_sets.h"
#include "pipelines/kinds/destructible/cook/steps.h"
#include "pipelines/kinds/destructible/fracture_trial.h"

#include <algorithm>

namespace pipelines::destructible {
namespace {

using formats::CookedBond;
using formats::CookedFracture;
using physcore::Aabb;
using physcore::Vec3;

/// The side of the face that glue is given, as a share of the smaller piece's diagonal.
constexpr float kGlueWidth = 0.15f;

/// For each piece, the first that it is bonded to by any path. Anchors all meet in the root, which is no leaf then.
std::vector<std::uint32_t> bonded_groups(const formats::CookedFracture& fracture) {
    physcore::DisjointSets groups(fracture.pieces.size());
    for (const formats::CookedBond& bond : fracture.bonds) groups.join(bond.a, std::max(bond.b, 0));
    return std::move(groups).names();
}

/// The gap between two boxes, and a little of that between their middles to choose among boxes that overlap.
float glue_distance(const Aabb& a, const Aabb& b) {
    return length(max(max(a.low - b.high, b.low - a.high), Vec3{})) + 0.1f * distance(a.center(), b.center());
}

/// What the object's weight asks of a bond, it bears this many times over.
constexpr double kSafetyFactor = 3;

/// `fracture.break_speed` holds for up to this many leaves. With more, the material stays as strong, and a piece comes
/// off as much more easily as its faces are smaller.
constexpr double kUsualLeafCount = 16;

/// More than any weight, and within what the runtime takes. Newtons.
constexpr float kUnbreakable = 1e24f;

/// Of the points tried times the bonds. Many bonds brace each other, and need few.
constexpr std::size_t kMaxBendingWork = 4000;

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

/// The stress at which stopping all but the panes from `speed` just frees their median leaf. A shard of a pane is freed
/// by stopping only itself, so that a thrown stone breaks a window. Pascals.
double stress_for_speed(const CookedFracture& fracture, double speed, const std::vector<bool>& is_pane, bool of_panes) {
    const std::vector<double> by_piece = sum_by_leaf(fracture, &CookedBond::area);
    std::vector<double> areas;
    double mass = 0;
    for (const std::uint32_t leaf : formats::leaf_pieces(fracture)) {
        if (is_pane[leaf] != of_panes) continue;
        areas.push_back(by_piece[leaf]);
        mass += fracture.pieces[leaf].mass.mass;
    }
    if (areas.empty()) return 0;
    std::ranges::sort(areas);
    if (of_panes) mass /= static_cast<double>(areas.size());
    const double side = cube_root(std::min(kUsualLeafCount / static_cast<double>(areas.size()), 1.0));
    return mass * speed * side * side / (physcore::kBlowSeconds * areas[areas.size() / 2]);
}

/// The object can then stand on any one of its pieces, but for glass that a frame keeps off the floor.
void bear_whole_weight(CookedFracture& fracture, const std::vector<bool>& is_pane) {
    const bool is_framed =
        std::ranges::any_of(formats::leaf_pieces(fracture), [&](std::uint32_t leaf) { return !is_pane[leaf]; });
    const double weight = fracture.pieces[0].mass.mass * length(physcore::WorldDef{}.gravity);
    const std::vector<double> strengths = sum_by_leaf(fracture, &CookedBond::strength);
    for (CookedBond& bond : fracture.bonds) {
        if (is_framed && (is_pane[bond.a] || is_pane[bond.b])) continue;
        const double weaker = std::min(strengths[bond.a], strengths[bond.b]);
        bond.strength *= static_cast<float>(std::max(kSafetyFactor * weight / weaker, 1.0));
    }
}

/// Loads do not depend on strengths, so they can be found on a copy, without its meshes, whose bonds `edit` changes.
template <class Edit>
formats::CookedAsset with_bonds(formats::CookedAsset asset, const CookedFracture& fracture, Edit edit) {
    auto copy = std::make_shared<CookedFracture>(CookedFracture{.bonds = fracture.bonds});
    for (const formats::CookedPiece& piece : fracture.pieces)
        copy->pieces.push_back({piece.parent, piece.shapes, piece.mass});
    std::ranges::for_each(copy->bonds, edit);
    asset.fracture = copy;
    return asset;
}

/// The corners of the leaves' boxes that lie farthest from the centre and from each other.
std::vector<physcore::Vec3> outer_points(const physcore::FractureTree& tree, std::size_t count) {
    const physcore::Vec3 center = tree.pieces()[0].mass.center;
    std::vector<std::pair<float, physcore::Vec3>> corners;
    for (const std::uint32_t leaf : tree.leaves()) {
        const physcore::Aabb& box = tree.pieces()[leaf].shape.bounds();
        physcore::Vec3 corner;
        for (int axis = 0; axis < 3; ++axis)
            corner[axis] = box.center()[axis] < center[axis] ? box.low[axis] : box.high[axis];
        corners.emplace_back(distance(corner, center), corner);
    }
    std::vector<physcore::Vec3> points;
    while (points.size() < std::min(count, corners.size())) {
        points.push_back(std::ranges::max(corners, {}, [](const auto& corner) { return corner.first; }).second);
        for (auto& [away, corner] : corners) away = std::min(away, distance(corner, points.back()));
    }
    return points;
}

/// However a loose object lies, what holds it up is a blend of single forces as large as its weight, so no pose bends a
/// bond more than the worst of those. Raising only the bending strength leaves a thin object as easy to shatter.
physcore::Result<> bear_bending(const formats::CookedAsset& asset, CookedFracture& fracture) {
    const auto tree = formats::make_fracture_tree(with_bonds(asset, fracture, [](CookedBond& bond) {
        bond.strength = kUnbreakable;
        bond.bending = 1;
    }));
    if (!tree) return physcore::fail(tree.error());
    const physcore::fracture::Damage whole{tree->data(), std::vector<bool>(fracture.bonds.size())};
    const physcore::fracture::Cluster cluster = find_clusters(whole, tree->leaves()).front();
    const physcore::Vec3 gravity = physcore::WorldDef{}.gravity;
    const auto bear = [&](std::span<const physcore::fracture::PointLoad> loads) {
        const std::vector<float> moments = find_strains(whole, cluster, gravity, loads);
        for (std::size_t place = 0; place < moments.size(); ++place) {
            CookedBond& bond = fracture.bonds[cluster.bonds[place]];
            bond.bending = std::max(bending_strength(bond), static_cast<float>(kSafetyFactor * moments[place]));
        }
    };
    if (cluster.anchored) {
        bear({});
        return {};
    }
    const float weight = cluster.mass.mass * length(gravity);
    for (const physcore::Vec3 point :
         outer_points(*tree, std::clamp<std::size_t>(kMaxBendingWork / fracture.bonds.size(), 2, 16))) {
        for (int axis = 0; axis < 3; ++axis) bear({{{point, physcore::Mat3::identity()[axis] * weight}}});
    }
    return {};
}

/// The last word is that of the trial by which it will be judged.
physcore::Result<> bear_resting_loads(const formats::CookedAsset& asset, CookedFracture& fracture, double hertz) {
    const auto strengthen = [](CookedBond& bond, float factor) {
        bond.strength = std::min(bond.strength * factor, kUnbreakable);
        bond.bending = std::min(bond.bending * factor, kUnbreakable);
    };
    constexpr float kAmple = 1e9f;
    const physcore::Result<RestingObject> object =
        RestingObject::make(with_bonds(asset, fracture, [&](CookedBond& bond) { strengthen(bond, kAmple); }), hertz);
    if (!object) return physcore::fail(object.error());
    FractureTrial trial(*object);
    return trial.run_for(kRestingSeconds * object->slowness).map([&] {
        const std::span<const float> strains = trial.peak_strains();
        for (std::size_t index = 0; index < strains.size(); ++index)
            strengthen(fracture.bonds[index],
                       std::max(static_cast<float>(kSafetyFactor * strains[index] * kAmple), 1.0f));
    });
}

/// Glues each island that touches nothing to its nearest neighbour. The new bonds have no strength.
void glue_islands(const formats::CookedAsset& asset, formats::CookedFracture& fracture) {
    const std::vector<std::uint32_t> groups = bonded_groups(fracture);
    std::vector<std::uint32_t> loose = formats::leaf_pieces(fracture);
    std::vector<Aabb> boxes(fracture.pieces.size());
    for (const std::uint32_t leaf : loose) {
        boxes[leaf].add(to_float(fracture.pieces[leaf].mass.center - asset.origin));
        for (const formats::CookedShape& shape : fracture.pieces[leaf].shapes)
            boxes[leaf].add(shape.shape.bounds(shape.transform));
    }

    // Prim's algorithm, a group at a time. For each loose leaf: how near the nearest joined one is, and which.
    std::vector<std::pair<float, std::uint32_t>> nearest(fracture.pieces.size(), {Aabb::kHuge, 0});
    const auto join_group_of = [&](std::uint32_t member) {
        const auto joined =
            std::ranges::stable_partition(loose, [&](std::uint32_t leaf) { return groups[leaf] != groups[member]; });
        for (const std::uint32_t leaf : std::span(loose.begin(), joined.begin())) {
            for (const std::uint32_t other : joined)
                nearest[leaf] = std::min(nearest[leaf], {glue_distance(boxes[leaf], boxes[other]), other});
        }
        loose.erase(joined.begin(), joined.end());
    };
    join_group_of(loose.front());
    while (!loose.empty()) {
        const std::uint32_t b = std::ranges::min(loose, {}, [&](std::uint32_t leaf) { return nearest[leaf].first; });
        const std::uint32_t a = nearest[b].second;
        const float width = kGlueWidth * std::min(boxes[a].diagonal(), boxes[b].diagonal());
        fracture.bonds.push_back(
            {.a = static_cast<std::int32_t>(a),
             .b = static_cast<std::int32_t>(b),
             .area = width * width,
             .center = (max(boxes[a].low, boxes[b].low) + min(boxes[a].high, boxes[b].high)) * 0.5f,
             .normal = normalize(boxes[b].center() - boxes[a].center(), {0, 1, 0})});
        join_group_of(b);
    }
}

}  // namespace

physcore::Result<> set_bond_strengths(const formats::CookedAsset& asset, CookedFracture& fracture,
                                      const formats::Settings& settings, const std::vector<bool>& is_pane) {
    glue_islands(asset, fracture);
    if (fracture.bonds.empty()) return {};
    const auto stress_of = [&](bool panes) {
        return settings.fracture.strength.value_or(
            stress_for_speed(fracture, settings.fracture.break_speed, is_pane, panes));
    };
    const double glass = stress_of(true), rest = stress_of(false);
    for (CookedBond& bond : fracture.bonds) {
        const double stress = is_pane[bond.a] || (bond.b >= 0 && is_pane[bond.b]) ? glass : rest;
        bond.strength = static_cast<float>(std::clamp<double>(stress * bond.area, 1 / kUnbreakable, kUnbreakable));
    }
    if (settings.fracture.strength) return {};

    if (std::ranges::none_of(fracture.bonds, [](const CookedBond& bond) { return bond.b < 0; }))
        bear_whole_weight(fracture, is_pane);
    return bear_bending(asset, fracture).and_then([&] { return bear_resting_loads(asset, fracture, settings.sim.hz); });
}

}  // namespace pipelines::destructible
