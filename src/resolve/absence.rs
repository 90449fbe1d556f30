//! The proof that a name does not exist, or that a type lacks what an interface asks of it.
//!
//! A lookup that finds nothing proves nothing by itself, since generators, macros, reflection and
//! libraries add names that no fact shows. So a language proves only what its [`Absence`] allows.

use super::*;
use crate::facts::{
    Expr, ExprId, Flags, Import, NameId, Posting, Reference, Role, Sign, Space, StrayKey,
    SymbolKind,
};

/// What a language lets us conclude from not finding a name.
pub struct Absence {
    /// The names that need no definition and no import.
    pub is_builtin: fn(&str) -> bool,
    /// Whether any other bare name that leads nowhere is bound to be undefined. The last argument
    /// says whether the lookup saw every place where it could be.
    pub of_name: for<'a> fn(&Resolver<'a>, &'a Source<'a>, Reference, bool) -> bool,
    /// Whether a bare name is one of the standard library's, in a file that does not import it and must.
    pub lacks_import: fn(&Source<'_>, Reference) -> bool,
    /// Whether a name that was a local variable, and that the lookup now misses, is bound to be undefined.
    pub of_former_locals: bool,
    /// Whether a type, or else the module that a file is, has a member of this name only if it declares one.
    pub of_member: fn(&Source<'_>, Option<Def<'_>>, &str) -> bool,
    /// Whether a base from the standard library, which we do not read, lacks a member.
    pub of_inherited: fn(heir: Def<'_>, base: &str, member: &str) -> bool,
    /// What a type inherits from though its declaration does not list it.
    pub unlisted_bases: for<'a> fn(&Resolver<'a>, Value<'a>, &'a Source<'a>) -> Vec<Value<'a>>,
    /// Whether a file imports a library that may give any object a member of this name.
    pub sees_extensions: for<'a> fn(&Resolver<'a>, &'a Source<'a>, &str, is_missing: bool) -> bool,
    /// What a line, or a comment or a block above it, says to let its author break the rules.
    pub waivers: &'static [&'static str],
    /// The folder and the stem of the file that an import must lead to, if it can lead nowhere else.
    pub of_module: for<'a> fn(&Resolver<'a>, &'a Source<'a>, &'a str) -> Option<String>,
    /// Whether the grammar reads all that the language allows.
    pub has_complete_grammar: bool,
    /// Whether a private member is out of reach outside its type.
    pub enforces_privacy: bool,
    /// Whether a type that leaves out a method of its interface does not compile, or cannot be made.
    pub enforces_interfaces: bool,
    /// Whether a subtype must replace this method.
    pub is_abstract: fn(Def<'_>) -> bool,
    /// Whether `a, b = f()` must take exactly what `f` returns.
    pub counts_results: bool,
    /// What the code of a type may write for that type's name when it builds one.
    pub own_type: Option<&'static str>,
    /// The generic types of a function that takes its one type argument as props.
    pub component_types: &'static str,
}

impl Absence {
    pub const NONE: Self = Self {
        is_builtin: |_| false,
        of_name: |_, _, _, _| false,
        lacks_import: |_, _| false,
        of_former_locals: false,
        of_member: |_, _, _| false,
        of_inherited: |_, _, _| false,
        unlisted_bases: |_, _, _| Vec::new(),
        sees_extensions: |_, _, _, _| false,
        waivers: &[],
        of_module: |_, _, _| None,
        has_complete_grammar: false,
        enforces_privacy: false,
        enforces_interfaces: false,
        is_abstract: |method| method.is(Flags::BODILESS),
        counts_results: false,
        own_type: None,
        component_types: "",
    };

    /// For a language with a compiler, but in which too much is implicit for a name to be proven missing.
    pub const COMPILED: Self =
        Self { enforces_privacy: true, enforces_interfaces: true, ..Self::NONE };
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Absent {
    /// A library or the platform may well have it.
    Unknown,
    /// It should be the repository's, but something unseen may provide it.
    Perhaps,
    Certainly,
}

/// Whether the name of a site that leads to no symbol exists.
pub fn absence_of(files: &dyn Files, file: FileId, site: Reference, health: Health) -> Absent {
    Resolver::with(files, |r| {
        let judge = |file| r.ask(|| r.absence_of(file, site, health == Health::Missing));
        r.source(file).and_then(judge).map_or(Absent::Unknown, |(absent, _)| absent)
    })
}

/// Whether a list of words has this one.
pub fn is_listed(list: &str, word: &str) -> bool {
    list.split_whitespace().any(|it| it == word)
}

/// Whether a site spells one of these names, and no import of its file can bring that in.
pub fn is_unimported(file: &Source<'_>, site: Reference, names: &str) -> bool {
    is_listed(names, file.facts.name(site.name))
        && named_by(file, site).is_some_and(|it| matches!(file.facts.expr(it), Expr::Name { .. }))
        && file.facts.origin(&site).is_none()
        && [site.name, NameId::NONE].iter().all(|&it| file.facts.imports_named(it).next().is_none())
}

/// The name or the member that a site spells, without its arguments.
fn named_by(file: &Source<'_>, site: Reference) -> Option<ExprId> {
    let mut named = site.expr;
    while let Expr::Call { callee: inner, .. }
    | Expr::Construct { class: inner, .. }
    | Expr::Apply { generic: inner, .. } = file.facts.expr(named)
    {
        named = Some(inner).filter(|&inner| inner < named)?;
    }
    Some(named)
}

/// The imports of a file that lead to no module, each with the path, less its extension, that would have to exist.
pub fn unmet_imports(files: &dyn Files, file: FileId) -> Vec<(Import, String, String)> {
    Resolver::with(files, |r| {
        let Some(file) = r.source(file) else { return Vec::new() };
        let unmet = |import: &Import| {
            let mut expr = import.target;
            while let Expr::Member { of, .. } = file.facts.expr(expr) {
                expr = Some(of).filter(|&of| of < expr)?;
            }
            let Expr::Module { specifier } = file.facts.expr(expr) else { return None };

            let specifier = file.facts.name(specifier);
            let is_lost = || matches!(r.value(file, expr), Value::Unknown | Value::Unfollowed);
            let path = r
                .ask(|| is_lost().then(|| (file.rules.absence().of_module)(r, file, specifier)))?
                .0??;
            Some((*import, specifier.to_owned(), path))
        };
        file.facts.imports().iter().filter_map(unmet).collect()
    })
}

/// The methods that `interface` requires and that the type `implementer` does not have with as many parameters.
pub fn unfulfilled(files: &dyn Files, implementer: Target, interface: Target) -> Vec<Target> {
    Resolver::with(files, |r| {
        let defs = r.def(implementer).zip(r.def(interface));
        let found = defs.and_then(|(own, base)| r.ask(|| r.unfulfilled(own, base)));
        found.map(|(methods, _)| methods).unwrap_or_default()
    })
}

/// A member that a site asks for.
#[derive(Clone, Copy)]
struct Sought<'a> {
    file: &'a Source<'a>,
    site: Reference,
    name: &'a str,
    /// Whether the lookup saw every place where it could be.
    is_missing: bool,
    /// Whether the receiver's type is declared.
    is_exact: bool,
}

impl Sought<'_> {
    fn is_only_declared(&self, file: &Source<'_>, holder: Option<Def<'_>>) -> bool {
        file.is_ours()
            && file.facts.problems().is_empty()
            && (self.file.rules.absence().of_member)(file, holder, self.name)
    }
}

fn is_compound(name: &str) -> bool {
    name.starts_with(char::is_lowercase) && name.contains(|it: char| it == '_' || it.is_uppercase())
}

impl<'a> Resolver<'a> {
    fn absence_of(&self, file: &'a Source<'a>, site: Reference, is_missing: bool) -> Absent {
        let Some(named) = named_by(file, site) else { return Absent::Unknown };
        let (name, absence) = (file.facts.name(site.name), file.rules.absence());
        let absent = match file.facts.expr(named) {
            Expr::Name { .. } if (absence.is_builtin)(name) => Absent::Unknown,
            Expr::Name { .. } if is_missing && (absence.lacks_import)(file, site) => {
                Absent::Certainly
            }
            Expr::Name { .. } if (absence.of_name)(self, file, site, is_missing) => {
                Absent::Certainly
            }
            // The globals of a platform are mostly single words, or capitalised.
            Expr::Name { .. } if is_missing && is_compound(name) => Absent::Perhaps,
            Expr::Member { of, .. }
                if self.aside(|| self.lookup(file, named)).hits().is_empty() =>
            {
                let receiver = self.value(file, of);
                let is_exact = self.rests_on_declarations();
                let may_be_other = self.may_be_otherwise()
                    && (file.rules.traits().is_dynamic || matches!(receiver, Value::Module(_)));
                let may_be_extended = !matches!(receiver, Value::Type(_) | Value::Module(_))
                    && (absence.sees_extensions)(self, file, name, is_missing);
                let sought = Sought { file, site, name, is_missing, is_exact };
                let choices = receiver.choices().iter().filter(|&&it| it != Value::Nothing);
                let absent = choices.map(|&it| self.absence_from(it, &sought)).min();
                let absent = absent.filter(|_| !may_be_extended).unwrap_or(Absent::Unknown);
                absent.min(if may_be_other { Absent::Perhaps } else { Absent::Certainly })
            }
            _ => Absent::Unknown,
        };

        let is_plain = file.facts.problems().is_empty() && file.facts.origin(&site).is_none();
        absent.min(if is_plain { Absent::Certainly } else { Absent::Perhaps })
    }

    /// Whether a site is a call of a name that none of the types around it has.
    pub fn is_no_method_around(&self, file: &'a Source<'a>, site: Reference) -> bool {
        let name = file.facts.name(site.name);
        let sought = Sought { file, site, name, is_missing: false, is_exact: true };
        let around =
            std::iter::successors(site.within.some().map(|it| file.def(it)), |it| it.parent());
        let mut types = around.filter(|it| it.kind().is_nominal()).peekable();

        matches!(file.facts.expr(site.expr), Expr::Call { .. })
            && file.facts.imports_named(site.name).next().is_none()
            && types.peek().is_some()
            && types.all(|def| self.absence_from(self.this(def), &sought) == Absent::Certainly)
    }

    fn absence_from(&self, receiver: Value<'a>, sought: &Sought<'a>) -> Absent {
        let is_closed = match self.instance_or_same(receiver) {
            Value::Module(_) if !sought.is_missing => return Absent::Unknown,
            Value::Module(Module::Frame(place)) if place.file.is_ours() => {
                sought.is_only_declared(place.file, None) && !self.may_be_made(sought)
            }
            Value::Module(Module::Path(_)) => {
                !sought.file.rules.traits().is_dynamic && sought.is_only_declared(sought.file, None)
            }
            object => match self.ancestors_of(object)[..] {
                ref ancestors @ [Value::Object(def, _), ..] if def.is_ours() => {
                    self.is_closed(def, ancestors, sought)
                }
                _ => return Absent::Unknown,
            },
        };
        if is_closed { Absent::Certainly } else { Absent::Perhaps }
    }

    fn is_closed(&self, own: Def<'a>, ancestors: &[Value<'a>], sought: &Sought<'a>) -> bool {
        let Sought { file: from, name, is_missing, is_exact, .. } = *sought;
        let (traits, absence) = (from.rules.traits(), from.rules.absence());

        // The true type may be another than the one that was inferred, or a subtype of it.
        let is_elsewhere = self.defs_named(name, from).next().is_some();
        let is_checked = traits.is_checked(from.path);
        let is_called = matches!(sought.site.role, Role::Call | Role::Decorate);
        let is_imported_object = is_called && own.file != from && !own.kind().is_type();
        // Whoever is handed an object's methods may call them on another object.
        let holds_site = |it: Def<'a>| {
            (it.symbol().start_line.get()..=it.symbol().end_line.get()).contains(&sought.site.line)
        };
        let is_inside_literal =
            own.is(Flags::HIDDEN) && own.file == from && own.member_defs().any(holds_site);
        let is_loose = !is_checked && own.kind() != SymbolKind::Class && !is_imported_object
            || is_inside_literal
            || !is_exact && (is_elsewhere || traits.is_dynamic && !is_called);
        if is_loose || self.may_be_made(sought) {
            return false;
        }

        let has_it = |(heir, _): (Def<'a>, u32)| heir.member_defs().any(|it| it.name() == name);
        let unlisted = (absence.unlisted_bases)(self, ancestors[0], from);
        ancestors.iter().chain(&unlisted).all(|ancestor| match *ancestor {
            Value::Object(def, _) if def.is_ours() => {
                self.parts(def).all(|part| sought.is_only_declared(part.file, Some(part)))
                    && !(traits.is_dynamic
                        && is_elsewhere
                        && self.subtypes(def).into_iter().any(has_it))
            }
            Value::Object(def, _) if from.rules.is_inert_base(def) => true,
            Value::Object(def, _) if def.is_stub() => (absence.of_inherited)(own, def.name(), name),
            Value::Object(..) => is_missing && !traits.is_dynamic,
            Value::Foreign(base) => (absence.of_inherited)(own, base.name, name),
            _ => false,
        })
    }

    /// Whether a string or the body of a macro spells the name, or any code gives some object such a member.
    fn may_be_made(&self, &Sought { file: from, name, .. }: &Sought<'a>) -> bool {
        let makes_it = |file: &Source<'_>| {
            let mut sites = file.facts.references().filter(|it| file.facts.name(it.name) == name);
            sites.any(|it| it.role == Role::Write || file.facts.origin(&it).is_some())
        };

        self.posted(Posting::Strays, StrayKey::of(name).as_str(), from).next().is_some()
            || from.rules.traits().is_dynamic
                && self.posted(Posting::Mentions, name, from).any(makes_it)
    }

    /// The private symbol that a site leads to from where it may not.
    pub(super) fn out_of_reach(
        &self,
        file: &'a Source<'a>,
        site: Reference,
        hits: &[Hit<'a>],
    ) -> Option<Target> {
        let is_hidden = |hit: &Hit<'a>| {
            // A field that is out of reach does not hide a type of its name.
            let mut namesakes = hit.def.file.defs_named(hit.def.name());
            hit.def.is_ours()
                && hit.def.file != file
                && file.rules.hides(self, hit.def, file)
                && !namesakes.any(|it| it.kind().is_type() && it != hit.def)
        };
        let is_written = file.facts.origin(&site).is_none() && site.role != Role::Implicit;
        hits.first().filter(|_| is_written && hits.iter().all(is_hidden))?.def.target()
    }

    fn unfulfilled(&self, own: Def<'a>, interface: Def<'a>) -> Vec<Target> {
        let object = Value::Object(self.canonical(own), &[]);
        let is_opaque = |base: &Value<'a>| !matches!(base, Value::Object(def, _) if def.is_ours() || def.file.rules.is_inert_base(*def));
        let is_abstract = own.file.rules.absence().is_abstract;
        let may_inherit =
            own.kind() == SymbolKind::Class && self.ancestors_of(object).iter().any(is_opaque);
        if may_inherit
            || !own.file.rules.absence().enforces_interfaces
            || !own.file.facts.problems().is_empty()
        {
            return Vec::new();
        }

        let required = self.parts(interface).flat_map(Def::member_defs);
        let required = required.filter(|&it| is_abstract(it) && it.kind() == SymbolKind::Method);
        let is_unmet = |method: &Def<'a>| {
            let query = Query { name: method.name(), space: Space::Call, from: own.file };
            let found = self.member(object, query);
            let fits = |hit: &Hit<'a>| {
                let is_inherited_demand = is_abstract(hit.def)
                    && hit.def.parent().is_some_and(|it| it.kind() != SymbolKind::Struct);
                let is_delegated = own.kind() == SymbolKind::Struct
                    && hit.def.parent().is_some_and(|it| it.kind() == SymbolKind::Interface);
                let (given, wanted) = (hit.def.parameters().len(), method.parameters().len());
                let takes_them = given == wanted
                    || own.file.rules.traits().is_dynamic
                    || !hit.def.kind().is_callable();
                is_delegated || !is_inherited_demand && takes_them
            };
            found == Lookup::Missing || !found.hits().is_empty() && !found.hits().iter().any(fits)
        };
        required.filter(is_unmet).filter_map(Def::target).collect()
    }
}

/// Whether a file shows a sign that it makes members or names at run time.
pub fn has_sign(file: &Source<'_>, signs: &[Sign]) -> bool {
    signs.iter().any(|&sign| file.facts.stray_lines(StrayKey::of_sign(sign)).next().is_some())
}
