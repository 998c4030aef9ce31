#include "encode/quantities.hpp"

#include "io/numbers.hpp"
#include "support/text.hpp"

namespace rosenblatt {

std::string unit_of(const ColumnProfile& found) {
    // A few amounts do as well as categories. Beside 10k, a bare 900 is on another scale.
    constexpr std::size_t fewest_amounts = 8;
    if (found.numbers.count != 0) return {};
    std::string_view unit;
    std::size_t amounts = 0;
    for (const auto& [text, count] : found.words) {
        if (is_missing_number(text)) continue;
        const auto quantity = parse_quantity(text, found.mark);
        if (!quantity || (amounts != 0 && !equals_ignoring_case(quantity->unit, unit))) return {};
        unit = amounts++ == 0 ? quantity->unit : std::max(unit, quantity->unit);
    }
    return std::string(amounts >= fewest_amounts ? unit : "");
}

std::optional<double> number_with_unit(std::string_view text, std::string_view unit,
                                       DecimalMark mark) {
    const auto quantity = parse_quantity(text, mark);
    if (!quantity || !equals_ignoring_case(quantity->unit, unit)) return std::nullopt;
    return quantity->number;
}

}  // namespace rosenblatt
