/* The part of the Windows API that the runtime uses, under Microsoft's names. It needs no SDK. */
#ifndef PT_OS_WINDOWS_KERNEL32_H
#define PT_OS_WINDOWS_KERNEL32_H

#include <stddef.h>
#include <stdint.h>

typedef void *HANDLE;
typedef uint32_t DWORD;
typedef uint16_t WCHAR;
typedef int BOOL;

#define INVALID_HANDLE_VALUE ((HANDLE)(intptr_t)-1)
#define STD_OUTPUT_HANDLE ((DWORD) - 11)
#define STD_ERROR_HANDLE ((DWORD) - 12)
#define GENERIC_READ 0x80000000U
#define GENERIC_WRITE 0x40000000U
#define EXCEPTION_ACCESS_VIOLATION 0xc0000005U
#define EXCEPTION_IN_PAGE_ERROR 0xc0000006U

enum {
    CP_UTF8 = 65001,
    CREATE_NEW = 1,
    OPEN_EXISTING = 3,
    DLL_PROCESS_DETACH = 0,
    DLL_PROCESS_ATTACH = 1,
    DLL_THREAD_ATTACH = 2,
    EXCEPTION_CONTINUE_EXECUTION = -1,
    EXCEPTION_CONTINUE_SEARCH = 0,
    EXCEPTION_EXECUTE_FAULT = 8,
    FILE_APPEND_DATA = 4,
    FILE_ATTRIBUTE_DIRECTORY = 0x10,
    FILE_FLAG_BACKUP_SEMANTICS = 0x02000000,
    FILE_MAP_WRITE = 2,
    FILE_SHARE_READ = 1,
    FILE_SHARE_WRITE = 2,
    FILE_SHARE_DELETE = 4,
    FILE_TYPE_DISK = 1,
    LOCKFILE_FAIL_IMMEDIATELY = 1,
    LOCKFILE_EXCLUSIVE_LOCK = 2,
    MEM_COMMIT = 0x1000,
    MEM_RESERVE = 0x2000,
    MEM_DECOMMIT = 0x4000,
    MEM_RELEASE = 0x8000,
    MEM_MAPPED = 0x40000,
    PAGE_READWRITE = 4,
    PAGE_EXECUTE_READWRITE = 0x40,
    PROCESS_QUERY_LIMITED_INFORMATION = 0x1000,
    SYNCHRONIZE = 0x100000,
    WAIT_OBJECT_0 = 0,
    ComputerNameNetBIOS = 0,
    ComputerNameDnsHostname = 1,
    FileEndOfFileInfo = 6,
};

enum {
    ERROR_FILE_NOT_FOUND = 2,
    ERROR_PATH_NOT_FOUND = 3,
    ERROR_TOO_MANY_OPEN_FILES = 4,
    ERROR_ACCESS_DENIED = 5,
    ERROR_INVALID_HANDLE = 6,
    ERROR_NOT_ENOUGH_MEMORY = 8,
    ERROR_OUTOFMEMORY = 14,
    ERROR_WRITE_PROTECT = 19,
    ERROR_NOT_READY = 21,
    ERROR_SHARING_VIOLATION = 32,
    ERROR_LOCK_VIOLATION = 33,
    ERROR_HANDLE_EOF = 38,
    ERROR_HANDLE_DISK_FULL = 39,
    ERROR_FILE_EXISTS = 80,
    ERROR_INVALID_PARAMETER = 87,
    ERROR_BROKEN_PIPE = 109,
    ERROR_DISK_FULL = 112,
    ERROR_INVALID_NAME = 123,
    ERROR_ALREADY_EXISTS = 183,
    ERROR_FILENAME_EXCED_RANGE = 206,
    ERROR_NO_DATA = 232,
    ERROR_DIRECTORY = 267,
    ERROR_USER_MAPPED_FILE = 1224,
    ERROR_DISK_QUOTA_EXCEEDED = 1295,
    ERROR_COMMITMENT_LIMIT = 1455,
};

typedef struct {
    uintptr_t Internal[2];
    uint64_t Offset; /* with OffsetHigh */
    HANDLE hEvent;
} OVERLAPPED;

typedef struct {
    DWORD dwFileAttributes;
    DWORD times[6];
    DWORD dwVolumeSerialNumber;
    DWORD nFileSizeHigh, nFileSizeLow;
    DWORD nNumberOfLinks;
    DWORD nFileIndexHigh, nFileIndexLow;
} BY_HANDLE_FILE_INFORMATION;

typedef struct {
    void *BaseAddress;
    void *AllocationBase;
    DWORD AllocationProtect;
    size_t RegionSize;
    DWORD State, Protect, Type;
} MEMORY_BASIC_INFORMATION;

typedef struct {
    DWORD ExceptionCode, ExceptionFlags;
    void *ExceptionRecord, *ExceptionAddress;
    DWORD NumberParameters;
    uintptr_t ExceptionInformation[15];
} EXCEPTION_RECORD;

typedef struct {
    EXCEPTION_RECORD *ExceptionRecord;
    void *ContextRecord;
} EXCEPTION_POINTERS;

typedef struct {
    void *Ptr;
} SRWLOCK;

#define KERNEL32 __attribute__((dllimport, visibility("default")))

KERNEL32 void AcquireSRWLockExclusive(SRWLOCK *);
KERNEL32 void *AddVectoredExceptionHandler(DWORD first, long (*)(EXCEPTION_POINTERS *));
KERNEL32 BOOL CloseHandle(HANDLE);
KERNEL32 BOOL CreateDirectoryW(const WCHAR *, void *security);
KERNEL32 HANDLE CreateFileMappingW(HANDLE, void *security, DWORD protection, DWORD size_high,
                                   DWORD size_low, const WCHAR *name);
KERNEL32 HANDLE CreateFileW(const WCHAR *, DWORD access, DWORD sharing, void *security,
                            DWORD disposition, DWORD flags, HANDLE model);
KERNEL32 BOOL DeleteFileW(const WCHAR *);
KERNEL32 DWORD FlsAlloc(void (*callback)(void *));
KERNEL32 BOOL FlsSetValue(DWORD index, void *);
KERNEL32 BOOL FlushInstructionCache(HANDLE process, const void *, size_t);
KERNEL32 BOOL GetComputerNameExW(int kind, WCHAR *, DWORD *size);
KERNEL32 DWORD GetCurrentDirectoryW(DWORD size, WCHAR *);
KERNEL32 HANDLE GetCurrentProcess(void);
KERNEL32 DWORD GetCurrentProcessId(void);
KERNEL32 DWORD GetCurrentThreadId(void);
KERNEL32 DWORD GetEnvironmentVariableW(const WCHAR *name, WCHAR *value, DWORD size);
KERNEL32 BOOL GetFileInformationByHandle(HANDLE, BY_HANDLE_FILE_INFORMATION *);
KERNEL32 DWORD GetFileType(HANDLE);
KERNEL32 DWORD GetFullPathNameW(const WCHAR *, DWORD size, WCHAR *full, WCHAR **name);
KERNEL32 DWORD GetLastError(void);
KERNEL32 DWORD GetModuleFileNameW(void *module, WCHAR *, DWORD size);
KERNEL32 void *GetModuleHandleW(const WCHAR *);
KERNEL32 void *GetProcAddress(void *module, const char *name);
KERNEL32 BOOL GetProcessTimes(HANDLE, uint64_t *start, uint64_t *end, uint64_t *kernel,
                              uint64_t *user);
KERNEL32 HANDLE GetStdHandle(DWORD);
KERNEL32 DWORD GetSystemDirectoryW(WCHAR *, DWORD size);
KERNEL32 DWORD GetTempPathW(DWORD size, WCHAR *);
KERNEL32 uint64_t GetTickCount64(void);
KERNEL32 BOOL LockFileEx(HANDLE, DWORD flags, DWORD, DWORD size_low, DWORD size_high, OVERLAPPED *);
KERNEL32 void *MapViewOfFileEx(HANDLE, DWORD access, DWORD offset_high, DWORD offset_low, size_t,
                               void *address);
KERNEL32 BOOL MoveFileExW(const WCHAR *from, const WCHAR *to, DWORD flags);
KERNEL32 int MultiByteToWideChar(DWORD page, DWORD flags, const char *, int, WCHAR *, int);
KERNEL32 HANDLE OpenProcess(DWORD access, BOOL inherits, DWORD id);
KERNEL32 BOOL ReadFile(HANDLE, void *, DWORD size, DWORD *done, OVERLAPPED *);
KERNEL32 void ReleaseSRWLockExclusive(SRWLOCK *);
KERNEL32 DWORD RemoveVectoredExceptionHandler(void *);
KERNEL32 BOOL SetEnvironmentVariableW(const WCHAR *name, const WCHAR *value);
KERNEL32 BOOL SetFileInformationByHandle(HANDLE, int kind, void *, DWORD size);
KERNEL32 void SetLastError(DWORD);
KERNEL32 void Sleep(DWORD milliseconds);
KERNEL32 uint8_t TryAcquireSRWLockExclusive(SRWLOCK *);
KERNEL32 BOOL UnlockFileEx(HANDLE, DWORD, DWORD size_low, DWORD size_high, OVERLAPPED *);
KERNEL32 BOOL UnmapViewOfFile(const void *);
KERNEL32 void *VirtualAlloc(void *address, size_t, DWORD type, DWORD protection);
KERNEL32 BOOL VirtualFree(void *address, size_t, DWORD type);
KERNEL32 BOOL VirtualProtect(void *address, size_t, DWORD protection, DWORD *old);
KERNEL32 size_t VirtualQuery(const void *address, MEMORY_BASIC_INFORMATION *, size_t);
KERNEL32 DWORD WaitForSingleObject(HANDLE, DWORD milliseconds);
KERNEL32 int WideCharToMultiByte(DWORD page, DWORD flags, const WCHAR *, int, char *, int,
                                 const char *, BOOL *);
KERNEL32 BOOL WriteFile(HANDLE, const void *, DWORD size, DWORD *done, OVERLAPPED *);

#endif
