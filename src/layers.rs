//! Names for the 32 layers.

use crate::{Error, Result};

/// Names for layer bits. The first bit, which bodies are on unless told otherwise, is called `default`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LayerNames {
    pub(crate) names: Vec<String>,
}

impl Default for LayerNames {
    fn default() -> Self {
        Self { names: vec!["default".to_owned()] }
    }
}

impl LayerNames {
    /// The bit of this name. A new name takes the lowest bit that has none.
    pub fn define(&mut self, name: &str) -> Result<u32> {
        if let Some(bit) = self.get(name) {
            return Ok(bit);
        }
        if self.names.len() >= u32::BITS as usize {
            return Err(Error::Limit { what: "layers", needed: 33, limit: 32 });
        }
        self.names.push(name.to_owned());
        Ok(1 << (self.names.len() - 1))
    }

    /// The bit of this name, if it has been defined.
    pub fn get(&self, name: &str) -> Option<u32> {
        self.iter().find_map(|(known, bit)| (known == name).then_some(bit))
    }

    /// Every name with its bit, lowest first.
    pub fn iter(&self) -> impl Iterator<Item = (&str, u32)> {
        self.names.iter().zip(0..u32::BITS).map(|(name, index)| (name.as_str(), 1 << index))
    }
}
