#include "io/csv_source.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "base/buffer.hpp"

namespace kentron::io {
namespace {

using testing::HasSubstr;
using Names = std::vector<std::string>;
using Values = std::vector<double>;

struct Reading {
  Names names;
  Values values;
  std::string error;
  std::vector<Column> columns{};
};

/// How a gap shows in `Reading::values`, as NaN would equal nothing.
constexpr double kGap = -77;

Reading read(const std::string& text, const CsvOptions& options = {}) {
  try {
    const auto source = open_source("", Bytes::holding(text), options);
    const Table table = read_to_fit(*source, {}).whole(Memory::unlimited());
    Values values = widened(table.cells).values;
    std::replace_if(
        values.begin(), values.end(), [](double x) { return std::isnan(x); }, kGap);
    return {source->header().names, values, "", table.columns};
  } catch (const DataError& error) {
    return {{}, {}, error.what()};
  }
}

TEST(CsvSource, ReadsEveryWayOfSavingOneTable) {
  for (const char* text : {
           "a,b\n1.5,2000\n-3,4\n",
           "\uFEFFa,b\r\n1.5,2000\r\n-3,4",
           "a,b\r1.5,2000\r-3,4\r",
           "a;b\n1,5;2.000\n-3;4\n",
           "a\tb\n1,5\t2 000\n-3\t4\n",
           "a|b\n1.5|2,000\n-3|4\n",
           "  a     b\n1.5  2000\n -3     4\n",
           "sep=:\na:b\n1.5:2000\n-3:4\n",
           "\"a\",\"b\"\n\"1,5\",\"2000\"\n\"-3\",\"4\"\n",
           "a, b\n1.5, 2000\n-3, 4\n",
           "a , b\n 1.5 , 2000\n-3 ,4 \n",
           "Sales, by region, 2024\n\na,b\n1.5,2000\n-3,4\n",
           "Sales;\n;\na;b\n1.5;2000\n-3;4\n",
           "a,b,,\n1.5,2000,,\n,,,\n\n-3,4,,\n,,,\n",
           "a,b\n1.5,2000,\n-3,4,\n",
           ",a,b\n,1.5,2000\n,-3,4\n",
           "a,b\n150%,\"$2,000.00\"\n(300%),4\n",
           "a\u00a0;b\n1,5\u00a0;2.000,00 €\n-3;4,00 €\n",
           "a\tb\n1.5\t$2,000\n-3\t$4\n",
           "Sales report\n\n\"a\"\t\"b\"\n1.5\t2000\n-3\t4\n",
           "a,b\nkg,m/s\n1.5,2000\n-3,4\n",
           "a,b\n---,---\n1.5,2000\n-3,4\n",
           "a,b\n1.5,2000\n-3,4\nTotal,2004\n",
           "a,b\n1.5,2000\n-3,4\n,\nSource: our books,\nAs of May\n",
       }) {
    const Reading reading = read(text);
    EXPECT_EQ(reading.names, (Names{"a", "b"})) << text << reading.error;
    EXPECT_EQ(reading.values, (Values{1.5, 2000, -3, 4})) << text;
  }
}

TEST(CsvSource, NamesColumnsThatLackANameOfTheirOwn) {
  EXPECT_EQ(read("1,2\n3,4\n").names, (Names{"column1", "column2"}));
  EXPECT_EQ(read("# made today\n1 2\n3 4\n").values, (Values{1, 2, 3, 4}));
  EXPECT_EQ(read("a,,a,a\n1,2,3,4\n").names, (Names{"a", "column2", "a_2", "a_3"}));
  EXPECT_EQ(read("\"2023\",\"2024\"\n1,2\n").names, (Names{"2023", "2024"}));
}

TEST(CsvSource, IsNotMisledByTheFirstRows) {
  EXPECT_EQ(read("a, b\n1, 2.5\n").values, (Values{1, 2.5}));
  EXPECT_EQ(read("\"1,200\",\"3,400.5\"\n5,6\n").values, (Values{1200, 3400.5, 5, 6}));
  EXPECT_EQ(read("name,age\nCustomer 1,34\nCustomer 2,51\n").values, (Values{0, 34, 1, 51}));
  EXPECT_EQ(read("full name,age\nGuest 1,34\nGuest 2,51\n").values, (Values{0, 34, 1, 51}));
  EXPECT_EQ(read("1,5  2,5\n3,5  4,5\n").values, (Values{1.5, 2.5, 3.5, 4.5}));
  EXPECT_EQ(read(",x,y\nAda,NA,NA\nBo,1,2\n").values, (Values{0, kGap, kGap, 1, 1, 2}));
  EXPECT_EQ(read("NA,1\n2,3\n").values, (Values{kGap, 1, 2, 3}));
}

TEST(CsvSource, TellsAHeaderFromARowOfWords) {
  EXPECT_EQ(read("cap,smell\nx,p\nb,a\nx,a\n").names, (Names{"cap", "smell"}));
  EXPECT_EQ(read(",cap\nAda,x\nBo,b\n").names, (Names{"column1", "cap"}));
  EXPECT_EQ(read("x,p\nb,p\nx,a\n").names, (Names{"column1", "column2"}));
}

TEST(CsvSource, FindsGapsAmongNumbersAndAmongWords) {
  const Reading reading = read("a,b\n1,None\nNone,-\n-,?\n,\"x \"\"y\"\"\"\nna,NA\n2,\n");
  EXPECT_EQ(reading.values, (Values{1, 0, kGap, 1, kGap, kGap, kGap, 2, kGap, kGap, 2, kGap}));
  EXPECT_EQ(reading.columns[1].values, (Names{"None", "-", "x \"y\""}));
}

TEST(CsvSource, ListsTextsInOrderOfAppearanceAcrossChunks) {
  std::string text = "id,when,word,late\n";
  Values values;
  for (int i = 0; i < 30000; ++i) {
    const bool is_late = i >= 20000;
    text += fmt::format("c{},2024-01-01 00:00:00.{},w{},{}\n{}", i, i, 9 - i / 3000,
                        is_late ? "more" : "02", i % 1000 == 0 ? "\n" : "");
    values.insert(values.end(), {0, 0, std::floor(i / 3000.0), is_late ? 1.0 : 0.0});
  }
  const Reading reading = read(text);
  ASSERT_EQ(reading.values, values);
  EXPECT_EQ(reading.columns[0].type, Column::Type::many);
  EXPECT_EQ(reading.columns[1].type, Column::Type::date);
  EXPECT_EQ(reading.columns[2].values.front(), "w9");
  EXPECT_EQ(reading.columns[3].values, (Names{"02", "more"}));
  EXPECT_EQ(read_whole(*open_source("", Bytes::holding(text), {})).columns[0].values.size(), 30000);
}

TEST(CsvSource, KeepsRowsThatOnlyLookLikeMargins) {
  EXPECT_EQ(read("a,b\nTotal,1\nx,2\nTotal,3\n").values, (Values{0, 1, 1, 2, 0, 3}));
  EXPECT_EQ(read("a,b,c\nBP,oil,1\nTotal,gas,2\n").values, (Values{0, 0, 1, 1, 1, 2}));
  EXPECT_EQ(read("a,b\nx,1\ny,2\nNew York,\n").values, (Values{0, 1, 1, 2, 2, kGap}));
  EXPECT_EQ(read("a,b\n1,x\n2,\"y\nz\n\nand so on\"\n").values, (Values{1, 0, 2, 1}));
}

TEST(CsvSource, FindsAColumnWhoseFirstValueComesLate) {
  std::string rows;
  for (int i = 0; i < 60000; ++i) rows += "1,,2,\n";
  const Reading reading = read(rows + "1,,2,7\n" + rows);
  EXPECT_EQ(reading.names, (Names{"column1", "column3", "column4"}));
  EXPECT_EQ(reading.values.at(3 * 60000 + 2), 7);
}

TEST(CsvSource, TakesEncodingsOfOneTextForOneValue) {
  const Reading reading = read("cafe\u0301,x\nsüd,1\nsu\u0308d,2\nｓüd\u00a0,3\n\u00a0,4\nsud,5\n");
  EXPECT_EQ(reading.names, (Names{"café", "x"}));
  EXPECT_EQ(reading.values, (Values{0, 1, 0, 2, 0, 3, kGap, 4, 1, 5}));
}

TEST(CsvSource, ChecksUtf8AcrossItsBlocks) {
  std::string text = "a,b\n";
  for (int i = 0; i < 40000; ++i) text += "€😀,1\n";
  EXPECT_EQ(read(text + "é,2\n").error, "");
  EXPECT_THAT(read(text + "\xe9,2\n" + text).error, HasSubstr("line 40002 is not UTF-8"));
}

TEST(CsvSource, TakesWholeDollarsForThousands) {
  EXPECT_EQ(read("a\tb\n$1,200\t3\n").values, (Values{1200, 3}));
}

TEST(CsvSource, TellsOfAnEmptyRowThatMayBeAMissingValue) {
  EXPECT_THAT(open_source("", Bytes::holding("a\n1\n\"\"\n2\n"), {})->notes(),
              testing::ElementsAre(HasSubstr("line 3")));
  EXPECT_TRUE(open_source("", Bytes::holding("a\n1\n2\n\n"), {})->notes().empty());
}

TEST(CsvSource, StopsAtAFileWithTwoReadingsAndTheOptionSettlesIt) {
  struct Case {
    const char* text;
    const char* advice;
    CsvOptions options;
    Values values;
  };
  for (const Case& one : std::vector<Case>{
           {"a;b\n1.234;5\n", "--decimal", {.decimal = ','}, {1234, 5}},
           {"a\tb\n1,234\t5\n", "--decimal", {.decimal = ','}, {1.234, 5}},
           {"0,1,2\n7,5,9\n", "--header", {.header = true}, {7, 5, 9}},
           {"a,2024\n7,5\n", "--header", {.header = true}, {7, 5}},
           {"2023,2024\n7.5,5\n", "--no-header", {.header = false}, {2023, 2024, 7.5, 5}},
           {"price\n1,5\n2,5\n", "--delimiter ';'", {.delimiter = ';'}, {1.5, 2.5}},
           {"Title\n1,5\n2,5\n", "--skip 1", {.skip = 1}, {1, 5, 2, 5}},
           {"\xb0;b\n1;2\n", "--encoding", {.encoding = "latin1"}, {1, 2}},
       }) {
    EXPECT_THAT(read(one.text).error, HasSubstr(one.advice)) << one.text;
    EXPECT_EQ(read(one.text, one.options).values, one.values) << one.text;
  }
}

TEST(CsvSource, NamesTheLineAndColumnOfAFault) {
  for (const auto& [text, message] : std::vector<std::pair<const char*, const char*>>{
           {"", "no rows"},
           {"a,b\n", "no rows"},
           {"a,b\r\n1,2\r\n\r\n3,x\r\n4,5", "line 4, column 'b': 'x' is not a number"},
           {"a,b\n1,2\n3,y\nx,4\n5,6\n", "line 3, column 'b'"},
           {"a;b\n1,5;2.5\n3,5;4.5\n", "line 2, column 'b': '2.5' is not a number when"},
           {"a,b\n1,-inf\n", "line 2, column 'b': '-inf' is not a number"},
           {"a,b\n$1,2\n0,3\n4 €,5\n", "line 4, column 'a': '4 €' is not in the unit of '$1'"},
           {"a,b\n15%,2\n20,3\n", "line 3, column 'a': '20' is not in the unit of '15%'"},
           {"a,b\n$1.50,2\nask,3\n$2.50,4\n", "line 3, column 'a': 'ask' is not a number"},
           {"a,b\nlost,lost\n1,2\n3,4\n", "line 2, column 'a': 'lost' is not a number"},
           {"a,b\n1,2\n3\n", "line 3 has 1 cell, but the table has 2"},
           {"1,2\n3,4,5\n6,7,8\n", "line 1 has 2 cells"},
           {"a,b\n1,2\n3,4,5\n", "line 3 has 3 cells"},
           {"a,b\n1,2,3\n4,5,6\n", "line 1 (a,b) does not name the 3 columns"},
           {"a,b\n1,2\n3,\"4\n", "line 3: a quoted cell is not closed"},
           {"a;b\n1,5;2\n2.5;3\n", "line 3, column 'a': '2.5' is not a number when"},
           {"a,b\n1,2\n3,4\n5,\x1b[2J\n", "'\\x1b[2J'"},
       }) {
    EXPECT_THAT(read(text).error, HasSubstr(message)) << text;
  }
}

TEST(CsvSource, KeepsOrderAndReportsTheFirstFaultAcrossChunks) {
  std::string text = "a;b\n";
  Values values;
  for (int i = 0; i < 100000; ++i) {
    text += std::to_string(i) + (i % 1000 == 0 ? ";\"7\"\n\n" : ";7\n");
    values.insert(values.end(), {static_cast<double>(i), 7});
  }
  values.insert(values.end(), {0.5, 1234});
  EXPECT_EQ(read(text + "0,5;1.234\n").values, values);
  EXPECT_THAT(read(text + "x;1\n" + text).error, HasSubstr("line 100102, column 'a': 'x'"));
}

TEST(CsvSource, AnyTextGivesWholeRowsOrAMessage) {
  constexpr std::string_view kAlphabet = "\",,;; \t\r\n\n\n#a-.0111223";
  std::mt19937 random(3);
  for (int trial = 0; trial < 20000; ++trial) {
    std::string text(random() % 24, ' ');
    for (char& byte : text) byte = kAlphabet[random() % kAlphabet.size()];
    const Reading reading = read(text);
    ASSERT_NE(reading.values.empty(), reading.error.empty()) << testing::PrintToString(text);
  }
}

}  // namespace
}  // namespace kentron::io
