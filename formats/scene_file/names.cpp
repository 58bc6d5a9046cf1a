#include "formats/scene_file/names.h"

#include "formats/text/encoding.h"
#include "formats/text/matching.h"

namespace formats::scene_file {

void Names::add(const std::string& name, const Field& at) {
    // Results repeat a name in every frame.
    constexpr std::size_t kLongest = 256;
    if (name.size() > kLongest) at.refuse("a name can have at most " + std::to_string(kLongest) + " bytes");
    if (!indices_.emplace(name, indices_.size()).second) at.refuse("another " + noun_ + " is named " + quote(name));
}

std::string Names::add_item(const Field& item) {
    std::string name = item["name"] ? item["name"].text() : item.path();
    add(name, item["name"]);
    return name;
}

std::optional<std::size_t> Names::find(const std::string& name) const {
    const auto found = indices_.find(name);
    return found == indices_.end() ? std::nullopt : std::optional(found->second);
}

std::size_t Names::index(const Field& name) const {
    if (!name.is_text()) name.refuse_type("the name of a " + noun_);
    if (const auto found = find(name.text())) return *found;
    Words known;
    for (const auto& entry : indices_) known.emplace_back(entry.first);
    name.refuse("no " + noun_ + " is named " + quote(name.text()) + printable(suggest(name.text(), known)));
}

}  // namespace formats::scene_file
