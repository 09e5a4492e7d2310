#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <random>

#include "base/buffer.hpp"
#include "io/source.hpp"

namespace kentron::io {
namespace {

using Random = std::mt19937;

template <class Item>
Item one_of(Random& random, std::initializer_list<Item> items) {
  return items.begin()[random() % items.size()];
}

/// One way to save a table. The default is the clean one.
struct Dialect {
  static Dialect draw(Random& random) {
    Dialect dialect{.delimiter = one_of(random, {',', ';', '\t', '|'}),
                    .decimal = one_of(random, {'.', ','}),
                    .line_end = one_of(random, {"\n", "\r\n", "\r"}),
                    .top = one_of(random, {"", "\uFEFF", "Sales report\n\n", "# made today\n"}),
                    .padding = one_of(random, {"", " ", "\u00a0"}),
                    .gap = one_of(random, {"", "NA", "?", "null"}),
                    .before = one_of(random, {"", "", "$"}),
                    .quotes_all = random() % 2 == 0,
                    .ends_in_delimiter = random() % 2 == 0};
    dialect.thousands = one_of(random, {"", "\u202f", dialect.decimal == '.' ? "," : "."});
    if (dialect.before.empty()) dialect.after = one_of(random, {"", " €"});
    return dialect;
  }

  [[nodiscard]] std::string number(int cents) const {
    const int whole = std::abs(cents) / 100;
    const std::string digits =
        whole < 1000 ? std::to_string(whole)
                     : fmt::format("{}{}{:03}", whole / 1000, thousands, whole % 1000);
    return fmt::format("{}{}{}{}{:02}{}", cents < 0 ? "-" : "", before, digits, decimal,
                       std::abs(cents) % 100, after);
  }

  [[nodiscard]] std::string cell(const std::string& text) const {
    std::string out;
    for (const char byte : padding + text + padding) out.append(byte == '"' ? 2 : 1, byte);
    const bool is_quoted =
        quotes_all || text.find_first_of(std::string{delimiter, '"', '\n'}) < text.size();
    return is_quoted ? '"' + out + '"' : out;
  }

  [[nodiscard]] std::string row(const std::vector<std::string>& cells) const {
    std::string text;
    for (const std::string& one : cells) text += cell(one) + delimiter;
    if (!ends_in_delimiter) text.pop_back();
    return text + line_end;
  }

  char delimiter = ',';
  char decimal = '.';
  std::string line_end = "\n";
  std::string top{};
  std::string padding{};
  std::string gap{};
  std::string before{};
  std::string after{};
  std::string thousands{};
  bool quotes_all = false;
  bool ends_in_delimiter = false;
};

/// The table depends on the seed alone. Its first column has numbers and no gaps.
std::string random_table(unsigned seed, const Dialect& dialect) {
  Random random(seed);
  std::vector<std::string> cells(2 + random() % 8);
  const unsigned are_words = random() & ~1U;
  for (std::size_t j = 0; j < cells.size(); ++j) cells[j] = fmt::format("name {}", j);
  std::string text = dialect.top + dialect.row(cells);
  for (std::size_t rows = 3 + random() % 30; rows > 0; --rows) {
    for (std::size_t j = 0; j < cells.size(); ++j) {
      if (j > 0 && random() % 10 == 0) {
        cells[j] = dialect.gap;
      } else if ((are_words >> j & 1U) != 0) {
        cells[j] = one_of(random, {"red", "süd", "a, b", "c;d", "two\nlines", "5\" nail",
                                   "a phrase of over sixteen bytes"});
      } else {
        cells[j] = dialect.number(static_cast<int>(random() % 1'000'000) - 200'000);
      }
    }
    text += dialect.row(cells);
  }
  return text;
}

/// The names, and every cell as text that tells all numbers apart.
std::vector<std::string> contents(const std::string& name, const std::string& bytes) {
  const Table table = read_whole(*open_source(name, Bytes::holding(bytes)));
  std::vector<std::string> found;
  for (const Column& column : table.columns) found.push_back(column.name);
  const std::vector<double> cells = widened(table.cells).values;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const Column& column = table.columns[i % table.columns.size()];
    const bool is_word = column.type == Column::Type::text && !std::isnan(cells[i]);
    found.push_back(is_word ? column.values.at(cells[i]) : fmt::to_string(cells[i]));
  }
  return found;
}

TEST(Properties, ATableInAnyDialectReadsAsTheCleanOne) {
  Random random(6);
  for (unsigned seed = 0; seed < 1000; ++seed) {
    const std::string text = random_table(seed, Dialect::draw(random));
    SCOPED_TRACE(text);
    std::vector<std::string> found;
    ASSERT_NO_THROW(found = contents("t.csv", text));
    ASSERT_EQ(found, contents("t.csv", random_table(seed, {})));
  }
}

TEST(Properties, ADamagedFileGivesATableOrADataError) {
  using namespace std::string_literals;
  const std::array<std::pair<std::string, std::string>, 4> files{{
      {"t.csv", random_table(1, {})},
      {"t.arff",
       "@relation r\n@attribute x real\n@attribute c {a,'b c'}\n@attribute s string\n"
       "@attribute d date yyyy-MM-dd\n@data\n1.5,a,hi,2024-01-31,{2}\n{1 'b c',2 ho}\n"},
      {"t.npy",
       "\x93NUMPY\1\0\x3a\0{'descr': '<i2', 'fortran_order': False, 'shape': (2, 2)}\n12345678"s},
      {"t.fvecs", "\1\0\0\0abcd\1\0\0\0efgh"s},
  }};
  Random random(7);
  for (const auto& [name, whole] : files) {
    int refusals = 0;
    constexpr int kTrials = 1500;
    for (int trial = 0; trial < kTrials; ++trial) {
      std::string bytes = whole;
      const std::string other = random() % 4 == 0
                                    ? std::string(1, static_cast<char>(random()))
                                    : whole.substr(random() % whole.size(), random() % 4);
      bytes.replace(random() % bytes.size(), random() % 4, other);
      try {
        contents(name, bytes);
      } catch (const DataError&) {
        ++refusals;
      }
    }
    EXPECT_GT(refusals, 0) << name;
    EXPECT_LT(refusals, kTrials) << name;
  }
}

}  // namespace
}  // namespace kentron::io
