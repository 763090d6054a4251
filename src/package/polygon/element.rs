//! An element of `problem.xml`, which knows its line for any error.

use std::str::FromStr;

use roxmltree::{Document, Node};

use super::SETTINGS;
use crate::package::PackageError;
use crate::package::folder::Folder;

#[derive(Clone, Copy)]
pub struct Element<'a> {
    node: Node<'a, 'a>,
    pub folder: &'a Folder,
}

impl<'a> Element<'a> {
    pub fn root(document: &'a Document<'a>, folder: &'a Folder) -> Self {
        Self { node: document.root_element(), folder }
    }

    /// The elements at a path below this one, such as `assets/checker`.
    pub fn all(self, path: &str) -> Vec<Self> {
        let nodes = path.split('/').fold(vec![self.node], |nodes, name| {
            nodes.iter().flat_map(Node::children).filter(|it| it.has_tag_name(name)).collect()
        });
        nodes.into_iter().map(|node| Self { node, ..self }).collect()
    }

    pub fn first(self, path: &str) -> Option<Self> {
        self.all(path).into_iter().next()
    }

    /// Like [`first`](Self::first), for an element that must be there.
    pub fn child(self, name: &str) -> Result<Self, PackageError> {
        self.first(name).ok_or_else(|| self.error(format!("it has no <{name}>")))
    }

    pub fn text(self) -> &'a str {
        self.node.text().unwrap_or_default().trim()
    }

    /// An attribute's value, unless it is empty.
    pub fn get(self, name: &str) -> Option<&'a str> {
        self.node.attribute(name).filter(|value| !value.is_empty())
    }

    /// Like [`get`](Self::get), for an attribute that must be there.
    pub fn require(self, name: &str) -> Result<&'a str, PackageError> {
        self.get(name).ok_or_else(|| self.error(format!("it has no {name}")))
    }

    /// Reads its text or one of its attributes.
    pub fn parse<T: FromStr<Err: ToString>>(self, text: &str) -> Result<T, PackageError> {
        text.parse().map_err(|reason: T::Err| self.error(reason.to_string()))
    }

    /// Finding this takes a pass over the text before it.
    pub fn line(self) -> u64 {
        self.node.document().text_pos_at(self.node.range().start).row.into()
    }

    pub fn error(self, reason: String) -> PackageError {
        let reason = format!("<{}>: {reason}", self.node.tag_name().name());
        self.folder.error(SETTINGS, reason).at_line(self.line())
    }

    /// Reports a fault in a file that it names.
    pub fn blame(self) -> impl Fn(PackageError) -> PackageError {
        move |error| self.folder.blame(SETTINGS, self.line())(error)
    }
}
