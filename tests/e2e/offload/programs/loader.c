/* Opens a library privately, as Python does, so that libomptarget is not in the global scope. */
#include <dlfcn.h>

int main(int argc, char **argv) {
    ((void (*)(void))dlsym(dlopen(argv[1], RTLD_NOW | RTLD_LOCAL), "work"))();
}
