#include "physcore/math/trig.h"
#include "testdata/models/levels.h"

namespace testdata {

Mesh slab(DVec3 low, DVec3 high) { return box(high - low, (low + high) / 2); }

Mesh stairs(DVec3 low, DVec3 high, int count) {
    std::vector<Point> outline{{low.x, low.y}, {high.x, low.y}};
    for (int step = count; step > 0; --step) {
        const double height = low.y + (high.y - low.y) * step / count;
        outline.push_back({low.x + (high.x - low.x) * step / count, height});
        outline.push_back({low.x + (high.x - low.x) * (step - 1) / count, height});
    }
    return moved(extrude(outline, high.z - low.z), {0, 0, (low.z + high.z) / 2});
}

Mesh ramp(DVec3 low, DVec3 high) {
    return moved(extrude({{low.x, low.y}, {high.x, low.y}, {high.x, high.y}}, high.z - low.z),
                 {0, 0, (low.z + high.z) / 2});
}

Mesh spiral_stairs(double radius, double height, double degrees, int count) {
    const double rise = height / count;
    const double turn = degrees / count;
    std::vector<Point> wedge = arc({}, radius, 0, turn * 1.1, 2);
    wedge.push_back({});
    const Mesh tread = turned(extrude(wedge, rise), {1, 0, 0}, -90);
    std::vector<Mesh> parts{cylinder(0.2, height + 2.5, 8)};
    for (int step = 0; step < count; ++step)
        parts.push_back(moved(turned(tread, {0, 1, 0}, turn * step), {0, rise * (step + 0.5), 0}));
    return merged(parts);
}

Mesh terrain(double size, int cells, double hill_height) {
    Mesh mesh;
    const auto row = static_cast<std::uint32_t>(cells + 1);
    for (std::uint32_t j = 0; j < row; ++j) {
        for (std::uint32_t i = 0; i < row; ++i) {
            const double x = size * i / cells - size / 2;
            const double z = size * j / cells - size / 2;
            mesh.vertices.push_back({x, hill_height * physcore::trig::sin(x / 7) * physcore::trig::sin(z / 9), z});
            if (i == 0 || j == 0) continue;
            const std::uint32_t corner = j * row + i;
            mesh.triangles.push_back({corner - row - 1, corner - 1, corner});
            mesh.triangles.push_back({corner - row - 1, corner, corner - row});
        }
    }
    return mesh;
}

}  // namespace testdata
