#pragma once

#include "physcore/executor.h"
#include "physcore/function_ref.h"
#include "physcore/math/aabb.h"
#include "physcore/result.h"
#include "physcore/simd/level.h"

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <vector>

namespace physcore {

inline constexpr std::size_t kMaxMeshTriangles = std::size_t{1} << 25;

/// No vertex of a mesh lies farther along an axis than this. Metres.
inline constexpr float kMaxMeshCoordinate = 1e8f;

/// The structure that finds a mesh's triangles. Both give the same answers.
enum class Midphase : std::uint8_t {
    kBvh,
    /// Larger and slower, but also says whether a point is inside a closed mesh.
    kBsp,
};

/// Plain triangles. Any soup will do: unwelded, open, self-crossing, wound either way, or without area.
struct MeshGeometry {
    std::vector<Vec3> vertices;
    std::vector<std::array<std::uint32_t, 3>> triangles;

    /// One for each triangle, or empty when all are 0.
    std::vector<std::uint16_t> materials;

    friend bool operator==(const MeshGeometry&, const MeshGeometry&) = default;
};

struct TriangleMeshDef {
    Midphase midphase = Midphase::kBvh;

    /// An edge where the surface bends away by less than this counts as flat. Radians, from 0 to 0.5.
    float flat_angle = 0.0873f;

    SimdLevel simd = SimdLevel::kBest;

    /// Lends threads to the build, and is not kept.
    Executor* executor = nullptr;
};

/// What building worked out, to be stored beside the geometry. The bytes are opaque.
struct MeshAcceleration {
    Midphase midphase = Midphase::kBvh;
    std::uint32_t version = 0;
    std::vector<std::uint8_t> bytes;

    friend bool operator==(const MeshAcceleration&, const MeshAcceleration&) = default;
};

struct MeshTriangle {
    /// In the source's order. Seen from the front they run counter-clockwise.
    std::array<Vec3, 3> corners;

    /// Its index in the geometry that the mesh was built from.
    std::uint32_t source = 0;

    std::uint16_t material = 0;

    /// Bit `i` is set when the edge from corner `i` to the next is active for something on that side: the surface ends
    /// or bends away there, so the edge can be hit. At any other edge a neighbour goes on flat or rises, and a contact
    /// should take the face's normal.
    std::uint8_t front_edges = 0;
    std::uint8_t back_edges = 0;
};

struct MeshRay {
    Vec3 origin;

    /// Of unit length.
    Vec3 direction;

    /// Hits from 0 up to and including this count. May be infinite.
    float max_distance = std::numeric_limits<float>::infinity();
};

struct MeshHit {
    float distance = 0;

    /// Of unit length, out of the triangle's front, whichever side was hit.
    Vec3 normal;

    std::uint32_t source = 0;
    std::uint16_t material = 0;
};

/// A box that moves in a line.
struct MeshSweep {
    /// Where it starts.
    Aabb box;

    /// Of unit length.
    Vec3 direction;
    float max_distance = 0;

    /// Optionally, a capsule about the box's centre that also holds the moving shape, from `-half_axis` to `half_axis`.
    /// For round shapes it rejects many more triangles than the box does.
    Vec3 half_axis;
    float radius = std::numeric_limits<float>::infinity();
};

/// A callback of a ray or sweep returns the distance beyond which it wants no more: the hit's for the closest, or one
/// of these. The limit never grows.
inline constexpr float kKeepSearching = std::numeric_limits<float>::infinity();
inline constexpr float kStopSearching = -1;

struct MeshData;

/// Two-sided triangles, ready for queries in the mesh's own frame. It never changes and copies share it, so any number
/// of threads can query it. A query that is not finite finds nothing.
class TriangleMesh {
public:
    /// Fails when there is no triangle or too many, an index is out of range, or a used vertex is not finite or is
    /// beyond `kMaxMeshCoordinate`.
    [[nodiscard]] static Result<TriangleMesh> build(const MeshGeometry& geometry, const TriangleMeshDef& def = {});

    /// Remakes a mesh from its `geometry()` and `acceleration()`, faster than `build`. Neither need be trusted: damaged
    /// bytes give an error, or a mesh that is safe to query. A block of another version is ignored, and the mesh is
    /// built again with `def`. Either way the midphase is the block's.
    [[nodiscard]] static Result<TriangleMesh> restore(const MeshGeometry& geometry,
                                                      const MeshAcceleration& acceleration,
                                                      const TriangleMeshDef& def = {});

    /// The source's triangles in the source's order, exactly. Vertices are merged where equal, in order of first use.
    [[nodiscard]] MeshGeometry geometry() const;
    [[nodiscard]] MeshAcceleration acceleration() const;

    [[nodiscard]] Midphase midphase() const;
    [[nodiscard]] const Aabb& bounds() const;
    [[nodiscard]] std::size_t triangle_count() const;

    /// All the memory that it holds.
    [[nodiscard]] std::size_t byte_count() const;

    /// Whether an even number of triangles meet at every edge.
    [[nodiscard]] bool is_closed() const;

    /// Rays are watertight: one through a shared edge or vertex hits at least one of the triangles there.
    /// Of hits at the same distance, the closest is that of the lowest source index.
    [[nodiscard]] std::optional<MeshHit> raycast_closest(const MeshRay& ray) const;
    [[nodiscard]] bool raycast_any(const MeshRay& ray) const;

    // The three queries below report a triangle at most once, and return false when the callback stopped them.

    /// Reports hits roughly from near to far.
    bool raycast(const MeshRay& ray, FunctionRef<float(const MeshHit&)> on_hit) const;

    /// Reports each triangle with an area that touches the box, and some that nearly do, until `visit` returns false.
    bool overlap(const Aabb& box, FunctionRef<bool(const MeshTriangle&)> visit) const;

    /// Reports each triangle with an area that the sweep touches, and some that it nearly does, roughly from near to
    /// far.
    bool sweep(const MeshSweep& sweep, FunctionRef<float(const MeshTriangle&)> visit) const;

    /// Whether the point is in the solid; one on the surface may go either way. Shells that overlap count once, and one
    /// wound against the shell around it is a cavity. Fails unless the mesh is closed and its midphase is the BSP.
    [[nodiscard]] Result<bool> contains(Vec3 point) const;

private:
    explicit TriangleMesh(std::shared_ptr<const MeshData> data) : data_(std::move(data)) {}

    std::shared_ptr<const MeshData> data_;
};

}  // namespace physcore
