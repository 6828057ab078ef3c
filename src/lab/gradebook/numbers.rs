//! Grades as gradebooks write them.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DecimalMark {
    Point,
    Comma,
}

impl DecimalMark {
    /// The mark of a number that has decimals.
    pub fn of(text: &str) -> Option<Self> {
        number(text)?;
        text.rfind(['.', ','])
            .map(|at| if text[at..].starts_with(',') { Self::Comma } else { Self::Point })
    }

    pub fn write(self, number: f64) -> String {
        match self {
            Self::Point => number.to_string(),
            Self::Comma => number.to_string().replace('.', ","),
        }
    }
}

/// Reads `7.5`, `7,50`, `75.00 %` and `1,000.00`, but not `1,000`, which could be either of two.
pub fn number(text: &str) -> Option<f64> {
    let text = text.trim_end_matches('%').trim();
    let digits = text.strip_prefix('-').unwrap_or(text);
    if !digits.bytes().all(|byte| byte.is_ascii_digit() || b".,".contains(&byte)) {
        return None;
    }
    let Some(at) = text.rfind(['.', ',']) else { return text.parse().ok() };
    let (whole, fraction) = text.split_at(at);
    let (mark, fraction) = fraction.split_at(1);
    let may_be_thousands = mark == "," && fraction.len() == 3 && !whole.contains('.');
    if whole.contains(mark) || may_be_thousands {
        return None;
    }
    format!("{}.{fraction}", whole.replace(['.', ','], "")).parse().ok()
}

/// Moodle writes `-` where there is no grade.
pub fn is_blank(cell: &str) -> bool {
    matches!(cell, "" | "-")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_plain_number_is_a_grade() {
        let numbers = ["7", "7.5", "7,50", "-1", "75.00 %", "1,000.50", "1.000,50"];
        assert_eq!(numbers.map(number), [7.0, 7.5, 7.5, -1.0, 75.0, 1000.5, 1000.5].map(Some));
        assert_eq!(["", "-", ".", "EX", "inf", "1e3", "1,000", "1,2,3"].map(number), [None; 8]);
    }
}
