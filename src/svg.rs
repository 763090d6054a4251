//! Draws pictures as SVG.
