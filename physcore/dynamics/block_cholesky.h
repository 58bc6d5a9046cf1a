#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

namespace physcore::dynamics {

/// A value for each of a body's three directions of travel and three of turning.
using Vector6 = std::array<double, 6>;

inline double inner(const Vector6& a, const Vector6& b) {
    return (a[0] * b[0] + a[2] * b[2] + a[4] * b[4]) + (a[1] * b[1] + a[3] * b[3] + a[5] * b[5]);
}

inline void add_scaled(Vector6& sum, const Vector6& v, double scale) {
    sum = {sum[0] + v[0] * scale, sum[1] + v[1] * scale, sum[2] + v[2] * scale,
           sum[3] + v[3] * scale, sum[4] + v[4] * scale, sum[5] + v[5] * scale};
}

/// Solves `(I + sum of w j j^T) x = b`, where each `j` involves one or two bodies, by a sparse Cholesky factorisation
/// in blocks of 6 by 6. Bodies are eliminated by least degree, so a chain or a tower costs time in step with its
/// length.
class BlockCholesky {
public:
    using Pair = std::pair<std::uint32_t, std::uint32_t>;

    /// `pairs` are the bodies that some `j` joins, and may repeat. Returns false, and is then of no use, when one
    /// factorisation would take more than `budget` products of two blocks.
    [[nodiscard]] bool connect(std::uint32_t body_count, std::span<const Pair> pairs, std::size_t budget);

    /// Makes the matrix `I`.
    void reset();

    /// Adds `weight j j^T`, where `j` is `of_a` for body `a` and `of_b` for `b`. An index past the last body is
    /// ignored.
    void add(std::uint32_t a, const Vector6& of_a, std::uint32_t b, const Vector6& of_b, double weight);

    void factor();

    /// Turns `b` into `x`.
    void solve(std::span<Vector6> values) const;

private:
    /// Stored as its columns.
    using Block = std::array<Vector6, 6>;

    [[nodiscard]] bool eliminate(std::size_t budget);
    [[nodiscard]] Block& block_between(std::uint32_t first, std::uint32_t later);

    /// The bodies in the order of elimination, and each one's place in it.
    std::vector<std::uint32_t> order_;
    std::vector<std::uint32_t> places_;

    /// For each body, the later ones that it is joined to once the earlier ones are gone, in rising order of index;
    /// and where its blocks with those start.
    std::vector<std::vector<std::uint32_t>> neighbours_;
    std::vector<std::uint32_t> first_blocks_;

    /// One for each body, then those between bodies. Once factored, the diagonal holds reciprocals.
    std::vector<Block> blocks_;
};

}  // namespace physcore::dynamics
