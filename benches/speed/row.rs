//! One line of the table: a figure, what it is compared with, and whether it meets its target.

pub struct Row {
    cells: [String; 5],
    /// `None` if it has no target.
    pub is_met: Option<bool>,
}

fn amount(value: f64, unit: &str) -> String {
    let decimals = usize::from(value < 100.0 && !unit.is_empty());
    format!("{value:.decimals$} {unit}").trim_end().to_owned()
}

impl Row {
    pub fn ratio(
        name: &str,
        baseline_name: &str,
        [ours, baseline]: [f64; 2],
        unit: &str,
        limit: f64,
    ) -> Self {
        let base = format!("{baseline_name}, {}", amount(baseline, unit));
        let cells = [
            name.to_owned(),
            amount(ours, unit),
            base,
            format!("{:.2}x", ours / baseline),
            format!("{}x", (limit * 1e3).round() / 1e3),
        ];
        Self { cells, is_met: Some(ours <= limit * baseline) }
    }

    /// Times in milliseconds.
    pub fn excess(name: &str, baseline_name: &str, [ours, baseline]: [f64; 2], limit: f64) -> Self {
        let (base, excess) = (
            format!("{baseline_name}, {}", amount(baseline, "ms")),
            format!("{:+.1} ms", ours - baseline),
        );
        let cells = [name.to_owned(), amount(ours, "ms"), base, excess, format!("+{limit} ms")];
        Self { cells, is_met: Some(ours <= baseline + limit) }
    }

    /// A count has no unit.
    pub fn at_most(name: &str, value: f64, unit: &str, limit: f64) -> Self {
        let target = format!("{limit} {unit}").trim_end().to_owned();
        Self {
            cells: [name.to_owned(), amount(value, unit), String::new(), String::new(), target],
            is_met: Some(value <= limit),
        }
    }

    /// Times in milliseconds.
    pub fn faster(name: &str, rival_name: &str, [ours, rival]: [f64; 2], least: f64) -> Self {
        let mut row = Self::ratio(name, rival_name, [ours, rival], "ms", 1.0 / least);
        (row.cells[3], row.cells[4]) =
            (format!("{:.1}x faster", rival / ours), format!("{least}x"));
        row
    }

    pub fn beside(name: &str, rival_name: &str, times: [f64; 2]) -> Self {
        Self::faster(name, rival_name, times, 1.0).without_target()
    }

    pub fn without_target(mut self) -> Self {
        self.cells[4].clear();
        Self { is_met: None, ..self }
    }
}

impl std::fmt::Display for Row {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(
            f,
            "| {} | {} |",
            self.cells.join(" | "),
            self.is_met.map_or("", |is_met| if is_met { "yes" } else { "no" })
        )
    }
}
