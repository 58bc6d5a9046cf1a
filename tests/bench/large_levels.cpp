#include "tests/bench/large_levels.h"

#include "formats/text/files.h"
#include "physcore/math/random.h"
#include "testdata/models/kit.h"
#include "testdata/models/levels.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace bench {
namespace {

using physcore::DVec3;
using testdata::merged;
using testdata::Mesh;
using testdata::Placement;
using testdata::slab;

/// Metres.
constexpr double kTile = 4;
constexpr double kRoom = 3 * kTile;

/// The order of `make_kit`. The furniture comes last.
enum Piece : std::size_t { kFloor, kWall, kDoorway, kPillar, kCrate, kBarrel, kTable, kPlatform, kPieceCount };

/// Along X, about the origin.
Mesh wall_with_door(double length, double bottom, double top) {
    return merged({slab({-length / 2, bottom, -0.2}, {-0.8, top, 0.2}),
                   slab({0.8, bottom, -0.2}, {length / 2, top, 0.2}), slab({-0.8, top - 1, -0.2}, {0.8, top, 0.2})});
}

testdata::Model make_kit() {
    std::vector<Mesh> table{slab({-0.8, 0.72, -0.45}, {0.8, 0.8, 0.45})};
    for (const double x : {-0.7, 0.7}) {
        for (const double z : {-0.35, 0.35}) table.push_back(testdata::box({0.1, 0.72, 0.1}, {x, 0.36, z}));
    }
    return {{"Floor", slab({-kTile / 2, -0.2, -kTile / 2}, {kTile / 2, 0, kTile / 2})},
            {"Wall", slab({-kTile / 2, 0, -0.2}, {kTile / 2, 4, 0.2})},
            {"Doorway", wall_with_door(kTile, 0, 4)},
            {"Pillar", testdata::cylinder(0.45, 4, 12)},
            {"Crate", slab({-0.45, 0, -0.45}, {0.45, 0.9, 0.45})},
            {"Barrel", testdata::lathe({{0, 0}, {0.3, 0}, {0.38, 0.3}, {0.38, 0.6}, {0.3, 0.9}, {0, 0.9}}, 16)},
            {"Table", merged(table)},
            {"Steps", testdata::stairs({-0.6, 0, -0.6}, {0.6, 0.6, 0.6}, 3)}};
}

/// Three pieces, with a doorway in the middle if a room lies beyond.
void place_side(DVec3 middle, bool is_along_x, bool has_door, std::vector<Placement>& placements) {
    const DVec3 step = is_along_x ? DVec3{kTile, 0, 0} : DVec3{0, 0, kTile};
    for (const double k : {-1.0, 0.0, 1.0})
        placements.push_back({has_door && k == 0 ? kDoorway : kWall, middle + step * k, is_along_x ? 0.0 : 90.0});
}

void write_level(const std::filesystem::path& glb, std::string_view bytes) {
    if (const physcore::Result<> written = formats::write_file(glb, bytes); !written)
        throw std::runtime_error(written.error().message);
}

/// Its walls go 2 m into the ground, so that it stands on a slope.
Mesh make_house() {
    return merged({testdata::moved(wall_with_door(8, -2, 4), {0, 0, 3}), slab({-4, -2, -3.2}, {4, 4, -2.8}),
                   slab({-4, -2, -2.8}, {-3.6, 4, 2.8}), slab({3.6, -2, -2.8}, {4, 4, 2.8}),
                   testdata::extrude({{-4.4, 4}, {4.4, 4}, {0, 6}}, 7)});
}

}  // namespace

void write_instanced_level(const std::filesystem::path& glb, int instances) {
    // A room takes 16 pieces, and more at the level's edge. What is left over is furniture.
    const int rooms = std::max(1, instances / 21);
    const int columns = static_cast<int>(std::ceil(std::sqrt(rooms)));
    const auto center_of = [&](int room) {
        const int row = room / columns;
        return DVec3{kRoom * (room % columns), 0, kRoom * row};
    };

    std::vector<Placement> placements;
    for (int room = 0; room < rooms; ++room) {
        const DVec3 center = center_of(room);
        for (const double x : {-kTile, 0.0, kTile}) {
            for (const double z : {-kTile, 0.0, kTile}) placements.push_back({kFloor, center + DVec3{x, 0, z}});
        }
        place_side(center - DVec3{0, 0, kRoom / 2}, true, room >= columns, placements);
        place_side(center - DVec3{kRoom / 2, 0, 0}, false, room % columns > 0, placements);
        if (room + columns >= rooms) place_side(center + DVec3{0, 0, kRoom / 2}, true, false, placements);
        if (room % columns == columns - 1 || room == rooms - 1)
            place_side(center + DVec3{kRoom / 2, 0, 0}, false, false, placements);
        placements.push_back({kPillar, center - DVec3{kRoom / 2, 0, kRoom / 2}});
    }

    // The furniture keeps clear of the walls and the doorways.
    constexpr DVec3 kPlaces[] = {{-3.4, 0, -3.4}, {3.4, 0, 3.4}, {3.4, 0, -3.4}, {-3.4, 0, 3.4}, {0, 0, 0}};
    physcore::Random random(1);
    for (int item = 0; std::ssize(placements) < instances; ++item) {
        const DVec3 shift{random.uniform(-0.5, 0.5), 0, random.uniform(-0.5, 0.5)};
        placements.push_back({kCrate + random.below(kPieceCount - kCrate),
                              center_of(item % rooms) + kPlaces[item / rooms % std::ssize(kPlaces)] + shift,
                              random.uniform(0, 360)});
    }
    write_level(glb, testdata::to_glb(make_kit(), placements));
}

void write_terrain_level(const std::filesystem::path& glb, int triangles) {
    constexpr double kCell = 0.25;
    constexpr int kCellsBetweenHouses = 120;
    const int cells = std::max(1, static_cast<int>(std::sqrt(triangles / 2.0)));
    const testdata::Model kit{{"Terrain", testdata::terrain(cells * kCell, cells, 1.5)}, {"House", make_house()}};

    std::vector<Placement> placements{{.piece = 0}};
    for (int row = kCellsBetweenHouses / 2; row < cells - kCellsBetweenHouses / 4; row += kCellsBetweenHouses) {
        for (int column = kCellsBetweenHouses / 2; column < cells - kCellsBetweenHouses / 4;
             column += kCellsBetweenHouses)
            placements.push_back({1, kit[0].mesh.vertices[static_cast<std::size_t>(row) * (cells + 1) + column]});
    }
    write_level(glb, testdata::to_glb(kit, placements));
}

}  // namespace bench
