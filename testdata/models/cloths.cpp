#include "testdata/models/cloths.h"

#include "physcore/math/random.h"
#include "physcore/math/trig.h"

#include <algorithm>

namespace testdata {

Mesh cloth_sheet(int columns, int rows, double width, double height) {
    physcore::Random random(7);
    Mesh mesh;
    for (int row = 0; row < rows; ++row) {
        for (int column = 0; column < columns; ++column) {
            mesh.vertices.push_back({width * (column / (columns - 1.0) - 0.5), -height * row / (rows - 1.0), 0});
            if (row == 0 || column == 0) continue;
            const auto c = static_cast<std::uint32_t>(row * columns + column);
            const std::uint32_t b = c - 1, d = c - columns, a = d - 1;
            if (random.below(2) == 0) {
                mesh.triangles.insert(mesh.triangles.end(), {{a, b, c}, {a, c, d}});
            } else {
                mesh.triangles.insert(mesh.triangles.end(), {{a, b, d}, {b, c, d}});
            }
        }
    }
    return mesh;
}

Mesh thick_cloth_sheet(int columns, int rows, double thickness) {
    const Mesh sheet = cloth_sheet(columns, rows);
    Mesh slab = merged({moved(sheet, {0, 0, thickness / 2}), flipped(moved(sheet, {0, 0, -thickness / 2}))});
    const auto back = static_cast<std::uint32_t>(sheet.vertices.size());
    const auto add_rim = [&](int first, int step, int count) {
        for (int index = 0; index + 1 < count; ++index) {
            const auto from = static_cast<std::uint32_t>(first + index * step);
            const std::uint32_t to = from + step;
            slab.triangles.insert(slab.triangles.end(), {{to, from, from + back}, {to, from + back, to + back}});
        }
    };
    add_rim(0, columns, rows);
    add_rim((rows - 1) * columns, 1, columns);
    add_rim(rows * columns - 1, -columns, rows);
    add_rim(columns - 1, -1, columns);
    return slab;
}

Mesh skirt() {
    std::vector<Point> profile;
    for (int step = 10; step >= 0; --step) profile.push_back({0.15 + 0.02 * step, -0.06 * step});
    return lathe(profile, 24);
}

Model curtains() {
    Mesh panel = cloth_sheet(17, 27, 0.7, 1.7);
    std::vector<Mesh> rings;
    for (std::size_t index = 0; index < panel.vertices.size(); ++index)
        panel.vertices[index].z =
            0.035 * physcore::trig::sin(static_cast<double>(index % 17) * physcore::trig::kPi / 2);
    const Mesh ring = turned(
        lathe({{0.022, -0.004}, {0.03, -0.004}, {0.03, 0.004}, {0.022, 0.004}, {0.022, -0.004}}, 12), {0, 0, 1}, 90);
    for (const double middle : {-0.42, 0.42}) {
        for (int place = -2; place <= 2; ++place) rings.push_back(moved(ring, {middle + 0.175 * place, 1.925, 0}));
    }
    const Material velvet{"velvet", {0.45, 0.04, 0.07}};
    const Material brass{"brass", {0.7, 0.5, 0.15}};
    return {{"Left", moved(panel, {-0.42, 1.9, 0}), velvet},
            {"Right", moved(panel, {0.42, 1.9, 0}), velvet},
            {"Loops", merged(rings), brass},
            {"Bar", moved(turned(cylinder(0.014, 1.9, 12), {0, 0, 1}, 90), {0.95, 1.932, 0}), brass}};
}

Character caped_person() {
    Character character = person();
    const int chest = character.bone("chest");
    const int own = character.add_bone("cape", "chest", {0, 1.3, -0.18});
    CharacterPart cape{{"Cape", cloth_sheet(9, 14, 0.4, 0.9), {"wool", {0.5, 0.05, 0.05}}}};
    for (DVec3& vertex : cape.node.mesh.vertices) {
        const double down = -vertex.y;
        const double held = std::max(0.0, 1 - down / 0.2);
        cape.weights.push_back({{{chest, held}, {own, 1 - held}}});
        vertex = {vertex.x * (1 + 0.5 * down), 1.45 - down, -0.17 - 0.1 * down + 0.8 * vertex.x * vertex.x};
    }
    character.parts.push_back(std::move(cape));
    return character;
}

}  // namespace testdata
