#include "report/quotes.h"

#include "base/escape.h"
#include "base/text.h"
#include "coverage/select/lexer.h"

/* These keep the work for one quote small, whatever the macros hold. */
enum {
    QUOTE_LIMIT = 100,
    TEXT_LIMIT = 1024,
    DEPTH_LIMIT = 16,
    SEARCH_LIMIT = 4096,
    OPERAND_LIMIT = 64
};

/* `*source` is NULL if it cannot be read, which is reported where that file is listed. */
static pt_error *find_source(const pt_explainer *self, pt_source_file *file,
                             const pt_source_text **source) {
    *source = self->source;
    pt_error *error = file == self->file ? NULL : pt_source_cached(file, source);
    if (!error || error->code == PT_ERROR_NO_MEMORY)
        return error;
    pt_error_free(error);
    *source = NULL;
    return NULL;
}

pt_error *pt_find_excerpt(const pt_explainer *self, const pt_quoted_range *range,
                          pt_excerpt *found) {
    *found = (pt_excerpt){pt_string_of(""), pt_string_of("")};
    const pt_source_text *source;
    PT_TRY(find_source(self, range->function->parts[range->part].file, &source));
    const char *first = source ? pt_source_at(source, range->start) : NULL;
    const char *last = source ? pt_source_at(source, range->end) : NULL;
    size_t indent = range->start.column - 1;
    if (first && last > first)
        *found = (pt_excerpt){{first - indent, indent}, {first, (size_t)(last - first)}};
    return NULL;
}

static pt_lexer lexer_at(const pt_source_text *source, pt_position position) {
    const char *at = source ? pt_source_at(source, position) : NULL;
    size_t size = at ? (size_t)(source->text.items + source->text.count - at) : 0;
    return pt_lexer_in_macro((pt_string){at, PT_MIN(size, TEXT_LIMIT)}, false);
}

/* What stands in the parentheses after the name that comes next. Empty if there are none. */
static pt_string list_after_name(pt_lexer lexer) {
    if (pt_next_token(&lexer).kind != PT_TOKEN_WORD || !pt_take_sign(&lexer, "("))
        return pt_string_of("");
    const char *start = lexer.at;
    return pt_skip_brackets(&lexer) ? (pt_string){start, (size_t)(lexer.at - 1 - start)}
                                    : pt_string_of("");
}

/* As for the preprocessor, only parentheses hide a comma. */
static pt_string take_list_item(pt_string *list) {
    pt_lexer lexer = pt_lexer_in_macro(*list, false);
    pt_token token;
    for (size_t depth = 0; (token = pt_next_token(&lexer)).kind != PT_TOKEN_END &&
                           (depth || !pt_is_sign(token, ","));)
        depth = depth + pt_is_sign(token, "(") - pt_is_sign(token, ")");
    pt_string item = {list->data, (size_t)(token.text.data - list->data)};
    *list = (pt_string){lexer.at, (size_t)(lexer.end - lexer.at)};
    pt_lexer within = pt_lexer_in_macro(item, false); /* it may start on a continued line */
    const char *start = pt_peek_token(within).text.data;
    return pt_trim((pt_string){start, (size_t)(within.end - start)});
}

/* The parameters of the #define that holds a line. */
static pt_string parameters_around(const pt_source_text *source, uint32_t line) {
    if (!source || line == 0 || line > source->line_count)
        return pt_string_of("");
    for (uint32_t steps = 0;
         line > 1 && steps < SEARCH_LIMIT && pt_ends_with(pt_source_line(source, line - 1), "\\");
         steps++)
        line--;
    pt_string text = pt_source_line(source, line), head, parameters;
    if (!pt_split(text, '(', &head, &text) || !head.size || pt_is_space(head.data[head.size - 1]))
        return pt_string_of("");
    head = pt_trim(head);
    bool is_directive = pt_consume_prefix(&head, "#");
    head = pt_trim(head);
    if (!is_directive || !pt_consume_prefix(&head, "define"))
        return pt_string_of("");
    head = pt_trim(head);
    if (memchr(head.data, ' ', head.size) || memchr(head.data, '\t', head.size))
        return pt_string_of(""); /* the parenthesis is part of the body */
    text.size = PT_MIN((size_t)(source->text.items + source->text.count - text.data), TEXT_LIMIT);
    return pt_split(text, ')', &parameters, &text) ? parameters : pt_string_of("");
}

static bool may_be_parameter(pt_token token, pt_string parameters) {
    return token.kind == PT_TOKEN_WORD &&
           (pt_contains(parameters, token.text) || *token.text.data == '_');
}

static bool may_have_parameter(const pt_source_text *source, uint32_t line, pt_string text) {
    pt_string parameters = parameters_around(source, line);
    for (pt_lexer lexer = pt_lexer_in_macro(text, false); parameters.size && lexer.at != lexer.end;)
        if (may_be_parameter(pt_next_token(&lexer), parameters))
            return true;
    return false;
}

/* The macro uses that lead from a function's own text to one of its parts. */
typedef struct {
    const pt_explainer *explainer;
    const pt_coverage_function *function;
    const pt_region *uses[DEPTH_LIMIT];
    size_t depth, steps;
    char text[TEXT_LIMIT];
    size_t size;
} expander;

static bool find_uses(expander *self, const pt_region *use, uint32_t part) {
    if (use->kind != PT_REGION_EXPANSION || use->expanded_part > part || self->depth == DEPTH_LIMIT)
        return false;
    self->uses[self->depth++] = use;
    if (use->expanded_part == part)
        return true;
    const pt_part *inner = &self->function->parts[use->expanded_part];
    for (uint32_t i = inner->first_region;
         i < inner[1].first_region && self->steps++ < SEARCH_LIMIT; i++)
        if (find_uses(self, &self->function->regions[i], part))
            return true;
    self->depth--;
    return false;
}

static void append(expander *self, const char *start, const char *end) {
    size_t size = PT_MIN((size_t)(end - start), sizeof self->text - self->size);
    memcpy(self->text + self->size, start, size);
    self->size += size;
}

/* The place of `word` among the parameters, as the arguments from there on. */
static bool find_argument(pt_string word, pt_string parameters, pt_string arguments,
                          pt_string *found) {
    while (parameters.size && arguments.size) {
        pt_string parameter = take_list_item(&parameters);
        if (pt_string_equal(parameter, pt_string_of("..."))) {
            *found = pt_trim(arguments);
            return pt_string_equal(word, pt_string_of("__VA_ARGS__"));
        }
        *found = take_list_item(&arguments);
        if (pt_string_equal(word, parameter))
            return true;
    }
    return false;
}

/* Appends `text`, which is from `line` behind `depth` uses, with arguments for its parameters. */
static pt_error *expand(expander *self, size_t depth, uint32_t line, pt_string text) {
    const pt_part *parts = self->function->parts;
    if (depth == 0) {
        append(self, text.data, text.data + text.size);
        return NULL;
    }
    const pt_region *use = self->uses[depth - 1];
    const pt_source_text *definition = NULL, *outer = NULL;
    PT_TRY(find_source(self->explainer, parts[use->expanded_part].file, &definition));
    pt_string parameters = parameters_around(definition, line), arguments = pt_string_of("");
    const char *done = text.data;
    pt_lexer lexer = pt_lexer_in_macro(text, false);
    for (pt_token token; parameters.size && self->size < sizeof self->text &&
                         self->steps++ < 2 * SEARCH_LIMIT &&
                         (token = pt_next_token(&lexer)).kind != PT_TOKEN_END;) {
        pt_string argument;
        if (!may_be_parameter(token, parameters))
            continue;
        if (!outer) {
            uint32_t part = depth > 1 ? self->uses[depth - 2]->expanded_part : PT_MAIN_PART;
            PT_TRY(find_source(self->explainer, parts[part].file, &outer));
            arguments = list_after_name(lexer_at(outer, use->start));
        }
        if (!find_argument(token.text, parameters, arguments, &argument))
            continue;
        append(self, done, token.text.data);
        PT_TRY(expand(self, depth - 1, use->start.line, argument));
        done = lexer.at;
    }
    append(self, done, text.data + text.size);
    return NULL;
}

/* Splits at the last `||` outside brackets, or else at the last `&&`. */
static bool split_at_operator(pt_string text, pt_string sides[2]) {
    bool found = false, has_or = false;
    pt_lexer lexer = pt_lexer_in_macro(text, false);
    for (pt_lexer before = lexer; before.at != before.end; before = lexer) {
        pt_token token = pt_next_token(&lexer);
        bool is_doubled =
            pt_is_sign(token, "|&") && lexer.at != lexer.end && *lexer.at == *token.text.data;
        bool is_or = (is_doubled && *lexer.at == '|') || pt_is_word(token, " or ");
        lexer.at += is_doubled;
        if (pt_is_sign(token, "?") || (pt_is_sign(token, "([{") && !pt_skip_brackets(&lexer)))
            return false;
        if (!is_or && (has_or || !(is_doubled || pt_is_word(token, " and "))))
            continue;
        sides[0] = pt_trim((pt_string){text.data, (size_t)(token.text.data - text.data)});
        sides[1] = pt_trim((pt_string){lexer.at, (size_t)(lexer.end - lexer.at)});
        found = true;
        has_or |= is_or;
    }
    return found;
}

/* Like clang, this looks through parentheses, and through a `!` before them. */
static bool split_operation(pt_string text, pt_string sides[2]) {
    while (!split_at_operator(text, sides)) {
        pt_lexer lexer = pt_lexer_in_macro(text, false);
        while (pt_take_sign(&lexer, "!"))
            continue;
        if (!pt_take_sign(&lexer, "("))
            return false;
        const char *start = lexer.at;
        if (!pt_skip_brackets(&lexer) || pt_peek_token(lexer).kind != PT_TOKEN_END)
            return false;
        text = (pt_string){start, (size_t)(lexer.at - 1 - start)};
    }
    return true;
}

typedef struct {
    bool is_in_text_order;
    pt_string items[OPERAND_LIMIT];
    size_t count; /* which may be more than it holds */
} operands;

static void add_operand(operands *list, pt_string text) {
    if (list->count < OPERAND_LIMIT)
        list->items[list->count] = text;
    list->count++;
}

/* False if `text` is no operation. Clang lists the operands of an operator after all within them.
 */
static bool list_operands(operands *list, pt_string text) {
    pt_string sides[2];
    if (!split_operation(text, sides))
        return false;
    bool is_plain[2];
    for (size_t i = 0; i < 2; i++)
        if ((is_plain[i] = !list_operands(list, sides[i])) && list->is_in_text_order)
            add_operand(list, sides[i]);
    for (size_t i = 0; i < 2; i++)
        if (is_plain[i] && !list->is_in_text_order)
            add_operand(list, sides[i]);
    return true;
}

/* Narrows `*text` to the range's operand, if it has as many as there are copies of the range. */
static bool choose_operand(const pt_quoted_range *range, pt_string *text) {
    operands list = {.is_in_text_order = range->is_of_decision};
    if (!list_operands(&list, *text) || list.count != range->copy_count ||
        list.count > OPERAND_LIMIT)
        return false;
    *text = list.items[range->copy];
    return true;
}

/* `*text` starts with the use of a system macro. It becomes an operand, or the macro's name. */
static bool choose_in_arguments(const pt_quoted_range *range, pt_string *text) {
    pt_lexer lexer = pt_lexer_in_macro(*text, false);
    size_t fitting = 0;
    for (pt_string list = list_after_name(lexer); range->is_of_decision && list.size;) {
        pt_string argument = take_list_item(&list);
        if (choose_operand(range, &argument) && !fitting++)
            *text = argument;
    }
    if (fitting != 1)
        *text = pt_next_token(&lexer).text;
    return fitting == 1;
}

static bool is_blank_at(pt_string text, size_t i) {
    bool continues_line = text.data[i] == '\\' && i + 1 < text.size &&
                          (text.data[i + 1] == '\n' || text.data[i + 1] == '\r');
    return continues_line || pt_is_space(text.data[i]);
}

static void put_quote(const pt_explainer *self, pt_string text) {
    enum { LONGEST_CHARACTER = 4 };
    char line[QUOTE_LIMIT + LONGEST_CHARACTER];
    size_t size = 0, i = 0;
    for (; i < text.size && size < sizeof line; i++) {
        if (size >= QUOTE_LIMIT && ((uint8_t)text.data[i] & 0xc0) != 0x80)
            break;
        if (!is_blank_at(text, i))
            line[size++] = text.data[i];
        else if (size && line[size - 1] != ' ')
            line[size++] = ' ';
    }
    pt_put(self->output, self->is_markup ? "<code>" : "`");
    (self->is_markup ? pt_put_markup_text : pt_put_printable)(self->output,
                                                              (pt_string){line, size});
    pt_put(self->output, i < text.size ? "..." : "");
    pt_put(self->output, self->is_markup ? "</code>" : "`");
}

pt_error *pt_quote_range(const pt_explainer *self, const pt_quoted_range *range) {
    const pt_coverage_function *function = range->function;
    const pt_part *part = &function->parts[range->part];
    pt_excerpt found;
    PT_TRY(pt_find_excerpt(self, range, &found));
    pt_string text = found.text;
    bool is_of_system = pt_position_key(range->start) == pt_position_key(range->end);
    const pt_source_text *source;
    PT_TRY(find_source(self, part->file, &source));
    if (is_of_system) {
        pt_lexer lexer = lexer_at(source, range->start);
        text = (pt_string){lexer.at, (size_t)(lexer.end - lexer.at)};
    }

    expander macros;
    macros.explainer = self;
    macros.function = function;
    macros.depth = macros.steps = macros.size = 0;
    if (!self->keeps_parameters && range->part != PT_MAIN_PART && part->site != PT_NO_SITE &&
        may_have_parameter(source, range->start.line, text) &&
        find_uses(&macros, &function->regions[part->site], range->part)) {
        PT_TRY(expand(&macros, macros.depth, range->start.line, text));
        text = (pt_string){macros.text, macros.size};
    }
    /* In a function's own text, copies come from a pack expansion and are all the same. */
    bool is_exact = is_of_system ? choose_in_arguments(range, &text)
                                 : range->copy_count == 1 || range->part == PT_MAIN_PART ||
                                       choose_operand(range, &text);
    if (!is_exact && range->is_of_decision)
        pt_putf(self->output, "operand %u in ", (unsigned)range->copy + 1);
    else if (!is_exact || !text.size)
        pt_put(self->output, "a condition in ");
    if (text.size)
        put_quote(self, text);
    else
        pt_put(self->output, "a macro");
    return NULL;
}
