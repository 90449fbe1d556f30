//! The members that Lombok writes. Accessors and the methods of a builder lead back to their field.

use super::Annotation;
use crate::facts::{ExprId, Extent, Flags, Parameter, SymbolId, SymbolKind};
use crate::lang::java::extract::definitions::{has_modifier, modifiers};
use crate::lang::java::rules::interop::capitalized;
use crate::lang::java::{Extract, Field, Kind, Node};

const LOGGERS: [&str; 8] =
    ["Slf4j", "XSlf4j", "Log", "Log4j", "Log4j2", "CommonsLog", "JBossLog", "Flogger"];

struct Property<'t> {
    id: SymbolId,
    name: &'t str,
    value: ExprId,
    declaration: Node<'t>,
    has_initializer: bool,
}

fn annotation<'t>(node: Node<'t>, names: &[&str]) -> Option<Annotation<'t>> {
    let mut all = modifiers(node).filter_map(|modifier| Annotation::new(modifier.text()));
    all.find(|annotation| names.contains(&annotation.name))
}

impl Property<'_> {
    fn is_static(&self) -> bool {
        has_modifier(self.declaration, "static")
    }

    /// Whether the field, or else its class, asks for something.
    fn asks(&self, class: Node<'_>, names: &[&str]) -> bool {
        let own = annotation(self.declaration, &names[..1]);
        let asked = own.or_else(|| annotation(class, names).filter(|_| !self.is_static()));
        asked.is_some_and(|annotation| !annotation.arguments.contains("NONE"))
    }
}

impl Extract<'_> {
    /// Runs after the members of a class have been read.
    pub(in crate::lang::java) fn lombok(&mut self, id: SymbolId, class: Node<'_>) {
        let mut properties = self.properties(id, class);
        for property in &properties {
            self.accessors(id, class, property);
        }

        properties.retain(|property| !property.is_static());
        self.lombok_constructors(class, &properties);
        if annotation(class, &["Builder", "SuperBuilder"]).is_some() {
            self.builder(id, class, &properties);
        }
        if annotation(class, &LOGGERS).is_some() {
            let logger = self.facts.builtin("Logger", &[]);
            self.generated(class, "log", SymbolKind::Constant, logger, &[]);
        }
    }

    fn properties<'t>(&mut self, id: SymbolId, class: Node<'t>) -> Vec<Property<'t>> {
        let members = self.facts.members_of(id);
        let body = class.children_in(Field::Body).flat_map(|member| {
            let of_enum = member.children().filter(move |_| member.is(Kind::EnumBodyDeclarations));
            [member].into_iter().chain(of_enum)
        });

        let mut properties = Vec::new();
        for declaration in body.filter(|member| member.is(Kind::FieldDeclaration)) {
            for declarator in declaration.fields(Field::Declarator) {
                let name = declarator.field(Field::Name).map_or("", Node::text);
                let Some(id) = self.facts.defined_in(members, name) else { continue };
                let (value, has_initializer) =
                    (self.facts.symbol(id).value, declarator.field(Field::Value).is_some());
                properties.push(Property { id, name, value, declaration, has_initializer });
            }
        }
        properties
    }

    fn accessors(&mut self, id: SymbolId, class: Node<'_>, property: &Property<'_>) {
        let style = annotation(property.declaration, &["Accessors"]);
        let style = style.or_else(|| annotation(class, &["Accessors"]));
        let is_on = |option| style.is_some_and(|style| style.values(option) == ["true"]);
        let is_boolean =
            property.declaration.field(Field::Type).is_some_and(|it| it.text() == "boolean");

        // A boolean `isOpen` has the accessors of `open`.
        let bare = property.name.strip_prefix("is").filter(|_| is_boolean);
        let stem = capitalized(
            bare.filter(|it| it.starts_with(char::is_uppercase)).unwrap_or(property.name),
        );
        let named = |prefix: &str| {
            if is_on("fluent") { property.name.to_owned() } else { format!("{prefix}{stem}") }
        };

        let own = self.own_instance(id);
        let given = [self.facts.parameter(property.name, property.value, Flags::NONE)];
        let mut wanted: Vec<(String, ExprId, &[Parameter])> = Vec::new();
        if property.asks(class, &["Getter", "Data", "Value"]) {
            wanted.push((named(if is_boolean { "is" } else { "get" }), property.value, &[]));
        }
        if property.asks(class, &["Setter", "Data"]) && !has_modifier(property.declaration, "final")
        {
            let is_chained = is_on("chain") || is_on("fluent");
            let result = if is_chained { own } else { self.facts.builtin("void", &[]) };
            wanted.push((named("set"), result, &given));
        }
        if property.asks(class, &["With"]) {
            wanted.push((format!("with{stem}"), own, &given));
        }

        let members = self.facts.members_of(id);
        for (name, result, parameters) in wanted {
            if !has_method(class, &name, parameters.len()) {
                let id =
                    self.facts.generate(property.id, members, &name, SymbolKind::Method, result);
                self.facts.set_parameters(id, parameters);
                self.facts.flag(id, Flags::STATIC.when(property.is_static()));
            }
        }
    }

    fn lombok_constructors(&mut self, class: Node<'_>, properties: &[Property<'_>]) {
        let is_required = |property: &Property<'_>| {
            has_modifier(property.declaration, "final") && !property.has_initializer
        };
        let sorts = ["NoArgsConstructor", "RequiredArgsConstructor", "AllArgsConstructor"];

        for sort in sorts.into_iter().filter(|sort| annotation(class, &[sort]).is_some()) {
            let taken = properties.iter().filter(|property| match sort {
                "RequiredArgsConstructor" => is_required(property),
                _ => sort == "AllArgsConstructor",
            });
            let parameters: Vec<_> =
                taken.map(|it| self.facts.parameter(it.name, it.value, Flags::NONE)).collect();
            self.generated(class, "", SymbolKind::Constructor, ExprId::UNKNOWN, &parameters);
        }
    }

    fn builder(&mut self, id: SymbolId, class: Node<'_>, properties: &[Property<'_>]) {
        let members = self.facts.members_of(id);
        let name = format!("{}Builder", self.facts.text(self.facts.symbol(id).name));
        let builder = self.facts.defined_in(members, &name).unwrap_or_else(|| {
            let extent = Extent::at(class.position());
            let builder = self.facts.define(members, &name, SymbolKind::Class, extent);
            self.facts.flag(builder, Flags::HIDDEN | Flags::STATIC);
            // It also has the methods of a base's builder, and those for single items of a collection.
            self.facts.set_bases(builder, &[ExprId::UNKNOWN]);
            builder
        });
        let (own, building) = (self.own_instance(id), self.own_instance(builder));
        self.generated(class, "builder", SymbolKind::Method, building, &[]);
        self.generated(class, "toBuilder", SymbolKind::Method, building, &[]);

        let inside = self.facts.members_of(builder);
        for property in properties {
            let method = self.facts.generate(
                property.id,
                inside,
                property.name,
                SymbolKind::Method,
                building,
            );
            let given = self.facts.parameter(property.name, property.value, Flags::NONE);
            self.facts.set_parameters(method, &[given]);
        }

        let outer = std::mem::replace(&mut self.facts.frame, inside);
        self.generated(class, "build", SymbolKind::Method, own, &[]);
        self.facts.frame = outer;
    }
}

/// Lombok writes no method that the class has already.
fn has_method(class: Node<'_>, name: &str, parameters: usize) -> bool {
    class.children_in(Field::Body).any(|member| {
        member.is(Kind::MethodDeclaration)
            && member.field(Field::Name).is_some_and(|own| own.text().eq_ignore_ascii_case(name))
            && member.children_in(Field::Parameters).count() == parameters
    })
}
