//! The attributes above an item, which the grammar makes its siblings.

use super::*;
use crate::facts::{Extent, Role, Space};

/// The compiler's commonest attributes, which name no macro.
const BUILT_IN: &[&str] = &[
    "allow",
    "cfg",
    "cfg_attr",
    "cold",
    "derive",
    "doc",
    "inline",
    "macro_export",
    "must_use",
    "path",
    "repr",
    "test",
];

/// An item with its attributes.
#[derive(Clone, Copy)]
pub struct Item<'i, 't> {
    pub node: Node<'t>,
    pub attributes: &'i [Node<'t>],
}

/// Hands each child of `list` that is no attribute to `visit`.
pub fn for_each_item<'t>(list: Node<'t>, mut visit: impl FnMut(Item<'_, 't>)) {
    let mut attributes = Vec::new();
    for node in list.children() {
        match node.kind() {
            Kind::AttributeItem => attributes.push(node),
            Kind::InnerAttributeItem => {}
            _ => {
                visit(Item { node, attributes: &attributes });
                attributes.clear();
            }
        }
    }
}

pub fn name_of(attribute: Node<'_>) -> &str {
    attribute.first().map_or("", |path| last_name(path).text())
}

impl<'t> Item<'_, 't> {
    fn all(self) -> impl Iterator<Item = Node<'t>> {
        self.attributes.iter().filter_map(|item| item.child(Kind::Attribute))
    }

    pub fn attribute(self, name: &str) -> Option<Node<'t>> {
        self.all().find(|&attribute| name_of(attribute) == name)
    }

    pub fn has(self, name: &str) -> bool {
        self.attribute(name).is_some()
    }

    pub fn extent(self, name: Node<'t>, body: Option<Node<'t>>) -> Extent {
        self.node.extent_from(self.attributes.first().copied().unwrap_or(self.node), name, body)
    }

    pub fn is_test(self) -> bool {
        self.all().any(|attribute| match name_of(attribute) {
            "cfg" => attribute.field(Field::Arguments).is_some_and(requires_test),
            name => {
                matches!(name, "test" | "bench" | "rstest" | "test_case") || name.ends_with("_test")
            }
        })
    }

    /// Whether the compiler or the linker looks for it. The attribute may stand inside `unsafe` or `cfg_attr`.
    pub fn is_linked_in(self) -> bool {
        let mut words =
            self.all().flat_map(Node::descendants).filter(|word| word.is(Kind::Identifier));
        words.any(|word| {
            matches!(
                word.text(),
                "no_mangle" | "export_name" | "used" | "global_allocator" | "panic_handler"
            )
        })
    }

    pub fn is_in_usual_build(self) -> bool {
        let conditions = self.all().filter(|&attribute| name_of(attribute) == "cfg");
        conditions
            .filter_map(|cfg| cfg.field(Field::Arguments))
            .flat_map(usual_values)
            .all(|holds| holds)
    }

    /// The values of `#[path = ".."]`, also inside `cfg_attr`.
    pub fn paths(self) -> impl Iterator<Item = &'t str> {
        self.all()
            .filter(|&attribute| matches!(name_of(attribute), "path" | "cfg_attr"))
            .filter_map(|attribute| {
                let mut rest = attribute.descendants().skip_while(|part| part.text() != "path");
                rest.find(|part| part.is(Kind::StringContent)).map(Node::text)
            })
    }

    pub fn derives_trait(self, name: &str) -> bool {
        self.derives().flat_map(Node::children).any(|word| word.text() == name)
    }

    /// The token lists of `#[derive(..)]`, also inside `cfg_attr`.
    fn derives(self) -> impl Iterator<Item = Node<'t>> {
        self.all().filter_map(|attribute| match name_of(attribute) {
            "derive" => attribute.field(Field::Arguments),
            "cfg_attr" => attribute
                .children_in(Field::Arguments)
                .skip_while(|part| part.text() != "derive")
                .nth(1),
            _ => None,
        })
    }
}

/// The value of each condition of a list in a build for 64-bit Linux, with tests and all features.
fn usual_values(conditions: Node<'_>) -> Vec<bool> {
    let parts: Vec<_> =
        conditions.parts().filter(|part| !matches!(part.text(), "(" | ")")).collect();
    let holds = |condition: &[Node<'_>]| match (condition[0].text(), condition[condition.len() - 1])
    {
        ("not", inner) => usual_values(inner).contains(&false),
        ("all", inner) => !usual_values(inner).contains(&false),
        ("any", inner) => usual_values(inner).contains(&true),
        ("feature" | "target_has_atomic" | "test" | "unix" | "debug_assertions", _) => true,
        (_, value) => {
            matches!(
                value.text().trim_matches('"'),
                "linux" | "unix" | "gnu" | "x86_64" | "64" | "little" | "unwind"
            )
        }
    };
    parts
        .split(|part| part.text() == ",")
        .filter(|condition| !condition.is_empty())
        .map(holds)
        .collect()
}

/// Whether a list of conditions holds only in a test build.
fn requires_test(conditions: Node<'_>) -> bool {
    let next = conditions.children().skip(1).map(Some).chain([None]);
    conditions.children().zip(next).any(|(condition, next)| match condition.text() {
        "test" => true,
        "all" => next.is_some_and(requires_test),
        _ => false,
    })
}

impl Extract<'_> {
    /// Records the macros that an item's attributes name.
    pub fn attributes(&mut self, item: Item<'_, '_>) {
        for path in
            item.all().filter_map(Node::first).filter(|path| !BUILT_IN.contains(&path.text()))
        {
            self.path(path, Space::Macro, Role::Decorate);
        }
    }

    /// The traits that an item derives. Each name is a use of the macro, not of the trait.
    pub fn derived_traits(&mut self, item: Item<'_, '_>) -> Vec<ExprId> {
        let mut traits = Vec::new();
        for list in item.derives() {
            let parts: Vec<_> =
                list.parts().filter(|part| !matches!(part.text(), "(" | ")" | "::")).collect();
            for path in parts.split(|part| part.text() == ",") {
                let Some((&last, modules)) = path.split_last() else { continue };
                let mut module = None;
                for name in modules {
                    module = Some(self.step(module, name.text(), Space::Type));
                }
                let derive = self.step(module, last.text(), Space::Macro);
                self.facts.refer_at(last, derive, Role::Decorate);
                let derived = self.step(module, last.text(), Space::Type);
                traits.push(self.facts.instance(derived));
            }
        }
        traits
    }
}
