#pragma once

#include "formats/text/json.h"

#include <filesystem>
#include <string>
#include <vector>

namespace pipelines {

/// A source's settings file as it was when a search began. It need not exist.
class Sidecar {
public:
    [[nodiscard]] static physcore::Result<Sidecar> read(const std::filesystem::path& source);

    /// The whole of the changed file as `KEY=JSON`. Given before the command line's own, these have the effect that
    /// saving it would.
    [[nodiscard]] physcore::Result<std::vector<std::string>> assignments_with(const formats::Json& changes) const;

    /// Fails, and leaves the file alone, when it is read-only or a link, or somebody has changed it meanwhile.
    [[nodiscard]] physcore::Result<> save_with(const formats::Json& changes) const;

private:
    Sidecar(std::filesystem::path path, std::string bytes) : path_(std::move(path)), bytes_(std::move(bytes)) {}

    std::filesystem::path path_;
    std::string bytes_;
};

}  // namespace pipelines
