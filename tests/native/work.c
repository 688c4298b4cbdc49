/* A library whose true counts follow from its arguments. */
#ifdef _WIN32
__declspec(dllexport)
#endif
int step(int a, int b) {
    if (a && b)
        return 1;
    return 0;
}
