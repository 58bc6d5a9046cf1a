#include "formats/cooked/phys_file.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace formats {

std::uint64_t content_hash(std::string_view bytes) { return XXH3_64bits(bytes.data(), bytes.size()); }

}  // namespace formats
