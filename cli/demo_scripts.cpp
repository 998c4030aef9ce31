#include "demo_scripts.hpp"

#include <array>

#include "bundled_data.hpp"

namespace rosenblatt::cli {
namespace {

constexpr Demo book = {"book", "the three points of Li Hang's examples 2.1 and 2.2, in both forms",
                       1, "x1,x2,y\n3,3,1\n4,3,1\n1,1,-1\n", R"(
# Two positive points and a negative one.
printf 'x1,x2,y\n3,3,1\n4,3,1\n1,1,-1\n' > book.csv
# The primal form: each mistake adds y·x to w, and y to b.
rosenblatt train book.csv --algorithm primal --trace
# The dual form makes the same updates, and counts them in α.
rosenblatt train book.csv --algorithm dual --trace
# Many lines separate these points. Taking the mistakes in another order finds another.
rosenblatt train book.csv --algorithm primal --order random-mistake --trace
)"};

constexpr Demo gates = {
    "gates", "AND, OR and NAND; why XOR fails, and two ways to get it", 4,
    "x1,x2,AND,OR,NAND,XOR\n0,0,0,0,1,0\n0,1,0,1,1,1\n1,0,0,1,1,1\n1,1,1,1,0,0\n", R"(
printf 'x1,x2,AND,OR,NAND,XOR\n0,0,0,0,1,0\n0,1,0,1,1,1\n1,0,0,1,1,1\n1,1,1,1,0,0\n' > gates.csv
# A gate from fixed weights: give w1, w2 and b, and train for no epochs.
rosenblatt train gates.csv --features x1,x2 --label AND --algorithm primal --init 0.5,0.5,-0.7 --epochs 0 -o and.model
rosenblatt train gates.csv --features x1,x2 --label OR --algorithm primal --init 0.5,0.5,-0.2 --epochs 0 -o or.model
rosenblatt train gates.csv --features x1,x2 --label NAND --algorithm primal --init -0.5,-0.5,0.7 --epochs 0 -o nand.model
# The rule finds other weights for the same gates.
rosenblatt train gates.csv --features x1,x2 --label AND --algorithm primal
rosenblatt train gates.csv --features x1,x2 --label OR --algorithm primal
rosenblatt train gates.csv --features x1,x2 --label NAND --algorithm primal
# No line separates XOR, so the rule goes round in a circle until it is stopped.
rosenblatt train gates.csv --features x1,x2 --label XOR --algorithm primal --epochs 100
# The kernel (x·z + 1)² has the product x1·x2 among its features, and that is enough.
rosenblatt train gates.csv --features x1,x2 --label XOR --kernel poly --degree 2 --gamma 1 --coef0 1 --scale none
# So are two layers of gates: XOR is AND(NAND, OR).
rosenblatt predict nand.model gates.csv -o nand.csv
rosenblatt predict or.model gates.csv -o or.csv
paste -d, nand.csv or.csv > hidden.csv
sed -n '2,5p' hidden.csv > inputs.csv
rosenblatt predict and.model inputs.csv
)"};

constexpr Demo iris = {"iris", "Fisher's flowers: an easy pair of measurements and a slow one", 3,
                       iris_csv, R"(
rosenblatt demo iris --data > iris.csv
# By their petals, setosa and versicolor lie far apart, and four updates do.
rosenblatt train iris.csv --classes setosa,versicolor --features petal_length,petal_width --algorithm primal --rate 0.1 --trace
# By their sepals the gap is thin, and the same rule takes hundreds of epochs.
rosenblatt train iris.csv --classes setosa,versicolor --features sepal_length,sepal_width --algorithm primal
# With the two columns centred and scaled, eleven updates do.
rosenblatt train iris.csv --classes setosa,versicolor --features sepal_length,sepal_width --algorithm primal --scale auto
# The default learner takes all three species at once.
rosenblatt train iris.csv
)"};

constexpr Demo playground = {
    "playground", "two groups, one point that strays, and what pocket does then", 3,
    "x,y,group\n1,2,red\n2,1,red\n2,4,red\n3,2,red\n1,5,red\n4,1,red\n"
    "5,6,blue\n6,4,blue\n7,7,blue\n4,8,blue\n8,3,blue\n8,6,blue\n6,6,red\n",
    R"(
rosenblatt demo playground --data > strayed.csv
sed -n '1,13p' strayed.csv > groups.csv
# A line divides the first twelve points, and the rule finds one.
rosenblatt train groups.csv --algorithm primal
# The thirteenth is red, and stands among the blue. Now the rule never settles, and its last
# weights are wherever it happened to be stopped.
rosenblatt train strayed.csv --algorithm primal --order random-mistake --max-updates 1000 --seed 2
# Pocket makes the very same updates, but keeps the best weights that it has met.
rosenblatt train strayed.csv --algorithm pocket --seed 2
)"};

constexpr Demo credit = {"credit", "credit approval, from a raw table of 1,000 applications", 1,
                         german_credit_csv, R"(
rosenblatt demo credit --data > credit.csv
sed -n '1,801p' credit.csv > past.csv
sed -n '1,1p;802,1001p' credit.csv > new.csv
# Learn from 800 applications. Numbers are scaled and categories encoded on the way.
rosenblatt train past.csv -o credit.model
# Test the model on 200 that it hasn't seen.
rosenblatt eval credit.model new.csv
# Decide the first three of them, and say why.
sed -n '1,4p' new.csv > three.csv
rosenblatt predict credit.model three.csv --proba --explain
)"};

}  // namespace

std::span<const Demo> demos() {
    static constexpr std::array all = {book, gates, iris, playground, credit};
    return all;
}

}  // namespace rosenblatt::cli
