#include "pipelines/batch/cache/digest.h"

#include <fmt/core.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <array>
#include <fstream>

namespace pipelines {
namespace {

Digest hexadecimal(XXH128_hash_t hash) { return fmt::format("{:016x}{:016x}", hash.high64, hash.low64); }

class Hasher {
public:
    Hasher() { XXH3_128bits_reset(&state_); }

    void add(const void* bytes, std::size_t size) { XXH3_128bits_update(&state_, bytes, size); }
    [[nodiscard]] Digest digest() const { return hexadecimal(XXH3_128bits_digest(&state_)); }

private:
    XXH3_state_t state_{};
};

}  // namespace

Digest digest_bytes(std::string_view bytes) { return hexadecimal(XXH3_128bits(bytes.data(), bytes.size())); }

std::optional<Digest> digest_file(const std::filesystem::path& path) {
    // Opening a pipe would wait for ever.
    if (std::error_code ignored; !std::filesystem::is_regular_file(path, ignored)) return {};
    std::ifstream file(path, std::ios::binary);
    Hasher hasher;
    std::array<char, 65536> block;
    while (file) {
        file.read(block.data(), block.size());
        hasher.add(block.data(), file.gcount());
    }
    if (file.bad() || !file.eof()) return {};
    return hasher.digest();
}

Digest digest_parts(const std::vector<std::string_view>& parts) {
    Hasher hasher;
    for (const std::string_view part : parts) {
        const std::uint64_t size = part.size();
        hasher.add(&size, sizeof size);
        hasher.add(part.data(), part.size());
    }
    return hasher.digest();
}

}  // namespace pipelines
