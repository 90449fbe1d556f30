//! Whether the word can mean the symbol where no reference stands: in a string, a comment, another file or unread code.

use rustc_hash::FxHashSet;

use super::left::Group;
use super::moves::Move;
use super::texts::{Spot, Text, is_selected, offsets};
use super::{Family, Subject};
use crate::facts::{FrameKind, Passage, SymbolKind, Visibility};
use crate::lang::Dialect;
use crate::lang::common::strays::{is_directive, is_document, may_name_code};
use crate::query::support::doubt::{is_our_report, looks_up_names};
use crate::query::support::rank::{Standing, standing};
use crate::resolve::{self, FileId, Files, Target, paths};

const QUOTES: [char; 3] = ['"', '\'', '`'];

/// Parts of the names by which tests replace, call or compare what a string names, in lower case.
const LOOKUPS: &str = "attr patch spy mock stub fake expects receive send respond_to method call fixture name \
    property member export import dir( keys( vars( repr class type";

/// What starts a statement whose strings are for people.
const MESSAGES: [&str; 2] = ["raise ", "throw "];

/// A call's string may stand this many lines below its name.
const LINES_TO_LOOKUP: u32 = 3;

pub(super) struct Judge<'a> {
    pub subject: &'a Subject<'a>,
    pub family: &'a Family,
    pub moves: &'a [Move],
    /// The names of the types that have a member of the family.
    pub owners: Vec<&'a str>,
    /// Whether something may hand out the name as text, so that it can come back in any form.
    pub is_published: bool,
    /// The lines on which the word is no part of a sentence.
    pub spelled: FxHashSet<(String, u32)>,
}

impl Judge<'_> {
    /// The group of a spot, and whether it may be a use. `None` for a name that is known to be another's.
    pub fn judge(&self, text: &Text, spot: &Spot) -> Option<(Group, bool)> {
        let (view, line) = (self.subject.view, spot.at.line);
        let (before, after) = text.around(spot.at, self.subject.word().len());
        if self.is_file_name(after) && (text.file.is_none() || spot.passage != Passage::Code) {
            let group = if text.file.is_some() { Group::String } else { Group::Configuration };
            return Some((if self.moves.is_empty() { group } else { Group::File }, false));
        }

        // Nobody looks for the name of a function's own helper, but a decorator may hand it out.
        let is_unsought = self.is_published && self.is_local();
        let is_spelled = is_unsought || self.spelled.contains(&(text.path.clone(), line));
        let Some(file) = text.file else {
            return self.judge_other_file(text, is_spelled, before, after);
        };
        let dialect = view.dialect(file);

        Some(match spot.passage {
            Passage::Comment => (Group::Comment, self.is_run(text, file, line, before, after)),
            Passage::String if dialect.is_markup() => {
                (Group::Configuration, is_spelled && self.may_be_set_to(text, before, after))
            }
            Passage::String => {
                let may_be_use = is_spelled && self.may_be_string_of(text, line, before, after);
                (Group::String, may_be_use || self.is_run(text, file, line, before, after))
            }
            _ if dialect.family() != self.subject.traits.family && dialect.is_built_in() => {
                return None;
            }
            Passage::Label => return None,
            Passage::Code if self.is_unread_code(text, file, line, before, after) => {
                (Group::Unlinked, true)
            }
            Passage::Code => return None,
        })
    }

    /// Whether the word and what follows it are the name of the symbol's own file.
    fn is_file_name(&self, after: &str) -> bool {
        let own = paths::file_name(self.subject.view.path(self.subject.target.file));
        let extension = own.strip_prefix(self.subject.word()).filter(|it| it.starts_with('.'));
        let rest = extension.and_then(|it| after.strip_prefix(it));
        rest.is_some_and(|rest| !rest.starts_with(|it: char| it.is_alphanumeric() || it == '('))
    }

    fn judge_other_file(
        &self,
        text: &Text,
        is_spelled: bool,
        before: &str,
        after: &str,
    ) -> Option<(Group, bool)> {
        let (view, path) = (self.subject.view, &text.path);
        // Nobody has sorted the words of a file that is left out of the index.
        let is_unsorted = view.find_text(path).is_none() && may_name_code(path);

        Some(match Dialect::of_path(path) {
            _ if is_our_report(&text.bytes) => return None,
            None if is_document(path) => {
                (Group::Comment, is_spelled && self.may_be_set_to(text, before, after))
            }
            // A manifest names a program's entry, never a member or a part of a function.
            Some(dialect) if dialect.is_manifest() => {
                let is_path =
                    before.ends_with(['.', ':', '#', '\\']) || !is_ordinary(self.subject.word());
                (
                    Group::Configuration,
                    !self.family.is_of_members
                        && !self.is_local()
                        && is_path
                        && self.may_be_set_to(text, before, after),
                )
            }
            // Source that was too large, or that is left out of the index.
            Some(_) => (Group::Unlinked, true),
            None => (
                Group::Configuration,
                (is_spelled || is_unsorted) && self.may_be_set_to(text, before, after),
            ),
        })
    }

    pub fn may_be_quoted(&self, before: &str, after: &str) -> bool {
        let Subject { naming, symbol, .. } = self.subject;
        self.is_published || (naming.may_be_quoted)(symbol, before.trim_start(), after)
    }

    /// For a template, a schema, a script or settings, where a name needs no quotes.
    fn may_be_set_to(&self, text: &Text, before: &str, after: &str) -> bool {
        let opens = before.trim_end().chars().next_back().is_none_or(|it| ":=->[,@".contains(it));
        let closes = after.trim_start().chars().next().is_none_or(|it| ":=<],#".contains(it));
        let is_style = before.ends_with(" class=\"");
        let is_name = !is_ordinary(self.subject.word())
            || opens && closes
            || self.is_in_path(before, after) && !is_style;

        let is_kept_in = self.family.is_of_members
            && !self.subject.traits.is_dynamic
            && self.subject.symbol.visibility != Visibility::Public;
        let needs_owner = (self.is_private() || is_kept_in) && !self.is_published;
        is_name && self.may_be_quoted(before, after) && (!needs_owner || self.names_owner(text))
    }

    fn may_be_string_of(&self, text: &Text, line: u32, before: &str, after: &str) -> bool {
        // A test may compare a message that was made of the name.
        let is_test = standing(&text.path) == Standing::Test;
        if self.is_published && is_test {
            return true;
        }

        // Without a quote on its line, it is in a long text such as a program or a template.
        let is_name = !before.contains(QUOTES)
            || before.ends_with("import ")
            || self.is_in_path(before, after);
        let is_message = opening_lines(text, line, before)
            .any(|it| MESSAGES.iter().any(|start| it.trim_start().starts_with(start)));
        let is_parameter = self.family.is_of_members
            && text.locals_around(line).next().is_some()
            && opening_lines(text, line, before).any(|it| it.contains(".parametrize("));

        // Where types are declared, reflection starts from the type, and only a template's expression does without.
        let is_typed = self.family.is_of_members && !self.subject.traits.is_dynamic;
        let needs_owner =
            self.is_private() || self.is_sealed(text) || is_typed && !is_in_hole(before);
        let is_reached = self.is_published
            || (!needs_owner || self.names_owner(text))
                && !(is_test && self.is_sample(text, line, before, after));
        is_name && !is_message && !is_parameter && is_reached && self.may_be_quoted(before, after)
    }

    /// Whether a test has just this word as a value, and looks up nothing by it. Data is another matter, since it is serialised.
    fn is_sample(&self, text: &Text, line: u32, before: &str, after: &str) -> bool {
        let mut near = opening_lines(text, line, before).map(str::to_lowercase);
        let is_looked_up = near.any(|line| LOOKUPS.split(' ').any(|it| line.contains(it)));

        let kind = self.subject.symbol.kind;
        before.ends_with(QUOTES)
            && after.starts_with(QUOTES)
            && (kind.is_callable() || kind.is_type())
            && self.subject.traits.is_dynamic
            && !is_looked_up
            && before
                .trim_end_matches(QUOTES)
                .strip_suffix('[')
                .is_none_or(|it| it.ends_with([' ', '(']))
            && text.file.is_some_and(|file| !looks_up_names(self.subject.view, file))
    }

    /// Whether the word is called, selected, interpolated, or all of a string or of a list in one.
    fn is_in_path(&self, before: &str, after: &str) -> bool {
        let is_in_path =
            |letter: char| letter.is_alphanumeric() || "_$.:#/\\@-*!?|".contains(letter);
        let is_in_list = |letter: char| is_in_path(letter) || letter == ',';
        let (before, after) = (before.replace(", ", ","), after.replace(", ", ","));
        let (lead, rest) =
            (before.trim_end_matches(is_in_list), after.trim_start_matches(is_in_list));

        // A quote inside another marks a name in a sentence.
        let is_whole = QUOTES.iter().any(|&quote| {
            let is_nested =
                QUOTES.iter().any(|&other| other != quote && lead.matches(other).count() % 2 == 1);
            let is_key = rest.strip_prefix(quote).is_some_and(|it| it.starts_with(':'));
            lead.ends_with(quote) && rest.starts_with(quote) && (is_key || !is_nested)
        });
        // A server or a test runner is told `module:name`.
        let module =
            paths::file_name(self.subject.view.path(self.subject.target.file)).split('.').next();
        let is_of_module = before
            .strip_suffix([':', '#'])
            .zip(module)
            .is_some_and(|(it, module)| it.ends_with(module));
        let is_qualified = is_of_module
            || ["::", "->", "."].iter().any(|mark| {
                before.strip_suffix(mark).is_some_and(|it| {
                    it.ends_with(|last: char| last.is_alphanumeric() || ")]_".contains(last))
                })
            });

        // Nothing is selected from a function, so such a path is a package's.
        let goes_on = after.strip_prefix('.').is_some_and(|it| it.starts_with(char::is_alphabetic));
        let is_of_package = goes_on && self.subject.symbol.kind.is_callable();
        is_in_hole(&before)
            || after.starts_with('(')
            || (is_whole || is_qualified) && !is_of_package
    }

    fn is_local(&self) -> bool {
        let Target { file, symbol } = self.subject.target;
        self.subject.view.facts(file).is_some_and(|facts| facts.is_confined(symbol))
    }

    /// Whether the language keeps other code from a member.
    fn is_private(&self) -> bool {
        let is_enforced =
            self.subject.view.dialect(self.subject.target.file).rules().absence().enforces_privacy;
        self.family.is_of_members
            && is_enforced
            && self.subject.symbol.visibility == Visibility::Private
    }

    /// Whether a checker keeps the code of this file from a member.
    fn is_sealed(&self, text: &Text) -> bool {
        self.family.is_of_members
            && self.subject.traits.is_checked(&text.path)
            && self.subject.symbol.visibility == Visibility::Protected
    }

    fn names_owner(&self, text: &Text) -> bool {
        let is_named =
            |owner: &&str| offsets(&text.text, owner, self.subject.naming).next().is_some();
        self.owners.is_empty() || self.owners.iter().any(is_named)
    }

    /// Whether a word in code is neither a local variable nor a part of an import, and stands as the symbol could.
    fn is_unread_code(
        &self,
        text: &Text,
        file: FileId,
        line: u32,
        before: &str,
        after: &str,
    ) -> bool {
        let is_local = !is_selected(before) && text.locals_around(line).next().is_some();

        // What an import takes is a reference, so any other name in it is a module's or an alias.
        let is_imported = self.subject.view.facts(file).is_some_and(|facts| {
            let mut imports = facts.imports().iter().filter(|it| {
                it.frame.some().is_some()
                    && !matches!(
                        facts.frame(it.frame).kind,
                        FrameKind::Members | FrameKind::Exports
                    )
            });
            imports.any(|it| (it.start_line.get()..=it.end_line.get()).contains(&line))
        });
        !is_local && !is_imported && self.may_stand(file, before, after)
    }

    /// Whether the symbol is in sight of the file, and could be written so.
    pub fn may_stand(&self, file: FileId, before: &str, after: &str) -> bool {
        let Subject { view, naming, symbol, .. } = self.subject;
        (naming.may_stand)(symbol.kind, self.family.is_of_members, before, after)
            && resolve::is_in_sight(*view, file, &self.family.members)
    }

    /// Whether a line of a comment is for a tool, or in an example that a test runner runs.
    fn is_run(&self, text: &Text, file: FileId, line: u32, before: &str, after: &str) -> bool {
        let own = text.line(line).trim_start();
        if is_directive(own) || own.starts_with(">>> ") {
            return true;
        }

        // An example is compiled apart, and sees only what is public.
        let above = (1..line).rev().map(|line| text.line(line).trim_start());
        self.subject.naming.runs_examples
            && self.subject.symbol.visibility == Visibility::Public
            && above.take_while(|it| it.starts_with("//")).filter(|it| it.contains("```")).count()
                % 2
                == 1
            && !self.is_of_other_type(before)
            && self.may_stand(file, before, after)
    }

    /// `Vec::new` is not the `new` of one other type.
    fn is_of_other_type(&self, before: &str) -> bool {
        let qualifier = before
            .strip_suffix("::")
            .and_then(|it| it.rsplit(|c: char| !c.is_alphanumeric()).next());
        let is_other = |name: &str| {
            name.starts_with(char::is_uppercase) && name != "Self" && !self.owners.contains(&name)
        };
        self.subject.symbol.kind != SymbolKind::Variant
            && self.family.members.len() == 1
            && self.family.is_of_members
            && qualifier.is_some_and(is_other)
    }
}

/// The line of a string, and if it starts with that string, those above it up to the one that opens its brackets.
fn opening_lines<'t>(text: &'t Text, line: u32, before: &str) -> impl Iterator<Item = &'t str> {
    let is_continued =
        |line: &str| line.trim_start().trim_start_matches(['(', 'f']).starts_with(QUOTES);
    let mut goes_on = is_continued(before);

    let above =
        (line.saturating_sub(LINES_TO_LOOKUP).max(1)..line).rev().map(|line| text.line(line));
    let above = above.take_while(move |line| {
        let next = goes_on && !line.trim_end().ends_with(['(', '[']);
        std::mem::replace(&mut goes_on, next)
    });
    [text.line(line)].into_iter().chain(above)
}

/// Whether it could be a word of a sentence.
fn is_ordinary(word: &str) -> bool {
    !word.contains('_') && !word.chars().skip(1).any(char::is_uppercase)
}

/// Whether a template's or a format's expression is open.
fn is_in_hole(before: &str) -> bool {
    let is_open = |opener: &str, closer: &str| before.rfind(opener) > before.rfind(closer);
    let in_string = before.rsplit(['"', '`']).next().unwrap_or(before);
    in_string.rfind('{') > in_string.rfind('}')
        || is_open("{{", "}}")
        || is_open("{%", "%}")
        || is_open("<%", "%>")
        || before.ends_with("%(")
}
