//! The smaller neighbours of a case.

impl crate::game::Shrink for super::ShartiGame {}
