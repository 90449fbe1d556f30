//! MyBatis: the statements of a mapper's XML, and the packages that its generator writes.

use roxmltree::{Attribute, Node};

use crate::facts::{Builder, ExprId, Posting, Role, Space};
use crate::lang::common::{manifest, namespaces};
use crate::lang::text::LineStarts;
use crate::resolve::{Resolver, Source, paths};

const ORIGIN: &str = "mybatis";

/// The attributes that name a class. The first that an element has is that of the properties in it.
const CLASSES: [&str; 6] =
    ["type", "ofType", "javaType", "resultType", "parameterType", "typeHandler"];

pub fn read_mapper(source: &str, facts: &mut Builder) {
    let Some(document) = manifest::xml(source, facts) else { return };
    let root = document.root_element();
    let mut reader = Mapper { facts, lines: LineStarts::of(source) };

    let Some(namespace) = root.attribute_node("namespace") else { return };
    let mapper = reader.class(namespace);
    for element in root.children().filter(Node::is_element) {
        let is_statement =
            ["select", "insert", "update", "delete"].contains(&element.tag_name().name());
        if let Some(id) = element.attribute_node("id").filter(|_| is_statement) {
            reader.member(mapper, id, Space::Call);
        }
        reader.properties(element, ExprId::UNKNOWN, 0);
    }
}

struct Mapper<'f> {
    facts: &'f mut Builder,
    lines: LineStarts,
}

impl Mapper<'_> {
    /// An object of the class that an attribute names in full. An alias is only a stray word.
    fn class(&mut self, attribute: Attribute<'_, '_>) -> ExprId {
        let Some((package, name)) = attribute.value().rsplit_once('.') else {
            return ExprId::UNKNOWN;
        };
        let at = self.lines.position(attribute.range_value().start + package.len() + 1);
        let package = self.facts.module(package);
        let class = self.facts.member(package, name, Space::Type);
        self.facts.refer_by_text(ORIGIN, name, at, class, Role::Type);
        self.facts.instance(class)
    }

    fn member(&mut self, object: ExprId, name: Attribute<'_, '_>, space: Space) {
        if object.known().is_some() && !name.value().contains('.') {
            let at = self.lines.position(name.range_value().start);
            let member = self.facts.member(object, name.value(), space);
            self.facts.refer_by_text(ORIGIN, name.value(), at, member, Role::Read);
        }
    }

    /// Reads an element, whose `property` is one of `outer`, and the result maps inside it.
    fn properties(&mut self, element: Node<'_, '_>, outer: ExprId, depth: usize) {
        const MAX_DEPTH: usize = 16;
        if let Some(property) = element.attribute_node("property") {
            self.member(outer, property, Space::Value);
        }

        let named = CLASSES.iter().filter_map(|&name| element.attribute_node(name));
        let classes: Vec<_> = named.map(|attribute| self.class(attribute)).collect();
        let inner = classes.first().copied().unwrap_or(ExprId::UNKNOWN);
        for child in element.children().filter(|child| child.is_element() && depth < MAX_DEPTH) {
            self.properties(child, inner, depth + 1);
        }
    }
}

fn package_key(package: &str) -> String {
    format!("{ORIGIN} writes:{package}")
}

pub fn read_generator(source: &str, facts: &mut Builder) {
    let Some(document) = manifest::xml(source, facts) else { return };
    for package in document.descendants().filter_map(|node| node.attribute("targetPackage")) {
        facts.post(Posting::Key, &package_key(package));
    }
}

/// Whether a generator in the file's own module writes its package.
pub fn is_generated<'a>(r: &Resolver<'a>, file: &'a Source<'a>) -> bool {
    let package = namespaces::of_file(file).and_then(namespaces::at).unwrap_or("");
    r.posted(Posting::Key, &package_key(package), file).any(|generator| {
        let module = generator.path.split_once("src/").map_or("", |(module, _)| module);
        paths::below(file.path, &format!("{module}src")).is_some()
    })
}
