// Merges profiles with the reader and writer in libLLVM 23, for which no llvm-profdata or headers
// are packaged. Its classes are opaque blocks here, and its functions go by their mangled names.
//
// Usage: llvm23_merge KIND OUTPUT INPUT...     KIND is the number of an llvm::InstrProfKind.
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <dlfcn.h>
#include <system_error>

// Having a destructor makes a result come back through memory, as LLVM's do.
struct Error {
    uintptr_t payload = 0;
    ~Error() {}
};
struct ExpectedReader {
    void *reader;
    bool has_error : 1;
    ~ExpectedReader() {}
};
struct Array {
    const void *data;
    size_t size;
};
struct Warner {
    void (*call)(intptr_t, Error *);
    intptr_t context;
};
struct alignas(16) Block {
    char bytes[1 << 14];
};

extern "C" int LLVMCreateMemoryBufferWithContentsOfFile(const char *, void **, char **);
ExpectedReader create_reader(void **buffer, void *, void *, int, Block *warn) asm(
    "_ZN4llvm15InstrProfReader6createESt10unique_ptrINS_12MemoryBufferESt14default_deleteIS2_EEPKNS"
    "_19InstrProfCorrelatorEPKNS_6object14BuildIDFetcherENS6_18ProfCorrelatorKindESt8functionIFvNS_"
    "5ErrorEEE");
void create_writer(Block *, bool sparse, uint64_t traces, uint64_t trace_length, bool, uint64_t,
                   bool, bool,
                   unsigned) asm("_ZN4llvm15InstrProfWriterC1EbmmbNS_7memprof14IndexedVersionEbbj");
void add_record(Block *, Block *record, uint64_t weight, Warner) asm(
    "_ZN4llvm15InstrProfWriter9addRecordEONS_20NamedInstrProfRecordEmNS_12function_refIFvNS_"
    "5ErrorEEEE");
void add_ids(Block *, Array) asm(
    "_ZN4llvm15InstrProfWriter12addBinaryIdsENS_8ArrayRefINS_11SmallVectorIhLj10EEEEE");
void add_traces(Block *, void *, uint64_t seen) asm(
    "_ZN4llvm15InstrProfWriter24addTemporalProfileTracesERNS_15SmallVectorImplINS_"
    "19TemporalProfTraceTyEEEm");
void open_stream(Block *, Array path,
                 std::error_code *) asm("_ZN4llvm14raw_fd_ostreamC1ENS_9StringRefERSt10error_code");
void close_stream(Block *) asm("_ZN4llvm14raw_fd_ostream5closeEv");
Error write_profile(Block *,
                    Block *stream) asm("_ZN4llvm15InstrProfWriter5writeERNS_14raw_fd_ostreamE");

enum { KIND_OFFSET = 0x1498, TEMPORAL_KIND = 0x80, ID_SIZE = 40, METHOD_LIMIT = 24 };

[[noreturn]] static void fail(const char *what) {
    fprintf(stderr, "LLVM 23: %s\n", what);
    exit(1);
}

template <class Method> static Method *find_method(void *object, const char *name) {
    void **table = *static_cast<void ***>(object);
    Dl_info found;
    for (int i = 0; i < METHOD_LIMIT; i++)
        if (dladdr(table[i], &found) && found.dli_sname && strstr(found.dli_sname, name))
            return reinterpret_cast<Method *>(table[i]);
    fail(name);
}

static void add_input(Block *writer, const char *path, bool with_traces) {
    static Block no_warner;
    void *buffer;
    char *message;
    if (LLVMCreateMemoryBufferWithContentsOfFile(path, &buffer, &message))
        fail(message);
    ExpectedReader opened = create_reader(&buffer, nullptr, nullptr, 0, &no_warner);
    if (opened.has_error)
        fail("cannot read the header");
    auto read_record = find_method<Error(void *, Block *)>(opened.reader, "readNextRecord");
    for (Block record = {}; !read_record(opened.reader, &record).payload; record = {})
        add_record(writer, &record, 1, {[](intptr_t, Error *) { fail("cannot add a record"); }, 0});

    char *ids[3] = {}; // a std::vector
    if (find_method<Error(void *, char **)>(opened.reader, "readBinaryIds")(opened.reader, ids)
            .payload)
        fail("cannot read the binary ids");
    add_ids(writer, {ids[0], static_cast<size_t>(ids[1] - ids[0]) / ID_SIZE});
    if (with_traces) {
        auto get_traces =
            find_method<void *(void *, Array)>(opened.reader, "getTemporalProfTraces");
        add_traces(writer, get_traces(opened.reader, {}), 1);
    }
}

int main(int argc, char **argv) {
    static Block writer, stream;
    int kind = atoi(argv[1]);
    create_writer(&writer, false, 100, 10000, false, 3, false, false, 0);
    memcpy(writer.bytes + KIND_OFFSET, &kind, sizeof kind);
    for (int i = 3; i < argc; i++)
        add_input(&writer, argv[i], kind & TEMPORAL_KIND);
    std::error_code code;
    open_stream(&stream, {argv[2], strlen(argv[2])}, &code);
    if (code || write_profile(&writer, &stream).payload)
        fail("cannot write");
    close_stream(&stream);
}
