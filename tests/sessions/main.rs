//! Measuring, recall, the archive and the MCP server, through the command line and the real agents.

mod acp_agents;
#[cfg(target_os = "linux")]
mod agents;
mod archive;
mod claude_mem;
mod costs;
mod indexing;
mod log_formats;
mod logs;
mod mcp;
mod migration;
mod privacy;
#[cfg(target_os = "linux")]
#[path = "../agents/rig.rs"]
mod rig;
mod search;
mod totals;

use std::path::PathBuf;

use longrun_host::Dirs;
use longrun_testkit::{Scratch, Value, json};

/// Returns the snippets that `longrun recall` prints, in rank order.
#[track_caller]
fn search_snippets(scratch: &Scratch, arguments: &[&str]) -> Vec<String> {
    let hits = scratch.run_longrun_json(&[&["recall"], arguments].concat());
    hits.as_array().unwrap().iter().map(|hit| hit["snippet"].as_str().unwrap().to_owned()).collect()
}

fn get_index_path(scratch: &Scratch) -> PathBuf {
    Dirs::from_home(&scratch.home).data.join("recall/index.db")
}

fn measure_total(scratch: &Scratch) -> Value {
    get_total_usage(&scratch.run_longrun_json(&["measure"]))
}

/// Returns the total of a measurement without its cost.
fn get_total_usage(measurement: &Value) -> Value {
    let mut total = measurement["total"].clone();
    total.as_object_mut().unwrap().retain(|name, _| !matches!(name.as_str(), "usd" | "unpriced_tokens"));
    total
}

fn build_usage(model_calls: u64, [input, cache_read, cache_write, output]: logs::Tokens, compactions: u64) -> Value {
    json!({
        "model_calls": model_calls, "input": input, "cache_read": cache_read, "cache_write": cache_write,
        "output": output, "compactions": compactions,
    })
}
