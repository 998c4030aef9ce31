// Learns AND with the textbook's rule.

#include <iostream>
#include <rosenblatt/rosenblatt.hpp>
#include <vector>

int main() {
    const std::vector<double> x = {0, 0, 0, 1, 1, 0, 1, 1};
    const std::vector<rosenblatt::Label> y = {0, 0, 0, 1};
    const rosenblatt::Dense<double> rows = {.values = x, .rows = 4, .columns = 2};

    rosenblatt::Trainer trainer(2, 2, {.algorithm = rosenblatt::Algorithm::primal});
    const rosenblatt::Report report = trainer.fit({rows, y});
    const rosenblatt::LinearModel model = trainer.model();

    std::cout << name_of(report.stop_reason) << " after " << report.updates << " updates: w = ("
              << model.weight(0, 0) << ", " << model.weight(0, 1) << "), b = " << model.bias[0]
              << '\n';
    return predict(model, rows) == y ? 0 : 1;
}
