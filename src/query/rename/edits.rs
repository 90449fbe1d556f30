//! From the proved sites to the changes of each file's text.

use std::collections::BTreeMap;
use std::ops::Range;

use super::texts::Text;
use super::{Family, Holders, Subject};
use crate::error::Result;
use crate::facts::{Expr, Facts, Position, Reference, Role, Shorthand};
use crate::index::{Expansion, Proposed};
use crate::lang::text::{Splice, decode, spliced, splices};
use crate::query::support::doubt::in_case;
use crate::query::support::graph::named_by;
use crate::resolve::{Case, FileId, Files};

pub(super) struct Edit {
    pub line: u32,
    pub columns: Range<u32>,
    text: String,
    /// Where one name is written for both, whether the key changes and whether the value does.
    of_key: bool,
    of_value: bool,
}

pub(super) struct Edited<'t> {
    pub file: FileId,
    pub text: &'t Text,
    /// In the order of the source.
    pub edits: Vec<Edit>,
    pub splices: Vec<Splice>,
    pub expansions: Vec<Expansion>,
    /// Whether a parameter was renamed and its uses could not be told from those of another variable.
    pub has_unsure_locals: bool,
}

impl Edited<'_> {
    pub fn covers(&self, at: Position) -> bool {
        let from = self.edits.partition_point(|edit| edit.line < at.line);
        let mut on_line = self.edits[from..].iter().take_while(|edit| edit.line == at.line);
        on_line.any(|edit| edit.columns.contains(&at.column))
    }

    pub fn after(&self) -> Vec<u8> {
        spliced(&self.text.bytes, &self.splices)
    }

    /// Its facts after the edits, as full as those before.
    pub fn block(&self, subject: &Subject<'_>) -> Vec<u8> {
        let (dialect, bytes) = (subject.view.dialect(self.file), self.after());
        match decode(&bytes).filter(|_| self.text.inspection.is_some()) {
            Some(decoded) => dialect.inspect(&decoded, subject.new_word()).0,
            None => dialect.extract(&bytes),
        }
    }
}

/// In the order of paths.
pub(super) fn edit<'t>(
    subject: &Subject<'_>,
    before: &Proposed<'_>,
    family: &Family,
    holders: &'t Holders,
    remembered: &[Expansion],
) -> Result<Vec<Edited<'t>>> {
    let mut editors = BTreeMap::new();
    let mut with_editor = |file, change: &dyn Fn(&mut Editor<'_, 't>)| {
        if let Some((text, facts)) = holders.of(subject, file).zip(before.facts(file)) {
            let new = || Editor { subject, family, file, facts, text, edits: BTreeMap::new() };
            change(editors.entry(&text.path).or_insert_with(new));
        }
    };

    for member in &family.members {
        with_editor(member.file, &|editor| {
            let symbol = editor.facts.symbol(member.symbol);
            let (name, columns) =
                (editor.facts.name(symbol.name), editor.facts.name_columns(member.symbol));
            editor.replace(symbol.name_line.get(), columns, name, false);
        });
    }
    for site in family.sites.iter().filter(|site| family.is_use(subject, site)) {
        with_editor(site.file, &|editor| editor.replace_reference(site.reference));
    }

    let editors = editors.into_values().filter(|editor| !editor.edits.is_empty());
    editors.map(|editor| editor.finish(remembered)).collect()
}

pub(super) struct Editor<'a, 't> {
    pub subject: &'a Subject<'a>,
    family: &'a Family,
    pub file: FileId,
    pub facts: &'a Facts,
    pub text: &'t Text,
    /// By line and column.
    edits: BTreeMap<(u32, u32), Edit>,
}

impl<'t> Editor<'_, 't> {
    fn replace_reference(&mut self, reference: Reference) {
        let (name, columns) =
            (self.facts.name(reference.name), self.facts.reference_columns(&reference));
        let is_key =
            matches!(named_by(self.facts, reference), Expr::Member { .. } | Expr::Operation { .. });

        let (subject, dialect) = (self.subject, self.subject.view.dialect(self.file));
        let is_foreign = dialect.language() != subject.view.dialect(subject.target.file).language();
        let ending = subject.old.strip_prefix(name).filter(|it| !it.is_empty());

        let is_implied = || {
            let mut aliases = self.facts.imports_named(reference.name);
            aliases.any(|it| matches!(self.facts.expr(it.target), Expr::Name { .. }))
        };

        let special = match ending {
            // An attribute may leave out the end of its type's name.
            Some(ending) if reference.role == Role::Decorate && !self.is_alias(reference) => {
                Some(subject.new.strip_suffix(ending).unwrap_or(&subject.new).to_owned())
            }
            // A component may put a mark before a name, to read what that holds.
            _ if is_implied() && name.strip_prefix('$') == Some(subject.old) => {
                Some(format!("${}", subject.new))
            }
            // A getter may bear the very name of its property.
            _ if is_foreign && name == subject.old && reference.role == Role::Call => {
                self.family.accessor(name)
            }
            _ => None,
        };
        match special {
            Some(new) => self.add(reference.line, columns, new, false),
            None => self.replace(reference.line, columns, name, is_key),
        }
    }

    fn is_alias(&self, reference: Reference) -> bool {
        self.facts.imports_named(reference.name).next().is_some()
    }

    /// Writes the new form of `name` in the way in which the old one is written there.
    fn replace(&mut self, line: u32, columns: Range<u32>, name: &str, is_key: bool) {
        let (written, naming) = (self.text.written(line, columns.clone()), self.subject.naming);
        let Some(new) = self.family.new_name(self.subject, name).filter(|_| !written.is_empty())
        else {
            return;
        };

        let plain = [(name, new.as_str()), (naming.word(name), naming.word(&new))];
        let plain = plain.map(|(old, new)| (old.to_owned(), new.to_owned()));
        let cases = [Case::Kebab, Case::Camel, Case::Pascal, Case::Snake].into_iter();
        let mut forms =
            plain.into_iter().chain(cases.map(|case| (in_case(name, case), in_case(&new, case))));

        if let Some((at, old, new)) =
            forms.find_map(|(old, new)| Some((written.find(&old)?, old, new)))
        {
            let start = columns.start + at as u32;
            self.add(line, start..start + old.len() as u32, new, is_key);
        }
    }

    fn add(&mut self, line: u32, columns: Range<u32>, text: String, is_key: bool) {
        // A sigil is the same in both names, so an edit that has it and one that lacks it are one.
        let sigil = self.subject.naming.sigil(&text).len();
        let (columns, text) = (columns.start + sigil as u32..columns.end, text[sigil..].to_owned());

        let shorthand = self.text.shorthand_at(Position { line, column: columns.start });
        let is_key = is_key && shorthand.is_some_and(|it| it.form.is_of_member);

        let new = Edit { line, columns: columns.clone(), text, of_key: false, of_value: false };
        let edit = self.edits.entry((line, columns.start)).or_insert(new);
        *if is_key { &mut edit.of_key } else { &mut edit.of_value } = true;
    }

    pub fn add_word(&mut self, at: Position) {
        let columns = at.column..at.column + self.subject.word().len() as u32;
        self.add(at.line, columns, self.subject.new_word().to_owned(), false);
    }

    pub fn has(&self, at: Position) -> bool {
        self.edits.contains_key(&(at.line, at.column))
    }

    fn finish(mut self, remembered: &[Expansion]) -> Result<Edited<'t>> {
        self.follow_bindings();
        let has_unsure_locals = !self.follow_parameters()?;

        let (mut edits, mut expansions) = (Vec::<Edit>::new(), Vec::new());
        let (mut line, mut shift) = (0, 0);
        for edit in std::mem::take(&mut self.edits).into_values() {
            if line != edit.line {
                (line, shift) = (edit.line, 0);
            }
            let at = Position { line, column: edit.columns.start };
            let shorthand = self.text.shorthand_at(at).filter(|_| edit.of_key != edit.of_value);

            let edit = match shorthand {
                Some(shorthand) => {
                    let long = self.written_out(&edit, shorthand);
                    expansions.push(Expansion {
                        path: self.text.path.clone(),
                        line,
                        column: long.columns.start.saturating_add_signed(shift),
                        long: long.text.clone(),
                        short: self.text.written(line, long.columns.clone()).to_owned(),
                        name: self.subject.old.to_owned(),
                    });
                    long
                }
                None => self.shortened(&edit, remembered).unwrap_or(edit),
            };
            if edits
                .last()
                .is_none_or(|last| last.line < line || last.columns.end <= edit.columns.start)
            {
                shift += edit.text.len() as i32 - edit.columns.len() as i32;
                edits.push(edit);
            }
        }

        let in_text = edits.iter().map(|edit| {
            let start = self.text.offset(Position { line: edit.line, column: edit.columns.start });
            (start..start + edit.columns.len(), edit.text.as_str())
        });
        let splices = splices(&self.text.bytes, &Vec::from_iter(in_text)).ok_or_else(|| {
            let place = self.subject.place(self.file, edits[0].line);
            self.subject.conflict(format_args!(
                "the encoding of the file with {place} cannot hold that change"
            ))
        })?;
        Ok(Edited {
            file: self.file,
            text: self.text,
            edits,
            splices,
            expansions,
            has_unsure_locals,
        })
    }

    fn written_out(&self, edit: &Edit, shorthand: &Shorthand) -> Edit {
        let (line, form) = (edit.line, &shorthand.form);
        let (old, lead) = (
            self.text.written(line, edit.columns.clone()),
            self.text.written(line, shorthand.value..edit.columns.start),
        );

        // An attribute may be written in another case than the variable that it stands for.
        let new_value =
            if old == self.subject.word() { &edit.text } else { self.subject.new_word() };
        let (key, value) = if edit.of_key { (edit.text.as_str(), old) } else { (old, new_value) };
        let text = format!("{key}{}{lead}{value}{}", form.joint, form.end);
        Edit {
            text,
            columns: shorthand.whole.start..shorthand.whole.end.max(edit.columns.end),
            ..*edit
        }
    }

    /// The shorthand that an earlier rename wrote out, if this one takes that back.
    fn shortened(&self, edit: &Edit, remembered: &[Expansion]) -> Option<Edit> {
        remembered.iter().rev().find_map(|earlier| {
            let columns = earlier.column..earlier.column + earlier.long.len() as u32;
            let is_undone = (&earlier.path, earlier.line, &earlier.name)
                == (&self.text.path, edit.line, &self.subject.new)
                && columns.contains(&edit.columns.start)
                && self.text.written(edit.line, columns.clone()) == earlier.long;
            is_undone.then(|| Edit { text: earlier.short.clone(), columns, ..*edit })
        })
    }
}
