#include <cmath>

#include "evaluate/metrics.hpp"
#include "jobs/on_sources.hpp"
#include "plot/model_figure.hpp"
#include "rosenblatt/probability.hpp"

namespace rosenblatt {
namespace {

void check(const Model& model, const Wanted& wanted) {
    if (wanted.threshold && !(*wanted.threshold >= 0 && *wanted.threshold <= 1))
        throw OptionError("the threshold is a probability, from 0 to 1");
    if (wanted.threshold && model.classes.names.size() != 2)
        throw OptionError("a threshold is for a model of two classes");
    if ((wanted.probabilities || wanted.threshold) && !model.temperature) {
        throw InputError(
            "this model has no probabilities\n  (those of train, AveragedPerceptron and "
            "TableClassifier have)");
    }
}

/// The score above which the second of two classes is predicted.
double cut_off(const Model& model, std::optional<double> threshold) {
    return threshold ? model.temperature.value() * std::log(*threshold / (1 - *threshold)) : 0;
}

Predictions decide(const Model& model, const Dataset& dataset, const Wanted& wanted,
                   unsigned threads) {
    const std::size_t rows = row_count(dataset.rows);
    const std::size_t planes = plane_count(model.predictor);
    Predictions found = {{dataset.format, rows, dataset.notes}, large_vector<Label>(rows)};
    found.unseen_note = dataset.unseen_note;
    if (wanted.scores || wanted.probabilities || wanted.threshold || wanted.explanations)
        found.scores = large_vector<double>(rows * planes);
    predict(model.predictor, dataset.rows, found.labels, found.scores, threads);
    if (wanted.threshold) {
        const double least = cut_off(model, wanted.threshold);
        for (std::size_t row = 0; row < rows; ++row)
            found.labels[row] = found.scores[row] > least ? 1 : 0;
    }
    if (wanted.probabilities)
        found.probabilities = probabilities(found.scores, planes, model.temperature.value());
    if (wanted.explanations) found.explanations = explain(model, dataset.rows, found.labels);
    if (!wanted.scores && !wanted.explanations) found.scores = {};
    return found;
}

Predictions answer(const Model& model, Source& piece, const Encoder& encode, const Wanted& wanted,
                   const Workers& workers) {
    auto kept = keep_columns(piece, wanted.keep);
    Predictions found = decide(model, encode(piece, workers), wanted, workers.requested_threads);
    found.kept = std::move(kept);
    return found;
}

/// A piece of so many bytes leads to a bounded number of scores.
std::size_t piece_size(const Model& model) {
    return std::max<std::size_t>(Portion::usual_size / divide_up(plane_count(model.predictor), 16),
                                 1U << 16U);
}

template <class T>
void append(std::vector<T>& all, std::vector<T>& more, std::ptrdiff_t skipped = 0) {
    all.insert(all.end(), std::make_move_iterator(more.begin() + skipped),
               std::make_move_iterator(more.end()));
}

}  // namespace

Predictions predict(const Model& model, Source& source, const DataOptions& data,
                    const Wanted& wanted, const Workers& workers) {
    check(model, wanted);
    return answer(model, source, new_data_encoder(model, data, Beside::nothing), wanted, workers);
}

Reading predict_in_pieces(const Model& model, const DataFile& file,
                          const std::function<void(Predictions)>& take, const DataOptions& data,
                          const Wanted& wanted, unsigned threads,
                          const ProgressCallback& progress) {
    check(model, wanted);
    const Encoder encode = new_data_encoder(model, data, Beside::nothing);
    Reading whole;
    const PieceReader next = open_in_pieces(file, hints_from(model.schema), {threads, progress},
                                            {piece_size(model), true});
    while (auto piece = next()) {
        Predictions found = answer(model, *piece, encode, wanted, {threads});
        whole = {found.reading.format, whole.rows + found.reading.rows, found.reading.notes};
        take(std::move(found));
    }
    return whole;
}

Predictions predict(const Model& model, const DataFile& file, const DataOptions& data,
                    const Wanted& wanted, unsigned threads, const ProgressCallback& progress) {
    Predictions all;
    const auto gather = [&](Predictions part) {
        append(all.labels, part.labels);
        append(all.scores, part.scores);
        append(all.probabilities, part.probabilities);
        append(all.explanations, part.explanations);
        all.kept.resize(part.kept.size());
        for (std::size_t i = 0; i < part.kept.size(); ++i)
            append(all.kept[i], part.kept[i], all.kept[i].empty() ? 0 : 1);
    };
    all.reading = predict_in_pieces(model, file, gather, data, wanted, threads, progress);
    return all;
}

Evaluation evaluate(const Model& model, const DataFile& file, const DataOptions& data,
                    std::optional<double> threshold, unsigned threads,
                    const ProgressCallback& progress, Draw draw) {
    const Wanted wanted = {.scores = model.classes.names.size() == 2, .threshold = threshold};
    check(model, wanted);
    const Encoder encode = new_data_encoder(model, data, Beside::labels);
    Scoreboard board(model.classes);
    AreaUnderCurve area;
    Picture picture;
    // A picture is chosen from all the rows.
    const Portion portion = {draw == Draw::nothing ? piece_size(model) : Input::everything};
    const PieceReader next =
        open_in_pieces(file, hints_from(model.schema), {threads, progress}, portion);
    while (auto piece = next()) {
        const Dataset dataset = encode(*piece, {threads});
        const Predictions found = decide(model, dataset, wanted, threads);
        board.add(dataset, found.labels);
        if (wanted.scores) area.add(found.scores, dataset.labels, dataset.weights);
        if (draw != Draw::nothing && board.result().reading.rows != 0) {
            picture = plot::draw_model({model.schema, model.classes.names, dataset.examples()},
                                       {model, found.labels, cut_off(model, threshold)});
        }
    }
    Evaluation evaluation = board.result();
    evaluation.auc = std::move(area).result();
    evaluation.picture = std::move(picture);
    return evaluation;
}

}  // namespace rosenblatt
