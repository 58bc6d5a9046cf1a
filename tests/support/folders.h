#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace tests {

/// The checkout.
std::filesystem::path source_dir();

/// A file or folder of the shared material, such as "corpus/props". It may not exist: skip the test then.
std::filesystem::path shared_path(std::string_view relative);

std::string read_text(const std::filesystem::path& path);

/// A new folder that is removed with the object.
class TempDir {
public:
    TempDir();
    ~TempDir();
    TempDir(const TempDir&) = delete;
    TempDir& operator=(const TempDir&) = delete;

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }

    /// Writes a file, and the folders above it.
    std::filesystem::path write(const std::filesystem::path& relative, std::string_view bytes) const;

private:
    std::filesystem::path path_;
};

}  // namespace tests
