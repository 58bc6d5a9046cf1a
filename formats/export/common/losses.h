#pragma once

#include "formats/cooked/asset.h"

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace formats::exporting {

using Losses = std::vector<std::string>;

/// Which of a body's properties a target has a place for.
struct Carried {
    /// As it starts a sentence.
    std::string_view target;

    /// Whether and how it moves, and its mass properties.
    bool motion = true;
    bool friction = false;
    bool restitution = false;
    bool combine_rules = false;
    bool filter = false;

    /// A level's kill volumes, spawn, goals and links.
    bool level = false;

    /// The rule by which the target combines frictions, when it has only one.
    std::optional<physcore::Combine> friction_rule;
};

/// What this asset has and the target has no place for, with the values to set by hand.
[[nodiscard]] Losses body_losses(const CookedAsset& asset, const Carried& carried);

/// "static", "kinematic" or "dynamic".
[[nodiscard]] std::string_view motion_word(physcore::Motion motion);

/// "minimum", "average", "maximum" or "multiply", as glTF, PhysX and Unity call them.
[[nodiscard]] std::string_view combine_word(physcore::Combine rule);

/// The first few, each in quotes, and how many more there are.
[[nodiscard]] std::string quoted_list(const std::vector<std::string>& names);

}  // namespace formats::exporting
