#include "formats/import/assimp/collada.h"

#include <pugixml.hpp>

#include <algorithm>
#include <sstream>

namespace formats::importing {
namespace {

/// Lists the elements that can hold or be nodes, without recursion.
class NodeIndex final : public pugi::xml_tree_walker {
public:
    bool for_each(pugi::xml_node& element) override {
        deepest = std::max(deepest, depth());
        const std::string_view name = element.name();
        if (name == "visual_scene") scenes.push_back(element);
        if (name == "node" || name == "visual_scene") by_id.try_emplace(element.attribute("id").value(), element);
        return true;
    }

    std::vector<pugi::xml_node> scenes;
    std::map<std::string_view, pugi::xml_node> by_id;
    int deepest = 0;
};

/// Walks the nodes as they will be instanced.
void check_nodes(const Job& job, const NodeIndex& index, pugi::xml_node node, std::vector<pugi::xml_node>& path,
                 std::uint64_t& count) {
    if (std::ranges::find(path, node) != path.end()) {
        refuse("its nodes form a cycle: \"{}\" is its own descendant", node.attribute("id").value());
    }
    check_limit(path.size(), job.def.limits.node_depth, "levels of nodes");
    check_limit(count++, job.def.limits.nodes, "nodes");
    path.push_back(node);
    for (const pugi::xml_node child : node.children("node")) check_nodes(job, index, child, path, count);
    for (const pugi::xml_node instance : node.children("instance_node")) {
        const std::string_view url = instance.attribute("url").value();
        const auto target = url.size() > 1 ? index.by_id.find(url.substr(1)) : index.by_id.end();
        if (target != index.by_id.end()) check_nodes(job, index, target->second, path, count);
    }
    path.pop_back();
}

std::string to_text(const pugi::xml_document& document) {
    std::ostringstream stream;
    document.save(stream, "", pugi::format_raw);
    return std::move(stream).str();
}

}  // namespace

std::string prepare_collada(const Job& job, std::string_view text) {
    pugi::xml_document document;
    const pugi::xml_parse_result parsed = document.load_buffer(
        text.data(), text.size(), pugi::parse_default | pugi::parse_trim_pcdata, pugi::encoding_utf8);
    if (parsed.status == pugi::status_out_of_memory) throw std::bad_alloc();
    if (!parsed) {
        const bool cut = text.rfind("</COLLADA>") == std::string_view::npos && text.find("<COLLADA") != text.npos;
        refuse("{} in line {}: {}", cut ? "the file is cut short" : "its XML is faulty",
               1 + std::ranges::count(text.substr(0, parsed.offset), '\n'), parsed.description());
    }
    NodeIndex index;
    document.traverse(index);
    constexpr int kLevelsAroundNodes = 16;
    check_limit(std::max(index.deepest - kLevelsAroundNodes, 0), job.def.limits.node_depth, "levels of nodes");
    for (const pugi::xml_node scene : index.scenes) {
        std::vector<pugi::xml_node> path;
        std::uint64_t count = 0;
        check_nodes(job, index, scene, path, count);
    }
    for (auto& [id, node] : index.by_id) {
        if (!id.empty() && !node.attribute("name")) node.append_attribute("name") = std::string(id).c_str();
    }
    return to_text(document);
}

std::string collada_without_clips_and_images(std::string_view text) {
    pugi::xml_document document;
    document.load_buffer(text.data(), text.size(), pugi::parse_default, pugi::encoding_utf8);
    for (const char* library : {"library_animations", "library_animation_clips", "library_images"}) {
        while (document.document_element().remove_child(library)) {
        }
    }
    return to_text(document);
}

}  // namespace formats::importing
