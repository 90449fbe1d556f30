//! The code that attributes name for a derive to call: `#[serde(default = "f")]`, `#[arg(value_parser = f)]`.

use super::attributes::{Item, name_of};
use super::*;
use crate::facts::{Role, Space};
use crate::lang::common::extractor::Extractor;

/// These name code in strings.
const QUOTING: &[&str] = &["serde", "schemars", "validate"];
/// Their options that name a function, and those that name a type.
const FUNCTIONS: &[&str] = &[
    "custom",
    "default",
    "deserialize_with",
    "function",
    "getter",
    "schema_with",
    "serialize_with",
    "skip_serializing_if",
];
const TYPES: &[&str] = &["from", "into", "remote", "try_from"];

/// Each option of clap's attributes is a method of its builder, and takes expressions.
const BUILDING: &[&str] = &["arg", "clap", "command", "group", "structopt", "value"];

/// The compiler's attributes whose words name no code.
const WORDY: &[&str] =
    &["allow", "cfg", "deny", "deprecated", "derive", "doc", "expect", "forbid", "repr", "warn"];

impl Extract<'_> {
    /// Reads the attributes of a struct or an enum, and of all its variants and fields.
    pub fn helper_attributes(&mut self, item: Item<'_, '_>) {
        let around = item.attributes.iter().copied().chain(item.node.field(Field::Body));
        for attribute in around.flat_map(Node::descendants).filter(|node| node.is(Kind::Attribute))
        {
            if let Some(options) = attribute.field(Field::Arguments) {
                self.helper(item, name_of(attribute), options);
            }
        }
    }

    fn helper(&mut self, item: Item<'_, '_>, name: &str, options: Node<'_>) {
        match name {
            "cfg_attr" => {
                let parts: Vec<_> = options.parts().skip_while(|part| part.text() != ",").collect();
                for pair in parts.windows(2).filter(|pair| pair[1].is(Kind::TokenTree)) {
                    self.helper(item, pair[0].text(), pair[1]);
                }
            }
            _ if WORDY.contains(&name) => {}
            _ if QUOTING.contains(&name) => self.quoted_options(item, name, options),
            _ if BUILDING.contains(&name) && self.builder_options(options) => {}
            _ => self.undecided_options(options),
        }
    }

    fn quoted_options(&mut self, item: Item<'_, '_>, attribute: &str, options: Node<'_>) {
        let tokens: Vec<_> = options.descendants().collect();
        for window in tokens.windows(3).filter(|window| window[1].text() == "=") {
            let (option, value) = (window[0].text(), window[2]);
            match option {
                _ if !value.is(Kind::StringLiteral) => self.undecided_options(value),
                "with" if attribute == "serde" => self.serde_module(item, value),
                _ if option == "with" || TYPES.contains(&option) => {
                    self.in_string(value, ("type T =", ";"), |this, alias| {
                        _ = this.declared(alias.field(Field::Type))
                    });
                }
                _ if FUNCTIONS.contains(&option) => {
                    self.in_string(value, ("", ";"), |this, statement| {
                        _ = this.value(statement.first())
                    });
                }
                _ => {}
            }
        }
    }

    /// `with = "module"` stands for the module's `serialize` and `deserialize`, as far as the type derives them.
    fn serde_module(&mut self, item: Item<'_, '_>, string: Node<'_>) {
        let functions = [("Serialize", "serialize"), ("Deserialize", "deserialize")];
        let derived = functions.into_iter().filter(|(name, _)| item.derives_trait(name));

        self.in_string(string, ("", ";"), |this, statement| {
            let Some(path) = statement.first() else { return };
            let module = this.path(path, Space::Type, Role::Type);
            for (_, function) in derived {
                let (name, member) = (
                    this.facts.intern(function),
                    this.facts.member(module, function, Space::Value),
                );
                this.facts.refer(name, last_name(path).position(), member, Role::Implicit);
            }
        });
    }

    /// Hands `read` the statement that the string's text makes between two pieces of code.
    fn in_string(
        &mut self,
        string: Node<'_>,
        around: (&str, &str),
        read: impl FnOnce(&mut Self, Node<'_>),
    ) {
        self.parse(string, around, string.text().trim_matches('"'), |this, root| {
            root.first().map(|statement| read(this, statement))
        });
    }

    /// Says whether they are expressions, as they should be.
    fn builder_options(&mut self, options: Node<'_>) -> bool {
        let Some(text) = options.text().strip_prefix('(').and_then(|text| text.strip_suffix(')'))
        else {
            return false;
        };
        let parsed = self.parse(options, ("[", "];"), text, |this, root| {
            root.first()
                .and_then(Node::first)
                .into_iter()
                .flat_map(elements)
                .for_each(|it| this.builder_option(it));
        });
        parsed.is_some()
    }

    fn builder_option(&mut self, option: Node<'_>) {
        match option.kind() {
            Kind::AssignmentExpression => _ = self.value(option.field(Field::Right)),
            // Before clap 4, `parse(try_from_str = f)` held options of its own.
            Kind::CallExpression if option.first().is_some_and(|name| name.text() == "parse") => {
                option.children_in(Field::Arguments).for_each(|inner| self.builder_option(inner));
            }
            Kind::CallExpression => {
                option.children_in(Field::Arguments).for_each(|argument| _ = self.value(argument))
            }
            _ => {}
        }
    }

    /// What a word means to a macro that we do not know is left undecided, since a rename has to look at it.
    fn undecided_options(&mut self, options: Node<'_>) {
        let mut tokens = options.descendants().peekable();
        while let Some(token) = tokens.next() {
            if token.is(Kind::Identifier) && tokens.peek().is_none_or(|next| next.text() != "=") {
                self.facts.refer_to_member(ExprId::UNKNOWN, token, Space::Any, Role::Read);
            }
        }
    }
}
