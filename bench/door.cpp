// A C door to the public C++ API, so that the benchmark times it in turn with the peers, on the
// very same arrays.

#include <chrono>
#include <rosenblatt/rosenblatt.hpp>

namespace rb = rosenblatt;

/// Dense if `indices` is null, and otherwise CSR.
struct Matrix {
    const float* values;
    const std::int32_t* indices;
    const std::int32_t* offsets;
    std::size_t rows;
    std::size_t columns;

    [[nodiscard]] rb::Rows view() const {
        if (indices == nullptr) return rb::Dense<float>{{values, rows * columns}, rows, columns};
        const auto entries = static_cast<std::size_t>(offsets[rows]);
        return rb::Csr<float, std::int32_t>{
            {values, entries}, {indices, entries}, {offsets, rows + 1}, rows, columns};
    }
};

struct Outcome {
    double seconds;
    std::uint64_t epochs;
};

/// Times the textbook rule, up to the finished model, and then writes that
/// model's predictions.
extern "C" Outcome rosenblatt_fit(const Matrix* matrix, const rb::Label* labels,
                                  std::size_t classes, std::uint64_t epochs, std::uint64_t seed,
                                  std::uint64_t shuffle, rb::Label* predictions) {
    const auto start = std::chrono::steady_clock::now();
    rb::LinearModel model;
    rb::Report report;
    {
        rb::Trainer trainer(matrix->columns, classes,
                            {.algorithm = rb::Algorithm::primal,
                             .epochs = epochs,
                             .order = shuffle != 0 ? rb::Order::shuffle : rb::Order::cyclic,
                             .seed = seed});
        report = trainer.fit({matrix->view(), {labels, matrix->rows}});
        model = trainer.model();
    }
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    rb::predict(model.view(), matrix->view(), {predictions, matrix->rows});
    return {taken.count(), report.epochs};
}
