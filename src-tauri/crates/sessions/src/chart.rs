//! Line and bar charts as SVG, for the window and for reports.
//!
//! A chart scales to its container and draws its text and axes in `currentColor`, so it needs no changes for light and
//! dark themes. A page can restyle the classes `chart-series-0` to `chart-series-3`, `chart-mark` and `chart-alert`.

use std::collections::BTreeMap;

use jiff::civil::Date;
use longrun_text::{Error, Lang, Result, format_compact_number, format_percentage, format_usd};
use plotters::prelude::*;

/// More points than this are indistinguishable at [`SIZE`].
const MAX_POINT_COUNT: usize = 1200;
const MAX_BAR_COUNT: usize = 366;
const SIZE: (u32, u32) = (760, 240);
const LEGEND_LEFT: i32 = 54;
const LEGEND_ROW_HEIGHT: i32 = 20;

/// CSS classes and their colours. Plotters supports only literal colours, so each element is drawn in a placeholder
/// colour that is then replaced by these attributes.
const STYLES: [(&str, &str); 7] = [
    ("chart-series-0", "#3b82f6"),
    ("chart-series-1", "#db2777"),
    ("chart-series-2", "#0d9488"),
    ("chart-series-3", "#a855f7"),
    ("chart-mark", "#d97706"),
    ("chart-alert", "#ef4444"),
    ("chart-ink", "currentColor"),
];
const SERIES_STYLE_COUNT: usize = 4;
/// The dash pattern of each series after the first, so that colour is not the only difference between two lines.
const DASH_PATTERNS: [&str; SERIES_STYLE_COUNT - 1] = ["6 4", "2 3", "8 3 2 3"];
const MARK_COLOR: RGBColor = get_placeholder_color(4);
const HIGHLIGHT_COLOR: RGBColor = get_placeholder_color(5);
const FOREGROUND_COLOR: RGBColor = get_placeholder_color(6);

const fn get_placeholder_color(style_index: usize) -> RGBColor {
    RGBColor(1, 2, style_index as u8)
}

/// The caller localises all text. It is escaped when rendered.
#[derive(Debug, Clone, Default)]
pub struct LineChart {
    /// The accessible name of the chart.
    pub title: String,
    pub lang: Lang,
    pub x_label: String,
    pub unit: ChartUnit,
    /// The legend lists each series whose label is not empty.
    pub series: Vec<ChartSeries>,
    /// The x positions of vertical marker lines.
    pub marks: Vec<f64>,
    /// Points that are circled.
    pub highlighted_points: Vec<(f64, f64)>,
}

#[derive(Debug, Clone, Default)]
pub struct ChartSeries {
    pub label: String,
    /// Sorted by x, which is a cycle or call number.
    pub points: Vec<(f64, f64)>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum ChartUnit {
    /// Integers, so no tick is at a fraction.
    #[default]
    Count,
    /// Values from 0 to 1, shown as percentages.
    Ratio,
}

impl LineChart {
    pub fn render_svg(&self) -> Result<String> {
        let mut svg = String::new();
        self.draw_chart(&mut svg).map_err(Error::internal)?;
        Ok(apply_styles(svg, &self.title))
    }

    /// Returns the top left corner of each series' legend entry, or `None` for a series without a label.
    fn lay_out_legend(&self) -> Vec<Option<(i32, i32)>> {
        let (mut x, mut y) = (LEGEND_LEFT, 0);
        let place_entry = |series: &ChartSeries| {
            if series.label.is_empty() {
                return None;
            }
            let width = 44 + 7 * series.label.chars().count() as i32;
            if x > LEGEND_LEFT && x + width > SIZE.0 as i32 {
                x = LEGEND_LEFT;
                y += LEGEND_ROW_HEIGHT;
            }
            x += width;
            Some((x - width, y))
        };
        self.series.iter().map(place_entry).collect()
    }

    fn draw_chart(&self, svg: &mut String) -> std::result::Result<(), Box<dyn std::error::Error>> {
        let lines: Vec<_> = self.series.iter().map(|series| downsample_points(&series.points)).collect();
        let (x_values, y_values): (Vec<f64>, Vec<f64>) = lines.iter().flatten().copied().unzip();
        let min_x = x_values.iter().copied().reduce(f64::min).unwrap_or(0.0);
        let max_x = x_values.iter().chain(&self.marks).copied().fold(min_x + 1.0, f64::max);
        let (min_y, max_y) = y_values.iter().fold((0.0, 1.0), |(min_y, max_y), y| (y.min(min_y), y.max(max_y)));
        let legend_positions = self.lay_out_legend();
        let legend_height = legend_positions.iter().flatten().map(|(_, y)| y + LEGEND_ROW_HEIGHT).max().unwrap_or(0);
        // Plotters selects the smallest step that gives at most this many ticks.
        let count_integer_ticks = |span: f64, max_count: usize| (span as usize).saturating_add(1).min(max_count);

        let area = SVGBackend::with_string(svg, SIZE).into_drawing_area();
        let font = get_label_font();
        let mut chart = ChartBuilder::on(&area)
            .margin(8)
            .margin_top(8 + legend_height)
            .margin_right(20)
            .x_label_area_size(if self.x_label.is_empty() { 22 } else { 38 })
            .y_label_area_size(46)
            .build_cartesian_2d(min_x..max_x, min_y..max_y * 1.05)?;
        chart
            .configure_mesh()
            .disable_x_mesh()
            .max_light_lines(0)
            .bold_line_style(FOREGROUND_COLOR.mix(0.12))
            .axis_style(FOREGROUND_COLOR.mix(0.4))
            .label_style(font.clone())
            .x_desc(&self.x_label)
            .x_labels(count_integer_ticks(max_x - min_x, 8))
            .y_labels(if self.unit == ChartUnit::Count { count_integer_ticks(max_y - min_y, 6) } else { 6 })
            .x_label_formatter(&|x| if x.fract() == 0.0 { x.to_string() } else { String::new() })
            .y_label_formatter(&|y| self.unit.format_value(*y, self.lang))
            .draw()?;
        let to_vertical_line = |x: &f64| PathElement::new([(*x, min_y), (*x, max_y * 1.05)], MARK_COLOR);
        chart.draw_series(self.marks.iter().take(MAX_POINT_COUNT).map(to_vertical_line))?;
        for (index, (series, points)) in self.series.iter().zip(lines).enumerate() {
            let style = get_placeholder_color(index % SERIES_STYLE_COUNT).stroke_width(2);
            let point_size = if points.len() <= 40 { 2 } else { 0 };
            chart.draw_series(LineSeries::new(points, style).point_size(point_size))?;
            if let Some((x, y)) = legend_positions[index] {
                area.draw(&PathElement::new([(x, y + 12), (x + 16, y + 12)], style))?;
                area.draw_text(&series.label, &font, (x + 22, y + 7))?;
            }
        }
        chart.draw_series(
            self.highlighted_points
                .iter()
                .take(MAX_POINT_COUNT)
                .map(|point| Circle::new(*point, 5, HIGHLIGHT_COLOR.stroke_width(2))),
        )?;
        Ok(area.present()?)
    }
}

/// US dollars per day. A range of more than [`MAX_BAR_COUNT`] days is cut at its start.
#[derive(Debug, Clone, Default)]
pub struct DailyBarChart {
    /// The accessible name of the chart.
    pub title: String,
    pub lang: Lang,
    pub values: BTreeMap<Date, f64>,
}

impl DailyBarChart {
    pub fn render_svg(&self) -> Result<String> {
        let mut svg = String::new();
        self.draw_chart(&mut svg).map_err(Error::internal)?;
        Ok(apply_styles(svg, &self.title))
    }

    fn draw_chart(&self, svg: &mut String) -> std::result::Result<(), Box<dyn std::error::Error>> {
        let previous_day = |day: &Date| day.yesterday().ok().filter(|day| self.values.keys().next() <= Some(day));
        let last_day = self.values.keys().next_back().copied();
        let mut days: Vec<_> = std::iter::successors(last_day, previous_day).take(MAX_BAR_COUNT).collect();
        days.reverse();
        let values: Vec<_> = days.iter().map(|day| self.values.get(day).copied().unwrap_or(0.0)).collect();
        let max_y = values.iter().copied().filter(|value| value.is_finite()).fold(0.05, f64::max);
        let format_day =
            |x: &f64| days.get(*x as usize).filter(|_| x.fract() == 0.0).map(Date::to_string).unwrap_or_default();

        let area = SVGBackend::with_string(svg, SIZE).into_drawing_area();
        let mut chart = ChartBuilder::on(&area)
            .margin(8)
            .margin_right(40)
            .x_label_area_size(22)
            .y_label_area_size(84)
            .build_cartesian_2d(-0.5..days.len() as f64 - 0.5, 0.0..max_y * 1.05)?;
        chart
            .configure_mesh()
            .disable_x_mesh()
            .max_light_lines(0)
            .bold_line_style(FOREGROUND_COLOR.mix(0.12))
            .axis_style(FOREGROUND_COLOR.mix(0.4))
            .label_style(get_label_font())
            .x_labels(7)
            .y_labels(6)
            .x_label_formatter(&format_day)
            .y_label_formatter(&|y| format_usd(*y, self.lang))
            .draw()?;
        let to_bar = |(index, value): (usize, &f64)| {
            let corners = [(index as f64 - 0.4, 0.0), (index as f64 + 0.4, value.min(max_y))];
            Rectangle::new(corners, get_placeholder_color(0).filled())
        };
        chart.draw_series(values.iter().enumerate().filter(|(_, value)| **value > 0.0).map(to_bar))?;
        Ok(area.present()?)
    }
}

fn get_label_font() -> TextStyle<'static> {
    ("sans-serif", 15).into_font().color(&FOREGROUND_COLOR)
}

/// Replaces the placeholder colours of `svg` by classes, and its fixed size by the accessible name `title`.
fn apply_styles(mut svg: String, title: &str) -> String {
    for (style_index, (class, color)) in STYLES.iter().enumerate() {
        for attribute in ["stroke", "fill"] {
            let placeholder = format!(r##"{attribute}="#0102{style_index:02X}""##);
            svg = svg.replace(&placeholder, &format!(r#"class="{class}" {attribute}="{color}""#));
        }
    }
    for (series_index, pattern) in (1..).zip(DASH_PATTERNS) {
        let class = format!(r#"class="chart-series-{series_index}""#);
        svg = svg.replace(&format!("{class} stroke="), &format!(r#"{class} stroke-dasharray="{pattern}" stroke="#));
    }
    let title = title.replace('&', "&amp;").replace('<', "&lt;").replace('"', "&quot;");
    let fixed_size = format!(r#"<svg width="{}" height="{}""#, SIZE.0, SIZE.1);
    svg.replacen(&fixed_size, &format!(r#"<svg class="chart" role="img" aria-label="{title}""#), 1)
}

impl ChartUnit {
    fn format_value(self, value: f64, lang: Lang) -> String {
        match self {
            Self::Ratio => format_percentage(value),
            Self::Count => format_compact_number(value.round() as u64, lang),
        }
    }
}

/// Retains the minimum and the maximum of each bucket of `points`, so that no extreme is lost.
fn downsample_points(points: &[(f64, f64)]) -> Vec<(f64, f64)> {
    let points: Vec<_> = points.iter().copied().filter(|(x, y)| x.is_finite() && y.is_finite()).collect();
    if points.len() <= MAX_POINT_COUNT {
        return points;
    }
    let find_extremes = |bucket: &[(f64, f64)]| {
        let update_extremes = |(min_y, max_y): ((f64, f64), (f64, f64)), point: &(f64, f64)| {
            (if point.1 < min_y.1 { *point } else { min_y }, if point.1 > max_y.1 { *point } else { max_y })
        };
        let (min_y, max_y) = bucket.iter().fold((bucket[0], bucket[0]), update_extremes);
        if min_y.0 <= max_y.0 { [min_y, max_y] } else { [max_y, min_y] }
    };
    points.chunks(points.len().div_ceil(MAX_POINT_COUNT / 2)).flat_map(find_extremes).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn create_chart(labels: &[&str], max_y: f64) -> LineChart {
        let points = vec![(7.0, 0.0), (8.0, max_y)];
        let create_series = |label: &&str| ChartSeries { label: (*label).to_owned(), points: points.clone() };
        LineChart { series: labels.iter().map(create_series).collect(), ..LineChart::default() }
    }

    #[test]
    fn a_count_has_one_tick_for_each_label_and_none_at_a_fraction() {
        for (max_y, expected) in [(1.0, "0 1 7 8"), (3.0, "0 1 2 3 7 8"), (41_000.0, "0 10k 20k 30k 40k 7 8")] {
            let svg = create_chart(&[""], max_y).render_svg().unwrap();
            let labels: Vec<&str> = svg.lines().filter(|line| !line.starts_with('<')).collect();
            assert_eq!(labels.join(" ").trim(), expected);
        }
    }

    #[test]
    fn a_legend_entry_that_does_not_fit_starts_a_new_row() {
        let positions = create_chart(&["a", "", "b", &"c".repeat(85)], 1.0).lay_out_legend();
        assert_eq!(positions, [Some((54, 0)), None, Some((105, 0)), Some((54, 20))]);
    }
}
