//! The language of the text that this process prints for people. JSON values are always in English.
//!
//! The language is a stored setting. It is read when the first message is rendered, so a command that prints none,
//! such as `hook`, does not open the ledger for it.

use std::sync::{Arc, OnceLock, Weak};

use longrun_service::Client;
use longrun_service::operations::GetLanguage;
use longrun_text::{Lang, Message};

/// The reference is weak, so that the client is dropped and closes the ledger before the process exits.
static CLIENT: OnceLock<Weak<Client>> = OnceLock::new();
static LANG: OnceLock<Lang> = OnceLock::new();

/// Renders a message in the user's language. It takes the arguments of `msg!`.
macro_rules! translate {
    ($($argument:tt)*) => {
        $crate::locale::translate_message(&longrun_text::msg!($($argument)*))
    };
}
pub(crate) use translate;

/// Creates the client of this process, through which [`get_lang`] reads the setting.
pub fn create_client() -> Arc<Client> {
    let client = Arc::new(Client::from_environment());
    let _ = CLIENT.set(Arc::downgrade(&client));
    client
}

pub fn get_lang() -> Lang {
    *LANG.get_or_init(|| {
        let lang = CLIENT.get().and_then(Weak::upgrade).and_then(|client| client.call(GetLanguage {}).ok());
        lang.unwrap_or_default()
    })
}

/// Returns `requested`, the value of a `--lang` flag, or else the user's language. If no message has been rendered yet,
/// the rest of the output is in that language.
pub fn select_lang(requested: Option<Lang>) -> Lang {
    requested.inspect(|lang| _ = LANG.set(*lang)).unwrap_or_else(get_lang)
}

pub fn translate_message(message: &Message) -> String {
    message.render(get_lang())
}

/// Returns the lower-case name of a unit variant, for the last part of a message key.
pub fn get_key_suffix(variant: impl std::fmt::Debug) -> String {
    format!("{variant:?}").to_lowercase()
}

/// Whether `word` is in the list of words of `key`, such as those for yes. Case is ignored.
pub fn is_listed_word(key: &str, word: &str, lang: Lang) -> bool {
    Message::new(key).render(lang).split(' ').any(|listed_word| listed_word == word.to_lowercase())
}
