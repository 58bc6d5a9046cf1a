#include "physcore/broad_phase/quadtree.h"

#include <algorithm>
#include <utility>

namespace physcore {
namespace {

constexpr std::size_t kItemsBeforeSplit = 12;

/// Ends the splitting of a column of points. Metres.
constexpr double kMinHalfSize = 1e-3;

double ground_radius(const Aabb& box) { return 0.5 * std::max(box.high.x - box.low.x, box.high.z - box.low.z); }

}  // namespace

void Quadtree::insert(ProxyId id, const Aabb& box) {
    if (id >= cell_of_.size()) cell_of_.resize(std::size_t{id} + 1);
    if (root_ == kNone) root_ = allocate({box.center().x, box.center().z}, kNone);
    grow_root_around(box);
    place(root_, {box, id});
}

void Quadtree::move(ProxyId id, const Aabb& box) {
    erase(id);
    insert(id, box);
}

void Quadtree::erase(ProxyId id) {
    std::vector<Item>& items = cells_[cell_of_[id]].items;
    *std::ranges::find(items, id, &Item::id) = items.back();
    items.pop_back();

    for (Index index = cell_of_[id]; index != kNone; index = cells_[index].parent) {
        Cell& cell = cells_[index];
        Aabb contents;
        for (const Item& item : cell.items) contents.add(item.box);
        for (const Index child : cell.children) {
            if (child != kNone) contents.add(cells_[child].contents);
        }
        if (contents == cell.contents) return;
        cell.contents = contents;
        if (contents.empty()) release(index);
    }
}

Quadtree::Index Quadtree::allocate(const Square& square, Index parent) {
    if (free_cells_.empty()) {
        free_cells_.push_back(static_cast<Index>(cells_.size()));
        cells_.emplace_back();
    }
    const Index index = free_cells_.back();
    free_cells_.pop_back();
    cells_[index].square = square;
    cells_[index].parent = parent;
    cells_[index].is_split = false;
    return index;
}

void Quadtree::release(Index index) {
    free_cells_.push_back(index);
    if (index == root_) {
        root_ = kNone;
    } else {
        *std::ranges::find(cells_[cells_[index].parent].children, index) = kNone;
    }
}

void Quadtree::grow_root_around(const Aabb& box) {
    const Vec3 center = box.center();
    while (true) {
        const auto [x, z, half] = cells_[root_].square;
        if (!(std::max({std::abs(center.x - x), std::abs(center.z - z), ground_radius(box)}) > half)) return;
        const bool east = center.x >= x;
        const bool south = center.z >= z;
        const Square doubled{east ? x + half : x - half, south ? z + half : z - half, 2 * half};
        if (cells_[root_].contents.empty()) {
            cells_[root_].square = doubled;
            continue;
        }
        const Index above = allocate(doubled, kNone);
        cells_[above].children[(east ? 0 : 1) + (south ? 0 : 2)] = root_;
        cells_[above].contents = cells_[root_].contents;
        cells_[above].is_split = true;
        cells_[root_].parent = above;
        root_ = above;
    }
}

Quadtree::Index Quadtree::child_toward(Index index, Vec3 point) {
    const auto [x, z, half] = cells_[index].square;
    const bool east = point.x >= x;
    const bool south = point.z >= z;
    const int quadrant = (east ? 1 : 0) + (south ? 2 : 0);
    if (cells_[index].children[quadrant] == kNone) {
        const double step = half / 2;
        const Index child = allocate({east ? x + step : x - step, south ? z + step : z - step, step}, index);
        cells_[index].children[quadrant] = child;
    }
    return cells_[index].children[quadrant];
}

void Quadtree::place(Index index, const Item& item) {
    const double radius = ground_radius(item.box);
    while (true) {
        cells_[index].contents.add(item.box);
        if (!cells_[index].is_split || 2 * radius > cells_[index].square.half_size) break;
        index = child_toward(index, item.box.center());
    }
    Cell& cell = cells_[index];
    cell.items.push_back(item);
    cell_of_[item.id] = index;
    if (cell.is_split || cell.items.size() <= kItemsBeforeSplit || cell.square.half_size < kMinHalfSize) return;
    cell.is_split = true;
    for (const Item& held : std::exchange(cell.items, {})) place(index, held);
}

bool Quadtree::overlap(const Aabb& box, FunctionRef<bool(ProxyId)> visit) const {
    return root_ == kNone || overlap_below(cells_[root_], BoxProbe(box), visit);
}

bool Quadtree::overlap_below(const Cell& cell, const BoxProbe& probe, FunctionRef<bool(ProxyId)> visit) const {
    for (const Item& item : cell.items) {
        if (probe.overlaps(item.box) && !visit(item.id)) return false;
    }
    for (const Index child : cell.children) {
        if (child != kNone && probe.overlaps(cells_[child].contents) && !overlap_below(cells_[child], probe, visit))
            return false;
    }
    return true;
}

bool Quadtree::sweep(BoxCast& cast, FunctionRef<float(ProxyId)> visit) const {
    return root_ == kNone || sweep_below(cells_[root_], cast, visit);
}

bool Quadtree::sweep_below(const Cell& cell, BoxCast& cast, FunctionRef<float(ProxyId)> visit) const {
    for (const Item& item : cell.items) {
        if (cast.reaches(cast.entry(item.box)) && !cast.clip(visit(item.id))) return false;
    }
    std::array<float, 4> entries{};
    for (int quadrant = 0; quadrant < 4; ++quadrant) {
        const Index child = cell.children[quadrant];
        entries[quadrant] = child == kNone ? BoxCast::kMiss : cast.entry(cells_[child].contents);
    }
    while (true) {
        const auto nearest = std::ranges::min_element(entries);
        if (!cast.reaches(std::exchange(*nearest, BoxCast::kMiss))) return true;
        if (!sweep_below(cells_[cell.children[nearest - entries.begin()]], cast, visit)) return false;
    }
}

}  // namespace physcore
