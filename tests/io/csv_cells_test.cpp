#include "io/csv_cells.hpp"

#include <gtest/gtest.h>

#include <array>
#include <cstdlib>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <random>

#include "io/csv_text.hpp"

namespace kentron::io {
namespace {

using Grid = std::vector<std::vector<std::string>>;

Grid split(const std::vector<std::string_view>& chunks, char delimiter) {
  Grid grid;
  for (const std::string_view chunk : chunks) {
    RecordReader reader(chunk, delimiter);
    for (Record record; reader.next(record);) {
      auto& row = grid.emplace_back();
      for (const Cell& cell : record.cells) row.push_back(cell.value());
    }
  }
  return grid;
}

TEST(CsvCells, QuotesHoldDelimitersLineBreaksAndQuotes) {
  EXPECT_EQ(split({"\"a,b\",\"c\r\nd\",\"e\"\"f\"\r\n 1 , \"2\" ,5\" nail"}, ','),
            (Grid{{"a,b", "c\r\nd", "e\"f"}, {"1", "2", "5\" nail"}}));
}

TEST(CsvCells, EmptyRowsAreSkippedAndEmptyCellsKept) {
  EXPECT_EQ(split({"\n\t\t\n1\t\t3\t\r \r4\n"}, '\t'), (Grid{{"1", "", "3", ""}, {"4"}}));
}

TEST(CsvCells, AlignedColumnsSplitAtAnyRunOfBlanks) {
  EXPECT_EQ(split({"  1 \t 2  \"a b\" \n3\t4 c"}, kAlignedBlanks),
            (Grid{{"1", "2", "a b"}, {"3", "4", "c"}}));
}

TEST(CsvCells, ChunksGiveTheCellsOfTheWholeText) {
  constexpr std::string_view kAlphabet = "\"\",, \t\r\n\nab1234";
  std::mt19937 random(1);
  for (int trial = 0; trial < 5000; ++trial) {
    std::string text(random() % 80, ' ');
    for (char& byte : text) byte = kAlphabet[random() % kAlphabet.size()];
    for (const char delimiter : {',', '\t', kAlignedBlanks}) {
      ASSERT_EQ(split(cut_into_chunks(text, delimiter, random() % 12), delimiter),
                split({text}, delimiter))
          << testing::PrintToString(text) << " split at '" << delimiter << "'";
    }
  }
}

TEST(CsvCells, LongTextsSplitAsTheirShortRecordsDo) {
  // A record on its own is too short for the vector kernel.
  const std::vector<std::string> cells{"",          "1",       " a ",      "\"\"",
                                       "\"x,\ny\"", "\" q \"", "5\" nail", " \"p\" ",
                                       R"("a""b")", "\tz",     "é"};
  std::mt19937 random(5);
  std::string text;
  Grid right;
  for (int row = 0; row < 5000; ++row) {
    std::string record = cells[random() % cells.size()];
    for (int j = random() % 5; j > 0; --j) record += "," + cells[random() % cells.size()];
    for (const auto& found : split({record}, ',')) right.push_back(found);
    text += record + std::array{"\n", "\r\n", "\r"}[random() % 3];
  }
  EXPECT_EQ(split({text}, ','), right);
  EXPECT_EQ(split(cut_into_chunks(text, ',', 300), ','), right);
}

TEST(CsvSpectrum, EachFileGivesItsJson) {
  const char* data = std::getenv("KENTRON_PUBLIC_DATA");
  if (data == nullptr) GTEST_SKIP() << "KENTRON_PUBLIC_DATA names no folder with csv-spectrum";
  const auto folder = std::filesystem::path(data) / "csv-spectrum";
  int files = 0;
  for (const auto& entry : std::filesystem::directory_iterator(folder / "csvs")) {
    const CsvText csv({{"", read_file(entry.path()).paged()}}, {}, Memory());
    const auto& names = csv.header().names;
    nlohmann::json rows;
    csv.for_each_row(csv.chunk(0), [&](const Record& record) {
      auto& row = rows.emplace_back();
      for (std::size_t j = 0; j < names.size(); ++j) row[names[j]] = csv.cell(record, j).value();
    });
    const Bytes right = read_file(folder / "json" / (entry.path().stem() += ".json"));
    EXPECT_EQ(rows.dump(), nlohmann::json::parse(right.view).dump()) << entry.path();
    ++files;
  }
  EXPECT_GE(files, 11);
}

}  // namespace
}  // namespace kentron::io
