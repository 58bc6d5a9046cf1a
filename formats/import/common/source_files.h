#pragma once

#include "formats/import/import.h"
#include "formats/import/side_files.h"

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace formats::importing {

/// The one way from a reader to the disk. Confines side files to the root, and records each that is looked for.
class SourceFiles {
public:
    SourceFiles(const std::string& path, const ImportDef& def);

    /// The source's name without its folder, and that without its extension.
    [[nodiscard]] const std::string& name() const { return name_; }
    [[nodiscard]] std::string stem() const { return name_.substr(0, name_.rfind('.')); }

    [[nodiscard]] const std::string& source_path() const { return source_; }
    [[nodiscard]] const std::string& root() const { return root_; }

    /// Records the files that another import, of a part of this source, looked for.
    void add(const std::vector<SideFile>& files);

    /// Refuses a file that is absent, empty, too large or a Git LFS pointer.
    [[nodiscard]] std::string read_source() const;

    /// The path of the file that a reference means, however it spells slashes, letter case and percent signs, or else
    /// the reason why there is none. It is relative to the file `referrer`, by default the source.
    [[nodiscard]] tl::expected<std::string, std::string> find(std::string_view reference, SideFileUse use,
                                                              const std::string& referrer = {});

    /// Reads what `find` gave. Refuses like `read_source`, but for an empty file.
    [[nodiscard]] std::string read(const std::string& path, std::uint64_t max_bytes = UINT64_MAX) const;

    [[nodiscard]] std::vector<SideFile> side_files() const;

private:
    std::string source_;
    std::string name_;
    std::string folder_;
    std::string root_;
    std::uint64_t max_bytes_;
    std::map<std::string, SideFile> looked_for_;
    SideFileSearch search_;
};

}  // namespace formats::importing
