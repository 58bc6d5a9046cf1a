#include "physcore/mesh/triangle_store.h"

#include <algorithm>
#include <numeric>

namespace physcore {
namespace {

constexpr std::size_t kPacketsPerTask = 256 * TriangleStore::kPacketsPerGroup;
constexpr std::size_t kMaxGroupVertices = 3 * TriangleStore::kPacketsPerGroup * Packet::kCapacity;

std::size_t records_for(std::size_t vertex_count) {
    return (vertex_count * sizeof(Vec3) + sizeof(StoredTriangle) - 1) / sizeof(StoredTriangle);
}

std::size_t sum(std::span<const std::uint8_t> sizes) {
    return std::accumulate(sizes.begin(), sizes.end(), std::size_t{0});
}

template <class T>
std::span<T> slice(std::span<T> all, std::size_t first, std::size_t most) {
    return all.subspan(first, std::min(most, all.size() - first));
}

/// Numbers the vertices of one group.
class GroupVertices {
public:
    std::uint8_t number(std::uint32_t vertex) {
        for (std::uint32_t at = vertex * 0x9e3779b1U >> (32 - kSlotBits);; at = (at + 1) % slots_.size()) {
            // Written without branches, since whether a vertex is new cannot be predicted.
            const bool is_new = slots_[at] == 0;
            vertices_[count_ + 1] = vertex;
            const std::uint32_t entry = slots_[at] | ((count_ + 1) & (0U - is_new));
            if (vertices_[entry] != vertex) continue;
            slots_[at] = static_cast<std::uint8_t>(entry);
            count_ += is_new;
            return static_cast<std::uint8_t>(entry - 1);
        }
    }

    [[nodiscard]] std::span<const std::uint32_t> all() const { return {&vertices_[1], count_}; }

private:
    static constexpr int kSlotBits = 10;

    std::array<std::uint8_t, 1U << kSlotBits> slots_{};
    std::array<std::uint32_t, kMaxGroupVertices + 1> vertices_;
    std::uint32_t count_ = 0;
};

void append_group(const MeshGeometry& geometry, std::span<const std::uint32_t> sources,
                  std::vector<StoredTriangle>& records) {
    GroupVertices vertices;
    for (std::size_t index = 0; index < sources.size(); ++index) {
        const auto [a, b, c] = geometry.triangles[sources[index]];
        records.push_back({{vertices.number(a), vertices.number(b), vertices.number(c)},
                           static_cast<std::uint8_t>(sources.size() - index),
                           sources[index]});
    }
    const std::size_t start = records.size();
    records.resize(start + records_for(vertices.all().size()));
    char* next = reinterpret_cast<char*>(records.data() + start);
    for (const std::uint32_t vertex : vertices.all()) {
        std::memcpy(next, &geometry.vertices[vertex], sizeof(Vec3));
        next += sizeof(Vec3);
    }
}

std::vector<StoredTriangle> pack_groups(const MeshGeometry& geometry, std::span<const std::uint32_t> order,
                                        std::span<const std::uint8_t> sizes, std::span<Packet> packets) {
    std::vector<StoredTriangle> records;
    records.reserve(5 * sum(sizes) / 2);
    for (std::size_t group = 0; group < sizes.size(); group += TriangleStore::kPacketsPerGroup) {
        std::uint32_t count = 0;
        for (std::size_t slot = group; slot < std::min(sizes.size(), group + TriangleStore::kPacketsPerGroup); ++slot) {
            if (sizes[slot] > 0)
                packets[slot] = Packet::make(static_cast<std::uint32_t>(records.size()) + count, sizes[slot]);
            count += sizes[slot];
        }
        append_group(geometry, order.first(count), records);
        order = order.subspan(count);
    }
    return records;
}

template <class Record, class Visit>
void visit_triangles(std::span<Record> records, const Visit& visit) {
    // The last record is padding.
    for (std::size_t at = 0; at + 1 < records.size();) {
        std::uint8_t last_vertex = 0;
        for (Record& triangle : records.subspan(at, records[at].to_vertices)) {
            last_vertex = std::max({last_vertex, triangle.corners[0], triangle.corners[1], triangle.corners[2]});
            visit(triangle);
        }
        at += records[at].to_vertices + records_for(last_vertex + 1U);
    }
}

}  // namespace

std::vector<Packet> TriangleStore::fill(const MeshGeometry& geometry, std::span<const std::uint32_t> order,
                                        std::span<const std::uint8_t> sizes, Executor* executor) {
    const std::size_t task_count = (sizes.size() + kPacketsPerTask - 1) / kPacketsPerTask;
    const auto share = [](auto all, std::size_t task) { return slice(all, task * kPacketsPerTask, kPacketsPerTask); };
    std::vector<std::size_t> starts{0};
    for (std::size_t task = 0; task < task_count; ++task) starts.push_back(starts.back() + sum(share(sizes, task)));

    std::vector<Packet> packets(sizes.size());
    std::vector<std::vector<StoredTriangle>> parts(task_count);
    run_tasks(executor, task_count, [&](std::size_t task) {
        parts[task] =
            pack_groups(geometry, order.subspan(starts[task]), share(sizes, task), share(std::span(packets), task));
    });

    std::size_t total = 1;
    for (const std::vector<StoredTriangle>& part : parts) total += part.size();
    records_.reserve(total);
    for (std::size_t task = 0; task < task_count; ++task) {
        for (Packet& packet : share(std::span(packets), task)) {
            if (packet.bits != 0)
                packet = Packet::make(packet.first() + static_cast<std::uint32_t>(records_.size()), packet.count());
        }
        records_.insert(records_.end(), parts[task].begin(), parts[task].end());
    }
    records_.emplace_back();
    return packets;
}

void TriangleStore::for_each(FunctionRef<void(const StoredTriangle&)> visit) const {
    visit_triangles(std::span(records_), visit);
}

void TriangleStore::set_edges(const EdgeFlags& edges) {
    visit_triangles(std::span(records_), [&](StoredTriangle& triangle) {
        triangle.source_and_edges = triangle.source() | std::uint32_t{edges[triangle.source()]}
                                                            << StoredTriangle::kSourceBits;
    });
}

}  // namespace physcore
