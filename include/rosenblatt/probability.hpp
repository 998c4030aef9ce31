#pragma once

#include <functional>
#include <span>

#include "rosenblatt/learn.hpp"

namespace rosenblatt {

/// The temperature at which a predictor's scores best foretell the labels of rows that it hasn't
/// seen. On tall data a sample of the training rows tells that. Otherwise their scores are too
/// sure, so it trains again without some of the rows, unless `may_train` is false.
double fit_temperature(const Predictor& predictor, const Report& report, const Examples& examples,
                       const Options& options, bool may_train = true,
                       const ProgressCallback& progress = {});

/// Whether the training rows' own scores would overstate how sure a linear model can be.
bool is_too_sure(const Report& report, std::size_t rows, std::size_t features);

struct Trained {
    const Predictor& predictor;
    const Report& report;
};

/// Calls `train`, and returns fit_temperature's answer for what that learnt from these examples.
/// Where it is known to need a second training, that runs meanwhile on another thread.
double train_and_calibrate(const std::function<Trained()>& train, const Examples& examples,
                           std::size_t classes, const Options& options,
                           const ProgressCallback& progress = {});

/// For each row, a probability for each class: the sigmoid or softmax of its scores over the
/// temperature.
std::vector<double> probabilities(std::span<const double> scores, std::size_t planes,
                                  double temperature);

}  // namespace rosenblatt
