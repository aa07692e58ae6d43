//! The links of all bodies. Steps seldom change one, so snapshots share them until something does.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::Link;
use crate::handle::Body;
use crate::scene::NodeId;

#[derive(Clone, Default)]
pub(super) struct Links(Rc<FxHashMap<Body, Entry>>);

#[derive(Clone)]
struct Entry {
    /// As in the link, so that listing the nodes visits no link.
    node: NodeId,
    link: Rc<Link>,
}

impl Links {
    pub fn get(&self, body: &Body) -> Option<&Link> {
        self.0.get(body).map(|entry| &*entry.link)
    }

    pub fn get_mut(&mut self, body: &Body) -> Option<&mut Link> {
        Rc::make_mut(&mut self.0).get_mut(body).map(|entry| Rc::make_mut(&mut entry.link))
    }

    pub fn contains_key(&self, body: &Body) -> bool {
        self.0.contains_key(body)
    }

    pub fn insert(&mut self, body: Body, link: Link) {
        Rc::make_mut(&mut self.0).insert(body, Entry { node: link.node, link: Rc::new(link) });
    }

    pub fn remove(&mut self, body: &Body) -> Option<Rc<Link>> {
        Rc::make_mut(&mut self.0).remove(body).map(|entry| entry.link)
    }

    /// In no particular order.
    pub fn nodes(&self) -> impl Iterator<Item = NodeId> {
        self.0.values().map(|entry| entry.node)
    }

    /// The nodes of the bodies that `other` lacks.
    pub fn nodes_beyond(&self, other: &Self) -> impl Iterator<Item = NodeId> {
        let entries = (!Rc::ptr_eq(&self.0, &other.0)).then(|| self.0.iter()).into_iter().flatten();
        entries.filter(|(body, _)| !other.contains_key(body)).map(|(_, entry)| entry.node)
    }
}
