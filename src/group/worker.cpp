#include "group/worker.hpp"

#include "group/wire.hpp"

namespace kentron::group {
namespace {

template <class Given>
void carry_out(const Given& order, WorkerState& state) {
  if constexpr (std::is_convertible_v<Given, data::Order>) {
    order.carry_out(state.table->part);
  } else {
    order.carry_out(state);
  }
}

template <class Asked>
std::any answer(const Asked& question, WorkerState& state) {
  if constexpr (std::is_convertible_v<Asked, data::Question>) {
    return question.answer(state.table->part);
  } else {
    return question.answer(state);
  }
}

}  // namespace

std::string Worker::reply(std::string_view bytes) {
  const Request request = unpack_request(bytes);
  Reply reply;
  if (done_ < request.after) return pack(reply, request.question);
  try {
    for (auto next = request.orders.upper_bound(done_); next != request.orders.end(); ++next) {
      std::visit([&](const auto& order) { carry_out(order, state_); }, next->second);
      done_ = next->first;
    }
    reply.answer =
        std::visit([&](const auto& asked) { return answer(asked, state_); }, request.question);
  } catch (const CellError& error) {
    reply.failure = {error.what(), error.row, error.column, error.fault};
  } catch (const RowError& error) {
    reply.failure = {error.what(), error.row, {}, error.fault};
  } catch (const DataError& error) {
    reply.failure = {error.what()};
  }
  return pack(reply, request.question);
}

}  // namespace kentron::group
