// The names of enumerators in the command, in job files and in the app.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "host/engine/job.hpp"

namespace tenon {

using NameList = std::span<const std::string_view>;

template <class... Texts>
constexpr auto make_name_list(Texts... texts) {
  return std::array<std::string_view, sizeof...(Texts)>{texts...};
}

/// Indexed by the enumerator. An enumerator that users cannot select has an empty name or no entry.
template <class Enum>
inline constexpr auto kNames = nullptr;

template <>
inline constexpr auto kNames<Command> = make_name_list("join", "group", "union");
template <>
inline constexpr auto kNames<JoinKind> =
    make_name_list("inner", "left", "right", "full", "semi", "anti", "cross", "diff");
template <>
inline constexpr auto kNames<DuplicateMatchPolicy> = make_name_list("all", "first", "last", "pair");
template <>
inline constexpr auto kNames<Cardinality> = make_name_list("1:1", "1:m", "m:1");
template <>
inline constexpr auto kNames<Order> = make_name_list("key", "bytes", "input");
template <>
inline constexpr auto kNames<DateOrder> = make_name_list("", "ymd", "dmy", "mdy");
template <>
inline constexpr auto kNames<AggregateKind> =
    make_name_list("count", "sum", "mean", "min", "max", "first", "last", "list", "list-distinct", "count-distinct");
template <>
inline constexpr auto kNames<Ragged> = make_name_list("pad", "stop", "skip");
template <>
inline constexpr auto kNames<InvalidValuePolicy> = make_name_list("stop", "skip");
template <>
inline constexpr auto kNames<TotalRows> = make_name_list("reject", "keep");
template <>
inline constexpr auto kNames<Format> =
    make_name_list("csv", "tsv", "hadoop", "excel", "jsonl", "table", "xlsx", "parquet");
template <>
inline constexpr auto kNames<OutputTypes> = make_name_list("text", "auto");
template <>
inline constexpr auto kNames<RequestedType> = make_name_list("text", "number", "date");
template <>
inline constexpr auto kNames<Device> = make_name_list("auto", "cpu", "gpu");
template <>
inline constexpr auto kNames<bool> = make_name_list("no", "yes");

template <class Enum>
constexpr std::string_view to_string(Enum value) {
  const auto index = static_cast<std::size_t>(value);
  return index < kNames<Enum>.size() ? kNames<Enum>[index] : std::string_view{};
}

template <class Enum>
constexpr std::optional<Enum> parse_enum(std::string_view name) {
  for (std::size_t i = 0; i < kNames<Enum>.size() && !name.empty(); ++i) {
    if (kNames<Enum>[i] == name) return static_cast<Enum>(i);
  }
  return std::nullopt;
}

/// Returns "--left" or "--sum": each join kind and aggregate is an option of its own.
template <class Enum>
std::string get_option_name(Enum value) {
  return "--" + std::string(to_string(value));
}

/// Joins `names` with `separator`, skipping leading empty names.
inline std::string join_names(NameList names, std::string_view separator = ", ") {
  std::string text;
  for (const std::string_view name : names) text.append(text.empty() ? "" : separator).append(name);
  return text;
}

}  // namespace tenon
