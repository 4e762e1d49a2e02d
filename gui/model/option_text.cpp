#include "gui/model/option_text.hpp"

namespace tenon::gui {

void apply_option(Job& job, const JobOption& option, const QString& value, std::optional<std::size_t> input) {
  const OptionMember& member = option.members.at(0);
  for (std::size_t i = 0; i < member.count_instances(job); ++i) {
    if (member.is_per_input() && input && i != *input) continue;
    member.visit(job, i, [&]<class T>(T& target) {
      if constexpr (std::is_same_v<T, std::vector<std::string>>) {
        target.push_back(value.toStdString());
      } else if constexpr (!ListType<T>) {
        assign_text(target, option.is_flag() ? to_text(true) : value);
      }
    });
  }
}

}  // namespace tenon::gui
