#include "io/csv_table.hpp"

#include <gmock/gmock.h>

#include <numeric>
#include <random>

namespace kentron::io {
namespace {

using testing::HasSubstr;
using Names = std::vector<std::string>;
using Values = std::vector<double>;

struct Reading {
  Names names;
  Values values;
  std::string error;
};

Reading read(const std::string& text, const CsvOptions& options = {}) {
  try {
    const auto table = make_csv_table(Bytes::holding(text), options);
    std::vector<std::size_t> all(table->header().names.size());
    std::iota(all.begin(), all.end(), 0);
    return {table->header().names, data::to_matrix(table->numbers(all).view).values, ""};
  } catch (const DataError& error) {
    return {{}, {}, error.what()};
  }
}

TEST(CsvTable, ReadsEveryWayOfSavingOneTable) {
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
       }) {
    const Reading reading = read(text);
    EXPECT_EQ(reading.names, (Names{"a", "b"})) << text << reading.error;
    EXPECT_EQ(reading.values, (Values{1.5, 2000, -3, 4})) << text;
  }
}

TEST(CsvTable, NamesColumnsThatLackANameOfTheirOwn) {
  EXPECT_EQ(read("1,2\n3,4\n").names, (Names{"column1", "column2"}));
  EXPECT_EQ(read("# made today\n1 2\n3 4\n").values, (Values{1, 2, 3, 4}));
  EXPECT_EQ(read("a,,a,a\n1,2,3,4\n").names, (Names{"a", "column2", "a_2", "a_3"}));
  EXPECT_EQ(read("\"2023\",\"2024\"\n1,2\n").names, (Names{"2023", "2024"}));
}

TEST(CsvTable, IsNotMisledByTheFirstRows) {
  EXPECT_EQ(read("a, b\n1, 2.5\n").values, (Values{1, 2.5}));
  EXPECT_EQ(read("\"1,200\",\"3,400.5\"\n5,6\n").values, (Values{1200, 3400.5, 5, 6}));
  EXPECT_THAT(read("name,age\nCustomer 1,34\nCustomer 2,51\n").error,
              HasSubstr("line 2, column 'name'"));
  EXPECT_THAT(read(",x,y\nAda,NA,NA\nBo,1,2\n").error, HasSubstr("line 2, column 'column1'"));
}

TEST(CsvTable, TellsOfAnEmptyRowThatMayBeAMissingValue) {
  EXPECT_THAT(make_csv_table(Bytes::holding("a\n1\n\"\"\n2\n"), {})->notes(),
              testing::ElementsAre(HasSubstr("line 3")));
  EXPECT_TRUE(make_csv_table(Bytes::holding("a\n1\n2\n\n"), {})->notes().empty());
}

TEST(CsvTable, StopsAtAFileWithTwoReadingsAndTheOptionSettlesIt) {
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

TEST(CsvTable, NamesTheLineAndColumnOfAFault) {
  for (const auto& [text, message] : std::vector<std::pair<const char*, const char*>>{
           {"", "no rows"},
           {"a,b\n", "no rows"},
           {"a,b\r\n1,2\r\n\r\n3,x\r\n4,5", "line 4, column 'b': 'x' is not a number"},
           {"a,b\n1,2\n,3\n", "line 3, column 'a': the cell is empty"},
           {"a,b\n1,2\nNA,3\n", "'NA' is a missing value"},
           {"NA,1\n2,3\n", "line 1, column 'column1'"},
           {"a,b\n1,-inf\n", "line 2, column 'b': '-inf' is not finite"},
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

TEST(CsvTable, KeepsOrderAndReportsTheFirstFaultAcrossChunks) {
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

TEST(CsvTable, AnyTextGivesWholeRowsOrAMessage) {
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
