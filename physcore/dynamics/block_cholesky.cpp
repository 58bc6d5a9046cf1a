#include "physcore/dynamics/block_cholesky.h"

#include "physcore/dynamics/slots.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <iterator>
#include <queue>

namespace physcore::dynamics {
namespace {

/// Adds `left right^T`, scaled.
void add_outer(std::array<Vector6, 6>& block, const Vector6& left, const Vector6& right, double scale) {
    const Vector6 column = left;
    for (int index = 0; index < 6; ++index) add_scaled(block[index], column, right[index] * scale);
}

/// In place, into the lower triangle.
void factor_block(std::array<Vector6, 6>& block) {
    for (int column = 0; column < 6; ++column) {
        // The matrix is no less than the identity, so only rounding could take a pivot below 1.
        const double reciprocal = 1 / std::sqrt(std::max(block[column][column], 1.0));
        for (double& value : block[column]) value *= reciprocal;
        for (int later = column + 1; later < 6; ++later) add_scaled(block[later], block[column], -block[column][later]);
        block[column][column] = reciprocal;
    }
}

}  // namespace

bool BlockCholesky::connect(std::uint32_t body_count, std::span<const Pair> pairs, std::size_t budget) {
    neighbours_.resize(std::max<std::size_t>(neighbours_.size(), body_count));
    for (std::uint32_t body = 0; body < body_count; ++body) neighbours_[body].clear();
    for (const auto& [a, b] : pairs) {
        neighbours_[a].push_back(b);
        neighbours_[b].push_back(a);
    }
    places_.assign(body_count, kNone);
    if (!eliminate(budget)) return false;

    first_blocks_.resize(body_count);
    std::uint32_t count = body_count;
    for (const std::uint32_t body : order_) {
        first_blocks_[body] = count;
        count += static_cast<std::uint32_t>(neighbours_[body].size());
    }
    blocks_.resize(count);
    return true;
}

bool BlockCholesky::eliminate(std::size_t budget) {
    std::priority_queue<Pair, std::vector<Pair>, std::greater<>> by_degree;
    for (std::uint32_t body = 0; body < places_.size(); ++body) {
        std::vector<std::uint32_t>& joined = neighbours_[body];
        std::ranges::sort(joined);
        joined.erase(std::unique(joined.begin(), joined.end()), joined.end());
        by_degree.emplace(joined.size(), body);
    }
    order_.clear();
    std::vector<std::uint32_t> merged;
    for (std::size_t cost = 0; order_.size() < places_.size();) {
        const auto [degree, body] = by_degree.top();
        by_degree.pop();
        if (places_[body] != kNone || degree != neighbours_[body].size()) continue;
        cost += std::size_t{degree} * (degree + 1) / 2;
        if (cost > budget) return false;
        places_[body] = static_cast<std::uint32_t>(order_.size());
        order_.push_back(body);
        for (const std::uint32_t other : neighbours_[body]) {
            merged.clear();
            std::ranges::set_union(neighbours_[other], neighbours_[body], std::back_inserter(merged));
            std::erase(merged, body);
            std::erase(merged, other);
            neighbours_[other] = merged;
            by_degree.emplace(merged.size(), other);
        }
    }
    return true;
}

/// Its rows are `later`'s, and its columns `first`'s.
BlockCholesky::Block& BlockCholesky::block_between(std::uint32_t first, std::uint32_t later) {
    const std::vector<std::uint32_t>& joined = neighbours_[first];
    return blocks_[first_blocks_[first] + (std::ranges::find(joined, later) - joined.begin())];
}

void BlockCholesky::reset() {
    std::ranges::fill(blocks_, Block{});
    for (std::size_t body = 0; body < order_.size(); ++body) {
        for (int axis = 0; axis < 6; ++axis) blocks_[body][axis][axis] = 1;
    }
}

void BlockCholesky::add(std::uint32_t a, const Vector6& of_a, std::uint32_t b, const Vector6& of_b, double weight) {
    const bool has_a = a < order_.size();
    const bool has_b = b < order_.size();
    if (has_a) add_outer(blocks_[a], of_a, of_a, weight);
    if (has_b) add_outer(blocks_[b], of_b, of_b, weight);
    if (!has_a || !has_b) return;
    if (places_[a] < places_[b]) {
        add_outer(block_between(a, b), of_b, of_a, weight);
    } else {
        add_outer(block_between(b, a), of_a, of_b, weight);
    }
}

void BlockCholesky::factor() {
    for (const std::uint32_t body : order_) {
        Block& diagonal = blocks_[body];
        factor_block(diagonal);
        const std::vector<std::uint32_t>& joined = neighbours_[body];
        const std::span below(blocks_.data() + first_blocks_[body], joined.size());
        for (Block& block : below) {
            for (int column = 0; column < 6; ++column) {
                for (int k = 0; k < column; ++k) add_scaled(block[column], block[k], -diagonal[k][column]);
                for (double& value : block[column]) value *= diagonal[column][column];
            }
        }
        for (std::size_t first = 0; first < joined.size(); ++first) {
            for (std::size_t later = 0; later < joined.size(); ++later) {
                if (places_[joined[later]] < places_[joined[first]]) continue;
                Block& target = later == first ? blocks_[joined[first]] : block_between(joined[first], joined[later]);
                for (int k = 0; k < 6; ++k) add_outer(target, below[later][k], below[first][k], -1);
            }
        }
    }
}

void BlockCholesky::solve(std::span<Vector6> values) const {
    for (const std::uint32_t body : order_) {
        const Block& diagonal = blocks_[body];
        Vector6 x = values[body];
        for (int column = 0; column < 6; ++column) {
            x[column] *= diagonal[column][column];
            for (int row = column + 1; row < 6; ++row) x[row] -= diagonal[column][row] * x[column];
        }
        values[body] = x;
        const Block* block = blocks_.data() + first_blocks_[body];
        for (const std::uint32_t other : neighbours_[body]) {
            for (int column = 0; column < 6; ++column) add_scaled(values[other], (*block)[column], -x[column]);
            ++block;
        }
    }
    for (auto body = order_.rbegin(); body != order_.rend(); ++body) {
        const Block& diagonal = blocks_[*body];
        Vector6 x = values[*body];
        const Block* block = blocks_.data() + first_blocks_[*body];
        for (const std::uint32_t other : neighbours_[*body]) {
            for (int column = 0; column < 6; ++column) x[column] -= inner((*block)[column], values[other]);
            ++block;
        }
        for (int column = 5; column >= 0; --column) {
            for (int row = column + 1; row < 6; ++row) x[column] -= diagonal[column][row] * x[row];
            x[column] *= diagonal[column][column];
        }
        values[*body] = x;
    }
}

}  // namespace physcore::dynamics
