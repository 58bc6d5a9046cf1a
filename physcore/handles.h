#pragma once

#include <compare>
#include <cstdint>

namespace physcore {

/// Names something in the world that made it. Once that thing is removed the handle is refused, even when its slot
/// is used again. The default names nothing.
template <class Tag>
struct Handle {
    /// Small and dense, so it can index your own arrays.
    std::uint32_t index = 0;
    std::uint32_t generation = 0;

    explicit constexpr operator bool() const { return generation != 0; }
    friend constexpr auto operator<=>(const Handle&, const Handle&) = default;
};

using BodyId = Handle<struct BodyTag>;
using JointId = Handle<struct JointTag>;

}  // namespace physcore
