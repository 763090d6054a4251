//! The limits in the problem statement.

impl crate::game::Statement for super::ForestGame {}
