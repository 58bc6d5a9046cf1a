#pragma once

#include "pipelines/geometry/cutting/contact.h"

namespace pipelines::cutting {

/// Where two closed surfaces that share no crack lie against each other, or reach into each other.
struct Touch {
    /// `b` is the greater.
    std::uint32_t a = 0;
    std::uint32_t b = 0;

    /// Measured on the one with less area. What is buried counts too.
    Contact contact;

    /// The share of that one's area that lies inside the other.
    double buried = 0;
};

/// One for each pair of meshes that face each other within `reach` metres, in order. If there are `groups`, one for
/// each mesh, those of one group are not compared.
[[nodiscard]] std::vector<Touch> find_touches(std::span<const Mesh> meshes, double reach,
                                              std::span<const std::uint32_t> groups = {});

}  // namespace pipelines::cutting
