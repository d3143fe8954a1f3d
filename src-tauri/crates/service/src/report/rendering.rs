//! Renders a report with the templates in `templates/report/`.

use jiff::tz::TimeZone;
use longrun_host::get_unix_time_ms;
use longrun_model::time::format_local_time;
use longrun_runner::templates::render_template_file;
use longrun_text::{Error, Lang, Message, Result, msg};
use serde_json::{Value, json};

use super::builder::Report;

pub fn render_text(report: &Report, lang: Lang) -> Result<String> {
    render_template_file("report/report.txt", build_context(report, lang).map_err(Error::internal)?)
}

/// Renders one file with no script and no external reference. All text from an agent or a project is escaped.
pub fn render_html(report: &Report, lang: Lang) -> Result<String> {
    render_template_file("report/report.html", build_context(report, lang).map_err(Error::internal)?)
}

fn build_context(report: &Report, lang: Lang) -> serde_json::Result<Value> {
    let mut context = serde_json::to_value(report)?;
    render_messages(&mut context, lang)?;
    context["lang"] = json!(lang.code());
    context["remedy"] = json!(report.summary.render_remedy(lang));
    context["time_hint"] = json!(msg!("report-time-hint", time = &report.spending.total_time).render(lang));
    context["made"] =
        json!(msg!("report-made", time = format_local_time(get_unix_time_ms(), &TimeZone::system())).render(lang));
    Ok(context)
}

/// Replaces each serialised [`Message`] in `value` with its text.
fn render_messages(value: &mut Value, lang: Lang) -> serde_json::Result<()> {
    match value {
        Value::Object(fields) if fields.len() == 2 && fields.contains_key("key") && fields.contains_key("args") => {
            *value = json!(serde_json::from_value::<Message>(value.take())?.render(lang));
            Ok(())
        }
        Value::Object(fields) => fields.values_mut().try_for_each(|field| render_messages(field, lang)),
        Value::Array(items) => items.iter_mut().try_for_each(|item| render_messages(item, lang)),
        _ => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_message_key_in_the_templates_exists() {
        let templates = [
            include_str!("../../../../../templates/report/report.txt"),
            include_str!("../../../../../templates/report/report.html"),
        ];
        let strings = templates.iter().flat_map(|template| template.split('"'));
        let keys: Vec<_> = strings.filter(|string| string.starts_with("report-")).collect();
        assert!(keys.len() > 30);
        for key in keys {
            assert_ne!(Message::new(key).render(Lang::En), key);
        }
    }
}
