#include "report/html/unstamped.h"

#include "base/escape.h"
#include "base/path.h"
#include "base/text.h"
#include "report/listing_options.h"

/* Moves past the next `end`, and gives what came before it. */
static bool take_until(pt_string *text, const char *end, pt_string *before) {
    const char *found = pt_memmem(text->data, text->size, end, strlen(end));
    if (!found)
        return false;
    *before = (pt_string){text->data, (size_t)(found - text->data)};
    *text = (pt_string){found, text->size - before->size};
    return pt_consume_prefix(text, end);
}

pt_string pt_html_shared_folder_of(pt_string index) {
    pt_string before, folder;
    return take_until(&index, " <code class=\"muted\">", &before) &&
                   take_until(&index, "</code></h1>", &folder)
               ? folder
               : pt_string_of("");
}

static bool take_way_to_top(pt_string *head, const char *name) {
    for (; *name; name++)
        if (*name == '/' && !pt_consume_prefix(head, "../"))
            return false;
    return true;
}

/* Up to the heading. */
static bool take_frame(pt_string *head, const char *name, pt_string *title) {
    return pt_consume_prefix(
               head, "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                     "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                     "<link rel=\"icon\" href=\"data:,\">\n<title>") &&
           take_until(head, "</title>\n<link rel=\"stylesheet\" href=\"", title) &&
           take_way_to_top(head, name) && pt_consume_prefix(head, "style.css\">\n<script src=\"") &&
           take_way_to_top(head, name) &&
           pt_consume_prefix(head,
                             "control.js\"></script>\n</head>\n<body>\n<header class=\"top\"><h1>");
}

/* Such as "other/12.html", for a source whose path would not do. */
static bool is_numbered(pt_string name) {
    pt_string number, extension;
    return pt_consume_prefix(&name, "other/") && pt_split(name, '.', &number, &extension) &&
           pt_parse_u64(number, 10, &(uint64_t){0}) &&
           pt_string_equal(extension, pt_string_of("html"));
}

/* A folder's page has the report's title, and ends its heading with a link to itself. */
static pt_string folder_in_heading(pt_string head) {
    pt_string heading = pt_string_of("");
    for (bool found = take_until(&head, "</a></h1>", &heading); found;)
        found = take_until(&heading, "\">", &head);
    return heading;
}

pt_error *pt_html_is_unstamped_page(pt_string head, const char *name, pt_string shared_folder,
                                    bool *is_page) {
    pt_string title;
    bool has_frame = take_frame(&head, name, &title);
    *is_page = has_frame && is_numbered(pt_string_of(name));
    bool is_index = pt_ends_with(pt_string_of(name), "/index.html");
    if (has_frame && is_index)
        title = folder_in_heading(head);

    PT_SCOPED(pt_output_free) pt_output place = {0}, source = {0}, page = {0};
    pt_put_markup_text(&place, pt_string_of(name));
    pt_put_char(&place, '\0');
    PT_TRY(pt_output_finish(&place));
    for (size_t size = 0; has_frame && !*is_page && size <= shared_folder.size; size++) {
        if (size && shared_folder.data[size - 1] != '/')
            continue;
        source.size = page.size = 0;
        pt_putf(&source, "%.*s%.*s%s%c", (int)size, shared_folder.data, PT_STRING_ARGS(title),
                is_index ? "index" : "", '\0');
        PT_TRY(pt_output_finish(&source));
        pt_put_page_path(&page, source.data, ".html");
        PT_TRY(pt_output_finish(&page));
        *is_page = strcmp(page.data, place.data) == 0;
    }
    return NULL;
}
