#include "formats/import/fbx/records.h"
#include "pipelines/geometry/solid/polygon.h"
#include "tests/formats/import/samples.h"

#include <zlib.h>

#include <algorithm>
#include <cmath>
#include <sstream>

namespace formats::samples {
namespace {

std::string vector_property(std::string_view name, std::string_view xyz) {
    return fmt::format("P: \"{}\", \"Vector3D\", \"Vector\", \"\",{}\n", name, xyz);
}

/// Writes text FBX. Object 1 is the box's geometry, with two materials.
struct Fbx {
    std::string settings = "P: \"UnitScaleFactor\", \"double\", \"Number\", \"\",100\n";
    std::string objects;
    std::string connections;

    void connect(int child, int parent, std::string_view property = "") {
        connections += property.empty() ? fmt::format("C: \"OO\",{},{}\n", child, parent)
                                        : fmt::format("C: \"OP\",{},{}, \"{}\"\n", child, parent, property);
    }

    void add(std::string_view type, int id, std::string_view name, std::string_view kind, std::string_view body) {
        objects += fmt::format("{}: {}, \"{}\", \"{}\" {{\n{}\n}}\n", type, id, name, kind, body);
    }

    void add_model(int id, const std::string& name, int parent, const std::string& properties, bool shows_box = true) {
        add("Model", id, "Model::" + name, shows_box ? "Mesh" : "LimbNode",
            "Version: 232\nProperties70: {\n" + properties + "}");
        connect(id, parent);
        if (!shows_box) return;
        for (const int part : {1, 2, 3}) connect(part, id);
    }

    /// Turns a model about Z, from 0 to 90 degrees in two seconds.
    void add_turn(int model, std::string_view values = "*2 {\na: 0,90\n}") {
        add("AnimationStack", 50, "AnimStack::swing", "", "");
        add("AnimationLayer", 51, "AnimLayer::base", "", "");
        add("AnimationCurveNode", 52, "AnimCurveNode::R", "", "");
        add("AnimationCurve", 53, "AnimCurve::", "",
            fmt::format("KeyTime: *2 {{\na: 0,92372316000\n}}\nKeyValueFloat: {}", values));
        connect(51, 50);
        connect(52, 51);
        connect(52, model, "Lcl Rotation");
        connect(53, 52, "d|Z");
    }

    [[nodiscard]] std::string text() const {
        const auto list = [](const std::string& items) { return items.substr(0, items.size() - 1); };
        return fmt::format(R"(; FBX 7.4.0 project file
FBXHeaderExtension: {{
FBXVersion: 7400
}}
GlobalSettings: {{
Properties70: {{
{}}}
}}
Objects: {{
Geometry: 1, "Geometry::box", "Mesh" {{
Vertices: *24 {{
a: {}
}}
PolygonVertexIndex: *24 {{
a: {}
}}
LayerElementMaterial: 0 {{
MappingInformationType: "ByPolygon"
ReferenceInformationType: "IndexToDirect"
Materials: *6 {{
a: 0,0,0,1,1,1
}}
}}
Layer: 0 {{
LayerElement: {{
Type: "LayerElementMaterial"
TypedIndex: 0
}}
}}
}}
Material: 2, "Material::oak", "" {{
ShadingModel: "phong"
}}
Material: 3, "Material::iron", "" {{
ShadingModel: "phong"
}}
{}}}
Connections: {{
{}}}
)",
                           settings, list(box_corners("{},{},{},")), list(box_quads("{0},{1},{2},{4},")), objects,
                           connections);
    }
};

TEST(Fbx, TangentsTakeTheirSignFromTheBinormals) {
    Fbx fbx;
    fbx.add_model(10, "Box", 0, "");
    const auto layer = [](std::string_view name, std::string_view xyz) {
        return fmt::format(
            "LayerElement{0}: 0 {{\nMappingInformationType: \"AllSame\"\nReferenceInformationType: \"Direct\"\n"
            "{0}s: *3 {{\na: {1}\n}}\n}}\n",
            name, xyz);
    };
    for (const float sign : {1.0f, -1.0f}) {
        const std::string layers =
            layer("Normal", "0,0,1") + layer("Tangent", "2,0,0") + layer("Binormal", sign > 0 ? "0,1,0" : "0,-1,0");
        const Scene scene =
            import("box.fbx", replaced(fbx.text(), "LayerElementMaterial: 0", layers + "LayerElementMaterial: 0"));
        EXPECT_EQ(scene.meshes.at(0).tangents, std::vector(24, std::array<float, 4>{1, 0, 0, sign}));
    }
}

TEST(Fbx, KeepsQuadsAndMergesMaterialsIntoOneSharedMesh) {
    Fbx fbx;
    fbx.add_model(10, "a", 0, "");
    EXPECT_TRUE(is_box(import("a.FBX", "\xEF\xBB\xBF" + fbx.text())));
    EXPECT_TRUE(is_box(import("a.fbx", to_utf16(fbx.text()))));
    fbx.add_model(11, "mirrored", 0, vector_property("Lcl Scaling", "-1,1,1"));
    const Scene scene = import("a.fbx", fbx.text());
    EXPECT_NEAR(measure(scene).volume, 12, 1e-6);
    ASSERT_EQ(scene.meshes.size(), 1u);
    EXPECT_EQ(scene.meshes[0].polygon_sizes, std::vector<std::uint32_t>(6, 4));
    EXPECT_EQ(scene.materials.at(scene.meshes[0].triangle_materials.back()).name, "iron");
}

TEST(Fbx, UnitAxesAndNodeScaleAllApply) {
    Fbx fbx;
    fbx.settings = "P: \"UnitScaleFactor\", \"double\", \"Number\", \"\",2.54\n";
    for (const auto& [key, value] : {std::pair{"UpAxis", 2}, {"FrontAxis", 1}, {"FrontAxisSign", -1}}) {
        fbx.settings += fmt::format("P: \"{}\", \"int\", \"Integer\", \"\",{}\n", key, value);
    }
    fbx.add_model(10, "a", 0, vector_property("Lcl Scaling", "100,100,100"));
    const Measure box = measure(import("a.fbx", fbx.text(), {.up = UpAxis::kX}));
    EXPECT_TRUE(is_near(box.bounds.low, DVec3{0, 0, -2} * 2.54, 1e-12));
    EXPECT_TRUE(is_near(box.bounds.high, DVec3{1, 3, 0} * 2.54, 1e-12));
    EXPECT_GT(box.volume, 0);
}

TEST(Fbx, PivotsLeaveNoHelpersAndGeometricOffsetsMoveOnlyTheMesh) {
    Fbx fbx;
    fbx.add_model(10, "door", 0,
                  vector_property("RotationPivot", "1,0,0") + vector_property("Lcl Rotation", "0,0,180") +
                      vector_property("GeometricTranslation", "0,0,7"));
    fbx.add_model(11, "handle", 10, "", false);
    const Scene scene = import("a.fbx", fbx.text());
    ASSERT_EQ(scene.nodes.size(), 2u);
    EXPECT_TRUE(is_box(scene, {1, -2, 7}));
    EXPECT_TRUE(is_near(node_named(scene, "door").world.translation, {2, 0, 0}));
    EXPECT_TRUE(is_near(node_named(scene, "handle").world.translation, {2, 0, 0}));
}

/// A node's `local` at the clip's last key.
Affine last_pose(const SceneClip& clip) {
    DVec3 translation;
    DQuat rotation;
    for (const ClipChannel& channel : clip.channels) {
        const auto v = channel.values.end();
        if (channel.target == ChannelTarget::kTranslation) translation = {v[-3], v[-2], v[-1]};
        if (channel.target == ChannelTarget::kRotation) rotation = {v[-4], v[-3], v[-2], v[-1]};
    }
    return make_affine(translation, rotation, {1, 1, 1});
}

TEST(Fbx, ClipsAreInSecondsAndHonourPivotsAndPreRotation) {
    const std::pair<std::string, DVec3> cases[] = {
        {"", {0, 2, 0}},
        {vector_property("RotationPivot", "1,0,0"), {1, 1, 0}},
        {vector_property("PreRotation", "90,0,0") + vector_property("Lcl Translation", "5,0,0"), {5, 0, 2}},
        {vector_property("GeometricTranslation", "0,0,7"), {0, 2, 0}}};
    for (const auto& [properties, expected] : cases) {
        Fbx fbx;
        fbx.settings += "P: \"TimeMode\", \"enum\", \"\", \"\",11\n";
        fbx.add_model(10, "door", 0, properties);
        fbx.add_turn(10);
        const Scene scene = import("a.fbx", fbx.text());
        ASSERT_EQ(scene.clips.size(), 1u);
        EXPECT_NEAR(scene.clips[0].duration, 2, 1e-6);
        EXPECT_TRUE(is_near(last_pose(scene.clips[0]) * DVec3{2, 0, 0}, expected, 1e-5)) << properties;
    }
}

TEST(Fbx, AFaultyClipDoesNotRefuseTheFile) {
    Fbx fbx;
    fbx.add_model(10, "door", 0, "");
    fbx.add_turn(10, "*1 {\na: 0\n}");
    EXPECT_TRUE(is_box(import("a.fbx", fbx.text())));
}

TEST(Fbx, SkinIsPosedAndBonesWithoutWeightsStayInTheTree) {
    Fbx fbx;
    fbx.add_model(10, "body", 0, "");
    fbx.add_model(11, "hip", 0, "", false);
    fbx.add_model(12, "knee", 11, vector_property("Lcl Translation", "0,5,0"), false);
    fbx.add("Deformer", 20, "Deformer::skin", "Skin", "");
    fbx.add("Deformer", 21, "SubDeformer::knee", "Cluster",
            "Indexes: *8 {\na: 0,1,2,3,4,5,6,7\n}\nWeights: *8 {\na: 2,2,2,2,2,2,2,2\n}\n"
            "Transform: *16 {\na: 1,0,0,0,0,1,0,0,0,0,1,0,0,-1,0,1\n}\n"
            "TransformLink: *16 {\na: 1,0,0,0,0,1,0,0,0,0,1,0,0,1,0,1\n}");
    fbx.connect(20, 1);
    fbx.connect(21, 20);
    fbx.connect(12, 21);
    const Scene scene = import("a.fbx", fbx.text());
    EXPECT_TRUE(is_box(scene, {0, 4, 0}));
    ASSERT_EQ(scene.skins.at(0).joints.size(), 1u);
    EXPECT_EQ(scene.nodes.at(scene.nodes[scene.skins[0].joints[0]].parent).name, "hip");
    EXPECT_EQ(scene.meshes[0].weights.at(0).weight, 1);
}

TEST(Fbx, SettingsComeFromACustomPropertyOrMaxUserProperties) {
    Fbx fbx;
    fbx.add_model(10, "a", 0,
                  R"(P: "physcook", "KString", "", "U", "{&quot;role&quot;: 1}")"
                  "\n");
    fbx.add_model(11, "b", 0,
                  R"(P: "UDP3DSMAX", "KString", "", "U", "hp = 3&cr;&lf;physcook = {}&cr;&lf;")"
                  "\n");
    const Scene scene = import("a.fbx", fbx.text());
    EXPECT_EQ(node_named(scene, "a").settings, R"({"role": 1})");
    EXPECT_EQ(node_named(scene, "b").settings, "{}");
}

TEST(Fbx, CutsAreRefused) {
    Fbx fbx;
    fbx.add_model(10, "a", 0, "");
    fbx.add_model(11, "b", 0, "");
    const std::string whole = fbx.text();
    for (std::size_t size = 20; size + 2 < whole.size(); ++size) {
        if (whole[size - 1] != '\n' && size % 16 != 0) continue;
        EXPECT_TRUE(is_refused(try_import("a.fbx", whole.substr(0, size)), "a.fbx")) << size;
    }
}

std::string whole_property(std::string_view name, int value) {
    return fmt::format("P: \"{}\", \"enum\", \"\", \"\",{}\n", name, value);
}

std::string fbx_array(std::string_view name, std::string_view values) {
    return fmt::format("{}: *{} {{\na: {}\n}}\n", name, std::ranges::count(values, ',') + 1, values);
}

DVec3 size_of(const Fbx& fbx) { return measure(import("a.fbx", fbx.text())).bounds.size(); }

TEST(Fbx, InheritTypesTakeTheParentsScaleAsTheSdkDefinesThem) {
    // A quarter turn makes the 1 x 2 x 3 box 2 x 1 x 3, below a parent that is stretched five times along X.
    const DVec3 sizes[] = {{2, 5, 3}, {10, 1, 3}, {2, 1, 3}};
    for (int type = 0; type < 3; ++type) {
        Fbx fbx;
        fbx.add_model(10, "parent", 0, vector_property("Lcl Scaling", "5,1,1"), false);
        fbx.add_model(11, "child", 10,
                      whole_property("InheritType", type) + vector_property("Lcl Rotation", "0,0,90") +
                          vector_property("Lcl Translation", "1,0,0"));
        EXPECT_TRUE(is_near(size_of(fbx), sizes[type], 1e-12)) << type;
        EXPECT_TRUE(is_near(node_named(import("a.fbx", fbx.text()), "child").world.translation, {5, 0, 0})) << type;
    }
    // Only the scale of the parent itself is left out.
    Fbx fbx;
    fbx.add_model(10, "top", 0, vector_property("Lcl Scaling", "2,2,2"), false);
    fbx.add_model(11, "parent", 10, whole_property("InheritType", 0) + vector_property("Lcl Scaling", "7,7,7"), false);
    fbx.add_model(12, "child", 11, whole_property("InheritType", 2));
    EXPECT_TRUE(is_near(size_of(fbx), {2, 4, 6}, 1e-12));
}

TEST(Fbx, RotationRulesApplyOnlyWhereTheyShould) {
    const std::string zyx = whole_property("RotationOrder", 5);
    const std::string inactive = whole_property("RotationActive", 0);
    const std::string turned = vector_property("Lcl Rotation", "90,0,90");
    const std::string tipped = vector_property("PreRotation", "90,0,0");
    const std::pair<std::string, DVec3> cases[] = {
        {turned, {3, 1, 2}},
        {turned + zyx, {2, 3, 1}},
        {turned + zyx + inactive, {3, 1, 2}},
        {zyx + vector_property("GeometricRotation", "90,0,90"), {3, 1, 2}},
        {zyx + vector_property("PreRotation", "90,0,90"), {3, 1, 2}},
        {vector_property("PostRotation", "90,0,90"), {2, 3, 1}},
        {tipped, {1, 3, 2}},
        {tipped + inactive, {1, 2, 3}},
        {tipped + whole_property("RotationSpaceForLimitOnly", 1), {1, 2, 3}}};
    for (const auto& [properties, size] : cases) {
        Fbx fbx;
        fbx.add_model(10, "a", 0, properties);
        EXPECT_TRUE(is_near(size_of(fbx), size, 1e-12)) << properties;
    }
}

TEST(Fbx, TheFilesTemplateGivesWhatAModelLeavesOut) {
    Fbx fbx;
    fbx.add_model(10, "a", 0, vector_property("PreRotation", "90,0,0"));
    const std::string defaults =
        "Definitions: {\nObjectType: \"Model\" {\nPropertyTemplate: \"FbxNode\" {\nProperties70: {\n" +
        whole_property("RotationActive", 0) + "}\n}\n}\n}\n";
    EXPECT_TRUE(is_box(import("a.fbx", replaced(fbx.text(), "Objects:", defaults + "Objects:"))));
}

/// Animates one axis of a property from 0 to 2 s. Each call adds a layer.
void add_curve(Fbx& fbx, int id, int model, std::string_view property, std::string_view axis, std::string_view values,
               const std::string& more = "", const std::string& layer = "") {
    if (id == 60) fbx.add("AnimationStack", 50, "AnimStack::move", "", "");
    fbx.add("AnimationLayer", id, "AnimLayer::", "", "Properties70: {\n" + layer + "}");
    fbx.add("AnimationCurveNode", id + 1, "AnimCurveNode::", "", "");
    fbx.add("AnimationCurve", id + 2, "AnimCurve::", "",
            fbx_array("KeyTime", "0,92372316000") + fbx_array("KeyValueFloat", values) + more);
    fbx.connect(id, 50);
    fbx.connect(id + 1, id);
    fbx.connect(id + 1, model, property);
    fbx.connect(id + 2, id + 1, axis);
}

physcore::DAabb bounds_at(const Scene& scene, int node, double seconds) {
    return measure(place_mesh(scene, node, sample_clip(scene, scene.clips.at(0), seconds))).bounds;
}

TEST(Fbx, AClipThatScalesAParentMovesAChildThatDoesNotInheritIt) {
    Fbx fbx;
    fbx.add_model(10, "parent", 0, "", false);
    fbx.add_model(11, "child", 10, whole_property("InheritType", 2) + vector_property("Lcl Translation", "1,0,0"));
    add_curve(fbx, 60, 10, "Lcl Scaling", "d|X", "1,3");
    const Scene scene = import("a.fbx", fbx.text());
    for (const double seconds : {0.0, 1.0, 2.0}) {
        EXPECT_TRUE(is_near(bounds_at(scene, 1, seconds).low, {1 + seconds, 0, 0}, 1e-5));
        EXPECT_TRUE(is_near(bounds_at(scene, 1, seconds).size(), {1, 2, 3}, 1e-5));
    }
    EXPECT_TRUE(scene.notes.empty());

    // At a slant, undoing that scale is a shear, which no clip can hold.
    const std::string slanted =
        replaced(fbx.text(), "P: \"InheritType", vector_property("Lcl Rotation", "0,0,45") + "P: \"InheritType");
    EXPECT_TRUE(has_note(import("a.fbx", slanted), NoteKind::kNotCarried, "uneven scale"));
}

TEST(Fbx, CurvesAreSteppedStraightOrCubicAndLayersAdd) {
    const auto keys = [](std::string_view flags) {
        return fbx_array("KeyAttrFlags", flags) + fbx_array("KeyAttrDataFloat", "0,0,218434821,0") +
               fbx_array("KeyAttrRefCount", "2");
    };
    // A quarter of the way from 0 to 32. With flat ends, a cubic has come 3/16 - 2/64 of it.
    for (const auto& [flags, expected] : {std::pair{"2", 0.0}, {"4", 8.0}, {"1032", 5.0}, {"24840", 5.0}}) {
        Fbx fbx;
        fbx.add_model(10, "a", 0, "");
        add_curve(fbx, 60, 10, "Lcl Translation", "d|X", "0,32", keys(flags));
        EXPECT_NEAR(bounds_at(import("a.fbx", fbx.text()), 0, 0.5).low.x, expected, 1e-4) << flags;
        add_curve(fbx, 70, 10, "Lcl Translation", "d|X", "10,10", "", whole_property("Weight", 50));
        EXPECT_NEAR(bounds_at(import("a.fbx", fbx.text()), 0, 0.5).low.x, expected + 5, 1e-4) << flags;
    }
}

TEST(Fbx, AWholeTurnBetweenTwoKeysIsKept) {
    Fbx fbx;
    fbx.add_model(10, "a", 0, "");
    add_curve(fbx, 60, 10, "Lcl Rotation", "d|Z", "0,360");
    EXPECT_TRUE(is_near(bounds_at(import("a.fbx", fbx.text()), 0, 1).low, {-1, -2, 0}, 1e-5));
}

/// Gives every corner of the box the same weight for each bone. They were bound at the origin.
void add_skin(Fbx& fbx, std::initializer_list<int> bones, std::string_view body = "") {
    const std::string identity = "1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1";
    fbx.add("Deformer", 20, "Deformer::", "Skin", body);
    fbx.connect(20, 1);
    for (const int bone : bones) {
        fbx.add("Deformer", 100 + bone, "SubDeformer::", "Cluster",
                fbx_array("Indexes", "0,1,2,3,4,5,6,7") + fbx_array("Weights", "1,1,1,1,1,1,1,1") +
                    fbx_array("Transform", identity) + fbx_array("TransformLink", identity));
        fbx.connect(100 + bone, 20);
        fbx.connect(bone, 100 + bone);
    }
}

TEST(Fbx, ASkinFollowsABoneThatDoesNotInheritScale) {
    Fbx fbx;
    fbx.add_model(10, "body", 0, "");
    fbx.add_model(11, "hip", 0, vector_property("Lcl Scaling", "3,3,3"), false);
    fbx.add_model(12, "knee", 11, whole_property("InheritType", 2) + vector_property("Lcl Translation", "0,1,0"),
                  false);
    add_skin(fbx, {12});
    EXPECT_TRUE(is_box(import("a.fbx", fbx.text()), {0, 3, 0}));
}

TEST(Fbx, EachInstanceOfASkinShowsItsPoseInItsOwnPlace) {
    Fbx fbx;
    fbx.add_model(10, "copy", 0, vector_property("Lcl Translation", "10,0,0"));
    fbx.add_model(11, "original", 0, "");
    fbx.add_model(12, "bone", 0, vector_property("Lcl Translation", "0,5,0"), false);
    add_skin(fbx, {12});
    const Scene scene = import("a.fbx", fbx.text());
    EXPECT_TRUE(is_near(measure(place_mesh(scene, node_named(scene, "copy"))).bounds.low, {10, 5, 0}));
    EXPECT_TRUE(is_near(measure(place_mesh(scene, node_named(scene, "original"))).bounds.low, {0, 5, 0}));
    EXPECT_GE(node_named(scene, "original").skin, 0);
    EXPECT_TRUE(has_note(scene, NoteKind::kNotCarried, "instance \"copy\""));
}

TEST(Fbx, ADualQuaternionSkinKeepsItsVolumeInATwist) {
    // Halfway between a still bone and a turned one, matrices shrink the box by the cosine of half the turn.
    for (const double degrees : {20.0, 120.0, 180.0}) {
        const double shrink = std::cos(physcore::trig::radians(degrees / 2));
        const std::pair<std::string, double> cases[] = {
            {"SkinningType: \"Linear\"\n", shrink},
            {"SkinningType: \"DualQuaternion\"\n", 1},
            {"SkinningType: \"Blend\"\n" + fbx_array("Indexes", "0,1,2,3,4,5,6,7") +
                 fbx_array("BlendWeights", ".5,.5,.5,.5,.5,.5,.5,.5"),
             (1 + shrink) / 2}};
        for (const auto& [type, width] : cases) {
            Fbx fbx;
            fbx.add_model(10, "body", 0, "");
            fbx.add_model(11, "still", 0, "", false);
            fbx.add_model(12, "turned", 0, vector_property("Lcl Rotation", fmt::format("0,0,{}", degrees)), false);
            add_skin(fbx, {11, 12}, type);
            EXPECT_NEAR(measure(import("a.fbx", fbx.text())).volume, 6 * width * width, 1e-5) << degrees << type;
        }
    }
}

TEST(Fbx, MorphTargetsApplyAtTheirSavedWeightsThroughTheirInBetweens) {
    for (const auto& [percent, depth] : {std::pair{0, 3.0}, {25, 3.5}, {75, 6.0}}) {
        Fbx fbx;
        fbx.add_model(10, "a", 0, "");
        fbx.add("Deformer", 20, "Deformer::", "BlendShape", "");
        fbx.add("Deformer", 21, "SubDeformer::", "BlendShapeChannel",
                fmt::format("DeformPercent: {}\n", percent) + fbx_array("FullWeights", "50,100"));
        fbx.add("Geometry", 22, "Geometry::", "Shape", fbx_array("Indexes", "4") + fbx_array("Vertices", "0,0,1"));
        fbx.add("Geometry", 23, "Geometry::", "Shape", fbx_array("Indexes", "4") + fbx_array("Vertices", "0,0,5"));
        for (const auto& [child, parent] : {std::pair{20, 1}, {21, 20}, {22, 21}, {23, 21}}) fbx.connect(child, parent);
        EXPECT_NEAR(size_of(fbx).z, depth, 1e-12);
    }
}

TEST(Fbx, AnLodGroupOfAnyNameKeepsItsFirstChild) {
    Fbx fbx;
    fbx.add("Model", 9, "Model::Tree", "LodGroup", "");
    fbx.connect(9, 0);
    fbx.add_model(10, "near", 9, "");
    fbx.add_model(11, "far", 9, "");
    const Scene scene = import("a.fbx", fbx.text());
    EXPECT_EQ(node_named(scene, "near").role, NodeRole::kSolid);
    EXPECT_EQ(node_named(scene, "far").omission, Omission::kLowerLod);
}

TEST(Fbx, WhatHasNoPlaceInASceneIsNamed) {
    Fbx fbx;
    fbx.add_model(11, "dome", 0, "", false);
    fbx.add("Geometry", 30, "Geometry::", "NurbsSurface", "");
    fbx.connect(30, 11);
    EXPECT_TRUE(is_refused(try_import("a.fbx", fbx.text()), "only NURBS"));
    fbx.add_model(10, "a", 0, "");
    fbx.add("Deformer", 31, "Deformer::", "VertexCacheDeformer", "");
    fbx.connect(31, 1);
    const Scene scene =
        import("a.fbx", replaced(fbx.text(), "Vertices:", "Smoothness: 2\nPreviewDivisionLevels: 2\nVertices:"));
    EXPECT_TRUE(is_box(scene));
    for (const char* words : {"surface \"dome\"", "vertex cache", "subdivision"})
        EXPECT_TRUE(has_note(scene, NoteKind::kNotCarried, words));
}

TEST(Fbx, ColoursAndPackedTexturesAreRead) {
    Fbx fbx;
    fbx.add_model(10, "a", 0, "");
    fbx.add("Texture", 30, "Texture::", "", R"(RelativeFilename: "maps\oak.png")");
    fbx.add("Video", 31, "Video::", "Clip", "Content: ,\n\"iVBO\",\n\"Rw==\"");
    fbx.connect(30, 2, "DiffuseColor");
    fbx.connect(31, 30);
    const Scene scene = import(
        "a.fbx", replaced(fbx.text(), "iron\", \"\" {",
                          "iron\", \"\" {\nProperties70: {\n" + vector_property("DiffuseColor", "0.25,0.5,1") + "}"));
    EXPECT_EQ(scene.images.at(scene.materials.at(0).base_color_image).bytes, "\x89PNG");
    EXPECT_EQ(scene.materials.at(1).base_color, (Color{0.25, 0.5, 1, 1}));
}

TEST(Fbx, Version6IsReadAndOlderOnesAreNotCalledDamaged) {
    const std::string text = fmt::format(R"(FBXHeaderExtension: {{ FBXVersion: 6100 }}
Objects: {{
Model: "Model::a", "Mesh" {{
Properties60: {{ Property: "Lcl Translation", "Lcl Translation", "A+",0,4,0 }}
Vertices: {}
PolygonVertexIndex: {}
}}
GlobalSettings: {{ Properties60: {{ Property: "UnitScaleFactor", "double", "",100 }} }}
}}
Connections: {{ Connect: "OO", "Model::a", "Model::Scene" }})",
                                         box_corners("{},{},{}\n,"), box_quads("{0},{1},{2},{4},"));
    EXPECT_TRUE(is_box(import("a.fbx", text), {0, 4, 0}));
    EXPECT_TRUE(is_refused(try_import("a.fbx", replaced(text, "6100", "5800")), "before version 6"));
}

TEST(Fbx, CyclesAndMissingVerticesAreRefused) {
    Fbx fbx;
    fbx.add_model(10, "a", 0, "");
    EXPECT_TRUE(is_refused(try_import("a.fbx", replaced(fbx.text(), "a: 0,3,2", "a: 0,8,2")), "does not exist"));
    fbx.add_model(11, "b", 12, "");
    fbx.add_model(12, "c", 11, "");
    EXPECT_TRUE(is_refused(try_import("a.fbx", fbx.text()), "cycle"));
    fbx.connect(11, 10);
    EXPECT_TRUE(is_refused(try_import("a.fbx", fbx.text()), "cycle"));
}

/// Writes the records of a text FBX in the binary form.
struct BinaryFbx {
    int version = 7400;
    bool big_endian = false;
    bool deflated = false;

    /// Whether a record without children has 0 for its end.
    bool zero_ends = false;

    /// For the values of properties.
    char number_type = 'D';

    template <class T>
    [[nodiscard]] std::string pack(T value) const {
        std::string bytes = bytes_of(std::vector{value});
        if (big_endian) std::ranges::reverse(bytes);
        return bytes;
    }

    [[nodiscard]] std::string pack_size(std::size_t size) const {
        return version >= 7500 ? pack<std::uint64_t>(size) : pack(static_cast<std::uint32_t>(size));
    }

    [[nodiscard]] std::string pack_value(const importing::FbxRecord& record, const importing::FbxValue& value) const {
        using enum importing::FbxValue::Type;
        const auto sized = [&](std::string_view bytes) {
            return pack(static_cast<std::uint32_t>(bytes.size())).append(bytes);
        };
        if (value.type == kString) return 'S' + sized(value.bytes);
        if (value.type == kNumber && record.name != "P") return 'L' + pack(static_cast<std::int64_t>(value.number));
        if (value.type == kNumber) {
            return number_type + (number_type == 'D'   ? pack(value.number)
                                  : number_type == 'F' ? pack(static_cast<float>(value.number))
                                  : number_type == 'Y' ? pack(static_cast<std::int16_t>(value.number))
                                                       : pack(static_cast<std::int8_t>(value.number)));
        }
        std::string data;
        for (const double number : record.numbers()) data += pack(number);
        const auto count = static_cast<std::uint32_t>(data.size() / 8);
        if (deflated) {
            uLongf size = compressBound(data.size());
            std::string packed(size, '\0');
            compress(reinterpret_cast<Bytef*>(packed.data()), &size, reinterpret_cast<const Bytef*>(data.data()),
                     data.size());
            data = packed.substr(0, size);
        }
        return 'd' + pack(count) + pack<std::uint32_t>(deflated ? 1 : 0) + sized(data);
    }

    void write_children(const importing::FbxRecord& parent, std::string& bytes) const {
        for (const importing::FbxRecord& record : parent.children) {
            std::string values;
            for (const importing::FbxValue& value : record.values) values += pack_value(record, value);
            const std::size_t start = bytes.size();
            bytes += fmt::format("{}{}{}{}{}{}", pack_size(0), pack_size(record.values.size()),
                                 pack_size(values.size()), static_cast<char>(record.name.size()), record.name, values);
            if (!record.children.empty()) write_children(record, bytes);
            if (!record.children.empty() || !zero_ends)
                bytes.replace(start, pack_size(0).size(), pack_size(bytes.size()));
        }
        bytes.append(3 * pack_size(0).size() + 1, '\0');
    }

    [[nodiscard]] std::string write(const std::string& text) const {
        std::string bytes = std::string("Kaydara FBX Binary  \0\x1A", 22) + (big_endian ? '\1' : '\0') + pack(version);
        write_children(importing::parse_fbx(text, UINT32_MAX).root, bytes);
        return bytes;
    }
};

TEST(Fbx, TheBinaryFormReadsTheSameHoweverItIsWritten) {
    Fbx fbx;
    fbx.add_model(10, "a", 0, vector_property("Lcl Translation", "-4,0,0"));
    fbx.add_model(11, "b", 0, vector_property("Lcl Translation", "-4,0,0") + whole_property("Visibility", 0));
    const BinaryFbx forms[] = {{},
                               {.version = 7700},
                               {.big_endian = true},
                               {.deflated = true},
                               {.version = 7500, .zero_ends = true},
                               {.number_type = 'F'},
                               {.number_type = 'Y'},
                               {.number_type = 'Z'}};
    for (const BinaryFbx& form : forms) {
        const Scene scene = import("a.fbx", form.write(fbx.text()));
        EXPECT_TRUE(is_near(measure(scene).bounds.low, {-4, 0, 0}));
        EXPECT_NEAR(measure(scene).volume, 12, 1e-9);
        EXPECT_FALSE(node_named(scene, "a").hidden);
        EXPECT_TRUE(node_named(scene, "b").hidden);
    }
    const std::string whole = BinaryFbx{.deflated = true}.write(fbx.text());
    for (std::size_t size = 20; size < whole.size(); size += 7)
        EXPECT_TRUE(is_refused(try_import("a.fbx", whole.substr(0, size)), "cut short")) << size;
    EXPECT_TRUE(is_refused(try_import("a.fbx", replaced(whole, "\x78\x9C", "\x78\x9D")), "decompressed"));
}

TEST(Fbx, AFileOfClipsAloneIsWhole) {
    Fbx fbx;
    fbx.add_model(10, "hips", 0, "", false);
    EXPECT_TRUE(is_refused(try_import("a.fbx", fbx.text()), "empty"));
    fbx.add_turn(10);
    EXPECT_EQ(import("a.fbx", fbx.text()).clips.at(0).name, "swing");
}

/// The farthest that a point of `a` is from any of `b`.
double farthest_from(const std::vector<DVec3>& a, const std::vector<DVec3>& b) {
    double farthest = 0;
    for (const DVec3 p : a)
        farthest =
            std::max(farthest, distance(p, std::ranges::min(b, {}, [&](DVec3 q) { return length_squared(p - q); })));
    return farthest;
}

TEST(CorpusFbx, FilesAgreeWithTheObjThatTheirToolWrote) {
    const std::filesystem::path folder = tests::shared_path("cases/fbx");
    if (!std::filesystem::exists(folder)) GTEST_SKIP() << "the shared cases are not there";
    std::istringstream table(tests::read_text(folder / "references.tsv"));
    std::string fbx, obj, scale, up;
    table >> fbx >> obj >> scale >> up;
    int count = 0;
    for (; table >> fbx >> obj >> scale >> up; ++count) {
        const auto points = [&](const std::string& name, ImportDef def, bool at_first_frame) {
            def.triangulate = pipelines::triangulate_face;
            const Scene scene = value_of(import_scene((folder / name).string(), def));
            const ScenePose pose = at_first_frame ? sample_clip(scene, scene.clips.at(0), 0) : saved_pose(scene);
            std::vector<DVec3> all;
            for (int node = 0; node < std::ssize(pose); ++node)
                std::ranges::copy(place_mesh(scene, node, pose).positions, std::back_inserter(all));
            return all;
        };
        // A reference that is named for a frame shows that frame, and not the saved pose.
        const std::vector<DVec3> read = points(fbx, {}, obj.ends_with("_0.obj"));
        const std::vector<DVec3> reference =
            points(obj, {.scale = std::stod(scale), .up = up == "z" ? UpAxis::kZ : UpAxis::kY}, false);
        physcore::DAabb bounds;
        for (const DVec3 point : reference) bounds.add(point);
        // Maya's exporter drops weights under 0.001.
        EXPECT_LT(std::max(farthest_from(read, reference), farthest_from(reference, read)), 1e-3 * bounds.diagonal())
            << fbx;
    }
    EXPECT_GE(count, 10);
}

}  // namespace
}  // namespace formats::samples
