//! Every operation of the service, grouped by area.
//!
//! To add one, add an entry to the table of its area:
//!
//! ```text
//! /// Documentation.
//! Name { parameter: Type } -> Output where Access, route Route => body;
//! ```
//!
//! The entry becomes the struct `Name`, its variants in [`AnyOperation`] and [`AnyOutput`], and its arm in the dispatch.
//! `body` sees the parameters and `call`, and returns `Result<Output>`. It only passes them on to another module.
//!
//! The optional `route` clause names the [`Route`] for a run on a host, which a parameter named `run` or `gate`
//! identifies. Without the clause, the operation is refused for such a run.

use longrun_text::Result;
use serde::{Deserialize, Serialize};

use super::client::Call;
use super::protocol::{Access, Declaration, Route};

macro_rules! route_or_default {
    () => {
        super::Route::Unsupported
    };
    ($route:ident) => {
        super::Route::$route
    };
}

macro_rules! declare_operations {
    (
        $area:ident, $call:ident;
        $(
            $(#[$attribute:meta])*
            $name:ident { $($(#[$field_attribute:meta])* $field:ident: $field_type:ty),* $(,)? } -> $output:ty
            where $access:ident $(, route $route:ident)? => $body:expr;
        )+
    ) => {
        /// The parameters of each operation. They do not implement `Debug`, because some hold secrets.
        pub(super) mod parameters {
            use super::*;
            $(
                $(#[$attribute])*
                #[derive(serde::Serialize, serde::Deserialize)]
                pub struct $name { $($(#[$field_attribute])* pub $field: $field_type),* }
            )+
        }

        #[derive(serde::Serialize, serde::Deserialize)]
        #[serde(rename_all = "snake_case")]
        #[allow(clippy::large_enum_variant, reason = "one value exists for each call")]
        pub enum AreaOperation { $($name(parameters::$name)),+ }

        #[derive(serde::Serialize, serde::Deserialize)]
        #[serde(rename_all = "snake_case")]
        #[allow(clippy::large_enum_variant, reason = "one value exists for each call")]
        pub enum AreaOutput { $($name($output)),+ }

        #[cfg(test)]
        pub(super) const DECLARATIONS: &[super::Declaration] = &[$(parameters::$name::DECLARATION),+];

        impl AreaOperation {
            pub(super) fn get_declaration(&self) -> super::Declaration {
                match self { $(Self::$name(_) => parameters::$name::DECLARATION),+ }
            }

            pub(super) fn execute(self, $call: &super::Call) -> super::Result<AreaOutput> {
                match self {
                    $(Self::$name(parameters::$name { $($field),* }) => {
                        // A closure for each body keeps the locals of the others out of this stack frame.
                        let execute_body = || -> super::Result<$output> { $body };
                        execute_body().map(AreaOutput::$name)
                    })+
                }
            }
        }

        $(
            impl parameters::$name {
                pub(in crate::api) const NAME: &str = stringify!($name);
                const DECLARATION: super::Declaration = super::Declaration {
                    name: Self::NAME,
                    parameter_names: &[$(stringify!($field)),*],
                    access: super::Access::$access,
                    route: route_or_default!($($route)?),
                };
            }

            impl From<parameters::$name> for super::AnyOperation {
                fn from(parameters: parameters::$name) -> Self {
                    Self::$area(AreaOperation::$name(parameters))
                }
            }

            impl crate::api::Operation for parameters::$name {
                type Output = $output;

                fn extract_output(output: super::AnyOutput) -> Option<$output> {
                    match output {
                        super::AnyOutput::$area(AreaOutput::$name(output)) => Some(output),
                        _ => None,
                    }
                }
            }
        )+
    };
}

macro_rules! combine_areas {
    ($($area:ident($module:ident),)+) => {
        $(pub use $module::parameters::*;)+

        #[derive(Serialize, Deserialize)]
        #[serde(rename_all = "snake_case")]
        #[allow(clippy::large_enum_variant, reason = "one value exists for each call")]
        pub enum AnyOperation { $($area($module::AreaOperation)),+ }

        #[derive(Serialize, Deserialize)]
        #[serde(rename_all = "snake_case")]
        #[allow(clippy::large_enum_variant, reason = "one value exists for each call")]
        pub enum AnyOutput { $($area($module::AreaOutput)),+ }

        #[cfg(test)]
        pub(super) const DECLARATIONS_BY_AREA: &[&[Declaration]] = &[$($module::DECLARATIONS),+];

        impl AnyOperation {
            pub(super) fn get_declaration(&self) -> Declaration {
                match self { $(Self::$area(operation) => operation.get_declaration()),+ }
            }

            pub(super) fn execute(self, call: &Call) -> Result<AnyOutput> {
                match self { $(Self::$area(operation) => operation.execute(call).map(AnyOutput::$area)),+ }
            }
        }
    };
}

mod alerts;
mod delivery;
mod forges;
mod goals;
mod history;
mod hosts;
mod interactive;
mod proof;
mod queue;
mod runs;
mod sessions;
mod settings;

combine_areas! {
    Alerts(alerts),
    Delivery(delivery),
    Forges(forges),
    Goals(goals),
    History(history),
    Hosts(hosts),
    Interactive(interactive),
    Proof(proof),
    Queue(queue),
    Runs(runs),
    Sessions(sessions),
    Settings(settings),
}

impl AnyOperation {
    pub fn get_name(&self) -> &'static str {
        self.get_declaration().name
    }

    pub fn get_access(&self) -> Access {
        self.get_declaration().access
    }
}
