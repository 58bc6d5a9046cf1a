// Whole trees: the patterns, islands, the budget, and each piece's mass, hulls and bonds.

#include "pipelines/geometry/cutting/fracture.h"
#include "pipelines/geometry/fit/polytope.h"
#include "tests/pipelines/geometry/cutting/solids.h"
#include "tests/pipelines/geometry/solid/imported.h"
#include "tests/support/thread_pool.h"

#include <gtest/gtest.h>

namespace tests::cutting {
namespace {

using namespace pipelines::cutting;
using pipelines::Fracture;
using pipelines::Solid;

constexpr Pattern kAllPatterns[] = {Pattern::kBalanced, Pattern::kVoronoi, Pattern::kSplinters, Pattern::kRadial};

Fracture fractured(const Solid& solid, const pipelines::FractureDef& def = {}, physcore::Executor* executor = nullptr) {
    return pipelines::fracture(solid, compute_mass_properties(solid, def.mass).value(), def, executor).value();
}

std::vector<Mesh> leaf_meshes(const PieceTree& tree) {
    std::vector<Mesh> meshes;
    for (const TreePiece& piece : tree.pieces) {
        if (piece.is_leaf) meshes.push_back(piece.mesh);
    }
    return meshes;
}

/// The leaves are closed, face out, and hold each point of the solid once and no other.
void expect_partition(const Solid& solid, const PieceTree& tree, int probes = 150) {
    const std::vector<Mesh> leaves = leaf_meshes(tree);
    std::vector<physcore::DAabb> bounds;
    double volume = 0;
    for (const Mesh& leaf : leaves) {
        EXPECT_TRUE(is_closed(leaf));
        EXPECT_GT(enclosed_volume(leaf), 0);
        volume += enclosed_volume(leaf);
        bounds.push_back(bounds_of(leaf));
    }
    EXPECT_NEAR(volume / enclosed_volume(solid.surface), 1, 1e-9);
    physcore::Random random(7);
    for (int probe = 0; probe < probes; ++probe) {
        const DVec3 point = solid.bounds.center() + multiply(random.in_cube(0.55), solid.bounds.size());
        int holders = 0;
        for (std::size_t leaf = 0; leaf < leaves.size(); ++leaf)
            holders += bounds[leaf].contains(point) && winding_at(leaves[leaf], point) != 0 ? 1 : 0;
        ASSERT_EQ(holders, winding_at(solid.surface, point) != 0 ? 1 : 0);
    }
}

void expect_sums(const Fracture& cut) {
    for (std::size_t parent = 0; parent < cut.masses.size(); ++parent) {
        if (cut.tree.pieces[parent].is_leaf) continue;
        const pipelines::MassProperties& whole = cut.masses[parent];
        double mass = 0;
        DVec3 moment;
        physcore::DMat3 inertia;
        for (std::size_t child = 0; child < cut.masses.size(); ++child) {
            if (std::cmp_not_equal(cut.tree.pieces[child].parent, parent)) continue;
            const pipelines::MassProperties& part = cut.masses[child];
            const DVec3 arm = part.center - whole.center;
            EXPECT_GT(min_component(part.principal_moments), 0);
            mass += part.mass;
            moment += arm * part.mass;
            inertia =
                inertia + part.inertia + (physcore::DMat3::identity() * dot(arm, arm) - outer(arm, arm)) * part.mass;
        }
        EXPECT_NEAR(mass / whole.mass, 1, 1e-9);
        EXPECT_LT(length(moment), 1e-9 * whole.mass);
        for (int axis = 0; axis < 3; ++axis)
            EXPECT_LT(distance(inertia[axis], whole.inertia[axis]), 1e-9 * length(whole.principal_moments));
    }
}

/// The pieces whose hulls hold a point, deeper than floats round.
std::vector<int> hull_holders(const std::vector<std::pair<int, pipelines::Polytope>>& hulls, DVec3 point,
                              double depth) {
    std::vector<int> holders;
    for (const auto& [piece, hull] : hulls) {
        const auto is_behind = [&](const auto& face) { return dot(face.normal, point) < face.offset - depth; };
        if (hull.bounds.contains(point) && std::ranges::all_of(hull.faces, is_behind)) holders.push_back(piece);
    }
    return holders;
}

std::vector<std::pair<int, pipelines::Polytope>> all_hulls(const Fracture& cut) {
    std::vector<std::pair<int, pipelines::Polytope>> hulls;
    for (int piece = 1; piece < std::ssize(cut.hulls); ++piece) {
        EXPECT_FALSE(cut.hulls[piece].empty());
        for (const pipelines::ConvexShape& shape : cut.hulls[piece]) hulls.emplace_back(piece, to_polytope(shape, 4));
    }
    return hulls;
}

/// Tries points all over each hull's surface, where an overlap must show.
void expect_hulls_apart(const Fracture& cut, double diagonal) {
    const auto hulls = all_hulls(cut);
    physcore::Random random(3);
    for (const auto& [piece, hull] : hulls) {
        for (const auto& face : hull.faces) {
            const auto [a, b, c] = hull.corners(face);
            const DVec3 inside =
                lerp(a, lerp(b, c, random.uniform()), random.uniform()) - face.normal * (2e-5 * diagonal);
            for (const DVec3 point : {a, inside}) {
                if (point != a && !hull.contains(point)) continue;
                for (const int other : hull_holders(hulls, point, 1e-5 * diagonal)) {
                    int lower = std::max(piece, other);
                    while (lower > std::min(piece, other)) lower = cut.tree.pieces[lower].parent;
                    ASSERT_EQ(lower, std::min(piece, other)) << "pieces " << piece << " and " << other;
                }
            }
        }
    }
}

std::size_t bonded_groups(const Fracture& cut) {
    pipelines::DisjointSets sets(cut.masses.size());
    for (const Bond& bond : cut.bonds) sets.join(bond.a, bond.b < 0 ? bond.a : bond.b);
    std::size_t groups = 0;
    for (std::uint32_t piece = 0; piece < cut.masses.size(); ++piece)
        groups += cut.tree.pieces[piece].is_leaf && sets.find(piece) == piece ? 1 : 0;
    return groups;
}

TEST(PieceTree, EveryPatternPartsABlockIntoFourTimesFour) {
    const Solid block = art::solid_of(art::box({0, 0, 0}, {2, 1, 1}));
    for (const Pattern pattern : kAllPatterns) {
        for (const double roughness : {0.0, 0.05}) {
            SCOPED_TRACE(testing::Message() << static_cast<int>(pattern) << " " << roughness);
            const Fracture cut = fractured(block, {{.pattern = pattern, .roughness = roughness}});
            EXPECT_EQ(std::ranges::count(cut.tree.pieces, 0, &TreePiece::parent), 4);
            EXPECT_EQ(leaf_meshes(cut.tree).size(), 16U);
            expect_partition(block, cut.tree);
            expect_sums(cut);
            expect_hulls_apart(cut, 2.5);
            EXPECT_EQ(bonded_groups(cut), 1U);
            EXPECT_NEAR(cut.masses[0].inertia.x.x, 1000.0 * (1 + 1) / 12, 1e-6);
            EXPECT_NEAR(cut.masses[0].inertia.y.y, 1000.0 * (4 + 1) / 12, 1e-6);
            for (std::size_t piece = 1; piece < cut.hulls.size(); ++piece) EXPECT_EQ(cut.hulls[piece].size(), 1U);
        }
    }
}

void grow_random_trees(int first_seed, int end_seed) {
    for (int seed = first_seed; seed < end_seed && !testing::Test::HasFailure(); ++seed) {
        SCOPED_TRACE(testing::Message() << "seed " << seed);
        physcore::Random random(seed);
        const Solid solid = art::solid_of(random_solid(static_cast<SolidKind>(seed % kSolidKinds), random));
        const CutDef def{.pattern = kAllPatterns[seed % 4], .seed = random.next(), .roughness = 0.1 * (seed % 3)};
        const PieceTree tree = grow_tree(solid, def).value();
        expect_partition(solid, tree, 40);
        EXPECT_GE(leaf_meshes(tree).size(), 12U);
        EXPECT_LE(leaf_meshes(tree).size(), 24U);
    }
}

TEST(PieceTree, RandomSolidsArePartitioned) { grow_random_trees(0, 7); }
TEST(SlowPieceTree, ManyMoreArePartitioned) { grow_random_trees(7, 84); }

TEST(PieceTree, SplintersRunAlongTheGrain) {
    const Solid cube = art::solid_of(art::box({0, 0, 0}, {1, 1, 1}));
    const CutDef def{.pattern = Pattern::kSplinters, .grain = DVec3{0, 0, 5}};
    for (const Mesh& leaf : leaf_meshes(grow_tree(cube, def).value())) {
        EXPECT_NEAR(bounds_of(leaf).size().z, 1, 1e-9);
    }
}

TEST(PieceTree, RadialShardsMeetAtThePointAndAreFinerThere) {
    const Solid pane = art::solid_of(art::box({-1, -1, 0}, {1, 1, 0.02}));
    const DVec3 center{0.2, 0.1, 0.01};
    const CutDef def{.levels = {6, 8}, .pattern = Pattern::kRadial, .center = center, .roughness = 0};
    double near = 0, far = 0;
    int meeting = 0, others = 0;
    for (const Mesh& leaf : leaf_meshes(grow_tree(pane, def).value())) {
        const bool meets = pipelines::TriangleTree(leaf).is_within(center, 1e-9);
        (meets ? near : far) += enclosed_volume(leaf);
        ++(meets ? meeting : others);
    }
    EXPECT_GE(meeting, 5);
    EXPECT_LT(near / meeting, 0.8 * far / others);
}

TEST(PieceTree, RoughCracksStrayByTheRoughnessAndStayInside) {
    const Solid cube = art::solid_of(art::box({0, 0, 0}, {1, 1, 1}));
    const PieceTree tree = grow_tree(cube, {.levels = {2}, .roughness = 0.1}).value();
    // Half a cube has the volume of one with this side.
    const double amplitude = 0.1 * std::cbrt(0.5);
    double on_outline = 0, farthest = 0;
    for (const DVec3& point : tree.pieces[1].mesh.positions) {
        EXPECT_TRUE(cube.bounds.grown(1e-12).contains(point));
        const DVec3 depth = min(point, DVec3{1, 1, 1} - point);
        if (max_component(depth) < 1e-12) continue;
        farthest = std::max(farthest, std::abs(tree.cracks[0].height(point)));
        if (min_component(depth) < 1e-12) on_outline = std::max(on_outline, std::abs(tree.cracks[0].height(point)));
    }
    EXPECT_GT(on_outline, 0.3 * amplitude);
    EXPECT_LT(farthest, 1.1 * amplitude);
}

TEST(PieceTree, TheBudgetCoarsensCracksAndThenFlattensThem) {
    const Solid cube = art::solid_of(art::box({0, 0, 0}, {1, 1, 1}));
    for (const std::size_t budget : {6000, 2500, 500}) {
        const PieceTree tree = grow_tree(cube, {.max_triangles = budget}).value();
        std::size_t triangles = 0;
        for (const Mesh& leaf : leaf_meshes(tree)) triangles += leaf.triangles.size();
        EXPECT_LE(triangles, budget + 12);
        EXPECT_GT(triangles, budget / 3);
        EXPECT_EQ(tree.flattened, budget == 500);
    }
}

TEST(SlowPieceTree, HullsOfDenseArtHoldItAndKeepOutOfItsHollows) {
    // A ring, whose distance from any point has a closed form.
    constexpr double kTube = 0.3, kTolerance = 0.04;
    std::vector<std::pair<double, double>> profile;
    for (int step = 0; step <= 48; ++step) {
        const double angle = 2 * physcore::trig::kPi * (step % 48) / 48;
        profile.emplace_back(1 + kTube * physcore::trig::cos(angle), kTube * physcore::trig::sin(angle));
    }
    const Solid ring = art::solid_of(art::lathe(profile, 128));
    const Fracture cut = fractured(ring, {{.levels = {4}, .roughness = 0}, {.tolerance = kTolerance}});
    const auto hulls = all_hulls(cut);
    EXPECT_LE(hulls.size(), 24U);
    expect_hulls_apart(cut, ring.bounds.diagonal());
    physcore::Random random(1);
    for (const auto& [piece, hull] : hulls) {
        for (std::size_t probe = 0; probe < 10 * hull.faces.size(); ++probe) {
            const auto [a, b, c] = hull.corners(hull.faces[probe / 10]);
            const DVec3 point = lerp(a, lerp(b, c, random.uniform()), std::sqrt(random.uniform()));
            ASSERT_LT(std::hypot(std::hypot(point.x, point.z) - 1, point.y) - kTube, 1.1 * kTolerance);
        }
    }
    for (const DVec3& point : ring.surface.positions)
        ASSERT_TRUE(
            std::ranges::any_of(hulls, [&](const auto& entry) { return entry.second.is_within(point, kTolerance); }));
}

TEST(PieceTree, IslandsArePiecesAndWhatTouchesIsOne) {
    const Mesh mesh = art::join({art::box({0, 0, 0}, {1, 1, 1}), art::box({0.2, 1, -1}, {0.8, 1.2, 2}),
                                 art::box({3, 0, 0}, {4, 1, 1}), art::box({1.5, 0, 0}, {1.52, 0.02, 0.02}),
                                 art::quad({4, 1, 0}, {4.5, 1, 0}, {4.5, 1.5, 0}, {4, 1.5, 0})});
    const Fracture cut = fractured(art::solid_of(mesh), {{.levels = {2}}});
    ASSERT_EQ(cut.masses.size(), 3U);
    EXPECT_TRUE(cut.bonds.empty());
    const int left = cut.masses[1].center.x < 2 ? 1 : 2;
    EXPECT_NEAR(cut.masses[left].volume, 1.36 + 8e-6, 1e-6);
    EXPECT_EQ(cut.tree.pieces[3 - left].riders.size(), 1U);
    for (const Rider& rider : cut.tree.riders) EXPECT_TRUE(is_closed(triangulate(rider.chunk)));
    EXPECT_EQ(std::ranges::count(cut.tree.riders, true, &Rider::is_speck), 1);
}

TEST(PieceTree, ALoneSheetIsThickenedAndCut) {
    const Solid pane = art::solid_of(art::quad({0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}), {.sheet_thickness = 0.01});
    double volume = 0;
    const std::vector<Mesh> leaves = leaf_meshes(fractured(pane).tree);
    for (const Mesh& leaf : leaves) volume += enclosed_volume(leaf);
    EXPECT_EQ(leaves.size(), 16U);
    EXPECT_NEAR(volume, 0.01, 1e-12);
}

TEST(PieceTree, LevelsOutOfRangeAreRefused) {
    const Solid cube = art::solid_of(art::box({0, 0, 0}, {1, 1, 1}));
    EXPECT_FALSE(grow_tree(cube, {.levels = {101, 100}}));
    EXPECT_FALSE(grow_tree(cube, {.levels = {4, 0}}));
    EXPECT_EQ(fractured(cube, {{.levels = {1}}}).hulls[0].size(), 1U);
}

TEST(PieceMass, OverlapsCountOnceAtTheDensityOfTheSmallerPart) {
    const Solid nailed =
        art::solid_of(art::join({art::box({0, 0, 0}, {2, 1, 1}), art::box({0.4, 0.5, 0.4}, {0.6, 1.5, 0.6})}));
    const Fracture cut = fractured(nailed, {.cuts = {.levels = {6}}, .mass = {.tag_densities = {500, 8000}}});
    expect_sums(cut);
    const double wood = 500 * (2 - 0.02), nail = 8000 * 0.04;
    EXPECT_NEAR(cut.masses[0].mass, wood + nail, 1e-3);
    EXPECT_NEAR(cut.masses[0].center.x, (1000 * 1 - 10 * 0.5 + nail * 0.5) / (wood + nail), 1e-6);
}

TEST(PieceMass, AShellAndAMovedCentreCarryOver) {
    const Solid cube = art::solid_of(art::box({0, 0, 0}, {1, 1, 1}));
    const Fracture shell = fractured(cube, {.cuts = {.roughness = 0}, .mass = {.model = pipelines::MassModel::kShell}});
    expect_sums(shell);
    EXPECT_NEAR(shell.masses[0].inertia.x.x / shell.masses[0].mass, 5.0 / 18, 0.01 * 5 / 18);

    const auto low = with_center(compute_mass_properties(cube).value(), {0.5, 0.4, 0.5});
    const Fracture weighted = pipelines::fracture(cube, low, {{.roughness = 0}}).value();
    expect_sums(weighted);
    EXPECT_NEAR(weighted.masses[0].mass, 500, 1e-9);
    EXPECT_LT(distance(weighted.masses[0].center, low.center), 1e-4);
}

TEST(PieceHulls, AnIntactArchIsStillAnArch) {
    const Solid wall = art::solid_of(art::doorway());
    const Fracture cut = fractured(wall);
    expect_hulls_apart(cut, 5);
    const auto hulls = all_hulls(cut);
    const double tolerance = 0.015 * wall.bounds.diagonal();
    physcore::Random random(1);
    int in_wall = 0, covered = 0;
    for (int probe = 0; probe < 3000; ++probe) {
        const DVec3 point = wall.bounds.center() + multiply(random.in_cube(0.5), wall.bounds.size());
        const std::vector<int> holders = hull_holders(hulls, point, 0);
        if (std::abs(point.x) < 0.6 - tolerance && point.y < 2.2 - tolerance) EXPECT_TRUE(holders.empty());
        if (!wall.contains(point)) continue;
        ++in_wall;
        covered += std::ranges::any_of(holders, [&](int piece) { return cut.tree.pieces[piece].is_leaf; }) ? 1 : 0;
    }
    EXPECT_GT(covered, 0.95 * in_wall);
}

TEST(Bonds, AreasAreThoseOfTheFacesAndAnchorsThatOfTheBase) {
    const Solid block = art::solid_of(art::box({0, 0, 0}, {2, 1, 1.5}));
    const Fracture cut = fractured(block, {.cuts = {.roughness = 0}, .anchors = {{0, -1, 0}}});
    double skin = 0, bonded = 0, anchored = 0;
    for (const Mesh& leaf : leaf_meshes(cut.tree)) skin += surface_area(leaf);
    for (const Bond& bond : cut.bonds) {
        (bond.b < 0 ? anchored : bonded) += bond.area;
        EXPECT_TRUE(pipelines::TriangleTree(cut.tree.pieces[bond.a].mesh).is_within(bond.center, 1e-9));
        EXPECT_GT(dot(bond.normal, bond.center - cut.masses[bond.a].center), 0);
        if (bond.b >= 0) EXPECT_LT(dot(bond.normal, bond.center - cut.masses[bond.b].center), 0);
    }
    EXPECT_NEAR(bonded, (skin - 13) / 2, 0.005 * bonded);
    EXPECT_NEAR(anchored, 3, 1e-3);
}

TEST(ThreadsPieceTree, GiveTheSamePiecesAndAnotherSeedOthers) {
    const Solid wall = art::solid_of(art::doorway());
    const pipelines::FractureDef def{{.levels = {2, 2}}};
    const auto pool = make_thread_pool(3);
    const Fracture alone = fractured(wall, def), shared = fractured(wall, def, pool.get());
    ASSERT_EQ(alone.masses.size(), shared.masses.size());
    for (std::size_t piece = 1; piece < alone.masses.size(); ++piece) {
        EXPECT_EQ(alone.masses[piece].center, shared.masses[piece].center);
        EXPECT_EQ(to_polytope(alone.hulls[piece][0], 4).vertices, to_polytope(shared.hulls[piece][0], 4).vertices);
    }
    EXPECT_NE(fractured(wall, {{.levels = {2, 2}, .seed = 1}}).masses[1].center, alone.masses[1].center);
}

TEST(CorpusPieceTree, RealPropsGiveAboutSixteenSoundPieces) {
    if (!std::filesystem::exists(shared_path("corpus"))) GTEST_SKIP() << "no corpus";
    int index = 0;
    for (const std::string name : {"chair.glb", "arch.fbx", "bucket.fbx", "ladder.stl", "toilet.glb", "table.fbx"}) {
        SCOPED_TRACE(name);
        const Solid solid = art::solid_of(art::imported("props/" + name));
        const Fracture cut = fractured(solid, {{.pattern = kAllPatterns[index++ % 2]}});
        const std::size_t leaves = leaf_meshes(cut.tree).size();
        EXPECT_GE(leaves, 12U);
        EXPECT_LE(leaves, 24U);
        for (std::size_t piece = 0; piece < cut.masses.size(); ++piece) {
            if (!cut.tree.pieces[piece].is_leaf) continue;
            EXPECT_TRUE(is_closed(cut.tree.pieces[piece].mesh));
            EXPECT_LT(cut.masses[piece].volume, 3 * solid.volume() / static_cast<double>(leaves));
        }
        expect_sums(cut);
        expect_hulls_apart(cut, solid.bounds.diagonal());
        EXPECT_EQ(bonded_groups(cut), gather_matter(solid, 16).islands.size());
    }
}

}  // namespace
}  // namespace tests::cutting
