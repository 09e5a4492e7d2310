#pragma once

// What a worker can be told and asked, beside what a table can: see data/table_shard.hpp.

#include <cstddef>
#include <map>
#include <optional>
#include <variant>
#include <vector>

#include "data/table_shard.hpp"
#include "io/joined_columns.hpp"
#include "shard/shard.hpp"

namespace kentron::group {

struct WorkerState;

/// Each partition's index and columns.
struct DescribePartitions {
  using Answer = std::map<std::size_t, io::PartColumns>;

  [[nodiscard]] static Answer answer(WorkerState& state);
  static void merge(Answer& all, Answer more) { all.merge(more); }
};

/// The first order. It makes one table of the partitions.
struct JoinPartitions {
  void carry_out(WorkerState& state) const;

  /// Those of all workers' partitions together; none if they are alike already.
  std::optional<io::PartColumns> columns{};
};

struct OpenShard {
  void carry_out(WorkerState& state) const;

  Metric metric = Metric::euclidean;
  std::vector<Feature> features;
  std::size_t clusters = 0;
};

struct ReadSurvey {
  using Answer = Survey;

  [[nodiscard]] static Answer answer(WorkerState& state);
  static void merge(Answer& all, const Answer& more) { all.merge(more); }
};

struct EnterSpace {
  void carry_out(WorkerState& state) const;

  /// Of all rows.
  Survey survey;
};

/// `Shard::place`, and then `assign` or `label`.
struct Relabel {
  void carry_out(WorkerState& state) const;

  Matrix centers;
  bool tallies = false;
};

/// Ends the shard, and leaves its labels with the table.
struct KeepLabels {
  static void carry_out(WorkerState& state);
};

struct ReadTallies {
  struct Answer {
    std::size_t moved = 0;
    std::vector<double> tallies;
  };

  [[nodiscard]] static Answer answer(WorkerState& state);
  static void merge(Answer& all, const Answer& more);
};

struct SumCosts {
  using Answer = ExactTotal;

  [[nodiscard]] static Answer answer(WorkerState& state);
  static void merge(Answer& all, const Answer& more) { all.merge(more); }
};

struct RankRows {
  using Answer = std::vector<RankedRow>;

  [[nodiscard]] Answer answer(WorkerState& state) const;
  void merge(Answer& all, const Answer& more) const;

  Ranking ranking;
};

struct FetchRows {
  struct Answer {
    /// For each row of `values`, its place in `indices`.
    std::vector<std::size_t> places;
    std::vector<char> values;
  };

  [[nodiscard]] Answer answer(WorkerState& state) const;
  static void merge(Answer& all, const Answer& more);

  std::vector<std::size_t> indices;
};

struct SiftRows {
  enum class Of { shard, cells_by_cluster, all_cells };
  using Answer = std::vector<Sifted>;

  [[nodiscard]] Answer answer(WorkerState& state) const;
  void merge(Answer& all, Answer more) const;

  Of of = Of::shard;
  Sifting sifting;
};

/// Only makes sure that all orders have been carried out.
struct Confirm {
  using Answer = std::monostate;

  [[nodiscard]] static Answer answer(WorkerState& /*state*/) { return {}; }
  static void merge(Answer /*all*/, Answer /*more*/) {}
};

template <class Variant, class... More>
struct Extended;
template <class... Types, class... More>
struct Extended<std::variant<Types...>, More...> {
  using Type = std::variant<Types..., More...>;
};

using Order =
    Extended<data::Order, JoinPartitions, OpenShard, EnterSpace, Relabel, KeepLabels>::Type;
using Question = Extended<data::Question, DescribePartitions, ReadSurvey, ReadTallies, SumCosts,
                          RankRows, FetchRows, SiftRows, Confirm>::Type;

}  // namespace kentron::group
