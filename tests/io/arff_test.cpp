#include "io/arff.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <random>

#include "io/arff_tokens.hpp"

namespace kentron::io {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::IsNan;
using testing::Optional;
using testing::StartsWith;

/// Rows begin on line 5.
const std::string kHeader = "@relation r\n@attribute n numeric\n@attribute c {a,b,'c d'}\n@data\n";

Arff read(const std::string& text) { return Arff(Bytes::holding(text)); }

std::vector<double> cells_of(const Arff& arff) {
  const MatrixView& cells = arff.table().cells;
  const auto* first = static_cast<const double*>(cells.data);
  return {first, first + cells.rows * cells.columns};
}

std::string refusal(const std::string& text) {
  try {
    read(text);
  } catch (const DataError& error) {
    return error.what();
  }
  return "accepted";
}

TEST(Arff, ReadsEveryType) {
  const Arff arff = read(
      "\xEF\xBB\xBF% comment\r\n\r\n@RELATION 'my data'\r\n"
      "@Attribute 'a b' REAL % note\r\n@attribute i integer [0,9]\r@attribute\tc{x , \"y\"}\n"
      "@attribute s string\n@attribute d date 'yyyy-MM-dd Z'\n@DATA\n"
      "+1.5e1, 2\ty 'one'  '1970-01-02 +0000' % note\r\n% between\n\n"
      "?,NaN,?,two,?\n.5,'3',x,one,?");
  EXPECT_EQ(arff.header().relation, "my data");
  EXPECT_EQ(arff.header().data_line, "@DATA");
  const auto& columns = arff.table().columns;
  EXPECT_EQ(columns[0].name, "a b");
  EXPECT_TRUE(columns[2].declared);
  EXPECT_FALSE(columns[3].declared);
  EXPECT_THAT(columns[3].values, ElementsAre("one", "two"));
  EXPECT_EQ(columns[4].type, Column::Type::date);
  EXPECT_THAT(cells_of(arff), ElementsAre(15, 2, 1, 0, 86400000, IsNan(), IsNan(), IsNan(), 1,
                                          IsNan(), 0.5, 3, 0, 0, IsNan()));
  EXPECT_THAT(arff.table().weights, IsEmpty());
  EXPECT_EQ(arff.line_of_row(1), 13);
}

TEST(Arff, UndoesQuotesAndEscapes) {
  const Arff arff = read(R"(@relation r
@attribute c {'?','','o\'hare',"5\% {,}",'a\\\t\n\101\351',it's}
@data
'?'
?
''
"o'hare")");
  const auto& labels = arff.table().columns[0].values;
  EXPECT_THAT(labels, ElementsAre("?", "", "o'hare", "5% {,}", "a\\\t\nAé", "it's"));
  EXPECT_THAT(cells_of(arff), ElementsAre(0, IsNan(), 1, 2));
  for (const std::string& label : labels) {
    const std::string quoted = arff_quoted(label);
    EXPECT_EQ(ArffTokens(quoted).next().kind, ArffToken::Kind::quoted);
    EXPECT_EQ(std::string(ArffTokens(quoted).next().text), label);
  }
}

TEST(Arff, ReadsSparseRowsAndWeights) {
  const Arff arff = read(kHeader + "{}\n {1 'c d'},{2} % note\n{0 ?, 1 b}\n4,b { 0.5 }\n");
  EXPECT_THAT(cells_of(arff), ElementsAre(0, 0, 0, 2, IsNan(), 1, 4, 1));
  EXPECT_THAT(arff.table().weights, ElementsAre(1, 2, 1, 0.5));
  EXPECT_TRUE(arff.is_sparse(1));
  EXPECT_FALSE(arff.is_sparse(3));
  const std::vector<std::string> more{"7", "x y"};
  EXPECT_EQ(arff.row_with(0, more), "{2 7,3 'x y'}");
  EXPECT_EQ(arff.row_with(1, more), " {1 'c d',2 7,3 'x y'},{2} % note");
  EXPECT_EQ(arff.row_with(3, more), "4,b,7,'x y' { 0.5 }");
}

TEST(Arff, NamesTheLineOfABadRow) {
  for (const auto& [row, fault] : std::vector<std::pair<std::string, std::string>>{
           {"1", "expected a value for 'c', but found the end of the line"},
           {"1,a,2", "'2' follows the value of the last attribute"},
           {"1,A", "expected a label that the header lists for 'c', but found 'A'"},
           {"1x,a", "expected a finite number for 'n', but found '1x'"},
           {"1e999,a", "expected a finite number"},
           {"'',a", "expected a finite number"},
           {"1,'a", "a quote is not closed"},
           {"1,'a\\", "a quote is not closed"},
           {"1,a,{-1}", "a weight is"},
           {"1,a,{2", "a weight is"},
           {"1,a,{2},3", "a weight is"},
           {"{2 1}", "expected an index from 0 to 1"},
           {"{0 1", "expected an index"},
           {"{0}", "expected a value for 'n'"},
           {"{1 a,1 b}", "indices must rise"}}) {
    EXPECT_THAT(refusal(fmt::format("{}0,a\n{}\n0,a", kHeader, row)),
                StartsWith("line 6: " + fault));
  }
}

TEST(Arff, NamesTheLineOfABadHeader) {
  for (const auto& [line, fault] : std::vector<std::pair<std::string, std::string>>{
           {"@attribute x numeric", "already an attribute 'x'"},
           {"@attribute y z numeric", "but found 'z'"},
           {"@attribute y {a,a}", "'a' is listed twice"},
           {"@attribute y {a,b", "expected a label or '}'"},
           {"@attribute y relational", "'y' is relational"},
           {"@attribute y date ww", "the letter 'w'"},
           {"@attribute y date yyyy HH", "needs quotes"},
           {"@data 1", "nothing after @data"},
           {"1,2", "expected @attribute or @data"},
           {"", "ends before @data"}}) {
    EXPECT_THAT(refusal("@relation r\n@attribute x real\n" + line),
                testing::AllOf(StartsWith("line 3: "), HasSubstr(fault)));
  }
  EXPECT_THAT(refusal("x,y\n"), StartsWith("line 1: expected @relation"));
}

TEST(Arff, ReportsTheFirstOfManyFaults) {
  std::string text = kHeader;
  for (int i = 0; i < 100000; ++i) text += i < 40000 ? "1,a\n" : "1,z\n";
  EXPECT_THAT(refusal(text), StartsWith("line 40005: "));
}

TEST(Arff, RefusesRowsThatWouldFillMemory) {
  std::string text = "@relation r\n";
  for (int j = 0; j < 20000; ++j) text += fmt::format("@attribute x{} real\n", j);
  text += "@data\n{}\n";
  EXPECT_EQ(read(text).table().cells.columns, 20000);
  for (int i = 0; i < 100000; ++i) text += "{}\n";
  EXPECT_THAT(refusal(text), HasSubstr("too sparse"));
}

TEST(Arff, IsToldFromOtherText) {
  EXPECT_TRUE(is_arff("\xEF\xBB\xBF\n% x\n @Relation r"));
  for (const char* text : {"", "% only", "'open,b\n", "@relations,b\n"})
    EXPECT_FALSE(is_arff(text));
}

TEST(Arff, ReadsOrNamesALineWhateverTheDamage) {
  const std::string sound =
      "@relation r\n@attribute n real\n@attribute c {a,'b\\''}\n@attribute s string\n"
      "@attribute d date 'yy-MM hh.SSS a z'\n@data\n1,a,\"x\\12\",'20-01 03.004 PM GMT',{2}\n"
      "{1 'b\\'',2 y}\n";
  ASSERT_EQ(refusal(sound), "accepted");
  std::mt19937 random(1);
  for (int trial = 0; trial < 5000; ++trial) {
    std::string text = sound;
    text[random() % text.size()] = sound[random() % sound.size()];
    text[random() % text.size()] = static_cast<char>(random());
    if (trial % 4 == 0) text.resize(random() % text.size());
    EXPECT_THAT(refusal(text), testing::AnyOf("accepted", StartsWith("line ")));
  }
}

TEST(DatePattern, ReadsJavaPatterns) {
  constexpr double kNoon = 1582977600000;  // 2020-02-29 12:00 UTC
  const auto parse = [](const char* pattern, const char* text) {
    return DatePattern(pattern).parse(text);
  };
  EXPECT_THAT(parse("yyyy-MM-dd'T'HH:mm:ssZ", "2020-02-29T13:30:00+0130"), Optional(kNoon));
  EXPECT_THAT(parse("yyyyMMddHHmmXXX", "202002290700-05:00"), Optional(kNoon));
  EXPECT_THAT(parse("EEE, d MMM yy H z", "Sat, 29 Feb 20 12 GMT"), Optional(kNoon));
  EXPECT_THAT(parse("M/d/y h:m:s.SSS a X", "2/29/2020 1:00:00.025 PM +01"), Optional(kNoon + 25));
  EXPECT_THAT(parse("X s.SSSSSS", "Z 1.250999"), Optional(1250));
  EXPECT_THAT(parse("H 'o''clock' z", "1 o'clock UTC"), Optional(3600000));
  EXPECT_EQ(parse("yyyy-MM-dd", "2021-02-29"), std::nullopt);
  EXPECT_EQ(parse("yyyy-MM-dd", "2021-02-011"), std::nullopt);
}

TEST(DatePattern, WritesWhatItReads) {
  const DatePattern pattern("d MMMM yyyy, HH:mm:ss.SSS");
  const std::string text = "3 September 1965, 14:05:06.078";
  EXPECT_EQ(pattern.format(pattern.parse(text).value()), text);
}

}  // namespace
}  // namespace kentron::io
