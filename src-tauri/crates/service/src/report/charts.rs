//! Line charts of a run by cycle. A chart is omitted unless one of its series has at least two points.

use std::collections::HashMap;

use longrun_goal::{Criterion, Verdict};
use longrun_model::Cycle;
use longrun_sessions::{ChartSeries, ChartUnit, LineChart};
use longrun_text::{Lang, Message, Result, msg};
use serde::{Deserialize, Serialize};

use super::criteria::filter_reported_criteria;

/// The number of colours in a chart's palette.
const MAX_SERIES_COUNT: usize = 4;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct ReportChart {
    pub title: Message,
    pub svg: String,
}

impl ReportChart {
    /// Whether `svg` has only the elements that a chart is drawn with, and no handler, style or link.
    pub(super) fn has_only_shapes(&self) -> bool {
        const ELEMENT_NAMES: [&str; 10] =
            ["svg", "g", "title", "text", "rect", "line", "polyline", "polygon", "circle", "path"];
        let is_shape = |tag: &str| {
            tag.trim_start_matches('/')
                .split([' ', '\n', '/', '>'])
                .next()
                .is_some_and(|name| ELEMENT_NAMES.contains(&name))
        };
        let is_passive_attribute = |text_before: &str| {
            let name =
                text_before.trim_end().rsplit(|character: char| !character.is_alphabetic()).next().unwrap_or_default();
            !name.to_lowercase().starts_with("on") && !["style", "href"].contains(&name)
        };
        self.svg.split('<').skip(1).all(is_shape) && self.svg.rsplit('=').skip(1).all(is_passive_attribute)
    }
}

/// `cycles` starts with the baseline, in which no agent ran.
pub(super) fn render_charts(cycles: &[Cycle], criteria: &[Criterion], lang: Lang) -> Result<Vec<ReportChart>> {
    let agent_cycles = cycles.get(1..).unwrap_or_default();
    let create_chart = |series| LineChart { series, ..LineChart::default() };
    let tokens = build_series("", agent_cycles, |cycle| {
        Some(cycle.usage.get_total_tokens() as f64).filter(|&count| count > 0.0)
    });
    let compacted_cycles = agent_cycles.iter().filter(|cycle| cycle.usage.compactions > 0);
    let marks = compacted_cycles.map(|cycle| f64::from(cycle.number)).collect();
    let cache_ratios = build_series("", agent_cycles, |cycle| cycle.usage.get_cache_ratio());
    let charts = [
        (msg!("report-checks-passing"), create_chart(vec![build_passing_check_series(cycles, criteria)])),
        (msg!("report-tests-passing"), create_chart(build_passing_test_series(cycles, criteria))),
        (msg!("report-chart-tokens"), LineChart { marks, ..create_chart(vec![tokens]) }),
        (msg!("report-cache-ratio"), LineChart { unit: ChartUnit::Ratio, ..create_chart(vec![cache_ratios]) }),
    ];
    let render = |(title, chart): (Message, LineChart)| {
        let chart = LineChart { title: title.render(lang), lang, x_label: msg!("report-cycle").render(lang), ..chart };
        Ok(ReportChart { title, svg: chart.render_svg()? })
    };
    let has_line = |chart: &LineChart| chart.series.iter().any(|series| series.points.len() > 1);
    charts.into_iter().filter(|(_, chart)| has_line(chart)).map(render).collect()
}

fn build_series(label: &str, cycles: &[Cycle], mut get_value: impl FnMut(&Cycle) -> Option<f64>) -> ChartSeries {
    let points = cycles.iter().filter_map(|cycle| Some((f64::from(cycle.number), get_value(cycle)?))).collect();
    ChartSeries { label: label.to_owned(), points }
}

/// A criterion that did not run in a cycle counts with its previous result.
fn build_passing_check_series(cycles: &[Cycle], criteria: &[Criterion]) -> ChartSeries {
    let mut is_passing = HashMap::new();
    build_series("", cycles, |cycle| {
        is_passing.extend(cycle.checks.iter().map(|result| (result.id.clone(), result.verdict != Verdict::Fail)));
        let passing =
            filter_reported_criteria(criteria).filter(|criterion| is_passing.get(&criterion.id) == Some(&true));
        (!is_passing.is_empty()).then(|| passing.count() as f64)
    })
}

/// Builds one series per criterion with test counts, and returns the longest distinct ones.
fn build_passing_test_series(cycles: &[Cycle], criteria: &[Criterion]) -> Vec<ChartSeries> {
    let mut all_series: Vec<ChartSeries> = Vec::new();
    for criterion in criteria {
        // A chart has no code spans.
        let series = build_series(&criterion.format_label().replace('`', ""), cycles, |cycle| {
            let result = cycle.checks.iter().find(|result| result.id == criterion.id)?;
            Some(f64::from(result.measures.tests.as_ref()?.passed))
        });
        if series.points.len() > 1 && all_series.iter().all(|other| other.points != series.points) {
            all_series.push(series);
        }
    }
    all_series.sort_by_key(|series| std::cmp::Reverse(series.points.len()));
    all_series.truncate(MAX_SERIES_COUNT);
    all_series
}
