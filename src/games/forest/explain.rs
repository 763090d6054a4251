//! What a value is made of.

impl crate::game::Explain for super::ForestGame {}
