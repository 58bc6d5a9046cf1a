// The search for pairs of particles, eight at a time. See self_collision.h.

PHYSCORE_INLINE Vec3x8 apart(const std::vector<float>& x, const std::vector<float>& y, const std::vector<float>& z,
                             std::uint32_t from, std::uint32_t first) {
    return {Float8::load(&x[first]) - x[from], Float8::load(&y[first]) - y[from], Float8::load(&z[first]) - z[from]};
}

PHYSCORE_INLINE void search_run(const SelfCollision::Sorted& s, std::uint32_t self, std::uint32_t first,
                                std::uint32_t end, std::vector<SelfCollision::Pair>& pairs) {
    for (; first < end; first += 8) {
        const Vec3x8 span = apart(s.x, s.y, s.z, self, first);
        const Float8 squared = dot(span, span);
        const unsigned in_run = end - first >= 8 ? 0xffU : (1U << (end - first)) - 1;
        unsigned near = bits(squared < Float8(s.cell * s.cell)) & in_run;
        if (near == 0) continue;
        const Vec3x8 rest = apart(s.rest_x, s.rest_y, s.rest_z, self, first);
        const Vec3x8 travel = apart(s.travel_x, s.travel_y, s.travel_z, self, first);
        const Float8 keep = min(Float8::load(&s.radius[first]) + s.radius[self], sqrt(dot(rest, rest)) * kRestShare);
        const Float8 reach = keep * kSearchFactor + sqrt(dot(travel, travel));
        near &= bits(squared < reach * reach);
        if (near == 0) continue;
        float distances[8];
        keep.store(distances);
        for (; near != 0; near &= near - 1) {
            const int lane = std::countr_zero(near);
            pairs.push_back({s.particle[self], s.particle[first + lane], distances[lane]});
        }
    }
}

/// Each pair once: a particle meets those after it in its own row of cells, and those in four of the rows around.
void search_grid(const SelfCollision::Sorted& s, std::uint32_t count, std::size_t most,
                 std::vector<SelfCollision::Pair>& pairs) {
    const auto mask = static_cast<std::uint32_t>(s.starts.size() - 2);
    for (std::uint32_t self = 0; self < count && pairs.size() < most; ++self) {
        const std::uint32_t key = s.key[self];
        search_run(s, self, self + 1, s.starts[key == mask ? key + 1 : key + 2], pairs);
        if (key == mask) search_run(s, self, 0, s.starts[1], pairs);
        for (const std::uint32_t step : {s.row, s.layer - s.row, s.layer, s.layer + s.row}) {
            const std::uint32_t low = (key + step - 1) & mask;
            const std::uint32_t high = low + 3;
            search_run(s, self, s.starts[low], s.starts[high > mask ? mask + 1 : high], pairs);
            if (high > mask + 1) search_run(s, self, 0, s.starts[high - mask - 1], pairs);
        }
    }
}
