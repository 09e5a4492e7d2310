#include "io/model_file.hpp"

#include <gmock/gmock.h>

#include <bit>
#include <cmath>
#include <random>

namespace kentron::io {
namespace {

data::TableModel random_model(std::size_t k) {
  data::TableModel model;
  model.schema.columns = {{.name = "id", .role = data::Role::left_out, .reason = "in --ignore"},
                          {.name = "\u00b0C", .offset = 0.1, .scale = 1.0 / 3},
                          {.name = "b"}};
  model.model = {Matrix(k, 2), Metric::cosine};
  std::mt19937_64 random(4);
  for (double& value : model.model.centers.values) {
    do value = std::bit_cast<double>(random());
    while (!std::isfinite(value));
  }
  return model;
}

std::string error_of(std::string_view text) {
  try {
    model_from_json(text);
    return "";
  } catch (const DataError& error) {
    return error.what();
  }
}

TEST(ModelFile, NumbersReadBackExactly) {
  const data::TableModel model = random_model(5000);
  const data::TableModel back = model_from_json(model_to_json(model));
  EXPECT_TRUE(back.model.centers == model.model.centers);
  EXPECT_EQ(back.model.metric, Metric::cosine);
  EXPECT_EQ(back.schema.used(), (std::vector<std::size_t>{1, 2}));
  EXPECT_EQ(back.schema.columns[1].name, "\u00b0C");
  EXPECT_EQ(back.schema.columns[1].offset, 0.1);
  EXPECT_EQ(back.schema.columns[1].scale, 1.0 / 3);
}

TEST(ModelFile, EveryTruncationIsRefused) {
  const std::string text = model_to_json(random_model(2));
  for (std::size_t size = 0; size + 1 < text.size(); ++size) {
    ASSERT_THAT(error_of(text.substr(0, size)), testing::HasSubstr("damaged")) << size;
  }
}

TEST(ModelFile, SaysWhatIsWrong) {
  struct Case {
    std::string from, to, message;
  };
  for (const Case& one : std::vector<Case>{
           {"\"version\": 1", "\"version\": 2", "upgrade kentron"},
           {"kentron-model", "other", "not a kentron model"},
           {"\"k\": 2", "\"k\": 99999999999999", "wrong number of centers"},
           {"\"k\": 2", "\"k\": -2", "'k'"},
           {"cosine", "chebyshev", "damaged"},
           {"\"scale\": 1.0", "\"scale\": 0", "not positive"},
           {"\"offset\": 0.1", "\"offset\": null", "'offset'"},
           {"numeric", "date", "unknown role"},
           {"\"b\"", "\"id\"", "one name"},
           {"\"b\"", std::string(100000, '['), "nested too deeply"},
       }) {
    std::string text = model_to_json(random_model(2));
    text.replace(text.find(one.from), one.from.size(), one.to);
    EXPECT_THAT(error_of(text), testing::HasSubstr(one.message)) << one.from;
  }
}

}  // namespace
}  // namespace kentron::io
