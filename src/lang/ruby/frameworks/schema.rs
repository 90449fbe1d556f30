//! The tables of `schema.rb`, whose columns are attributes of the models that are named after them.

use super::*;
use crate::facts::{Extent, Flags, SymbolKind, keys};
use crate::lang::ruby::rules::{members, names};
use crate::resolve::{Def, Lookup, Query, Resolver, Value};

/// The types of columns, by the class of their values.
const TYPES: [(&str, &str); 5] = [
    ("String", "string text citext uuid binary inet enum"),
    ("Integer", "integer bigint"),
    ("Float", "float decimal"),
    ("Time", "date datetime time timestamp"),
    ("TrueClass", "boolean"),
];

const NO_COLUMNS: &str =
    "index check_constraint foreign_key unique_constraint exclusion_constraint";

/// What Active Record adds to the name of a column to make further methods.
const ENDINGS: [&str; 3] = ["?", "_changed?", "_was"];

/// The hidden member that holds what a model gives as its `table_name`.
pub const TABLE_NAME: &str = "table name";

fn table_key(table: &str) -> String {
    format!("table:{}", camel_case(&singular(table)))
}

impl Extract<'_> {
    pub(super) fn schema(&mut self, block: Node<'_>) {
        self.facts.post(Posting::Key, keys::MACHINE_WRITTEN);
        for call in block.children_in(Field::Body).map(Call::new) {
            if let (true, Some(name)) = (call.name == "create_table", call.word(0)) {
                self.table(call, name);
            }
        }
    }

    fn table(&mut self, call: Call<'_>, name: Word<'_>) {
        let extent = Extent { name: name.at, ..call.node.extent(call.node, call.block()) };
        let table = self.facts.define(FrameId::NONE, name.text, SymbolKind::Struct, extent);
        let columns = self.facts.members_of(table);
        self.facts.post(Posting::Key, &table_key(name.text));

        let is_keyless = call.option("id").is_some_and(|it| it.text() == "false");
        if !is_keyless && call.option("primary_key").is_none() {
            self.facts.define(columns, "id", SymbolKind::Property, Extent::at(name.at));
        }

        let lines = call.block().into_iter().flat_map(|block| block.children_in(Field::Body));
        for column in lines.map(Call::new).filter(|column| !lists(NO_COLUMNS, column.name)) {
            let Some(name) = column.word(0) else { continue };
            let whole = column.node.extent(
                column.node.field(Field::Arguments).and_then(Node::first).unwrap_or(column.node),
                None,
            );
            let id = self.facts.define(
                columns,
                name.text,
                SymbolKind::Property,
                Extent { name: name.at, ..whole },
            );

            let class = TYPES.iter().find(|(_, types)| lists(types, column.name));
            let value = class.map_or(ExprId::UNKNOWN, |(class, _)| self.facts.builtin(class, &[]));
            let written = self.facts.parameter("value", ExprId::UNKNOWN, Flags::OPTIONAL);
            self.facts.set_value(id, value);
            self.facts.set_parameters(id, &[written]);
            for ending in ENDINGS {
                let name = [name.text, ending].concat();
                self.facts.generate(id, columns, &name, SymbolKind::Property, ExprId::UNKNOWN);
            }
        }
    }

    /// For `self.table_name = "name"`.
    pub(in super::super) fn note_table_name(&mut self, target: Node<'_>, value: Option<Node<'_>>) {
        let name = value.and_then(Word::quoted).filter(|_| target.text() == "self.table_name");
        if let Some((name, model)) = name.zip(self.routine.owner.some()) {
            let id = self.define_member(
                Some(model),
                TABLE_NAME,
                SymbolKind::Field,
                Side::Instance,
                Extent::at(name.at),
            );
            let text = self.facts.literal_text(name.text);
            self.facts.flag(id, Flags::HIDDEN);
            self.facts.set_value(id, text);
        }
    }
}

/// The table of the first class in a model's line of ancestors that has one.
pub fn table_of<'a>(r: &Resolver<'a>, line: &[Value<'a>], query: Query<'a>) -> Option<Def<'a>> {
    let named = |key: String| {
        let schema = r.posted(Posting::Key, &key, query.from).next()?;
        let mut tables = schema.facts.symbols().filter(|(_, it)| it.kind == SymbolKind::Struct);
        tables
            .find(|(_, it)| table_key(schema.facts.name(it.name)) == key)
            .map(|(id, _)| schema.def(id))
    };

    line.iter().find_map(|&level| {
        let Value::Object(model, _) = level else { return None };
        let given = members::own(r, level, TABLE_NAME).first().map(|&def| r.held_by(def.into()));
        match given {
            Some(Value::Text(table)) => named(table_key(table)),
            _ if model.kind() != SymbolKind::Class => None,
            _ => named(format!("table:{}", names::path_of(r, model).replace("::", "")))
                .or_else(|| named(format!("table:{}", model.name()))),
        }
    })
}

pub fn column<'a>(r: &Resolver<'a>, table: Def<'a>, query: Query<'a>) -> Lookup<'a> {
    let named = table.file.defs_named(query.name.trim_end_matches('='));
    let found = r.symbols(named.filter(|def| def.parent() == Some(table)).map(Into::into));
    if found != Lookup::Missing {
        r.infer();
    }
    found
}
