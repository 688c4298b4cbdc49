#include "base/demangle/demangle.h"

#include "base/text.h"

pt_string pt_symbol_of(pt_string name) {
    if (pt_ends_with(name, "]")) /* the colons of Objective-C belong to the name */
        return name;
    for (pt_string file, rest; pt_split(name, ':', &file, &rest);)
        name = rest;
    return name;
}
