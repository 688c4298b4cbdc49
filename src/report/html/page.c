#include "report/html/page.h"

#include "base/escape.h"

static const uint8_t base_style[] = {
#include "assets/base.css.inc"
};
static const uint8_t base_script[] = {
#include "assets/base.js.inc"
};

static void put_assets(pt_output *output, pt_html_assets assets) {
    for (; assets && *assets; assets++)
        pt_put(output, *assets);
}

void pt_html_put_styles(pt_output *output, pt_html_assets styles) {
    pt_put_bytes(output, base_style, sizeof base_style);
    put_assets(output, styles);
}

void pt_html_put_scripts(pt_output *output, pt_html_assets scripts) {
    pt_put_bytes(output, base_script, sizeof base_script);
    put_assets(output, scripts);
}

void pt_html_begin(pt_output *output, const pt_html_page *page) {
    pt_put(output, "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n");
    pt_put(output, page->head ? page->head : "");
    pt_put(output, "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                   "<link rel=\"icon\" href=\"data:,\">\n<title>");
    pt_put_markup_text(output, page->title);
    pt_put(output, "</title>\n");
    if (page->root) {
        pt_putf(output,
                "<link rel=\"stylesheet\" href=\"%s" PT_HTML_STYLE_FILE "\">\n"
                "<script src=\"%s" PT_HTML_SCRIPT_FILE "\"></script>\n",
                page->root, page->root);
    } else {
        pt_put(output, "<style>\n");
        pt_html_put_styles(output, page->styles);
        pt_put(output, "</style>\n<script>\n");
        pt_html_put_scripts(output, page->scripts);
        pt_put(output, "</script>\n");
    }
    pt_put(output, "</head>\n<body>\n<header class=\"top\">");
}

void pt_html_begin_main(pt_output *output) {
    pt_put(output, "<button id=\"theme\" class=\"control\" title=\"Light or dark (t)\">Theme"
                   "</button></header>\n<main>\n");
}

void pt_html_end(pt_output *output, const char *note) {
    pt_put(output, "</main>\n<footer>proftally " PT_VERSION);
    if (note) {
        pt_put(output, " &middot; ");
        pt_put_markup_text(output, pt_string_of(note));
    }
    pt_put(output, "</footer>\n</body>\n</html>\n");
}

void pt_html_put_url_path(pt_output *output, pt_string path) {
    for (size_t i = 0; i < path.size; i++) {
        char c = path.data[i];
        if ((c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '-' && c <= '9') || c == '_')
            pt_put_char(output, c);
        else
            pt_putf(output, "%%%02X", (uint8_t)c);
    }
}
