#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "kentron/table_model.hpp"

// What the texts in cells stand for. File readers and the library share these rules.

namespace kentron::data {

inline bool is_digit(char byte) { return byte >= '0' && byte <= '9'; }

/// Without the spaces, tabs and no-break spaces around it.
std::string_view trimmed(std::string_view text);

/// The whole text as a finite number with a decimal point.
std::optional<double> number_in(std::string_view text);

/// The shortest text that reads back as this number.
std::string text_of(double number);

/// As in $1.50, 15 % or 1,234.50.
bool is_amount(std::string_view text);
bool is_number_or_amount(std::string_view text);

/// Whether `total` is `sum`, but for the rounding of numbers as they are shown.
inline bool is_total_of(double total, double sum) {
  return std::abs(sum - total) <= 1e-4 * std::abs(total);
}

/// Only ASCII letters change.
std::string lower_case(std::string_view text);

/// As in "1 row" and "2,000 rows".
std::string counted(std::size_t count, std::string_view noun);

/// Tells gaps from values.
class Gaps {
 public:
  explicit Gaps(const NaValues& values = {});

  [[nodiscard]] bool among_words(std::string_view text) const;
  /// Also None, - and the like, which among words may well be categories.
  [[nodiscard]] bool among_numbers(std::string_view text) const;
  [[nodiscard]] bool has_numbers() const { return !numbers_.empty(); }
  [[nodiscard]] bool includes(double number) const {
    return std::find(numbers_.begin(), numbers_.end(), number) != numbers_.end();
  }

  NaValues na;

 private:
  std::vector<double> numbers_;
};

/// The cells of a column that has both numbers and words.
class Mixture {
 public:
  /// Different values need not be counted beyond this.
  static constexpr std::size_t kEnough = 101;

  /// Each different value is added once, with the number of cells that hold it.
  void add_number(double number, std::size_t cells);
  void add_word(std::string_view word, std::size_t cells);

  [[nodiscard]] bool has_numbers() const { return numbers_.cells > 0; }
  [[nodiscard]] bool has_words() const { return words_.cells > 0; }
  /// Whether this is a column of numbers with faults, and not one of labels or codes.
  [[nodiscard]] bool words_are_strays() const;

 private:
  struct Count {
    void add(std::size_t more) {
      cells += more;
      different = std::min(different + 1, kEnough);
    }

    std::size_t cells = 0;
    std::size_t different = 0;
  };

  Count numbers_;
  Count words_;
  bool whole_numbers_ = true;
  bool only_bounds_ = true;
};

/// What to say of a word among numbers. `fitting` is false where a model has fixed the roles.
std::string stray_word_fault(std::string_view word, std::string_view column, bool fitting);

}  // namespace kentron::data
