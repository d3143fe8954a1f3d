//! Every word of a message matches that message, and no query is an error.

use proptest::prelude::*;
use proptest::sample::Index;

use super::{arbitrary_concatenation, build_config};
use crate::{PageAnchor, ProgressContext, Recall, RecallQuery};

const PIECES: &str = " | | |\n|a|B|OR|NEAR|7|é|e\u{301}|\u{301}|İ|ß|ς|ﬁ|½|™|灯|塔|が|\u{3099}|한|ㅠ|ไ|😀|\u{fe0f}|\0|§|¶|±|*|\"|“|'|(|:|-|_|/|.|^|\\";

proptest! {
    #![proptest_config(build_config(64))]

    #[test]
    fn word_matches_its_message_and_highlighting_preserves_text(message in arbitrary_concatenation(PIECES, 60), word: Index, query in arbitrary_concatenation(PIECES, 12)) {
        let home = tempfile::tempdir().unwrap();
        let message = format!("start {message}");
        let dirs = longrun_host::Dirs::from_home(home.path());
        let record = serde_json::json!({"type": "user", "message": {"content": message}});
        longrun_host::fs::write(&dirs.claude.join("projects/p/s.jsonl"), record.to_string()).unwrap();
        let recall = Recall::new(&dirs);
        ProgressContext::run_unobserved(|context| recall.update_index(context)).unwrap();
        let search = |text: &str, typing| {
            recall.search(&RecallQuery { text: text.to_owned(), typing, limit: 5, ..RecallQuery::default() }, 0).unwrap()
        };

        let text = format!("start {}", word.get(&message.split_whitespace().collect::<Vec<_>>()));
        for typing in [false, true] {
            prop_assert_eq!(search(&text, typing).len(), 1, "{}", text);
            search(&query, typing);
        }
        let page = recall.read_conversation_page(1, &PageAnchor::Start, &format!("{text} {query}")).unwrap();
        prop_assert_eq!(page.messages[0].parts.iter().map(|part| part.text.as_str()).collect::<String>(), message);
    }
}
