//! Whether two versions of a symbol differ in more than their layout.

/// The text without the white space, the trailing commas and the choice of quotes that formatters change.
/// Where no brace ends it, the indentation of its statements counts.
pub fn essence(text: &str) -> String {
    let is_indented = !text.trim_end().ends_with(['}', ';']);
    let is_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    let (mut kept, mut gap) = (String::new(), String::new());
    let (mut quote, mut is_escaped, mut depth) = (None, false, 0_i32);

    for letter in text.chars().filter(|&letter| letter != '\r') {
        if let Some(closer) = quote {
            let ends = !is_escaped && letter == closer || letter == '\n' && closer != '`';
            is_escaped = !is_escaped && letter == '\\';
            kept.push(if ends { '"' } else { letter });
            quote = quote.filter(|_| !ends);
            continue;
        }
        if letter.is_whitespace() {
            gap.push(letter);
            continue;
        }

        match gap.rsplit_once('\n').filter(|_| is_indented && depth == 0) {
            Some((_, indentation)) => kept.extend(["\n", indentation]),
            None if !gap.is_empty() && is_word(letter) && kept.ends_with(is_word) => kept.push(' '),
            None => {}
        }
        // `(a,)` is not `(a)`, so only a comma that ends its line is layout.
        if ")]}".contains(letter) && gap.contains('\n') && kept.ends_with(',') {
            kept.pop();
        }
        gap.clear();

        depth += i32::from("([{".contains(letter)) - i32::from(")]}".contains(letter));
        quote = Some(letter).filter(|it| "\"'`".contains(*it));
        kept.push(if letter == '\'' { '"' } else { letter });
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::essence;

    #[test]
    fn layout_does_not_count_and_all_else_does() {
        assert_eq!(essence("f(a,  'b')"), essence("f(\n    a,\n    \"b\",\n)"));
        for (one, other) in
            [("'a b'", "'a  b'"), ("(a,)", "(a)"), ("if a:\n b\n c", "if a:\n b\nc"), ("a b", "ab")]
        {
            assert_ne!(essence(one), essence(other));
        }
    }
}
