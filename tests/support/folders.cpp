#include "tests/support/folders.h"

#include <fstream>
#include <iterator>
#include <random>

namespace tests {

namespace fs = std::filesystem;

fs::path source_dir() { return PHYSCOOK_SOURCE_DIR; }

fs::path shared_path(std::string_view relative) {
    return (fs::path(PHYSCOOK_SHARED_DIR) / relative).lexically_normal();
}

std::string read_text(const fs::path& path) {
    std::ifstream file(path, std::ios::binary);
    return {std::istreambuf_iterator<char>(file), {}};
}

TempDir::TempDir() {
    std::random_device entropy;
    do {
        path_ = fs::temp_directory_path() / ("physcook-test-" + std::to_string(entropy()));
    } while (!fs::create_directory(path_));
}

TempDir::~TempDir() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
}

fs::path TempDir::write(const fs::path& relative, std::string_view bytes) const {
    fs::path file = path_ / relative;
    fs::create_directories(file.parent_path());
    std::ofstream(file, std::ios::binary) << bytes;
    return file;
}

}  // namespace tests
