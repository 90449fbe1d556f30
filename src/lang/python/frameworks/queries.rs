//! The fields that a query of Django names: `filter(owner__name__startswith=…)`, `order_by("-age")`.

use super::*;
use crate::facts::Position;

const TAKE_KEYWORDS: &str =
    "filter exclude get aget create acreate update get_or_create update_or_create";
const TAKE_STRINGS: &str = "order_by values values_list only defer select_related prefetch_related";

impl Extract<'_> {
    pub(super) fn query_call(&mut self, call: Called<'_>) {
        let takes = |methods: &str| methods.split(' ').any(|method| method == call.name);
        let query = match call.name {
            "get_object_or_404" | "get_list_or_404" => {
                call.argument(self.facts, 0, "").map(|it| it.1)
            }
            _ => call.receiver_node().map(|_| call.receiver),
        };
        let Some(query) = query else { return };
        let takes_keywords = call.name.ends_with("_or_404") || takes(TAKE_KEYWORDS);
        if !takes_keywords && !takes(TAKE_STRINGS) {
            return;
        }

        for argument in call.node.children_in(Field::Arguments) {
            let keyword =
                argument.field(Field::Name).filter(|_| argument.is(Kind::KeywordArgument));
            if let Some(path) = if takes_keywords { keyword } else { plain_string(argument) } {
                self.field_path(query, path);
            }
        }
    }

    fn field_path(&mut self, mut holder: ExprId, path: Node<'_>) {
        let (names, start) = (path.text().trim_start_matches('-'), path.position());
        let mut column = start.column + (path.text().len() - names.len()) as u32;

        for name in names.split("__").take_while(|name| is_identifier(name)) {
            let text = self.facts.literal_text(name);
            holder = self.facts.operation(Operator::ModelField, &[holder, text]);
            self.facts.refer_by_text(
                django::ORIGIN,
                name,
                Position { column, ..start },
                holder,
                Role::Read,
            );
            self.facts.set_written(holder, name);
            column += name.len() as u32 + 2;
        }
    }
}
