// A replaced file keeps its permissions, and a commit that is denied leaves nothing behind.
#include <acl/libacl.h>
#include <sys/acl.h>
#include <sys/fsuid.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tests/io/io_fixture.hpp"

namespace tenon::test {
namespace {

constexpr uid_t kWriterId = 60'001;
constexpr uid_t kOwnerId = 60'002;

bool set_acl(const char* path, const char* text, acl_type_t type = ACL_TYPE_ACCESS) {
  acl_t acl = acl_from_text(text);
  const bool is_set = acl_set_file(path, type, acl) == 0;
  acl_free(acl);
  return is_set;
}

std::string get_acl(const char* path) {
  acl_t acl = acl_get_file(path, ACL_TYPE_ACCESS);
  char* text = acl_to_any_text(acl, nullptr, ',', TEXT_ABBREVIATE | TEXT_NUMERIC_IDS);
  std::string result = text;
  acl_free(text);
  acl_free(acl);
  return result;
}

/// Makes this thread access files as the unprivileged user and group kWriterId.
class UnprivilegedScope {
 public:
  UnprivilegedScope() : group_(setfsgid(kWriterId)), user_(setfsuid(kWriterId)) {}
  UnprivilegedScope(const UnprivilegedScope&) = delete;
  UnprivilegedScope& operator=(const UnprivilegedScope&) = delete;
  ~UnprivilegedScope() {
    setfsuid(user_);
    setfsgid(group_);
  }

 private:
  int group_;
  int user_;
};

class Permissions : public IoTest {
 protected:
  void SetUp() override {
    write_file("a.csv", "old\n");
    if (!set_acl("a.csv", "u::rw,u:7:r,g::r,m::r,o::r")) GTEST_SKIP() << "the file system has no ACLs";
  }
};

TEST_F(Permissions, ReplacedFileKeepsItsAcl) {
  const char* expected = "u::rw-,u:7:rw-,g::---,g:8:r--,m::rw-,o::---";
  ASSERT_TRUE(set_acl("a.csv", expected));
  write_output({.path = "a.csv"}, {"new\n"});
  EXPECT_EQ(read_file("a.csv"), "new\n");
  EXPECT_EQ(get_acl("a.csv"), expected);
}

TEST_F(Permissions, OnlyANewFileInheritsTheDefaultAcl) {
  ASSERT_TRUE(set_acl("a.csv", "u::rw,g::r,o::-"));
  ASSERT_TRUE(set_acl(".", "u::rw,u:7:r,g::r,m::r,o::-", ACL_TYPE_DEFAULT));
  write_output({.path = "a.csv"}, {"new\n"});
  write_output({.path = "b.csv"}, {"new\n"});
  EXPECT_EQ(get_acl("a.csv"), "u::rw-,g::r--,o::---");
  EXPECT_EQ(get_acl("b.csv"), "u::rw-,u:7:r--,g::r--,m::r--,o::---");
}

TEST_F(Permissions, NoUserGainsAccessWhenTheGroupCannotBeKept) {
  if (geteuid() != 0) GTEST_SKIP() << "changing the user needs root";
  ASSERT_EQ(chmod(".", 0777), 0);
  for (const auto& [old_acl, expected] : {
           std::pair{"u::rw,g::rw,o::r", "u::rw-,g::r--,o::r--"},
           {"u::rw,g::-,o::rw", "u::rw-,g::---,o::---"},
           {"u::rw,u:7:rw,g::rw,g:8:-,m::rw,o::r", "u::rw-,u:7:rw-,g::---,g:8:---,m::rw-,o::---"},
       }) {
    ASSERT_EQ(chown("a.csv", kOwnerId, kOwnerId), 0);
    ASSERT_TRUE(set_acl("a.csv", old_acl));
    const UnprivilegedScope scope;
    write_output({.path = "a.csv"}, {"new\n"});
    EXPECT_EQ(get_acl("a.csv"), expected);
  }
}

TEST_F(Permissions, DeniedCommitInAStickyDirectoryLeavesNoLink) {
  if (geteuid() != 0) GTEST_SKIP() << "changing the user needs root";
  ASSERT_EQ(chmod(".", 01777) + chown("a.csv", kOwnerId, kOwnerId), 0);
  ASSERT_TRUE(set_acl("a.csv", "u::rw,g::rw,o::rw"));
  {
    const UnprivilegedScope scope;
    const auto first = open_output({.path = "a.csv"}, {}, false, make_spill_context(), {});
    const auto second = open_output({.path = "b.csv"}, {}, false, make_spill_context(), {});
    first->finish();
    second->finish();
    const std::vector<Output*> outputs = {first.get(), second.get()};
    EXPECT_ERROR(commit_all(outputs), "1 a.csv: cannot write the file: Operation not permitted");
  }
  EXPECT_EQ(read_working_directory(), (FileContents{{"a.csv", "old\n"}}));
}

}  // namespace
}  // namespace tenon::test
