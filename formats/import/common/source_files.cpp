#include "formats/import/common/source_files.h"

#include "formats/import/common/refusal.h"
#include "formats/text/encoding.h"
#include "formats/text/files.h"

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <fstream>

namespace formats::importing {
namespace {

namespace fs = std::filesystem;

/// Unlike `path_text`, keeps bytes that are not UTF-8, so that the file can be opened again.
std::string exact_text(const fs::path& path) {
    const std::u8string text = path.generic_u8string();
    return {text.begin(), text.end()};
}

/// Absolute, with links followed as far as it exists.
fs::path resolved(const fs::path& path) {
    std::error_code error;
    const fs::path absolute = fs::absolute(path.empty() ? "." : path, error);
    const fs::path canonical = fs::weakly_canonical(absolute, error);
    return error ? absolute.lexically_normal() : canonical;
}

bool is_below(const fs::path& path, const fs::path& root) {
    const fs::path relative = path.lexically_relative(root);
    return !relative.empty() && *relative.begin() != "..";
}

bool is_file(const fs::path& path) {
    std::error_code ignored;
    return fs::is_regular_file(path, ignored);
}

std::string percent_decoded(std::string_view text) {
    std::string decoded;
    for (std::size_t at = 0; at < text.size(); ++at) {
        unsigned byte = 0;
        const char* digits = text.data() + at + 1;
        if (text[at] == '%' && at + 2 < text.size() &&
            std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2 && byte != 0) {
            decoded += static_cast<char>(byte);
            at += 2;
        } else {
            decoded += text[at];
        }
    }
    return decoded;
}

/// The paths that a reference may mean, the likeliest first.
std::vector<std::string> spellings(std::string_view reference, SideFileUse use) {
    if (reference.starts_with("file://")) reference.remove_prefix(7);
    std::vector<std::string> paths{percent_decoded(reference)};
    if (paths[0] != reference) paths.emplace_back(reference);
    for (std::string& path : paths) std::ranges::replace(path, '\\', '/');

    // Art tools write the path that a file had on the artist's own disk.
    const std::string name = paths[0].substr(paths[0].rfind('/') + 1);
    const bool absolute = paths[0].starts_with('/') || paths[0].find(":/") == 1;
    if (name != paths[0] && (absolute || use != SideFileUse::kData)) paths.push_back(name);
    if (use == SideFileUse::kImage) paths.push_back("textures/" + name);
    return paths;
}

/// The entry of a folder that has this name, or else the first that has it in another letter case.
fs::path entry_in_any_case(const fs::path& folder, const fs::path& name) {
    std::error_code error;
    if (fs::exists(folder / name, error)) return folder / name;
    const std::string wanted = to_lower(exact_text(name));
    fs::path best;
    for (fs::directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error)) {
        if (to_lower(exact_text(entry->path().filename())) != wanted) continue;
        if (best.empty() || entry->path() < best) best = entry->path();
    }
    return best.empty() ? folder / name : best;
}

fs::path in_any_case(const fs::path& path, const fs::path& root) {
    fs::path found = root;
    for (const fs::path& name : path.lexically_relative(root)) found = entry_in_any_case(found, name);
    return found;
}

/// `subject` starts each message, as in "the file".
std::string read_bytes(const fs::path& path, std::uint64_t limit, std::uint64_t max_bytes, const std::string& subject) {
    std::error_code error;
    const std::uint64_t size = fs::file_size(path, error);
    if (error) {
        const bool missing = error == std::errc::no_such_file_or_directory;
        throw Refusal{missing ? ImportErrorKind::kMissingFile : ImportErrorKind::kUnreadable,
                      fmt::format("{} cannot be read: {}", subject, error.message())};
    }
    if (size > limit) {
        throw Refusal{ImportErrorKind::kTooLarge,
                      fmt::format("{} has {} bytes, more than the limit of {}", subject, size, limit)};
    }
    errno = 0;
    std::string bytes(std::min(size, max_bytes), '\0');
    if (!std::ifstream(path, std::ios::binary).read(bytes.data(), static_cast<std::streamsize>(bytes.size()))) {
        refuse("{} cannot be read: {}", subject, std::generic_category().message(errno != 0 ? errno : EIO));
    }
    if (size < 1024 && decode_text(bytes).starts_with("version https://git-lfs")) {
        refuse("{} is a Git LFS pointer, not the content; run `git lfs pull`", subject);
    }
    return bytes;
}

}  // namespace

SourceFiles::SourceFiles(const std::string& path, const ImportDef& def)
    : source_(path),
      name_(exact_text(text_path(path).filename())),
      folder_(exact_text(resolved(text_path(path).parent_path()))),
      root_(def.root.empty() ? folder_ : exact_text(resolved(text_path(def.root)))),
      max_bytes_(def.limits.file_bytes) {}

std::string SourceFiles::read_source() const {
    std::string bytes = read_bytes(text_path(source_), max_bytes_, max_bytes_, "the file");
    if (bytes.empty()) refuse("the file is empty");
    return bytes;
}

tl::expected<std::string, std::string> SourceFiles::find(std::string_view reference, SideFileUse use,
                                                         const std::string& referrer) {
    const fs::path root = text_path(root_);
    const fs::path folder = referrer.empty() ? text_path(folder_) : text_path(referrer).parent_path();
    const auto look_at = [&](const fs::path& path) {
        const SideFile file{exact_text(path), is_file(path), use == SideFileUse::kImage};
        SideFile& known = looked_for_.try_emplace(file.path, file).first->second;
        known.image = known.image && file.image;
        return file.found;
    };
    bool outside = false;
    for (const std::string& spelling : spellings(reference, use)) {
        const fs::path exact = (folder / text_path(spelling)).lexically_normal();
        for (const bool any_case : {false, true}) {
            const fs::path path = any_case && is_below(exact, root) ? in_any_case(exact, root) : exact;
            if (!is_below(resolved(path), root)) {
                outside = true;
                break;
            }
            if (look_at(path)) return exact_text(path);
        }
    }
    return tl::unexpected(fmt::format("\"{}\" {}", reference.substr(0, 300),
                                      outside ? "lies outside the root, where no file is read" : "was not found"));
}

std::string SourceFiles::read(const std::string& path, std::uint64_t max_bytes) const {
    const fs::path file = text_path(path);
    return read_bytes(file, max_bytes_, max_bytes, fmt::format("\"{}\"", path_text(file.filename())));
}

void SourceFiles::add(const std::vector<SideFile>& files) {
    for (const SideFile& file : files) {
        SideFile& known = looked_for_.try_emplace(file.path, file).first->second;
        known.image = known.image && file.image;
    }
}

std::vector<SideFile> SourceFiles::side_files() const {
    std::vector<SideFile> files;
    files.reserve(looked_for_.size());
    for (const auto& [path, file] : looked_for_) files.push_back(file);
    return files;
}

}  // namespace formats::importing
