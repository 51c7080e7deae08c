//! Carries comments from a parsed file to the values that are written in its place.

use std::collections::BTreeMap;

use super::{Comment, Data, Node, NodeId, Place, View};

/// A value with the comments around it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Commented {
    pub(super) value: Data,
    pub(super) comments: Vec<(Place, String)>,
}

/// The comments of one file that are yet to be given to a value.
#[derive(Debug, Default)]
pub struct Comments(BTreeMap<(NodeId, usize), (Place, String)>);

impl Comments {
    /// Those of `node` and of all that is in it.
    pub fn of(node: Node<'_>) -> Self {
        let entry = |Comment { span, anchor, place }: &Comment| {
            ((*anchor, span.start), (*place, node.source().text()[span.clone()].to_owned()))
        };
        Self(node.comments().iter().map(entry).collect())
    }

    /// Whether any is left on `node` or within it.
    pub fn any_in(&self, node: Node<'_>) -> bool {
        self.0.range(span(node)).next().is_some()
    }

    /// Drops those on `node` and within it.
    pub fn discard(&mut self, node: Node<'_>) {
        self.take(node);
    }

    /// Gives `data` the comments of `node`. Those that are left within `node` go at its end.
    pub fn attach(&mut self, node: Node<'_>, data: &mut Data) {
        let is_container = matches!(data.bare_mut(), Data::List(_) | Data::Object(_));
        let end = if is_container { Place::Inside } else { Place::Above };
        for (anchor, place, text) in self.take(node) {
            data.comment(
                if anchor != node.id() || place == Place::Inside { end } else { place },
                text,
            );
        }
    }

    /// Puts all those on `node` and within it above `data`, which has taken its place.
    pub fn attach_above(&mut self, node: Node<'_>, data: &mut Data) {
        self.take(node).into_iter().for_each(|(_, _, text)| data.comment(Place::Above, text));
    }

    /// The value of `node`, with its comments.
    pub fn copy(&mut self, node: Node<'_>) -> Data {
        let mut data = match node.view() {
            _ if !self.any_in(node) => return node.into(),
            View::List(items) => Data::List(items.map(|item| self.copy(item)).collect()),
            View::Object(members) => Data::Object(
                members.map(|(key, it)| (key.text().to_owned().into(), self.copy(it))).collect(),
            ),
            _ => node.into(),
        };
        self.attach(node, &mut data);
        data
    }

    /// In the order of the text.
    fn take(&mut self, node: Node<'_>) -> Vec<(NodeId, Place, String)> {
        let mut taken: Vec<_> = self.0.extract_if(span(node), |_, _| true).collect();
        taken.sort_by_key(|((_, start), _)| *start);
        taken.into_iter().map(|((anchor, _), (place, text))| (anchor, place, text)).collect()
    }
}

fn span(node: Node<'_>) -> std::ops::Range<(NodeId, usize)> {
    (node.id(), 0)..(node.after(), 0)
}

impl<'a> Node<'a> {
    /// Whether there is a comment on it or within it.
    pub fn has_comments(self) -> bool {
        self.json.has_comments() && !self.comments().is_empty()
    }

    fn comments(self) -> &'a [Comment] {
        let first = |id| self.json.comments.partition_point(|comment| comment.anchor < id);
        &self.json.comments[first(self.id())..first(self.after())]
    }

    /// The first id that is not within it.
    fn after(self) -> NodeId {
        let slot = self.slot();
        NodeId::new(if slot.tag() >= super::tag::LIST { slot.payload() } else { self.index + 1 })
    }
}

impl Data {
    /// The value, without the comments around it.
    pub fn bare_mut(&mut self) -> &mut Self {
        match self {
            Self::Commented(commented) => &mut commented.value,
            bare => bare,
        }
    }

    fn comment(&mut self, place: Place, text: String) {
        if let Self::Commented(commented) = self {
            return commented.comments.push((place, text));
        }
        let value = std::mem::replace(self, Self::Null);
        *self = Self::Commented(Box::new(Commented { value, comments: vec![(place, text)] }));
    }

    pub(super) fn comments(&self, place: Place) -> impl Iterator<Item = &str> {
        let all = if let Self::Commented(it) = self { &it.comments[..] } else { &[] };
        all.iter().filter(move |(at, _)| *at == place).map(|(_, text)| text.as_str())
    }
}
