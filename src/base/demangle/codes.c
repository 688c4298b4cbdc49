#include "base/demangle/codes.h"

const pt_code pt_special_names[] = {
    {"TV", .form = "vtable for %t"},
    {"TT", .form = "VTT for %t"},
    {"TI", .form = "typeinfo for %t"},
    {"TS", .form = "typeinfo name for %t"},
    {"TH", .form = "TLS init function for %n"},
    {"TW", .form = "TLS wrapper function for %n"},
    {"TAX", .form = "template parameter object for %e%E"},
    {"Th", .form = "non-virtual thunk to %j%f"},
    {"Tv", .form = "virtual thunk to %j%j%f"},
    {"GV", .form = "guard variable for %n"},
    {.code = ""},
};

/* These forms are plain text. */
const pt_code pt_operators[] = {
    {"cl", 0, "()"},        {"aS", 2, "="},      {"ix", 0, "[]"},      {"eq", 2, "=="},
    {"ne", 2, "!="},        {"ls", 2, "<<"},     {"rs", 2, ">>"},      {"lt", 2, "<"},
    {"gt", 2, ">"},         {"le", 2, "<="},     {"ge", 2, ">="},      {"ss", 2, "<=>"},
    {"de", 1, "*"},         {"pt", 0, "->"},     {"pp", 0, "++"},      {"mm", 0, "--"},
    {"nt", 1, "!"},         {"co", 1, "~"},      {"ps", 1, "+"},       {"ng", 1, "-"},
    {"ad", 1, "&"},         {"pl", 2, "+"},      {"mi", 2, "-"},       {"ml", 2, "*"},
    {"dv", 2, "/"},         {"rm", 2, "%"},      {"an", 2, "&"},       {"or", 2, "|"},
    {"eo", 2, "^"},         {"aa", 2, "&&"},     {"oo", 2, "||"},      {"cm", 2, ","},
    {"pm", 2, "->*"},       {"ds", 2, ".*"},     {"pL", 2, "+="},      {"mI", 2, "-="},
    {"mL", 2, "*="},        {"dV", 2, "/="},     {"rM", 2, "%="},      {"aN", 2, "&="},
    {"oR", 2, "|="},        {"eO", 2, "^="},     {"lS", 2, "<<="},     {"rS", 2, ">>="},
    {"nw", 0, " new"},      {"na", 0, " new[]"}, {"dl", 0, " delete"}, {"da", 0, " delete[]"},
    {"aw", 0, " co_await"}, {.code = ""},
};

const pt_code pt_expression_forms[] = {
    {"cl", .form = "%o(%l)"},
    {"cp", .form = "(%e)(%l)"},
    {"dt", .form = "%o.%o"},
    {"pt", .form = "%o->%o"},
    {"ix", .form = "%o[%e]"},
    {"qu", .form = "%o?%o : %o"},
    {"pp_", .form = "++%o"},
    {"mm_", .form = "--%o"},
    {"pp", .form = "%o++"},
    {"mm", .form = "%o--"},
    {"sc", .form = "static_cast<%t>(%e)"},
    {"dc", .form = "dynamic_cast<%t>(%e)"},
    {"cc", .form = "const_cast<%t>(%e)"},
    {"rc", .form = "reinterpret_cast<%t>(%e)"},
    {"st", .form = "sizeof (%t)"},
    {"sz", .form = "sizeof %o"},
    {"at", .form = "alignof (%t)"},
    {"az", .form = "alignof %o"},
    {"ti", .form = "typeid (%t)"},
    {"te", .form = "typeid %o"},
    {"nx", .form = "noexcept (%e)"},
    {"sZ", .form = "sizeof...(%e)"},
    {"sP", .form = "sizeof...(%a)"},
    {"sy", .form = "(%e)...[%e]"},
    {"tl", .form = "%t{%l}"},
    {"il", .form = "{%l}"},
    {"pi", .form = "(%l)"},
    {"di", .form = ".%s=%o"},
    {"dx", .form = "[%e]=%o"},
    {"dX", .form = "[%e ... %e]=%o"},
    {"gs", .form = "::%e"},
    {"dl", .form = "delete %o"},
    {"da", .form = "delete[] %o"},
    {"tw", .form = "throw %o"},
    {"tr", .form = "throw"},
    {"aw", .form = "co_await %o"},
    {"fpT", .form = "this"},
    {"so", .form = "%!t%e%z"},
    {"mc", .form = "(%t)%o%z"},
    {"u", .form = "%s(%a)"},
    {.code = ""},
};

const pt_code pt_builtin_forms[] = {
    {"Dn", .form = "decltype(nullptr)"},
    {"Da", .form = "auto"},
    {"Dc", .form = "decltype(auto)"},
    {"Dk", .form = "%n auto"},
    {"DK", .form = "%n decltype(auto)"},
    {"Du", .form = "char8_t"},
    {"Ds", .form = "char16_t"},
    {"Di", .form = "char32_t"},
    {"Dh", .form = "half"},
    {"Df", .form = "decimal32"},
    {"Dd", .form = "decimal64"},
    {"De", .form = "decimal128"},
    {"DF16b", .form = "std::bfloat16_t"},
    {"DF", .form = "_Float%d"},
    {.code = ""},
};

const pt_code pt_type_forms[] = {
    {"C", .form = "%t _Complex"},  {"G", .form = "%t _Imaginary"},
    {"DB", .form = "_BitInt(%d)"}, {"DU", .form = "unsigned _BitInt(%d)"},
    {"Dy", .form = "(%t)...[%e]"}, {"Ts", .form = "struct %n"},
    {"Tu", .form = "union %n"},    {"Te", .form = "enum %n"},
    {"u", .form = "%u"},           {.code = ""},
};

#define AT(letter) [(letter) - 'a']
#define TEXT(literal) {literal, sizeof(literal) - 1}

const pt_string pt_builtin_types[26] = {
    AT('a') = TEXT("signed char"), AT('b') = TEXT("bool"),
    AT('c') = TEXT("char"),        AT('d') = TEXT("double"),
    AT('e') = TEXT("long double"), AT('f') = TEXT("float"),
    AT('g') = TEXT("__float128"),  AT('h') = TEXT("unsigned char"),
    AT('i') = TEXT("int"),         AT('j') = TEXT("unsigned int"),
    AT('l') = TEXT("long"),        AT('m') = TEXT("unsigned long"),
    AT('n') = TEXT("__int128"),    AT('o') = TEXT("unsigned __int128"),
    AT('s') = TEXT("short"),       AT('t') = TEXT("unsigned short"),
    AT('v') = TEXT("void"),        AT('w') = TEXT("wchar_t"),
    AT('x') = TEXT("long long"),   AT('y') = TEXT("unsigned long long"),
    AT('z') = TEXT("..."),
};

const char *const pt_literal_suffixes[26] = {
    AT('i') = "", AT('j') = "u", AT('l') = "l", AT('m') = "ul", AT('x') = "ll", AT('y') = "ull",
};

const pt_abbreviation pt_abbreviations[26] = {
    AT('a') = {"std::allocator", "std::allocator", "allocator"},
    AT('b') = {"std::basic_string", "std::basic_string", "basic_string"},
    AT('s') = {"std::string",
               "std::basic_string<char, std::char_traits<char>, std::allocator<char> >",
               "basic_string"},
    AT('i') = {"std::istream", "std::basic_istream<char, std::char_traits<char> >",
               "basic_istream"},
    AT('o') = {"std::ostream", "std::basic_ostream<char, std::char_traits<char> >",
               "basic_ostream"},
    AT('d') = {"std::iostream", "std::basic_iostream<char, std::char_traits<char> >",
               "basic_iostream"},
};
