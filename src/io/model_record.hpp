#pragma once

#include "io/model_json.hpp"
#include "kentron/fit_record.hpp"

// A fit's record as JSON. The summary shows two of its parts in the same form.

namespace kentron::io {

Json choice_to_json(const KChoice& choice);
Json agreement_to_json(const Agreement& agreement);
Json record_to_json(const FitRecord& record);

/// `check_model` says whether its parts agree.
FitRecord record_from_json(const Json& json);

}  // namespace kentron::io
