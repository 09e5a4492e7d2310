#include "group/workers.hpp"

#include <algorithm>
#include <utility>

namespace kentron::group {
namespace {

[[noreturn]] void refuse(const Failure& failure) {
  if (!failure.row) throw DataError(failure.message);
  if (!failure.column) throw RowError(*failure.row, failure.fault);
  throw CellError(failure.message, *failure.row, *failure.column, failure.fault);
}

}  // namespace

void Workers::order(Order order) {
  history_.emplace(++given_, std::move(order));
  // Labels follow from the last centers, and the count of moves from those before.
  const auto relabels = [](const auto& entry) {
    return std::holds_alternative<Relabel>(entry.second);
  };
  if (std::ranges::count_if(history_, relabels) > 2) {
    history_.erase(std::ranges::find_if(history_, relabels));
  }
}

std::vector<Reply> Workers::exchange(const Question& question, std::size_t after) const {
  const Request request{after, {history_.upper_bound(after), history_.end()}, question};
  std::vector<Reply> replies;
  for (const std::string& bytes : link_(pack(request))) {
    replies.push_back(unpack_reply(bytes, question));
  }
  return replies;
}

std::any Workers::answer(const Question& question) {
  std::vector<Reply> replies = exchange(question, std::exchange(sent_, given_));
  const auto is_new = [](const Reply& reply) {
    return !reply.answer.has_value() && !reply.failure;
  };
  if (std::ranges::any_of(replies, is_new)) replies = exchange(question, 0);

  const Reply& first = *std::ranges::min_element(replies, {}, [](const Reply& reply) {
    return reply.failure ? reply.failure->row.value_or(0) : SIZE_MAX;
  });
  if (first.failure) refuse(*first.failure);
  const auto merge_all = [&]<class Asked>(const Asked& asked) {
    using Answer = typename Asked::Answer;
    for (std::size_t i = 1; i < replies.size(); ++i) {
      asked.merge(std::any_cast<Answer&>(replies.front().answer),
                  std::any_cast<Answer>(std::move(replies[i].answer)));
    }
  };
  std::visit(merge_all, question);
  return std::move(replies.front().answer);
}

}  // namespace kentron::group
