//! Estimates how many tokens a text costs.
//!
//! No rule of thumb does: a token is five bytes of English, three of code and one or two of Chinese
//! or of base64. So this counts as the `cl100k_base` tokenizer does, and adds a margin for others.
//! Loading that tokenizer takes longer than a whole query, so the build script prepares its table.

mod table;

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

static VOCABULARY: &[u8; table::SLOTS * 4] =
    include_bytes!(concat!(env!("OUT_DIR"), "/vocabulary"));

/// One token is added for this many.
const MARGIN: usize = 16;
/// Merging is quadratic, so longer pieces are merged in parts. Hardly a token is longer.
const LONGEST_PIECE: usize = 96;

/// Measures texts that have most of their lines in common.
#[derive(Default)]
pub struct Meter {
    /// By the hash of a line.
    known: FxHashMap<u64, usize>,
}

impl Meter {
    /// The cost of `text`, or some number over `limit` once it is clear that it costs more.
    pub fn estimate(&mut self, text: &str, limit: usize) -> usize {
        let with_margin = |tokens: usize| tokens + tokens.div_ceil(MARGIN);
        let (mut tokens, mut start) = (0, 0);
        let ends =
            memchr::memchr_iter(b'\n', text.as_bytes()).map(|end| end + 1).chain([text.len()]);
        for end in ends {
            let line = &text[std::mem::replace(&mut start, end)..end];
            tokens +=
                *self.known.entry(xxh3_64(line.as_bytes())).or_insert_with(|| count(line, limit));
            if with_margin(tokens) > limit {
                break;
            }
        }
        with_margin(tokens)
    }
}

pub fn estimate(text: &str) -> usize {
    Meter::default().estimate(text, usize::MAX)
}

/// Quicker for a long text: it measures a part in the middle.
pub fn roughly(text: &str) -> usize {
    const SAMPLE_BYTES: usize = 3000;
    let start = text.floor_char_boundary(text.len().saturating_sub(SAMPLE_BYTES) / 2);
    let sample = &text[start..text.floor_char_boundary(start + SAMPLE_BYTES)];
    let tokens: usize = sample.split_inclusive('\n').map(|line| count(line, usize::MAX)).sum();
    tokens * text.len() / sample.len().max(1)
}

fn count(mut line: &str, limit: usize) -> usize {
    let mut tokens = 0;
    while !line.is_empty() && tokens <= limit {
        let (piece, rest) = line.split_at(piece_len(line));
        tokens += piece.as_bytes().chunks(LONGEST_PIECE).map(merged_len).sum::<usize>();
        line = rest;
    }
    tokens
}

#[derive(Clone, Copy, PartialEq)]
enum Class {
    Letter,
    Digit,
    Space,
    Mark,
}

fn class(character: char) -> Class {
    match character {
        _ if character.is_numeric() => Class::Digit,
        _ if character.is_alphabetic() => Class::Letter,
        _ if character.is_whitespace() => Class::Space,
        _ => Class::Mark,
    }
}

/// The length of the first piece of a line. No token spans two pieces.
fn piece_len(line: &str) -> usize {
    const CONTRACTIONS: [&str; 7] = ["'s", "'d", "'m", "'t", "'ll", "'ve", "'re"];
    let run = |start: usize, kind| {
        line[start..].find(|next| class(next) != kind).map_or(line.len(), |len| start + len)
    };
    let starts_with =
        |text: &&str| line.get(..text.len()).is_some_and(|start| start.eq_ignore_ascii_case(text));
    let mut characters = line.chars();
    let first = characters.next().expect("the line is not empty");
    if first == '\''
        && let Some(contraction) = CONTRACTIONS.into_iter().find(starts_with)
    {
        return contraction.len();
    }
    let marks = |start| {
        let end = run(start, Class::Mark);
        end + usize::from(line[end..].starts_with('\n'))
    };
    match (class(first), characters.next().map(class)) {
        (Class::Digit, _) => {
            line.chars().take(3).take_while(|next| next.is_numeric()).map(char::len_utf8).sum()
        }
        (Class::Letter, _) | (_, Some(Class::Letter)) => run(first.len_utf8(), Class::Letter),
        (Class::Mark, _) => marks(0),
        (Class::Space, Some(Class::Mark)) if first == ' ' => marks(1),
        // The last space is left to what follows it.
        (Class::Space, _) => match run(0, Class::Space) {
            end if end == line.len() || end == first.len_utf8() => end,
            end => line.floor_char_boundary(end - 1),
        },
    }
}

fn rank(token: &[u8]) -> Option<u32> {
    let (probes, fingerprint) = table::locate(token);
    let mut taken = probes
        .map(|slot| u32::from_le_bytes(VOCABULARY.as_chunks().0[slot]))
        .take_while(|&slot| slot != 0);
    taken
        .find(|slot| slot >> table::RANK_BITS == fingerprint)
        .map(|slot| slot % (1 << table::RANK_BITS))
}

/// Starts from single bytes, and joins the two neighbours that make the commonest token until none do.
fn merged_len(piece: &[u8]) -> usize {
    if piece.len() == 1 || rank(piece).is_some() {
        return 1;
    }
    let mut starts: Vec<usize> = (0..=piece.len()).collect();
    let joined = |starts: &[usize], part: usize| rank(&piece[starts[part]..*starts.get(part + 2)?]);
    let mut ranks: Vec<_> = (0..piece.len()).map(|part| joined(&starts, part)).collect();
    while let Some((_, part)) =
        ranks.iter().enumerate().filter_map(|(part, rank)| Some(((*rank)?, part))).min()
    {
        starts.remove(part + 1);
        ranks.remove(part + 1);
        (part.saturating_sub(1)..=part)
            .for_each(|changed| ranks[changed] = joined(&starts, changed));
    }
    ranks.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_count_follows_the_real_tokenizer_on_every_kind_of_text() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut noise = |range: std::ops::RangeInclusive<char>| {
            (0..2000).map(|_| random.char(range.clone())).collect::<String>()
        };
        let texts = [
            include_str!("../../query/support/selector.rs").replace("\n\n", "\n"),
            "# 计算购物车中所有商品的总价，并按照会员等级打折。\n".to_owned(),
            "\tIt's Größenänderung, изменение размера, आकार बदलना, 🙂 and 1234567\t \n".to_owned(),
            noise(' '..='~'),
            noise('a'..='z'),
            noise('一'..='龥'),
        ];
        for text in texts {
            let real = tiktoken_rs::cl100k_base_singleton().count_ordinary(&text);
            let counted: usize =
                text.split_inclusive('\n').map(|line| count(line, usize::MAX)).sum();
            assert!(counted.abs_diff(real) <= real / 50 + 1, "{counted} for {real} in {text}");
            assert!(estimate(&text) >= real);
        }
    }
}
