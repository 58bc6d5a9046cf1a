#pragma once

#include "formats/scene_file/field.h"

#include <map>

namespace formats::scene_file {

/// Numbers the things of one kind in the order that they are named.
class Names {
public:
    explicit Names(std::string noun) : noun_(std::move(noun)) {}

    /// Refuses `at` when the name is taken.
    void add(const std::string& name, const Field& at);

    /// Under its key "name", or else its JSON path.
    std::string add_item(const Field& item);

    [[nodiscard]] std::optional<std::size_t> find(const std::string& name) const;

    /// Refuses an unknown name, and suggests the nearest.
    [[nodiscard]] std::size_t index(const Field& name) const;

private:
    std::string noun_;
    std::map<std::string, std::size_t> indices_;
};

}  // namespace formats::scene_file
