/* Calls its functions in another order than that of their definitions. */
static volatile int work;

__attribute__((noinline)) void unused(void) { work += 1; }
__attribute__((noinline)) void finish(void) { work += 2; }
__attribute__((noinline)) static void serve(void) { work += 3; }
__attribute__((noinline)) void start(void) { work += 4; }

int main(void) {
    start();
    serve();
    finish();
    return 0;
}
