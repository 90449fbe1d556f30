//! Valid syntax that a grammar does not know.
//!
//! Where a file does not parse, the parser is shown a copy in which such syntax is overwritten with
//! something that it knows. The copy has the same length, and nodes keep the text of the original.

use regex::bytes::RegexBuilder;

/// One file has no more of a kind, and each is searched for from the start of its match.
const MAX_AMENDMENTS: usize = 1000;

pub struct Amendment {
    /// A regular expression, whose first group is overwritten.
    pub pattern: &'static str,
    pub with: Filler,
}

#[derive(Clone, Copy)]
pub enum Filler {
    Repeated(u8),
    /// `/* */`
    Comment,
    /// Spaces, in place of the ends of lines too.
    Joint,
}

/// `None` if the source has none of them.
pub(super) fn amend(source: &str, amendments: &[Amendment]) -> Option<Vec<u8>> {
    let mut amended = source.as_bytes().to_vec();
    for Amendment { pattern, with } in amendments {
        let regex = RegexBuilder::new(pattern).unicode(false).build();
        let regex = regex.expect("the tests of current syntax compile every amendment");

        let mut from = 0;
        for _ in 0..MAX_AMENDMENTS {
            let found = regex.captures_at(&amended, from);
            let Some((start, part)) =
                found.and_then(|it| Some((it.get(0)?.start(), it.get(1)?.range())))
            else {
                break;
            };
            from = start;
            with.fill(&mut amended[part]);
        }
    }
    (amended != source.as_bytes()).then_some(amended)
}

impl Filler {
    fn fill(self, part: &mut [u8]) {
        if let Self::Joint = self {
            return part.fill(b' ');
        }

        let byte = if let Self::Repeated(byte) = self { byte } else { b' ' };
        part.iter_mut().filter(|old| **old != b'\n').for_each(|old| *old = byte);

        if let (Self::Comment, [first, second, .., before_last, last]) = (self, part) {
            [*first, *second, *before_last, *last] = *b"/**/";
        }
    }
}
