#include "physcore/shapes/child_tree.h"

#include <numeric>
#include <utility>

namespace physcore {

ChildTree::ChildTree(std::span<const Aabb> boxes) {
    std::vector<std::uint32_t> children(boxes.size());
    std::iota(children.begin(), children.end(), 0U);
    nodes_.reserve(2 * boxes.size());
    build(boxes, children);
}

void ChildTree::build(std::span<const Aabb> boxes, std::span<std::uint32_t> children) {
    Aabb box;
    Aabb centers;
    for (const std::uint32_t child : children) {
        box.add(boxes[child]);
        centers.add(boxes[child].center());
    }
    const int axis = largest_axis(centers.size());
    nodes_.push_back({.box = box,
                      .size = static_cast<std::uint32_t>(2 * children.size() - 1),
                      .child = children[0],
                      .axis = static_cast<std::uint32_t>(axis)});
    if (children.size() == 1) return;

    // Only the halves matter, and not the order within them.
    const float Vec3::* const along = axis == 0 ? &Vec3::x : axis == 1 ? &Vec3::y : &Vec3::z;
    std::ranges::nth_element(children, children.begin() + std::ssize(children) / 2, {}, [&](std::uint32_t child) {
        return std::pair{boxes[child].low.*along + boxes[child].high.*along, child};
    });
    build(boxes, children.first(children.size() / 2));
    build(boxes, children.subspan(children.size() / 2));
}

}  // namespace physcore
