#include "physcore/mesh/triangle_mesh.h"

#include "physcore/geometry/weld.h"
#include "physcore/math/trig.h"
#include "physcore/mesh/acceleration_block.h"
#include "physcore/mesh/mesh_queries.h"

namespace physcore {
namespace {

/// About as many as a second-level cache of 1 MB holds.
constexpr std::size_t kMostCachedTriangles = 40'000;

Result<MeshGeometry> prepare(const MeshGeometry& geometry, const TriangleMeshDef& def) {
    if (def.midphase > Midphase::kBsp) return fail("the mesh's midphase is unknown");
    if (!(def.flat_angle >= 0 && def.flat_angle <= 0.5f))
        return fail("the mesh's flat angle must be from 0 to 0.5 radians");
    return weld_exactly(geometry);
}

/// All but the tree, the triangles and their flags.
std::shared_ptr<MeshData> start_mesh(const MeshGeometry& welded, const TriangleMeshDef& def) {
    auto mesh = std::make_shared<MeshData>();
    for (const Vec3& vertex : welded.vertices) mesh->bounds.add(vertex);
    mesh->reach = std::max(max_component(max(-mesh->bounds.low, mesh->bounds.high)), 1e-10f);
    mesh->outgrows_cache = welded.triangles.size() > kMostCachedTriangles;
    mesh->midphase = def.midphase;
    mesh->use_avx2 = uses_avx2(def.simd);
    mesh->triangle_count = static_cast<std::uint32_t>(welded.triangles.size());
    mesh->materials = welded.materials;
    return mesh;
}

/// No surface passes through an empty cell, so one point speaks for all of it.
void label_empty_cells(MeshData& mesh, std::span<const Vec3> witnesses) {
    for (const Vec3& point : witnesses) {
        if (const std::optional<BspPlace> place = find_empty_cell(mesh.bsp, mesh.bounds, point)) {
            mesh.bsp.nodes[place->node].children[place->side].bits =
                is_enclosed(mesh, point) ? BspLink::kSolidCell : BspLink::kOutsideCell;
        }
    }
}

template <class T>
std::size_t bytes_of(const std::vector<T>& items) {
    return items.capacity() * sizeof(T);
}

}  // namespace

Result<TriangleMesh> TriangleMesh::build(const MeshGeometry& geometry, const TriangleMeshDef& def) {
    const Result<MeshGeometry> welded = prepare(geometry, def);
    if (!welded) return fail(welded.error());
    const double flat_slope = trig::sin(def.flat_angle) / trig::cos(def.flat_angle);
    SharedEdges edges = classify_shared_edges(*welded, flat_slope, def.executor);

    std::shared_ptr<MeshData> mesh = start_mesh(*welded, def);
    mesh->closure = edges.closure;
    // Seams are found in a BVH, whichever tree is kept.
    if (def.midphase == Midphase::kBvh || !edges.possible_seams.empty()) {
        mesh->bvh = assemble_bvh(plan_bvh(*welded, def.executor), *welded, mesh->triangles, def.executor).value();
        close_seams(*welded, *mesh, flat_slope, def.executor, edges);
    }
    if (def.midphase == Midphase::kBsp) {
        mesh->bvh = Bvh();
        mesh->triangles = TriangleStore();
        const BspPlan plan = plan_bsp(*welded, mesh->bounds);
        mesh->bsp = assemble_bsp(plan.layout, *welded, mesh->triangles, def.executor);
        if (mesh->closure != Closure::kOpen) label_empty_cells(*mesh, plan.witnesses);
    }
    mesh->triangles.set_edges(edges.flags);
    return TriangleMesh(std::move(mesh));
}

Result<TriangleMesh> TriangleMesh::restore(const MeshGeometry& geometry, const MeshAcceleration& acceleration,
                                           const TriangleMeshDef& def) {
    TriangleMeshDef as_cooked = def;
    as_cooked.midphase = acceleration.midphase;
    if (acceleration.version != kAccelerationVersion) return build(geometry, as_cooked);

    const Result<MeshGeometry> welded = prepare(geometry, as_cooked);
    if (!welded) return fail(welded.error());
    const Result<AccelerationBlock> block = read_acceleration(acceleration, welded->triangles.size());
    if (!block) return fail(block.error());

    std::shared_ptr<MeshData> mesh = start_mesh(*welded, as_cooked);
    mesh->closure = block->closure;
    if (mesh->midphase == Midphase::kBvh) {
        std::optional<Bvh> bvh = assemble_bvh(block->bvh, *welded, mesh->triangles, def.executor);
        if (!bvh) return fail("the mesh's acceleration block is damaged: a leaf has too many vertices");
        mesh->bvh = std::move(*bvh);
    } else {
        mesh->bsp = assemble_bsp(block->bsp, *welded, mesh->triangles, def.executor);
    }
    mesh->triangles.set_edges(block->edges);
    return TriangleMesh(std::move(mesh));
}

MeshGeometry TriangleMesh::geometry() const {
    MeshGeometry packed{.triangles = std::vector<std::array<std::uint32_t, 3>>(triangle_count()),
                        .materials = data_->materials};
    std::uint32_t first = 0;
    data_->triangles.for_each([&](const StoredTriangle& triangle) {
        const PacketView packet = triangle.packet;
        if (triangle.index == 0) {
            first = static_cast<std::uint32_t>(packed.vertices.size());
            for (unsigned vertex = 0; vertex < packet.vertex_count(); ++vertex)
                packed.vertices.push_back(packet.vertex(vertex));
        }
        const auto [a, b, c] = packet.corners(triangle.index);
        packed.triangles[triangle.source()] = {first + a, first + b, first + c};
    });
    return *weld_exactly(packed);
}

MeshAcceleration TriangleMesh::acceleration() const { return write_acceleration(*data_); }

Midphase TriangleMesh::midphase() const { return data_->midphase; }
const Aabb& TriangleMesh::bounds() const { return data_->bounds; }
std::size_t TriangleMesh::triangle_count() const { return data_->triangle_count; }
bool TriangleMesh::is_closed() const { return data_->closure != Closure::kOpen; }

std::size_t TriangleMesh::byte_count() const {
    const MeshData& mesh = *data_;
    return sizeof mesh + mesh.triangles.byte_count() + bytes_of(mesh.materials) + bytes_of(mesh.bvh) +
           bytes_of(mesh.bsp.nodes) + bytes_of(mesh.bsp.leaf_starts) + bytes_of(mesh.bsp.packets);
}

}  // namespace physcore
