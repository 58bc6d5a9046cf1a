// Which pieces a destructible gets, by what it is made of and how it was modelled.

#include "formats/cooked/fracture.h"
#include "formats/cooked/phys_file.h"
#include "formats/text/json.h"
#include "tests/cli/studio.h"

#include <fmt/core.h>

#include <algorithm>

namespace tests {
namespace {

using physcore::DVec3;
using testdata::box;
using testdata::Model;

/// A leaf, as the box that has its mass and inertia.
struct Debris {
    double thickness = 0;
    double width = 0;
    double length = 0;
    DVec3 long_axis;
    formats::CookedMass mass;

    /// Of its drawn mesh, which is closed.
    double volume = 0;
    physcore::DAabb bounds;
    std::size_t triangles = 0;
};

Debris debris_of(const formats::CookedPiece& piece) {
    const DVec3 moments = piece.mass.principal_moments;
    std::array<std::pair<double, int>, 3> sides{};
    for (int axis = 0; axis < 3; ++axis) {
        const double others = moments.x + moments.y + moments.z - 2 * moments[axis];
        sides[axis] = {std::sqrt(std::max(0.0, 6 * others / piece.mass.mass)), axis};
    }
    std::ranges::sort(sides);
    Debris debris{sides[0].first, sides[1].first, sides[2].first, to_matrix(piece.mass.principal_axes)[sides[2].second],
                  piece.mass};
    const auto& positions = piece.mesh.positions;
    for (const auto& [a, b, c] : piece.mesh.triangles)
        debris.volume += dot(to_double(positions[a]), cross(to_double(positions[b]), to_double(positions[c]))) / 6;
    for (const physcore::Vec3& position : positions) debris.bounds.add(to_double(position));
    debris.triangles = piece.mesh.triangles.size();
    return debris;
}

class Breaks : public Studio {
protected:
    /// Cooks one file by itself.
    std::vector<Debris> cut(const std::string& name, const Model& model, const std::string& options = "") {
        put(name, model);
        return cut("art/" + name, options);
    }

    std::vector<Debris> cut(const std::string& path, const std::string& options = "") {
        const Outcome outcome = physcook(fmt::format("cook '{}' -o out --no-cache {} {}", path, kind_, options));
        EXPECT_EQ(outcome.status, 0) << outcome.text;
        asset_ = report().assets.at(0);
        cooked_ = formats::load_phys((folder_.path() / "out" / asset_.cooked).string()).value();
        std::vector<Debris> leaves;
        if (cooked_.fracture == nullptr) return leaves;
        for (const std::uint32_t leaf : formats::leaf_pieces(*cooked_.fracture))
            leaves.push_back(debris_of(cooked_.fracture->pieces[leaf]));
        return leaves;
    }

    [[nodiscard]] bool notes(std::string_view words) const {
        const formats::Finding* note = find(asset_, "fracture.pattern");
        return note != nullptr && note->message.find(words) != std::string::npos;
    }

    std::string kind_ = "--set kind=destructible";
    formats::AssetReport asset_;
    formats::CookedAsset cooked_;
};

double total_volume(const std::vector<Debris>& leaves) {
    double volume = 0;
    for (const Debris& leaf : leaves) volume += leaf.volume;
    return volume;
}

testdata::Mesh between(DVec3 low, DVec3 high) { return box(high - low, (low + high) / 2.0); }

TEST_F(Breaks, ASolidCrateBecomesBoardsAndABlockOfStoneChunks) {
    const std::vector<Debris> boards = cut("crate.glb", model_of(testdata::turned(block(), {0, 1, 0}, 25)));
    EXPECT_TRUE(notes("boards (16 pieces), because a crate is usually wood"));
    for (const Debris& board : boards) {
        EXPECT_LT(board.thickness, 0.06);
        EXPECT_GT(board.length, 0.85);
        EXPECT_LT(board.width, 0.55);
    }
    const double inside = 1 - 2 * 0.024 * cooked_.bounds.diagonal();
    EXPECT_NEAR(total_volume(boards), 1 - inside * inside * inside, 0.005);
    EXPECT_NEAR(cooked_.mass->volume, total_volume(boards), 1e-4);
    EXPECT_NEAR(metric(asset_, "mass_kg"), 30, 10);

    const std::vector<Debris> chunks = cut("stone.glb", model_of(block()));
    EXPECT_TRUE(notes("chunks"));
    EXPECT_NEAR(total_volume(chunks), 1, 1e-4);
    for (const Debris& chunk : chunks) EXPECT_GT(chunk.thickness, 0.15);
}

TEST_F(Breaks, SettingsOverruleWhatItIsMadeOf) {
    EXPECT_NEAR(total_volume(cut("crate.glb", model_of(block()), "--set fracture.pattern=balanced")), 1, 1e-4);
    EXPECT_FALSE(find(asset_, "fracture.pattern"));
    EXPECT_NEAR(total_volume(cut("art/crate.glb", "--set mass.model=solid")), 1, 1e-4);
    const std::string walls = "--set fracture.pattern=boards --set mass.thickness_m=0.05 --set mass.density=600";
    EXPECT_NEAR(total_volume(cut("stone.glb", model_of(block()), walls)), 1 - 0.9 * 0.9 * 0.9, 0.003);
    EXPECT_NEAR(metric(asset_, "mass_kg"), 600 * (1 - 0.9 * 0.9 * 0.9), 2);
}

/// Twelve planks round four sides, of which those at the ends reach `sunk` metres into the others.
Model plank_crate(double sunk) {
    std::vector<testdata::Mesh> planks;
    for (const double y : {0.0, 0.2, 0.4}) {
        for (const double side : {-1.0, 1.0}) {
            planks.push_back(box({0.8, 0.2, 0.03}, {0, y + 0.1, side * 0.285}));
            planks.push_back(box({0.03, 0.19, 0.54 + 2 * sunk}, {side * 0.38, y + 0.1, 0}));
        }
    }
    return model_of(testdata::merged(planks));
}

TEST_F(Breaks, ACrateOfPlanksComesApartAsThoseEvenWhereTheyPierce) {
    for (const double sunk : {0.0, 0.015}) {
        const std::vector<Debris> planks = cut("crate.glb", plank_crate(sunk), "--set fracture.levels=12");
        ASSERT_EQ(planks.size(), 12U) << sunk;
        for (const Debris& plank : planks) EXPECT_EQ(plank.triangles, 12U);
    }
}

TEST_F(Breaks, ABarrelBecomesStavesThoughItsHoopsAreDiscs) {
    const testdata::Mesh body =
        testdata::lathe({{0, 0}, {0.28, 0}, {0.34, 0.3}, {0.34, 0.6}, {0.28, 0.9}, {0, 0.9}}, 16);
    const testdata::Mesh hoop = testdata::moved(testdata::cylinder(0.35, 0.05, 16), {0, 0.42, 0});
    for (const double tilt : {0.0, 90.0}) {
        const testdata::Mesh barrel = testdata::turned(testdata::merged({body, hoop}), {0, 0, 1}, tilt);
        const std::vector<Debris> pieces = cut("barrel.glb", model_of(barrel));
        const auto is_stave = [&](const Debris& piece) {
            return std::abs(piece.long_axis[tilt == 0 ? 1 : 0]) > 0.98 && piece.length > 0.7 && piece.thickness < 0.11;
        };
        EXPECT_GE(std::ranges::count_if(pieces, is_stave), 10) << tilt;
        const auto is_full_length = [&](const Debris& piece) { return piece.bounds.size()[tilt == 0 ? 1 : 0] > 0.899; };
        EXPECT_GE(std::ranges::count_if(pieces, is_full_length), 10) << tilt;
        EXPECT_LT(total_volume(pieces), 0.4 * 0.29);
        EXPECT_LE(metric<std::int64_t>(asset_, "piece_triangles"), metric<std::int64_t>(asset_, "triangles") + 3000);
    }
}

TEST_F(Breaks, EachBeamSplintersAlongItsOwnLength) {
    // An L, drawn as one mesh.
    const testdata::Mesh gallows = testdata::extrude({{0, 0}, {0.2, 0}, {0.2, 1.8}, {1.6, 1.8}, {1.6, 2}, {0, 2}}, 0.2);
    const std::vector<Debris> splinters = cut("thing.glb", {{"Body", gallows, {"Oak"}}});
    EXPECT_TRUE(notes("its material \"Oak\" says wood"));
    for (const Debris& splinter : splinters) {
        const DVec3 center = splinter.mass.center;
        EXPECT_GT(splinter.length, 3 * splinter.width);
        EXPECT_GT(std::abs(splinter.long_axis[center.x > 0.2 ? 0 : 1]), 0.98);
    }
    cut("thing.glb", model_of(gallows));
    EXPECT_TRUE(notes("nothing says what it is made of"));
}

TEST_F(Breaks, AVaseBecomesShardsOfAWallHoweverItWasModelled) {
    std::vector<testdata::Point> profile{{0, 0}, {0.1, 0}, {0.17, 0.15}, {0.17, 0.3}, {0.11, 0.42}};
    const testdata::Mesh sheet = testdata::lathe(profile, 16);
    profile.push_back({0, 0.42});
    const testdata::Mesh solid = testdata::lathe(profile, 16);
    const testdata::Mesh band = testdata::moved(testdata::cylinder(0.175, 0.04, 16), {0, 0.2, 0});
    for (const testdata::Mesh& vase : {sheet, solid, testdata::merged({solid, band})}) {
        const std::vector<Debris> shards = cut("vase.glb", model_of(vase));
        EXPECT_TRUE(notes("shards"));
        // Its surface is about 0.43 m2, and solid it holds 0.029 m3.
        EXPECT_GT(total_volume(shards), 0.43 * 0.006);
        EXPECT_LT(total_volume(shards), 0.43 * 0.022);
        for (const Debris& shard : shards) {
            EXPECT_GT(
                std::max(std::hypot(shard.mass.center.x, shard.mass.center.z), std::abs(shard.mass.center.y - 0.21)),
                0.08);
            EXPECT_LT(shard.bounds.high.x, 0.1755);
        }
    }
}

TEST_F(Breaks, GlasswareBecomesShardsEvenWithUnpaintedBacks) {
    const testdata::Mesh cup = testdata::lathe({{0, 0}, {0.03, 0}, {0.05, 0.08}, {0.04, 0.15}}, 12);
    for (const char* name : {"wine_glass.glb", "goblet.glb", "tumbler.glb", "jar.glb"}) {
        cut(name, model_of(cup));
        EXPECT_TRUE(notes("Glass breaks into shards")) << name;
    }
    cut("wine_glass.glb", Model{{"A", cup, {"default"}}, {"B", testdata::flipped(cup), {"Glass"}}});
    EXPECT_TRUE(notes("Glass breaks into shards"));
    EXPECT_FALSE(notes("nothing says"));
}

TEST_F(Breaks, TheNoteNamesOneSubstance) {
    cut("toilet.glb", model_of(block({0.4, 0.8, 0.6})));
    EXPECT_TRUE(notes("ceramic breaks into chunks (16 pieces), because a toilet is usually ceramic"));
    cut("thing.glb", Model{{"A", block(), {"Ice"}}});
    EXPECT_TRUE(notes("Ice breaks into shards"));
}

/// A frame of this width round an opening of 1 by 1 m, whose middle is at a height of 2 m.
testdata::Mesh frame_of(double width, double depth) {
    const double far = 0.5 + width, z = depth / 2;
    return testdata::moved(
        testdata::merged({between({-far, -far, -z}, {far, -0.5, z}), between({-far, 0.5, -z}, {far, far, z}),
                          between({-far, -0.5, -z}, {-0.5, 0.5, z}), between({0.5, -0.5, -z}, {far, 0.5, z})}),
        {0, 2, 0});
}

testdata::Mesh card_at(double z) {
    return {{{-0.5, 1.5, z}, {0.5, 1.5, z}, {0.5, 2.5, z}, {-0.5, 2.5, z}}, {{0, 1, 2}, {0, 2, 3}}};
}

/// A frame and the two faces of its pane, which are closed only together.
Model welded_window() {
    testdata::Mesh frame;
    constexpr std::pair<double, double> kRings[] = {{0.5, -0.01}, {0.6, -0.05}, {0.6, 0.05}, {0.5, 0.01}};
    for (const auto& [half, z] : kRings)
        frame.vertices.insert(frame.vertices.end(),
                              {{-half, 2 - half, z}, {half, 2 - half, z}, {half, 2 + half, z}, {-half, 2 + half, z}});
    for (std::uint32_t at = 0; at < 12; ++at) {
        const std::uint32_t next = at / 4 * 4 + (at + 1) % 4;
        frame.triangles.insert(frame.triangles.end(), {{at, next, next + 4}, {at, next + 4, at + 4}});
    }
    return {{"A", frame}, {"B", testdata::merged({card_at(0.01), testdata::flipped(card_at(-0.01))}), {"glass"}}};
}

bool is_shard_of_pane(const Debris& leaf) { return leaf.bounds.size().z < 0.021; }

TEST_F(Breaks, AWindowsPaneShattersAndItsFrameStaysWhole) {
    const testdata::Mesh frame = frame_of(0.1, 0.1);
    const Model windows[] = {{{"A", frame}, {"B", box({1.04, 1.04, 0.01}, {0, 2, 0}), {"Glass"}}},
                             {{"A", frame}, {"B", card_at(0), {"Glass"}}},
                             model_of(testdata::merged({frame, box({1.04, 1.04, 0.01}, {0, 2, 0})})),
                             welded_window()};
    for (const Model& window : windows) {
        const std::vector<Debris> leaves = cut("window.glb", window);
        ASSERT_EQ(std::ranges::count_if(leaves, is_shard_of_pane), 15) << &window - windows;
        ASSERT_EQ(leaves.size(), 16U);
        double area = 0;
        for (const Debris& leaf : leaves) {
            if (!is_shard_of_pane(leaf)) continue;
            area += leaf.volume / leaf.bounds.size().z;
            // A rough crack would take more.
            EXPECT_LT(leaf.triangles, 60U);
        }
        EXPECT_NEAR(area, 1.04, 0.05);
    }
    // Nothing says that this is glass.
    cut("panel.glb", windows[2]);
    EXPECT_FALSE(notes("glass"));
}

TEST_F(Breaks, ABallGoesThroughAThickPane) {
    const Model window{{"A", frame_of(0.1, 0.3)}, {"B", box({1.04, 1.04, 0.1}, {0, 2, 0}), {"Glass"}}};
    cut("window.glb", window, "--set body.motion=static");
    folder_.write("shot.json", R"({"seconds": 0.6, "bodies": [
        {"shape": {"sphere": 0.15}, "mass": 100, "position": [0.05, 2.05, 1], "velocity": [0, 0, -14]},
        {"asset": "out/assets/window.glb.phys"}]})");
    ASSERT_EQ(physcook("simulate shot.json -o shot").status, 0);
    const auto results = formats::Json::parse(read_text(folder_.path() / "shot/simulation.json"));
    EXPECT_LT(results["bodies"][0]["position"][2].get<double>(), -1);
}

TEST_F(Breaks, AGlazedWallBreaksTooButItsGlassFirst) {
    const Model wall{{"Masonry", frame_of(1.5, 0.4)}, {"B", box({1.04, 1.04, 0.01}, {0, 2, 0}), {"Glass"}}};
    const std::vector<Debris> leaves = cut("wall.glb", wall);
    const auto shards = std::ranges::count_if(leaves, is_shard_of_pane);
    EXPECT_GE(shards, 10);
    EXPECT_GE(std::ssize(leaves) - shards, 10);
    // The flat shards leave most of the 3,000 triangles to the wall's cracks.
    EXPECT_GT(metric<std::int64_t>(asset_, "piece_triangles"), 2000);
    float glass = 0, stone = 0;
    for (const formats::CookedBond& bond : cooked_.fracture->bonds) {
        float& strongest = is_shard_of_pane(debris_of(cooked_.fracture->pieces[bond.a])) ? glass : stone;
        strongest = std::max(strongest, bond.strength);
    }
    EXPECT_LT(glass, 0.05 * stone);

    const std::vector<Debris> spared = cut("art/wall.glb", "--set fracture.unbreakable=mason*");
    EXPECT_EQ(std::ssize(spared) - std::ranges::count_if(spared, is_shard_of_pane), 1);
    EXPECT_TRUE(notes("fracture.unbreakable"));
}

/// Seven prisms that tile a slab of 2 by 2 by 0.3 m, and meet off its middle.
Model cracked_slab(const std::string& stem) {
    const std::vector<std::vector<testdata::Point>> rims{
        {{-1, 0.3}, {-1, 0}, {-0.2, 0}}, {{-0.2, 0}, {0.7, 0}}, {{0.7, 0}, {1, 0}, {1, 0.9}},
        {{1, 0.9}, {1, 2}, {0.9, 2}},    {{0.9, 2}, {-0.1, 2}}, {{-0.1, 2}, {-1, 2}, {-1, 1.5}},
        {{-1, 1.5}, {-1, 0.3}}};
    Model model;
    for (std::vector<testdata::Point> outline : rims) {
        outline.push_back({0.1, 1.1});
        model.push_back({fmt::format("{}.{:03}", stem, model.size()), testdata::extrude(outline, 0.3)});
    }
    return model;
}

TEST_F(Breaks, PiecesThatTheArtistCutAreTheLeaves) {
    Model with_uncut = cracked_slab("Slab_cell");
    with_uncut.push_back({"Slab", block({2, 2, 0.3})});
    std::vector<testdata::Mesh> joined;
    for (const testdata::Node& node : cracked_slab("")) joined.push_back(node.mesh);
    for (const Model& model : {cracked_slab("Slab_cell"), with_uncut, model_of(testdata::merged(joined))}) {
        const std::vector<Debris> leaves = cut("thing.glb", model);
        ASSERT_EQ(leaves.size(), 7U) << model.size();
        EXPECT_TRUE(notes("its artist cut"));
        EXPECT_NEAR(total_volume(leaves), 1.2, 1e-5);
        ASSERT_EQ(cooked_.fracture->bonds.size(), 7U);
        double area = 0, cracks = 0;
        for (const formats::CookedBond& bond : cooked_.fracture->bonds) area += bond.area;
        for (const auto& [x, y] :
             {testdata::Point{-1, 0.3}, {-0.2, 0}, {0.7, 0}, {1, 0.9}, {0.9, 2}, {-0.1, 2}, {-1, 1.5}})
            cracks += 0.3 * std::hypot(x - 0.1, y - 1.1);
        EXPECT_NEAR(area, cracks, 0.02 * cracks);
    }
    EXPECT_GE(cut("art/thing.glb", "--set fracture.pattern=balanced").size(), 16U);
}

TEST_F(Breaks, AModelOfManyPartsIsNotTakenForPieces) {
    Model table{{"Top", box({1.5, 0.1, 1}, {0, 0.75, 0})}};
    for (const double x : {-0.6, 0.6}) {
        for (const double z : {-0.4, 0.4}) table.push_back({"Leg", box({0.1, 0.7, 0.1}, {x, 0.35, z})});
    }
    for (const Model& model : {table, plank_crate(0)}) {
        cut("thing_broken.glb", model);
        EXPECT_FALSE(notes("artist"));
    }
}

TEST_F(Breaks, CellsThatFitTogetherAreADestructibleWithNoSettings) {
    kind_.clear();
    kinds_.clear();
    EXPECT_EQ(cut("vase.glb", cracked_slab("Vase_cell")).size(), 7U);
    Model chess;
    for (const double x : {0.0, 0.1, 0.2, 0.3, 0.4}) chess.push_back({"Piece", box({0.1, 0.2, 0.1}, {x, 0.1, 0})});
    cut("chess.glb", chess);
    EXPECT_NE(asset_.kind, "destructible");
}

TEST_F(Breaks, PatchesOfSkinGetAWallOnTheInside) {
    // The six faces of a cube, two to a node.
    const testdata::Mesh cube = block();
    Model model(3, {"Box", {cube.vertices}});
    for (const auto& triangle : cube.triangles) {
        const DVec3 normal = cross(cube.vertices[triangle[1]] - cube.vertices[triangle[0]],
                                   cube.vertices[triangle[2]] - cube.vertices[triangle[0]]);
        const int axis = largest_axis(abs(normal));
        model[normal[axis] > 0 ? axis : (axis + 1) % 3].mesh.triangles.push_back(triangle);
    }
    const std::vector<Debris> leaves = cut("box_destroyed.glb", model);
    ASSERT_EQ(leaves.size(), 3U);
    for (const Debris& leaf : leaves) {
        EXPECT_TRUE(cooked_.bounds.grown(1e-5).contains(leaf.bounds));
        EXPECT_NEAR(leaf.volume, 2 * 0.035, 0.015);
    }
    EXPECT_EQ(cut("box.glb", model).size(), 16U);
}

using CorpusBreaks = Breaks;

TEST_F(CorpusBreaks, RealArtBreaksAsWhatItIs) {
    if (!std::filesystem::exists(shared_path("games"))) GTEST_SKIP() << "no games";
    EXPECT_EQ(cut(shared_path("games/third-person/Box/BoxVisuals/DestroyedBox.glb").string()).size(), 6U);
    cut(shared_path("cases/solid/wall_window_closed.gltf").string());
    EXPECT_TRUE(notes("radial shards") && notes("chunks"));
    cut(shared_path("corpus/props/barrel.glb").string());
    EXPECT_TRUE(notes("staves"));
}

using SlowBreaks = Breaks;

TEST_F(SlowBreaks, ACrateAWindowAVaseAndAWallPassEveryCheck) {
    put("crate.glb", model_of(block()));
    put("window.glb", Model{{"A", frame_of(0.1, 0.1)}, {"B", box({1.04, 1.04, 0.01}, {0, 2, 0}), {"Glass"}}});
    put("vase.glb", model_of(testdata::lathe({{0, 0}, {0.1, 0}, {0.17, 0.2}, {0.1, 0.42}, {0, 0.42}}, 12)));
    put("wall.glb", cracked_slab("Wall_cell"));
    for (const formats::AssetReport& asset : run(kind_).assets) {
        for (const char* check : {"fracture", "fracture.rest", "fracture.impacts", "fracture.debris"})
            EXPECT_EQ(check_status(asset, check), formats::Status::kPass) << asset.source << ' ' << check;
    }
}

}  // namespace
}  // namespace tests
