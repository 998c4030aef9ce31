#include "encode/quantities.hpp"

#include <map>

#include "io/dates.hpp"
#include "io/numbers.hpp"
#include "support/text.hpp"

namespace rosenblatt {
namespace {

std::optional<Quantity> quantity_in(std::string_view text, DecimalMark mark) {
    if (const auto hours = read_time_of_day(text)) return Quantity{*hours, unit_of_times};
    return parse_quantity(text, mark);
}

struct UnitUses {
    std::string_view spelling;
    std::size_t cells = 0;
    std::size_t amounts = 0;
};

}  // namespace

std::string unit_of(const ColumnProfile& found) {
    // A few amounts do as well as categories. Beside 10k, a bare 900 is on another scale.
    constexpr std::size_t fewest_amounts = 8;
    if (found.numbers.count != 0) return {};
    std::size_t filled = 0;
    for (const auto& [text, count] : found.words) filled += is_missing_number(text) ? 0 : count;
    std::size_t words = 0;
    std::map<std::string, UnitUses> units;
    for (const auto& [text, count] : found.words) {
        if (const auto quantity = quantity_in(text, found.mark)) {
            UnitUses& uses = units[normalised(quantity->unit, true)];
            // The texts come in no fixed order, so the first spelling won't do.
            uses = {std::max(uses.spelling, quantity->unit), uses.cells + count, uses.amounts + 1};
        } else if (!is_missing_number(text) && 20 * (words += count) > filled) {
            return {};
        }
    }
    for (const auto& [folded, uses] : units) {
        if (20 * uses.cells >= 19 * filled && uses.amounts >= fewest_amounts)
            return std::string(uses.spelling);
    }
    return {};
}

std::optional<double> number_with_unit(std::string_view text, std::string_view unit,
                                       DecimalMark mark) {
    const auto quantity = quantity_in(text, mark);
    if (!quantity ||
        (quantity->unit != unit && normalised(quantity->unit, true) != normalised(unit, true)))
        return std::nullopt;
    return quantity->number;
}

}  // namespace rosenblatt
