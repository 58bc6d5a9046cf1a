#include "testdata/models/character.h"

#include <algorithm>
#include <map>
#include <stdexcept>

namespace testdata {
namespace {

namespace trig = physcore::trig;

constexpr int kKeysPerCycle = 16;

/// One cycle a second about `middle`. `phase` is in turns.
BoneTrack swaying(int bone, DVec3 axis, double middle, double amplitude, double phase) {
    BoneTrack track{bone};
    for (int key = 0; key <= kKeysPerCycle; ++key) {
        const double seconds = static_cast<double>(key) / kKeysPerCycle;
        track.keys.push_back({seconds, axis * (middle + amplitude * trig::sin(2 * trig::kPi * (seconds + phase)))});
    }
    return track;
}

/// Adds a bone with flesh up to `end`, in two halves if `split`, and returns the name of the last.
std::string add_segment(Character& body, const std::string& name, const std::string& side, const std::string& parent,
                        DVec3 start, DVec3 end, double radius, bool split = false, double flatness = 1) {
    const DVec3 middle = split ? lerp(start, end, 0.5) : end;
    const int bone = body.add_bone(name + side, parent, start);
    body.add_flesh(bone, middle, radius, body.bones[bone].parent, flatness);
    if (!split) return name + side;
    return add_segment(body, name + "_2", side, name + side, middle, end, 0.9 * radius);
}

void add_arm(Character& body, const PersonDef& def, const std::string& side, double x) {
    const double droop = trig::radians(def.arm_droop);
    const DVec3 shoulder{0.19 * x, 1.43, 0};
    const DVec3 out{trig::cos(droop) * x, -trig::sin(droop), 0};
    const auto at = [&](double reach, double ahead = 0) { return shoulder + out * reach + DVec3{0, 0, ahead}; };
    std::string last = add_segment(body, "clavicle", side, "chest", {0.04 * x, 1.43, 0}, shoulder, 0.05);
    last = add_segment(body, "upper_arm", side, last, shoulder, at(0.29), 0.048, def.twist_bones);
    last = add_segment(body, "forearm", side, last, at(0.29), at(0.55), 0.038, def.twist_bones);
    last = add_segment(body, "hand", side, last, at(0.55), at(def.fingers ? 0.63 : 0.7), 0.034);
    for (int finger = 0; def.fingers && finger < 4; ++finger) {
        const double ahead = 0.02 * finger - 0.03;
        const std::string name = "finger" + std::to_string(finger);
        const std::string base = add_segment(body, name + "a", side, last, at(0.64, ahead), at(0.68, ahead), 0.009);
        add_segment(body, name + "b", side, base, at(0.68, ahead), at(0.72, ahead), 0.008);
    }
}

void add_leg(Character& body, const PersonDef& def, const std::string& side, double x) {
    const auto at = [&](double height, double ahead = 0) { return DVec3{0.095 * x, height, ahead}; };
    std::string last = add_segment(body, "thigh", side, "hips", at(0.92), at(0.5), 0.075, def.twist_bones);
    last = add_segment(body, "shin", side, last, at(0.5), at(0.09), 0.052, def.twist_bones);
    const int foot = body.add_bone("foot" + side, def.detached_feet ? "root" : last, at(0.09));
    body.add_flesh(foot, at(0.04, 0.11), 0.04, body.bone(last));
    add_segment(body, "toe", side, "foot" + side, at(0.035, 0.12), at(0.035, 0.17), 0.035);
}

Clip walk(const Character& body, const PersonDef& def) {
    Clip clip{"walk", {{0, {{0, {}, {}}, {1, {}, {0, 0, 1.3}}}}, swaying(body.bone("spine2"), {0, 1, 0}, 0, 6, 0)}};
    for (const auto& [side, x] : {std::pair{".L", 1.0}, std::pair{".R", -1.0}}) {
        const auto bone = [&, suffix = side](const char* name) { return body.bone(std::string(name) + suffix); };
        const double phase = x > 0 ? 0 : 0.5;
        const double droop = trig::radians(def.arm_droop);
        clip.tracks.push_back(swaying(bone("upper_arm"), {0, 0, -x}, 70 - def.arm_droop, 4, phase));
        clip.tracks.push_back(swaying(bone("forearm"), {-trig::sin(droop), -x * trig::cos(droop), 0}, 30, 20, phase));
        if (def.detached_feet) continue;
        clip.tracks.push_back(swaying(bone("thigh"), {1, 0, 0}, -10, 25, phase));
        clip.tracks.push_back(swaying(bone("shin"), {1, 0, 0}, 30, 28, phase - 0.2));
    }
    return clip;
}

Character unrigged(const std::string& name, std::array<double, 3> colour) {
    return {.parts = {{.node = {.name = name, .material = {"skin", colour}}}}};
}

}  // namespace

int Character::bone(std::string_view name) const {
    const auto found = std::ranges::find(bones, name, &Bone::name);
    if (found == bones.end()) throw std::invalid_argument("no bone is called " + std::string(name));
    return static_cast<int>(found - bones.begin());
}

int Character::add_bone(std::string name, std::string_view parent, DVec3 at) {
    bones.push_back({std::move(name), parent.empty() ? -1 : bone(parent), at});
    return static_cast<int>(bones.size()) - 1;
}

void Character::add_flesh(int bone, DVec3 end, double radius, int blend, double flatness) {
    const DVec3 start = bones[bone].position;
    const double reach = distance(start, end);
    const double cap = 0.7 * radius * flatness;
    std::vector<Point> profile{{0, -cap}, {0.7 * radius, -0.7 * cap}};
    for (int ring = 0; ring <= 4; ++ring) profile.push_back({radius, reach * ring / 4});
    profile.insert(profile.end(), {{0.7 * radius, reach + 0.7 * cap}, {0, reach + cap}});

    CharacterPart& part = parts.at(0);
    Mesh limb = lathe(profile, 12);
    const physcore::DQuat aim = rotation_between(DVec3{0, 1, 0}, (end - start) / reach);
    for (DVec3& vertex : limb.vertices) {
        const double shared = blend < 0 ? 0 : std::clamp(0.4 - 2 * vertex.y / reach, 0.0, 0.45);
        part.weights.push_back({{{bone, 1 - shared}, {blend < 0 ? bone : blend, shared}}});
        vertex = start + rotate(aim, DVec3{vertex.x, vertex.y, vertex.z * flatness});
    }
    part.node.mesh = merged({part.node.mesh, limb});
}

Character person(const PersonDef& def) {
    Character body = unrigged("person", {0.55, 0.42, 0.33});
    body.add_bone("root", "", {});
    body.add_flesh(body.add_bone("hips", "root", {0, 0.93, 0}), {0, 1.04, 0}, 0.16, -1, 0.68);
    add_segment(body, "spine", "", "hips", {0, 1.06, 0}, {0, 1.16, 0}, 0.145, false, 0.68);
    add_segment(body, "spine2", "", "spine", {0, 1.16, 0}, {0, 1.26, 0}, 0.15, false, 0.68);
    add_segment(body, "chest", "", "spine2", {0, 1.26, 0}, {0, 1.41, 0}, 0.165, false, 0.68);
    add_segment(body, "neck", "", "chest", {0, 1.48, 0}, {0, 1.56, 0}, 0.05);
    const int head = body.add_bone("head", "neck", {0, 1.56, 0});
    CharacterPart& skin = body.parts[0];
    skin.node.mesh = merged({skin.node.mesh, moved(sphere(0.105, 16), {0, 1.645, 0.01})});
    skin.weights.resize(skin.node.mesh.vertices.size(), {{{head, 1}, {head, 0}}});
    for (const auto& [side, x] : {std::pair{".L", 1.0}, std::pair{".R", -1.0}}) {
        add_arm(body, def, side, x);
        add_leg(body, def, side, x);
        if (!def.wings) continue;
        const DVec3 wrist{0.5 * x, 1.7, -0.35};
        const std::string wing = add_segment(body, "wing1", side, "chest", {0.08 * x, 1.38, -0.12}, wrist, 0.06);
        add_segment(body, "wing2", side, wing, wrist, {1.0 * x, 1.75, -0.5}, 0.05);
    }
    if (def.tail) {
        add_segment(body, "tail1", "", "hips", {0, 0.92, -0.1}, {0, 0.8, -0.45}, 0.04);
        add_segment(body, "tail2", "", "tail1", {0, 0.8, -0.45}, {0, 0.78, -0.8}, 0.03);
    }
    body.clips = {walk(body, def),
                  {"wave",
                   {swaying(body.bone("upper_arm.R"), {0, 0, -1}, 25 + def.arm_droop, 20, 0),
                    swaying(body.bone("head"), {0, 1, 0}, 0, 20, 0)}}};
    return body;
}

Character traveller() {
    Character body = person({.arm_droop = 40, .fingers = true});
    const CharacterPart whole = body.parts[0];
    body.parts = {{{"skin", {}, {"skin", {0.72, 0.45, 0.3}}}},
                  {{"shirt", {}, {"shirt", {0.55, 0.08, 0.06}}}},
                  {{"trousers", {}, {"trousers", {0.05, 0.1, 0.25}}}},
                  {{"boots", {}, {"leather", {0.12, 0.06, 0.03}}}}};
    const std::pair<const char*, int> garments[] = {{"spine", 1},     {"chest", 1}, {"clavicle", 1},
                                                    {"upper_arm", 1}, {"hips", 2},  {"thigh", 2},
                                                    {"shin", 2},      {"foot", 3},  {"toe", 3}};
    std::map<std::uint32_t, std::uint32_t> copies;
    for (std::array<std::uint32_t, 3> triangle : whole.node.mesh.triangles) {
        const std::string& bone = body.bones[whole.weights[triangle[0]][0].bone].name;
        const auto* worn =
            std::ranges::find_if(garments, [&](const auto& entry) { return bone.starts_with(entry.first); });
        CharacterPart& part = body.parts[worn == std::end(garments) ? 0 : worn->second];
        for (std::uint32_t& corner : triangle) {
            const auto [copy, is_new] = copies.try_emplace(corner, static_cast<std::uint32_t>(part.weights.size()));
            if (is_new) part.node.mesh.vertices.push_back(whole.node.mesh.vertices[corner]);
            if (is_new) part.weights.push_back(whole.weights[corner]);
            corner = copy->second;
        }
        part.node.mesh.triangles.push_back(triangle);
    }
    const Mesh hat = lathe({{0, 0}, {0.14, 0}, {0.14, 0.01}, {0.1, 0.015}, {0.085, 0.075}, {0, 0.08}}, 16);
    body.parts.push_back(
        {.node = {"hat", moved(hat, {0, 1.69, 0.01}), body.parts[3].node.material}, .bone = body.bone("head")});
    return body;
}

Character dog() {
    Character body = unrigged("dog", {0.45, 0.28, 0.12});
    body.add_flesh(body.add_bone("hips", "", {0, 0.5, -0.3}), {0, 0.5, -0.12}, 0.1, -1);
    add_segment(body, "spine", "", "hips", {0, 0.5, -0.1}, {0, 0.5, 0.08}, 0.1);
    add_segment(body, "chest", "", "spine", {0, 0.5, 0.1}, {0, 0.5, 0.28}, 0.12);
    add_segment(body, "neck", "", "chest", {0, 0.55, 0.32}, {0, 0.67, 0.43}, 0.06);
    add_segment(body, "head", "", "neck", {0, 0.69, 0.44}, {0, 0.67, 0.6}, 0.07);
    std::string last = "hips";
    for (int link = 0; link < 3; ++link) {
        last = add_segment(body, "tail" + std::to_string(link + 1), "", last, {0, 0.54, -0.38 - 0.14 * link},
                           {0, 0.54, -0.52 - 0.14 * link}, 0.025);
    }
    Clip trot{"trot", {swaying(body.bone("tail1"), {0, 1, 0}, 0, 65, 0)}};
    for (const auto& [side, x] : {std::pair{".L", 0.08}, std::pair{".R", -0.08}}) {
        for (const auto& [name, z] : {std::pair{std::string("front"), 0.25}, std::pair{std::string("hind"), -0.28}}) {
            // Elbows point back, and knees forward.
            const double bend = z > 0 ? -1 : 1;
            const DVec3 knee{x, 0.27, z + 0.05 * bend};
            last = add_segment(body, name + "1", side, z > 0 ? "chest" : "hips", {x, 0.46, z}, knee, 0.04);
            const double phase = x * z > 0 ? 0 : 0.5;
            trot.tracks.push_back(swaying(body.bone(last), {1, 0, 0}, 0, 30, phase));
            const std::string middle = name + "2";
            last = add_segment(body, middle, side, last, knee, {x, 0.11, z - 0.02 * bend}, 0.028);
            trot.tracks.push_back(swaying(body.bone(last), {bend, 0, 0}, 15, 25, phase));
            add_segment(body, name + "3", side, last, {x, 0.11, z - 0.02 * bend}, {x, 0.02, z + 0.02}, 0.025);
        }
    }
    body.clips = {trot};
    return body;
}

Character snake(int segments) {
    Character body = unrigged("snake", {0.15, 0.4, 0.15});
    const double step = 2.0 / segments;
    std::string last;
    for (int link = 0; link < segments; ++link) {
        last = add_segment(body, "segment" + std::to_string(link + 1), "", last, {0, 0.05, -step * link},
                           {0, 0.05, -step * (link + 1)}, 0.05);
    }
    return body;
}

}  // namespace testdata
