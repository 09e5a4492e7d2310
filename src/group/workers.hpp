#pragma once

#include <any>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "group/wire.hpp"

namespace kentron::group {

/// One round: it gives a request to every `Worker`, and returns their replies.
using Link = std::function<std::vector<std::string>(const std::string& request)>;

/// The workers, as the one who leads a fit sees them.
class Workers {
 public:
  explicit Workers(Link link) : link_(std::move(link)) {}

  /// It travels with the next question.
  void order(Order order);

  template <class Asked>
  typename Asked::Answer ask(const Asked& question) {
    return std::any_cast<typename Asked::Answer>(answer(question));
  }

  /// The workers' answers, merged. Of their failures, it throws that of the first row.
  std::any answer(const Question& question);

 private:
  [[nodiscard]] std::vector<Reply> exchange(const Question& question, std::size_t after) const;

  Link link_;
  /// What makes a new worker like the others, by the orders' numbers.
  std::map<std::size_t, Order> history_;
  std::size_t given_ = 0;
  std::size_t sent_ = 0;
};

}  // namespace kentron::group
