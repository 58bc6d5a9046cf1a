#pragma once

#include "physcore/mesh/triangle_mesh.h"

#include <cstring>
#include <span>

namespace physcore {

/// One byte for each source triangle: its front edges in bits 0 to 2 and its back edges in bits 3 to 5.
using EdgeFlags = std::vector<std::uint8_t>;

/// Names up to eight triangles that lie side by side in a `TriangleStore`. The top bit is set, so that a tree can tell
/// it from a node's index.
struct Packet {
    static constexpr std::uint32_t kCapacity = 8;
    static constexpr std::uint32_t kMark = 0x80000000U;

    std::uint32_t bits = 0;

    static Packet make(std::uint32_t first, std::uint32_t count) { return {kMark | first << 3 | (count - 1)}; }
    [[nodiscard]] std::uint32_t first() const { return (bits & ~kMark) >> 3; }
    [[nodiscard]] std::uint32_t count() const { return (bits & 7) + 1; }
};

/// A triangle as stored. The vertices that it shares with its group follow the group's triangles in memory.
struct StoredTriangle {
    static constexpr int kSourceBits = 26;

    std::array<std::uint8_t, 3> corners;

    /// How many records ahead the vertices begin.
    std::uint8_t to_vertices;

    std::uint32_t source_and_edges;

    [[nodiscard]] std::uint32_t source() const { return source_and_edges & ((1U << kSourceBits) - 1); }
    [[nodiscard]] std::uint8_t edges() const { return static_cast<std::uint8_t>(source_and_edges >> kSourceBits); }

    /// Three floats each, and four can be read at any of them. Use `memcpy` or `Float4::load`: they lie in records.
    [[nodiscard]] const float* vertices() const { return reinterpret_cast<const float*>(this + to_vertices); }
    [[nodiscard]] const void* corner_address(int corner) const { return vertices() + 3 * std::size_t{corners[corner]}; }
    [[nodiscard]] Vec3 corner(int index) const {
        Vec3 point;
        std::memcpy(static_cast<void*>(&point), corner_address(index), sizeof point);
        return point;
    }
};
static_assert(sizeof(StoredTriangle) == 8 && kMaxMeshTriangles <= 1U << StoredTriangle::kSourceBits);

/// Triangles in a tree's order. Each group of eight packets has its own copy of its vertices, so corners take a byte
/// each, and all that a leaf needs is in a few neighbouring cache lines.
class TriangleStore {
public:
    static constexpr std::size_t kPacketsPerGroup = 8;

    /// Even with no vertex shared, this many fit the bits of a `Packet`.
    static constexpr std::size_t kCapacity = 44'000'000;

    /// Stores the source triangles that `order` lists. Each of `sizes` takes that many of them, from 0 to 8, and gets
    /// its packet in the result; an empty one's bits are 0.
    std::vector<Packet> fill(const MeshGeometry& geometry, std::span<const std::uint32_t> order,
                             std::span<const std::uint8_t> sizes, Executor* executor);

    [[nodiscard]] std::span<const StoredTriangle> operator[](Packet packet) const {
        return {&records_[packet.first()], packet.count()};
    }

    [[nodiscard]] const StoredTriangle* data() const { return records_.data(); }

    /// In the order of `fill`.
    void for_each(FunctionRef<void(const StoredTriangle&)> visit) const;

    void set_edges(const EdgeFlags& edges);

    [[nodiscard]] std::size_t byte_count() const { return records_.capacity() * sizeof(StoredTriangle); }

private:
    std::vector<StoredTriangle> records_;
};

}  // namespace physcore
