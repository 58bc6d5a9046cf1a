#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace physcore::dynamics {

/// A constraint between two of the solver's bodies.
struct Edge {
    std::uint32_t row_a = 0;
    std::uint32_t row_b = 0;
    bool dynamic_a = false;
    bool dynamic_b = false;

    /// Its island has few bodies and no joint.
    bool lightly_loaded = false;

    /// Within a colour, edges of a higher rank come first. Below `Colouring::kRanks`.
    std::uint8_t rank = 0;
};

/// Sorts constraints into colours, within which no two push the same body, so that they can be solved at once.
/// A body's constraints with things that cannot move come after its others, and so have the last word.
class Colouring {
public:
    static constexpr std::uint32_t kRanks = 8;

    void sort(std::span<const Edge> edges, std::size_t body_count);

    [[nodiscard]] std::size_t colour_count() const { return starts_.size() / kRanks; }

    /// Indices of edges. No colour is empty.
    [[nodiscard]] std::span<const std::uint32_t> colour(std::size_t index) const {
        return {order_.data() + starts_[index * kRanks], order_.data() + starts_[(index + 1) * kRanks]};
    }

private:
    struct Taken {
        /// A bit for each of the first 64 colours.
        std::uint64_t low = 0;

        /// One more than the highest.
        std::uint32_t end = 0;
    };

    std::uint32_t take_free_colour(const Edge& edge);

    std::vector<Taken> taken_;
    std::vector<std::uint32_t> keys_;
    std::vector<std::uint32_t> starts_;
    std::vector<std::uint32_t> order_;
};

}  // namespace physcore::dynamics
