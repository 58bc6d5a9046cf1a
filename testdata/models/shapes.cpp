#include "testdata/models/shapes.h"

#include "physcore/math/quat.h"
#include "physcore/math/trig.h"

#include <algorithm>
#include <numeric>

namespace testdata {
namespace {

namespace trig = physcore::trig;

/// Its points run anticlockwise seen from the next ring. A lone point closes an end.
using Ring = std::vector<DVec3>;

Point on_circle(double degrees) { return {trig::cos(trig::radians(degrees)), trig::sin(trig::radians(degrees))}; }

Mesh skin(const std::vector<Ring>& rings) {
    Mesh mesh;
    std::size_t start = 0;
    for (const Ring& ring : rings) mesh.vertices.insert(mesh.vertices.end(), ring.begin(), ring.end());
    for (std::size_t index = 0; index + 1 < rings.size(); start += rings[index++].size()) {
        const std::size_t near_count = rings[index].size();
        const std::size_t far_count = rings[index + 1].size();
        const auto near = [&](std::size_t k) { return static_cast<std::uint32_t>(start + k % near_count); };
        const auto far = [&](std::size_t k) { return static_cast<std::uint32_t>(start + near_count + k % far_count); };
        for (std::size_t k = 0; k < std::max(near_count, far_count); ++k) {
            if (near_count > 1) mesh.triangles.push_back({near(k), near(k + 1), far(k + 1)});
            if (far_count > 1) mesh.triangles.push_back({near(k), far(k + 1), far(k)});
        }
    }
    return mesh;
}

double turn(Point a, Point b, Point c) { return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x); }

std::vector<std::array<std::uint32_t, 3>> clip_ears(const std::vector<Point>& outline) {
    std::vector<std::uint32_t> left(outline.size());
    std::iota(left.begin(), left.end(), 0U);
    std::vector<std::array<std::uint32_t, 3>> triangles;
    for (std::size_t at = 0; left.size() > 2 && at < left.size();) {
        const std::array ear{left[(at + left.size() - 1) % left.size()], left[at], left[(at + 1) % left.size()]};
        const Point a = outline[ear[0]];
        const Point b = outline[ear[1]];
        const Point c = outline[ear[2]];
        const bool blocked = std::ranges::any_of(left, [&](std::uint32_t other) {
            const Point p = outline[other];
            return std::ranges::count(ear, other) == 0 && std::min({turn(a, b, p), turn(b, c, p), turn(c, a, p)}) >= 0;
        });
        if (blocked || turn(a, b, c) <= 0) {
            ++at;
            continue;
        }
        triangles.push_back(ear);
        left.erase(left.begin() + static_cast<std::ptrdiff_t>(at));
        at = 0;
    }
    return triangles;
}

}  // namespace

Mesh box(DVec3 size, DVec3 center) {
    const DVec3 half = size / 2;
    return moved(extrude({{-half.x, -half.y}, {half.x, -half.y}, {half.x, half.y}, {-half.x, half.y}}, size.z), center);
}

Mesh extrude(const std::vector<Point>& outline, double depth) {
    std::vector<Ring> rings(2);
    for (const Point point : outline) {
        rings[0].push_back({point.x, point.y, -depth / 2});
        rings[1].push_back({point.x, point.y, depth / 2});
    }
    Mesh mesh = skin(rings);
    const auto front = static_cast<std::uint32_t>(outline.size());
    for (const auto& [a, b, c] : clip_ears(outline)) {
        mesh.triangles.push_back({a, c, b});
        mesh.triangles.push_back({front + a, front + b, front + c});
    }
    return mesh;
}

Mesh lathe(const std::vector<Point>& profile, int segments) {
    std::vector<Ring> rings;
    for (const auto [radius, height] : profile) {
        Ring& ring = rings.emplace_back();
        for (int k = 0; k < (radius > 0 ? segments : 1); ++k) {
            const Point around = on_circle(360.0 * k / segments);
            ring.push_back({radius * around.x, height, -radius * around.y});
        }
    }
    return skin(rings);
}

Mesh sphere(double radius, int segments) {
    std::vector<Point> profile = arc({}, radius, -90, 90, segments / 2);
    profile.front().x = profile.back().x = 0;
    return lathe(profile, segments);
}

Mesh cylinder(double radius, double height, int segments) {
    return lathe({{0, 0}, {radius, 0}, {radius, height}, {0, height}}, segments);
}

Mesh tube(const std::vector<Point>& path, double radius, int segments) {
    const auto at = [&](std::size_t index) { return DVec3{path[index].x, path[index].y, 0}; };
    const std::size_t last = path.size() - 1;
    std::vector<Ring> rings{{at(0)}};
    for (std::size_t index = 0; index <= last; ++index) {
        const DVec3 along = normalize(at(std::min(index + 1, last)) - at(index == 0 ? 0 : index - 1));
        Ring& ring = rings.emplace_back();
        for (int k = 0; k < segments; ++k) {
            const Point around = on_circle(360.0 * k / segments);
            ring.push_back(at(index) + DVec3{-along.y * around.x, along.x * around.x, around.y} * radius);
        }
    }
    rings.push_back({at(last)});
    return skin(rings);
}

std::vector<Point> arc(Point center, double radius, double from, double to, int steps) {
    std::vector<Point> points;
    for (int k = 0; k <= steps; ++k) {
        const Point around = on_circle(from + (to - from) * k / steps);
        points.push_back({center.x + radius * around.x, center.y + radius * around.y});
    }
    return points;
}

Mesh moved(Mesh mesh, DVec3 offset) {
    for (DVec3& vertex : mesh.vertices) vertex += offset;
    return mesh;
}

Mesh turned(Mesh mesh, DVec3 axis, double degrees) {
    const physcore::DQuat rotation = axis_angle(normalize(axis), trig::radians(degrees));
    for (DVec3& vertex : mesh.vertices) vertex = rotate(rotation, vertex);
    return mesh;
}

Mesh scaled(Mesh mesh, double factor) {
    for (DVec3& vertex : mesh.vertices) vertex *= factor;
    return mesh;
}

Mesh flipped(Mesh mesh) {
    for (auto& triangle : mesh.triangles) std::swap(triangle[1], triangle[2]);
    return mesh;
}

Mesh merged(const std::vector<Mesh>& meshes) {
    Mesh all;
    for (const Mesh& mesh : meshes) {
        const auto first = static_cast<std::uint32_t>(all.vertices.size());
        all.vertices.insert(all.vertices.end(), mesh.vertices.begin(), mesh.vertices.end());
        for (const auto& [a, b, c] : mesh.triangles) all.triangles.push_back({first + a, first + b, first + c});
    }
    return all;
}

}  // namespace testdata
