#pragma once

#include <any>
#include <variant>

#include "data/group_questions.hpp"
#include "data/number_questions.hpp"
#include "data/orders.hpp"
#include "data/row_questions.hpp"
#include "shard/medians.hpp"

namespace kentron::data {

/// A question has an `Answer`, which a part gives by `answer(part)`, and `merge(all, more)` makes
/// that of two parts. No bit of it depends on how the rows are shared out.
using Question =
    std::variant<CountGroups, MeasureExtents, SumTerms, WeighValues, ReadRow, RequireFinite,
                 CountBlankRows, CountClasses, SumErrors, ListNumbers, ScreenNumbers, SampleKeys>;

/// An order changes a part, by `carry_out(part)`.
using Order = std::variant<Recode, TakeWeights, Encode>;

/// Who does the passes over a table's rows, as a `Shard` does for the engine.
class TableShard {
 public:
  virtual ~TableShard() = default;

  /// As `PagedTable::head`.
  [[nodiscard]] virtual const Table& head() const = 0;
  [[nodiscard]] virtual std::size_t rows() const = 0;

  template <class Asked>
  typename Asked::Answer ask(const Asked& question) {
    return std::any_cast<typename Asked::Answer>(answer(question));
  }

  /// Its failure may show only at the next question.
  virtual void order(const Order& order) = 0;

  /// Of the cells, by the rows' labels unless `clusters` is 0.
  virtual std::vector<double> medians(std::size_t clusters,
                                      std::span<const ClusterColumn> wanted) = 0;

  /// Clusters the encoded rows by their weights. The labels stay with the rows.
  virtual Fit fit(const FitOptions& options) = 0;

 protected:
  virtual std::any answer(const Question& question) = 0;
};

}  // namespace kentron::data
