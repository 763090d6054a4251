//! Cases of a chosen shape and value.

impl crate::game::Generate for super::ForestGame {}
