/* What the test programs call. MSVC's target has no headers here. */
#include <stddef.h>

#define IMPORT __declspec(dllimport)
#define EXPORT __declspec(dllexport)

IMPORT void *CreateThread(void *, size_t, unsigned (*)(void *), void *, unsigned, unsigned *);
IMPORT int DeleteFileA(const char *);
IMPORT void ExitProcess(unsigned);
IMPORT int FreeLibrary(void *);
IMPORT void *GetCurrentProcess(void);
IMPORT unsigned GetFileAttributesA(const char *);
IMPORT unsigned GetLastError(void);
IMPORT void *GetProcAddress(void *, const char *);
IMPORT void *LoadLibraryA(const char *);
IMPORT void RaiseException(unsigned, unsigned, unsigned, void **);
IMPORT int SetCurrentDirectoryA(const char *);
IMPORT void SetLastError(unsigned);
IMPORT void Sleep(unsigned);
IMPORT int TerminateProcess(void *, unsigned);
IMPORT unsigned WaitForSingleObject(void *, unsigned);
IMPORT void *AddVectoredExceptionHandler(unsigned, long (*)(void *));

_Noreturn void abort(void);
int atexit(void (*)(void));
int atoi(const char *);
int strcmp(const char *, const char *);
void *fopen(const char *, const char *);
int fclose(void *);

void *__llvm_profile_begin_counters(void);
int __llvm_profile_dump(void);
void __llvm_profile_reset_counters(void);
int __llvm_profile_set_file_object(void *, int);
void __llvm_profile_set_filename(const char *);
int __llvm_profile_write_file(void);
