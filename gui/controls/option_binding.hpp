// A two-way binding between one job option and the text of a control.
#pragma once

#include "gui/common/localization.hpp"
#include "gui/model/document.hpp"
#include "gui/model/option_text.hpp"

namespace tenon::gui {

/// The empty string stands for the option's default.
struct OptionBinding {
  QString option;  // such as "--encoding"; matched against Message::option
  std::optional<std::size_t> input;
  std::function<QString(const Job&)> get;
  std::function<void(Job&, const QString&)> set;
  InferenceScope inference = InferenceScope::No;
};

/// The object name of an option's control.
inline QString make_control_name(const QString& option, std::optional<std::size_t> input = {}) {
  return input ? QString("%1:%2").arg(option).arg(*input + 1) : option;
}

/// Returns the name, in the engine's option table, of the option that sets the member that `find` returns.
template <class Find>
QString get_option_of_member(const Find& find, std::optional<std::size_t> input) {
  const Job job{.inputs = std::vector<Input>(input.value_or(0) + 1)};
  return to_qstring(find_job_option(job, &find(job))->get_long_name());
}

/// `find` returns a reference to the value in a const or non-const job.
template <class Find>
OptionBinding bind_value(const QString& option, std::optional<std::size_t> input, Find find) {
  return {option, input, [find](const Job& job) { return to_option_text(find(job)); },
          [find](Job& job, const QString& text) { assign_text(find(job), text); }};
}

template <class Find>
OptionBinding bind_member(std::optional<std::size_t> input, Find find) {
  return bind_value(get_option_of_member(find, input), input, find);
}

template <class T>
OptionBinding bind_option(T Job::* member) {
  return bind_member({}, [member](auto& job) -> auto& { return job.*member; });
}

template <class T>
OptionBinding bind_option(T OutputOptions::* member) {
  return bind_member({}, [member](auto& job) -> auto& { return job.output.*member; });
}

template <class T>
OptionBinding bind_option(T Resources::* member) {
  return bind_member({}, [member](auto& job) -> auto& { return job.resources.*member; });
}

template <class T>
OptionBinding bind_option(std::size_t input, T Input::* member) {
  return bind_member(input, [input, member](auto& job) -> auto& { return job.inputs.at(input).*member; });
}

/// A read option can change the columns, so editing it infers keys again if theirs no longer exist.
template <class T>
OptionBinding bind_option(std::size_t input, T ReadOptions::* member) {
  OptionBinding binding =
      bind_member(input, [input, member](auto& job) -> auto& { return job.inputs.at(input).read.*member; });
  binding.inference = InferenceScope::All;
  return binding;
}

template <class Item>
QString get_list_option(std::vector<Item> Job::* list) {
  return get_option_of_member([list](auto& job) -> auto& { return job.*list; }, {});
}

/// Binds `member` of element `index` of one of the job's lists.
template <class Item, class T>
OptionBinding bind_list_item(std::vector<Item> Job::* list, std::size_t index, T Item::* member) {
  return bind_value(get_list_option(list), {}, [=](auto& job) -> auto& { return (job.*list).at(index).*member; });
}

}  // namespace tenon::gui
