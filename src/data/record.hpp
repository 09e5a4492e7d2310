#pragma once

#include <span>
#include <vector>

#include "data/agreement.hpp"
#include "data/roles.hpp"

namespace kentron::data {

/// Makes a model's record. It copies the few columns that it needs, since encoding may overwrite
/// the rows.
class Recorder {
 public:
  /// The centers of `vectors` stand for their averages under any metric, which saves a pass.
  Recorder(Context& context, const TableModel& model, const Survey& survey, bool vectors);

  [[nodiscard]] const Classes& classes() const { return classes_; }

  /// Adds all that depends on the clusters.
  void complete(FitRecord& record, const Fit& fit, std::span<const double> weights) const;

 private:
  void add_averages(FitRecord& record, const Fit& fit, std::span<const double> weights) const;

  Context& context_;
  std::vector<Aside> averaged_;
  Rows cells_;
  Classes classes_;
};

}  // namespace kentron::data
