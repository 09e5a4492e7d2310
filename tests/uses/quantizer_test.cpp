#include "kentron/quantizer.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>
#include <vector>

namespace kentron {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

template <class T>
std::vector<T> uniform(std::size_t count) {
  std::mt19937 random(3);
  std::vector<T> values(count);
  for (T& value : values) value = static_cast<T>(random() % 100'000) / 100'000;
  return values;
}

template <class T>
std::size_t nearest_code(const Matrix& book, const T* part) {
  std::vector<double> distances(book.rows);
  for (std::size_t at = 0; at < book.values.size(); ++at) {
    const double gap = part[at % book.columns] - book.values[at];
    distances[at / book.columns] += gap * gap;
  }
  return std::min_element(distances.begin(), distances.end()) - distances.begin();
}

template <class T>
void check_round_trip(std::size_t columns, std::int64_t subspaces) {
  constexpr std::size_t kRows = 7000;
  const std::vector<T> values = uniform<T>(kRows * columns);
  const MatrixView rows(values.data(), kRows, columns);
  const Quantizer quantizer = train_quantizer(rows, {8, subspaces}).quantizer;
  const auto codes = std::get<std::vector<std::uint8_t>>(encode(quantizer, rows));
  std::vector<T> decoded(values.size());
  decode(quantizer, std::span(codes), decoded);
  ASSERT_EQ(codes.size(), kRows * subspaces);
  for (std::size_t i = 0, at = 0; i < codes.size(); ++i) {
    const Matrix& book = quantizer.codebooks[i % subspaces];
    ASSERT_EQ(codes[i], nearest_code(book, &values[at]));
    for (const double value : book.row(codes[i])) ASSERT_EQ(decoded[at++], value);
  }
}

TEST(Quantizer, CodesAreTheNearestAndDecodeToTheirCenters) {
  check_round_trip<float>(3, 1);
  check_round_trip<float>(5, 3);
  check_round_trip<double>(7, 2);
}

TEST(Quantizer, TheFirstSubspacesTakeTheSpareColumns) {
  const std::vector<float> values = uniform<float>(std::size_t{20} * 11);
  std::vector<std::size_t> widths;
  const QuantizerFit trained = train_quantizer({values.data(), 20, 11}, {2, 4});
  for (const Matrix& book : trained.quantizer.codebooks) widths.push_back(book.columns);
  EXPECT_THAT(widths, ElementsAre(3, 3, 3, 2));
}

TEST(Quantizer, SortedRowsGetTheEvenStepsThatTheoryGives) {
  std::vector<double> values(40'000);
  std::iota(values.begin(), values.end(), 0);
  std::vector<double> centers =
      train_quantizer({values.data(), values.size(), 1}, {4}).quantizer.codebooks[0].values;
  std::ranges::sort(centers);
  EXPECT_THAT(centers, testing::Pointwise(testing::DoubleNear(600), {5e3, 15e3, 25e3, 35e3}));
}

TEST(Quantizer, CodesTakeTheSmallestType) {
  for (const auto& [count, bytes] : {std::pair{256, 1}, {257, 2}, {65'536, 2}, {65'537, 4}}) {
    Matrix book(count, 1);
    std::iota(book.values.begin(), book.values.end(), 0);
    const std::vector<double> row{1e6, 0};
    std::visit(
        [last = count - 1, size = bytes](const auto& codes) {
          EXPECT_EQ(sizeof(codes[0]), size);
          EXPECT_THAT(codes, ElementsAre(last, 0));
        },
        encode({{book, book}}, {row.data(), 1, 2}));
  }
}

TEST(Quantizer, ThreadsChangeNothing) {
  const std::vector<float> values = uniform<float>(std::size_t{9000} * 16);
  const MatrixView rows(values.data(), 9000, 16);
  const Quantizer one = train_quantizer(rows, {16, 8}, {.threads = 1}).quantizer;
  EXPECT_TRUE(train_quantizer(rows, {16, 8}, {.threads = 4}).quantizer.codebooks == one.codebooks);
  EXPECT_TRUE(encode(one, rows, {.threads = 1}) == encode(one, rows, {.threads = 4}));
}

TEST(Quantizer, WarnsOfCodesThatCannotBeUsed) {
  const std::vector<double> values{0, 1, 0, 2, 0, 3};
  EXPECT_THAT(train_quantizer({values.data(), 3, 2}, {3, 2}).warnings,
              ElementsAre(HasSubstr("in 1 of the 2 sub-spaces")));
}

TEST(Quantizer, RefusesWhatCannotBeDone) {
  std::vector<float> values = uniform<float>(std::size_t{9000} * 4);
  const MatrixView rows(values.data(), 9000, 4);
  const Quantizer quantizer = train_quantizer(rows, {4, 2}).quantizer;
  const auto refused = [](const char* words, const auto& call) {
    EXPECT_THAT(call, ThrowsMessage<Error>(HasSubstr(words)));
  };
  refused("n_codes must be at least 1", [&] { train_quantizer(rows, {0}); });
  refused("columns is only 4", [&] { train_quantizer(rows, {4, 5}); });
  refused("rows is only 3", [&] { train_quantizer(rows.slice(0, 3), {4}); });
  refused("has 3 columns", [&] { encode(quantizer, {values.data(), 1, 3}); });
  refused("no codebooks", [&] { encode({}, rows); });

  const std::vector<std::uint16_t> codes{0, 1, 4, 0};
  std::vector<double> room(1);
  refused("index 1 has the code 4", [&] { decode(quantizer, std::span(codes), room); });
  refused("rows of 2", [&] { decode(quantizer, std::span(codes).first(3), room); });
  EXPECT_THROW(decode(quantizer, std::span(codes).first(2), room), OptionError);

  values[8000 * 4 + 3] = NAN;
  refused("NaN at row index 8000, column index 3", [&] { train_quantizer(rows, {4, 2}); });
  refused("NaN at row index 8000, column index 3", [&] { encode(quantizer, rows); });
}

}  // namespace
}  // namespace kentron
