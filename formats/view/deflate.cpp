#include "formats/view/deflate.h"

#include <zlib.h>

#include <new>

namespace formats {

std::string deflated(std::string_view bytes, Repeats repeats) {
    // Higher levels take twice as long to save 1%.
    constexpr int kLevel = 3;
    // Clearing zlib's usual tables takes longer than packing a few kilobytes.
    const int memory_level = repeats == Repeats::kRuns || bytes.size() < 50'000 ? 5 : 8;
    z_stream stream{};
    if (deflateInit2(&stream, kLevel, Z_DEFLATED, MAX_WBITS, memory_level,
                     repeats == Repeats::kRuns ? Z_RLE : Z_DEFAULT_STRATEGY) != Z_OK)
        throw std::bad_alloc();
    stream.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(bytes.data()));
    stream.avail_in = static_cast<uInt>(bytes.size());
    std::string packed;
    for (int status = Z_OK; status == Z_OK;) {
        packed.resize(2 * packed.size() + bytes.size() / 8 + 256);
        stream.next_out = reinterpret_cast<Bytef*>(&packed[stream.total_out]);
        stream.avail_out = static_cast<uInt>(packed.size() - stream.total_out);
        status = deflate(&stream, Z_FINISH);
    }
    packed.resize(stream.total_out);
    deflateEnd(&stream);
    return packed;
}

}  // namespace formats
