// What tree-sitter's interface makes slow or hides. This is compiled against its private headers, so its version is pinned.

#include <stddef.h>
#include <string.h>

#include "language.h"
#include "lexer.h"
#include "stack.h"
#include "tree.h"

// `Listed` in internals.rs.
typedef struct {
    uint32_t start, end, after;
    uint16_t kind, field;
    bool is_extra, is_missing;
} Listed;

// A node whose children are being listed. The hidden ones of the grammar are entered and not listed.
typedef struct {
    const Subtree *child, *end;
    const TSSymbol *aliases;
    const TSFieldMapEntry *fields, *fields_end;
    // Aliases and fields go by the position among the children that are no extras.
    uint32_t position;
    // What a hidden node passes on to its children.
    TSFieldId field;
    Listed *listed;
} Parent;

static inline TSFieldId field_at(const Parent *parent) {
    for (const TSFieldMapEntry *entry = parent->fields; entry < parent->fields_end; entry++) {
        if (entry->child_index == parent->position && !entry->inherited) return entry->field_id;
    }
    return parent->field;
}

// Writes at most `room` nodes in preorder, and returns their number.
uint32_t codegraph_list_nodes(TSNode root, Listed *nodes, uint32_t room) {
    const TSLanguage *language = root.tree->language;
    Array(Parent) outer = array_new();
    Parent parent = {.child = &root.tree->root, .end = &root.tree->root + 1};
    uint32_t count = 0, offset = 0;

    for (;;) {
        if (parent.child == parent.end) {
            if (parent.listed) parent.listed->after = count;
            if (outer.size == 0) break;
            parent = array_pop(&outer);
            continue;
        }

        Subtree node = *parent.child++;
        bool is_extra = ts_subtree_extra(node);
        TSSymbol alias = is_extra || !parent.aliases ? 0 : parent.aliases[parent.position];
        TSFieldId field = is_extra ? 0 : field_at(&parent);
        parent.position += !is_extra;

        uint32_t start = offset + ts_subtree_padding(node).bytes;
        uint32_t end = start + ts_subtree_size(node).bytes;
        Listed *listed = NULL;
        if ((alias || ts_subtree_visible(node) || count == 0) && count < room) {
            TSSymbol kind = ts_language_public_symbol(language, alias ? alias : ts_subtree_symbol(node));
            listed = &nodes[count++];
            *listed = (Listed){start, end, count, kind, field, is_extra, ts_subtree_missing(node)};
        }

        if (ts_subtree_visible_child_count(node) == 0) {
            offset = end;
            continue;
        }
        array_push(&outer, parent);
        parent = (Parent){
            .child = ts_subtree_children(node),
            .end = ts_subtree_children(node) + node.ptr->child_count,
            .aliases = ts_language_alias_sequence(language, node.ptr->production_id),
            .field = listed ? 0 : field,
            .listed = listed,
        };
        ts_language_field_map(language, node.ptr->production_id, &parent.fields, &parent.fields_end);
    }

    array_delete(&outer);
    return count;
}

// A copy of the language in which every state has a full row of the parse table, or the language itself if those
// would take more than `most_bytes`. The copy is never freed.
const TSLanguage *codegraph_with_full_rows(const TSLanguage *language, size_t most_bytes) {
    size_t width = language->symbol_count, cells = width * language->state_count;
    if (cells * sizeof(uint16_t) > most_bytes) return language;

    uint16_t *table = ts_calloc(cells, sizeof(uint16_t));
    memcpy(table, language->parse_table, language->large_state_count * width * sizeof(uint16_t));
    for (uint32_t state = language->large_state_count; state < language->state_count; state++) {
        LookaheadIterator cell = ts_language_lookaheads(language, (TSStateId)state);
        while (ts_lookahead_iterator__next(&cell)) table[state * width + cell.symbol] = cell.table_value;
    }

    // An older grammar's struct ends early.
    bool is_whole = language->abi_version >= LANGUAGE_VERSION_WITH_RESERVED_WORDS;
    TSLanguage *copy = ts_calloc(1, sizeof(TSLanguage));
    memcpy(copy, language, is_whole ? sizeof(TSLanguage) : offsetof(TSLanguage, name));
    copy->parse_table = table;
    copy->large_state_count = language->state_count;
    return copy;
}

// How `struct TSParser` starts. No header has it.
typedef struct {
    Lexer lexer;
    Stack *stack;
} ParserStart;

uint32_t codegraph_error_cost(const TSParser *parser) {
    const Stack *stack = ((const ParserStart *)parser)->stack;
    return ts_stack_version_count(stack) == 0 ? 0 : ts_stack_error_cost(stack, 0);
}
