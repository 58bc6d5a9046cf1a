#include "physcore/dynamics/colouring.h"

#include <algorithm>
#include <bit>
#include <numeric>

namespace physcore::dynamics {

std::uint32_t Colouring::take_free_colour(const Edge& edge) {
    Taken& a = taken_[edge.row_a];
    Taken& b = taken_[edge.row_b];
    auto colour = static_cast<std::uint32_t>(std::countr_one(a.low | b.low));
    if (colour < 64) {
        a.low |= std::uint64_t{1} << colour;
        b.low |= std::uint64_t{1} << colour;
    } else {
        colour = std::max(a.end, b.end);
    }
    a.end = std::max(a.end, colour + 1);
    b.end = std::max(b.end, colour + 1);
    return colour;
}

void Colouring::sort(std::span<const Edge> edges, std::size_t body_count) {
    starts_.clear();
    if (edges.empty()) return;
    taken_.resize(body_count);
    for (const Edge& edge : edges) taken_[edge.row_a] = taken_[edge.row_b] = {};
    keys_.resize(edges.size());
    std::uint32_t count = 0;
    for (const bool both_dynamic : {true, false}) {
        for (std::size_t index = 0; index < edges.size(); ++index) {
            const Edge& edge = edges[index];
            if ((edge.dynamic_a && edge.dynamic_b) != both_dynamic) continue;
            const std::uint32_t colour =
                both_dynamic ? take_free_colour(edge) : taken_[edge.dynamic_a ? edge.row_a : edge.row_b].end++;
            keys_[index] = colour * kRanks + (kRanks - 1 - edge.rank);
            count = std::max(count, colour + 1);
        }
    }

    // A counting sort, which leaves each key's start behind.
    starts_.assign(count * kRanks + 1, 0);
    for (const std::uint32_t key : keys_) ++starts_[key];
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    order_.resize(edges.size());
    for (auto index = static_cast<std::uint32_t>(edges.size()); index-- > 0;) order_[--starts_[keys_[index]]] = index;
}

}  // namespace physcore::dynamics
