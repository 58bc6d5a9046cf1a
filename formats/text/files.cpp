#include "formats/text/files.h"

#include "formats/text/encoding.h"

#include <fmt/core.h>

#include <cerrno>
#include <fstream>
#include <random>

namespace formats {

namespace fs = std::filesystem;
using physcore::fail;

namespace {

std::error_code last_error() { return {errno != 0 ? errno : EIO, std::generic_category()}; }

std::error_code write_directly(const fs::path& path, std::string_view bytes) {
    errno = 0;
    std::ofstream file(path, std::ios::binary);
    file.write(bytes.data(), static_cast<std::streamsize>(bytes.size()));
    file.close();
    return file ? std::error_code{} : last_error();
}

std::error_code write_and_rename(const fs::path& path, std::string_view bytes) {
    std::error_code error;
    if (path.has_parent_path()) fs::create_directories(path.parent_path(), error);
    if (error) return error;
    const fs::path temporary = path.parent_path() / fmt::format(".physcook-{:08x}.tmp", std::random_device{}());
    error = write_directly(temporary, bytes);
    if (!error) fs::rename(temporary, path, error);
    std::error_code ignored;
    if (error) fs::remove(temporary, ignored);
    return error;
}

}  // namespace

physcore::Result<std::string> read_file(const fs::path& path, std::uintmax_t max_bytes) {
    std::error_code error;
    const std::uintmax_t size = fs::file_size(path, error);
    if (error) return fail(fmt::format("{}: cannot be read: {}", path_text(path), error.message()));
    if (size > max_bytes) {
        return fail(fmt::format("{}: its {} bytes are over the limit of {}", path_text(path), size, max_bytes));
    }
    errno = 0;
    std::string bytes(size, '\0');
    if (!std::ifstream(path, std::ios::binary).read(bytes.data(), static_cast<std::streamsize>(size))) {
        return fail(fmt::format("{}: cannot be read: {}", path_text(path), last_error().message()));
    }
    return bytes;
}

physcore::Result<> write_file(const fs::path& path, std::string_view bytes) {
    // Renaming onto a device or a pipe, such as /dev/stdout, would replace it.
    std::error_code ignored;
    const bool in_place = fs::is_other(path, ignored) || (path.parent_path() == "/dev" && fs::exists(path, ignored));
    const std::error_code error = in_place ? write_directly(path, bytes) : write_and_rename(path, bytes);
    if (error) return fail(fmt::format("{}: cannot be written: {}", path_text(path), error.message()));
    return {};
}

std::string path_text(const fs::path& path) {
    const std::u8string text = path.generic_u8string();
    return to_valid_utf8(std::string(text.begin(), text.end()));
}

fs::path text_path(std::string_view utf8) { return std::u8string(utf8.begin(), utf8.end()); }

}  // namespace formats
