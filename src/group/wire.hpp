#pragma once

// Requests and replies as bytes. Both ends must be the same version of kentron, on machines of one
// byte order.

#include <any>
#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "group/requests.hpp"

namespace kentron::group {

struct Request {
  /// The number of the last order that a worker must have carried out already.
  std::size_t after = 0;
  /// By their numbers, which count from 1.
  std::map<std::size_t, Order> orders{};
  Question question;
};

/// A DataError, on its way to the caller.
struct Failure {
  std::string message;
  /// These are as in a CellError, as far as it is one or a RowError.
  std::optional<std::size_t> row{};
  std::optional<std::size_t> column{};
  std::string fault{};
};

/// With neither an answer nor a failure, it says that the worker lacks earlier orders.
struct Reply {
  std::any answer{};
  std::optional<Failure> failure{};
};

std::string pack(const Request& request);
Request unpack_request(std::string_view bytes);

std::string pack(const Reply& reply, const Question& question);
Reply unpack_reply(std::string_view bytes, const Question& question);

}  // namespace kentron::group
