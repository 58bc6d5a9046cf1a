#include "formats/report/replay.h"

#include "formats/text/json.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <array>
#include <charconv>
#include <cmath>

// The text is written directly, since a JSON value for each of a million numbers costs more than simulating them.

namespace formats {
namespace {

/// To five decimals, which is finer than a screen shows, and then a comma.
void append_rounded(double value, std::string& text) {
    constexpr std::int64_t kSteps = 100'000;
    if (!(std::abs(value) < 1e12)) {
        text.append(compact_json(value)).push_back(',');
        return;
    }
    const std::int64_t steps = std::llround(std::abs(value) * kSteps);
    std::array<char, 32> digits{'-'};
    char* point = std::to_chars(&digits[value < 0 && steps > 0 ? 1 : 0], &digits.back(), steps / kSteps).ptr;
    // The leading 1 keeps the zeros after the point, and then gives way to it.
    char* end = std::to_chars(point, &digits.back(), kSteps + steps % kSteps).ptr;
    *point = '.';
    while (end > point + 2 && end[-1] == '0') --end;
    *end++ = ',';
    text.append(digits.data(), end);
}

/// Replaces the comma after a list's last item, if it has one.
void end_list(std::string_view ending, std::string& text) {
    if (text.back() == ',') text.pop_back();
    text += ending;
}

void append_track(const ReplayTrack& track, std::string& text) {
    text += fmt::format("\n    {{\"name\": {}, \"first_frame\": {}, \"poses\": [", compact_json(track.name),
                        track.first_frame);
    for (const auto& [p, q] : track.poses) {
        for (const double value : {p.x, p.y, p.z, q.x, q.y, q.z, q.w}) append_rounded(value, text);
    }
    end_list("]},", text);
}

void append_series(const ReplaySeries& series, std::string& text) {
    text += fmt::format("\n    {{\"name\": {}, \"unit\": {}, \"values\": [", compact_json(series.name),
                        compact_json(series.unit));
    for (const float value : series.values) append_rounded(value, text);
    end_list("]},", text);
}

}  // namespace

std::string write_replays_json(std::span<const Replay> replays) {
    std::string text = R"({"schema": 1, "replays": [)";
    for (const Replay& replay : replays) {
        text += fmt::format("\n  {{\"id\": {}, \"hertz\": {}, \"tracks\": [", compact_json(replay.id),
                            compact_json(replay.hertz));
        for (const ReplayTrack& track : replay.tracks) append_track(track, text);
        end_list("\n  ], \"series\": [", text);
        for (const ReplaySeries& series : replay.series) append_series(series, text);
        end_list("\n  ]},", text);
    }
    end_list("\n]}\n", text);
    return text;
}

}  // namespace formats
