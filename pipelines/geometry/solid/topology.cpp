#include "pipelines/geometry/solid/topology.h"

#include <utility>

namespace pipelines {

EdgeTable::EdgeTable(std::span<const Triangle> triangles, std::size_t vertex_count) : halves_(triangles.size() * 3) {
    // A counting sort by the lower vertex leaves only a handful to sort by the higher.
    std::vector<std::uint32_t> ends(vertex_count + 1);
    for (const Triangle& t : triangles) {
        for (int corner = 0; corner < 3; ++corner) ++ends[std::min(t[corner], t[(corner + 1) % 3]) + 1];
    }
    std::partial_sum(ends.begin(), ends.end(), ends.begin());
    for (std::uint32_t id = 0; id < halves_.size(); ++id) {
        const HalfEdge half{triangles[id / 3][id % 3], triangles[id / 3][(id + 1) % 3], id};
        halves_[ends[std::min(half.from, half.to)]++] = half;
    }

    const auto higher = [](const HalfEdge& half) { return std::max(half.from, half.to); };
    starts_.reserve(halves_.size() / 2 + 1);
    std::uint32_t first = 0;
    for (const std::uint32_t end : ends) {
        std::sort(halves_.begin() + first, halves_.begin() + end, [&](const HalfEdge& a, const HalfEdge& b) {
            return std::pair(higher(a), a.id) < std::pair(higher(b), b.id);
        });
        for (std::uint32_t i = first; i < end; ++i) {
            if (i == first || higher(halves_[i]) != higher(halves_[i - 1])) starts_.push_back(i);
        }
        first = end;
    }
    starts_.push_back(first);
}

}  // namespace pipelines
