/* Usage: images THREADS ROUNDS   Each thread encodes, decodes and resizes a picture with stb. */
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_RESIZE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb/stb_image.h>
#include <stb/stb_image_resize.h>
#include <stb/stb_image_write.h>

#include "in_threads.h"

enum { SIDE = 512, CHANNELS = 3 };

static void work(int rounds) {
    unsigned char *pixels = malloc(SIDE * SIDE * CHANNELS);
    for (int i = 0; i < SIDE * SIDE * CHANNELS; i++)
        pixels[i] = (unsigned char)(i / SIDE / 7 * (i % 61));
    while (rounds--) {
        int size, width, height, channels;
        unsigned char *png = stbi_write_png_to_mem(pixels, 0, SIDE, SIDE, CHANNELS, &size);
        unsigned char *decoded = stbi_load_from_memory(png, size, &width, &height, &channels, 0);
        stbir_resize_uint8(decoded, width, height, 0, pixels, width / 2, height / 2, 0, channels);
        free(png);
        free(decoded);
    }
    free(pixels);
}
