#include "io/csv_number.hpp"

#include <gtest/gtest.h>

#include <cstdlib>
#include <optional>
#include <random>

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

}  // namespace
}  // namespace kentron::io
