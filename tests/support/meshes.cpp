#include "tests/support/meshes.h"

#include "physcore/math/trig.h"

#include <algorithm>
#include <array>
#include <map>
#include <span>

namespace tests {
namespace {

using physcore::DVec3;
using physcore::MeshGeometry;
using physcore::Random;
using physcore::Vec3;

/// A sum of plane waves, each shorter and weaker than the last.
class Waves {
public:
    explicit Waves(Random& random) {
        double frequency = 3;
        for (Wave& wave : waves_) {
            wave = {random.direction() * frequency, random.uniform(0, 6), 0.42 / frequency};
            frequency *= 1.35;
        }
    }

    double operator()(DVec3 point) const {
        double sum = 0;
        for (const Wave& wave : waves_) sum += wave.height * physcore::trig::sin(dot(wave.vector, point) + wave.phase);
        return sum;
    }

private:
    struct Wave {
        DVec3 vector;
        double phase = 0;
        double height = 0;
    };
    std::array<Wave, 12> waves_;
};

/// Joins a square of `cells + 1` vertices a side into quads, each cut along a random diagonal.
void add_grid(MeshGeometry& mesh, const std::vector<std::uint32_t>& grid, std::uint32_t cells, Random& random) {
    for (std::uint32_t row = 0; row < cells; ++row) {
        for (std::uint32_t column = 0; column < cells; ++column) {
            const std::uint32_t at = row * (cells + 1) + column;
            std::array quad{grid[at], grid[at + 1], grid[at + cells + 2], grid[at + cells + 1]};
            std::ranges::rotate(quad, quad.begin() + random.below(2));
            mesh.triangles.push_back({quad[0], quad[1], quad[2]});
            mesh.triangles.push_back({quad[0], quad[2], quad[3]});
        }
    }
}

constexpr float kRoomSize = 8;
constexpr float kStoreyHeight = 3.25f;

/// About the origin, with its floor at 0 and walls on two sides.
MeshGeometry make_room(Random& random) {
    const auto pick = [&](double low, double high) { return static_cast<float>(random.uniform(low, high)); };
    MeshGeometry room;
    const float joint = pick(2, 6);
    add_box(room, {{0, -0.25f, 0}, {joint, 0, kRoomSize}});
    add_box(room, {{joint, -0.25f, 0}, {kRoomSize, 0, kRoomSize}});
    const float door = pick(1, 6);
    add_box(room, {{0, 0, 0}, {door, 3, 0.25f}});
    add_box(room, {{door, 2, 0}, {door + 1, 3, 0.25f}});
    add_box(room, {{door + 1, 0, 0}, {kRoomSize, 3, 0.25f}});
    add_box(room, {{0, 0, 0.25f}, {0.25f, random.below(2) == 0 ? 3.0f : 1.0f, kRoomSize}});
    const float stairs = pick(1, 4);
    for (int step = 0; step < 4; ++step) {
        const float rise = 0.25f * static_cast<float>(step);
        add_box(room, {{0.25f, 0, stairs + rise}, {1.5f, rise + 0.25f, stairs + (rise + 0.25f)}});
    }
    add_quad(room, {0.25f, 1, stairs + 1}, {0.25f, 0, stairs + 3}, {1.5f, 0, stairs + 3}, {1.5f, 1, stairs + 1});
    for (int crate = 0; crate < 4; ++crate) {
        const std::size_t first = room.vertices.size();
        const float size = pick(0.4, 1.2);
        add_box(room, {{}, {size, size, size}});
        const Vec3 place{pick(3, 6), 0, pick(2, 6)};
        const double angle = random.uniform(0, 6);
        const auto sine = static_cast<float>(physcore::trig::sin(angle));
        const auto cosine = static_cast<float>(physcore::trig::cos(angle));
        for (Vec3& v : std::span(room.vertices).subspan(first))
            v = place + Vec3{cosine * v.x + sine * v.z, v.y, cosine * v.z - sine * v.x};
    }
    return room;
}

}  // namespace

MeshGeometry make_scan(std::size_t triangle_count, std::uint64_t seed) {
    const auto cells =
        static_cast<std::uint32_t>(std::max(1.0, std::round(std::sqrt(static_cast<double>(triangle_count) / 12))));
    Random random(seed);
    const Waves waves(random);
    const physcore::DQuat turn = random.rotation();
    MeshGeometry mesh;

    // A cube's six grids, blown up to a sphere. They share the vertices on their rims.
    std::map<std::array<double, 3>, std::uint32_t> rim;
    const auto vertex_at = [&](DVec3 point, bool on_rim) {
        const auto index = static_cast<std::uint32_t>(mesh.vertices.size());
        if (on_rim) {
            const auto [place, is_new] = rim.emplace(std::array{point.x, point.y, point.z}, index);
            if (!is_new) return place->second;
        }
        const DVec3 outward = rotate(turn, normalize(point + random.in_cube(0.15)));
        mesh.vertices.push_back(to_float(outward * (4 * (1 + waves(outward)))));
        return index;
    };
    for (int face = 0; face < 6; ++face) {
        const int axis = face / 2;
        const double side = face % 2 == 0 ? 1 : -1;
        std::vector<std::uint32_t> grid;
        for (std::uint32_t row = 0; row <= cells; ++row) {
            for (std::uint32_t column = 0; column <= cells; ++column) {
                DVec3 point;
                point[axis] = side * cells / 2;
                point[(axis + 1) % 3] = side * (column - cells / 2.0);
                point[(axis + 2) % 3] = row - cells / 2.0;
                grid.push_back(vertex_at(point, row % cells == 0 || column % cells == 0));
            }
        }
        add_grid(mesh, grid, cells, random);
    }
    return mesh;
}

MeshGeometry make_terrain(std::uint32_t cells, float size, float height) {
    Random random(1);
    const Waves waves(random);
    MeshGeometry mesh;
    std::vector<std::uint32_t> grid;
    for (std::uint32_t row = 0; row <= cells; ++row) {
        for (std::uint32_t column = 0; column <= cells; ++column) {
            const DVec3 point{1.0 * row / cells - 0.5, 0, 1.0 * column / cells - 0.5};
            grid.push_back(static_cast<std::uint32_t>(mesh.vertices.size()));
            mesh.vertices.push_back(to_float(point * size + DVec3{0, 2 * height * waves(point * 2.0), 0}));
        }
    }
    add_grid(mesh, grid, cells, random);
    return mesh;
}

MeshGeometry make_level(std::size_t triangle_count, std::uint64_t seed) {
    constexpr double kTrianglesPerPlot = 2 * 170;
    const auto rows =
        static_cast<std::uint32_t>(std::ceil(std::sqrt(static_cast<double>(triangle_count) / kTrianglesPerPlot)));
    Random random(seed);
    MeshGeometry level;
    for (std::uint32_t index = 0; level.triangles.size() < triangle_count; ++index) {
        const std::uint32_t row = index / 2 / rows;
        const Vec3 place{kRoomSize * static_cast<float>(row), kStoreyHeight * static_cast<float>(index % 2),
                         kRoomSize * static_cast<float>(index / 2 % rows)};
        const MeshGeometry room = make_room(random);
        const auto first = static_cast<std::uint32_t>(level.vertices.size());
        for (const Vec3& vertex : room.vertices) level.vertices.push_back(place + vertex);
        for (const auto [a, b, c] : room.triangles) level.triangles.push_back({first + a, first + b, first + c});
    }
    return level;
}

MeshGeometry make_soup(std::size_t triangle_count, double triangle_size, std::uint64_t seed) {
    Random random(seed);
    MeshGeometry mesh;
    for (std::uint32_t index = 0; index < triangle_count; ++index) {
        const DVec3 center = random.in_cube(5);
        for (int corner = 0; corner < 3; ++corner)
            mesh.vertices.push_back(to_float(center + random.in_cube(triangle_size)));
        mesh.triangles.push_back({3 * index, 3 * index + 1, 3 * index + 2});
    }
    return mesh;
}

void add_quad(MeshGeometry& mesh, Vec3 a, Vec3 b, Vec3 c, Vec3 d) {
    const auto first = static_cast<std::uint32_t>(mesh.vertices.size());
    mesh.vertices.insert(mesh.vertices.end(), {a, b, c, d});
    mesh.triangles.push_back({first, first + 1, first + 2});
    mesh.triangles.push_back({first, first + 2, first + 3});
}

void add_box(MeshGeometry& mesh, const physcore::Aabb& box) {
    for (int axis = 0; axis < 3; ++axis) {
        const auto corner = [&](bool w, bool u, bool v) {
            Vec3 point;
            point[axis] = (w ? box.high : box.low)[axis];
            point[(axis + 1) % 3] = (u ? box.high : box.low)[(axis + 1) % 3];
            point[(axis + 2) % 3] = (v ? box.high : box.low)[(axis + 2) % 3];
            return point;
        };
        for (const bool w : {false, true})
            add_quad(mesh, corner(w, false, false), corner(w, w, !w), corner(w, true, true), corner(w, !w, w));
    }
}

std::vector<physcore::MeshRay> make_incoherent_rays(const physcore::Aabb& bounds, std::size_t count,
                                                    std::uint64_t seed) {
    Random random(seed);
    std::vector<physcore::MeshRay> rays(count);
    for (physcore::MeshRay& ray : rays) {
        ray.origin = bounds.center() + to_float(random.direction()) * (bounds.diagonal() / 2);
        ray.direction =
            normalize(bounds.center() + multiply(bounds.size(), to_float(random.in_cube(0.5))) - ray.origin);
        ray.max_distance = bounds.diagonal();
    }
    return rays;
}

}  // namespace tests
