#include "testdata/models/garments.h"

#include "physcore/math/random.h"
#include "physcore/math/trig.h"

#include <algorithm>

namespace testdata {
namespace {

double sine_of_turns(double turns) { return physcore::trig::sin(2 * physcore::trig::kPi * turns); }

DVec3 around_body(double radius, double turns, double height, double depth = 1) {
    return {radius * sine_of_turns(turns + 0.25), height, depth * radius * sine_of_turns(turns)};
}

/// `place` takes the shares of the way around and down.
template <class Place>
Mesh garment_tube(std::uint32_t columns, std::uint32_t rows, Place place) {
    Mesh mesh;
    for (std::uint32_t row = 0; row < rows; ++row) {
        for (std::uint32_t column = 0; column < columns; ++column) {
            mesh.vertices.push_back(place(1.0 * column / columns, row / (rows - 1.0)));
            if (row + 1 == rows) continue;
            const std::uint32_t a = row * columns + column;
            const std::uint32_t b = row * columns + (column + 1) % columns;
            mesh.triangles.insert(mesh.triangles.end(), {{a, b, b + columns}, {a, b + columns, a + columns}});
        }
    }
    return mesh;
}

}  // namespace

Mesh dense_skirt() {
    return garment_tube(120, 40, [](double u, double v) { return around_body(0.13 + 0.3 * v, u, 1 - 0.6 * v); });
}

Mesh pleated_dress() {
    return garment_tube(144, 34, [](double u, double v) {
        const double bodice = std::min({0.07 + 2.5 * v, 0.17, 0.17 - (v - 0.15) * 0.04 / 0.15});
        const double radius = v < 0.3 ? bodice : 0.13 + 0.23 * (v - 0.3) / 0.7;
        const double pleat = 0.025 * std::clamp(6 * (v - 0.3), 0.0, 1.0) * sine_of_turns(36 * u);
        return around_body(radius + pleat, u, 1.45 - 1.2 * v, 0.8);
    });
}

Mesh tiered_skirt() {
    const auto tier = [](int index) {
        return garment_tube(40, 12, [index](double u, double v) {
            const double down = 0.28 * index + 0.44 * v;
            return around_body(0.148 - 0.004 * index + 0.25 * down, u + 0.01 * index, 1 - 0.7 * down);
        });
    };
    return merged({tier(0), tier(1), tier(2)});
}

Mesh sleeve() {
    return garment_tube(24, 50, [](double u, double v) { return around_body(0.05 + 0.01 * v, u, 1.4 - 0.65 * v); });
}

Mesh uneven_skirt() {
    physcore::Random random(1);
    return garment_tube(64, 22, [&](double u, double v) {
        const double row = v < 1 && v > 0 ? v + random.uniform(-0.01, 0.01) : v;
        const double down = row * row * (0.4 + 0.6 * row);
        const double turns = u + 0.13 * sine_of_turns(u) + random.uniform(-0.0012, 0.0012);
        return around_body(0.14 + 0.22 * down, turns, 1 - 0.7 * down);
    });
}

Mesh double_skirt(double waves) {
    const auto under = [](double u, double v) { return around_body(0.14 + 0.2 * v, u, 1 - 0.7 * v); };
    const auto over = [waves](double u, double v) {
        return around_body(0.15 + v * (0.16 + waves * sine_of_turns(3 * u)), u, 1 - 0.55 * v);
    };
    return merged({garment_tube(36, 16, under), garment_tube(32, 12, over)});
}

}  // namespace testdata
