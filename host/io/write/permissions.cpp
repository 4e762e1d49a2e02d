#include "host/io/write/permissions.hpp"

#include <acl/libacl.h>
#include <sys/acl.h>
#include <unistd.h>

#include <cerrno>
#include <memory>
#include <type_traits>
#include <vector>

namespace tenon::io {
namespace {

using Acl = std::unique_ptr<std::remove_pointer_t<acl_t>, int (*)(void*)>;

struct AclEntry {
  acl_tag_t tag = ACL_UNDEFINED_TAG;
  acl_permset_t permissions = nullptr;  // points into the ACL
};

std::vector<AclEntry> list_entries(acl_t acl) {
  std::vector<AclEntry> entries;
  acl_entry_t entry = nullptr;
  for (int which = ACL_FIRST_ENTRY; acl_get_entry(acl, which, &entry) == 1; which = ACL_NEXT_ENTRY) {
    entries.emplace_back();
    acl_get_tag_type(entry, &entries.back().tag);
    acl_get_permset(entry, &entries.back().permissions);
  }
  return entries;
}

/// When the owning group changes, members of the old group fall under the entry for others, and members of the new
/// group come from any entry. Both entries therefore keep only the permissions that every group and others had.
void restrict_for_new_group(acl_t acl) {
  const std::vector<AclEntry> entries = list_entries(acl);
  for (const AclEntry& limit : entries) {
    if (limit.tag == ACL_USER_OBJ || limit.tag == ACL_USER) continue;
    for (const acl_perm_t permission : {ACL_READ, ACL_WRITE, ACL_EXECUTE}) {
      if (acl_get_perm(limit.permissions, permission) == 1) continue;
      for (const AclEntry& entry : entries) {
        if (entry.tag == ACL_GROUP_OBJ || entry.tag == ACL_OTHER) acl_delete_perm(entry.permissions, permission);
      }
    }
  }
}

/// File systems such as FAT reject chmod and give every file the same mode, which is harmless.
bool set_mode(int descriptor, mode_t mode) {
  if (fchmod(descriptor, mode) == 0) return true;
  const auto status = get_file_status(descriptor);
  return status && (status->st_mode & (S_IRWXG | S_IRWXO) & ~mode) == 0;
}

}  // namespace

bool copy_permissions(const std::string& old_path, const FileStatus& old_status, int descriptor) {
  Acl acl(acl_get_file(old_path.c_str(), ACL_TYPE_ACCESS), acl_free);
  const bool supports_acl = acl || (errno != ENOTSUP && errno != ENOSYS);
  if (!supports_acl) acl.reset(acl_from_mode(old_status.st_mode));
  if (!acl) return false;

  const bool keeps_group =
      fchown(descriptor, old_status.st_uid, old_status.st_gid) == 0 || fchown(descriptor, -1, old_status.st_gid) == 0;
  if (!keeps_group) restrict_for_new_group(acl.get());
  if (supports_acl && acl_set_fd(descriptor, acl.get()) == 0) return true;
  if (supports_acl && errno != ENOTSUP) return false;
  mode_t mode = 0;
  return acl_equiv_mode(acl.get(), &mode) == 0 && set_mode(descriptor, mode);
}

}  // namespace tenon::io
