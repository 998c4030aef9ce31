#pragma once

#include <cmath>
#include <cstdint>

namespace rosenblatt {

/// SplitMix64 (Steele, Lea and Flood, 2014). The standard library's distributions differ between
/// platforms, and a seed must give the same model everywhere.
class Random {
public:
    /// Each stream of a seed is a sequence of its own.
    Random(std::uint64_t seed, std::uint64_t stream) : state_(mix(mix(seed + gamma) + stream)) {}

    std::uint64_t next() { return mix(state_ += gamma); }

    /// Uniform from 0 to `limit` − 1, to within limit / 2⁶⁴.
    std::uint64_t below(std::uint64_t limit) {
        return static_cast<std::uint64_t>((static_cast<__uint128_t>(next()) * limit) >> 64U);
    }

    /// Standard normal, by the polar method (Marsaglia and Bray, 1964). It is rounded to float, so
    /// that the last bit of a platform's logarithm doesn't show.
    double normal() {
        const auto uniform = [this] { return static_cast<double>(next() >> 11U) * 0x1p-52 - 1; };
        while (true) {
            const double u = uniform();
            const double v = uniform();
            const double s = u * u + v * v;
            if (s > 0 && s < 1) return static_cast<float>(u * std::sqrt(-2 * std::log(s) / s));
        }
    }

private:
    static constexpr std::uint64_t gamma = 0x9e3779b97f4a7c15;

    static std::uint64_t mix(std::uint64_t z) {
        z = (z ^ (z >> 30U)) * 0xbf58476d1ce4e5b9;
        z = (z ^ (z >> 27U)) * 0x94d049bb133111eb;
        return z ^ (z >> 31U);
    }

    std::uint64_t state_;
};

}  // namespace rosenblatt
