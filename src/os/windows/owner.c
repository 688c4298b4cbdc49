#include "os/windows/win32.h"

#include <aclapi.h>

static bool is_this_user(PSID owner) {
    struct {
        TOKEN_USER token;
        char room[SECURITY_MAX_SID_SIZE];
    } user;
    HANDLE token;
    if (!OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &token))
        return false;
    bool is_same = GetTokenInformation(token, TokenUser, &user, sizeof user, &(DWORD){0}) &&
                   EqualSid(owner, user.token.User.Sid);
    CloseHandle(token);
    return is_same;
}

pt_owner pt_owner_of(const char *path) {
    pt_wide_path wide;
    PSID owner = NULL;
    PSECURITY_DESCRIPTOR security = NULL;
    if (!pt_widen_path(path, &wide) ||
        GetNamedSecurityInfoW(wide.text, SE_FILE_OBJECT, OWNER_SECURITY_INFORMATION, &owner, NULL,
                              NULL, NULL, &security) != ERROR_SUCCESS)
        return PT_OWNER_OTHER;
    /* What an administrator creates belongs to the whole group. On FAT all belongs to everyone. */
    BOOL is_member = FALSE;
    pt_owner result = PT_OWNER_OTHER;
    if (!owner || is_this_user(owner) || IsWellKnownSid(owner, WinWorldSid))
        result = PT_OWNER_USER;
    else if (IsWellKnownSid(owner, WinBuiltinAdministratorsSid) ||
             IsWellKnownSid(owner, WinLocalSystemSid))
        result = CheckTokenMembership(NULL, owner, &is_member) && is_member
                     ? PT_OWNER_USER
                     : PT_OWNER_ADMINISTRATOR;
    LocalFree(security);
    return result;
}
