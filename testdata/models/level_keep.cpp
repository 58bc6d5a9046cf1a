#include "testdata/models/levels.h"

#include <fmt/core.h>

namespace testdata {
namespace {

/// The courtyard runs from the origin to here.
constexpr double kKeepLength = 24;
constexpr double kKeepWidth = 18;
constexpr double kKeepWallTop = 6.5;
constexpr double kKeepGallery = 3;

void add_paving(Model& model) {
    const Material light{"limestone", {0.62, 0.58, 0.5}};
    const Material dark{"slate", {0.4, 0.4, 0.4}};
    for (int column = 0; column < 8; ++column) {
        for (int row = 0; row < 6; ++row) {
            const DVec3 low{column * 3.0, -0.3, row * 3.0};
            const DVec3 high = low + DVec3{3, 0.3, 3};
            const std::string name = fmt::format("Paving_{}", column * 6 + row);
            model.push_back({name, slab(low, high), (column + row) % 2 == 0 ? light : dark});
            if (column == 3 && row == 1) model.push_back({"UCX_" + name + "_00", slab(low, high + DVec3{0, 0.12, 0})});
        }
    }
}

/// Along +X from the origin, with its inner face toward +Z.
Mesh battlement(double length) {
    std::vector<Mesh> parts{slab({0, -0.3, -0.8}, {length, kKeepWallTop, 0})};
    for (int merlon = 0; merlon < static_cast<int>(length / 2); ++merlon)
        parts.push_back(slab({2 * merlon + 0.4, kKeepWallTop, -0.8}, {2 * merlon + 1.6, kKeepWallTop + 0.8, -0.2}));
    return merged(parts);
}

void add_curtain_wall(Model& model, const Material& stone) {
    const DVec3 corners[] = {{0, 0, 0}, {kKeepLength, 0, 0}, {kKeepLength, 0, kKeepWidth}, {0, 0, kKeepWidth}};
    for (int side = 0; side < 4; ++side) {
        const Mesh wall = turned(battlement(side % 2 == 0 ? kKeepLength : kKeepWidth), {0, 1, 0}, -90 * side);
        const DVec3 foot = corners[side] - DVec3{0, 0.3, 0};
        model.push_back({fmt::format("Wall_{}", side + 1), moved(wall, corners[side]), stone});
        model.push_back({fmt::format("Tower_{}", side + 1), moved(cylinder(1.6, 9, 16), foot), stone});
        model.push_back({fmt::format("Spire_{}", side + 1), moved(lathe({{0, 9}, {2, 9}, {0, 12}}, 16), foot),
                         Material{"tiles", {0.45, 0.12, 0.08}}});
    }
}

void add_keep_gallery(Model& model, const Material& stone, const Material& wood) {
    model.push_back({"Stairs", stairs({3, 0, 15.5}, {8, kKeepGallery, kKeepWidth}, 15), stone});
    model.push_back({"Gallery", slab({8, kKeepGallery - 0.25, 14}, {kKeepLength, kKeepGallery, kKeepWidth}), wood});
    for (int post = 0; post < 4; ++post) {
        const DVec3 foot{8.4 + post * 3.4, 0, 14.4};
        model.push_back({fmt::format("Post_{}", post + 1), moved(cylinder(0.2, kKeepGallery - 0.25, 10), foot), wood});
    }
    const Mesh spiral = turned(spiral_stairs(1.7, kKeepGallery, 300, 16), {0, 1, 0}, -30);
    model.push_back({"Spiral", moved(spiral, {20.5, 0, 12.6}), stone});
    model.push_back({"Landing", slab({20.5, kKeepGallery - 0.25, 12.8}, {22.2, kKeepGallery, 14}), wood});
}

void add_storeroom(Model& model, const Material& wood) {
    const Material plaster{"plaster", {0.75, 0.68, 0.55}};
    const Mesh front = merged(
        {slab({17, 0, 0}, {17.3, 3, 3}), slab({17, 0, 3.52}, {17.3, 3, 6}), slab({17, 2.2, 3}, {17.3, 3, 3.52})});
    model.push_back({"Storeroom_Front", front, plaster});
    model.push_back({"Storeroom_Side", slab({17, 0, 6}, {kKeepLength, 3, 6.3}), plaster});
    model.push_back({"Crate_1", slab({4, 0, 0}, {5, 0.8, 1}), wood});
    model.push_back({"Crate_2", slab({5, 0, 0}, {6.2, 1.2, 1.2}), wood});
}

}  // namespace

Model keep() {
    const Material stone{"stone", {0.46, 0.43, 0.38}};
    const Material wood{"wood", {0.36, 0.2, 0.09}};
    Model model;
    add_paving(model);
    add_curtain_wall(model, stone);
    add_keep_gallery(model, stone, wood);
    add_storeroom(model, wood);

    // The fountain was moved, and a piece of its collision stayed behind.
    const Mesh fountain = lathe({{0, 0}, {1.4, 0}, {1.4, 0.6}, {0.3, 0.6}, {0.25, 2.2}, {0, 2.6}}, 16);
    model.push_back({"Fountain", moved(fountain, {12, 0, 9.5}), stone});
    model.push_back({"UCX_Fountain_00", moved(cylinder(1.4, 0.6, 16), {12, 0, 9.5})});
    model.push_back({"UCX_Fountain_01", moved(cylinder(0.3, 2.6, 8), {12, 0, 9.5})});
    model.push_back({"UCX_Fountain_02", moved(cylinder(0.8, 2.6, 8), {5.5, 0, 9.5})});
    return model;
}

}  // namespace testdata
