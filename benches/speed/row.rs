//! One line of the table: a figure, what it is compared with, and whether it meets its target.

pub struct Row {
    cells: [String; 5],
    pub is_met: bool,
}

fn amount(value: f64, unit: &str) -> String {
    let decimals = usize::from(value < 100.0 && !unit.is_empty());
    format!("{value:.decimals$} {unit}").trim_end().to_owned()
}

impl Row {
    pub fn ratio(name: &str, baseline_name: &str, [ours, baseline]: [f64; 2], unit: &str, limit: f64) -> Self {
        let base = format!("{baseline_name}, {}", amount(baseline, unit));
        let cells =
            [name.to_owned(), amount(ours, unit), base, format!("{:.2}x", ours / baseline), format!("{limit:.2}x")];
        Self { cells, is_met: ours <= limit * baseline }
    }

    /// Times in milliseconds.
    pub fn excess(name: &str, baseline_name: &str, [ours, baseline]: [f64; 2], limit: f64) -> Self {
        let (base, excess) =
            (format!("{baseline_name}, {}", amount(baseline, "ms")), format!("{:+.1} ms", ours - baseline));
        let cells = [name.to_owned(), amount(ours, "ms"), base, excess, format!("+{limit} ms")];
        Self { cells, is_met: ours <= baseline + limit }
    }

    /// A count has no unit.
    pub fn at_most(name: &str, value: f64, unit: &str, limit: f64) -> Self {
        let target = format!("{limit} {unit}").trim_end().to_owned();
        Self {
            cells: [name.to_owned(), amount(value, unit), String::new(), String::new(), target],
            is_met: value <= limit,
        }
    }
}

impl std::fmt::Display for Row {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "| {} | {} |", self.cells.join(" | "), if self.is_met { "yes" } else { "no" })
    }
}
