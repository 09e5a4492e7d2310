#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "data/header.hpp"
#include "data/texts.hpp"

namespace kentron::data {

constexpr std::string_view kDateReason = "dates or times";
constexpr std::string_view kIdentifierReason = "identifiers or free text";

/// More different texts than this are identifiers or free text.
constexpr std::size_t kMostCategories = 100;
/// Where readers stop listing: enough over that limit that the close cases are judged in full.
constexpr std::size_t kMostListed = 2 * kMostCategories;

/// One of a column's different texts, and the number of cells that hold it.
struct Value {
  std::string_view text;
  std::size_t cells = 0;
};

/// Whether nearly all the cells are dates or times.
bool are_dates(const std::vector<Value>& values);

/// Decides whether a column of text is categories, numbers, dates, or none of these. `values` are
/// those that occur and are no gaps. Returns a note for the user, or nothing.
std::string judge_text(ModelColumn& judged, std::vector<Value> values, std::size_t rows,
                       bool declared, const Choice& choice, const Gaps& gaps);

/// Makes the column categorical. Numbers come first, by value, and then words, by their bytes.
/// Unless they are `declared`, spellings of one number are one category.
void set_categories(ModelColumn& column, const std::vector<Value>& values, bool declared);

}  // namespace kentron::data
