//! Cuts lists to a budget, and says what that left out.
//!
//! Invariant: a cut is never silent. A list is taken together with the noun that counts its items,
//! and the page ends with all that is missing: `cut: 3 callers, 1 test; raise --budget`.

use std::fmt::{self, Display};

use super::page::{Page, counted, joined};

/// Something that is left out, and that no row has told yet.
pub(super) enum Missing {
    Items(usize, &'static str),
    /// The details of items that are shown. They go untold where whole items are missing too.
    Details(usize, &'static str),
    Described(String),
}

impl Display for Missing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Items(count, noun) | Self::Details(count, noun) => counted(*count, noun).fmt(f),
            Self::Described(what) => what.fmt(f),
        }
    }
}

impl Page<'_> {
    /// Opens a stage for a list, and gives the items that may be shown.
    pub fn take_list<'l, T>(&mut self, items: &'l [T], noun: &'static str) -> &'l [T] {
        &items[..self.take_items(items.len(), noun)]
    }

    /// Like [`Self::take_list`], for several lists that grow together.
    pub fn share_lists<'l, T>(
        &mut self,
        lists: impl Iterator<Item = &'l [T]> + Clone,
        noun: &'static str,
    ) -> Vec<&'l [T]> {
        let granted = self.share(lists.clone().map(<[T]>::len));

        let mut shown = Vec::new();
        for (list, count) in lists.zip(granted) {
            self.leave_out(list.len() - count, noun);
            shown.push(&list[..count]);
        }
        shown
    }

    /// Like [`Self::take_list`], for items that are in no one slice.
    pub fn take_items(&mut self, wanted: usize, noun: &'static str) -> usize {
        let granted = self.take(wanted);
        self.leave_out(wanted - granted, noun);
        granted
    }

    /// Opens a stage for what only adds to items that are shown, such as their signatures.
    pub fn take_details(&mut self, wanted: usize, noun: &'static str) -> usize {
        let granted = self.take(wanted);
        if granted < wanted {
            self.missing.push(Missing::Details(wanted - granted, noun));
        }
        granted
    }

    /// Counts the missing items of a list that grew over several stages. Those of one noun add up.
    pub fn leave_out(&mut self, count: usize, noun: &'static str) {
        for missing in &mut self.missing {
            if let Missing::Items(earlier, known) = missing
                && *known == noun
            {
                *earlier += count;
                return;
            }
        }

        if count > 0 {
            self.missing.push(Missing::Items(count, noun));
        }
    }

    /// For items that are shown without a part: `the source of 3 hops`.
    pub fn leave_out_part(&mut self, part: &str, count: usize, noun: &str) {
        if count > 0 {
            self.leave_out_described(format_args!("the {part} of {}", counted(count, noun)));
        }
    }

    /// For what no count and noun describe.
    pub fn leave_out_described(&mut self, what: impl Display) {
        self.missing.push(Missing::Described(what.to_string()));
    }

    /// Whether more than details is left out and not told yet.
    pub fn is_cut(&self) -> bool {
        self.missing.iter().any(|missing| !matches!(missing, Missing::Details(..)))
    }

    /// Says now what is left out so far, if anything is, and how to get it.
    pub fn cut(&mut self, remedy: impl Display) {
        if self.is_cut() {
            self.missing.retain(|missing| !matches!(missing, Missing::Details(..)));
        }

        if !self.missing.is_empty() {
            let what = joined(self.missing.drain(..), ", ");
            self.end_section();
            self.row(format_args!("cut: {what}; {remedy}"));
        }
    }

    /// Says what is left out whatever the budget, and how to get it. It follows the cuts.
    pub fn more(&mut self, what: impl Display, remedy: impl Display) {
        self.tell_cuts();
        self.end_section();
        self.row(format_args!("more: {what}; {remedy}"));
    }

    /// For what the layout has given no remedy of its own.
    pub(super) fn tell_cuts(&mut self) {
        self.cut("raise --budget");
    }
}

/// The first items of a list that shares one row, and a count of the rest: `a, b, +3`.
pub fn first_of(items: impl ExactSizeIterator<Item = impl Display>, most: usize) -> String {
    let rest = (items.len() > most).then(|| format!("+{}", items.len() - most));
    joined(items.take(most).map(|item| item.to_string()).chain(rest), ", ")
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The text of three lists and the details of the first, when each stage is granted its limit.
    fn text(limits: &[usize]) -> String {
        let mut page = Page::new(limits, 0);
        let shown = page.take_list(&["a", "b", "c"], "row");
        page.take_details(shown.len(), "signature");
        page.take_items(1, "test");
        page.share_lists([&[1, 2][..], &[3, 4]].into_iter(), "row");

        shown.iter().for_each(|item| page.row(item));
        page.finish().0
    }

    #[test]
    fn a_page_ends_with_what_its_lists_left_out() {
        assert_eq!(text(&[3, 3, 1, 4]), "a\nb\nc\n");
        assert_eq!(text(&[3, 1, 1, 4]), "a\nb\nc\ncut: 2 signatures; raise --budget\n");
        assert_eq!(text(&[1, 0, 0, 1]), "a\ncut: 5 rows, 1 test; raise --budget\n");
    }

    #[test]
    fn a_row_counts_the_items_that_it_has_no_room_for() {
        assert_eq!(first_of(1..3, 2), "1, 2");
        assert_eq!(first_of(1..6, 2), "1, 2, +3");
    }
}
