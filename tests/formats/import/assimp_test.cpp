#include "tests/formats/import/samples.h"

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

constexpr std::string_view kBoxNode = R"(<node id="n1" name="My crate"><instance_geometry url="#g"/></node>)";

std::string collada(std::string_view nodes, std::string_view more = "") {
    return fmt::format(R"(<?xml version="1.0" encoding="utf-8"?>
<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">{}
<library_geometries><geometry id="g"><mesh>
<source id="p"><float_array id="f" count="24">{}</float_array><technique_common><accessor source="#f" count="8" stride="3">
<param name="X" type="float"/><param name="Y" type="float"/><param name="Z" type="float"/>
</accessor></technique_common></source>
<vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
<polylist count="6"><input semantic="VERTEX" source="#v" offset="0"/><vcount>4 4 4 4 4 4</vcount><p>{}</p></polylist>
</mesh></geometry></library_geometries>
<library_visual_scenes><visual_scene id="s">{}</visual_scene></library_visual_scenes>
<scene><instance_visual_scene url="#s"/></scene></COLLADA>)",
                       more, box_corners("{} {} {} "), box_quads("{} {} {} {} "), nodes);
}

TEST(Collada, UnitAndUpApplyOnceAndNodesHaveTheirNames) {
    const std::string text = collada(std::string(kBoxNode) + R"(<node id="spawn"/>)",
                                     R"(<asset><unit meter="0.01"/><up_axis>Z_UP</up_axis></asset>)");
    const Scene scene = import("a.dae", text, {.up = UpAxis::kZ});
    EXPECT_TRUE(is_near(measure(scene).bounds.high, {0.01, 0.03, 0}, 1e-15));
    ASSERT_EQ(scene.nodes.size(), 2u);
    EXPECT_EQ(scene.nodes[0].name, "My crate");
    EXPECT_EQ(scene.nodes[0].local, Affine{});
    EXPECT_EQ(scene.nodes[1].name, "spawn");
}

TEST(Collada, ReadsTheSameHoweverSaved) {
    const std::string text = collada(kBoxNode, R"(<library_effects><effect id="e"><profile_COMMON><technique sid="t">
        <phong><diffuse><color>1 1 1 1</color></diffuse></phong></technique></profile_COMMON></effect></library_effects>)");
    EXPECT_TRUE(is_box(import("A.DAE", to_utf16(text))));
    EXPECT_TRUE(is_box(import("\xE7\xAE\xB1 100%25.dae", "\xEF\xBB\xBF" + text)));
    EXPECT_TRUE(is_box(import("a.dae", replaced(text, ">", ">\r\n\t "))));
}

TEST(Collada, AFaultyClipDoesNotRefuseTheFile) {
    const Scene scene = import("a.dae", collada(kBoxNode, R"(<library_animations><animation id="a">
        <source id="t"><float_array id="ta" count="9">0</float_array></source></animation></library_animations>)"));
    EXPECT_TRUE(is_box(scene));
    EXPECT_TRUE(has_note(scene, NoteKind::kDamaged, "clips"));
}

TEST(Collada, FaultsAreNamed) {
    const std::string whole = collada(kBoxNode);
    EXPECT_TRUE(is_refused(try_import("a.dae", whole.substr(0, whole.size() / 2)), "cut short"));
    EXPECT_TRUE(is_refused(try_import("a.dae", replaced(whole, "1 2 3 ", "1 nan 3 ")), "NaN"));
    EXPECT_TRUE(is_refused(try_import("a.dae", collada(R"(<node id="a"><instance_node url="#a"/></node>)")), "cycle"));
    std::string deep;
    for (int level = 0; level < 20'000; ++level) deep += "<node>";
    deep += replaced(deep, "<", "</");
    EXPECT_TRUE(is_refused(try_import("a.dae", collada(deep)), "levels", ImportErrorKind::kTooLarge));
}

TEST(OtherFormats, ASkeletonGetsNoInventedMesh) {
    EXPECT_TRUE(
        is_refused(try_import("a.dae", collada(R"(<node id="a" type="JOINT"><node id="b"/></node>)")), "empty"));
    EXPECT_TRUE(
        is_refused(try_import("a.bvh",
                              "HIERARCHY\nROOT Hips\n{\nOFFSET 0 0 0\nCHANNELS 3 Zrotation Xrotation Yrotation\n"
                              "End Site\n{\nOFFSET 0 1 0\n}\n}\nMOTION\nFrames: 1\nFrame Time: 0.1\n0 0 0\n"),
                   "empty"));
}

TEST(OtherFormats, OffIsReadAndItsCountsAreChecked) {
    const std::string text = "OFF\n8 6 0\n" + box_corners("{} {} {}\n") + box_quads("4 {} {} {} {}\n");
    EXPECT_TRUE(is_box(import("a.off", text)));
    EXPECT_TRUE(is_refused(try_import("a.off", text.substr(0, text.size() - 10)), "cut short"));
    EXPECT_TRUE(is_refused(try_import("a.off", replaced(text, "8 6 0", "353535235358 6 0")), "cut short"));
}

TEST(OtherFormats, SideFilesOpenedByAssimpAreConfinedAndListed) {
    const std::filesystem::path samples = "/usr/share/assimp/models/glTF/BoxTextured-glTF";
    if (!std::filesystem::exists(samples)) GTEST_SKIP() << "assimp-testmodels is not installed";
    const tests::TempDir folder;
    folder.write("BoxTextured.bin", tests::read_text(samples / "BoxTextured.bin"));
    const std::string text =
        replaced(tests::read_text(samples / "BoxTextured.gltf"), "BoxTextured.bin", "../BoxTextured.bin");
    const std::string path = folder.write("art/a.gltf", text).string();
    EXPECT_FALSE(import_scene(path));
    const Scene scene = value_of(import_scene(path, {.root = folder.path().string()}));
    EXPECT_EQ(scene.format, "gltf1");
    EXPECT_NEAR(measure(scene).volume, 1, 1e-6);
    EXPECT_TRUE(scene.side_files.at(0).found && scene.side_files[0].path.ends_with("BoxTextured.bin"));
}

}  // namespace
}  // namespace formats::samples
