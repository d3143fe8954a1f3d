//! [`Envelope`]: reads and rewrites the parameters that many operations share.

use longrun_model::{GateId, Run, RunId};
use longrun_text::{Error, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::api::operations::{AnyOperation, AnyOutput};
use crate::api::protocol::{Declaration, Route};
use crate::api::types::{RunRef, TaskListSource};
use crate::{Service, locate};

const HOST_OPTION_POINTERS: [&str; 2] = ["/start/options/host", "/options/host"];

/// An operation as JSON, in which one rule can replace the `run` of any operation.
pub struct Envelope {
    pub name: &'static str,
    pub route: Route,
    pub parameters: Value,
    area_tag: String,
    operation_tag: String,
}

impl Envelope {
    pub fn from_operation(operation: &AnyOperation) -> Result<Self> {
        let take_entry = |value: Value| match value {
            Value::Object(fields) => fields.into_iter().next(),
            _ => None,
        };
        let (area_tag, area) =
            take_entry(serde_json::to_value(operation).map_err(Error::internal)?).unwrap_or_default();
        let (operation_tag, parameters) = take_entry(area).unwrap_or_default();
        let Declaration { name, route, .. } = operation.get_declaration();
        Ok(Self { name, route, area_tag, operation_tag, parameters })
    }

    /// Returns the host that the operation's options name.
    pub fn find_requested_host(&self) -> Option<String> {
        let host = HOST_OPTION_POINTERS.iter().find_map(|pointer| self.parameters.pointer(pointer));
        host?.as_str().map(str::to_owned)
    }

    /// Clears the host in the operation's options, and replaces the path of a task list by the list.
    pub fn remove_local_references(&mut self) -> Result<()> {
        if let Some(TaskListSource::File(path)) =
            self.parameters.get("source").and_then(|source| parse_json(source).ok())
        {
            self.parameters["source"] = json!(TaskListSource::read_file(&path)?);
        }
        for pointer in HOST_OPTION_POINTERS {
            self.parameters.pointer_mut(pointer).map(Value::take);
        }
        Ok(())
    }

    /// Returns `None` if the operation names no run that the ledger has. A start registers its run.
    pub fn find_run(&self, service: &Service) -> Result<Option<Run>> {
        let run = match (self.parameters.get("run"), self.parameters.get("gate")) {
            (Some(run), _) => parse_json::<RunId>(run).map(RunRef::Id).or_else(|_| parse_json(run)).ok(),
            (None, Some(gate)) => service.ledger.find_gate(parse_json::<GateId>(gate)?)?.map(|gate| gate.run.into()),
            (None, None) => None,
        };
        match run {
            Some(run) if self.route == Route::Start => locate::resolve_run(service, &run).map(Some),
            run => Ok(run.and_then(|run| locate::get_known_run(service, &run).ok())),
        }
    }

    pub fn parse_parameters<T: DeserializeOwned>(&self) -> Result<T> {
        parse_json(&self.parameters)
    }

    /// Returns the operation with `run_id` as its run.
    pub fn to_operation(&self, run_id: RunId) -> Result<AnyOperation> {
        let mut parameters = self.parameters.clone();
        if let Some(run) = parameters.get_mut("run") {
            *run = if run.is_number() { json!(run_id) } else { json!(RunRef::Id(run_id)) };
        }
        parse_json(&json!({ &self.area_tag: { &self.operation_tag: parameters } }))
    }

    /// Returns `None` if `output` belongs to another operation.
    pub fn extract_output(&self, output: &AnyOutput) -> Option<Value> {
        serde_json::to_value(output).ok()?.get_mut(&self.area_tag)?.get_mut(&self.operation_tag).map(Value::take)
    }

    pub fn create_output(&self, output: impl Serialize) -> Result<AnyOutput> {
        let output = serde_json::to_value(output).map_err(Error::internal)?;
        parse_json(&json!({ &self.area_tag: { &self.operation_tag: output } }))
    }
}

pub fn parse_json<T: DeserializeOwned>(value: &Value) -> Result<T> {
    serde_json::from_value(value.clone()).map_err(Error::internal)
}
