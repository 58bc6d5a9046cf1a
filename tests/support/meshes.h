#pragma once

#include "physcore/math/random.h"
#include "physcore/mesh/triangle_mesh.h"

#include <cstddef>
#include <cstdint>
#include <vector>

namespace tests {

/// Like a 3D scan: closed, wound outward, about 10 m across, with lobes, hollows and fine bumps, and with uneven
/// triangles, about as many as asked for. Each ray from the origin crosses it once.
physcore::MeshGeometry make_scan(std::size_t triangle_count, std::uint64_t seed = 1);

/// Rolling ground about the origin, `size` metres square, of `cells` by `cells` quads that face up.
physcore::MeshGeometry make_terrain(std::uint32_t cells, float size, float height);

/// Like a level built from a kit, with about as many triangles as asked for: rooms on two storeys, of flush slabs and
/// walls that meet in T-junctions, with doorways, stairs, turned crates, and ramps that are open sheets.
physcore::MeshGeometry make_level(std::size_t triangle_count, std::uint64_t seed = 1);

/// Unconnected triangles, up to `triangle_size` from their centres, which lie within 5 m of the origin on each axis.
physcore::MeshGeometry make_soup(std::size_t triangle_count, double triangle_size, std::uint64_t seed);

/// Adds two triangles: (a, b, c) and (a, c, d).
void add_quad(physcore::MeshGeometry& mesh, physcore::Vec3 a, physcore::Vec3 b, physcore::Vec3 c, physcore::Vec3 d);

/// Adds twelve triangles, wound outward.
void add_box(physcore::MeshGeometry& mesh, const physcore::Aabb& box);

/// From the sphere around `bounds`, through random points in it, and as long as that sphere is wide.
std::vector<physcore::MeshRay> make_incoherent_rays(const physcore::Aabb& bounds, std::size_t count,
                                                    std::uint64_t seed);

}  // namespace tests
