// A block is a row of arrays, each a 32-bit length and its items, little-endian:
// the closure, the edge flags, the order of the triangles, and then the BVH's slots or the BSP's nodes and leaf sizes.

#include "physcore/mesh/acceleration_block.h"

#include <algorithm>
#include <bit>

namespace physcore {
namespace {

static_assert(std::endian::native == std::endian::little);

template <class T>
void write_array(const std::vector<T>& items, std::vector<std::uint8_t>& bytes) {
    const auto length = std::bit_cast<std::array<std::uint8_t, 4>>(static_cast<std::uint32_t>(items.size()));
    for (const std::uint8_t byte : length) bytes.push_back(byte);
    const auto* first = reinterpret_cast<const std::uint8_t*>(items.data());
    bytes.insert(bytes.end(), first, first + items.size() * sizeof(T));
}

/// Takes the array off the front of `bytes`.
template <class T>
bool read_array(std::span<const std::uint8_t>& bytes, std::vector<T>& items) {
    std::uint32_t length = 0;
    if (bytes.size() < sizeof length) return false;
    std::memcpy(&length, bytes.data(), sizeof length);
    bytes = bytes.subspan(sizeof length);
    if (length == 0 || length > bytes.size() / sizeof(T)) return false;
    items.resize(length);
    std::memcpy(static_cast<void*>(items.data()), bytes.data(), length * sizeof(T));
    bytes = bytes.subspan(length * sizeof(T));
    return true;
}

bool lists_every_triangle(const std::vector<std::uint32_t>& order, std::size_t triangle_count) {
    std::vector<std::uint8_t> listed(triangle_count);
    for (const std::uint32_t source : order) {
        if (source >= triangle_count) return false;
        listed[source] = 1;
    }
    return std::ranges::find(listed, 0) == listed.end();
}

auto damaged(const char* how) { return fail(std::string("the mesh's acceleration block is damaged: ") + how); }

}  // namespace

MeshAcceleration write_acceleration(const MeshData& mesh) {
    EdgeFlags edges(mesh.triangle_count);
    std::vector<std::uint32_t> order;
    mesh.triangles.for_each([&](const StoredTriangle& triangle) {
        edges[triangle.source()] = triangle.edges();
        order.push_back(triangle.source());
    });
    MeshAcceleration block{mesh.midphase, kAccelerationVersion};
    write_array(std::vector{mesh.closure}, block.bytes);
    write_array(edges, block.bytes);
    write_array(order, block.bytes);
    if (mesh.midphase == Midphase::kBvh) {
        write_array(slots_of(mesh.bvh, mesh.triangles), block.bytes);
    } else {
        write_array(mesh.bsp.nodes, block.bytes);
        write_array(leaf_sizes_of(mesh.bsp, mesh.triangles), block.bytes);
    }
    return block;
}

MeshAcceleration plan_without_edges(const MeshGeometry& geometry, Executor* executor) {
    const BvhLayout layout = plan_bvh(geometry, executor);
    MeshAcceleration block{Midphase::kBvh, kAccelerationVersion};
    write_array(std::vector{Closure::kOpen}, block.bytes);
    write_array(EdgeFlags(geometry.triangles.size()), block.bytes);
    write_array(layout.order, block.bytes);
    write_array(layout.slots, block.bytes);
    return block;
}

Result<AccelerationBlock> read_acceleration(const MeshAcceleration& acceleration, std::size_t triangle_count) {
    const bool is_bvh = acceleration.midphase == Midphase::kBvh;
    std::span<const std::uint8_t> bytes = acceleration.bytes;
    AccelerationBlock block;
    std::vector<Closure> closure;
    std::vector<std::uint32_t>& order = is_bvh ? block.bvh.order : block.bsp.order;
    const bool is_whole = read_array(bytes, closure) && read_array(bytes, block.edges) && read_array(bytes, order) &&
                          (is_bvh ? read_array(bytes, block.bvh.slots)
                                  : read_array(bytes, block.bsp.nodes) && read_array(bytes, block.bsp.leaf_sizes));
    if (!is_whole || !bytes.empty()) return damaged("it has the wrong length");
    if (closure.size() != 1 || closure[0] > Closure::kClosedAndOriented || std::ranges::max(block.edges) >= 64)
        return damaged("it has an unknown flag");
    if (block.edges.size() != triangle_count || (is_bvh && order.size() != triangle_count) ||
        !lists_every_triangle(order, triangle_count)) {
        return damaged("it does not list the mesh's triangles");
    }
    if (!(is_bvh ? is_sound(block.bvh) : is_sound(block.bsp))) return damaged("its tree is malformed");
    block.closure = closure[0];
    return block;
}

}  // namespace physcore
