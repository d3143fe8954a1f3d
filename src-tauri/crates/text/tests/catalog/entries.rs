//! Parses the Fluent files of one language into the properties that must be equal in every language.

use std::collections::{BTreeMap, BTreeSet};

use fluent_syntax::ast::{self, Expression, InlineExpression, Pattern, PatternElement};
use longrun_text::Lang;

#[derive(Debug, Default, PartialEq)]
pub struct Entry {
    attributes: BTreeSet<String>,
    pub variables: BTreeSet<String>,
    /// The keys of the messages that this message references.
    pub references: BTreeSet<String>,
}

pub fn read_catalog(lang: Lang) -> BTreeMap<String, Entry> {
    let mut entries = BTreeMap::new();
    for file in crate::list_files_recursively(&crate::get_repository_root().join("locales").join(lang.code())) {
        let location = file.display();
        let source = std::fs::read_to_string(&file).unwrap();
        let resource = fluent_syntax::parser::parse(source.as_str())
            .unwrap_or_else(|(_, errors)| panic!("{location} does not parse: {errors:?}"));
        for entry in &resource.body {
            let ast::Entry::Message(message) = entry else { continue };
            let key = message.id.name;
            assert_eq!(
                key.split('-').next(),
                file.file_stem().unwrap().to_str(),
                "{location} is not the area of {key}"
            );
            assert!(
                entries.insert(key.to_owned(), Entry::from_message(message)).is_none(),
                "{location} has {key} twice"
            );
        }
    }
    entries
}

impl Entry {
    fn from_message(message: &ast::Message<&str>) -> Self {
        let mut entry = Self::default();
        message.value.iter().for_each(|pattern| entry.visit_pattern(pattern));
        for attribute in &message.attributes {
            entry.attributes.insert(attribute.id.name.to_owned());
            entry.visit_pattern(&attribute.value);
        }
        entry
    }

    fn visit_pattern(&mut self, pattern: &Pattern<&str>) {
        for element in &pattern.elements {
            if let PatternElement::Placeable { expression } = element {
                self.visit_expression(expression);
            }
        }
    }

    fn visit_expression(&mut self, expression: &Expression<&str>) {
        match expression {
            Expression::Inline(inline) => self.visit_inline(inline),
            Expression::Select { selector, variants } => {
                self.visit_inline(selector);
                variants.iter().for_each(|variant| self.visit_pattern(&variant.value));
            }
        }
    }

    fn visit_inline(&mut self, inline: &InlineExpression<&str>) {
        match inline {
            InlineExpression::VariableReference { id } => self.variables.extend([id.name.to_owned()]),
            InlineExpression::MessageReference { id, .. } => self.references.extend([id.name.to_owned()]),
            InlineExpression::Placeable { expression } => self.visit_expression(expression),
            InlineExpression::FunctionReference { arguments, .. } => {
                arguments.positional.iter().for_each(|argument| self.visit_inline(argument));
            }
            _ => {}
        }
    }
}
