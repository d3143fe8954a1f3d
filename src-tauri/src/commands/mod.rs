//! The operations that the window may call. Each area gets a file of TypeScript bindings in `ui/src/bindings/`.
//!
//! A command only passes its arguments to the service. None takes a path to write or a program to start, apart from
//! what a goal, a run's options or a channel say.

use tauri::Wry;
use tauri::ipc::Invoke;
use tauri_specta::Commands;

/// Declares a Tauri command for each operation, and `list_commands`, which returns those and the `custom` ones.
///
/// `as job` makes a command cancellable by the id in that parameter.
macro_rules! forward_commands {
    (
        custom: [$($custom:ident),* $(,)?];
        $($name:ident($($parameter:ident: $parameter_type:ty),*) => $operation:ident $fields:tt $(as $job:ident)?;)*
    ) => {
        pub fn list_commands() -> tauri_specta::Commands<tauri::Wry> {
            tauri_specta::collect_commands![$($custom,)* $($name,)*]
        }

        $(
            #[tauri::command]
            #[specta::specta]
            async fn $name(
                app: tauri::AppHandle,
                $($parameter: $parameter_type),*
            ) -> longrun_text::Result<<$operation as longrun_service::Operation>::Output> {
                crate::backend::call_operation(&app, $operation $fields, None $(.or(Some($job)))?, drop).await
            }
        )*
    };
}

mod goals;
pub mod indexing;
mod interactive;
mod runs;
mod sessions;
mod settings;
mod shell;
mod watch;

fn list_areas() -> [(&'static str, Commands<Wry>); 7] {
    [
        ("goals", goals::list_commands()),
        ("interactive", interactive::list_commands()),
        ("runs", runs::list_commands()),
        ("sessions", sessions::list_commands()),
        ("settings", settings::list_commands()),
        ("shell", shell::list_commands()),
        ("watch", watch::list_commands()),
    ]
}

/// Returns a handler that offers an invocation to each area until one has a command of that name.
pub fn create_handler() -> impl Fn(Invoke) -> bool + Send + Sync + 'static {
    let areas = list_areas();
    move |invoke| {
        let clone_invoke =
            || Invoke { message: invoke.message.clone(), resolver: invoke.resolver.clone(), acl: invoke.acl.clone() };
        areas.iter().any(|(_, Commands(handler, _))| handler(clone_invoke()))
    }
}

#[cfg(debug_assertions)]
pub fn write_bindings(output_directory: &std::path::Path) -> Result<(), specta_typescript::Error> {
    list_areas().into_iter().try_for_each(|(area, commands)| {
        tauri_specta::Builder::new()
            .commands(commands)
            .error_handling(tauri_specta::ErrorHandlingMode::Throw)
            .dangerously_cast_bigints_to_number()
            .disable_serde_phases()
            .export(specta_typescript::Typescript::default(), output_directory.join(area).with_extension("ts"))
    })
}
