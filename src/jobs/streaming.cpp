// The text is parsed once, into a cache of its cells. Once those have shown the schema, they are
// encoded into a cache of rows. An epoch then takes that cache's chunks in a new random order,
// thousands to a batch, and shuffles the rows of each batch. So every batch is a sample of the
// whole file, however that is sorted.

#include "jobs/streaming.hpp"

#include <fmt/core.h>

#include <numeric>
#include <utility>

#include "encode/row_cache.hpp"
#include "evaluate/metrics.hpp"
#include "io/piece_cache.hpp"
#include "jobs/on_sources.hpp"
#include "learn/budget.hpp"
#include "learn/linear_learner.hpp"
#include "learn/row_order.hpp"
#include "learn/spread.hpp"
#include "model/learners.hpp"
#include "rosenblatt/names.hpp"
#include "rosenblatt/probability.hpp"

namespace rosenblatt {
namespace {

void require_streamable(const Options& options, const Course& course) {
    if (!can_resume(options)) {
        throw OptionError(
            fmt::format("streaming is for averaged and primal, since {} needs all the rows at hand",
                        name_of(options.algorithm)));
    }
    if (searches(options))
        throw OptionError("streaming takes the rows in cyclic or shuffled order");
    if (options.trace || options.plateau || course.draw != Draw::nothing) {
        throw OptionError(
            "streaming keeps no trace, draws no picture and has no test for a plateau\n  (for a "
            "picture, evaluate the model on some of the rows)");
    }
}

/// Some of a cache's chunks, read a batch at a time.
class Batches {
public:
    enum class Which : std::uint8_t { all, all_but_a_fifth, that_fifth };

    Batches(const RowCache& cache, std::size_t batch_size, const Options& options,
            Which which = Which::all)
        : cache_(cache), batch_size_(batch_size), options_(options), which_(which) {}

    /// Calls visit(dataset, share of the rows done before it, and after) as long as that returns
    /// true.
    template <class Visit>
    void for_each(Order order, std::uint64_t epoch, Visit visit) const {
        // The rows within a batch are shuffled by the seed itself.
        RowOrder chunks(cache_.chunks(), order, ~options_.seed, epoch);
        const auto share_drawn = [&] {
            return 1 -
                   static_cast<double>(chunks.remaining()) / static_cast<double>(cache_.chunks());
        };
        const unsigned threads = Workers{options_.threads}.threads_for_bytes(batch_size_);
        RowCache::Room in_use;
        RowCache::Room spare;
        Dataset next = cache_.read(draw(chunks), &spare);
        bool goes_on = true;
        for (double from = 0; goes_on && !next.labels.empty();) {
            const Dataset current = std::exchange(next, {});
            std::swap(in_use, spare);
            const double to = share_drawn();
            parallel_for(2, threads, [&](std::size_t task, unsigned /*worker*/) {
                if (task == 0) goes_on = visit(current, from, to);
                if (task == 1) next = cache_.read(draw(chunks), &spare);
            });
            from = to;
        }
    }

    [[nodiscard]] Dataset sample() const {
        RowOrder chunks(cache_.chunks(), Order::shuffle, 0, 0);
        return cache_.read(draw(chunks));
    }

    Report teach(LinearLearner& learner, std::uint64_t epochs,
                 const ProgressCallback& progress) const {
        const auto parts = [&](std::uint64_t pass, const LinearLearner::UsePart& use) {
            for_each(options_.order.value(), pass,
                     [&](const Dataset& batch, double from, double to) {
                         return use(batch.examples(), from, to);
                     });
        };
        return learner.fit(parts, epochs, progress);
    }

private:
    std::vector<std::size_t> draw(RowOrder& order) const {
        std::vector<std::size_t> chosen;
        for (std::size_t bytes = 0, chunk = 0;
             bytes < batch_size_ && order.next({&chunk, 1}) != 0;) {
            if (which_ != Which::all && (chunk % 5 == 0) != (which_ == Which::that_fifth)) continue;
            chosen.push_back(chunk);
            bytes += cache_.bytes_in(chunk);
        }
        std::sort(chosen.begin(), chosen.end());
        return chosen;
    }

    const RowCache& cache_;
    std::size_t batch_size_;
    const Options& options_;
    Which which_;
};

Training learn_from(const RowCache& cache, TrainingData read, const Options& options,
                    const ProgressCallback& progress, const Model* resumed,
                    std::size_t batch_size) {
    const std::size_t classes = read.classes.names.size();
    const std::size_t features = feature_count(read.schema);
    const std::vector<double>& counts = cache.rows_per_class();
    const auto rows = static_cast<std::size_t>(std::reduce(counts.begin(), counts.end()));
    Options encoded = with_encoded_start(options, read.schema, classes);
    if (std::exchange(encoded.balance_classes, false))
        encoded.class_weights = balanced_weights(counts);
    const std::uint64_t epochs = epoch_limit(
        encoded, {rows, features, [&] { return cache.nonzeros(); }}, plane_count(classes));
    const Batches all(cache, batch_size, encoded);

    Model model = {std::move(read.schema), std::move(read.classes), {}, options};
    Report report;
    {
        LinearLearner learner = resumed != nullptr ? LinearLearner(resumed->state.value(), encoded)
                                                   : LinearLearner(features, classes, encoded);
        report = all.teach(learner, epochs, progress);
        model.predictor = learner.model();
        model.state = learner.state();
    }
    const auto temperature_on = [&](const Predictor& predictor, const Batches& batches) {
        return fit_temperature(predictor, report, batches.sample().examples(), encoded, false);
    };
    if (resumed != nullptr && keeps_temperature(model.state.value(), report, rows, features)) {
        model.temperature = resumed->temperature;
    } else if (!is_too_sure(report, rows, features) ||
               report.stop_reason == StopReason::interrupted) {
        model.temperature = temperature_on(model.predictor, all);
    } else {
        LinearLearner again(features, classes, encoded);
        Batches(cache, batch_size, encoded, Batches::Which::all_but_a_fifth)
            .teach(again, model.state.value().passes, progress);
        model.temperature =
            temperature_on(again.model(), {cache, batch_size, encoded, Batches::Which::that_fifth});
    }

    Scoreboard board(model.classes);
    SpreadSums spread;
    const bool keeps_spread = std::holds_alternative<TableSchema>(model.schema);
    all.for_each(Order::cyclic, 0, [&](const Dataset& batch, double /*from*/, double to) {
        board.add(batch, predict(model.predictor, batch.rows, options.threads));
        if (keeps_spread) spread.add(Batch(batch.examples(), features, classes, encoded));
        if (progress && !progress({"scoring", to})) throw Cancelled();
        return true;
    });
    if (keeps_spread) keep_spread(model, spread.result());
    Evaluation evaluation = board.result();
    evaluation.reading.format = std::move(read.dataset.format);
    evaluation.reading.notes = std::move(read.dataset.notes);
    return {std::move(model), std::move(report), std::move(evaluation)};
}

/// Encodes a file into the cache. The dataset returned has only the format and the notes.
TrainingData fill(RowCache& cache, PieceReader next, const DataOptions& data,
                  const Options& options, const ProgressCallback& progress, const Model* resumed) {
    const Workers workers = {options.threads};
    Encoding encoding;
    Dataset said;
    const auto encode = [&](Source& piece) {
        Dataset dataset = encoding.encode(piece, workers);
        cache.append(dataset, encoding.classes.names.size());
        said.format = std::move(dataset.format);
        said.notes = std::move(dataset.notes);
    };
    if (resumed != nullptr) {
        encoding = encoding_to_resume(*resumed, data);
        while (auto piece = next()) encode(*piece);
    } else {
        PieceCache pieces(std::move(next), {options.threads, progress});
        encoding = learn_encoding(std::bind_front(&PieceCache::go_through, &pieces), data,
                                  needs_of(data, options), workers);
        pieces.use_up(encode);
    }
    cache.finish();
    return {std::move(encoding.schema), std::move(encoding.classes), std::move(said)};
}

}  // namespace

Training train_streaming(const DataFile& file, const DataOptions& data, const Options& options,
                         const ProgressCallback& progress, const Course& course,
                         StreamSizes sizes) {
    const Options resolved = resolve(options);
    require_streamable(resolved, course);
    RowCache cache(sizes.chunk);
    TrainingData read = fill(
        cache, open_in_pieces(file, hints_from(course), {options.threads, progress}, {sizes.piece}),
        data, options, progress, course.resume);
    if (cache.chunks() == 0)
        throw InputError("there are no rows to learn from, or all weights are zero");
    if (cache.bytes() > sizes.batch)
        return learn_from(cache, std::move(read), resolved, progress, course.resume, sizes.batch);
    Dataset rows = Batches(cache, sizes.batch, resolved).sample();
    rows.format = std::move(read.dataset.format);
    rows.notes = std::move(read.dataset.notes);
    read.dataset = std::move(rows);
    return train(std::move(read), options, progress, course);
}

}  // namespace rosenblatt
