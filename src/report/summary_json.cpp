#include <nlohmann/json.hpp>

#include "data/scaling.hpp"
#include "report/summary.hpp"

namespace kentron::report {

std::string summary_json(const data::Schema& schema, const Fit& fit) {
  using Json = nlohmann::ordered_json;
  const Matrix centers = to_own_units(schema, fit.model.centers);
  Json json;
  json["rows"] = fit.labels.size();
  json["k"] = centers.rows;
  json["metric"] = name_of(fit.model.metric);
  json["scale"] = name_of(schema.scaling);
  json["iterations"] = fit.iterations;
  json["converged"] = fit.converged;
  json["error"] = fit.error;
  json["sizes"] = fit.sizes;
  for (std::size_t i = 0; i < centers.rows; ++i) {
    json["centers"].push_back(std::vector(centers.row(i).begin(), centers.row(i).end()));
  }
  for (const data::Column& column : schema.columns) {
    Json& entry = json["columns"].emplace_back();
    entry["name"] = column.name;
    entry["role"] = name_of(column.role);
    // A missing cell in a used column is refused, and the other columns are not examined.
    entry["missing"] = column.role == data::Role::left_out ? Json() : Json(0);
    if (column.mean) entry["mean"] = *column.mean;
    if (column.role == data::Role::left_out) entry["reason"] = column.reason;
  }
  json["warnings"] = fit.warnings;
  return json.dump(-1, ' ', /*ensure_ascii=*/true) + "\n";
}

}  // namespace kentron::report
