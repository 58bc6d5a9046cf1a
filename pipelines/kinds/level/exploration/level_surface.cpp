#include "pipelines/kinds/level/exploration/level_surface.h"

#include "physcore/geometry/weld.h"
#include "physcore/math/trig.h"
#include "physcore/mesh/acceleration_block.h"

#include <numeric>
#include <tuple>

namespace pipelines::level::exploration {

using namespace physcore;

namespace {

/// Of a face and its double, the one that looks up stays, so that a two-sided floor counts as a floor.
std::vector<bool> first_of_equals(const MeshGeometry& geometry) {
    // Equals have the same lowest vertex, so only the few triangles of each vertex need sorting.
    std::vector<std::uint32_t> ends(geometry.vertices.size() + 1);
    for (const Triangle& triangle : geometry.triangles) ++ends[std::ranges::min(triangle) + 1];
    std::partial_sum(ends.begin(), ends.end(), ends.begin());
    std::vector<std::uint32_t> by_vertex(geometry.triangles.size());
    for (std::uint32_t k = 0; k < geometry.triangles.size(); ++k)
        by_vertex[ends[std::ranges::min(geometry.triangles[k])]++] = k;

    std::vector<bool> kept(geometry.triangles.size());
    std::vector<std::tuple<std::uint64_t, bool, std::uint32_t>> keys;
    std::uint32_t at = 0;
    for (const std::uint32_t end : ends) {
        for (keys.clear(); at < end; ++at) {
            const auto [a, b, c] = geometry.triangles[by_vertex[at]];
            const auto corner = [&](std::uint32_t vertex) { return to_double(geometry.vertices[vertex]); };
            const DVec3 area = area_vector({corner(a), corner(b), corner(c)});
            const std::uint64_t highest = std::max({a, b, c});
            if (area != DVec3{}) keys.emplace_back(highest << 32 | (a ^ b ^ c), area.y < 0, by_vertex[at]);
        }
        std::ranges::sort(keys);
        for (std::size_t k = 0; k < keys.size(); ++k)
            kept[std::get<2>(keys[k])] = k == 0 || std::get<0>(keys[k]) != std::get<0>(keys[k - 1]);
    }
    return kept;
}

}  // namespace

DVec3 swung(DVec3 v, double radians) {
    const double cosine = trig::cos(radians);
    const double sine = trig::sin(radians);
    return {v.x * cosine + v.z * sine, v.y, v.z * cosine - v.x * sine};
}

Clipped& Clipped::cut(DVec3 point, DVec3 inward) {
    const auto outside = [&](DVec3 p) { return dot(point - p, inward); };
    if (std::ranges::all_of(points(), [&](DVec3 p) { return outside(p) <= 0; })) return *this;
    const auto before = points_;
    clip_polygon(std::span(before).first(std::exchange(count_, 0)), outside, [&](DVec3 p) {
        if (count_ < points_.size()) points_[count_++] = p;
    });
    return *this;
}

Clipped& Clipped::cut_in_plan(const DAabb& box) {
    return cut(box.low, {1, 0, 0}).cut(box.low, {0, 0, 1}).cut(box.high, {-1, 0, 0}).cut(box.high, {0, 0, -1});
}

double Clipped::plan_area() const {
    double twice = 0;
    for (std::size_t k = 2; k < count_; ++k) twice += cross(points_[k - 1] - points_[0], points_[k] - points_[0]).y;
    return std::abs(twice) / 2;
}

Result<LevelSurface> LevelSurface::build(const MeshGeometry& geometry, std::span<const std::uint32_t> owners,
                                         Executor* executor, const LevelSurface* twin) {
    LevelSurface surface;
    if (geometry.triangles.empty()) return surface;
    Result<MeshGeometry> welded = weld_exactly(geometry);
    if (!welded) return fail(welded.error());
    MeshGeometry& merged = *welded;
    const std::vector<bool> kept = first_of_equals(merged);
    surface.geometry_.vertices = std::move(merged.vertices);
    for (std::size_t k = 0; k < kept.size(); ++k) {
        if (!kept[k]) continue;
        surface.geometry_.triangles.push_back(merged.triangles[k]);
        surface.owners_.push_back(owners[k]);
    }
    if (surface.owners_.empty()) return surface;
    Result<TriangleMesh> mesh =
        twin != nullptr && twin->mesh_ && twin->geometry_ == surface.geometry_
            ? *twin->mesh_
            : TriangleMesh::restore(surface.geometry_, plan_without_edges(surface.geometry_, executor),
                                    {.executor = executor});
    if (!mesh) return fail(mesh.error());
    surface.bounds_ = {to_double(mesh->bounds().low), to_double(mesh->bounds().high)};
    surface.mesh_ = std::move(*mesh);
    return surface;
}

std::optional<SurfaceHit> LevelSurface::ray(DVec3 origin, DVec3 direction, double reach) const {
    if (!mesh_) return {};
    const auto hit = mesh_->raycast_closest({to_float(origin), to_float(direction), static_cast<float>(reach)});
    if (!hit) return {};
    const DVec3 front = to_double(hit->normal);
    const bool from_behind = dot(front, direction) > 0;
    return SurfaceHit{origin + direction * static_cast<double>(hit->distance), from_behind ? -front : front,
                      hit->distance, hit->source, from_behind};
}

bool LevelSurface::is_clear(DVec3 from, DVec3 to) const {
    return !mesh_ || !mesh_->raycast_any(
                         {to_float(from), to_float(normalize(to - from, kUp)), static_cast<float>(distance(from, to))});
}

int LevelSurface::winding(DVec3 origin, DVec3 direction) const {
    int sum = 0;
    if (!mesh_) return sum;
    mesh_->raycast({to_float(origin), to_float(direction)}, [&](const MeshHit& hit) {
        sum += dot(to_double(hit.normal), direction) > 0 ? 1 : -1;
        return kKeepSearching;
    });
    return sum;
}

bool LevelSurface::any_in(const DAabb& box, FunctionRef<bool(std::uint32_t)> test) const {
    return mesh_ && !mesh_->overlap({to_float(box.low), to_float(box.high)},
                                    [&](const MeshTriangle& triangle) { return !test(triangle.source); });
}

std::optional<SurfacePoint> LevelSurface::nearest(DVec3 point, double reach) const {
    std::optional<SurfacePoint> best;
    std::ignore = any_in(DAabb{point, point}.grown(reach), [&](std::uint32_t triangle) {
        const DVec3 closest = closest_on_triangle(point, corners(triangle));
        const double gap = distance(point, closest);
        if (best ? std::pair(gap, triangle) < std::pair(best->distance, best->triangle) : gap <= reach)
            best = {closest, gap, triangle};
        return false;
    });
    return best;
}

bool LevelSurface::meets_strip(DVec3 a, DVec3 b, DVec3 across) const {
    DAabb box;
    for (const DVec3 corner : {a, b, a + across, b + across}) box.add(corner);
    box.low.y = bounds_.low.y;
    box.high.y = bounds_.high.y;
    const DVec3 along = in_plan(b - a);
    return any_in(box, [&](std::uint32_t triangle) {
        return !Clipped(corners(triangle)).cut(a, across).cut(a, along).cut(b, -along).cut(a + across, -across).empty();
    });
}

}  // namespace pipelines::level::exploration
