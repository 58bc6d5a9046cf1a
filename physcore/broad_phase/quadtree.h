#pragma once

#include "physcore/broad_phase/box_cast.h"
#include "physcore/broad_phase/box_probe.h"
#include "physcore/broad_phase/broad_phase.h"

#include <array>
#include <vector>

namespace physcore {

/// A loose quadtree over the XZ plane (Ulrich 2000). A box lives in a cell that holds its centre and is no smaller than
/// it. Cells split when crowded, and the root doubles until it reaches whatever is added.
class Quadtree {
public:
    void insert(ProxyId id, const Aabb& box);
    void move(ProxyId id, const Aabb& box);
    void erase(ProxyId id);

    bool overlap(const Aabb& box, FunctionRef<bool(ProxyId)> visit) const;
    bool sweep(BoxCast& cast, FunctionRef<float(ProxyId)> visit) const;

private:
    using Index = std::uint32_t;
    static constexpr Index kNone = 0xffffffffU;

    struct Item {
        Aabb box;
        ProxyId id = 0;
    };

    struct Square {
        double x = 0;
        double z = 0;
        double half_size = 1;
    };

    struct Cell {
        /// Around all that is in and below it. Queries go by this alone; the square only decides where boxes go.
        Aabb contents;
        std::array<Index, 4> children{kNone, kNone, kNone, kNone};
        std::vector<Item> items;
        Square square;
        Index parent = kNone;
        bool is_split = false;
    };

    Index allocate(const Square& square, Index parent);
    void grow_root_around(const Aabb& box);
    Index child_toward(Index index, Vec3 point);
    void place(Index index, const Item& item);
    void release(Index index);

    bool overlap_below(const Cell& cell, const BoxProbe& probe, FunctionRef<bool(ProxyId)> visit) const;
    bool sweep_below(const Cell& cell, BoxCast& cast, FunctionRef<float(ProxyId)> visit) const;

    std::vector<Cell> cells_;
    std::vector<Index> free_cells_;
    std::vector<Index> cell_of_;
    Index root_ = kNone;
};

}  // namespace physcore
