//! What the markup of Vue and of Svelte has in common: pieces of code, tags, and the scopes that elements open.

use super::markup::Span;
use super::*;
use crate::facts::Role;
use crate::lang::common::syntax::Tree;
use crate::lang::javascript::extract::variables::Binder;

/// Elements and blocks that nest deeper open no scope, and the file says so.
const MAX_NESTING: usize = 500;

/// What a piece of code is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Form {
    Expression,
    Statements,
    /// Patterns, separated by commas.
    Parameters,
}

pub(super) struct Template<'a, 'f, 's> {
    pub extract: &'a mut Extract<'f>,
    pub document: &'a Document<'s>,
    /// The elements and blocks that are open, each with the scope around it.
    open: Vec<(&'s str, FrameId)>,
}

impl<'a, 'f, 's> Template<'a, 'f, 's> {
    pub fn new(extract: &'a mut Extract<'f>, document: &'a Document<'s>) -> Self {
        Self { extract, document, open: Vec::new() }
    }

    /// Starts an element or a block. What it declares must go into a scope of its own.
    pub fn open(&mut self, name: Span<'s>) {
        match self.open.len() {
            MAX_NESTING => self
                .extract
                .facts
                .problem(ProblemKind::TooDeep, self.document.position(name.start).line),
            _ => self.open.push((name.text, self.extract.facts.enter_block())),
        }
    }

    /// Also ends those inside it whose closing tags HTML lets one leave out.
    pub fn close(&mut self, name: &str) {
        if let Some(index) = self.open.iter().rposition(|&(open, _)| open == name) {
            self.extract.facts.frame = self.open[index].1;
            self.open.truncate(index);
        }
    }

    /// The name of the innermost open block or element.
    pub fn innermost(&self, is_wanted: impl Fn(&str) -> bool) -> Option<&'s str> {
        self.open.iter().map(|&(name, _)| name).rfind(|name| is_wanted(name))
    }

    /// Parses code in the first of the forms that fits, and gives `read` its expression, statements or parameters.
    pub fn parse<T>(
        &mut self,
        code: Span<'_>,
        forms: &[Form],
        read: impl FnOnce(&mut Extract<'f>, &[Node<'_>]) -> T,
    ) -> Option<T> {
        let at = self.document.position(code.start);
        let parse = |&form: &Form| {
            let around = [("(", ")"), ("", ""), ("(", ") => 0")][form as usize];
            Some((form, Tree::fragment(self.document.grammar, around, code.text, at)?))
        };
        let mut trees = forms.iter().filter(|_| !code.text.trim().is_empty()).filter_map(parse);
        let first = trees.next()?;
        let (form, tree) = if first.1.is_clean() {
            first
        } else {
            trees.find(|(_, tree)| tree.is_clean()).unwrap_or(first)
        };
        if !tree.is_clean() {
            self.extract.facts.problem(ProblemKind::Syntax, at.line);
        }
        Some(tree.descend(|root| {
            let whole = root.first().and_then(Node::first);
            let nodes: Vec<_> = match form {
                Form::Parameters => whole
                    .into_iter()
                    .flat_map(|arrow| arrow.children_in(Field::Parameters))
                    .collect(),
                Form::Expression if tree.is_clean() => whole.into_iter().collect(),
                _ => root.children().collect(),
            };
            read(self.extract, &nodes)
        }))
    }

    /// Notes a name that stands for an attribute and its value. See [`Builder::shorthand`](crate::facts::Builder::shorthand).
    pub fn shorthand(&mut self, name: Span<'_>, around: [u32; 2], [joint, end]: [&'static str; 2]) {
        let (at, form) =
            (self.document.position(name.start), crate::facts::Abbreviation::of_value(joint, end));
        self.extract.facts.shorthand(name.text, at, around, form);
    }

    /// Records that `name` at `offset` means `expr`. The markup may spell it otherwise.
    pub fn refer(&mut self, name: &str, offset: usize, expr: ExprId, role: Role) {
        let name = self.extract.facts.intern(name);
        self.extract.facts.refer(name, self.document.position(offset), expr, role);
    }
}

impl Extract<'_> {
    /// Declares the names of each pattern as locals. Those beyond `values` are unknown.
    pub(super) fn declare_patterns(&mut self, parameters: &[Node<'_>], values: &[ExprId]) {
        for (index, &parameter) in parameters.iter().enumerate() {
            let declared =
                parameter.field(Field::Type).map(|annotation| self.annotation(annotation));
            let pattern = parameter
                .field(Field::Pattern)
                .inspect(|_| _ = self.value(parameter.field(Field::Value)));
            let value = declared.or(values.get(index).copied()).unwrap_or(ExprId::UNKNOWN);
            self.bind(pattern.or(Some(parameter)), value, Binder::local(self.facts.frame));
        }
    }

    /// The value of an expression, or nothing known if the nodes are statements.
    pub(super) fn read_code(&mut self, nodes: &[Node<'_>]) -> ExprId {
        if let [expression] = nodes
            && expression.is(Kind::ParenthesizedExpression)
        {
            return self.value(*expression);
        }
        self.statements(nodes.iter().copied());
        ExprId::UNKNOWN
    }
}

/// Each place where `separator` stands outside all brackets, as what is before and after it.
pub(super) fn splits<'s>(
    code: Span<'s>,
    separator: &str,
) -> impl Iterator<Item = (Span<'s>, Span<'s>)> {
    let mut depth = 0_i32;
    let places = code.text.char_indices().filter(move |&(at, character)| {
        let is_word = separator.starts_with(char::is_alphabetic);
        let stands_alone = || {
            code.text[..at]
                .ends_with(|before: char| before.is_whitespace() || ")]}".contains(before))
                && code.text[at + separator.len()..]
                    .chars()
                    .next()
                    .is_none_or(|after| after.is_whitespace() || "([{".contains(after))
        };
        let is_here =
            depth == 0 && code.text[at..].starts_with(separator) && (!is_word || stands_alone());
        depth += i32::from("([{".contains(character)) - i32::from(")]}".contains(character));
        is_here
    });
    places.map(move |(at, _)| {
        (code.part(&code.text[..at]), code.part(&code.text[at + separator.len()..]))
    })
}

/// `foo-bar` as `fooBar`.
pub(super) fn camel_case(name: &str) -> String {
    let (first, rest) = name.split_once('-').unwrap_or((name, ""));
    first.to_owned() + &pascal_case(rest)
}

/// `foo-bar` and `fooBar` as `FooBar`.
pub(super) fn pascal_case(name: &str) -> String {
    let letters = name.split('-').flat_map(|word| word.chars().enumerate());
    letters
        .map(|(index, letter)| if index == 0 { letter.to_ascii_uppercase() } else { letter })
        .collect()
}
