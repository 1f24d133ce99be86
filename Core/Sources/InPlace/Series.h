// Puts the arrays of many files on one line of time.
#pragma once

#include "Core/Sources/InPlace/Interpretation.h"

namespace sluice {

using RecordTimes = std::vector<std::optional<double>>;

class Series {
 public:
  // The array's steps are the records of one file, which have those times or none.
  void Add(LazyArray array, const std::string& file, RecordTimes times);

  // Sets the times and adds the arrays. `given` times, if there are any, replace those of the
  // files, and belong to each array's records in the order of its files. Numbered files are taken
  // by their numbers, unless times are given for an order that is not just alphabetical. An array
  // with no time is the same at every step. Where a restart repeats times, the later file has them.
  // Throws Error for records that cannot be told apart.
  void Finish(const std::vector<double>& given, Interpretation& found);

 private:
  struct Part {
    LazyArray array;
    std::string file;
    std::vector<double> times;  // Those that its records have, ascending.
  };
  struct Record {
    size_t part = 0;
    uint32_t index = 0;
    std::optional<double> time;
  };
  struct Group {
    std::vector<Part> parts;
    std::vector<Record> records;
  };

  static void SortByName(Group& group, bool has_given_times);
  static std::vector<std::array<double, 2>> SpansOfRuns(const Group& group);
  void TimeInOrder(const std::vector<double>& times);
  static LazyArray Merge(Group group, const std::vector<double>& times);

  std::vector<Group> groups_;
  std::map<std::pair<std::string, Centering>, size_t> places_;
};

}  // namespace sluice
