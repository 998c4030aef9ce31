// The object has a list for each kind of answer, so the lists wait in a spool until the last row.

#include <algorithm>
#include <utility>

#include "io/spool.hpp"
#include "json_text.hpp"
#include "views.hpp"

namespace rosenblatt::cli {
namespace {

class AnswerLists {
public:
    explicit AnswerLists(const Model& model) : model_(model) {
        for (const std::string& name : model.classes.names) classes_.push_back(text_of(name));
    }

    void add(const Predictions& part) {
        const std::size_t rows = part.labels.size();
        std::size_t list = 0;
        // What comes before a list's first item closes the list before it.
        const auto extend = [&](const std::string& opening, auto item_of) {
            for (std::size_t row = 0; row < rows; ++row) {
                spool_.append(list, row == 0 && lists_ == 0 ? opening : ",");
                spool_.append(list, item_of(row));
            }
            ++list;
        };
        extend(R"(,"predictions":[)", [&](std::size_t row) {
            return classes_[static_cast<std::size_t>(part.labels[row])];
        });

        std::vector<std::string_view> kept;
        for (const auto& column : part.kept) {
            if (std::ranges::count(kept, column[0]) != 0) continue;
            extend((kept.empty() ? R"(],"kept":{)" : "],") + text_of(column[0]) + ":[",
                   [&](std::size_t row) { return text_of(column[row + 1]); });
            kept.emplace_back(column[0]);
        }
        std::string closing = kept.empty() ? "]" : "]}";
        const auto opening = [&](const char* key) {
            return std::exchange(closing, "]") + ",\"" + key + "\":[";
        };
        const auto extend_numbers = [&](const char* key, const std::vector<double>& all) {
            if (all.empty()) return;
            const std::size_t count = all.size() / rows;
            extend(opening(key), [&](std::size_t row) {
                const double* own = &all[row * count];
                return text_of(count == 1 ? Json(*own) : Json(std::vector(own, own + count)));
            });
        };
        extend_numbers("scores", part.scores);
        extend_numbers("probabilities", part.probabilities);
        if (!part.explanations.empty()) {
            if (columns_.empty()) columns_ = column_names(model_.schema);
            extend(opening("explanations"),
                   [&](std::size_t row) { return text_of(object_of(part.explanations[row])); });
        }
        if (rows == 0) return;
        lists_ = list;
        closing_ = closing;
    }

    void write(OutputFile& output, const Reading& reading) const {
        std::string head = text_of(
            {{"rows", reading.rows}, {"classes", model_.classes.names}, {"notes", reading.notes}});
        head.pop_back();
        output.write(head);
        for (std::size_t list = 0; list < lists_; ++list) spool_.copy_to(output, list);
        output.write(closing_ + "}\n");
    }

private:
    [[nodiscard]] Json object_of(const Explanation& explanation) const {
        Json effects = Json::array();
        for (const auto& [i, size] : explanation.effects)
            effects.push_back({{"column", columns_[i]}, {"effect", size}});
        return {{"base", explanation.base}, {"effects", std::move(effects)}};
    }

    const Model& model_;
    std::vector<std::string> classes_;
    std::vector<std::string> columns_;
    Spool spool_;
    std::size_t lists_ = 0;
    /// Of the last list.
    std::string closing_;
};

}  // namespace

Reading write_predictions_json(const Model& model, const Arguments& given, const std::string& path,
                               const ProgressCallback& progress) {
    OutputFile output(path);
    AnswerLists lists(model);
    Reading reading = predict_in_pieces(
        model, given.file, [&](const Predictions& part) { lists.add(part); }, given.data,
        given.wanted, given.learner.threads, output.is_terminal() ? ProgressCallback() : progress);
    lists.write(output, reading);
    output.commit();
    return reading;
}

}  // namespace rosenblatt::cli
