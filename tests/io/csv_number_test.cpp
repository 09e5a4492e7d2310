#include "io/csv_number.hpp"

#include <gtest/gtest.h>

#include <bit>
#include <cstdlib>
#include <optional>
#include <random>

#include "io/csv_short.hpp"

namespace kentron::io {
namespace {

std::optional<double> number(std::string_view text, char decimal = '.') {
  double value = 0;
  return parse_number(text, decimal, value) ? std::optional(value) : std::nullopt;
}

TEST(CsvNumber, EqualsStrtod) {
  std::mt19937_64 random(2);
  for (int trial = 0; trial < 20000; ++trial) {
    const std::string text = std::to_string(random() >> random() % 64) + "." +
                             std::to_string(random() >> random() % 64) + "e" +
                             std::to_string(static_cast<int>(random() % 580) - 300);
    ASSERT_EQ(number(text), std::strtod(text.c_str(), nullptr)) << text;
  }
}

TEST(CsvNumber, ReadsSignsAndGroupsOfThousands) {
  EXPECT_EQ(number("+1.5"), 1.5);
  EXPECT_EQ(number("\u2212.18"), -0.18);
  EXPECT_EQ(number("-1,234,567.5"), -1234567.5);
  EXPECT_EQ(number("1'234"), 1234);
  EXPECT_EQ(number("1.234,5", ','), 1234.5);
  EXPECT_EQ(number("12\u00a0345,5E1", ','), 123455);
}

TEST(CsvNumber, RefusesWhatIsOnlyPartlyANumber) {
  for (const char* text : {"", "-", "1,5", "1,2345", "0,123", "1234,567", "1,234 567", "1.2.3",
                           "5%", "0x10", "1e", "+-1", "++1", "2024-01-02", "inf", "nan", "1e999"}) {
    EXPECT_EQ(number(text), std::nullopt) << text;
  }
}

TEST(CsvNumber, TheShortWayReadsWhatTheLongWayReads) {
  constexpr std::string_view kAlphabet = "00112233456789..,-/:e \xb0\xff";
  std::mt19937 random(4);
  int numbers = 0;
  for (int trial = 0; trial < 100000; ++trial) {
    std::string line(20, ' ');
    for (char& byte : line) byte = kAlphabet[random() % kAlphabet.size()];
    const std::string_view text = std::string_view(line).substr(random() % 20, random() % 11);
    const char decimal = trial % 2 == 0 ? '.' : ',';
    double value = 0;
    if (!parse_short(text, line.data() + line.size(), decimal, value)) continue;
    ++numbers;
    ASSERT_EQ(std::bit_cast<std::uint64_t>(value),
              std::bit_cast<std::uint64_t>(number(text, decimal).value_or(0.1234567891)))
        << text;
  }
  EXPECT_GT(numbers, 10000);
}

TEST(CsvNumber, ReadsAmountsAsSpreadsheetsShowThem) {
  struct Case {
    const char* text;
    double value;
    const char* unit;
    char decimal = '.';
  };
  for (const Case& one : std::vector<Case>{{"$1,234.50", 1234.5, "$"},
                                           {"-$5", -5, "$"},
                                           {"$-5", -5, "$"},
                                           {"($5.25)", -5.25, "$"},
                                           {"$ (5.25)", -5.25, "$"},
                                           {"(12.50)", -12.5, ""},
                                           {"$ -", 0, "$"},
                                           {"- €", 0, "€"},
                                           {"CHF 1'234.5", 1234.5, "CHF"},
                                           {"R$ 3,5", 3.5, "R$", ','},
                                           {"-1.234,50\u00a0€", -1234.5, "€", ','},
                                           {"7\u00a0", 7, ""},
                                           {"+15 %", 0.15, "%"},
                                           {"1.1%", 0.011, "%"}}) {
    const Amount amount = parse_amount(one.text, one.decimal).value_or(Amount{99});
    EXPECT_EQ(amount.value, one.value) << one.text;
    EXPECT_EQ(amount.unit, one.unit) << one.text;
  }
  for (const char* text :
       {"$", "%", "()", "-", "$5%", "--5", "(-5)", "-$-5", "5 kg", "$inf", "(555) 123", "1e2%"}) {
    EXPECT_FALSE(parse_amount(text, '.')) << text;
  }
}

}  // namespace
}  // namespace kentron::io
