#include "data/arrow_batches.hpp"

#include <fmt/format.h>

#include <cstring>
#include <unordered_set>

namespace kentron::data {

ArrowBatches::ArrowBatches(ArrowArrayStream& stream) {
  if (stream.release == nullptr) throw DataError("the Arrow stream has been used already");
  Released<ArrowArrayStream> own(stream);
  const auto require_success = [&own](int status) {
    if (status == 0) return;
    const char* message = own.get_last_error(&own);
    throw DataError(fmt::format("the table cannot be read: {}",
                                message != nullptr ? message : std::strerror(status)));
  };
  Released<ArrowSchema> schema;
  require_success(own.get_schema(&own, &schema));
  read_schema(schema);
  for (;;) {
    ArrowArray batch{};
    require_success(own.get_next(&own, &batch));
    if (batch.release == nullptr) break;
    add_batch(batch);
  }
}

void ArrowBatches::read_schema(const ArrowSchema& schema) {
  if (std::strcmp(schema.format, "+s") != 0) throw DataError("this is one column, not a table");
  if (schema.n_children == 0) throw DataError("there are no columns");
  std::unordered_set<std::string> names;
  for (const ArrowSchema* field : std::span(schema.children, schema.n_children)) {
    const bool is_named = field->name != nullptr && *field->name != '\0';
    const std::string name = is_named ? field->name : default_name(types_.size());
    if (!names.insert(name).second) {
      throw DataError(fmt::format("two columns are named '{:.40}'; rename one", name));
    }
    header_.in_file |= is_named;
    header_.names.push_back(name);
    types_.push_back(ArrowType::of(*field));
  }
}

void ArrowBatches::add_batch(ArrowArray& given) {
  const ArrowArray& batch = batches_.emplace_back(given);
  const auto is_short = [&](const ArrowArray* column) {
    return column->length < batch.offset + batch.length;
  };
  if (batch.n_children != std::ssize(types_) ||
      std::any_of(batch.children, batch.children + batch.n_children, is_short)) {
    throw DataError("a batch of the Arrow data lacks columns or cells");
  }
  for (std::int64_t i = 0; batch.null_count != 0 && i < batch.length; ++i) {
    if (!has_value(batch, i)) throw RowError(rows() + i, "is null as a whole");
  }
  first_rows_.push_back(rows() + batch.length);
}

}  // namespace kentron::data
