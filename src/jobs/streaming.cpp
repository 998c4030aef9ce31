// The file is gone through twice, for its schema and to encode it into a cache. An epoch then takes
// the cache's chunks in a new random order, thousands to a batch, and shuffles the rows of each
// batch. So every batch is a sample of the whole file, however that is sorted.

#include "jobs/streaming.hpp"

#include <fmt/core.h>

#include <numeric>
#include <utility>

#include "encode/column_roles.hpp"
#include "encode/row_cache.hpp"
#include "evaluate/metrics.hpp"
#include "io/decompress.hpp"
#include "jobs/on_sources.hpp"
#include "learn/budget.hpp"
#include "learn/linear_learner.hpp"
#include "learn/row_order.hpp"
#include "learn/spread.hpp"
#include "model/learners.hpp"
#include "rosenblatt/names.hpp"
#include "rosenblatt/probability.hpp"
#include "support/memory_limit.hpp"
#include "support/text.hpp"

namespace rosenblatt {
namespace {

void require_streamable(const Options& options, const Course& course) {
    if (options.algorithm != Algorithm::averaged && options.algorithm != Algorithm::primal) {
        throw OptionError(
            fmt::format("--stream is for averaged and primal, since {} needs all the rows at hand",
                        name_of(options.algorithm)));
    }
    if (searches(options)) throw OptionError("--stream takes the rows in cyclic or shuffled order");
    if (options.trace || options.plateau || course.draw != Draw::nothing) {
        throw OptionError(
            "--stream keeps no trace, draws no picture and has no test for a plateau\n  (for a "
            "picture, run eval --plot on some of the rows)");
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
        const unsigned threads = threads_for(2, 1, options_.threads);
        Dataset next = cache_.read(draw(chunks));
        bool goes_on = true;
        for (double from = 0; goes_on && !next.labels.empty();) {
            const Dataset current = std::exchange(next, {});
            const double to = share_drawn();
            parallel_for(2, threads, [&](std::size_t task, unsigned /*worker*/) {
                if (task == 0) goes_on = visit(current, from, to);
                if (task == 1) next = cache_.read(draw(chunks));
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
    if (!is_too_sure(report, rows, features) || report.stop_reason == StopReason::interrupted) {
        model.temperature = temperature_on(model.predictor, all);
    } else if (resumed != nullptr && !has_seen_only(model.state.value(), rows)) {
        model.temperature = resumed->temperature;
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

}  // namespace

Training train_streaming(const DataFile& file, const DataOptions& data, const Options& options,
                         const ProgressCallback& progress, const Course& course,
                         StreamSizes sizes) {
    const Options resolved = resolve(options);
    require_streamable(resolved, course);
    OpenFile::temporary();  // A folder that won't do is found before a long read.
    TrainingData read;
    std::optional<RowCache> cache;
    {
        const Model* resumed = course.resume;
        const Pieces pieces = read_again_and_again(
            file, resumed != nullptr ? hints_from(resumed->schema) : CsvHints(),
            {options.threads, progress}, sizes.piece);
        const Workers workers = {options.threads};
        Encoding encoding = resumed != nullptr
                                ? encoding_to_resume(*resumed, data)
                                : learn_encoding(pieces, data, needs_of(data, options), workers);
        cache.emplace(encoding.classes.names.size(), sizes.chunk);
        pieces([&](Source& piece) {
            read.dataset = {};
            cache->append(read.dataset = encoding.encode(piece, workers));
            return true;
        });
        cache->finish();
        read.schema = std::move(encoding.schema);
        read.classes = std::move(encoding.classes);
    }
    if (cache->chunks() == 0)
        throw InputError("there are no rows to learn from, or all weights are zero");
    Dataset rows =
        cache->bytes() <= sizes.batch ? Batches(*cache, sizes.batch, resolved).sample() : Dataset();
    rows.format = std::move(read.dataset.format);
    rows.notes = std::move(read.dataset.notes);
    read.dataset = std::move(rows);
    if (!read.dataset.labels.empty()) return train(std::move(read), options, progress, course);
    return learn_from(*cache, std::move(read), resolved, progress, course.resume, sizes.batch);
}

void require_room_for(const DataFile& file, const DataOptions& data, const Options& options) {
    // Nothing is opened that might be a pipe.
    std::error_code unknown;
    const std::uintmax_t size =
        file.path == "-" ? 0 : std::filesystem::file_size(file.path, unknown);
    if (unknown || size < std::size_t{1} << 24U || !file.labels_path.empty()) return;
    const std::size_t limit = memory_limit();
    if (size < limit / 16) return;
    Input start = Input::reading(OpenFile::for_reading(file.path), file.path);
    start.hold(16);
    if (is_compressed(start.held())) return;

    const std::size_t value_size = needs_of(data, options).precision == Precision::float32 ? 4 : 8;
    double per_byte = 0;
    read_in_pieces(file, {}, {1}, {1U << 20U})([&](Source& piece) {
        if (const auto* libsvm = std::get_if<LibsvmData>(&piece)) {
            // Entries are first held as they were read, in twelve bytes.
            const std::size_t bytes = 12 * libsvm->pieces[0].entries() + 32 * libsvm->labels.size();
            per_byte = static_cast<double>(bytes) / static_cast<double>(libsvm->file.view.size());
        } else if (const auto* held = std::get_if<std::unique_ptr<Table>>(&piece)) {
            const Table& table = **held;
            const std::size_t bytes =
                table.rows * (8 + value_size * choose_roles(table, data).features.size());
            per_byte = static_cast<double>(bytes) / static_cast<double>(table.bytes);
        }
        return false;
    });
    const double needed = per_byte * static_cast<double>(size);
    if (needed < 0.9 * static_cast<double>(limit)) return;
    throw InputError(
        fmt::format("the rows of {} would take about {:.1f} GB, and there is {:.1f} GB of memory\n "
                    " (pass --stream, which averaged and primal can do)",
                    printable(file.path), needed / 1e9, static_cast<double>(limit) / 1e9));
}

}  // namespace rosenblatt
