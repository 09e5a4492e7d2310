#include "io/joined_columns.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <numeric>

#include "data/rows.hpp"

namespace kentron::io {
namespace {

using data::kGap;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsNan;
using Type = Column::Type;

/// A table of one column.
struct Piece {
  [[nodiscard]] MatrixView view() const { return {cells.data(), cells.size(), 1}; }

  Column column;
  std::vector<double> cells;
};

/// Restates the parts, as workers that hold one each would.
Column join(std::vector<Piece>& parts, Wanted::As as = Wanted::As::guess) {
  const std::array wanted{Wanted{as}};
  JoinedColumns all(wanted, {});
  for (const Piece& part : parts) all.add(PartColumns::of({part.column}, part.view()));
  for (Piece& part : parts) {
    data::PagedTable table{{{part.column}, {}}, part.view()};
    restate(table, all.joined(), wanted, {}, Memory());
    EXPECT_EQ(table.head.columns[0].values, all.joined().columns[0].values);
  }
  return all.joined().columns[0];
}

Piece different_words(std::string_view stem, std::size_t count) {
  Piece part{{"c", Type::text}, std::vector<double>(count)};
  std::iota(part.cells.begin(), part.cells.end(), 0);
  for (const double i : part.cells) part.column.values.push_back(fmt::format("{}{}", stem, i));
  return part;
}

TEST(JoinedColumns, ListsEachTextOnceAsItIsFirstSpelled) {
  std::vector<Piece> parts{{{"c", Type::number}, {kGap}},
                           {{"c", Type::text, {"b", "e\u0301"}}, {0, 1}},
                           {{"c", Type::date}, {}},
                           {{"c", Type::text, {"\u00e9", "a", "b"}}, {0, 1, kGap, 2}}};
  EXPECT_THAT(join(parts).values, ElementsAre("b", "e\u0301", "a"));
  EXPECT_THAT(parts[3].cells, ElementsAre(1, 2, IsNan(), 0));
}

TEST(JoinedColumns, ManyTextsWinOverListedOnes) {
  std::vector<Piece> parts{{{"c", Type::text, {"a", "NA", "b"}}, {0, 1, 2}},
                           {{"c", Type::many}, {0, kGap}}};
  EXPECT_EQ(join(parts).type, Type::many);
  EXPECT_THAT(parts[0].cells, ElementsAre(0, IsNan(), 0));
}

TEST(JoinedColumns, StopsListingWhereOneReadWould) {
  const auto joined = [](std::string_view stem, Wanted::As as) {
    std::vector parts{different_words("a", 150), different_words(stem, 150)};
    return join(parts, as);
  };
  EXPECT_EQ(joined("b", Wanted::As::guess).type, Type::many);
  EXPECT_EQ(joined("a", Wanted::As::guess).values.size(), 150);
  EXPECT_EQ(joined("", Wanted::As::guess).values.size(), 300);
  EXPECT_EQ(joined("b", Wanted::As::listed).values.size(), 300);
}

TEST(JoinedColumns, SaysWhichColumnDiffersAndHow) {
  const auto refusal = [](const Column& second) {
    return [second] {
      std::vector<Piece> parts{{{"c", Type::number}, {1}}, {second, {0}}};
      join(parts);
    };
  };
  EXPECT_THAT(refusal({"c", Type::text, {"a"}}),
              testing::ThrowsMessage<DataError>(HasSubstr("'c' holds text, but numbers")));
  EXPECT_THAT(refusal({"d"}),
              testing::ThrowsMessage<DataError>(HasSubstr("column 1 is named 'd', but 'c'")));
}

}  // namespace
}  // namespace kentron::io
