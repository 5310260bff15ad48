//! Remembers what READ made of each DATA item, so that an op can read it again without working that out.

use crate::value::{Type, Value};

#[derive(Default)]
pub struct Data {
    values: Vec<Option<Value>>,
}

impl Data {
    pub fn remember(&mut self, index: usize, value: Value) {
        if self.values.len() <= index {
            self.values.resize(index + 1, None);
        }
        self.values[index] = Some(value);
    }

    /// The item, if it was last read as this type.
    #[inline(always)]
    pub fn known(&self, index: usize, wanted: Type) -> Option<&Value> {
        self.values.get(index)?.as_ref().filter(|value| match value {
            Value::Text(_) => wanted == Type::Text,
            Value::Number(_, ty) => wanted == *ty,
        })
    }
}
