/* Tells the folders that build systems make, by the files that they leave there. */
#ifndef PT_COVERAGE_SELECT_BUILD_FOLDER_H
#define PT_COVERAGE_SELECT_BUILD_FOLDER_H

#include "base/bytes.h"

/*
 * The nearest top folder of a build at or above the absolute `path`, as a front part of it without
 * a slash at the end. Only those longer than `floor` bytes are tried. Empty if there is none.
 */
pt_string pt_find_build_folder(pt_string path, size_t floor);

#endif
