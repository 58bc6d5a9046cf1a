#include "pipelines/geometry/solid/solid.h"

#include "pipelines/geometry/solid/boundary.h"
#include "tests/pipelines/geometry/solid/art.h"

#include <gtest/gtest.h>

#include <limits>
#include <map>
#include <string>

namespace pipelines {
namespace {

using namespace tests::art;
using physcore::Random;
using enum RepairKind;
constexpr PartKind kClosed = PartKind::kClosed, kCapped = PartKind::kCapped, kCavity = PartKind::kCavity;

constexpr double kSheetThickness = 0.01;

struct Case {
    std::string name;
    Mesh mesh;
    double volume = 0;
    std::vector<RepairKind> repairs;

    /// Sorted.
    std::vector<PartKind> parts;
    std::vector<DVec3> inside;
    std::vector<DVec3> outside;
};

void PrintTo(const Case& example, std::ostream* stream) { *stream << example.name; }

Mesh unit_cube(int missing = 0) { return box({0, 0, 0}, {1, 1, 1}, missing); }
Mesh card() { return quad({0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}); }
Mesh hollow_cube() { return join({unit_cube(), inside_out(box({0.01, 0.01, 0.01}, {0.99, 0.99, 0.99}))}); }

Mesh with_flipped(Mesh mesh, std::size_t stride) {
    for (std::size_t t = 0; t < mesh.triangles.size(); t += stride) mesh.triangles[t] = reversed(mesh.triangles[t]);
    return mesh;
}

Mesh without_triangle(Mesh mesh, std::ptrdiff_t triangle) {
    mesh.triangles.erase(mesh.triangles.begin() + triangle);
    return mesh;
}

Mesh cracked_cube() {
    Random random(5);
    Mesh mesh = scattered(unit_cube(), random);
    for (DVec3& position : mesh.positions) position += random.in_cube(3e-6);
    return mesh;
}

Mesh cube_with_split_top() {
    return join({unit_cube(kTop), quad({0, 1, 0}, {0, 1, 1}, {0.3, 1, 1}, {0.3, 1, 0}),
                 quad({0.3, 1, 0}, {0.3, 1, 1}, {1, 1, 1}, {1, 1, 0})});
}

Mesh cube_with_collapsed_triangles() {
    Mesh mesh = unit_cube();
    mesh.triangles.insert(mesh.triangles.end(), {{0, 0, 1}, {2, 2, 2}});
    return mesh;
}

/// One surface: a ring of square section whose ends run on into each other.
Mesh overlapping_frame() {
    const std::vector<std::pair<double, double>> outline{{0, 0},    {3, 0},   {3, 3}, {0.5, 3}, {0.5, -1},
                                                         {1.5, -1}, {1.5, 2}, {2, 2}, {2, 1},   {0, 1}};
    Mesh mesh;
    for (const double z : {0.0, 1.0}) {
        for (const auto& [x, y] : outline) mesh.positions.push_back({x, y, z});
    }
    for (std::uint32_t i = 0; i < 10; ++i) add_quad(mesh, {i, (i + 1) % 10, (i + 1) % 10 + 10, i + 10});
    for (std::uint32_t i = 0; i < 4; ++i) {
        add_quad(mesh, {i, 9 - i, 8 - i, i + 1});
        add_quad(mesh, {i + 10, i + 11, 18 - i, 19 - i});
    }
    return mesh;
}

std::vector<Case> closed_cases() {
    const DVec3 middle{0.5, 0.5, 0.5};
    const double hollow = 1 - 0.98 * 0.98 * 0.98;
    return {
        {"Cube", unit_cube(), 1, {}, {kClosed}, {middle, {0.25, 0.25, 0.25}}, {{1.1, 0.5, 0.5}}},
        {"ThinCup",
         cup(0.001),
         disc_area(0.5) - disc_area(0.499) * 0.999,
         {},
         {kClosed},
         {{0, 0.0005, 0}},
         {{0, 0.5, 0}}},
        {"Foil", box({0, 0, 0}, {1, 1e-4, 1}), 1e-4, {}, {kClosed}},
        {"Apart", join({unit_cube(), box({2, 0, 0}, {3, 1, 1})}), 2, {}, {kClosed, kClosed}, {}, {{1.5, 0.5, 0.5}}},
        {"Hollow", hollow_cube(), hollow, {}, {kClosed, kCavity}, {{0.005, 0.5, 0.5}}, {middle}},
        {"ThickHollowInsideOut",
         join({inside_out(unit_cube()), box({0.1, 0.1, 0.1}, {0.9, 0.9, 0.9})}),
         1 - 0.8 * 0.8 * 0.8,
         {kInverted},
         {kClosed, kCavity},
         {},
         {middle}},
        {"ToonOutline", inside_out(hollow_cube()), 1, {kInverted, kOverlapping}, {kClosed, kClosed}, {middle}},
        {"IslandInHollow",
         join({hollow_cube(), box({0.4, 0.4, 0.4}, {0.6, 0.6, 0.6})}),
         hollow + 0.008,
         {},
         {kClosed, kClosed, kCavity},
         {middle},
         {{0.2, 0.2, 0.2}}},
        {"BarThroughHollow",
         join({hollow_cube(), box({-1, 0.4, 0.4}, {2, 0.6, 0.6})}),
         hollow + 0.04 * 2.98,
         {kOverlapping},
         {kClosed, kClosed, kCavity},
         {middle}},
        {"Buried",
         join({unit_cube(), box({0.2, 0.2, 0.2}, {0.8, 0.8, 0.8})}),
         1,
         {kOverlapping},
         {kClosed, kClosed},
         {middle}},
        {"InsideOut", inside_out(unit_cube()), 1, {kInverted}, {kClosed}, {middle}},
        {"MixedWinding", with_flipped(cylinder(1, 2), 2), 2 * disc_area(1), {kInverted}, {kClosed}, {{0, 1, 0}}},
        {"Collapsed", cube_with_collapsed_triangles(), 1, {kDegenerate}, {kClosed}},
        {"Repeated", join({unit_cube(), unit_cube()}), 1, {kDoubled}, {kClosed}},
        {"TwoSided", join({unit_cube(), inside_out(unit_cube())}), 1, {kDoubled}, {kClosed}, {middle}},
        {"Cracks", cracked_cube(), 1, {kCracked}, {kClosed}, {middle}},
        {"TJunctions", cube_with_split_top(), 1, {kCracked}, {kClosed}, {middle}},
        {"Piercing",
         join({unit_cube(), box(middle, {1.5, 1.5, 1.5})}),
         1.875,
         {kOverlapping},
         {kClosed, kClosed},
         {{0.75, 0.75, 0.75}}},
        {"PiercingInsideOut",
         join({unit_cube(), inside_out(box(middle, {1.4, 1.4, 1.4}))}),
         1.604,
         {kInverted, kOverlapping},
         {kClosed, kClosed},
         {{0.75, 0.75, 0.75}}},
        {"FlushOverlap", join({unit_cube(), box({0.5, 0, 0}, {1.5, 1, 1})}), 1.5, {kOverlapping}, {kClosed, kClosed}},
        {"ThinPlatesCrossing",
         join({box({-1, 0, -0.001}, {1, 1, 0.001}), box({-0.001, 0, -1}, {0.001, 1, 1})}),
         0.008 - 4e-6,
         {kOverlapping},
         {kClosed, kClosed}},
        {"Resting", join({unit_cube(), box({0.2, 1, 0.2}, {0.7, 2, 0.7})}), 1.25, {}, {kClosed, kClosed}},
        {"FaceToFace",
         join({unit_cube(), box({1, 0, 0}, {2, 1, 1})}),
         2,
         {kNonManifold},
         {kClosed, kClosed},
         {{1.5, 0.5, 0.5}}},
        {"EdgeToEdge",
         join({unit_cube(), box({1, 1, 0}, {2, 2, 1})}),
         2,
         {kNonManifold},
         {kClosed, kClosed},
         {},
         {{1.5, 0.5, 0.5}}},
        {"SelfCrossing", overlapping_frame(), 8.5, {kOverlapping}, {kClosed}, {{1, 0.5, 0.5}}, {{1.75, 1.5, 0.5}}},
    };
}

std::vector<Case> open_cases() {
    const DVec3 middle{0.5, 0.5, 0.5};
    const Mesh hoop = lathe({{0.52, 0.4}, {0.52, 0.5}});
    const double hoop_area = 24 * 2 * 0.52 * physcore::trig::sin(kPi / 24) * 0.1;
    const Mesh band = lathe({{0.6, 0.4}, {0.7, 0.4}, {0.7, 0.5}, {0.6, 0.5}});
    const Mesh other_diagonal = quad({1, 0, 0}, {0, 0, 0}, {0, 1, 0}, {1, 1, 0});
    const double ring = disc_area(1) - disc_area(0.9);
    return {
        {"NoBottom", unit_cube(kBottom), 1, {kOpen}, {kCapped}, {{0.05, 0.01, 0.05}}, {{0.5, -0.01, 0.5}}},
        {"NoTop", unit_cube(kTop), 1, {kOpen}, {kCapped}, {middle}},
        {"NoBottomInsideOut", inside_out(unit_cube(kBottom)), 1, {kInverted, kOpen}, {kCapped}, {middle}},
        {"NoBottomOrBack", box({0, 0, 0}, {4, 1, 0.5}, kBottom | kBack), 2, {kOpen}, {kCapped}, {{2, 0.05, 0.05}}},
        {"Tile", box({0, 0, 0}, {1, 0.002, 1}, kBottom), 0.002, {kOpen}, {kCapped}},
        {"Leg", lathe({{0.1, 0}, {0.1, 1}}), disc_area(0.1), {kOpen}, {kCapped}, {{0, 0.5, 0}}},
        {"HoleInThinCup",
         without_triangle(cup(0.002), 30),
         disc_area(0.5) - disc_area(0.498) * 0.998,
         {kOpen},
         {kCapped},
         {},
         {{0, 0.5, 0}}},
        {"WellWithoutBottom", lathe({{1, 0}, {1, 1}, {0.9, 1}, {0.9, 0}}), ring, {kOpen}, {kCapped}, {}, {{0, 0.5, 0}}},
        {"PipeWithoutEnds",
         join({lathe({{1, 0}, {1, 3}}), lathe({{0.9, 3}, {0.9, 0}})}),
         3 * ring,
         {kOpen},
         {kCapped, kCavity},
         {},
         {{0, 1, 0}}},
        {"HoopOnBarrel",
         join({cylinder(0.5, 1), hoop}),
         disc_area(0.5) * 0.9 + disc_area(0.52) * 0.1,
         {kOpen, kOverlapping},
         {kClosed, kCapped}},
        {"HoopAlone", hoop, hoop_area * kSheetThickness, {kSheet}, {PartKind::kSheet}, {}, {{0, 0.45, 0}}},
        {"BandOnCup",
         join({cup(), band}),
         disc_area(0.5) - disc_area(0.45) * 0.95 + (disc_area(0.7) - disc_area(0.6)) * 0.1,
         {kOpen},
         {kClosed, kCapped},
         {},
         {{0, 0.45, 0}}},
        {"FlushWithoutBottoms",
         join({unit_cube(kBottom), box({0.5, 0, 0}, {1.5, 2, 1}, kBottom)}),
         2.5,
         {kCracked, kOpen, kOverlapping},
         {kCapped, kCapped}},
        {"RimsRunningOneWay",
         join({unit_cube(kBottom), box({1, -2, 0}, {3, 0, 1}, kTop)}),
         5,
         {kOpen},
         {kCapped, kCapped},
         {middle, {2, -1, 0.5}}},
        {"NoBottomMixedWinding", with_flipped(unit_cube(kBottom), 3), 1, {kInverted, kOpen}, {kCapped}, {middle}},
        {"InnerWall",
         join({unit_cube(), box({1, 0, 0}, {2, 1, 1}, kLeft)}),
         2,
         {kNonManifold, kOpen},
         {kClosed, kCapped},
         {middle, {1.5, 0.5, 0.5}}},
        {"Card", card(), kSheetThickness, {kSheet}, {PartKind::kSheet}, {{0.5, 0.4, 0.004}}, {{0.5, 0.4, 0.006}}},
        {"TwoSidedCard", join({card(), inside_out(card())}), kSheetThickness, {kDoubled, kSheet}, {PartKind::kSheet}},
        {"CardWithOtherBack", join({card(), other_diagonal}), kSheetThickness, {kDoubled, kSheet}, {PartKind::kSheet}},
        {"FoldedCard",
         unit_cube(kLeft | kRight | kTop | kFront),
         2 * kSheetThickness,
         {kSheet},
         {PartKind::kSheet},
         {},
         {{0.5, 0.2, 0.2}}},
        {"Fin",
         join({unit_cube(), quad({1, 1, 0}, {1, 2, 0}, {1, 2, 1}, {1, 1, 1})}),
         1 + kSheetThickness,
         {kNonManifold, kSheet},
         {kClosed, PartKind::kSheet}},
        {"HalfBuriedCard",
         join({unit_cube(), moved(quad({0, 0, 0}, {1, 0, 0}, {1, 0.5, 0}, {0, 0.5, 0}), {{0.5, 0.25, 0.5}})}),
         1 + 0.25 * kSheetThickness,
         {kSheet},
         {kClosed, PartKind::kSheet}},
    };
}

std::vector<RepairKind> repair_kinds(const Solid& solid) {
    std::vector<RepairKind> kinds;
    kinds.reserve(solid.repairs.size());
    for (const Repair& repair : solid.repairs) kinds.push_back(repair.kind);
    return kinds;
}

std::vector<PartKind> part_kinds(const Solid& solid) {
    std::vector<PartKind> kinds;
    kinds.reserve(solid.parts.size());
    for (const SolidPart& part : solid.parts) kinds.push_back(part.kind);
    std::ranges::sort(kinds);
    return kinds;
}

/// Every edge of every part but the sheets is crossed as often one way as the other.
bool is_watertight(const Solid& solid) {
    std::map<std::pair<std::uint32_t, std::uint32_t>, int> balance;
    for (std::size_t t = 0; t < solid.surface.triangles.size(); ++t) {
        if (solid.parts[solid.part_of[t]].kind == PartKind::kSheet) continue;
        for (int i = 0; i < 3; ++i) {
            const std::uint32_t a = solid.surface.triangles[t][i], b = solid.surface.triangles[t][(i + 1) % 3];
            balance[std::minmax(a, b)] += a < b ? 1 : -1;
        }
    }
    return std::ranges::all_of(balance, [](const auto& entry) { return entry.second == 0; });
}

class Dirt : public testing::TestWithParam<Case> {};

TEST(Solid, AFrameThatIsOpenOutwardIsFilledAndItsOpeningIsNot) {
    const Mesh frame = lathe({{1, 0.2}, {0.8, 0.2}, {0.8, 0}, {1, 0}});
    const auto pane = [](double y) { return box({-0.9, y, -0.9}, {0.9, y + 0.01, 0.9}); };
    const pipelines::Solid solid = solid_of(join({frame, pane(0.05), pane(0.14)}));
    EXPECT_TRUE(solid.contains({0.95, 0.18, 0.01}));
    EXPECT_FALSE(solid.contains({0.1, 0.18, 0.01}));
}

TEST_P(Dirt, MatchesTheClosedFormAtAnyRotation) {
    const Case& example = GetParam();
    Random random(1);
    for (int round = 0; round < 9; ++round) {
        SCOPED_TRACE(round);
        const DTransform pose =
            round == 0 ? DTransform{} : DTransform{random.in_cube(round % 2 == 0 ? 0.5 : 3000), random.rotation()};
        Mesh mesh = moved(example.mesh, pose);
        const bool as_floats = round > 0 && round % 2 == 0;
        if (as_floats) {
            for (DVec3& position : mesh.positions) position = to_double(to_float(position));
        }
        const Solid solid = solid_of(mesh, {.sheet_thickness = kSheetThickness});

        // Floats move each face by up to 1e-7; cracks were 3e-6 wide; a buried sheet is sampled.
        const bool sampled = example.parts.size() > 1 && example.parts.back() == PartKind::kSheet;
        const double slack = sampled ? 2e-4 : example.name == "Cracks" ? 2e-5 : as_floats ? 2e-6 : 1e-7;
        EXPECT_NEAR(solid.volume(), example.volume, slack);
        EXPECT_EQ(repair_kinds(solid), example.repairs);
        EXPECT_EQ(part_kinds(solid), example.parts);
        EXPECT_TRUE(is_watertight(solid));
        for (const DVec3 point : example.inside) EXPECT_TRUE(solid.contains(pose * point));
        for (const DVec3 point : example.outside) EXPECT_FALSE(solid.contains(pose * point));
    }
}

TEST_P(Dirt, IgnoresTriangleOrderAndVertexSharing) {
    Random random(2);
    const Solid plain = solid_of(GetParam().mesh), shuffled = solid_of(scattered(GetParam().mesh, random));
    EXPECT_EQ(plain.surface.positions, shuffled.surface.positions);
    EXPECT_EQ(plain.surface.triangles, shuffled.surface.triangles);
    EXPECT_EQ(plain.surface.tags, shuffled.surface.tags);
    EXPECT_EQ(plain.volume(), shuffled.volume());
}

INSTANTIATE_TEST_SUITE_P(Closed, Dirt, testing::ValuesIn(closed_cases()), testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(Open, Dirt, testing::ValuesIn(open_cases()), testing::PrintToStringParamName());

TEST(Solid, RepairsNameThePlaceAndTheTag) {
    const Solid solid =
        solid_of(join({unit_cube(), box({2, 0, 0}, {3, 1, 1}, kBottom), box({4, 0, 0}, {6, 1, 2}, kBottom)}));
    ASSERT_EQ(solid.repairs.size(), 1U);
    EXPECT_EQ(solid.repairs[0].count, 2U);
    EXPECT_EQ(solid.repairs[0].tag, 2U);
    EXPECT_LT(distance(solid.repairs[0].position, {5, 0, 1}), 1e-12);

    int caps = 0;
    for (std::uint32_t t = 0; t < solid.surface.triangles.size(); ++t) {
        const DVec3 middle = centroid(corners_of(solid.surface.positions, solid.surface.triangles[t]));
        EXPECT_EQ(solid.surface.tags[t], middle.x < 1.5 ? 0U : middle.x < 3.5 ? 1U : 2U);
        EXPECT_EQ(solid.is_cap(t), middle.y == 0 && middle.x > 1.5);
        caps += solid.is_cap(t) ? 1 : 0;
    }
    EXPECT_EQ(caps, 4);
}

TEST(Solid, CupOfOneSurfaceStaysOpenUnlessCoveredOrUpsideDown) {
    const Mesh beaker = lathe({{0, 0}, {0.5, 0}, {0.5, 1}});
    const DVec3 middle{0, 0.5, 0};
    EXPECT_FALSE(solid_of(beaker).contains(middle));
    EXPECT_FALSE(solid_of(inside_out(beaker)).contains(middle));
    EXPECT_TRUE(solid_of(join({beaker, box({-1, 1, -1}, {1, 1.1, 1})})).contains(middle));
    EXPECT_TRUE(solid_of(lathe({{0.5, 0}, {0.5, 1}, {0, 1}})).contains(middle));
    EXPECT_TRUE(solid_of(lathe({{0, 0}, {0.1, 0}, {0.1, 1}})).contains(middle));
    EXPECT_FALSE(solid_of(join({unit_cube(kTop), inside_out(unit_cube(kTop))})).contains({0.5, 0.5, 0.5}));
}

TEST(Solid, CapsOfAFrameLeaveItsHoleOpen) {
    const Solid solid = solid_of(lathe({{1, 0}, {1, 1}, {0.5, 1}, {0.5, 0}}));
    double cap_area = 0;
    for (std::uint32_t t = solid.parts[0].first_cap; t < solid.parts[0].end_triangle; ++t) {
        cap_area += length(area_vector(corners_of(solid.surface.positions, solid.surface.triangles[t])));
    }
    EXPECT_NEAR(cap_area, disc_area(1) - disc_area(0.5), 1e-12);
}

TEST(Solid, LooseFacesThatEncloseASpaceAreOneSolid) {
    Random random(7);
    for (int round = 0; round < 10; ++round) {
        std::vector<Mesh> faces;
        for (const int face : {kLeft, kRight, kTop, kBack, kFront, kBottom}) {
            if (face != kBottom || round % 2 == 0) faces.push_back(moved(unit_cube(~face), {random.in_cube(0.001)}));
        }
        const Solid solid = solid_of(moved(join(faces), {{}, random.rotation()}));
        EXPECT_NEAR(solid.volume(), 1, 0.006);
        EXPECT_EQ(part_kinds(solid), std::vector{round % 2 == 0 ? kClosed : kCapped});
        EXPECT_EQ(repair_kinds(solid), (round % 2 == 0 ? std::vector{kCracked} : std::vector{kCracked, kOpen}));
        EXPECT_LT(std::ranges::max(solid.surface.tags), faces.size());
    }
}

TEST(Solid, FoliageWeighsOnlyItsLeaves) {
    Random random(3);
    const Mesh leaf = join({quad({0, 0, 0}, {0.2, 0, 0}, {0.2, 0.2, 0.05}, {0, 0.2, 0})});
    const double leaf_volume = solid_of(leaf, {.sheet_thickness = 1e-3}).volume();
    std::vector<Mesh> leaves(300);
    for (Mesh& placed : leaves) placed = moved(leaf, {random.direction(), random.rotation()});
    const Solid bush = solid_of(join(leaves), {.sheet_thickness = 1e-3});
    EXPECT_NEAR(leaf_volume, 0.04 * 1e-3, 0.002 * 1e-3);
    EXPECT_NEAR(bush.volume(), 300 * leaf_volume, 1e-12);
    EXPECT_FALSE(solid_of(join(leaves), {.wrap_clutter = false}).contains({0, 0, 0}));
}

TEST(Solid, RollingTerrainIsASheet) {
    constexpr std::uint32_t kSide = 24;
    Mesh terrain;
    for (std::uint32_t i = 0; i < kSide * kSide; ++i) {
        const std::uint32_t x = i % kSide, z = i / kSide;
        terrain.positions.push_back(
            {double(x), 2 * physcore::trig::sin(x * 0.4) * physcore::trig::cos(z * 0.3), double(z)});
        if (x > 0 && z > 0) add_quad(terrain, {i, i - kSide, i - kSide - 1, i - 1});
    }
    EXPECT_EQ(part_kinds(solid_of(terrain)), std::vector{PartKind::kSheet});
}

/// Boxes on a coarse lattice share faces, edges and corners in every way; counting cells gives their union.
TEST(Solid, LatticeBoxesMatchCountedCells) {
    Random random(4);
    for (int round = 0; round < 150; ++round) {
        SCOPED_TRACE(round);
        std::vector<Mesh> meshes;
        std::vector<DAabb> boxes;
        for (std::uint32_t count = 2 + random.below(7); count > 0; --count) {
            const auto pick = [&](std::uint32_t n) {
                return DVec3{double(random.below(n)), double(random.below(n)), double(random.below(n))};
            };
            const DVec3 low = pick(3);
            boxes.push_back({low, low + pick(2) + DVec3{1, 1, 1}});
            meshes.push_back(box(low, boxes.back().high));
        }
        const DTransform pose{{}, round % 2 == 0 ? physcore::DQuat{} : random.rotation()};
        const Solid solid = solid_of(moved(join(meshes), pose));
        int cells = 0;
        for (int cell = 0; cell < 64; ++cell) {
            const DVec3 middle{(cell & 3) + 0.5, (cell >> 2 & 3) + 0.5, (cell >> 4) + 0.5};
            const bool filled = std::ranges::any_of(boxes, [&](const DAabb& b) { return b.contains(middle); });
            EXPECT_EQ(solid.contains(pose * middle), filled);
            cells += filled ? 1 : 0;
        }
        EXPECT_NEAR(solid.volume(), cells, 1e-6 * cells);
    }
}

TEST(Solid, TangleTooDenseToCutIsSampled) {
    // Every unit_cube passes through every other. Together they nearly fill the cylinder through their corners.
    constexpr int kCubes = 120;
    std::vector<Mesh> cubes;
    cubes.reserve(kCubes);
    for (int i = 0; i < kCubes; ++i) {
        cubes.push_back(moved(box({-1, 0, -1}, {1, 1, 1}), {{}, axis_angle(DVec3{0, 1, 0}, kPi / 2 * i / kCubes)}));
    }
    const Solid solid = solid_of(join(cubes));
    const double half_step = kPi / 4 / kCubes;
    const double notch = 1 / physcore::trig::cos(kPi / 4 - half_step);
    const double volume = 4 * kCubes * std::sqrt(2.0) * notch * physcore::trig::sin(half_step);
    EXPECT_NEAR(solid.volume(), volume, 0.01 * volume);
    EXPECT_FALSE(for_each_boundary_piece(solid, 0, [](const BoundaryPiece&) {}));
}

TEST(Solid, RandomTrianglesGiveASoundResult) {
    Random random(6);
    for (int round = 0; round < 300; ++round) {
        Mesh mesh;
        for (int i = 0; i < 9; ++i)
            mesh.positions.push_back({double(random.below(3)), double(random.below(3)), double(random.below(3))});
        for (std::uint32_t t = 5 + random.below(40); t > 0; --t)
            mesh.triangles.push_back({random.below(9), random.below(9), random.below(9)});
        const auto solid = build_solid(mesh);
        if (!solid) continue;
        EXPECT_TRUE(is_watertight(*solid)) << round;
        EXPECT_GT(solid->volume(), 0) << round;
        EXPECT_LT(solid->volume(), 8) << round;
    }
}

TEST(Solid, DropsTrianglesThatAreNotFinite) {
    Mesh mesh = unit_cube();
    mesh.positions.push_back({std::numeric_limits<double>::quiet_NaN(), 0, 0});
    mesh.triangles.push_back({0, 1, 8});
    const Solid solid = solid_of(mesh);
    EXPECT_EQ(repair_kinds(solid), std::vector{kDegenerate});
    EXPECT_NEAR(solid.volume(), 1, 1e-12);
}

TEST(Solid, RefusesWhatItCannotUse) {
    const auto refusal = [](const Mesh& mesh, const SolidDef& def = {}) {
        const auto solid = build_solid(mesh, def);
        return solid ? "" : solid.error().message;
    };
    EXPECT_EQ(refusal({}), "the mesh has no triangle with any area");
    EXPECT_EQ(refusal({{{0, 0, 0}, {1, 0, 0}, {2, 0, 0}}, {{0, 1, 2}}}), "the mesh has no triangle with any area");
    EXPECT_EQ(refusal({{{0, 0, 0}}, {{0, 1, 2}}}), "a triangle names a vertex that does not exist");
    EXPECT_EQ(refusal(box({0, 0, 0}, {1e38, 1, 1})), "a vertex is more than 1e30 m from the origin");
    EXPECT_NE(refusal(unit_cube(), {.sheet_thickness = -1}), "");
    EXPECT_NE(refusal(unit_cube(), {.weld_tolerance = 1}), "");
}

}  // namespace
}  // namespace pipelines
