#include "testdata/models/figures.h"

#include <algorithm>

namespace testdata {
namespace {

constexpr std::array<std::pair<const char*, double>, 2> kSides{{{".L", 1}, {".R", -1}}};

std::string numbered(std::string stem, std::size_t number, std::string_view ending = {}) {
    return stem.append(std::to_string(number)).append(ending);
}

/// Adds a bone with flesh up to `end` that blends into `blend`, and returns its name.
std::string grow(Character& body, const std::string& name, const std::string& parent, const std::string& blend,
                 DVec3 start, DVec3 end, double radius, double flatness = 1) {
    body.add_flesh(body.add_bone(name, parent, start), end, radius, blend.empty() ? -1 : body.bone(blend), flatness);
    return name;
}

/// A row of bones through the points, numbered from 1.
void grow_row(Character& body, const std::string& stem, const char* side, std::string parent,
              const std::vector<DVec3>& points, double radius, double flatness = 1) {
    for (std::size_t link = 1; link < points.size(); ++link)
        parent =
            grow(body, numbered(stem, link, side), parent, parent, points[link - 1], points[link], radius, flatness);
}

void add_rigify_leg(Character& body, const std::string& name, const char* side, double x, const std::string& hub,
                    const std::vector<Point>& joints) {
    const auto at = [&](std::size_t joint) { return DVec3{0.13 * x, joints[joint].y, joints[joint].x}; };
    const std::string collar = name + "0" + side;
    const DVec3 on_spine{0.02 * x, 1.05, joints[0].x};
    body.add_bone("ORG-" + collar, "root", on_spine);
    grow(body, "DEF-" + collar, "ORG-" + collar, hub, on_spine, at(0), 0.07);
    std::string parent = "ORG-" + collar;
    std::string blend = "DEF-" + collar;
    std::string control = parent;
    const std::string mechanism = "MCH-" + name;
    for (std::size_t part = 1; part <= 3; ++part) {
        const double radius = 0.1 - 0.022 * static_cast<double>(part);
        const DVec3 middle = lerp(at(part - 1), at(part), 0.5);
        const std::string first = numbered("DEF-" + name, part, side);
        grow(body, first, parent, blend, at(part - 1), middle, radius);
        parent = blend = grow(body, first + ".001", first, first, middle, at(part), radius);
        control = body.bones[body.add_bone(numbered(mechanism, part, side), control, at(part - 1))].name;
    }
    grow(body, numbered("DEF-" + name, 4, side), parent, blend, at(3), at(4), 0.035);
}

}  // namespace

Character blocky() {
    Character body;
    const auto add = [&](const std::string& name, const std::string& parent, DVec3 joint, DVec3 size, double rise) {
        const int bone = body.add_bone(name, parent, joint);
        body.parts.push_back(
            {.node = {name + "_box", box(size, joint + DVec3{0, rise * size.y / 2, 0})}, .bone = bone});
        return bone;
    };
    add("hips", "", {0, 0.8, 0}, {0.46, 0.2, 0.26}, 1);
    add("chest", "hips", {0, 1, 0}, {0.48, 0.5, 0.26}, 1);
    add("head", "chest", {0, 1.5, 0}, {0.36, 0.4, 0.36}, 1);
    Clip march{"march"};
    for (const auto& [ending, x] : kSides) {
        const std::string side = ending;
        const int arm = add("upper_arm" + side, "chest", {0.35 * x, 1.46, 0}, {0.18, 0.33, 0.18}, -1);
        add("forearm" + side, "upper_arm" + side, {0.35 * x, 1.13, 0}, {0.16, 0.36, 0.16}, -1);
        const int thigh = add("thigh" + side, "hips", {0.125 * x, 0.8, 0}, {0.21, 0.4, 0.21}, -1);
        add("shin" + side, "thigh" + side, {0.125 * x, 0.4, 0}, {0.19, 0.4, 0.19}, -1);
        march.tracks.push_back({arm, {{0}, {0.5, {20 * x, 0, 0}}, {1}}});
        march.tracks.push_back({thigh, {{0}, {0.5, {-20 * x, 0, 0}}, {1}}});
    }
    body.clips = {march};
    return body;
}

QuadrupedDef cat_build() {
    return {{{-0.5, 0.95}, {-0.46, 0.65}, {-0.68, 0.4}, {-0.6, 0.08}, {-0.5, 0.03}},
            {{0.5, 0.85}, {0.4, 0.52}, {0.46, 0.2}, {0.5, 0.06}, {0.57, 0.03}},
            {{0.6, 1}, {0.66, 1.02}, {0.72, 1.05}, {0.98, 1.12}},
            1.7,
            12,
            0.25};
}

QuadrupedDef wolf_build() {
    return {{{-0.45, 0.92}, {-0.36, 0.6}, {-0.6, 0.32}, {-0.53, 0.06}, {-0.42, 0.03}},
            {{0.45, 0.87}, {0.33, 0.55}, {0.32, 0.22}, {0.37, 0.06}, {0.46, 0.03}},
            {{0.6, 1.02}, {0.7, 1.07}, {0.8, 1.12}, {1.1, 1.15}},
            0.8,
            4,
            0.8};
}

QuadrupedDef horse_build() {
    return {{{-0.45, 0.98}, {-0.4, 0.72}, {-0.54, 0.43}, {-0.5, 0.14}, {-0.43, 0.03}},
            {{0.5, 0.85}, {0.39, 0.6}, {0.39, 0.35}, {0.38, 0.15}, {0.45, 0.03}},
            {{0.6, 1.04}, {0.7, 1.16}, {0.79, 1.27}, {0.88, 1.33}, {0.97, 1.35}, {1.27, 1.15}},
            0.65,
            5,
            1.4};
}

Character quadruped(const QuadrupedDef& def) {
    Character body{.parts = {{.node = {"beast"}}}, .scale = DVec3{1, 1, 1} * def.scale};
    body.add_bone("root", "", {});
    std::string last;
    for (std::size_t link = 0; link < 5; ++link) {
        const double z = -0.6 + 0.24 * static_cast<double>(link);
        last = grow(body, numbered("DEF-spine", link + 1), link == 0 ? "root" : last, last, {0, 1, z}, {0, 1, z + 0.24},
                    0.18);
    }
    for (std::size_t link = 1; link < def.neck.size(); ++link) {
        const bool is_head = link + 1 == def.neck.size();
        last = grow(body, is_head ? "DEF-head" : numbered("DEF-neck", link), last, last,
                    {0, def.neck[link - 1].y, def.neck[link - 1].x}, {0, def.neck[link].y, def.neck[link].x},
                    is_head ? 0.12 : 0.1);
    }
    last = "root";
    for (int link = def.tail_bones; link > 0; --link) {
        const auto at = [&](int joint) { return DVec3{0, 1.02, -0.68 - def.tail_length * joint / def.tail_bones}; };
        last =
            grow(body, numbered("DEF-tail", link), last, link == 1 ? "DEF-spine1" : "", at(link), at(link - 1), 0.045);
    }
    for (const auto& [side, x] : kSides) {
        add_rigify_leg(body, "hind", side, x, "DEF-spine1", def.hind);
        add_rigify_leg(body, "front", side, x, "DEF-spine5", def.front);
    }
    // The file lists the bones that have any weight at all.
    body.parts[0].weights[0] = {{{body.bone("DEF-spine1"), 0.999}, {0, 0.001}}};
    return body;
}

Character bird() {
    Character body{.parts = {{.node = {"bird"}}}};
    grow(body, "body", "", "", {0, 0.2, -0.08}, {0, 0.25, 0}, 0.08);
    grow(body, "breast", "body", "body", {0, 0.26, 0}, {0, 0.32, 0.05}, 0.075);
    grow(body, "head", "breast", "breast", {0, 0.38, 0.07}, {0, 0.44, 0.12}, 0.04);
    grow(body, "tail", "body", "body", {0, 0.19, -0.13}, {0, 0.15, -0.3}, 0.04, 0.2);
    for (const auto& [side, x] : kSides) {
        grow_row(body, "wing", side, "breast",
                 {{0.06 * x, 0.33, 0}, {0.19 * x, 0.34, 0}, {0.33 * x, 0.33, 0}, {0.47 * x, 0.33, 0}}, 0.06, 0.1);
        grow_row(body, "leg", side, "body",
                 {{0.04 * x, 0.19, 0}, {0.04 * x, 0.1, -0.02}, {0.04 * x, 0.01, 0}, {0.04 * x, 0.01, 0.06}}, 0.01);
    }
    return body;
}

Character insect() {
    Character body{.parts = {{.node = {"insect"}}}};
    grow(body, "thorax", "", "", {0, 0.3, -0.1}, {0, 0.3, 0.12}, 0.11);
    grow(body, "head", "thorax", "thorax", {0, 0.32, 0.22}, {0, 0.32, 0.34}, 0.12);
    grow(body, "abdomen", "thorax", "thorax", {0, 0.3, -0.2}, {0, 0.27, -0.5}, 0.14);
    for (const auto& [side, x] : kSides) {
        grow_row(body, "feeler", side, "head", {{0.05 * x, 0.38, 0.4}, {0.08 * x, 0.44, 0.6}, {0.1 * x, 0.44, 0.8}},
                 0.012);
        grow(body, std::string("wing") + side, "thorax", "thorax", {0.06 * x, 0.42, 0}, {0.5 * x, 0.6, 0}, 0.08, 0.05);
        for (const auto& [stem, z] : {std::pair{"leg_a", 0.1}, std::pair{"leg_b", 0.0}, std::pair{"leg_c", -0.1}}) {
            const DVec3 foot{0.42 * x, 0.06, 3 * z};
            grow_row(body, stem, side, "thorax", {{0.08 * x, 0.26, z}, {0.3 * x, 0.3, 2 * z}, foot}, 0.022);
            const std::string shin = numbered(stem, 2, side);
            for (const int claw : {0, 1})
                grow(body, numbered(shin, claw), shin, shin, foot, foot + DVec3{0.05 * x, -0.05, 0.08 * claw - 0.04},
                     0.01);
        }
    }
    return body;
}

void add_drape(Character& body, std::string_view holder, int strands, Point top, Point hem, double from, double to) {
    constexpr int kRows = 9;
    constexpr int kColumnsPerStrand = 4;
    const auto at = [&](double around, double down) {
        const double angle = physcore::trig::radians(from + (to - from) * around / strands);
        const double radius = top.x + (hem.x - top.x) * down;
        return DVec3{radius * physcore::trig::sin(angle), top.y + (hem.y - top.y) * down,
                     radius * physcore::trig::cos(angle)};
    };
    const int first = static_cast<int>(body.bones.size());
    for (int bone = 0; bone < 3 * strands; ++bone) {
        const int strand = bone / 3;
        body.bones.push_back({numbered("drape", first + bone), bone % 3 == 0 ? body.bone(holder) : first + bone - 1,
                              at(strand + 0.5, (bone % 3) / 3.0)});
    }
    CharacterPart& part = body.parts[0];
    const int columns = strands * kColumnsPerStrand + 1;
    for (int row = 0; row <= kRows; ++row) {
        for (int column = 0; column < columns; ++column) {
            const auto vertex = static_cast<std::uint32_t>(part.weights.size());
            const auto above = vertex - static_cast<std::uint32_t>(columns);
            const int strand = std::min(column / kColumnsPerStrand, strands - 1);
            const int bone = first + 3 * strand + std::min(row / 3, 2);
            part.node.mesh.vertices.push_back(
                at(static_cast<double>(column) / kColumnsPerStrand, static_cast<double>(row) / kRows));
            part.weights.push_back({{{bone, row == 0 ? 0.6 : 1}, {body.bone(holder), row == 0 ? 0.4 : 0}}});
            if (row == 0 || column == 0) continue;
            part.node.mesh.triangles.push_back({vertex - 1, vertex, above});
            part.node.mesh.triangles.push_back({vertex - 1, above, above - 1});
        }
    }
}

void delete_skin(Character& body, std::string_view text) {
    CharacterPart& part = body.parts[0];
    const auto is_gone = [&](int bone) { return body.bones[bone].name.find(text) != std::string::npos; };
    std::erase_if(part.node.mesh.triangles,
                  [&](const auto& corners) { return is_gone(part.weights[corners[0]][0].bone); });
    for (std::array<BoneWeight, 2>& weights : part.weights) {
        if (is_gone(weights[0].bone)) weights[0].bone = part.weights[0][0].bone;
        if (is_gone(weights[1].bone)) weights = {{{weights[0].bone, 1}, {weights[0].bone, 0}}};
    }
}

}  // namespace testdata
