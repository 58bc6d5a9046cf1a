#pragma once

#include "pipelines/batch/cache/entry_file.h"
#include "pipelines/batch/cache/probes.h"

#include <cstdint>

namespace pipelines {

/// Megabytes, of a million bytes.
inline constexpr int kDefaultCacheMegabytes = 10'000;

/// A folder of entries that any number of processes may share. It needs no locks: an entry appears by a rename, and one
/// that is damaged or has just been removed is a miss. Nothing that goes wrong here fails a run.
///
/// What a piece of work looks for on disk is known only once it has been done. So a key leads to the probes that the
/// work last made, and the key together with their present answers leads to the result.
class Cache {
public:
    explicit Cache(const std::filesystem::path& folder);

    struct Hit {
        /// For `read` and `touch`.
        Digest name;
        Entry parts;
        Answers answers;
    };

    [[nodiscard]] std::optional<Hit> recall(const Digest& key, Prober& prober) const;

    /// Gives the entry's name.
    Digest remember(const Digest& key, const Answers& answers, EntryView parts) const;

    [[nodiscard]] std::optional<Entry> read(const Digest& name) const;

    /// Counts as a use.
    void touch(const Digest& name) const;

    /// If the entries take more than this, removes those longest unused. Other files in the folder are left alone.
    void trim(std::uintmax_t most_bytes) const;

private:
    [[nodiscard]] std::filesystem::path path_of(const Digest& name) const;

    std::filesystem::path folder_;
};

/// The key alone when nothing was probed.
[[nodiscard]] Digest key_with_answers(const Digest& key, const Answers& answers);

}  // namespace pipelines
