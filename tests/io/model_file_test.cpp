#include "io/model_file.hpp"

#include <gmock/gmock.h>

#include <bit>
#include <cmath>
#include <random>

namespace kentron::io {
namespace {

TableModel random_model(std::size_t k) {
  TableModel model{.columns = {{.name = "id", .reason = "in --ignore"},
                               {.name = "\u00b0C", .feature = {.offset = 0.1, .scale = 1.0 / 3}},
                               {"b", "", {Feature::Kind::shares, 2}, {"no", "yes"}, 1}},
                   .metric = Metric::manhattan,
                   .centers = Matrix(k, 3),
                   .attachment = "a\n\"report\"",
                   .record = FitRecord{.sizes = std::vector<std::size_t>(k, 77),
                                       .weights = std::vector(k, 0.375),
                                       .missing = {0, 0, 0},
                                       .deviations = {NAN, 2, NAN},
                                       .averages = {{"id", {"u"}, false, Matrix(k, 1), {0.625}}}},
                   .target = Target{"id", {"only"}, Labels(k)}};
  std::mt19937_64 random(4);
  for (double& value : model.centers.values) {
    do value = std::bit_cast<double>(random());
    while (!std::isfinite(value));
  }
  return model;
}

std::string error_of(std::string_view text) {
  try {
    parse_model(text);
    return "";
  } catch (const DataError& error) {
    return error.what();
  }
}

TEST(ModelFile, NumbersReadBackExactly) {
  const TableModel model = random_model(5000);
  const TableModel back = parse_model(format_model(model));
  EXPECT_TRUE(back.centers == model.centers);
  EXPECT_EQ(back.metric, Metric::manhattan);
  EXPECT_EQ(back.used(), (std::vector<std::size_t>{1, 2}));
  EXPECT_EQ(back.columns[1].name, "\u00b0C");
  EXPECT_EQ(back.columns[1].feature.offset, 0.1);
  EXPECT_EQ(back.columns[1].feature.scale, 1.0 / 3);
  EXPECT_TRUE(std::isnan(back.columns[1].fill));
  EXPECT_EQ(back.columns[2].categories, model.columns[2].categories);
  EXPECT_EQ(back.columns[2].fill, 1);
  EXPECT_EQ(back.attachment, model.attachment);
  EXPECT_EQ(back.record->weights, model.record->weights);
  EXPECT_TRUE(back.record->averages[0].clusters == model.record->averages[0].clusters);
  EXPECT_EQ(back.target->of_centers, model.target->of_centers);
}

TEST(ModelFile, ListsKeepWholeNumbersAndSignedZeros) {
  TableModel model = random_model(2);
  model.record->weights = {-0.0, 1e22};
  std::string text = format_model(model);
  const std::vector<double> weights = parse_model(text).record->weights;
  EXPECT_TRUE(std::signbit(weights[0]));
  EXPECT_EQ(weights[1], 1e22);
  text.replace(text.find("1e+22"), 5, "\t3\r");
  EXPECT_EQ(parse_model(text).record->weights[1], 3);
}

TEST(ModelFile, EveryTruncationIsRefused) {
  const std::string text = format_model(random_model(2));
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
           {"manhattan", "chebyshev", "damaged"},
           {"\"scale\": 0", "\"scale\": -0", "negative scale"},
           {"\"fill\": 1.0", "\"fill\": 2", "not a category"},
           {"\"no\"", "\"yes\"", "category twice"},
           {"\"no\",", "", "wrong number of centers or shares"},
           {"shares", "mode", "not a number"},
           {"\"offset\": 0.1", "\"offset\": null", "'offset'"},
           {"numeric", "date", "unknown role"},
           {"   77,", "", "record of the fit"},
           {"   77,", "-77,", "whole number"},
           {"   0.375,", "-0.375,", "record of the fit"},
           {"   0.625", "", "record of the fit"},
           {"   0.625", "0.625,", "not valid JSON"},
           {"   0.625", "1e999", "not valid JSON"},
           {"   0.625", "infinity", "not valid JSON"},
           {"   0.375,", "0.375", "not valid JSON"},
           {"\"only\"", "", "one of the classes"},
           {"\"b\"", "\"id\"", "one name"},
           {"\"b\"", std::string(100000, '['), "nested too deeply"},
       }) {
    std::string text = format_model(random_model(2));
    text.replace(text.find(one.from), one.from.size(), one.to);
    EXPECT_THAT(error_of(text), testing::HasSubstr(one.message)) << one.from;
  }
}

}  // namespace
}  // namespace kentron::io
