// Which bones get bodies, on rigs whose names say nothing.

#include "testdata/models/figures.h"
#include "tests/pipelines/kinds/character/cooked_rig.h"

#include <set>

namespace tests {
namespace {

using physcore::DVec3;
using testdata::Character;
using BoneNames = std::set<std::string>;

/// A character that is cooked with its bones renamed, and read by the generator's names.
struct DisguisedRig {
    Character named;
    CookedRig rig;

    /// Each bone is `stem` and a number, or has no name when that is empty.
    explicit DisguisedRig(const Character& character, const std::string& stem = "", std::string_view settings = "{}")
        : named(character), rig(renamed(character, stem), settings) {}

    static Character renamed(Character character, const std::string& stem) {
        int number = 0;
        for (testdata::Bone& bone : character.bones) bone.name = stem.empty() ? "" : stem + std::to_string(++number);
        return character;
    }

    [[nodiscard]] const std::string& name_of(const physcore::RagdollBody& body) const {
        return named.bones.at(rig.scene.nodes[rig.cook->ragdoll.bones[body.bone].node].gltf_index - 1).name;
    }

    /// Of the bodies whose names hold this text.
    [[nodiscard]] BoneNames bodies(std::string_view text = "") const {
        BoneNames names;
        for (const physcore::RagdollBody& body : rig.def().bodies) {
            if (name_of(body).find(text) != std::string::npos) names.insert(name_of(body));
        }
        return names;
    }

    [[nodiscard]] const physcore::RagdollBody& body(const std::string& name) const {
        const auto& all = rig.def().bodies;
        return all.at(std::ranges::find_if(all, [&](const auto& one) { return name_of(one) == name; }) - all.begin());
    }

    [[nodiscard]] std::string parent(const std::string& name) const {
        return name_of(rig.def().bodies.at(body(name).parent));
    }

    [[nodiscard]] double mass() const {
        double total = 0;
        for (const physcore::RagdollBody& one : rig.def().bodies) total += one.mass.mass;
        return total;
    }
};

BoneNames on_both_sides(std::initializer_list<std::string> sided, BoneNames names = {}) {
    for (const std::string& name : sided) names.insert({name + ".L", name + ".R"});
    return names;
}

DVec3 joint_of(const physcore::RagdollBody& body) { return to_double(body.bind * body.frame.position); }

Character posed_person(const testdata::PersonDef& def = {}) {
    Character person = testdata::person(def);
    person.clips.clear();
    return person;
}

TEST(RagdollAnatomy, HairSkirtsAndCoatsChangeNeitherBodiesNorMass) {
    const DisguisedRig plain(posed_person());
    std::vector<Character> dressed(6, posed_person());
    add_drape(dressed[0], "hips", 12, {0.18, 0.98}, {0.45, 0.08});
    add_drape(dressed[1], "hips", 6, {0.18, 0.98}, {0.62, 0.85});
    add_drape(dressed[2], "spine", 2, {0.18, 1.1}, {0.5, 0.35}, 110, 250);
    add_drape(dressed[3], "chest", 1, {0.2, 1.45}, {0.6, 0.5}, 150, 210);
    add_drape(dressed[4], "head", 5, {0.12, 1.72}, {0.35, 1}, 100, 260);
    // Round pigtails that stand well clear.
    for (const double x : {-1.0, 1.0}) {
        Character& girl = dressed[5];
        const int top = girl.add_bone(x < 0 ? "a" : "b", "head", {0.1 * x, 1.7, -0.05});
        girl.add_flesh(top, {0.3 * x, 1.7, -0.3}, 0.04, girl.bone("head"));
        girl.add_flesh(girl.add_bone("c", girl.bones[top].name, {0.3 * x, 1.7, -0.3}), {0.4 * x, 1.3, -0.4}, 0.04, top);
    }
    for (std::size_t outfit = 0; outfit < dressed.size(); ++outfit) {
        SCOPED_TRACE(outfit);
        const DisguisedRig worn(dressed[outfit], outfit % 2 == 0 ? "" : "кость");
        EXPECT_EQ(worn.bodies(), plain.bodies());
        EXPECT_NEAR(worn.mass() / plain.mass(), 1, 0.04);
    }
}

TEST(RagdollAnatomy, ATailUnderACoatStillGetsBodies) {
    Character fox = posed_person({.tail = true});
    add_drape(fox, "hips", 8, {0.18, 0.98}, {0.35, 0.4});
    const DisguisedRig cooked(fox, "骨");
    EXPECT_EQ(cooked.bodies("tail"), (BoneNames{"tail1", "tail2"}));
    EXPECT_EQ(cooked.bodies("drape"), BoneNames{});
}

TEST(RagdollAnatomy, LegsGetBodiesWhenTheirSkinIsDeleted) {
    const DisguisedRig plain(posed_person());
    for (const bool keeps_shoes : {true, false}) {
        SCOPED_TRACE(keeps_shoes);
        Character lady = posed_person();
        add_drape(lady, "hips", 8, {0.18, 0.98}, {0.4, 0.1});
        for (const char* bone : {"thigh", "shin"}) delete_skin(lady, bone);
        for (const char* bone : {"foot", "toe"}) {
            if (!keeps_shoes) delete_skin(lady, bone);
        }
        const DisguisedRig cooked(lady);
        ASSERT_EQ(cooked.bodies(), plain.bodies());
        EXPECT_EQ(cooked.parent("foot.L"), "shin.L");
        // The generator's thigh.
        EXPECT_NEAR(cooked.body("thigh.R").shape.inner_radius(), 0.075, 0.015);
    }
}

TEST(RagdollAnatomy, BareBonesOfASharedSkeletonGetNone) {
    Character man = posed_person();
    const BoneNames plain = DisguisedRig(man).bodies();
    add_drape(man, "hips", 4, {0.18, 0.98}, {0.4, -0.2});
    delete_skin(man, "drape");
    EXPECT_EQ(DisguisedRig(man).bodies(), plain);
}

TEST(RagdollAnatomy, RigifysQuadrupedsGetTheirTrueLegJointsAndFewBodies) {
    for (const auto& build : {testdata::cat_build(), testdata::wolf_build(), testdata::horse_build()}) {
        SCOPED_TRACE(build.scale);
        const DisguisedRig beast(quadruped(build));
        EXPECT_FALSE(beast.rig.cook->ragdoll.humanoid);
        EXPECT_LE(beast.bodies().size(), 24U);
        EXPECT_EQ(beast.bodies("hind"), on_both_sides({"DEF-hind1", "DEF-hind2", "DEF-hind3"}));
        EXPECT_EQ(beast.bodies("front"), on_both_sides({"DEF-front1", "DEF-front2", "DEF-front3"}));
        EXPECT_EQ(beast.bodies("head").size(), 1U);
        EXPECT_GE(beast.bodies("spine").size(), 2U);
        EXPECT_GE(beast.bodies("tail").size(), 2U);
        EXPECT_EQ(beast.parent("DEF-hind1.L"), beast.parent("DEF-hind1.R"));
        // The tail's bones start at their outer ends, and it must still turn at the rump.
        EXPECT_NEAR(joint_of(beast.body("DEF-tail1")).z / build.scale, -0.68, 0.03);
        EXPECT_GT(beast.rig.cook->coverage, 0.95);
    }
}

TEST(RagdollAnatomy, AStatedBudgetWinsAndKeepsBothSidesAlike) {
    const std::size_t usual = DisguisedRig(quadruped(testdata::cat_build())).bodies().size();
    for (const std::size_t most : {1, 6, 11, 16, 40}) {
        const DisguisedRig cat(quadruped(testdata::cat_build()), "",
                               R"({"ragdoll.max_bodies": )" + std::to_string(most) + "}");
        EXPECT_LE(cat.bodies().size(), most);
        EXPECT_GE(cat.bodies().size(), std::min(most - 1, usual + 1));
        EXPECT_EQ(cat.bodies(".L").size(), cat.bodies(".R").size());
    }
}

TEST(RagdollAnatomy, AnUprightBirdIsNoHumanoid) {
    const DisguisedRig bird(testdata::bird());
    EXPECT_FALSE(bird.rig.cook->ragdoll.humanoid);
    EXPECT_TRUE(
        std::ranges::includes(bird.bodies(), on_both_sides({"wing1", "wing2", "leg1", "leg2"}, {"body", "head"})));
    // A capsule would be as thick as the wing is wide.
    EXPECT_LT(bird.body("wing1.L").shape.inner_radius(), 0.02);
}

TEST(RagdollAnatomy, AnInsectHasLegsAndWingsButNoFeelersOrClaws) {
    const DisguisedRig insect(testdata::insect());
    EXPECT_FALSE(insect.rig.cook->ragdoll.humanoid);
    EXPECT_EQ(insect.bodies(), on_both_sides({"wing", "leg_a1", "leg_a2", "leg_b1", "leg_b2", "leg_c1", "leg_c2"},
                                             {"thorax", "head", "abdomen"}));
    EXPECT_LT(insect.body("head").shape.bounding_radius(), 0.2);
}

TEST(RagdollAnatomy, AnInsectsLimbsDoNotDrainItsTrunk) {
    const DisguisedRig insect(testdata::insect());
    const double thorax = insect.body("thorax").mass.mass;
    EXPECT_GT(thorax + insect.body("abdomen").mass.mass, 0.4 * insect.mass());
    for (const std::string& name : insect.bodies()) {
        EXPECT_LE(insect.body(name).mass.mass, thorax) << name;
        EXPECT_GT(insect.body(name).mass.mass, 0.0999 * thorax) << name;
    }
    for (const std::string& name : insect.bodies("leg")) EXPECT_LT(insect.body(name).mass.mass, 0.11 * thorax) << name;
}

TEST(RagdollAnatomy, AStatedMassRatioHoldsForAnInsectAndKeepsItsWeight) {
    const DisguisedRig insect(testdata::insect(), "", R"({"ragdoll.max_mass_ratio": 2})");
    for (const physcore::RagdollBody& body : insect.rig.def().bodies) {
        if (body.parent < 0) continue;
        const double ratio = body.mass.mass / insect.rig.def().bodies[body.parent].mass.mass;
        EXPECT_LT(std::max(ratio, 1 / ratio), 2.001) << insect.name_of(body);
    }
    EXPECT_NEAR(insect.mass() / DisguisedRig(testdata::insect()).mass(), 1, 1e-5);
}

TEST(RagdollAnatomy, PeopleAndFourLeggedBeastsKeepEvenMasses) {
    for (const Character& figure : {posed_person({.tail = true}), quadruped(testdata::wolf_build())}) {
        const DisguisedRig usual(figure);
        const DisguisedRig even(figure, "", R"({"ragdoll.max_mass_ratio": 2})");
        for (const std::string& name : usual.bodies())
            EXPECT_EQ(usual.body(name).mass.mass, even.body(name).mass.mass) << name;
    }
}

TEST(RagdollAnatomy, AWingThatAClipSweepsThroughTheHeadNeverMeetsIt) {
    for (const double degrees : {20.0, 100.0}) {
        Character insect = testdata::insect();
        const physcore::DVec3 axis = normalize(cross(DVec3{0.44, 0.18, 0}, DVec3{0, -0.1, 0.28}));
        insect.clips = {{"buzz", {{insect.bone("wing.L"), {{0}, {0.5, axis * degrees}, {1}}}}}};
        const CookedRig rig(insect);
        const std::array pair{rig.index("head"), rig.index("wing.L")};
        EXPECT_EQ(std::ranges::count(rig.def().ignored_pairs, pair), degrees > 90 ? 1 : 0);
    }
}

TEST(RagdollAnatomy, ABigHeadDoesNotOutweighTheHips) {
    Character chibi = posed_person();
    chibi.parts.push_back({.node = {"", moved(testdata::sphere(0.45), {0, 2, 0})}, .bone = chibi.bone("head")});
    const DisguisedRig cooked(chibi, "", R"({"ragdoll.max_mass_ratio": 10})");
    EXPECT_NEAR(cooked.body("head").shape.inner_radius(), 0.45, 0.03);
    EXPECT_LT(cooked.body("head").mass.mass, 0.151 * cooked.mass());
    EXPECT_GT(cooked.body("hips").mass.mass, 0.11 * cooked.mass());
}

TEST(RagdollAnatomy, RigidPartsOnPlainNodesAreJointedAtThoseNodes) {
    const DisguisedRig figure(testdata::blocky());
    ASSERT_EQ(figure.bodies(), on_both_sides({"upper_arm", "forearm", "thigh", "shin"}, {"hips", "chest", "head"}));
    EXPECT_TRUE(figure.rig.cook->ragdoll.humanoid);
    EXPECT_LT(distance(joint_of(figure.body("shin.L")), DVec3{0.125, 0.4, 0}), 1e-5);
    ASSERT_TRUE(figure.body("chest").shape.box());
    EXPECT_LT(distance(figure.body("chest").shape.box()->half_extents, physcore::Vec3{0.24f, 0.25f, 0.13f}), 1e-3);
}

TEST(RagdollAnatomy, LoosePartsWithNoPivotsAreJointedWhereTheyMeet) {
    Character heap = testdata::blocky();
    heap.bones.clear();
    heap.clips.clear();
    for (testdata::CharacterPart& part : heap.parts) part.bone = -1;
    const CookedRig rig(heap);
    ASSERT_EQ(rig.def().bodies.size(), 11U);
    for (const auto& [part, parent, joint] : {std::tuple{"shin.L_box", "thigh.L_box", DVec3{0.125, 0.4, 0}},
                                              {"thigh.R_box", "hips_box", DVec3{-0.125, 0.8, 0}},
                                              {"upper_arm.L_box", "chest_box", DVec3{0.35, 1.46, 0}},
                                              {"forearm.R_box", "upper_arm.R_box", DVec3{-0.35, 1.13, 0}},
                                              {"head_box", "chest_box", DVec3{0, 1.5, 0}}}) {
        EXPECT_EQ(rig.body(part).parent, rig.index(parent)) << part;
        EXPECT_LT(distance(joint_of(rig.body(part)), joint), 0.03) << part;
    }
}

}  // namespace
}  // namespace tests
