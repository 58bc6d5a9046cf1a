#pragma once

#include "physcore/mesh/mesh_data.h"

namespace physcore {

/// Asks which triangles pass through a point on an edge, other than those that have both its ends as corners.
struct EdgeProbe {
    Vec3 point;

    /// How near counts, along each axis.
    float reach = 0;

    Vec3 start;
    Vec3 end;

    /// How many more triangles it may meet, which bounds the work in a heap of them.
    int budget = 64;
};

struct ProbeHit {
    std::uint32_t probe;

    /// A bit for each triangle of the packet.
    std::uint32_t lanes;
};

using OnProbeHits = FunctionRef<void(PacketView packet, std::span<const ProbeHit> hits)>;

/// Takes all the probes down a mesh's BVH together, so that each node and packet is unpacked once for all that reach
/// it. That pays when they lie near each other. May report triangles that are a little out of reach.
void run_probes(const MeshData& mesh, std::span<EdgeProbe> probes, OnProbeHits on_hits);

}  // namespace physcore
