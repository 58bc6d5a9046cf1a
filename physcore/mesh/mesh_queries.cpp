#include "physcore/mesh/mesh_queries.h"

#include "physcore/mesh/bsp_walk.h"
#include "physcore/mesh/mesh_cast.h"
#include "physcore/simd/float8.h"

#include <algorithm>
#include <bit>
#include <unordered_set>

namespace physcore {
namespace {

// These three run inside the AVX2 kernels. GCC would call them without clearing the upper lanes, which stalls SSE code.

PHYSCORE_INLINE Vec3 unit_normal(const MeshRay& ray, const RayCrossing& crossing) {
    const double size_squared = dot(crossing.normal, crossing.normal);
    // A triangle with no area can be hit where it fills a crack that rounding has opened.
    if (size_squared == 0) return -ray.direction;

    // The root and the division do not wait for each other.
    return to_float(crossing.normal * (std::sqrt(size_squared) * (1 / size_squared)));
}

PHYSCORE_INLINE MeshTriangle unpack(const MeshData& mesh, const StoredTriangle& triangle) {
    return {triangle.corners(), triangle.source(), mesh.material(triangle.source()),
            static_cast<std::uint8_t>(triangle.edges() & 7), static_cast<std::uint8_t>(triangle.edges() >> 3)};
}

PHYSCORE_INLINE bool has_area(const MeshTriangle& triangle) {
    const auto& [a, b, c] = triangle.corners;
    const Vec3 area = cross(b - a, c - a);
    return max_component(abs(area)) > 0;
}

#define PHYSCORE_KERNEL "physcore/mesh/query_kernels.inl"
#include "physcore/simd/compile_kernel.inl"

/// The triangles that a query has met, since a BSP lists some in several leaves.
class SeenTriangles {
public:
    bool add(const StoredTriangle& triangle) {
        const std::uint32_t source = triangle.source();
        if (std::find(few_.begin(), few_.begin() + count_, source) != few_.begin() + count_) return false;
        if (count_ == few_.size()) return many_.insert(source).second;
        few_[count_++] = source;
        return true;
    }

private:
    std::array<std::uint32_t, 64> few_;
    std::size_t count_ = 0;
    std::unordered_set<std::uint32_t> many_;
};

/// Each triangle once.
bool for_each_crossing(const MeshData& mesh, const MeshRay& ray, FunctionRef<float(const RayCrossing&)> visit) {
    if (mesh.midphase == Midphase::kBvh)
        return PHYSCORE_DISPATCH(mesh.use_avx2, cast_ray<Midphase::kBvh>(mesh, ray, visit));
    SeenTriangles seen;
    const auto once = [&](const RayCrossing& crossing) {
        return seen.add(crossing.triangle) ? visit(crossing) : kKeepSearching;
    };
    return PHYSCORE_DISPATCH(mesh.use_avx2, cast_ray<Midphase::kBsp>(mesh, ray, once));
}

PHYSCORE_INLINE bool is_usable(const MeshRay& ray) {
    return is_finite(ray.origin + ray.direction) && ray.direction != Vec3{} && ray.max_distance >= 0;
}

/// False when it is inside out on any axis, or holds a NaN.
bool is_usable(const Aabb& box) { return box.overlaps(box); }

}  // namespace

std::optional<MeshHit> TriangleMesh::raycast_closest(const MeshRay& ray) const {
    if (!is_usable(ray)) return std::nullopt;
    const MeshData& mesh = *data_;
    if (mesh.midphase == Midphase::kBvh)
        return PHYSCORE_DISPATCH(mesh.use_avx2, find_closest<Midphase::kBvh>(mesh, ray));
    return PHYSCORE_DISPATCH(mesh.use_avx2, find_closest<Midphase::kBsp>(mesh, ray));
}

bool TriangleMesh::raycast_any(const MeshRay& ray) const {
    return is_usable(ray) && !for_each_crossing(*data_, ray, [](const RayCrossing&) { return kStopSearching; });
}

bool TriangleMesh::raycast(const MeshRay& ray, FunctionRef<float(const MeshHit&)> on_hit) const {
    return !is_usable(ray) || for_each_crossing(*data_, ray, [&](const RayCrossing& crossing) {
        const std::uint32_t source = crossing.triangle.source();
        return on_hit({crossing.distance, unit_normal(ray, crossing), source, data_->material(source)});
    });
}

bool overlap_mesh(const MeshData& mesh, const Aabb& box, FunctionRef<bool(const MeshTriangle&)> visit) {
    if (!is_usable(box) || !box.overlaps(mesh.bounds)) return true;
    const Aabb common{max(box.low, mesh.bounds.low), min(box.high, mesh.bounds.high)};
    const auto report = [&](const StoredTriangle& stored) {
        const MeshTriangle triangle = unpack(mesh, stored);
        return !has_area(triangle) || visit(triangle);
    };
    if (mesh.midphase == Midphase::kBvh)
        return PHYSCORE_DISPATCH(mesh.use_avx2, overlap_box<Midphase::kBvh>(mesh, common, report));
    SeenTriangles seen;
    const auto once = [&](const StoredTriangle& triangle) { return !seen.add(triangle) || report(triangle); };
    return PHYSCORE_DISPATCH(mesh.use_avx2, overlap_box<Midphase::kBsp>(mesh, common, once));
}

bool TriangleMesh::overlap(const Aabb& box, FunctionRef<bool(const MeshTriangle&)> visit) const {
    return overlap_mesh(*data_, box, visit);
}

bool TriangleMesh::sweep(const MeshSweep& sweep, FunctionRef<float(const MeshTriangle&)> visit) const {
    if (!is_finite(sweep.box.low + sweep.box.high + sweep.direction) || !is_usable(sweep.box) ||
        !(sweep.max_distance >= 0))
        return true;
    const MeshData& mesh = *data_;
    const auto report = [&](const StoredTriangle& stored) {
        const MeshTriangle triangle = unpack(mesh, stored);
        return has_area(triangle) ? visit(triangle) : kKeepSearching;
    };
    if (mesh.midphase == Midphase::kBvh)
        return PHYSCORE_DISPATCH(mesh.use_avx2, sweep_box<Midphase::kBvh>(mesh, sweep, report));
    SeenTriangles seen;
    const auto once = [&](const StoredTriangle& triangle) {
        return seen.add(triangle) ? report(triangle) : kKeepSearching;
    };
    return PHYSCORE_DISPATCH(mesh.use_avx2, sweep_box<Midphase::kBsp>(mesh, sweep, once));
}

bool is_enclosed(const MeshData& mesh, Vec3 point) {
    // Along an axis the shear is exact. Take the shortest way out.
    const Vec3 below = point - mesh.bounds.low;
    const Vec3 above = mesh.bounds.high - point;
    const int axis = largest_axis(-min(below, above));
    Vec3 direction;
    direction[axis] = below[axis] < above[axis] ? -1 : 1;
    int winding = 0;
    for_each_crossing(mesh, {point, direction}, [&](const RayCrossing& crossing) {
        winding += crossing.winding();
        return kKeepSearching;
    });
    return mesh.closure == Closure::kClosedAndOriented ? winding != 0 : winding % 2 != 0;
}

Result<bool> TriangleMesh::contains(Vec3 point) const {
    const MeshData& mesh = *data_;
    if (mesh.midphase != Midphase::kBsp)
        return fail("only a mesh with the BSP midphase can say whether it holds a point");
    if (mesh.closure == Closure::kOpen) return fail("the mesh is not closed, so it has no inside");
    if (!mesh.bounds.contains(point)) return false;
    if (const std::optional<BspPlace> place = find_empty_cell(mesh.bsp, mesh.bounds, point)) {
        const std::uint32_t cell = mesh.bsp.nodes[place->node].children[place->side].bits;
        if (cell != BspLink::kUnknownCell) return cell == BspLink::kSolidCell;
    }
    return is_enclosed(mesh, point);
}

}  // namespace physcore
