#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "io/csv_writer.hpp"
#include "io/output_file.hpp"
#include "rosenblatt/jobs.hpp"
#include "support/text.hpp"

namespace rosenblatt {
namespace {

/// The header and the lines of the predictions' CSV.
class PredictionLines {
public:
    PredictionLines(const Model& model, const Predictions& found, bool for_terminal)
        : found_(found),
          for_terminal_(for_terminal),
          names_(model.classes.names),
          planes_(plane_count(model.predictor)) {
        for (const std::string& name : names_) classes_.push_back(field(name));
        if (found.explanations.empty()) return;
        for (const std::string& name : column_names(model.schema)) columns_.push_back(field(name));
        reasons_ = std::min<std::size_t>(3, columns_.size());
    }

    [[nodiscard]] std::string header() const {
        std::string line;
        for (const auto& column : found_.kept) line += field(column[0]) + ',';
        line += "prediction";
        for (std::size_t k = 0; k < planes_ && !found_.scores.empty(); ++k)
            line += ',' + field(planes_ == 1 ? "score" : "score_" + names_[k]);
        for (std::size_t k = 0; k < names_.size() && !found_.probabilities.empty(); ++k)
            line += ',' + field("probability_" + names_[k]);
        for (std::size_t i = 1; i <= reasons_; ++i)
            line += fmt::format(",reason_{0},effect_{0}", i);
        return line + (reasons_ == 0 ? "\n" : ",other_effects,base\n");
    }

    void append(std::size_t row, std::string& text) const {
        const auto add_numbers = [&](const std::vector<double>& all, std::size_t count) {
            for (std::size_t k = 0; k < count && !all.empty(); ++k)
                fmt::format_to(std::back_inserter(text), ",{}", all[row * count + k]);
        };
        for (const auto& column : found_.kept) (text += field(column[row + 1])) += ',';
        text += classes_.at(static_cast<std::size_t>(found_.labels[row]));
        add_numbers(found_.scores, planes_);
        add_numbers(found_.probabilities, names_.size());
        if (reasons_ != 0) {
            const auto& [base, effects] = found_.explanations[row];
            double others = 0;
            for (std::size_t i = reasons_; i < effects.size(); ++i) others += effects[i].size;
            for (std::size_t i = 0; i < reasons_; ++i) {
                text += i < effects.size()
                            ? fmt::format(",{},{}", columns_[effects[i].column], effects[i].size)
                            : ",,0";
            }
            text += fmt::format(",{},{}", others, base);
        }
        text += '\n';
    }

private:
    [[nodiscard]] std::string field(const std::string& text) const {
        return csv_field(for_terminal_ ? printable(text) : text);
    }

    const Predictions& found_;
    bool for_terminal_;
    const std::vector<std::string>& names_;
    std::size_t planes_;
    std::vector<std::string> classes_;
    std::vector<std::string> columns_;
    std::size_t reasons_ = 0;
};

}  // namespace

Reading write_predictions(const Model& model, const DataFile& file, const std::string& path,
                          const DataOptions& data, const Wanted& wanted, unsigned threads,
                          const ProgressCallback& progress) {
    OutputFile output(path);
    bool has_header = false;
    const auto write = [&](const Predictions& part) {
        const PredictionLines lines(model, part, output.is_terminal());
        std::string text = std::exchange(has_header, true) ? "" : lines.header();
        for (std::size_t row = 0; row < part.labels.size(); ++row) {
            lines.append(row, text);
            if (text.size() < 65536) continue;
            output.write(text);
            text.clear();
        }
        output.write(text);
    };
    // A progress bar would be drawn over the answers.
    Reading reading = predict_in_pieces(model, file, write, data, wanted, threads,
                                        output.is_terminal() ? ProgressCallback() : progress);
    output.commit();
    return reading;
}

}  // namespace rosenblatt
