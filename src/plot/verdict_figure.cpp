#include "plot/verdict_figure.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "plot/regions.hpp"
#include "plot/scatter.hpp"
#include "plot/summary.hpp"
#include "rosenblatt/error.hpp"
#include "support/text.hpp"

namespace rosenblatt::plot {
namespace {

/// One question about two classes, with its evidence.
class VerdictPanel {
public:
    VerdictPanel(const Subject& all, const Verdict& verdict, std::size_t points)
        : verdict_(verdict),
          sides_{static_cast<std::size_t>(verdict.question.negative.value_or(1)),
                 static_cast<std::size_t>(verdict.question.positive)},
          weights_(all.examples.labels.size()),
          subject_(all) {
        all.for_each_row([&](std::size_t row) {
            weights_[row] = all.label(row) == sides_[0] || all.label(row) == sides_[1] ? 1 : 0;
        });
        subject_.examples.weights = weights_;
        if (colour_of(sides_[0]) == colour_of(sides_[1])) subject_.restyled = sides_[1];
        require_fit();
        if (verdict.separable == true) find_nearest_rows();
        for (const WitnessRow& member : verdict.witness) ringed_.push_back(member.row);
        all_ringed_ = ringed_.size();
        ringed_.resize(std::min(all_ringed_, points / 2));

        sample_ = sample_of(subject_, points);
        sample_.rows.insert(sample_.rows.end(), ringed_.begin(), ringed_.end());
        std::sort(sample_.rows.begin(), sample_.rows.end());
        sample_.rows.erase(std::unique(sample_.rows.begin(), sample_.rows.end()),
                           sample_.rows.end());
    }

    [[nodiscard]] Figure draw() const {
        const View view = subject_.features() <= 2 ? feature_view(subject_) : projection();
        std::array<Polygon, 2> hulls;
        subject_.for_each_row(
            [&](std::size_t row) { hulls[side_of(row)].push_back(view.place(row)); });
        Polygon corners;
        for (Polygon& hull : hulls) {
            hull = convex_hull(std::move(hull));
            corners.insert(corners.end(), hull.begin(), hull.end());
        }
        const Scatter scatter(subject_, view, sample_, corners);

        Figure::Frame frame = {title()};
        std::vector<Key> keys;
        for (std::size_t side = 0; side < 2; ++side) {
            if (hulls[side].empty()) continue;
            frame.under += hull_markup(scatter.chart.pixels(hulls[side]),
                                       colour_of(subject_.style_of(sides_[side])));
            keys.push_back(scatter.class_key(sides_[side]));
        }
        frame.over = scatter.rings_around(ringed_);
        if (verdict_.separable == true) add_margin(scatter.chart, frame, keys);
        if (verdict_.separable == false) add_witness(scatter, frame, keys);
        Figure figure = scatter.figure(std::move(frame), keys);
        figure.notes.insert(figure.notes.begin(), evidence());
        if (ringed_.size() < all_ringed_) {
            figure.notes.push_back(fmt::format("Only {} of {} rows have their ring.",
                                               grouped(ringed_.size()), grouped(all_ringed_)));
        }
        return figure;
    }

private:
    [[nodiscard]] std::size_t side_of(std::size_t row) const {
        return subject_.label(row) == sides_[1] ? 1 : 0;
    }

    /// A caller who brings the verdict may bring other rows, and then the picture would lie.
    void require_fit() const {
        const auto is_member = [&](const WitnessRow& member) {
            return member.row < weights_.size() && weights_[member.row] != 0;
        };
        bool fits = std::all_of(verdict_.witness.begin(), verdict_.witness.end(), is_member) &&
                    (verdict_.separable != true || verdict_.weights.size() == subject_.features());
        subject_.for_each_row([&](std::size_t row) {
            if (!fits || verdict_.separable != true) return;
            fits = (side_of(row) == 1 ? score_of(row) : -score_of(row)) >= 0;
        });
        if (!fits) throw InputError("these are not the rows that the verdict is about");
    }

    [[nodiscard]] double score_of(std::size_t row) const {
        return subject_.dot(row, verdict_.weights) + verdict_.bias;
    }

    void find_nearest_rows() {
        const auto distance = [&](std::size_t row) { return std::abs(score_of(row)); };
        subject_.for_each_row(
            [&](std::size_t row) { nearest_ = std::min(nearest_, distance(row)); });
        subject_.for_each_row([&](std::size_t row) {
            if (distance(row) <= nearest_ * (1 + 1e-4)) ringed_.push_back(row);
        });
    }

    /// A mixture of rows stays their mixture in any linear view, so a witness is still true in it.
    [[nodiscard]] View projection() const {
        Direction across = {"score", verdict_.weights, verdict_.bias};
        if (verdict_.separable != true) {
            across = {"direction between the classes' means",
                      std::vector<double>(subject_.features())};
            std::array<double, 2> counts = {};
            subject_.for_each_row([&](std::size_t row) { ++counts[side_of(row)]; });
            subject_.for_each_row([&](std::size_t row) {
                subject_.add(row, (side_of(row) == 1 ? 1 : -1) / counts[side_of(row)],
                             across.weights);
            });
            across.weights = unit(std::move(across.weights));
            if (std::all_of(across.weights.begin(), across.weights.end(), std::logical_not()))
                across = main_direction(subject_, sample_, {});
        }
        View view = view_along(subject_, sample_, std::move(across));
        view.note =
            fmt::format("A two-dimensional view of {} features{}.", grouped(subject_.features()),
                        !verdict_.separable   ? ""
                        : *verdict_.separable ? ", in which the boundary is true"
                                              : ". The mixtures agree in all of them");
        return view;
    }

    static std::string hull_markup(const Polygon& hull, std::string_view colour) {
        // Rows along a curve can all be corners, far closer together than a pixel.
        Polygon seen;
        for (const Point corner : hull) {
            if (seen.empty() ||
                std::hypot(corner.x - seen.back().x, corner.y - seen.back().y) > 0.3)
                seen.push_back(corner);
        }
        return fmt::format(
            R"(<path class="hull" fill="{0}" fill-opacity=".14" stroke="{0}" stroke-width="1.5" d="{1}z"/>)",
            colour, line_through(seen));
    }

    void add_margin(const Chart& chart, Figure::Frame& frame, std::vector<Key>& keys) const {
        const Slope score = subject_.features() > 2
                                ? Slope{1, 0, 0}
                                : slopes_of({verdict_.weights, {verdict_.bias}})[0];
        const Polygon band =
            chart.pixels(clipped(clipped(chart.corners(), {score.a, score.b, score.c + nearest_}),
                                 {-score.a, -score.b, nearest_ - score.c}));
        frame.under += shading({band}, faint_ink) + dashed_line(inner_sides(chart, band));
        frame.over +=
            boundary_line(inner_sides(chart, chart.pixels(clipped(chart.corners(), score))));
        keys.push_back(ring_key("nearest rows"));
    }

    void add_witness(const Scatter& scatter, Figure::Frame& frame, std::vector<Key>& keys) const {
        std::array<Point, 2> mixtures = {};
        for (const WitnessRow& member : verdict_.witness) {
            const Point pixel = scatter.pixel_of(member.row);
            Point& mixture = mixtures[side_of(member.row)];
            mixture = {mixture.x + member.weight * pixel.x, mixture.y + member.weight * pixel.y};
        }
        // On a number line the two lie in their own lanes, one above the other.
        std::string spokes = line_through(mixtures);
        std::vector<Point> labelled;
        for (const std::size_t row : ringed_) {
            if (ringed_.size() > 12) break;
            const Point pixel = scatter.pixel_of(row);
            spokes += line_through(std::array{pixel, mixtures[side_of(row)]});
            frame.over += row_label(scatter, row, mixtures[0], labelled);
        }
        const auto cross = [](Point pixel) {
            return fmt::format(
                R"(<path class="mixture" stroke="{}" stroke-width="2.5" d="M{}m-6-6l12 12m0-12l-12 12"/>)",
                ink, at(pixel));
        };
        frame.over += dashed_line(spokes) + cross(mixtures[0]) + cross(mixtures[1]);
        keys.push_back(ring_key("witness rows"));
        keys.push_back({cross({}), "mixture"});
    }

    /// Beside the row, away from the mixture if there is room, and clear of the labels so far.
    [[nodiscard]] std::string row_label(const Scatter& scatter, std::size_t row, Point mixture,
                                        std::vector<Point>& taken) const {
        const std::string text = fmt::format("row {}", row + subject_.first_row);
        const double width = 0.9 * text_width(text, 14);
        const Point pixel = scatter.pixel_of(row);
        const double gap = 1.6 * scatter.radius + 4;
        const bool fits_right = pixel.x + gap + width < scatter.chart.width - 16;
        const bool fits_left =
            pixel.x - gap - width > scatter.chart.pixel(scatter.chart.corners()[0]).x;
        const bool goes_left = !fits_right || (fits_left && pixel.x < mixture.x);
        const double away = pixel.y > mixture.y + 1 ? 1 : -1;
        Point place = {goes_left ? pixel.x - gap - width : pixel.x + gap, pixel.y + 5 + 12 * away};
        const auto collides = [&](Point other) {
            return std::abs(other.x - place.x) < width && std::abs(other.y - place.y) < 15;
        };
        while (std::any_of(taken.begin(), taken.end(), collides)) place.y += 8 * away;
        taken.push_back(place);
        return text_at(place, text,
                       R"(font-size="14" stroke="#fff" stroke-width="3" paint-order="stroke")");
    }

    [[nodiscard]] std::string title() const {
        if (!verdict_.separable) return "Undecided";
        if (!*verdict_.separable) return "Not separable: the classes' hulls overlap";
        return verdict_.margin ? "Separable, with the widest margin" : "Separable";
    }

    [[nodiscard]] std::string evidence() const {
        if (!verdict_.separable) return verdict_.reason;
        if (!*verdict_.separable) {
            return fmt::format(
                "{} mix to the same point in both classes, and no plane has one point on both "
                "sides.",
                counted(verdict_.witness.size(), "witness row"));
        }
        if (!verdict_.margin)
            return "The band reaches the nearest row. Another plane may have a wider one.";
        return fmt::format("The margin γ is {}, for the rows extended by a 1.",
                           margin_text(*verdict_.margin));
    }

    const Verdict& verdict_;
    /// The negative side's label and the positive's.
    std::array<std::size_t, 2> sides_;
    std::vector<double> weights_;
    Subject subject_;
    Sample sample_;
    double nearest_ = HUGE_VAL;
    std::vector<std::size_t> ringed_;
    std::size_t all_ringed_ = 0;
};

/// The inseparable pairs first, then the undecided, then those with the narrowest margins.
std::vector<const Verdict*> hardest_pairs(std::vector<const Verdict*> pairs, std::size_t most) {
    std::ranges::stable_sort(pairs, {}, [](const Verdict* pair) {
        if (pair->separable != true) return pair->separable ? -2.0 : -1.0;
        return pair->margin ? pair->margin->lower : 0.0;
    });
    pairs.resize(std::min(pairs.size(), most));
    std::ranges::sort(pairs);
    return pairs;
}

std::string pair_title(const Subject& subject, const Verdict& pair) {
    const auto name = [&](Label label) {
        return shortened(subject.classes[static_cast<std::size_t>(label)], 10, 1);
    };
    return fmt::format(R"("{}" and "{}": {})", name(pair.question.negative.value()),
                       name(pair.question.positive),
                       !pair.separable   ? "undecided"
                       : *pair.separable ? "separable"
                                         : "not separable");
}

}  // namespace

Picture draw_verdicts(const Subject& subject, const std::vector<Verdict>& verdicts) {
    if (verdicts.size() == 1)
        return std::make_shared<Figure>(VerdictPanel(subject, verdicts[0], most_points).draw());
    constexpr std::size_t most_panels = 6;
    // One under another, since an image shrinks to the width of a phone.
    Figure whole = {usual_width, 0, "", "", {}};
    std::vector<const Verdict*> pairs;
    std::size_t separable = 0;
    for (const Verdict& verdict : verdicts) {
        if (!verdict.question.negative) continue;
        pairs.push_back(&verdict);
        separable += verdict.separable == true ? 1U : 0U;
    }
    for (const Verdict* pair : hardest_pairs(pairs, most_panels)) {
        Figure figure = VerdictPanel(subject, *pair, most_points / 3).draw();
        figure.result.caption = pair_title(subject, *pair);
        const Block panel = with_words(figure);
        whole.backdrop += moved_to({0, whole.height}, panel.markup);
        whole.height += panel.height;
    }
    whole.result.caption =
        fmt::format("Pairs of classes that a plane is shown to separate: {} of {}",
                    grouped(separable), grouped(pairs.size()));
    if (pairs.size() > most_panels) {
        whole.notes = {fmt::format(
            "Showing {} pairs: any that aren't shown to be separable, then those with the "
            "narrowest margins found.",
            most_panels)};
    }
    return std::make_shared<Figure>(std::move(whole));
}

}  // namespace rosenblatt::plot
