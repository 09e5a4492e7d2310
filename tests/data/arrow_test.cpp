// tests/python/test_arrow_types.py reads each type as Arrow's own library lays it out.

#include "kentron/arrow.hpp"

#include <gmock/gmock.h>

#include <array>
#include <vector>

namespace kentron {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsNan;

/// Two batches of one column: 7, null, 9. It counts the structures that are still to be released.
class Producer {
 public:
  explicit Producer(const char* format) {
    field_.format = format;
    field_.name = "x";
    column_.length = 4;
    column_.null_count = 1;
    column_.buffers = buffers_.data();
    lend(stream);
    stream.get_schema = [](ArrowArrayStream* from, ArrowSchema* schema) {
      *schema = {};
      of(from).lend(*schema);
      schema->format = "+s";
      schema->n_children = 1;
      schema->children = &of(from).fields_;
      return 0;
    };
    stream.get_next = [](ArrowArrayStream* from, ArrowArray* batch) {
      *batch = {};
      if (of(from).batches_left_-- == 0) return 0;
      of(from).lend(*batch);
      batch->offset = 1;
      batch->length = 3;
      batch->n_children = 1;
      batch->buffers = of(from).no_nulls_.data();
      batch->children = &of(from).columns_;
      return 0;
    };
  }

  ArrowArrayStream stream{};
  int lent = 0;

 private:
  template <class Structure>
  static Producer& of(Structure* structure) {
    return *static_cast<Producer*>(structure->private_data);
  }

  template <class Structure>
  void lend(Structure& structure) {
    ++lent;
    structure.private_data = this;
    structure.release = [](Structure* released) { --of(released).lent; };
  }

  std::uint8_t validity_ = 0b1011;
  std::array<std::int16_t, 4> values_{6, 7, 8, 9};
  std::array<const void*, 2> buffers_{&validity_, values_.data()};
  std::array<const void*, 1> no_nulls_{};
  ArrowSchema field_{};
  ArrowSchema* fields_ = &field_;
  ArrowArray column_{};
  ArrowArray* columns_ = &column_;
  int batches_left_ = 2;
};

TEST(Arrow, ReadsEveryBatchAndReleasesAll) {
  Producer producer("s");
  const Table table = read_arrow(producer.stream);
  const auto* cells = static_cast<const double*>(table.cells.data);
  EXPECT_THAT(std::vector(cells, cells + table.cells.rows),
              ElementsAre(7, IsNan(), 9, 7, IsNan(), 9));
  EXPECT_EQ(table.columns.at(0).name, "x");
  EXPECT_EQ(producer.lent, 0);
  EXPECT_THROW(read_arrow(producer.stream), DataError);
}

TEST(Arrow, RefusesAnUnknownTypeAndReleasesAll) {
  Producer producer("tiM");
  EXPECT_THAT([&] { read_arrow(producer.stream); },
              testing::ThrowsMessage<DataError>(HasSubstr("column 'x' holds")));
  EXPECT_EQ(producer.lent, 0);
}

}  // namespace
}  // namespace kentron
