#include <gtest/gtest.h>

#include <cmath>
#include <cstdlib>
#include <numeric>
#include <string>

#include "cases.hpp"
#include "cuda/cuda_shard.hpp"
#include "cuda/runtime.hpp"
#include "cuda/sweep.hpp"
#include "in_group.hpp"
#include "reference.hpp"
#include "simd/exact.hpp"

namespace kentron::testing {
namespace {

RunOptions on_gpu(std::size_t memory = 0) {
  return {.device = Device::cuda, .device_memory = memory};
}

bool has_gpu() {
  int count = 0;
  return cudaGetDeviceCount(&count) == cudaSuccess && count > 0;
}

template <class Work>
std::string message_of(const Work& work) {
  try {
    work();
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

TEST(NoGpu, IsAnErrorAndNoFallBack) {
  if (has_gpu()) GTEST_SKIP() << "there is a GPU";
  const Input input({.rows = 10, .columns = 2, .k = 2});
  EXPECT_EQ(message_of([&] { fit(input.rows(), input.options(), on_gpu()); }),
            "no CUDA GPU was found; use the device 'cpu'");
}

class Cuda : public ::testing::Test {
 protected:
  void SetUp() override {
    if (has_gpu()) return;
    ASSERT_EQ(std::getenv("KENTRON_NEED_GPU"), nullptr) << "there is no GPU";
    GTEST_SKIP() << "there is no GPU";
  }
};

/// A copy of host rows in device memory.
struct OnDevice {
  explicit OnDevice(const MatrixView& rows)
      : bytes(gpu,
              std::span(static_cast<const std::byte*>(rows.data), rows.rows * rows.row_bytes())),
        view(rows) {
    view.data = bytes.data();
    view.location = 0;
  }

  cuda::Gpu gpu{0};
  cuda::Array<std::byte> bytes;
  MatrixView view;
};

/// From the host and from the device, whole and streamed, and with half the rows on the CPU.
void expect_each_route(const MatrixView& rows, const FitOptions& options, const Fit& expected) {
  const OnDevice copy(rows);
  const std::size_t row_bytes = 2 * rows.row_bytes() + 2 * rows.columns + 400;
  const std::size_t a_third =
      (rows.rows / 3 + 160) * row_bytes + 24 * rows.rows + 80 * options.k * rows.columns;
  for (const MatrixView& source : {rows, copy.view}) {
    for (const std::size_t memory : {std::size_t{0}, a_third}) {
      SCOPED_TRACE(::testing::Message() << "location " << source.location << ", memory " << memory);
      EXPECT_TRUE(same_bits(fit(source, options, on_gpu(memory)), expected));
      const Assessment found = assess(expected.model, source, options.weights, on_gpu(memory));
      EXPECT_TRUE(found.labels == expected.labels);
      EXPECT_TRUE(found.distances == assess(expected.model, rows).distances);
    }
  }
  EXPECT_TRUE(
      same_bits(fit_in_group(rows, options, {.partitions = 2, .runs = {on_gpu(0), {}}}), expected));
}

TEST_F(Cuda, FitsEqualTheReference) {
  std::vector<Case> cases = small_cases(96);
  for (const Case& spec : large_cases()) cases.push_back(spec);
  for (const Case& spec : cases) {
    SCOPED_TRACE(spec);
    const Input input(spec);
    expect_each_route(input.rows(), input.options(), reference::fit(input.rows(), input.options()));
  }
}

TEST_F(Cuda, SeededFitsOfEveryShapeEqualTheCpus) {
  const std::array<std::size_t, kKinds> columns{200, 64, 24, 40, 128, 3, 600, 16, 90};
  const std::array<std::size_t, kKinds> ks{1100, 256, 50, 520, 300, 1024, 513, 2000, 400};
  for (int kind = 0; kind < kKinds; ++kind) {
    const Case spec{.kind = static_cast<Kind>(kind),
                    .rows = 40000,
                    .columns = columns.at(kind),
                    .k = ks.at(kind),
                    .type = kind % 3 == 1 ? ElementType::float64 : ElementType::float32,
                    .weighted = kind % 4 == 1,
                    .metric = kind == 6 ? Metric::cosine : Metric::euclidean,
                    .max_iter = 20};
    SCOPED_TRACE(spec);
    const Input input(spec);
    FitOptions options = input.options();
    options.start.reset();
    options.init = kind % 2 == 0 ? Init::kmeans_plus_plus : Init::random;
    expect_each_route(input.rows(), options, fit(input.rows(), options));
  }
}

/// The tensor cores' rounding is not in NVIDIA's manuals, so the bound is held to each card.
TEST_F(Cuda, ScoresBoundTheDistance) {
  constexpr std::size_t kRows = 256;
  const cuda::Gpu gpu(0);
  for (int kind = 0; kind < kKinds; ++kind) {
    for (const std::size_t columns : {3, 32, 100, 4096}) {
      SCOPED_TRACE(::testing::Message() << "kind " << kind << ", columns " << columns);
      const Input input(
          {.kind = static_cast<Kind>(kind), .rows = kRows, .columns = columns, .k = 5});
      const Matrix rows = reference::to_matrix(input.rows());
      const cuda::HalfFrame frame(gpu, input.rows(), simd::magnitudes(input.rows()).largest);
      const cuda::Array<double> values(gpu, rows.values);
      const cuda::HalfRows halves(gpu, kRows, columns);
      const cuda::HalfRows centers(gpu, kRows + 1, columns);
      frame.pack({values.data(), kRows, columns}, halves.view());
      frame.pack_centers({values.data(), kRows, columns}, centers.view(), nullptr);
      std::vector<cuda::Measures> sizes(kRows);
      gpu.wait();
      cuda::check(cudaMemcpy(sizes.data(), halves.view().measures, kRows * sizeof sizes[0],
                             cudaMemcpyDefault));
      const auto tame = [&](std::size_t i) {
        return std::sqrt(sizes[i].norm) <= cuda::HalfFrame::kTameLength;
      };
      const cuda::Array<cuda::LeastTwo> nearest(gpu, kRows);
      std::size_t wrong = 0;
      for (std::int32_t j = 0; j < 32; ++j) {
        const cuda::Array<std::int32_t> only(gpu, std::span(&j, 1));
        cuda::nearest_two(gpu, {halves.view(), {kRows}, centers.view(), {1, kRows, only.data()}},
                          nearest.data());
        const std::vector<cuda::LeastTwo> scores = nearest.read();
        for (std::size_t i = 0; i < kRows; ++i) {
          const double distance =
              std::sqrt(reference::squared_distance(rows.row(i), rows.row(j))) * frame.scale();
          const Slack slack =
              frame.slack().slack.with_coarse((sizes[i].coarse + sizes[j].coarse) / 2);
          const bool holds = slack.lower(scores[i].best, sizes[i].norm) <= distance &&
                             (!tame(j) || slack.upper(scores[i].best, sizes[i].norm) >= distance);
          wrong += holds || !tame(i) ? 0 : 1;
        }
      }
      EXPECT_EQ(wrong, 0);
    }
  }
}

TEST_F(Cuda, BadRowsAreRefusedAsOnTheCpu) {
  Matrix rows(3000, 5);
  std::iota(rows.values.begin(), rows.values.end(), 1.0);
  std::ranges::fill(rows.row(2500), 0);
  for (const double bad : {1.0, HUGE_VAL, std::nan("")}) {
    rows.row(1700)[3] = bad;
    const OnDevice copy(rows.view());
    const FitOptions options{.metric = bad == 1 ? Metric::cosine : Metric::euclidean};
    const std::string expected = message_of([&] { fit(rows.view(), options); });
    EXPECT_NE(expected.find(bad == 1 ? "2500" : "1700"), std::string::npos);
    EXPECT_EQ(message_of([&] { fit(copy.view, options, on_gpu()); }), expected);
    EXPECT_EQ(message_of([&] { fit(rows.view(), options, on_gpu(200'000)); }), expected);
  }
}

TEST_F(Cuda, TooLittleMemoryIsAnError) {
  const Input input({.rows = 5000, .columns = 40, .k = 2});
  EXPECT_NE(message_of([&] {
              fit(input.rows(), input.options(), on_gpu(50'000));
            }).find("too little free memory"),
            std::string::npos);
}

TEST_F(Cuda, RowsOnTheDeviceAreRefusedByTheCpu) {
  const Input input({.rows = 50, .columns = 4, .k = 2});
  const OnDevice copy(input.rows());
  EXPECT_THROW(fit(copy.view, input.options()), OptionError);
}

}  // namespace
}  // namespace kentron::testing
