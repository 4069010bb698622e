//! The short table for a paper. It needs the package booktabs, and no other.

use itertools::Itertools;

use super::arm::called;
use super::{Comparison, tables, text};
use crate::harness::numbers::{listed, or_missing};
use crate::input::printable;

/// A `tabular`, under comments that hold what its caption should say. Each row of the ranking has
/// a second line for its intervals. It has no times, as those depend on the machine.
pub(crate) fn table(comparison: &Comparison) -> String {
    let Comparison { arms, ranking, .. } = comparison;
    let short = tables::ranking(comparison);
    let is_time = |name: &str| arms[0].facts.iter().any(|((fact, _), _)| *fact == name);
    let columns = short.header.iter().positions(|name| !is_time(name)).collect_vec();
    // The seeds follow the name and the rank.
    let line = |cell: &dyn Fn(usize) -> String, seeds: &str| {
        let mut cells = columns.iter().map(|&column| cell(column)).collect_vec();
        cells.insert(2, seeds.to_owned());
        cells.join(" & ") + " \\\\\n"
    };

    let header = line(&|column| escaped(short.header[column]), "seeds");
    let (mut rows, mut order) = (String::new(), ranking.order());
    for row in &short.rows {
        // The rows without results come last.
        let arm = order.next();
        let seeds = or_missing(arm.map(|arm| arms[arm].seed_count()));
        rows += &line(&|column| escaped(&row[column]), &seeds);
        let under = |column: usize| interval(comparison, arm?, short.header[column]);
        if columns.iter().any(|&column| under(column).is_some()) {
            rows += &line(&|column| under(column).unwrap_or_default(), "");
        }
    }
    let notes = [
        Some(short.caption.clone()),
        text::moment(std::slice::from_ref(comparison)),
        bases(comparison),
        Some(NEEDS.to_owned()),
    ];
    let comments = notes.iter().flatten().map(|note| format!("% {}\n", printable(note))).join("");
    let figures = "r".repeat(columns.len());
    format!(
        "{comments}\\begin{{tabular}}{{@{{}}l{figures}@{{}}}}\n\\toprule\n{header}\\midrule\n{rows}\
         \\bottomrule\n\\end{{tabular}}\n"
    )
}

const NEEDS: &str = "It needs \\usepackage{booktabs}.";

/// Whether `text` is the start of such a table.
pub(crate) fn begins(text: &str) -> bool {
    let mut lines = text.lines().skip_while(|line| line.starts_with("% "));
    let starts = ["\\begin{tabular}", "\\toprule", "run & rank &"];
    text.starts_with("% ")
        && starts.iter().all(|start| lines.next().is_some_and(|line| line.starts_with(start)))
}

/// That of `arm` in the ranked measure called `name`.
fn interval(comparison: &Comparison, arm: usize, name: &str) -> Option<String> {
    let measure = comparison.ranking.criteria.iter().find(|measure| measure.name == name)?;
    let ends = comparison.estimate(measure, arm)?.interval?;
    let [low, high] = [ends.low, ends.high].map(|end| escaped(&tables::value(measure, end)));
    Some(format!("{{\\scriptsize [{low}, {high}]}}"))
}

/// What the intervals are over, which may differ by row.
fn bases(comparison: &Comparison) -> Option<String> {
    let mut bases = Vec::new();
    for table in &comparison.tables {
        if comparison.ranking.criteria.contains(&table.measure) {
            for (index, arm) in comparison.arms.iter().enumerate() {
                let summary = table.summary(index).filter(|it| it.estimate.interval.is_some());
                bases.extend(summary.map(|it| (it.basis.to_string(), called(arm))));
            }
        }
    }
    let over = match &bases.iter().map(|(basis, _)| basis).unique().collect_vec()[..] {
        [] => return None,
        [only] => format!("over {only}"),
        several => {
            let arms =
                |basis| bases.iter().filter(move |it| it.0 == basis).map(|it| &it.1).unique();
            several
                .iter()
                .map(|&basis| format!("over {basis} for {}", listed(arms(basis.clone()))))
                .join("; ")
        }
    };
    Some(format!("In brackets are 95% intervals, {over}."))
}

/// Text that pdfLaTeX shows as it is, under any font encoding. A character that it has no glyph
/// for is shown by its code point.
fn escaped(text: &str) -> String {
    /// The Latin letters that LaTeX's default font encoding lacks.
    const LACKING: &str = "«»ÐÞðþĄąĐđĘęĦħĮįĸĿŀŉŊŋŦŧŲųſ";
    let escape = |c: char| match c {
        '#' | '$' | '%' | '&' | '_' | '{' | '}' => format!("\\{c}"),
        // At the start of a row, these would be read as options of the line above.
        '[' | '*' => format!("{{{c}}}"),
        // Only the typewriter font has these under every font encoding.
        '\\' | '^' | '~' | '`' | '"' | '<' | '>' | '|' => format!("\\texttt{{\\char{}}}", c as u8),
        ..='ſ' | '–' | '—' | '‘' | '’' | '“' | '”' | '…' if !LACKING.contains(c) => {
            c.to_string()
        }
        _ => match MATHS.split_whitespace().find_map(|entry| entry.strip_prefix(c)) {
            Some(formula) => format!("${formula}$"),
            None => format!("{{[}}U+{:04X}]", u32::from(c)),
        },
    };
    printable(text).chars().map(escape).join("").replace("--", "-{}-{}")
}

/// Each character that is set as mathematics, followed by its formula.
const MATHS: &str = r"
    α\alpha β\beta γ\gamma δ\delta ε\varepsilon ϵ\epsilon ζ\zeta η\eta θ\theta ι\iota κ\kappa
    λ\lambda μ\mu ν\nu ξ\xi οo π\pi ρ\rho ς\varsigma σ\sigma τ\tau υ\upsilon φ\varphi ϕ\phi χ\chi
    ψ\psi ω\omega Γ\Gamma Δ\Delta Θ\Theta Λ\Lambda Ξ\Xi Π\Pi Σ\Sigma Υ\Upsilon Φ\Phi Ψ\Psi Ω\Omega
    −- ∗\ast ≤\leq ≥\geq ≠\neq ≈\approx ∞\infty →\rightarrow ←\leftarrow ∇\nabla ℓ\ell
    ₀_0 ₁_1 ₂_2 ₃_3 ₄_4 ₅_5 ₆_6 ₇_7 ₈_8 ₉_9";
