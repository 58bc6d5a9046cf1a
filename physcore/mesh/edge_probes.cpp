#include "physcore/mesh/edge_probes.h"

#include "physcore/mesh/mesh_cast.h"
#include "physcore/simd/float8.h"

#include <algorithm>
#include <bit>

namespace physcore {
namespace {

struct ProbeWalk {
    const MeshData& mesh;
    std::span<EdgeProbe> probes;
    OnProbeHits on_hits;

    /// A stack of lists, one for each node on the way down: the probes there, and the children that each touches.
    std::vector<ProbeHit> lists;
};

#define PHYSCORE_KERNEL "physcore/mesh/probe_kernels.inl"
#include "physcore/simd/compile_kernel.inl"

}  // namespace

void run_probes(const MeshData& mesh, std::span<EdgeProbe> probes, OnProbeHits on_hits) {
    ProbeWalk walk{mesh, probes, on_hits, std::vector<ProbeHit>(probes.size())};
    const float slack = MeshCast(mesh, max(-mesh.bounds.low, mesh.bounds.high), {}, {}).slack;
    for (std::uint32_t index = 0; index < probes.size(); ++index) {
        probes[index].reach += slack;
        walk.lists[index].probe = index;
    }
    PHYSCORE_DISPATCH(mesh.use_avx2, probe_node(walk, mesh.bvh[0], 0, probes.size()));
}

}  // namespace physcore
