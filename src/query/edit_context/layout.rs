//! The text of an edit context: its sections, and the order in which a budget is spent on them.

use super::{Definition, EditContext};
use crate::answer::Line;
use crate::answer::page::{Page, counted, joined, path_word};
use crate::answer::{Answer, Budget};
use crate::error::Result;
use crate::query::support::sites::Shown;
use crate::resolve::Confidence;

/// Long lists have this many served early, so that they cannot starve the other sections.
const FEW_ANCHORS: usize = 15;
const FEW_WINDOWS: usize = 3;
/// No more uncertain sites than this are listed. `refs` has them all.
pub(super) const FEW_UNCERTAIN: usize = 8;
/// The same for the lines that only spell its name.
const FEW_SPELLED: usize = 5;

/// How many items of each kind the budget admits.
struct Plan {
    body: usize,
    callers: Shown,
    uncertain: Shown,
    spelled: Shown,
    relatives: usize,
    members: Shown,
    callees: usize,
    callee_signatures: usize,
    callee_sources: usize,
    library_calls: usize,
    unresolved: usize,
    style: usize,
    skeleton: usize,
    signatures: usize,
    other_members: usize,
}

impl Answer for EditContext<'_> {
    fn baseline(&self) -> Option<usize> {
        Some(self.file_tokens)
    }

    fn text(&self, budget: Budget) -> Result<String> {
        let whole = self
            .file
            .as_ref()
            .and_then(|file| budget.fit(|page| self.layout(page, Some(file))).ok());
        whole.map_or_else(|| budget.fit(|page| self.layout(page, None)), Ok)
    }
}

impl EditContext<'_> {
    /// The order of these stages is the order of importance that `docs/answers.md` states.
    fn plan(&self, page: &mut Page, is_whole: bool) -> Plan {
        let (used, around) = (&self.used, &self.surroundings);
        let unless_whole = |count| if is_whole { 0 } else { count };
        // A whole file is worth its room only beside the first callers, so with it they are not optional.
        let insist = |page: &mut Page, count| if is_whole { count } else { page.take(count) };

        let body = page.take(unless_whole(self.body.iter().map(|lines| lines.source.len()).sum()));
        let first_callers = insist(page, self.callers.len().min(FEW_ANCHORS));
        let first_relatives = page.take(self.family.len().min(FEW_ANCHORS));
        let unresolved = page.take(used.unresolved.len());
        let uncertain = page.take(self.uncertain.len().min(FEW_UNCERTAIN));
        let spelled = page.take(self.doubts.spelled.len().min(FEW_SPELLED));
        let (members, callees) = (page.take(used.members.len()), page.take(used.callees.len()));

        let first_windows = insist(page, first_callers.min(FEW_WINDOWS));
        let member_sources = page.take(members);
        let callee_signatures = page.take(callees);
        let callee_sources = page.take(callees);
        let library_calls = page.take(used.library_calls.len());
        let uncertain_sources = page.take(uncertain);
        let spelled_sources = page.take(spelled);
        let style = page.take(1);
        let skeleton = page.take(unless_whole(around.skeleton.len()));
        let signatures = page.take(unless_whole(around.signatures.len()));

        let callers = first_callers + page.take(self.callers.len() - first_callers);
        let relatives = first_relatives + page.take(self.family.len() - first_relatives);
        let windows = first_windows + page.take(callers - first_windows);
        let other_members = page.take(unless_whole(around.other_members.len()));
        Plan {
            body,
            callers: Shown { anchors: callers, sources: windows },
            uncertain: Shown { anchors: uncertain, sources: uncertain_sources },
            spelled: Shown { anchors: spelled, sources: spelled_sources },
            relatives,
            members: Shown { anchors: members, sources: member_sources },
            callees,
            callee_signatures,
            callee_sources,
            library_calls,
            unresolved,
            style,
            skeleton,
            signatures,
            other_members,
        }
    }

    fn layout(&self, page: &mut Page, file: Option<&[Line]>) {
        let plan = self.plan(page, file.is_some());
        page.row(self.totals());
        self.doubts.write_reasons(page);
        self.warnings.write(page);
        self.write_unresolved(page, plan.unresolved);
        if let Some(file) = file {
            page.section("Whole file");
            page.source(&self.symbol.path, file);
        } else {
            let mut left = plan.body;
            for lines in &self.body {
                let count = left.min(lines.source.len());
                lines.write(page, count);
                left -= count;
            }
        }
        page.section("Also declared at");
        self.declarations.iter().for_each(|declaration| page.row(declaration.anchor()));
        page.section("Callees");
        self.write_used(
            page,
            &self.used.callees[..plan.callees],
            plan.callee_signatures,
            plan.callee_sources,
        );
        page.section("Library calls");
        for call in &self.used.library_calls[..plan.library_calls] {
            page.row(format_args!(
                "{}: {}",
                call.package(),
                call.declaration(&call.qualified_name, true)
            ));
        }
        page.section("Members used");
        self.write_used(
            page,
            &self.used.members[..plan.members.anchors],
            plan.members.sources,
            plan.members.sources,
        );
        page.section(if self.is_callable { "Callers" } else { "Uses" });
        self.callers.write(page, plan.callers);
        page.section("Uncertain: only the name matches");
        self.uncertain.write(page, plan.uncertain);
        self.doubts.write_spelled(page, plan.spelled.anchors, plan.spelled.sources);
        self.family.write(page, plan.relatives);
        self.write_surroundings(page, &plan);
        page.end_section();
        if plan.style > 0 && !self.style.is_empty() && file.is_none() {
            page.row(format_args!("style: {}", self.style.join(", ")));
        }
        self.write_cuts(page, &plan, file.is_some());
    }

    fn totals(&self) -> String {
        let mut totals = vec![self.callers.totals(if self.is_callable { "caller" } else { "use" })];
        totals.push(format!("{} uncertain", self.uncertain.len()));
        totals.extend(self.doubts.total());
        totals.extend((self.imports > 0).then(|| counted(self.imports, "import").to_string()));
        totals.extend((self.family.len() > 0).then(|| self.family.totals()));
        format!("{}: {}", self.symbol.anchor(), totals.join(", "))
    }

    fn write_unresolved(&self, page: &mut Page, count: usize) {
        for (undefined, lead) in [
            (true, "it uses names that nothing defines"),
            (false, "could not tell what these names in it mean"),
        ] {
            let names =
                self.used.unresolved[..count].iter().filter(|name| name.undefined == undefined);
            let names = joined(names.map(|name| format!("{} ({})", name.name, name.line)), ", ");
            if !names.is_empty() {
                page.row(format_args!("warning: {lead}: {names}"));
            }
        }
    }

    /// Of `definitions`, the first `sources` come with their lines and the first `signatures` with at least that.
    fn write_used(
        &self,
        page: &mut Page,
        definitions: &[Definition],
        signatures: usize,
        sources: usize,
    ) {
        let mark = |used: &Definition| {
            if Confidence::is_marked(used.confidence) {
                format!(" ({})", used.confidence)
            } else {
                String::new()
            }
        };
        let is_in_full = |index: usize| index < sources && !definitions[index].source.is_empty();
        let mut in_full: Vec<_> = (0..definitions.len())
            .filter(|&index| is_in_full(index))
            .map(|index| &definitions[index])
            .collect();
        in_full.sort_by_key(|used| used.symbol.start_line);
        for used in in_full {
            if page.has_line(&used.symbol.path, used.symbol.name_line) {
                continue;
            }
            // A line alone would say neither whose member it is nor that more follows.
            let is_complete =
                used.source.last().is_some_and(|last| last.line == used.symbol.end_line);
            let is_foreign =
                !used.symbol.owner().is_empty() && used.symbol.owner() != self.symbol.owner();
            if is_foreign || !is_complete || !mark(used).is_empty() {
                page.row(format_args!(
                    " {} {}{}",
                    used.symbol.span(),
                    used.symbol.qualified_name,
                    mark(used)
                ));
            }
            page.source(&used.symbol.path, &used.source);
        }
        for (index, used) in definitions.iter().enumerate().filter(|&(index, _)| !is_in_full(index))
        {
            if !page.has_line(&used.symbol.path, used.symbol.name_line) {
                page.row(format_args!("{}{}", used.symbol.row(index < signatures), mark(used)));
            }
        }
    }

    fn write_surroundings(&self, page: &mut Page, plan: &Plan) {
        page.section("File skeleton");
        let mut skeleton: Vec<_> = self.surroundings.skeleton[..plan.skeleton].iter().collect();
        skeleton.sort_by_key(|line| line.line);
        page.source(&self.symbol.path, skeleton);

        page.section("Other signatures");
        let mut signatures: Vec<_> =
            self.surroundings.signatures[..plan.signatures].iter().collect();
        signatures.retain(|symbol| {
            let is_callee = self.used.callees[..plan.callees]
                .iter()
                .any(|callee| callee.symbol.selector == symbol.selector);
            !is_callee && !page.has_line(&symbol.path, symbol.name_line)
        });
        signatures.sort_by_key(|symbol| symbol.start_line);
        let mut last_owner = "";
        for symbol in signatures {
            // The first member of each type is qualified, and those after it are indented.
            let owner = symbol.owner();
            let (indent, name) = if owner == last_owner && !owner.is_empty() {
                (" ", &symbol.name)
            } else {
                ("", &symbol.qualified_name)
            };
            page.row(format_args!("{indent}{} {}", symbol.span(), symbol.declaration(name, true)));
            last_owner = owner;
        }

        page.section("Members of other types");
        let mut members: Vec<_> =
            self.surroundings.other_members[..plan.other_members].iter().collect();
        members.retain(|member| !page.has_line(&member.path, member.name_line));
        members.sort_by_key(|member| (member.owner(), member.name_line));
        for members in members.chunk_by(|a, b| a.owner() == b.owner()) {
            let names = joined(
                members.iter().map(|member| format!("{} {}", member.name_line, member.name)),
                ", ",
            );
            page.row(format_args!("{}: {names}", members[0].owner().trim_end_matches('.')));
        }
    }

    /// Each cut names the call that gives what it left out.
    fn write_cuts(&self, page: &mut Page, plan: &Plan, is_whole: bool) {
        let (selector, around) = (path_word(&self.symbol.selector), &self.surroundings);
        let see_refs = format!("see `refs {selector}`");
        let see_outline = format!("see `outline {}`", path_word(&self.symbol.path));

        let caller = if self.is_callable { "caller" } else { "use" };
        let uncertain = self.uncertain.len().min(FEW_UNCERTAIN);
        page.leave_out(self.callers.len() - plan.callers.anchors, caller);
        page.leave_out(plan.callers.anchors - plan.callers.sources, "source window");
        page.leave_out(uncertain - plan.uncertain.anchors, "uncertain site");
        page.cut(&see_refs);

        page.leave_out(self.family.len() - plan.relatives, "relative");
        page.cut(format_args!("see `impls {selector}`"));

        self.cut_used(page, plan, is_whole);

        let declarations =
            around.skeleton.len() + around.signatures.len() + around.other_members.len();
        let declarations_cut =
            declarations - (plan.skeleton + plan.signatures + plan.other_members);
        if !is_whole && declarations_cut > 0 {
            page.leave_out(declarations_cut + around.declarations_left, "other declaration");
            page.cut(&see_outline);
        }

        if uncertain < self.uncertain.len() {
            page.more(counted(self.uncertain.len() - uncertain, "uncertain site"), &see_refs);
        }
        self.doubts.write_rest(page, plan.spelled.anchors, &selector);
        if !is_whole && declarations_cut == 0 && around.declarations_left > 0 {
            page.more(counted(around.declarations_left, "other declaration"), &see_outline);
        }
    }

    fn cut_used(&self, page: &mut Page, plan: &Plan, is_whole: bool) {
        let used = &self.used;
        page.leave_out(used.callees.len() - plan.callees, "callee");
        page.leave_out(used.members.len() - plan.members.anchors, "member");
        page.leave_out(used.library_calls.len() - plan.library_calls, "library call");

        // The whole file has the source of every definition.
        if !is_whole {
            let callees = &used.callees[plan.callee_sources..plan.callees];
            let members = &used.members[plan.members.sources..plan.members.anchors];
            let bare = callees.iter().chain(members).filter(|each| !each.source.is_empty());
            page.leave_out(bare.count(), "definition");
        }

        page.leave_out(used.unresolved.len() - plan.unresolved, "unresolved name");
        page.cut("raise --budget");
    }
}
