/*
 * A place that is marked as never reached takes its labels and the rest of its block with it, and
 * the one way that leads there. A statement before the marker is ordinary code, and so is the way
 * to that.
 */
#include "coverage/select/unreached.h"

/* How many tokens a search passes, and how deep a condition nests. Both keep the work linear. */
enum { REACH = 1000, DEPTH_LIMIT = 16 };

/* The first and the last token are of the kind PT_TOKEN_END, and no search goes past them. */
typedef struct {
    pt_marks *marks;
    const pt_paired_token *tokens;
    const char *reason;
    pt_function_group functions; /* those that hold the statement which leads to the marker */
} follower;

static pt_error *read_tokens(const pt_marks *marks, pt_paired_tokens *tokens) {
    PT_SCOPED(pt_vector_release) PT_VECTOR(size_t) open = {0};
    pt_lexer lexer = pt_lexer_from(marks, marks->source.text.items);
    PT_TRY_ALLOC(PT_PUSH(tokens, (pt_paired_token){{PT_TOKEN_END, {lexer.at, 0}}, 0}));
    pt_token token;
    do {
        size_t index = tokens->count, partner = index;
        token = pt_next_token(&lexer);
        if (pt_is_sign(token, "([{"))
            PT_TRY_ALLOC(PT_PUSH(&open, index));
        if (pt_is_sign(token, ")]}") && open.count) {
            partner = open.items[--open.count];
            tokens->items[partner].partner = index;
        }
        PT_TRY_ALLOC(PT_PUSH(tokens, (pt_paired_token){token, partner}));
    } while (token.kind != PT_TOKEN_END);
    return NULL;
}

static size_t first_token_from(const pt_paired_tokens *tokens, const char *at) {
    size_t first = 1;
    for (size_t end = tokens->count - 1; first < end;) {
        size_t middle = (first + end) / 2;
        if (tokens->items[middle].token.text.data < at)
            first = middle + 1;
        else
            end = middle;
    }
    return first;
}

static bool is_sign(const follower *self, size_t index, const char *signs) {
    return pt_is_sign(self->tokens[index].token, signs);
}

static bool is_word(const follower *self, size_t index, const char *words) {
    return pt_is_word(self->tokens[index].token, words);
}

static const char *start_of(const follower *self, size_t index) {
    return self->tokens[index].token.text.data;
}

static const char *end_of(const follower *self, size_t index) {
    return start_of(self, index) + self->tokens[index].token.text.size;
}

static pt_position position_of(const follower *self, const char *at) {
    return pt_source_position(&self->marks->source, at);
}

static uint64_t key_of(const follower *self, const char *at) {
    return pt_position_key(position_of(self, at));
}

static bool is_in(pt_position at, uint64_t start, uint64_t end) {
    return start <= pt_position_key(at) && pt_position_key(at) < end;
}

/* The instantiations of the innermost function around a token. There may be none. */
static pt_function_group functions_around(const follower *self, size_t index) {
    const pt_source_file *file = self->marks->file;
    pt_position at = position_of(self, start_of(self, index));
    size_t after = 0;
    for (size_t end = file->group_count; after < end;) {
        size_t middle = (after + end) / 2;
        if (pt_position_key(file->groups[middle].functions[0]->start) <= pt_position_key(at))
            after = middle + 1;
        else
            end = middle;
    }
    for (int left = REACH; after && left; after--, left--)
        if (file->groups[after - 1].functions[0]->end_line >= at.line)
            return file->groups[after - 1];
    return (pt_function_group){0};
}

/* The branch of an operand from `start` to `end`: its own, or the only one in its macro. */
static pt_branch *find_branch(const pt_coverage_function *function, uint64_t start, uint64_t end) {
    pt_branch *found = NULL;
    size_t count = 0;
    for (pt_branch *branch = function->branches;
         branch < function->branches + function->branch_count; branch++) {
        if (!is_in(pt_site_of(function, branch->part, branch->start), start, end))
            continue;
        if (branch->part == PT_MAIN_PART && pt_position_key(branch->start) == start &&
            pt_position_key(branch->end) == end)
            return branch;
        found = branch;
        count++;
    }
    return count == 1 && found->part != PT_MAIN_PART ? found : NULL;
}

/* A decision that can have only one result has no pairs of test vectors. */
static void waive_decision_of(const pt_coverage_function *function, const pt_branch *branch) {
    for (uint32_t i = 0; i < function->decision_count; i++) {
        const pt_decision *decision = &function->decisions[i];
        bool has_branch = false;
        for (uint32_t j = 0; j < decision->condition_count; j++)
            has_branch |=
                decision->conditions[j].part == branch->part &&
                pt_position_key(decision->conditions[j].start) == pt_position_key(branch->start);
        for (uint32_t j = 0; has_branch && j < decision->condition_count; j++)
            decision->conditions[j].has_no_pair |= !decision->conditions[j].covered;
    }
}

/* A sum unfolds an outcome that another input has had. */
static void spare_operand(const follower *self, size_t first, size_t last, bool outcome) {
    uint64_t start = key_of(self, start_of(self, first)), end = key_of(self, end_of(self, last));
    for (size_t i = 0; i < self->functions.count; i++) {
        pt_branch *branch = find_branch(self->functions.functions[i], start, end);
        if (!branch || (outcome ? branch->true_count : branch->false_count))
            continue;
        *(outcome ? &branch->true_folded : &branch->false_folded) = true;
        waive_decision_of(self->functions.functions[i], branch);
    }
}

/*
 * A case's false outcome is that any other was taken, and the marker may be the only other. This
 * hides no miss, since each of the others has an outcome of its own.
 */
static void spare_other_cases(const follower *self, size_t open) {
    uint64_t start = key_of(self, start_of(self, open));
    uint64_t end = key_of(self, start_of(self, self->tokens[open].partner));
    pt_function_group group = functions_around(self, open);
    for (size_t i = 0; i < group.count; i++)
        for (uint32_t j = 0; j < group.functions[i]->parts[1].first_branch; j++) {
            pt_branch *branch = &group.functions[i]->branches[j];
            const char *text =
                branch->true_count && !branch->false_count && is_in(branch->start, start, end)
                    ? pt_source_at(&self->marks->source, branch->start)
                    : NULL;
            branch->false_folded |=
                text &&
                pt_is_word(pt_peek_token(pt_lexer_from(self->marks, text)), " case default ");
        }
}

/* The bracket that opens the block around a token, or 0. */
static size_t start_of_block(const follower *self, size_t index) {
    for (int left = REACH; --index && left; left--) {
        if (self->tokens[index].partner > index)
            return index;
        index = self->tokens[index].partner;
    }
    return 0;
}

/* The first `signs` from `first` up to `end` that is outside brackets, or `end`. */
static size_t find_operator(const follower *self, size_t first, size_t end, const char *signs) {
    for (size_t i = first; i < end; i = PT_MAX(i, self->tokens[i].partner) + 1)
        if (is_sign(self, i, signs) && strncmp(start_of(self, i), signs, strlen(signs)) == 0)
            return i;
    return end;
}

/* Spares the outcomes after which the condition from `first` up to `end` is at once `result`. */
static void spare_outcomes(const follower *self, size_t first, size_t end, bool result, int depth) {
    if (first >= end || depth > DEPTH_LIMIT || find_operator(self, first, end, "?") != end)
        return;
    const char *joint = find_operator(self, first, end, "||") != end ? "||" : "&&";
    if (find_operator(self, first, end, joint) != end) {
        for (size_t next; first < end; first = next + 2) {
            next = find_operator(self, first, end, joint);
            if (next == end || result == (*joint == '|'))
                spare_outcomes(self, first, next, result, depth + 1);
        }
        return;
    }
    /* An operand has a branch with or without its parentheses. One that joins others has none. */
    spare_operand(self, first, end - 1, result);
    size_t open = first + is_sign(self, first, "!");
    if (is_sign(self, open, "(") && self->tokens[open].partner == end - 1)
        spare_outcomes(self, open + 1, end - 1, result == (open == first), depth + 1);
}

/* `head` is the word that starts an `if`, a loop or a `switch`. */
static pt_error *spare_way_from(follower *self, size_t head, bool result) {
    size_t first = head + 2, end = self->tokens[head + 1].partner;
    if (is_word(self, head, " switch ")) { /* without a default, its value has that branch */
        spare_other_cases(self, end + 1);
        return pt_exclude_text(self->marks, start_of(self, first), start_of(self, first) + 1,
                               PT_SPARES_CODE, 0, self->reason);
    }
    self->functions = functions_around(self, head);
    size_t semicolon = find_operator(self, first, end, ";");
    if (semicolon != end)
        spare_outcomes(self, semicolon + 1, find_operator(self, semicolon + 1, end, ";"), result,
                       0);
    else
        spare_outcomes(self, first, end, result, 0);
    return NULL;
}

/* The word that starts the head which ends with the token `last`, or 0. */
static size_t head_ending_at(const follower *self, size_t last, const char *words) {
    size_t open = self->tokens[last].partner;
    return is_sign(self, last, ")") && open < last && is_word(self, open - 1, words) ? open - 1 : 0;
}

/* The outermost head of the statement that ends with `last`, or only its innermost `if`; or 0. */
static size_t head_of_statement(const follower *self, size_t last, bool wants_if) {
    size_t head = 0, i = self->tokens[last].partner - 1;
    for (int left = REACH; i && left && !is_sign(self, i, ";{}") && !is_word(self, i, " else ");
         left--, i = PT_MIN(i, self->tokens[i].partner) - 1) {
        size_t found = head_ending_at(self, i, wants_if ? " if " : " if for while switch ");
        if (found && wants_if)
            return found;
        head = found ? found : head;
    }
    return head;
}

/* Where the `case` or `default` label starts that ends with the token `last`, or 0. */
static size_t label_ending_at(const follower *self, size_t last) {
    if (!is_sign(self, last, ":"))
        return 0;
    for (size_t i = last - 1; i && last - i < REACH && !is_sign(self, i, ";{}?"); i--) {
        if (is_word(self, i, " case default "))
            return i;
        if (is_sign(self, i, ":") && !is_sign(self, i - 1, ":") && !is_sign(self, i + 1, ":"))
            break;
    }
    return 0;
}

/* A jump may lead here. */
static bool is_label(const follower *self, size_t index) {
    return is_word(self, index, " case default ") ||
           (self->tokens[index].token.kind == PT_TOKEN_WORD && is_sign(self, index - 1, ";{}") &&
            is_sign(self, index + 1, ":") && !is_sign(self, index + 2, ":"));
}

/* The last token of the statements from `last` on, up to a label or the end of their block. */
static size_t end_of_statements(const follower *self, size_t last) {
    size_t depth = 0;
    for (size_t i = last + 1, limit = last + REACH; i < limit && !is_label(self, i); i++) {
        pt_token_kind kind = self->tokens[i].token.kind;
        if (kind == PT_TOKEN_END || kind == PT_TOKEN_DIRECTIVE || (!depth && is_sign(self, i, "}")))
            break;
        depth += is_sign(self, i, "{");
        depth -= is_sign(self, i, "}");
        last = !depth && is_sign(self, i, ";}") ? i : last;
    }
    return last;
}

/* Moves `*first` back over the labels, braces and `else` that lead only to it. */
static pt_error *follow_back(follower *self, size_t *first) {
    bool has_label = false;
    for (;;) {
        size_t before = *first - 1 - is_sign(self, *first - 1, "{");
        size_t label = label_ending_at(self, before);
        if (label) {
            *first = label;
            has_label = true;
            continue;
        }
        if (has_label) {
            spare_other_cases(self, start_of_block(self, *first));
            return NULL;
        }
        bool is_else = is_word(self, before, " else ") && is_sign(self, before - 1, ";}");
        size_t head = head_ending_at(self, before, " if ");
        if (head) {
            *first = before + 1;
            return spare_way_from(self, head, true);
        }
        if (is_else || is_sign(self, *first - 1, ";}"))
            head = head_of_statement(self, before - is_else, is_else);
        *first = is_else ? before : *first;
        return head ? spare_way_from(self, head, false) : NULL;
    }
}

pt_error *pt_follow_unreached_marker(pt_marks *marks, pt_paired_tokens *tokens, pt_string *marker,
                                     const char *reason) {
    if (!tokens->count)
        PT_TRY(read_tokens(marks, tokens));
    follower self = {.marks = marks, .tokens = tokens->items, .reason = reason};
    size_t first = first_token_from(tokens, marker->data);
    size_t last = first_token_from(tokens, marker->data + marker->size);
    bool is_in_block = is_sign(&self, first - 1, ";{}") || label_ending_at(&self, first - 1);
    /* Otherwise it is in a comment, a directive or an expression. */
    if (start_of(&self, first) != marker->data || !is_sign(&self, last, ";") ||
        !(is_in_block || is_word(&self, first - 1, " else ") ||
          head_ending_at(&self, first - 1, " if ")))
        return NULL;
    last = is_in_block ? end_of_statements(&self, last) : last;
    PT_TRY(follow_back(&self, &first));
    *marker =
        (pt_string){start_of(&self, first), (size_t)(end_of(&self, last) - start_of(&self, first))};
    return NULL;
}
