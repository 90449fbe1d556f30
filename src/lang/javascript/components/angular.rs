//! Angular's templates, inline and in files. A bare name in one is a member of its component.

use std::sync::LazyLock;

use regex::Regex;

use super::markup::{Attribute, Event, Span, Tag};
use super::template::{Form, Template, splits};
use super::*;
use crate::facts::{Expr, Role, Space};
use crate::lang::javascript::frameworks::{inside, last_name, text_of};
use crate::resolve::{Resolver, Source, Value, paths};

const ORIGIN: &str = "angular";

/// Closes the blocks of control flow.
const BLOCK: &str = "{";

/// The names that templates are given, and which are no members.
const PROVIDED: [&str; 9] =
    ["$event", "$any", "$index", "$first", "$last", "$even", "$odd", "$count", "$implicit"];

/// A call of a member whose name only JavaScript reserves.
static RESERVED_CALL: LazyLock<Regex> = LazyLock::new(|| {
    let words = "delete|new|import|export|continue|break|switch|return|throw|try|do|default|class";
    Regex::new(&format!(r"(?:^|[\s;(!])({words})\(")).expect("it is constant")
});

/// Starts the key of the files that name a template, and their settings that do.
fn template_key(url: &str) -> String {
    format!("template:{url}")
}

/// Whether a page has a binding or a block as only Angular writes them.
pub fn is_template(text: &str) -> bool {
    static SIGN: LazyLock<Regex> = LazyLock::new(|| {
        let sign = r#"(?-u)\s(?:\([\w.]+\)|\[\(?[\w.-]+\)?\]|\*ng\w+)="|@(?:if|for|switch) \("#;
        Regex::new(sign).expect("it is constant")
    });
    !text.contains("{%") && text.contains(['(', '[', '*']) && SIGN.is_match(text)
}

pub(super) fn read_file(text: &str, facts: &mut Builder) {
    facts.probes.iter_mut().for_each(|(_, passage)| *passage = Passage::String);
    facts.new_frame(FrameKind::Exports, FrameId::FILE, SymbolId::NONE);
    let owner = facts.operation(Operator::TemplateOwner, &[]);
    Extract::new(facts, Typing::Annotated).angular_template(
        text,
        Position { line: 1, column: 0 },
        owner,
    );
}

/// An object of the component that names `template` as its own.
pub fn owner<'a>(r: &Resolver<'a>, template: &'a Source<'a>) -> Value<'a> {
    let key = template_key(paths::file_name(template.path));
    let components = r.posted(Posting::Key, &key, template).flat_map(|file| {
        let is_meant = move |(url, _): &(&str, &str)| {
            let url = url.strip_prefix(&template_key(""));
            url.and_then(|url| paths::follow(file.directory(), url))
                .is_some_and(|it| it == template.path)
        };
        file.facts
            .settings()
            .filter(is_meant)
            .filter_map(|(_, class)| file.defs_named(class).next())
    });
    let owner = r.either(components.map(|class| r.this(class)));
    if owner == Value::Nothing { Value::Unknown } else { owner }
}

impl Extract<'_> {
    /// Runs after a class has been read.
    pub(in super::super) fn angular_class(
        &mut self,
        id: SymbolId,
        class: Node<'_>,
        lead: Node<'_>,
    ) {
        let outer = lead.children_of(Kind::Decorator).filter(|_| lead != class);
        for call in class.children_of(Kind::Decorator).chain(outer).filter_map(Node::first) {
            let decorator = call.field(Field::Function).map_or("", last_name);
            for option in call.children_in(Field::Arguments).flat_map(Node::children) {
                let key = option.field(Field::Key).map_or("", unquoted);
                if let Some(value) = option.field(Field::Value) {
                    self.angular_option(id, (decorator, key), value);
                }
            }
        }
    }

    fn angular_option(
        &mut self,
        class: SymbolId,
        option: (&str, &str),
        value: Node<'_>,
    ) -> Option<()> {
        let text = text_of(value)?;
        match option {
            ("Component", "template") => {
                let owner = self.facts.add(Expr::This(class));
                self.angular_template(text, inside(value), owner);
            }
            ("Component", "templateUrl") => {
                let name = self.facts.text(self.facts.symbol(class).name).to_owned();
                self.facts.post(Posting::Key, &template_key(paths::file_name(text)));
                self.facts.setting(&template_key(text), &name);
            }
            ("Component", "selector") => {
                text.split(',')
                    .for_each(|tag| self.facts.handle_by_name(class, ORIGIN, "tag", tag.trim()));
            }
            ("Pipe", "name") => {
                let members = self.facts.members_of(class);
                let handler = self.facts.defined_in(members, "transform").unwrap_or(class);
                self.facts.handle_by_name(handler, ORIGIN, "pipe", text);
            }
            _ => {}
        }
        Some(())
    }

    fn angular_template(&mut self, text: &str, origin: Position, owner: ExprId) {
        let document = Document::new(
            text,
            markup::scan(Syntax::Angular, text),
            &TYPESCRIPT,
            origin,
            self.facts,
        );
        self.template_owner = owner;
        self.in_block(|this| {
            let mut reader = Angular { template: Template::new(this, &document) };
            reader.declare_references();
            for event in &document.markup.events {
                match event {
                    Event::Open(tag) => reader.element(tag),
                    Event::Close(name) => reader.template.close(name.text),
                    Event::Code(code) => reader.code(*code),
                }
            }
        });
        self.template_owner = ExprId::UNKNOWN;
    }

    /// The result of `value | pipe ^ argument ^ …`, as [`with_pipe_arguments`] writes it.
    pub(in super::super) fn pipe(&mut self, value: ExprId, mut pipe: Node<'_>) -> ExprId {
        while let Some(left) = pipe.field(Field::Left) {
            self.value(pipe.field(Field::Right));
            pipe = left;
        }

        match pipe.text() {
            "async" => self.facts.operation(Operator::Emitted, &[value]),
            "slice" => self.facts.inferred(value),
            name => {
                self.facts.send_by_name(ORIGIN, "pipe", name, pipe.position());
                ExprId::UNKNOWN
            }
        }
    }
}

/// The code with `^` for each colon before a pipe's argument, which makes it TypeScript.
fn with_pipe_arguments(code: &str) -> String {
    // For each open bracket, whether a pipe has begun in it.
    let (mut levels, mut quote) = (vec![false], None);
    let translate = |(at, letter): (usize, char)| {
        match (quote, letter) {
            (Some(closer), _) => quote = Some(closer).filter(|&it| it != letter),
            (_, '"' | '\'' | '`') => quote = Some(letter),
            (_, '(' | '[' | '{') => levels.push(false),
            (_, ')' | ']' | '}') => _ = levels.pop(),
            (_, ':') if levels.last() == Some(&true) => return '^',
            (_, '|' | ',' | '?') if !code[at..].starts_with("?.") => {
                let is_pipe =
                    letter == '|' && !code[..at].ends_with('|') && !code[at..].starts_with("||");
                levels.last_mut().into_iter().for_each(|level| *level = is_pipe);
            }
            _ => {}
        }
        letter
    };
    code.char_indices().map(translate).collect()
}

struct Angular<'a, 'f, 's> {
    template: Template<'a, 'f, 's>,
}

impl<'s> Angular<'_, '_, 's> {
    fn evaluate(&mut self, code: Span<'_>) -> ExprId {
        let mut text = with_pipe_arguments(code.text);
        for word in RESERVED_CALL.captures_iter(code.text).filter_map(|it| it.get(1)) {
            let (name, extract) = (word.as_str(), &mut self.template.extract);
            let method = extract.facts.member(extract.template_owner, name, Space::Value);
            self.template.refer(name, code.start + word.start(), method, Role::Call);
            text.replace_range(word.range(), &"1".repeat(name.len()));
        }

        let forms = [Form::Expression, Form::Statements];
        let value = self.template.parse(Span { text: &text, ..code }, &forms, Extract::read_code);
        value.unwrap_or(ExprId::UNKNOWN)
    }

    fn declare(&mut self, name: &str, value: ExprId) {
        self.template.extract.facts.declare(name.trim(), ExprId::UNKNOWN, value);
    }

    /// `#name` is in sight before its element too.
    fn declare_references(&mut self) {
        PROVIDED.into_iter().for_each(|name| self.declare(name, ExprId::UNKNOWN));
        for event in &self.template.document.markup.events {
            let Event::Open(tag) = event else { continue };
            for Attribute { name, values, .. } in &tag.attributes {
                if let Some(name) = name.text.strip_prefix('#') {
                    let class =
                        if values.is_empty() { self.component(tag.name) } else { ExprId::UNKNOWN };
                    let object = self.template.extract.facts.instance(class);
                    self.declare(name, object);
                }
            }
        }
    }

    /// The names of the platform's elements have no hyphen.
    fn component(&mut self, tag: Span<'_>) -> ExprId {
        if !tag.text.contains('-') || tag.text.starts_with("ng-") {
            return ExprId::UNKNOWN;
        }
        let at = self.template.document.position(tag.start);
        self.template.extract.facts.send_by_name(ORIGIN, "tag", tag.text, at)
    }

    fn element(&mut self, tag: &Tag<'s>) {
        let component = self.component(tag.name);
        self.template.open(tag.name);

        let (structural, others): (Vec<_>, Vec<_>) = tag
            .attributes
            .iter()
            .partition(|it| it.name.text.starts_with('*') || it.name.text.starts_with("let-"));
        for Attribute { name, values, .. } in structural {
            match name.text.strip_prefix("let-") {
                Some(variable) => self.declare(variable, ExprId::UNKNOWN),
                None => values.iter().for_each(|&value| self.clauses(value)),
            }
        }
        others.into_iter().for_each(|attribute| self.attribute(component, attribute));

        if !tag.has_content {
            self.template.close(tag.name.text);
        }
    }

    fn attribute(&mut self, component: ExprId, Attribute { name, values, .. }: &Attribute<'s>) {
        let bare = name.part(name.text.trim_matches(['[', '(', ')', ']']));
        if component.known().is_some() && bare.text.chars().all(char::is_alphanumeric) {
            let facts = &mut self.template.extract.facts;
            let text = facts.literal_text(bare.text);
            let member = facts.operation(Operator::Binding, &[component, text]);
            let role = if name.text.starts_with('(') { Role::Read } else { Role::Write };
            self.template.refer(bare.text, bare.start, member, role);
        }

        for &value in values {
            let interpolated = value.text.split("{{").skip(1).filter_map(|it| it.split_once("}}"));
            if name.text.starts_with(['[', '(']) {
                self.evaluate(value);
            } else {
                interpolated.for_each(|(code, _)| _ = self.evaluate(value.part(code)));
            }
        }
    }

    fn code(&mut self, code: Span<'s>) {
        if let Some((name, value)) =
            code.text.strip_prefix("@let ").and_then(|it| it.split_once('='))
        {
            let value = self.evaluate(code.part(value));
            self.declare(name, value);
        } else if code.text == "}" {
            self.template.close(BLOCK);
        } else if code.text.starts_with(['@', '{']) && code.text.ends_with('{') {
            self.template.open(Span { text: BLOCK, ..code });
            let header = code.text.split_once('(').and_then(|(_, rest)| rest.rsplit_once(')'));
            let has_code = ["@if", "@else", "@for", "@switch", "@case"]
                .iter()
                .any(|it| code.text.starts_with(it));
            header.filter(|_| has_code).inspect(|(header, _)| self.clauses(code.part(header)));
        } else if code.text != "@" {
            self.evaluate(code);
        }
    }

    /// The header of a block or of a structural directive: `let item of items; trackBy: key`, `user$ | async as user`.
    fn clauses(&mut self, mut rest: Span<'s>) {
        let (mut last, mut is_first) = (ExprId::UNKNOWN, true);
        while !rest.text.trim().is_empty() {
            let end = rest.part(&rest.text[rest.text.len()..]);
            let (clause, after) = splits(rest, ";").next().unwrap_or((rest, end));
            last =
                self.clause(clause.part(clause.text.trim()), last, std::mem::take(&mut is_first));
            rest = after;
        }
    }

    /// Returns its value, for an `as` in the next.
    fn clause(&mut self, clause: Span<'s>, last: ExprId, is_first: bool) -> ExprId {
        if let Some((variable, items)) = splits(clause, "of").next() {
            let items = splits(items, "as").next().map_or(items, |(items, _)| items);
            let items = self.evaluate(items);
            let item = self.template.extract.facts.operation(Operator::Element, &[items]);
            self.declare(variable.text.trim_start_matches("let "), item);
            return items;
        }
        if let Some(variables) = clause.text.strip_prefix("let ") {
            let names = variables.split(',').filter_map(|it| it.split('=').next());
            names.for_each(|name| {
                self.declare(name.trim().trim_start_matches("let "), ExprId::UNKNOWN)
            });
            return last;
        }

        // Each clause but the first starts with a key.
        let after_key =
            clause.text.trim_start_matches(char::is_alphanumeric).trim_start_matches(':');
        let code = if is_first { clause } else { clause.part(after_key) };
        if let Some(name) = clause.text.strip_prefix("as ") {
            self.declare(name, last);
            return last;
        }

        let (code, name) =
            splits(code, "as").next().map_or((code, None), |(code, name)| (code, Some(name)));
        let code = splits(code, "else").next().map_or(code, |(condition, _)| condition);
        let value = self.evaluate(code);
        name.inspect(|name| self.declare(name.text, value));
        value
    }
}
