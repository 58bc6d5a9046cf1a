#include "pipelines/geometry/cutting/tree.h"

#include "pipelines/geometry/cutting/contact.h"
#include "pipelines/geometry/cutting/divider.h"
#include "pipelines/geometry/cutting/touch.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

namespace pipelines::cutting {

namespace {

/// No piece is planned larger than the first times its level's mean, and no leaf left larger than the second.
constexpr double kLargestPlanned = 2;
constexpr double kLargestLeaf = 2.3;

/// Cells of a crack's lattice across a leaf. At the least, a crack is only kinked here and there.
constexpr double kMostDetail = 8;
constexpr double kLeastDetail = 0.4;

/// The cracks of a plain leaf cost about `kTrianglesPerDetail * (detail + kOutlineDetail)^2` triangles: their faces
/// grow with the square of the detail, and their outlines in step with it.
constexpr double kTrianglesPerDetail = 10;
constexpr double kOutlineDetail = 1.3;

/// So many of a rider's points are tried.
constexpr std::size_t kRiderProbes = 32;

/// Beside other matter, the panes get this share of the leaves, and each at least so many where that is allowed.
constexpr double kPaneShare = 0.5;
constexpr int kLeastShards = 4;

/// The flat cracks of a shard cost about this share of the triangles of a rough leaf's.
constexpr double kShardCost = 0.15;

/// A wall round a pane is slender, so its cracks cost less than foreseen. Below this share of the budget it is cut
/// again.
constexpr double kUnderspent = 0.7;

/// The panes add at most this many times the leaves that were asked for.
constexpr int kMostForPanes = 5;

bool is_cut_member(const Member& member) { return !member.is_pane && member.breaking != Breaking::kNever; }

/// For each member, the leaves that it should yield for each cubic metre, to a common scale. Glass is thin and breaks
/// fine, and what stays whole yields one.
std::vector<double> leaf_densities(std::span<const Member> members, const DividerDef& def) {
    std::vector<double> densities(members.size(), 1);
    if (std::ranges::all_of(members, is_cut_member)) return densities;
    double glass = 0, rest = 0;
    for (const Member& member : members) {
        if (member.breaking != Breaking::kNever)
            (member.is_pane ? glass : rest) += volume_of(member.chunk, def.body_weights);
    }
    const double glazed = rest > 0 ? (glass > 0 ? kPaneShare : 0) : 1;
    for (std::size_t index = 0; index < members.size(); ++index) {
        const Member& member = members[index];
        densities[index] = member.breaking == Breaking::kNever ? 0
                           : member.is_pane                    ? glazed / glass
                                                               : (1 - glazed) / rest;
    }
    return densities;
}

class TreeGrower {
public:
    TreeGrower(const Members& members, const DividerDef& def)
        : members_(members.list),
          densities_(leaf_densities(members.list, def)),
          tree_{.cracks = members.cracks},
          divider_(def, tree_.cracks) {
        tree_.pieces.emplace_back();
        for (std::uint32_t index = 0; index < members_.size(); ++index) {
            const Member& member = members_[index];
            frontier_.push_back({{member.chunk, volume_of(member.chunk, def.body_weights), 0, index, member.layout}});
            volume_ += bulk_of(frontier_.back());
        }
        if (!(volume_ > 0)) volume_ = 1;
        for (Bud& bud : frontier_) bud.lump.worth = bulk_of(bud) / volume_;
        // Several islands are the root's children from the start, and so are the pieces that they are first cut into.
        if (frontier_.size() == 1) {
            frontier_[0].parent = -1;
            tree_.pieces.clear();
        } else {
            tree_.pieces[0].is_leaf = false;
            for (const Member& member : members_) tree_.pieces[0].chunk.append(member.chunk);
        }
    }

    PieceTree run(std::span<const int> levels) {
        int count = 1;
        for (const int children : levels) {
            if (children > 1) grow_level(count * children, count == 1);
            count *= children;
        }
        if (count > 1) divide_the_largest();
        for (Bud& bud : frontier_) {
            Mesh mesh = triangulate(bud.lump.chunk);
            add_piece({bud.parent, true, std::move(bud.lump.chunk), std::move(mesh)}, bud.lump.member);
        }
        return std::move(tree_);
    }

private:
    /// A leaf for now.
    struct Bud {
        Lump lump;
        int parent = 0;
    };

    [[nodiscard]] double bulk_of(const Bud& bud) const {
        return bud.lump.volume * densities_[bud.lump.member] * members_[bud.lump.member].fineness;
    }

    void add_piece(TreePiece piece, std::uint32_t member) {
        piece.group = members_[member].group;
        piece.breaking = members_[member].breaking;
        piece.is_pane = members_[member].is_pane;
        tree_.pieces.push_back(std::move(piece));
    }

    /// Rounding, and islands that fall apart, are made up for in the buds that come after.
    void grow_level(int count, bool is_first) {
        std::vector<Bud> buds = std::exchange(frontier_, {});
        std::ranges::stable_sort(buds, {}, [](const Bud& bud) { return bud.lump.worth; });
        double worth_left = 1;
        for (Bud& bud : buds) {
            const double count_left = count - static_cast<double>(frontier_.size());
            const double fair = std::round(count_left * bud.lump.worth / std::max(worth_left, bud.lump.worth));
            const double least = std::ceil(bulk_of(bud) / volume_ * count / kLargestPlanned);
            worth_left -= bud.lump.worth;
            const bool nests = !is_first || bud.parent < 0;
            sprout(std::move(bud), static_cast<int>(std::max({1.0, fair, least})), nests);
        }
    }

    /// Replaces a bud by its parts: as its children if it `nests`, else as children of its parent. Returns whether it
    /// was divided.
    bool sprout(Bud bud, int count, bool nests) {
        Chunk whole = nests && count > 1 ? bud.lump.chunk : Chunk{};
        std::vector<Lump> parts;
        divider_.divide(std::move(bud.lump), count, parts);
        if (nests && parts.size() > 1) {
            add_piece({bud.parent, false, std::move(whole)}, parts[0].member);
            bud.parent = static_cast<int>(tree_.pieces.size() - 1);
        }
        for (Lump& part : parts) frontier_.push_back({std::move(part), bud.parent});
        return parts.size() > 1;
    }

    /// Many small islands, or uneven cells, leave some leaves far above the mean.
    void divide_the_largest() {
        for (bool divided = true; divided;) {
            divided = false;
            const double limit = kLargestLeaf * volume_ / static_cast<double>(frontier_.size());
            for (Bud& bud : std::exchange(frontier_, {})) {
                const int count = static_cast<int>(std::ceil(bulk_of(bud) / limit));
                divided = sprout(std::move(bud), count, false) || divided;
            }
        }
    }

    std::span<const Member> members_;
    std::vector<double> densities_;
    PieceTree tree_;
    Divider divider_;
    std::vector<Bud> frontier_;
    double volume_ = 0;
};

Layout lay_out(const Solid& solid, const CutMatter& matter, const CutDef& def) {
    Layout layout{def.pattern, {0, 1, 0}, {}, solid.bounds.diagonal() / 2};
    if ((def.pattern != Pattern::kSplinters && def.pattern != Pattern::kRadial) || matter.islands.empty())
        return layout;
    Chunk all;
    for (const Chunk& island : matter.islands) all.append(island);
    physcore::Random random(0);
    const Spread spread = spread_of(sample_matter(all, 8192, random));
    layout.grain = normalize(def.grain.value_or(DVec3{}), spread.axes[0]);
    layout.center = def.center.value_or(spread.center);
    return layout;
}

/// `before` is the number of triangles that the matter had.
PieceTree grow_once(const Members& members, std::size_t before, const DividerDef& def, std::span<const int> levels) {
    PieceTree tree = TreeGrower(members, def).run(levels);
    std::size_t after = 0;
    for (const TreePiece& piece : tree.pieces) after += piece.mesh.triangles.size();
    tree.added_triangles = std::max(after, before) - before;
    return tree;
}

PieceTree grow_within_budget(const Members& members, std::size_t before, DividerDef divider, const CutDef& def) {
    const auto budget = static_cast<double>(def.max_triangles);
    const bool has_shards = def.varies_roughness && std::ranges::any_of(members.list, &Member::is_pane);
    const double rough_leaves = divider.leaves * (has_shards ? 1 - kPaneShare * (1 - kShardCost) : 1);
    const double affordable = std::sqrt(budget / rough_leaves / kTrianglesPerDetail);
    divider.detail = affordable < 2 ? 0 : std::clamp(affordable - kOutlineDetail, kLeastDetail, kMostDetail);
    bool may_refine = has_shards && std::ranges::any_of(members.list, is_cut_member);
    while (def.roughness > 0 && divider.detail >= kLeastDetail) {
        PieceTree tree = grow_once(members, before, divider, def.levels);
        const double spent = static_cast<double>(std::max<std::size_t>(tree.added_triangles, 1)) / budget;
        if (std::exchange(may_refine, false) && spent < kUnderspent && divider.detail < kMostDetail) {
            divider.detail =
                std::min((divider.detail + kOutlineDetail) / std::sqrt(spent) - kOutlineDetail, kMostDetail);
            continue;
        }
        if (tree.added_triangles <= def.max_triangles) return tree;
        // Some triangles come whatever the detail is, so it falls by more than the root of the excess.
        const double root = std::sqrt(0.96 * budget / static_cast<double>(tree.added_triangles));
        const double coarser = (divider.detail + kOutlineDetail) * root * std::sqrt(root) - kOutlineDetail;
        divider.detail = divider.detail > kLeastDetail ? std::max(coarser, kLeastDetail) : 0;
    }
    divider.roughness = 0;
    PieceTree tree = grow_once(members, before, divider, def.levels);
    tree.flattened = def.roughness > 0 && !tree.cracks.empty();
    return tree;
}

/// The panes get leaves of their own, beside those of a wall that breaks too.
void add_leaves_for_panes(const Members& members, std::vector<int>& levels, int leaves) {
    const auto panes = static_cast<int>(std::ranges::count(members.list, true, &Member::is_pane));
    if (panes == 0) return;
    int wanted = std::max(leaves, kLeastShards * panes);
    if (std::ranges::any_of(members.list, is_cut_member)) wanted = std::max(leaves * 3 / 2, 2 * kLeastShards * panes);
    wanted = std::min({wanted, kMostForPanes * leaves, kMostLeaves});
    levels.front() = levels.front() * wanted / leaves;
}

/// Leaves that share less than the square of this share of the diagonal meet only along an edge.
constexpr double kLeastBond = 1e-5;

/// So do those whose touch is below this share of the largest that each has. They are only within reach beside the
/// edge.
constexpr double kLeastTouch = 0.04;

/// Art this near a side, as a share of the diagonal, lies against it.
constexpr double kAnchorReach = 0.005;

/// The faces of a leaf that lie against a side. A point or an edge there holds as a small face would.
Contact footing(const Mesh& mesh, DVec3 direction, double level, double reach) {
    const auto is_there = [&](DVec3 point) { return dot(point, direction) >= level - reach; };
    Contact contact;
    for (const Triangle& triangle : mesh.triangles) {
        const Corners corners = corners_of(mesh.positions, triangle);
        const double area = dot(area_vector(corners), direction);
        if (area > 0 && std::ranges::all_of(corners, is_there))
            contact += {area, centroid(corners) * area, direction * area};
    }
    const auto point = std::ranges::find_if(mesh.positions, is_there);
    const double least = reach * reach;
    if (contact.area >= least || point == mesh.positions.end()) return contact;
    return {least, *point * least, direction * least};
}

}  // namespace

physcore::Result<int> count_leaves(std::span<const int> levels) {
    std::int64_t leaves = 1;
    for (const int children : levels) {
        if (children < 1) return physcore::fail("each level must have at least 1 child");
        leaves *= children;
        if (leaves > kMostLeaves)
            return physcore::fail(fmt::format("the levels multiply to more than {} pieces", kMostLeaves));
    }
    return static_cast<int>(leaves);
}

physcore::Result<PieceTree> grow_tree(const Solid& solid, const CutDef& def) {
    const physcore::Result<int> leaves = count_leaves(def.levels);
    if (!leaves) return physcore::fail(leaves.error());
    if (!(def.roughness >= 0 && def.roughness <= 0.25)) return physcore::fail("the roughness must be from 0 to 0.25");
    CutMatter matter = gather_matter(solid, *leaves, def.makeup);
    const MemberDef sorting{lay_out(solid, matter, def), *leaves, def.grain, def.center, def.spares_frames,
                            def.varies_roughness,        def.seed};
    std::size_t before = 0;
    for (const auto* chunks : {&matter.islands, &matter.panes, &matter.pieces}) {
        for (const Chunk& chunk : *chunks) before += chunk.facets.size();
    }
    Members members = find_members(solid, matter, def.makeup, sorting);
    CutDef grown = def;
    if (def.adds_for_panes && !def.levels.empty()) add_leaves_for_panes(members, grown.levels, *leaves);
    const DividerDef divider{.body_weights = matter.body_weights,
                             .reach = kTouchingShare * solid.bounds.diagonal(),
                             .leaves = *count_leaves(grown.levels),
                             .roughness = def.roughness,
                             .seed = def.seed};
    PieceTree tree = grow_within_budget(members, before, divider, grown);
    tree.groups = std::move(members.groups);
    tree.hollowing = members.hollowing;
    tree.has_own_walls = members.hollowing != Hollowing::kNone || matter.has_walled_sheets;
    tree.riders = std::move(matter.riders);
    if (tree.riders.empty()) return tree;
    const LeafFinder finder(tree);
    for (std::uint32_t rider = 0; rider < tree.riders.size(); ++rider)
        tree.pieces[finder.nearest(tree.riders[rider].chunk.positions)].riders.push_back(rider);
    return tree;
}

LeafFinder::LeafFinder(const PieceTree& tree) {
    Mesh all;
    for (std::uint32_t index = 0; index < tree.pieces.size(); ++index) {
        append(all, tree.pieces[index].mesh.positions, tree.pieces[index].mesh.triangles);
        leaf_of_.resize(all.triangles.size(), index);
    }
    triangles_ = TriangleTree(all);
}

std::uint32_t LeafFinder::nearest(std::span<const DVec3> points) const {
    SurfacePoint best{.distance = TriangleTree::kNoLimit};
    for (std::size_t at = 0; at < points.size(); at += 1 + points.size() / kRiderProbes)
        best = triangles_.closest_point(points[at], best.distance).value_or(best);
    return leaf_of_[best.triangle];
}

std::vector<Bond> find_bonds(const PieceTree& tree, std::span<const DVec3> anchors) {
    const Chunk& whole = tree.pieces[0].chunk;
    const double diagonal = whole.bounds().diagonal(), least = kLeastBond * diagonal * kLeastBond * diagonal;
    std::vector<std::vector<std::pair<int, Footprint>>> by_crack(tree.cracks.size());
    for (int index = 0; index < std::ssize(tree.pieces); ++index) {
        if (!tree.pieces[index].is_leaf) continue;
        for (Footprint& footprint : footprints_of(tree.pieces[index].chunk, tree.cracks))
            by_crack[footprint.crack].emplace_back(index, std::move(footprint));
    }
    std::map<std::pair<int, int>, Contact> contacts;
    for (const auto& footprints : by_crack) {
        for (auto a = footprints.begin(); a != footprints.end(); ++a) {
            for (auto b = a + 1; b != footprints.end(); ++b) {
                if (a->first == b->first) continue;
                const Contact contact = contact_between(a->second, b->second, tree.cracks);
                if (contact.area > least) contacts[{a->first, b->first}] += contact;
            }
        }
    }
    if (tree.groups.size() > 1) {
        std::vector<Mesh> meshes;
        std::vector<std::uint32_t> groups;
        for (const TreePiece& piece : tree.pieces) {
            meshes.push_back(piece.mesh);
            groups.push_back(piece.group);
        }
        const std::vector<Touch> touches = find_touches(meshes, kTouchingShare * diagonal, groups);
        std::vector<double> largest(meshes.size());
        for (const Touch& touch : touches) {
            for (const std::uint32_t leaf : {touch.a, touch.b})
                largest[leaf] = std::max(largest[leaf], touch.contact.area);
        }
        for (const Touch& touch : touches) {
            if (touch.contact.area >= kLeastTouch * std::min(largest[touch.a], largest[touch.b]))
                contacts[{static_cast<int>(touch.a), static_cast<int>(touch.b)}] += touch.contact;
        }
    }

    std::vector<Bond> bonds;
    const auto add = [&](int a, int b, const Contact& contact) {
        if (contact.area == 0) return;
        bonds.push_back({a, b, contact.area, contact.weighted_center / contact.area,
                         normalize(contact.weighted_normal, DVec3{0, 1, 0})});
    };
    for (const auto& [pair, contact] : contacts) add(pair.first, pair.second, contact);
    for (const DVec3 direction : anchors) {
        double level = -DAabb::kHuge;
        for (const DVec3& position : whole.positions) level = std::max(level, dot(position, direction));
        for (int index = 0; index < std::ssize(tree.pieces); ++index)
            add(index, -1, footing(tree.pieces[index].mesh, direction, level, kAnchorReach * diagonal));
    }
    return bonds;
}

}  // namespace pipelines::cutting
