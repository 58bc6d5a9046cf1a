#include "physcore/mesh/triangle_store.h"

#include <algorithm>
#include <numeric>

namespace physcore {
namespace {

constexpr std::size_t kPacketsPerTask = 2048;
constexpr std::size_t kMaxPacketVertices = 3 * std::size_t{Packet::kCapacity};

/// Follow the last packet, so that a whole row can be read anywhere in it.
constexpr std::size_t kSpareWords = Packet::kCapacity;

std::size_t sum(std::span<const std::uint8_t> sizes) {
    return std::accumulate(sizes.begin(), sizes.end(), std::size_t{0});
}

template <class T>
std::span<T> slice(std::span<T> all, std::size_t first, std::size_t most) {
    return all.subspan(first, std::min(most, all.size() - first));
}

/// Numbers the vertices of up to sixteen triangles.
class PacketVertices {
public:
    PHYSCORE_INLINE unsigned number(std::uint32_t vertex) {
        for (std::uint32_t at = vertex * 0x9e3779b1U >> (32 - kSlotBits);; at = (at + 1) % slots_.size()) {
            // Written without branches, since whether a vertex is new cannot be predicted.
            const bool is_new = slots_[at] == 0;
            vertices_[count_ + 1] = vertex;
            const std::uint32_t entry = slots_[at] | ((count_ + 1) & (0U - is_new));
            if (vertices_[entry] != vertex) continue;
            slots_[at] = static_cast<std::uint8_t>(entry);
            count_ += is_new;
            return entry - 1;
        }
    }

    [[nodiscard]] std::span<const std::uint32_t> all() const { return {&vertices_[1], count_}; }

private:
    static constexpr int kSlotBits = 9;

    std::array<std::uint8_t, 1U << kSlotBits> slots_{};
    std::array<std::uint32_t, kMaxPacketVertices + 1> vertices_;
    std::uint32_t count_ = 0;
};

/// False when they have too many vertices.
bool append_packet(const MeshGeometry& geometry, std::span<const std::uint32_t> sources,
                   std::vector<std::uint32_t>& words) {
    PacketVertices vertices;
    std::array<std::uint16_t, Packet::kCapacity + 2> head{};
    for (std::size_t index = 0; index < sources.size(); ++index) {
        const auto [a, b, c] = geometry.triangles[sources[index]];
        const std::array corners{vertices.number(a), vertices.number(b), vertices.number(c)};
        head[index + 1] = static_cast<std::uint16_t>(corners[0] | corners[1] << 4 | corners[2] << 8);
    }
    const std::size_t count = vertices.all().size();
    if (count > Packet::kCapacity) return false;
    head[0] = static_cast<std::uint16_t>(sources.size() | count << 8);

    const std::size_t start = words.size();
    const std::size_t head_words = sources.size() / 2 + 1;
    words.resize(start + head_words + 3 * count + sources.size());
    std::memcpy(&words[start], head.data(), head_words * sizeof(std::uint32_t));
    std::uint32_t* const rows = &words[start + head_words];
    for (std::size_t index = 0; index < count; ++index) {
        const Vec3 point = geometry.vertices[vertices.all()[index]];
        rows[index] = std::bit_cast<std::uint32_t>(point.x);
        rows[count + index] = std::bit_cast<std::uint32_t>(point.y);
        rows[2 * count + index] = std::bit_cast<std::uint32_t>(point.z);
    }
    std::ranges::copy(sources, rows + 3 * count);
    return true;
}

std::optional<std::vector<std::uint32_t>> pack_triangles(const MeshGeometry& geometry,
                                                         std::span<const std::uint32_t> order,
                                                         std::span<const std::uint8_t> sizes,
                                                         std::span<Packet> packets) {
    std::vector<std::uint32_t> words;
    words.reserve(6 * sum(sizes));
    for (std::size_t slot = 0; slot < sizes.size(); ++slot) {
        if (sizes[slot] == 0) continue;
        packets[slot] = {Packet::kMark | static_cast<std::uint32_t>(words.size())};
        if (!append_packet(geometry, order.first(sizes[slot]), words)) return std::nullopt;
        order = order.subspan(sizes[slot]);
    }
    return words;
}

template <class Visit>
void visit_triangles(const std::vector<std::uint32_t>& words, const Visit& visit) {
    for (const std::uint32_t* at = words.data(); at != words.data() + words.size() - kSpareWords;) {
        const PacketView packet(at);
        for (std::size_t index = 0; index < packet.size(); ++index) visit(StoredTriangle{packet, index});
        at = packet.end();
    }
}

}  // namespace

std::size_t fitting_count(const MeshGeometry& geometry, std::span<const std::uint32_t> sources) {
    PacketVertices vertices;
    std::size_t count = 0;
    for (const std::uint32_t source : slice(sources, 0, Packet::kCapacity)) {
        for (const std::uint32_t vertex : geometry.triangles[source]) vertices.number(vertex);
        count += vertices.all().size() <= Packet::kCapacity;
    }
    return count;
}

std::optional<std::vector<Packet>> TriangleStore::fill(const MeshGeometry& geometry,
                                                       std::span<const std::uint32_t> order,
                                                       std::span<const std::uint8_t> sizes, Executor* executor) {
    const std::size_t task_count = (sizes.size() + kPacketsPerTask - 1) / kPacketsPerTask;
    const auto share = [](auto all, std::size_t task) { return slice(all, task * kPacketsPerTask, kPacketsPerTask); };
    std::vector<std::size_t> starts{0};
    for (std::size_t task = 0; task < task_count; ++task) starts.push_back(starts.back() + sum(share(sizes, task)));

    std::vector<Packet> packets(sizes.size());
    std::vector<std::optional<std::vector<std::uint32_t>>> parts(task_count);
    run_tasks(executor, task_count, [&](std::size_t task) {
        parts[task] =
            pack_triangles(geometry, order.subspan(starts[task]), share(sizes, task), share(std::span(packets), task));
    });

    std::size_t total = kSpareWords;
    for (const auto& part : parts) total += part ? part->size() : 0;
    words_.reserve(total);
    for (std::size_t task = 0; task < task_count; ++task) {
        const std::optional<std::vector<std::uint32_t>>& part = parts[task];
        if (!part) return std::nullopt;
        for (Packet& packet : share(std::span(packets), task)) {
            if (packet.bits != 0) packet.bits += static_cast<std::uint32_t>(words_.size());
        }
        words_.insert(words_.end(), part->begin(), part->end());
    }
    words_.resize(total);
    return packets;
}

void TriangleStore::for_each(FunctionRef<void(const StoredTriangle&)> visit) const { visit_triangles(words_, visit); }

void TriangleStore::set_edges(const EdgeFlags& edges) {
    visit_triangles(words_, [&](const StoredTriangle& triangle) {
        const auto at = static_cast<std::size_t>(triangle.packet.row(3) - words_.data()) + triangle.index;
        words_[at] = triangle.source() | std::uint32_t{edges[triangle.source()]} << PacketView::kSourceBits;
    });
}

}  // namespace physcore
