//! Vue: the markup sees the members of the component, and the file's scope only if a script is marked `setup`.

use rustc_hash::{FxHashMap, FxHashSet};

use super::markup::{Attribute, Event, Span, Tag};
use super::options::{Component, key_and_value, options_in};
use super::template::{Form, Template, camel_case, pascal_case, splits};
use super::*;
use crate::facts::{Expr, Role};
use crate::lang::javascript::extract::variables;

/// The names that Vue lets markup take from the global scope.
const GLOBALS: &str = "Array BigInt Boolean Date Error Infinity Intl JSON Map Math NaN Number Object RegExp Set String \
    Symbol arguments console decodeURI decodeURIComponent encodeURI encodeURIComponent isFinite isNaN parseFloat parseInt \
    require $event";

/// Tags that never mean a component of the repository, whatever it imports: those of HTML, of SVG and of Vue.
const RESERVED_TAGS: &str = "a abbr address area article aside audio b base bdi bdo blockquote body br button canvas \
    caption circle cite clipPath code col colgroup component data datalist dd defs del desc details dfn dialog div dl dt \
    ellipse em embed fieldset figcaption figure filter footer foreignObject form g h1 h2 h3 h4 h5 h6 head header hgroup hr \
    html i iframe image img input ins kbd label legend li line linearGradient link main map mark marker mask math menu meta \
    meter nav noscript object ol optgroup option output p path pattern picture polygon polyline pre progress q \
    radialGradient rect rp rt ruby s samp section select slot small source span stop strong sub summary sup svg switch \
    symbol table tbody td template text textPath textarea tfoot th thead time title tr track tspan u ul use var video view wbr";

const BUILT_IN_DIRECTIVES: &str =
    "bind cloak else else-if for html if memo model on once pre show slot text";

pub(super) fn read(extract: &mut Extract<'_>, document: &Document<'_>, root: Node<'_>) {
    let default = root
        .children()
        .find(|statement| statement.is(Kind::ExportStatement) && statement.has_token("default"));
    let exported = default.and_then(|statement| statement.field(Field::Value));
    let options = exported.and_then(options_in);
    let is_own = default.is_none() || options.is_some();
    let registry = extract.facts.new_frame(FrameKind::Block, FrameId::FILE, SymbolId::NONE);
    let mut component =
        Component { id: SymbolId::NONE, instance: Vec::new(), registry, bases: Vec::new() };
    if is_own {
        let further = root
            .children()
            .filter_map(|statement| macro_call(statement, "defineOptions"))
            .find_map(options_in);
        let name = options.into_iter().chain(further).find_map(own_name);
        component.id = extract.define_component(document, name, options.map_or("", Node::text));
        component.instance.push(extract.facts.add(Expr::This(component.id)));
    } else {
        let module = extract.facts.module("");
        let class = extract.facts.member(module, "default", Space::Value);
        component.instance.push(extract.facts.instance(class));
    }

    for statement in root.children() {
        match options.zip(exported).filter(|_| Some(statement) == default) {
            Some((options, exported)) => extract.within(component.id, |extract| {
                let wrapper = extract.value(exported.field(Field::Function));
                extract.facts.set_role(wrapper, Role::Call);
                component.read_options(extract, options);
            }),
            None => read_statement(extract, &mut component, statement),
        }
    }
    extract.finish_component(root.children());
    if let Some(id) = component.id.some() {
        component.bases.sort_by_key(|base| base.known().is_none());
        component.bases.dedup();
        extract.facts.set_bases(id, &component.bases);
    }

    let has_setup = document.markup.scripts.iter().any(|script| script.is_setup);
    component.instance.push(extract.facts.module(conventions::IMPLICIT_SPECIFIER));
    let names = Names { instance: extract.facts.both(&component.instance), has_setup };
    extract.in_template(document, component.id, |extract| {
        let mut reader = Vue { template: Template::new(extract, document), names, registry };
        for event in &document.markup.events {
            match event {
                Event::Open(tag) => reader.element(tag),
                Event::Close(name) => {
                    reader.template.close(name.text);
                    reader.component(*name, Role::Read);
                }
                Event::Code(code) => _ = reader.evaluate(*code),
            }
        }
    });
}

/// The string of `name: 'Cart'`, if code could spell it.
fn own_name(options: Node<'_>) -> Option<Node<'_>> {
    let (_, name) =
        options.children().filter_map(key_and_value).find(|(key, _)| unquoted(*key) == "name")?;
    let text = unquoted(name);
    (name.is(Kind::String)
        && !text.is_empty()
        && text.chars().all(|letter| letter.is_alphanumeric() || letter == '_'))
    .then_some(name)
}

/// The call of a compiler macro that a statement is, or initialises a variable with.
fn macro_call<'t>(statement: Node<'t>, name: &str) -> Option<Node<'t>> {
    let mut call = match statement.kind() {
        Kind::ExpressionStatement => statement.first()?,
        Kind::LexicalDeclaration => statement.first()?.field(Field::Value)?,
        _ => return None,
    };
    if call.field(Field::Function)?.text() == "withDefaults" {
        call = call.children_in(Field::Arguments).next()?;
    }
    (call.field(Field::Function)?.text() == name).then_some(call)
}

fn read_statement(extract: &mut Extract<'_>, component: &mut Component, statement: Node<'_>) {
    let call = macro_call(statement, "defineProps");
    let list = call.and_then(|call| call.children_in(Field::Arguments).next());
    if let Some(list) = list.filter(|list| {
        matches!(list.kind(), Kind::Object | Kind::Array) && component.id.some().is_some()
    }) {
        component.read_properties(extract, list);
        if let Some(whole) = statement.child(Kind::VariableDeclarator) {
            let binder = variables::Binder::Symbol {
                frame: FrameId::FILE,
                kind: SymbolKind::Constant,
                lead: statement,
                whole,
            };
            extract.bind(whole.field(Field::Name), component.instance[0], binder);
        }
        return;
    }
    let Some(declared) = call.and_then(|call| call.children_in(Field::TypeArguments).next()) else {
        extract.statement(statement);
        return;
    };
    // The type is read once only, since a literal one defines its members.
    let properties = extract.annotation(declared);
    component.instance.push(properties);
    let whole = statement.child(Kind::VariableDeclarator);
    let outer = whole.map_or(statement.first(), |whole| whole.field(Field::Value));
    extract.value(
        outer
            .filter(|&outer| Some(outer) != call)
            .and_then(|outer| outer.children_in(Field::Arguments).nth(1)),
    );
    if let Some(whole) = whole {
        let binder = variables::Binder::Symbol {
            frame: FrameId::FILE,
            kind: SymbolKind::Constant,
            lead: statement,
            whole,
        };
        extract.bind(whole.field(Field::Name), properties, binder);
    }
}

/// Where the names of the markup come from.
#[derive(Clone, Copy)]
struct Names {
    instance: ExprId,
    has_setup: bool,
}

impl Names {
    fn is_in_file(self, extract: &mut Extract<'_>, name: &str) -> bool {
        self.has_setup && extract.facts.binds(FrameId::FILE, name)
    }

    /// Records each name that the code takes from outside, and makes it a local that holds what Vue unwraps from it.
    fn provide(self, extract: &mut Extract<'_>, nodes: &[Node<'_>]) {
        let all = || nodes.iter().flat_map(|node| node.descendants());
        let (mut own, mut roles) = (FxHashSet::default(), FxHashMap::default());
        for node in all() {
            let declared = [Field::Parameter, Field::Parameters]
                .into_iter()
                .find_map(|field| node.field(field));
            let declared =
                declared.or(node.field(Field::Name).filter(|_| node.is(Kind::VariableDeclarator)));
            own.extend(
                declared
                    .into_iter()
                    .flat_map(Node::descendants)
                    .filter(|name| name.first().is_none())
                    .map(Node::text),
            );
            let subject = match node.kind() {
                Kind::CallExpression => node.field(Field::Function).zip(Some(Role::Call)),
                Kind::AssignmentExpression
                | Kind::AugmentedAssignmentExpression
                | Kind::UpdateExpression => node.first().zip(Some(Role::Write)),
                _ => None,
            };
            let subject = subject.filter(|(name, _)| name.is(Kind::Identifier));
            roles.extend(subject.map(|(name, role)| (name.text().as_ptr(), role)));
        }
        let mut provided = Vec::new();
        for name in all().filter(|node| {
            matches!(node.kind(), Kind::Identifier | Kind::ShorthandPropertyIdentifier)
        }) {
            let (text, id) = (name.text(), extract.facts.intern(name.text()));
            let meant = match self.is_in_file(extract, text) {
                _ if own.contains(text) || extract.facts.local(id).is_some() => continue,
                true => extract.name_in(FrameId::FILE, text),
                false if GLOBALS.split_whitespace().any(|global| global == text) => continue,
                false => extract.facts.member(self.instance, text, Space::Value),
            };
            extract.facts.refer_at(
                name,
                meant,
                roles.get(&text.as_ptr()).copied().unwrap_or(Role::Read),
            );
            provided.push((text, meant));
        }
        for (name, meant) in provided {
            let value = extract.through_stub("unwrapped", meant);
            extract.facts.declare(name, value, value);
        }
    }
}

struct Vue<'a, 'f, 's> {
    template: Template<'a, 'f, 's>,
    names: Names,
    registry: FrameId,
}

impl<'s> Vue<'_, '_, 's> {
    fn evaluate(&mut self, code: Span<'_>) -> ExprId {
        // Each replacement is as long as its entity, so no column moves.
        let entities = [
            ("&amp;&amp;", "&&        "),
            ("&lt;=", "<=   "),
            ("&gt;=", ">=   "),
            ("&lt;", "<   "),
            ("&gt;", ">   "),
        ];
        let text = entities
            .iter()
            .fold(code.text.to_owned(), |text, (entity, sign)| text.replace(entity, sign));
        let names = self.names;
        let read = |extract: &mut Extract<'_>, nodes: &[Node<'_>]| {
            extract.in_block(|extract| {
                names.provide(extract, nodes);
                extract.read_code(nodes)
            })
        };
        let code = Span { text: &text, start: code.start };
        self.template
            .parse(code, &[Form::Expression, Form::Statements], read)
            .unwrap_or(ExprId::UNKNOWN)
    }

    fn declare(&mut self, patterns: Span<'_>, values: &[ExprId]) {
        self.template.parse(patterns, &[Form::Parameters], |extract, patterns| {
            extract.declare_patterns(patterns, values)
        });
    }

    fn element(&mut self, tag: &Tag<'s>) {
        self.template.open(tag.name);
        let binds = |name: &str| {
            name.starts_with('#')
                || name.starts_with("v-slot")
                || ["slot-scope"].contains(&name)
                || name == "scope" && tag.name.text == "template"
        };
        let value_of = |wanted: &dyn Fn(&str) -> bool| {
            tag.attributes.iter().find(|it| wanted(it.name.text))?.values.first().copied()
        };
        if let Some(code) = value_of(&|name| name == "v-for") {
            self.repeat(code);
        }
        // Unlike `v-slot`, the older `slot-scope` also holds for the attributes beside it.
        let (slot, is_older) = (value_of(&binds), tag.attribute("slot-scope").is_some());
        slot.filter(|_| is_older).into_iter().for_each(|patterns| self.declare(patterns, &[]));
        self.component(tag.name, Role::Call);
        for attribute in &tag.attributes {
            self.attribute(attribute, binds(attribute.name.text) || attribute.name.text == "v-for");
        }
        slot.filter(|_| !is_older).into_iter().for_each(|patterns| self.declare(patterns, &[]));
        if !tag.has_content {
            self.template.close(tag.name.text);
        }
    }

    /// `(item, index) in items`
    fn repeat(&mut self, code: Span<'s>) {
        let parts = ["in", "of"].into_iter().filter_map(|word| splits(code, word).next());
        let Some((bound, items)) = parts.min_by_key(|(_, items)| items.start) else {
            self.evaluate(code);
            return;
        };
        let items = self.evaluate(items);
        let item = self.template.extract.facts.operation(Operator::Element, &[items]);
        let patterns = bound.text.trim();
        self.declare(
            bound.part(
                patterns
                    .strip_prefix('(')
                    .and_then(|rest| rest.strip_suffix(')'))
                    .unwrap_or(patterns),
            ),
            &[item],
        );
    }

    fn attribute(&mut self, Attribute { name, values, .. }: &Attribute<'s>, declares: bool) {
        let directive =
            name.text.strip_prefix("v-").map(|rest| rest.split([':', '.']).next().unwrap_or(rest));
        if directive.is_none() && !name.text.starts_with([':', '@', '#', '.']) {
            let variable = values.first().filter(|value| {
                name.text == "ref" && self.names.is_in_file(self.template.extract, value.text)
            });
            return variable.into_iter().for_each(|&variable| _ = self.evaluate(variable));
        }
        if let Some((argument, _)) =
            name.text.split_once('[').and_then(|(_, rest)| rest.rsplit_once(']'))
        {
            self.evaluate(name.part(argument));
        }
        if let Some(custom) =
            directive.filter(|&name| BUILT_IN_DIRECTIVES.split(' ').all(|known| known != name))
        {
            self.registered(&[format!("v{}", pascal_case(custom))], name.start, Role::Call);
        }
        match (values.first(), name.text.strip_prefix(':').or(name.text.strip_prefix("v-bind:"))) {
            (Some(&code), _) if !declares => _ = self.evaluate(code),
            // `:user-name` alone stands for `:user-name="userName"`.
            (None, Some(short)) if !short.contains(['[', '.']) => {
                self.template.shorthand(name.part(short), [0, 0], ["=\"", "\""]);
                self.evaluate(Span { text: &camel_case(short), start: name.part(short).start });
            }
            _ => {}
        }
    }

    /// Refers to the first of the names that is registered or in scope, and tells whether there is one.
    fn registered(&mut self, names: &[String], offset: usize, role: Role) -> bool {
        let extract = &mut *self.template.extract;
        let in_file = names
            .iter()
            .find(|name| self.names.is_in_file(extract, name))
            .map(|name| (name, FrameId::FILE));
        let found = in_file.or_else(|| {
            names
                .iter()
                .find(|name| extract.facts.binds(self.registry, name))
                .zip(Some(self.registry))
        });
        let Some((name, frame)) = found else { return false };
        let meant = extract.name_in(frame, name);
        self.template.refer(name, offset, meant, role);
        true
    }

    fn component(&mut self, tag: Span<'s>, role: Role) {
        if tag.text.contains(':')
            || RESERVED_TAGS.split_whitespace().any(|reserved| reserved == tag.text)
        {
            return;
        }
        let (extract, name) = (&mut *self.template.extract, pascal_case(tag.text));
        let local = extract.facts.intern(tag.text);
        if tag.text.contains('.') || extract.facts.local(local).is_some() && tag.text == name {
            let value = self.evaluate(tag);
            return self.template.extract.facts.set_role(value, role);
        }
        // Vue prefers a constant to a variable, and by custom only the capitalised name is a component.
        let names = if tag.text == name {
            vec![name.clone()]
        } else {
            vec![name.clone(), camel_case(tag.text)]
        };
        if !self.registered(&names, tag.start, role) {
            let facts = &mut *self.template.extract.facts;
            let module = facts.module(&conventions::tag_specifier(&name));
            let (default, line) = (
                facts.member(module, "default", Space::Any),
                self.template.document.position(tag.start).line,
            );
            facts.import(self.registry, &name, default, (line, line));
            self.registered(&names, tag.start, role);
        }
    }
}
