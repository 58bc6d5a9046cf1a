#include "formats/report/replay.h"

#include "formats/text/json.h"

#include <nlohmann/json.hpp>

namespace formats {
namespace {

/// Finer than a screen shows, at less than half the text.
double rounded(double value) { return std::round(value * 1e5) / 1e5; }

Json track_json(const ReplayTrack& track) {
    std::vector<double> numbers;
    for (const auto& [p, q] : track.poses) {
        for (const double value : {p.x, p.y, p.z, q.x, q.y, q.z, q.w}) numbers.push_back(rounded(value));
    }
    return {{"name", track.name}, {"first_frame", track.first_frame}, {"poses", numbers}};
}

Json series_json(const ReplaySeries& series) {
    std::vector<double> numbers(series.values.size());
    std::ranges::transform(series.values, numbers.begin(), rounded);
    return {{"name", series.name}, {"unit", series.unit}, {"values", numbers}};
}

}  // namespace

std::string write_replays_json(std::span<const Replay> replays) {
    Json list = Json::array();
    for (const Replay& replay : replays) {
        Json& entry = list.emplace_back(
            Json{{"id", replay.id}, {"hertz", replay.hertz}, {"tracks", Json::array()}, {"series", Json::array()}});
        for (const ReplayTrack& track : replay.tracks) entry["tracks"].push_back(track_json(track));
        for (const ReplaySeries& series : replay.series) entry["series"].push_back(series_json(series));
    }
    return pretty_json({{"schema", 1}, {"replays", std::move(list)}});
}

}  // namespace formats
