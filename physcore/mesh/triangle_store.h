#pragma once

#include "physcore/mesh/triangle_mesh.h"
#include "physcore/simd/target.h"

#include <bit>
#include <cstring>
#include <span>

namespace physcore {

/// One byte for each source triangle: its front edges in bits 0 to 2 and its back edges in bits 3 to 5.
using EdgeFlags = std::vector<std::uint8_t>;

/// Names a packet in a `TriangleStore`: a few triangles with their own copy of their vertices. The top bit is set, so
/// that a tree can tell it from a node's index.
struct Packet {
    /// Of triangles, and of vertices.
    static constexpr std::uint32_t kCapacity = 16;
    static constexpr std::uint32_t kMark = 0x80000000U;

    std::uint32_t bits = 0;

    [[nodiscard]] std::uint32_t first_word() const { return bits & ~kMark; }
};

/// A packet as stored, in 32-bit words. It begins with a byte that counts its triangles, a byte that counts its
/// vertices, and 16 bits for each triangle, with a nibble for each corner. Then come every X, every Y and every Z, so
/// that a test moves each vertex once and then picks the corners. Last is each triangle's source and edge flags.
/// Sixteen entries can be read from any of these rows, however short it is.
class PacketView {
public:
    static constexpr int kSourceBits = 26;

    PHYSCORE_INLINE explicit PacketView(const std::uint32_t* words) : words_(words) {}

    [[nodiscard]] PHYSCORE_INLINE std::size_t size() const { return bytes()[0]; }
    [[nodiscard]] PHYSCORE_INLINE std::size_t vertex_count() const { return bytes()[1]; }

    /// From that triangle on.
    [[nodiscard]] PHYSCORE_INLINE const void* corner_words(std::size_t triangle) const {
        return bytes() + 2 + 2 * triangle;
    }

    [[nodiscard]] PHYSCORE_INLINE std::array<unsigned, 3> corners(std::size_t triangle) const {
        std::uint16_t word = 0;
        std::memcpy(&word, corner_words(triangle), sizeof word);
        return {word & 15U, word >> 4 & 15U, static_cast<unsigned>(word) >> 8};
    }

    /// The bits of the vertices' coordinates along an axis. Row 3 is that of the sources.
    [[nodiscard]] PHYSCORE_INLINE const std::uint32_t* row(std::size_t axis) const {
        return words_ + size() / 2 + 1 + axis * vertex_count();
    }

    [[nodiscard]] PHYSCORE_INLINE Vec3 vertex(unsigned index) const {
        return {std::bit_cast<float>(row(0)[index]), std::bit_cast<float>(row(1)[index]),
                std::bit_cast<float>(row(2)[index])};
    }

    [[nodiscard]] const std::uint32_t* end() const { return row(3) + size(); }

private:
    [[nodiscard]] PHYSCORE_INLINE const std::uint8_t* bytes() const {
        return reinterpret_cast<const std::uint8_t*>(words_);
    }

    const std::uint32_t* words_;
};
static_assert(kMaxMeshTriangles <= 1U << PacketView::kSourceBits);

struct StoredTriangle {
    PacketView packet;
    std::size_t index = 0;

    [[nodiscard]] PHYSCORE_INLINE std::uint32_t source() const {
        return packet.row(3)[index] & ((1U << PacketView::kSourceBits) - 1);
    }
    [[nodiscard]] PHYSCORE_INLINE std::uint8_t edges() const {
        return static_cast<std::uint8_t>(packet.row(3)[index] >> PacketView::kSourceBits);
    }
    [[nodiscard]] PHYSCORE_INLINE std::array<Vec3, 3> corners() const {
        const std::array<unsigned, 3> at = packet.corners(index);
        return {packet.vertex(at[0]), packet.vertex(at[1]), packet.vertex(at[2])};
    }
};

/// How many of the first of these source triangles fit one packet.
[[nodiscard]] std::size_t fitting_count(const MeshGeometry& geometry, std::span<const std::uint32_t> sources);

/// Triangles in a tree's order. All that a leaf needs is in a few neighbouring cache lines.
class TriangleStore {
public:
    /// Even with one in each packet, this many fit the bits of a `Packet`.
    static constexpr std::size_t kCapacity = 44'000'000;

    /// Stores the source triangles that `order` lists. Each of `sizes` takes that many of them, from 0 to 16, and gets
    /// its packet in the result; an empty one's bits are 0. Gives nothing if those of a packet have too many vertices.
    [[nodiscard]] std::optional<std::vector<Packet>> fill(const MeshGeometry& geometry,
                                                          std::span<const std::uint32_t> order,
                                                          std::span<const std::uint8_t> sizes, Executor* executor);

    [[nodiscard]] PHYSCORE_INLINE PacketView operator[](Packet packet) const {
        return PacketView(words_.data() + packet.first_word());
    }

    [[nodiscard]] PHYSCORE_INLINE const std::uint32_t* data() const { return words_.data(); }

    /// In the order of `fill`.
    void for_each(FunctionRef<void(const StoredTriangle&)> visit) const;

    void set_edges(const EdgeFlags& edges);

    [[nodiscard]] std::size_t byte_count() const { return words_.capacity() * sizeof(std::uint32_t); }

private:
    std::vector<std::uint32_t> words_;
};

}  // namespace physcore
