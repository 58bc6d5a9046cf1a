// Reads a settings file, applies it, and edits it as `--apply` does.

#include "formats/authoring/edit_settings.h"
#include "formats/settings/layer.h"
#include "tests/fuzz/fuzz.h"

#include <nlohmann/json.hpp>

namespace tests {

using namespace formats;

void fuzz(std::string_view bytes) {
    std::ignore = parse_assignment(bytes);
    const auto edited = edit_settings(bytes, {{"import.scale", 2}});
    const auto layer = parse_settings(bytes, "physcook.json");
    if (!layer) {
        require(layer.error().message.find("physcook.json") != std::string::npos, "an error names the file");
        return;
    }
    std::vector<SettingsLayer> layers;
    add_layers_for(*layer, "props/crate.glb", layers);
    const std::string nodes[] = {"Root", "Lid"};
    std::ignore = resolve_settings(layers, nodes);
    require(edited && parse_settings(*edited, "physcook.json"), "sound settings are sound after an edit");
}

}  // namespace tests
